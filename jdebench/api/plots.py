"""The figures of a study's report, one at a time, as Matplotlib figures.

Each function takes a study: the result of `run_study`, a record, or a folder. Its other keywords are the
`report.*` keys, as in `width="86mm"`. `level` (pair or gene) and `mode` (listed or all) choose among the
parts of a study that has several; the default is the report's first. `figure.caption` describes the result.
"""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jdebench.core.errors import JdebenchError
from jdebench.report.section import Plot
from jdebench.report.settings import settings_for
from jdebench.report.study.figures import curves, error_rates, overview, sweeps
from jdebench.report.study.view import StudyView
from jdebench.study.record import StudyRecord
from jdebench.study.summary import summarise

if TYPE_CHECKING:
    from typing import TypeAlias

    from matplotlib.figure import Figure

    from .study import StudyResult

    Study: TypeAlias = StudyResult | StudyRecord | str | Path

_NO_CURVES = "It needs a scenario with planted signal, from a study run with version 0.2.0 or later"


def _first(
    study: "Study", keys: dict[str, Any], plots: Callable[[StudyView], Iterator[Plot]], needs: str
) -> "Figure":
    record = StudyRecord.load(study) if isinstance(study, str | Path) else getattr(study, "record", study)
    if not isinstance(record, StudyRecord):
        raise JdebenchError(f"Give a study's folder or the result of run_study, not {type(study).__name__}.")
    part = keys.pop("level", None), keys.pop("mode", None)
    view = StudyView(record, summarise(record), settings_for([record], keys), page_height=math.inf, part=part)
    for plot in plots(view) if len(view.summary) else ():
        assert not isinstance(plot.figure, Path)
        return plot.figure
    where = " at that level and mode" if any(part) else ""
    raise JdebenchError(f"This study has nothing to draw in this figure{where}. {needs}.")


def plot_metric(
    study: "Study", metric: str | None = None, against: str | None = None, **keys: Any
) -> "Figure":
    """Draw a metric against a swept key.

    Args:
        study: The result of `run_study`, a record, or a study's folder.
        metric: A metric in summary.csv; by default the headline metric.
        against: A swept key; by default the first numeric one.
        **keys: Any `report.*` key without its prefix. In a study of several parts, `level` and `mode` choose
            one; the default is the report's first.

    Returns:
        A Matplotlib figure. Its attribute `caption` describes it.

    Examples:
        >>> jdebench.plot_metric(study, "auroc", against="effect", width="86mm").savefig("auroc.pdf")
    """
    keys |= {key: value for key, value in (("metric", metric), ("against", against)) if value}
    return _first(
        study, keys, sweeps.sweep_plots, "It needs a swept key, and a metric that summary.csv holds"
    )


def plot_overview(study: "Study", **keys: Any) -> "Figure":
    """Draw the headline metric of every method in every scenario.

    Args:
        study: The result of `run_study`, a record, or a study's folder.
        **keys: As in `plot_metric`.

    Returns:
        A Matplotlib figure with a `caption`.

    Examples:
        >>> figure = jdebench.plot_overview(study)
    """
    return _first(study, keys, overview.overview_plots, "It needs a method that finished")


def plot_roc(study: "Study", **keys: Any) -> "Figure":
    """Draw the mean ROC curves, with a panel for each scenario.

    Args:
        study: The result of `run_study`, a record, or a study's folder.
        **keys: As in `plot_metric`. `roc_axis` is "log", "linear" or "auto".

    Returns:
        A Matplotlib figure with a `caption`.

    Examples:
        >>> figure = jdebench.plot_roc(study, roc_axis="linear")
    """
    return _first(study, keys, curves.roc_plots, "It needs planted and null pairs or genes")


def plot_precision_recall(study: "Study", **keys: Any) -> "Figure":
    """Draw mean precision against recall, with a panel for each scenario.

    Args:
        study: The result of `run_study`, a record, or a study's folder.
        **keys: As in `plot_metric`.

    Returns:
        A Matplotlib figure with a `caption`.

    Examples:
        >>> figure = jdebench.plot_precision_recall(study, methods=["synergy"])
    """
    return _first(study, keys, curves.precision_recall_plots, _NO_CURVES)


def plot_fdr_tpr(study: "Study", **keys: Any) -> "Figure":
    """Draw the true positive rate against the achieved false discovery rate, at each nominal level.

    Args:
        study: The result of `run_study`, a record, or a study's folder. It must have run permutations.
        **keys: As in `plot_metric`.

    Returns:
        A Matplotlib figure with a `caption`.

    Examples:
        >>> figure = jdebench.plot_fdr_tpr(study)
    """
    return _first(study, keys, curves.fdr_tpr_plots, f"{_NO_CURVES}, with permutations=auto")


def plot_error_rates(study: "Study", **keys: Any) -> "Figure":
    """Draw the achieved against the nominal error rates, by scenario and method.

    Args:
        study: The result of `run_study`, a record, or a study's folder.
        **keys: As in `plot_metric`.

    Returns:
        A Matplotlib figure with a `caption`.

    Examples:
        >>> figure = jdebench.plot_error_rates(study)
    """
    return _first(
        study, keys, error_rates.error_rate_plots, "It needs permutations, or a scenario with effect 0"
    )
