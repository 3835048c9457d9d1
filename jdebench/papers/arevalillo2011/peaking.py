"""Arevalillo and Navarro 2011, Figures 1 to 5: how noise features hide a pair from a classifier."""

import math
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from jdebench.core.cores import available_threads
from jdebench.core.errors import JdebenchError
from jdebench.core.estimates import Estimate, estimates_by_group
from jdebench.core.progress import progress_bar
from jdebench.core.seeds import derive_seed
from jdebench.papers.verdict import Verdict, claim, verdict_section
from jdebench.report import style
from jdebench.report.section import Plot, Section, Table
from jdebench.study.record import StudyRecord

from .common import pair_in_noise

Features = Annotated[list[Annotated[int, Field(ge=2, le=10_000)]], Field(min_length=1)]
Patterns = Annotated[list[str], Field(min_length=1)]
Replicates = Annotated[int, Field(ge=1, le=100_000)]
ClassSize = Annotated[int, Field(ge=5, le=100_000)]

#: The paper's claims are about the classifiers of these names.
_QDA, _POLYNOMIAL, _BOOSTING = "qda", "svm_polynomial", "adaboost"
_ENSEMBLES = ("forest", _BOOSTING)


def _cross_validate(record: StudyRecord, jobs: list[dict[str, Any]], size: int, folds: int) -> pd.DataFrame:
    """One row for each job and fold. Within a replicate, all see the same samples, noise and folds."""
    from sklearn.utils.parallel import Parallel, delayed

    from .estimators import fold_errors

    def task(job: dict[str, Any]) -> Any:
        coordinates = record.config["seed"], job["replicate"]
        X, y = pair_in_noise(job["pattern"], size, 2, *coordinates)
        noise = np.random.default_rng(derive_seed(job["pattern"], "noise", *coordinates))
        X = np.hstack([X, noise.normal(size=(job["features"] - 2, len(y))).T])
        return delayed(fold_errors)(job["classifier"], job["built"], X, y, folds, derive_seed(*coordinates))

    workers = record.config["workers"]
    pool = Parallel(available_threads() if workers is None else max(workers, 1), return_as="generator")
    rows = []
    with progress_bar(len(jobs), "Cross-validating", unit="fit") as bar:
        for job, errors in zip(jobs, pool(map(task, jobs)), strict=True):
            rows += [job | {"fold": fold, "error": error} for fold, error in enumerate(errors)]
            bar.update()
    return pd.DataFrame(rows).drop(columns="built")


def _patterns_figure(patterns: list[str], size: int, seed: int) -> Plot:
    with style.new_figure(1, len(patterns)) as (figure, axes):
        for panel, pattern in zip(axes[0], patterns, strict=True):
            X, y = pair_in_noise(pattern, size, 2, seed, 0)
            for label, (color, marker) in enumerate(zip(style.CLASS_COLORS, "o^", strict=True)):
                panel.plot(*X[y == label].T, marker, color=color, markersize=2.5, label=f"class {label}")
            panel.set(title=pattern, xlabel="Gene 1", ylabel="Gene 2")
        figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Plot("figure_1_patterns", figure, f"Figure 1. The patterns, with {size} samples in each class.")


def _curves_figure(means: pd.DataFrame, curves: list[str]) -> Plot:
    styles = {
        name: style.MethodStyle(style.COLORS[k % 7], "os^Dv"[k % 5], "-") for k, name in enumerate(curves)
    }
    by_pattern = means.groupby("pattern", sort=False)
    with style.new_figure(1, by_pattern.ngroups, sharey=True) as (figure, axes):
        for panel, (pattern, rows) in zip(axes[0], by_pattern, strict=True):
            for name in curves:
                own = rows[rows["classifier"] == name]
                panel.errorbar(
                    own["features"], own["error"], own["mcse"], elinewidth=0.6, **styles[name].line
                )
            panel.axhline(0.5, **style.GUIDE)
            style.log_scale(panel, "x")
            panel.set(title=pattern, xlabel="Features")
        axes[0, 0].set_ylabel("Cross-validated error")
        style.method_legend(figure, styles)
    caption = (
        "Figure 2. Mean error, with one standard error, as noise features join the pair. QDA's curve ends "
        "where a class has too few training samples for its covariance."
    )
    return Plot("figure_2_peaking", figure, caption)


def _boxes_figure(errors: pd.DataFrame, features: int, number: int) -> Plot:
    by_pattern = errors[errors["features"] == features].groupby("pattern", sort=False)
    size = style.PAGE_WIDTH, 0.8 + 0.15 * errors["classifier"].nunique()
    with style.new_figure(1, by_pattern.ngroups, size=size, sharex=True, sharey=True) as (figure, axes):
        for panel, (pattern, rows) in zip(axes[0], by_pattern, strict=True):
            boxes = {name: own.dropna() for name, own in rows.groupby("classifier", sort=False)["error"]}
            means = {"marker": "D", "markersize": 2.5, "mfc": style.COLORS[1], "mec": "none"}
            panel.boxplot(
                boxes.values(),
                orientation="horizontal",
                showmeans=True,
                meanprops=means,
                medianprops={"color": "black"},
                flierprops={"markersize": 1.5},
                manage_ticks=False,
            )
            panel.axvline(0.5, **style.GUIDE)
            panel.set(title=pattern, xlabel="Error", ylim=(len(boxes) + 0.7, 0.3))
            panel.set_yticks(range(1, len(boxes) + 1), list(boxes))
    caption = f"Figure {number}. Errors on all validation sets with {features} features; diamonds are means."
    return Plot(f"figure_{number}_classifiers", figure, caption)


