"""The sentences on a study's metrics, intervals and missing results."""

from collections import Counter
from collections.abc import Iterator

from jdebench.core.names import counted
from jdebench.report.study.definitions import definition
from jdebench.report.study.names import listed
from jdebench.report.study.view import StudyView

_UNFINISHED = {"failed": "failed", "skipped": "did not apply to the data"}


def _nulls(view: StudyView) -> Iterator[str]:
    scenarios = view.record.scenarios
    kinds = scenarios[scenarios["null"].astype(bool)].groupby("null", sort=False)["simulator"].unique()
    uses = Counter(name for simulators in kinds for name in simulators)
    for null, simulators in kinds.items():
        where = listed(view.names.simulators[name].label for name in simulators)
        some = "some scenarios of " if max(uses[name] for name in simulators) > 1 else ""
        opening = f"For {some}{where}, the" if len(kinds) > 1 else "The"
        yield f"{opening} null distribution was that of {null}."


def _metrics(view: StudyView) -> Iterator[str]:
    measured = view.leading.dropna(subset="estimate")
    shown = [
        metric for one in view.contests for metric in (one.metric, *view.plotted_metrics(one.level, one.mode))
    ]
    for metric in dict.fromkeys([*shown, *(["fdr"] if (view.fdr_tpr["level"] == "pair").any() else [])]):
        if levels := list(measured.loc[measured["metric"] == metric, "level"].unique()):
            yield definition(metric, " or ".join(levels), view.record.cells)
            if metric in ("power", "auroc"):
                yield from _nulls(view)


def evaluation_sentences(view: StudyView) -> Iterator[str]:
    record = view.record
    yield from filter(None, dict.fromkeys(_metrics(view)))
    if record.cells["replicates"].max() > 1:
        yield (
            "We report means over data sets with their Monte Carlo standard errors. Confidence intervals for "
            "proportions are pointwise 95% Agresti\N{EN DASH}Coull intervals [@agresti1998] at the effective "
            "sample size."
        )
        if len(view.variants) > 1:
            yield (
                "Methods were compared by their paired differences on the same data sets, using t intervals "
                "with a lower bound on the variance and a Bonferroni correction over all pairs of methods in "
                "a scenario."
            )
    counts = Counter(record.failures["status"])
    if lost := [f"{counts[status]:,} {verb}" for status, verb in _UNFINISHED.items() if counts[status]]:
        runs = counted(int(record.cells["replicates"].sum()), "run")
        yield (
            f"Of {runs} of a method on a data set, {listed(lost)}; we left these out and redrew no data set."
        )
