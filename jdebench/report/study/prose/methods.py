"""The sentences on a study's methods, and on how they selected pairs and genes."""

from collections.abc import Iterator, Mapping

import pandas as pd

from jdebench.engine.gene_inference import LEAST_EXCEEDANCES
from jdebench.engine.stopping import full_permutations
from jdebench.report.study.definitions import alternatives
from jdebench.report.study.names import listed
from jdebench.report.study.view import StudyView
from jdebench.study.record import TEST_KEYS, StudyRecord
from jdebench.study.summary import CELL

from .templates import Settings, described

_NORMAL_SCORES = "the rank-based normal scores of each gene, taken over all samples without regard to class"


def _were(labels: list[str]) -> str:
    return f"{listed(labels)} {'were' if len(labels) > 1 else 'was'}"


def _normal_scores(view: StudyView, groups: Mapping[str, Settings]) -> Iterator[str]:
    always: list[str] = []
    sometimes: list[str] = []
    for name, settings in groups.items():
        one = view.names.methods[name]
        robust = [bool(values.get("robust")) for values in settings]
        # A function with a `robust` of its own gets no normal scores.
        if any(robust) and "robust" not in one.own_parameters:
            (always if all(robust) else sometimes).append(one.label)
    if always:
        yield f"{_were(always)} computed on {_NORMAL_SCORES}."
    if sometimes:
        yield f"{_were(sometimes)} computed both with and without a transformation to {_NORMAL_SCORES}."


def _permuted_cells(record: StudyRecord) -> pd.DataFrame:
    """The cells that permuted, with the `fewest` and the `most` permutations that a replicate ran."""
    cells = record.cells[record.cells["permutations"].astype(bool)].merge(
        record.methods[["variant", "level"]]
    )
    ran = record.results[record.results["metric"] == "permutations"].groupby(CELL)["value"]
    # A record of version 0.1.0 has no counts. In a later one, a method without any used its own p-values.
    return cells.join(
        ran.agg(fewest="min", most="max"), on=CELL, how="inner" if record.descriptions else "left"
    )


def _permuted(record: StudyRecord, cells: pd.DataFrame) -> str:
    """How the labels were permuted, without a full stop."""
    is_auto = cells["permutations"] == "auto"
    amounts = [] if is_auto.all() else [alternatives(cells.loc[~is_auto, "permutations"])]
    if is_auto.any():
        ends = cells.loc[is_auto, "fewest"].min(), cells.loc[is_auto, "most"].max()
        known = " to ".join(dict.fromkeys(f"{end:,.0f}" for end in ends))
        amounts.append("the default number of" if pd.isna(ends[0]) else known)
    with_cells = record.scenarios["scenario"][
        [bool(one.get("cells")) for one in record.scenarios["settings"]]
    ]
    restrictions = {
        "within batches": cells["strata"].astype(bool),
        "by whole donors": cells["unit"].astype(bool) & cells["scenario"].isin(with_cells),
    }
    how = [
        text if used.all() else f"in some runs {text}" for text, used in restrictions.items() if used.any()
    ]
    opening = "The" if cells["scenario"].nunique() == len(record.scenarios) else "In some scenarios, the"
    return (
        f"{opening} class labels were permuted {listed(amounts, 'or')} "
        f"times{f' ({listed(how)})' if how else ''}"
    )


def _selections(view: StudyView) -> Iterator[str]:
    record = view.record
    permuted = _permuted_cells(record)
    if len(cells := permuted[permuted["level"] == "pair"]):
        yield (
            f"{_permuted(record, cells)}, and pairs were selected at a false discovery rate (FDR) of "
            f"{alternatives(cells['fdr'])}, estimated from the pooled permuted scores of all candidate pairs."
        )
        auto = cells[cells["permutations"] == "auto"]
        if (auto["fewest"] < auto["fdr"].map(full_permutations)).any():
            yield (
                "Permuting stopped early once the permuted scores so far showed that no pair could be "
                "selected, or that the number selected was stable."
            )
    if len(cells := permuted[permuted["level"] == "gene"]):
        yield f"{_permuted(record, cells)} to test each gene against its own null distribution."
        yield (
            f"Permuting stopped for a gene once at least {LEAST_EXCEEDANCES} permuted scores had reached its "
            "own and it could no longer be selected [@besag1991]."
        )
    selecting = record.results.loc[record.results["metric"] == "true_positives", "variant"].unique()
    genes = record.methods[(record.methods["level"] == "gene") & record.methods["variant"].isin(selecting)]
    if rates := [one["pfer"] for one in genes["settings"] if "pfer" in one]:
        yield (
            "Genes were selected at a per-family error rate (the expected number of false positives) of "
            f"{alternatives(rates)}."
        )


def method_sentences(view: StudyView) -> Iterator[str]:
    methods = view.record.methods
    groups = {name: list(rows) for name, rows in methods.groupby("method", sort=False)["settings"]}
    for name, settings in groups.items():
        one = view.names.methods[name]
        covered = {*TEST_KEYS, "pfer", "robust"} - set(one.own_parameters)
        yield from described(view.names, one, settings, "variants", covered)
    yield from _normal_scores(view, groups)
    own_level = view.leading["variant"].map(methods.set_index("variant")["level"])
    if (view.leading["level"] != own_level).any():
        yield "To rank genes, a method that scores pairs gave each gene the score of its best pair."
    yield from _selections(view)