def _verdicts(errors: pd.DataFrame, panels: list[int]) -> list[Verdict]:
    wide = errors.groupby(["pattern", "features", "replicate", "classifier"])["error"].mean().unstack()
    replicates = wide.index.unique("replicate")

    def at(pattern: str, features: int) -> pd.DataFrame:
        names = wide.columns.union([_QDA, _POLYNOMIAL, *_ENSEMBLES])
        index = pd.MultiIndex.from_product([[pattern], [features], replicates])
        return wide.reindex(index=index, columns=names).droplevel([0, 1])

    def best(table: pd.DataFrame) -> pd.Series:
        return table[table.mean().fillna(math.inf).idxmin()]

    def judged(says: str, values: pd.Series, **bounds: float) -> Verdict:
        return claim(says, Estimate.mean_of(values), **bounds)

    blind = at("linear", 2)[_POLYNOMIAL]
    found = [
        judged("Polynomial SVM, linear, 2 features: error is about 0.5", blind, at_least=0.4, at_most=0.6)
    ]
    for pattern in ("xor", "circular", "vshape"):
        says = f"Polynomial SVM does better on {pattern}: its error less that on linear"
        found.append(judged(says, at(pattern, 2)[_POLYNOMIAL] - blind, at_most=0))
    for name in (_QDA, _POLYNOMIAL, *_ENSEMBLES):
        rises = [at(pattern, 20)[name] - at(pattern, 2)[name] for pattern in wide.index.unique("pattern")]
        says = f"Noise harms {name}: mean error at 20 features less at 2"
        found.append(judged(says, sum(rises) / len(rises), at_least=0))
    for pattern in ("linear", "xor", "circular", "vshape"):
        table = at(pattern, 10)
        excess = table[_QDA] - best(table[list(_ENSEMBLES)])
        verb, bounds = (
            ("trails", {"at_least": 0}) if pattern == "circular" else ("matches", {"at_most": 0.05})
        )
        says = f"QDA {verb} the better of forest and AdaBoost on {pattern}: excess error at 10 features"
        found.append(judged(says, excess, **bounds))
    # The paper has AdaBoost in Figure 2 only, so the claims about Figures 3 to 5 leave it out.
    patterns = wide.index.unique("pattern")
    tables = [at(pattern, features).drop(columns=_BOOSTING) for pattern in patterns for features in panels]
    wins = [(t[_QDA] <= t.min(axis=1) + 1e-9).where(t[_QDA].notna()).astype(float) for t in tables]
    says = "QDA is best almost always: share of the panels of Figures 3 to 5 that it wins or ties"
    found.append(judged(says, sum(wins) / len(wins), at_least=0.75))
    table = at("xor", 10).drop(columns=_BOOSTING)
    says = "QDA resists best on xor: its error less the best rival's at 10 features"
    found.append(judged(says, table[_QDA] - best(table.drop(columns=_QDA)), at_most=0))
    says = "All suffer on xor at 20 features: the best classifier's error"
    return [*found, judged(says, best(at("xor", 20).drop(columns=_BOOSTING)), at_least=0.25)]


def peaking(
    record: StudyRecord,
    *,
    classifiers: dict[str, Any],
    curves: list[str],
    curve_features: Features,
    panel_features: Features,
    patterns: Patterns,
    size: ClassSize,
    folds: Annotated[int, Field(ge=2)],
    left_out: str = "",
) -> list[Section]:
    """All `classifiers` run at `panel_features`; those named in `curves` also at `curve_features`."""
    from .estimators import build_classifier

    built = {name: build_classifier(name, spec) for name, spec in classifiers.items() if spec is not None}
    if missing := [name for name in curves if name not in classifiers]:
        raise JdebenchError(f"curves names {', '.join(missing)}, but the classifiers are {', '.join(built)}.")
    if not built or folds > size:
        raise JdebenchError(
            f"Declare at least one classifier, and at most {size} folds, the size of a class."
        )
    curves = [name for name in curves if name in built]
    jobs = [
        {"pattern": pattern, "classifier": name, "features": features, "replicate": replicate, "built": one}
        for replicate in range(record.config["replicates"])
        for pattern in patterns
        for name, one in built.items()
        for features in sorted({*panel_features, *(curve_features if name in curves else ())})
    ]
    errors = _cross_validate(record, jobs, size, folds)
    keys = ["pattern", "classifier", "features"]
    by_replicate = errors.groupby([*keys, "replicate"], sort=False)["error"].mean()
    means = estimates_by_group(by_replicate.groupby(keys, sort=False)).drop(columns="replicates")
    means = means.rename(columns={"estimate": "error"}).reset_index()

    figures = [_patterns_figure(patterns, size, record.config["seed"])]
    figures += [_curves_figure(means, curves)] if curves else []
    figures += [_boxes_figure(errors, features, 3 + k) for k, features in enumerate(panel_features)]
    caption = f"Mean {folds}-fold error over {record.config['replicates']} data sets"
    table = Table("classifier_errors", means, caption, errors={"error": "mcse"})
    text = "The paper gives these results as pictures of single data sets, so we test what its prose claims."
    return [
        Section("Figures 1 to 5: classifiers among noise features", left_out, [table], figures),
        verdict_section(
            "published_peaking",
            "Figures 2 to 5 against the paper",
            _verdicts(errors, panel_features),
            f"{text} The bounds are our reading of its words.",
        ),
    ]
