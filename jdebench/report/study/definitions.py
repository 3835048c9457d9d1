"""What each metric is, and the sizes of a study, in sentences for captions and the methods paragraph."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from jdebench.core.names import counted
from jdebench.evaluation.metrics import ALPHA
from jdebench.study.record import StudyRecord

from .names import listed, value_text

#: The proportions for which more is better, so that methods can be ranked by them.
_RANKED = ("power", "auroc", "average_precision", "recall", "selected_recall", "precision", "f1")
_ERROR_RATES = ("fdr", "null_fdr", "type_i_error", "any_false_positive")
_DEFINITIONS = {
    "power": (
        f"Power is the share of planted {{units}} that score above the {100 * (1 - ALPHA):g}th percentile "
        "of the "
        "null {units}, with no correction for multiple testing."
    ),
    "auroc": "AUROC is the probability that a planted {unit} scores higher than a null {unit}.",
    "average_precision": "Average precision is the area under the precision-recall curve.",
    "recall": (
        "With k planted {units}, the share among the best k is the share of them that rank in the top k."
    ),
    "selected_recall": "A planted {unit} counts as discovered if it is selected {rule}.",
    "rank": "The rank of a planted {unit} among all {units} is 1 at best.",
    "fdr": "The achieved false discovery rate is the mean share of false {units} among those selected.",
    "type_i_error": f"The type I error is the share of null {{units}} with a p-value of at most {ALPHA:g}.",
    "seconds": "Times exclude compilation, simulation and evaluation.",
}


def is_ranked(metric: str) -> bool:
    return metric in _RANKED or metric.startswith("recall_at_")


def is_proportion(metric: str) -> bool:
    return is_ranked(metric) or metric in _ERROR_RATES or metric.startswith("decoy_")


def alternatives(values: Iterable[Any]) -> str:
    """As in `0.1, 0.2 or 0.3`. A long run of numbers is given by its ends."""
    values = list({value_text(value): value for value in values}.values())
    if all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        values.sort()
        if len(values) > 8:
            return f"{value_text(values[0])} to {value_text(values[-1])} ({len(values)} values)"
    return listed(map(value_text, values), "or")


def counted_alternatives(values: Iterable[int], noun: str) -> str:
    values = set(map(int, values))
    return counted(values.pop(), noun) if len(values) == 1 else f"{alternatives(values)} {noun}s"


def definition(metric: str, level: str, cells: pd.DataFrame) -> str:
    """`level` is pair or gene, or names both."""
    rules = {
        "pair": f"at a false discovery rate of {alternatives(cells['fdr'])}",
        "gene": "by the method's own test",
    }
    units = " or ".join(f"{unit}s" for unit in level.split(" or "))
    rule = rules.get(level, f"{rules['pair']} (pairs) or {rules['gene']} (genes)")
    return _DEFINITIONS.get(metric, "").format(unit=level, units=units, rule=rule)


def sizes_phrase(scenarios: pd.DataFrame) -> str:
    """As in `200 genes and 40 samples per class`; empty if no data set could be drawn."""
    scenarios = scenarios[scenarios["n0"] > 0]
    if not len(scenarios):
        return ""
    n0, n1 = (scenarios[key].tolist() for key in ("n0", "n1"))
    genes = f"{alternatives(scenarios['genes'].tolist())} genes"
    if n0 == n1:
        return f"{genes} and {alternatives(n0)} samples per class"
    if len(set(n0)) == 1 or len(set(n1)) == 1 or len(sizes := sorted(set(zip(n0, n1, strict=True)))) > 4:
        return f"{genes}, with {alternatives(n0)} samples in one class and {alternatives(n1)} in the other"
    return f"{genes}, with {listed((f'{a:,} + {b:,}' for a, b in sizes), 'or')} samples in the two classes"


def design_sentence(record: StudyRecord, scenarios: Sequence[str]) -> str:
    replicates = record.cells.loc[record.cells["scenario"].isin(scenarios), "replicates"]
    sizes = sizes_phrase(record.scenarios[record.scenarios["scenario"].isin(scenarios)])
    data_sets = counted_alternatives(replicates, "data set")
    return f"Each estimate is a mean over {data_sets}{f' of {sizes}' if sizes else ''}."
