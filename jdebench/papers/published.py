"""The analysis that sets the values and claims declared in an experiment's YAML beside its results.

    analyses:
      table_1:
        _target_: jdebench.papers.published.against_study
        title: Table 1
        values:
          - {simulator: simu1, method: nstat, metric: true_positives, effect: [0.1, 0.2],
             value: [4.1, 37.4], sd: [3.2, 9.8], replicates: 20}
        claims:
          - {says: logistic does better, simulator: gap, effect: 0.1, method: logistic_gap, metric: auroc,
             minus: {method: corscor_gap}, at_least: 0}

An entry picks results by simulator, grid, method, metric, level, and any setting of the scenario. Lists in
one entry run in step. `minus` names what differs in the results to subtract.
"""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.core.estimates import Estimate
from jdebench.report.section import Section
from jdebench.study.labels import scenario_labels
from jdebench.study.record import StudyRecord

from .verdict import Verdict, claim, compare, verdict_section

Entry = dict[str, Any]

_OF_VALUE = ("label", "value", "sd", "replicates", "decimals")
_OF_CLAIM = ("says", "minus", "at_least", "at_most")
_OF_RESULT = ("method", "metric", "level")


def _in_step(entry: Entry) -> Iterator[Entry]:
    lists = {key: value for key, value in entry.items() if isinstance(value, list)}
    if len({len(values) for values in lists.values()}) > 1:
        raise JdebenchError(f"The lists of one published entry must be of one length: {lists}.")
    for step in zip(*lists.values(), strict=True) if lists else [()]:
        yield entry | dict(zip(lists, step, strict=True))


def _split(entry: Entry, own: tuple[str, ...], required: str) -> tuple[Entry, Entry]:
    for key in (required, "method", "metric"):
        if key not in entry:
            raise JdebenchError(f"The published entry {entry} needs `{key}`.")
    return {k: v for k, v in entry.items() if k in own}, {k: v for k, v in entry.items() if k not in own}


def _scenarios(record: StudyRecord, where: Entry) -> pd.DataFrame:
    wanted = {key: value for key, value in where.items() if key not in _OF_RESULT}
    facts = [row | row["settings"] for row in record.scenarios.to_dict("records")]
    relevant = [row for row in facts if row["simulator"] == wanted.get("simulator", row["simulator"])]
    known = {key for row in relevant for key in row}
    for key in wanted:
        if relevant and key not in known:
            raise unknown_name(
                "key of a published entry:", key, {*known, *_OF_RESULT, *_OF_VALUE, *_OF_CLAIM}
            )
    matches = [all(row.get(key) == value for key, value in wanted.items()) for row in facts]
    return record.scenarios[pd.Series(matches, record.scenarios.index, bool)]


def replicate_values(record: StudyRecord, **where: Any) -> dict[tuple[str, str], pd.Series]:
    """For each (scenario, variant) that matches, the metric by replicate. `level` defaults to the truth's."""
    variants = record.methods.loc[record.methods["method"] == where["method"], "variant"]
    results = record.results
    results = results[(results["metric"] == where["metric"]) & results["variant"].isin(variants)]
    found = {}
    for scenario, truth in _scenarios(record, where)[["scenario", "truth"]].to_numpy():
        for variant, rows in results[results["scenario"] == scenario].groupby("variant", sort=False):
            only_level = rows["level"].iloc[0] if rows["level"].nunique() == 1 else truth
            rows = rows[rows["level"] == where.get("level", only_level)]
            found[scenario, str(variant)] = rows.set_index("replicate")["value"]
    return found


def _labelled(record: StudyRecord, label: str, cells: Mapping[tuple[str, str], Any]) -> dict[str, Any]:
    """Where a user's sweep makes several results match one entry, each gets a row that says which it is."""
    if len(cells) < 2:
        return {label: next(iter(cells.values()), Estimate(math.nan))}
    scenarios, several = scenario_labels(record), len({variant for _, variant in cells}) > 1
    rows = {}
    for (scenario, variant), estimate in cells.items():
        which = f"{scenarios[scenario]}, {variant}" if several else scenarios[scenario]
        rows[f"{label} [{which}]"] = estimate
    return rows


def _difference(values: pd.Series, subtracted: pd.Series, same_data: bool) -> Estimate:
    if same_data:
        return Estimate.mean_of((values - subtracted).dropna())
    first, second = Estimate.mean_of(values), Estimate.mean_of(subtracted)
    error = math.hypot(first.error, second.error)
    return Estimate(first.value - second.value, error, min(first.replicates, second.replicates))


def _estimates(record: StudyRecord, where: Entry, minus: Entry | None) -> dict[tuple[str, str], Estimate]:
    cells = replicate_values(record, **where)
    if minus is None:
        return {cell: Estimate.mean_of(values) for cell, values in cells.items()}
    others, estimates = replicate_values(record, **where | minus), {}
    for cell, values in cells.items():
        partners = [other for other in others if other[0] == cell[0]] or list(others)
        if len(partners) == 1:
            estimates[cell] = _difference(values, others[partners[0]], partners[0][0] == cell[0])
    return estimates


def _describe(where: Entry) -> str:
    bare = ("simulator", "method", "metric")
    return " ".join(str(value) if key in bare else f"{key}={value}" for key, value in where.items())


def _filled(text: str, where: Entry) -> str:
    try:
        return text.format_map(where)
    except (KeyError, IndexError, ValueError):
        raise JdebenchError(f"{text!r} may hold only these keys in braces: {', '.join(where)}.") from None


def _value_verdicts(record: StudyRecord, entry: Entry) -> Iterator[Verdict]:
    own, where = _split(entry, _OF_VALUE, "value")
    label, value = _filled(own.pop("label", _describe(where)), where), own.pop("value")
    for quantity, ours in _labelled(record, label, _estimates(record, where, None)).items():
        yield compare(quantity, value, ours, **own)


def _claim_verdicts(record: StudyRecord, entry: Entry) -> Iterator[Verdict]:
    own, where = _split(entry, _OF_CLAIM, "says")
    says, minus = _filled(own.pop("says"), where), own.pop("minus", None)
    if not own:
        raise JdebenchError(f"The claim {says!r} needs at_least or at_most.")
    for quantity, ours in _labelled(record, says, _estimates(record, where, minus)).items():
        yield claim(quantity, ours, **own)


def against_study(
    record: StudyRecord,
    *,
    title: str,
    text: str = "",
    common: Entry | None = None,
    values: list[Entry] | None = None,
    claims: list[Entry] | None = None,
) -> list[Section]:
    """`common` holds keys that every entry shares. `label` and `says` may name a key, as in {effect}."""
    verdicts: list[Verdict] = []
    for entries, judge, foreign in (
        (values, _value_verdicts, _OF_CLAIM),
        (claims, _claim_verdicts, _OF_VALUE),
    ):
        shared = {key: value for key, value in (common or {}).items() if key not in foreign}
        for entry in entries or ():
            for step in _in_step(shared | entry):
                verdicts += judge(record, step)
    name = re.sub(r"\W+", "_", title.lower()).strip("_")[:60]
    return [verdict_section(f"published_{name}", title, verdicts, text)]
