"""Arevalillo and Navarro 2011, Figures 6 and 7: can QDA tell a set that holds the pair from pure noise?

The overlap of the two populations of errors is Phi(-D/2), with D their Mahalanobis distance. Any other
method takes part with its best score among the same features.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.core.errors import Unsuitable
from jdebench.core.estimates import Estimate
from jdebench.core.progress import progress_bar
from jdebench.core.seeds import derive_seed, generator
from jdebench.kernels.cohort import Cohort
from jdebench.papers.verdict import claim, verdict_section
from jdebench.report import style
from jdebench.report.section import Plot, Section, Table
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .common import block_search, pair_in_noise
from .peaking import ClassSize, Features, Patterns, Replicates

_JOINT, _NOISE = "QDA on all features", "noise"
_RESAMPLES = 400


def overlap_of(signal: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Phi(-D/2) along the last axis."""
    spread = np.sqrt((signal.var(axis=-1, ddof=1) + noise.var(axis=-1, ddof=1)) / 2)
    distance = np.abs(signal.mean(axis=-1) - noise.mean(axis=-1)) / np.maximum(spread, 1e-300)
    return ndtr(-distance / 2)


def _bootstrapped(statistic: Callable[..., np.ndarray], *samples: np.ndarray) -> Estimate:
    """Whole replicates are resampled, since the samples of one replicate share their data."""
    count = len(samples[0])
    if count < 2:
        return Estimate(np.nan)
    drawn = generator("overlap").integers(count, size=(_RESAMPLES, count))
    return Estimate(float(statistic(*samples)), float(statistic(*(s[drawn] for s in samples)).std()), count)


def _run(method: Method, cohort: Cohort, seed: int) -> engine.Run:
    return engine.run(method, cohort, engine.Options(seed, resources=engine.Resources(threads=1)))


def _joint_error(search: Method, cohort: Cohort, seed: int) -> float:
    """With two blocks, the search's only union holds every feature."""
    halves = search.configure(block_size=-(-cohort.n_genes // 2), keep=1)
    return _run(halves, cohort, seed).details["block_pairs"]["error"][0]


def _best_score(method: Method, cohort: Cohort, seed: int) -> float:
    return _run(method, cohort, seed).top(1).score.max(initial=-np.inf)


def _figure(values: dict[tuple[str, str, int], np.ndarray], patterns: list[str], features: list[int]) -> Plot:
    with style.new_panels(len(patterns), 2, sharey=True) as (figure, axes):
        places = np.arange(len(features))
        for panel, pattern in zip(axes, patterns, strict=True):
            pairs = [(values[_JOINT, pattern, p], values[_JOINT, _NOISE, p]) for p in features]
            handles = [
                panel.boxplot(
                    [pair[side] for pair in pairs],
                    positions=places + 0.36 * side - 0.18,
                    widths=0.3,
                    patch_artist=True,
                    boxprops={"facecolor": color, "linewidth": 0.6},
                    medianprops={"color": "black"},
                    flierprops={"markersize": 1.5},
                    manage_ticks=False,
                )["boxes"][0]
                for side, color in enumerate((style.COLORS[5], style.COLORS[3]))
            ]
            shares = [_bootstrapped(overlap_of, *pair).value for pair in pairs]
            panel.set_xticks(places, [f"{p}\n({s:.1%})" for p, s in zip(features, shares, strict=True)])
            panel.set(title=pattern, xlabel="Features (overlap)")
        for panel in axes[::2]:
            panel.set_ylabel("Cross-validated error")
        figure.legend(handles, ["with the pair", "noise alone"], loc="outside lower center", ncols=2)
    return Plot("figure_6_7_overlap", figure, "Figures 6 and 7. QDA's error with the pair and without it.")


def overlap(
    record: StudyRecord,
    *,
    search: str,
    patterns: Patterns,
    features: Features,
    size: ClassSize,
    replicates: Replicates,
) -> list[Section]:
    """`search` names the block search whose QDA is used."""
    seed, features = record.config["seed"], sorted(set(features))
    measures = {_JOINT: partial(_joint_error, block_search(record.config, search))}
    measures |= {
        name: partial(_best_score, method) for name, method in configured_methods(record.config).items()
    }
    sources = [*patterns, _NOISE]
    values = {
        (name, s, p): np.full(replicates, np.nan) for name in measures for s in sources for p in features
    }
    skipped = {}
    with progress_bar(replicates * len(sources), "Overlap", unit="data set") as bar:
        for replicate in range(replicates):
            for source in sources:
                if source == _NOISE:
                    y = np.repeat([0, 1], size)
                    X = generator(_NOISE, seed, replicate).normal(size=(2 * size, features[-1]))
                else:
                    X, y = pair_in_noise(source, size, features[-1], seed, replicate)
                for p in features:
                    cohort, own_seed = Cohort.of(X[:, :p], y), derive_seed(seed, source, replicate)
                    for name, measure in measures.items():
                        try:
                            values[name, source, p][replicate] = measure(cohort, own_seed)
                        except Unsuitable as reason:
                            skipped[name, p] = f"Skipped {name} at {p} features: {reason}"
                bar.update()

    rows, verdicts = [], []
    for (name, pattern, p), signal in values.items():
        if pattern != _NOISE:
            noise = values[name, _NOISE, p]
            mean, share = Estimate.mean_of(signal), _bootstrapped(overlap_of, signal, noise)
            rows.append((name, pattern, p, mean.value, mean.error, noise.mean(), share.value, share.error))
            if name == _JOINT and p <= 10:
                verdicts.append(claim(f"Overlap is below 5%: {pattern}, {p} features", share, at_most=0.05))
    for pattern in patterns:
        ends = [
            values[_JOINT, source, p] for p in (features[-1], features[0]) for source in (pattern, _NOISE)
        ]
        growth = _bootstrapped(lambda a, b, c, d: overlap_of(a, b) - overlap_of(c, d), *ends)
        says = f"Overlap grows: {pattern}, at {features[-1]} features less at {features[0]}"
        verdicts.append(claim(says, growth, at_least=0))

    columns = ["measure", "pattern", "features", "mean", "mean_mcse", "mean_in_noise"]
    table = Table(
        "overlap",
        pd.DataFrame(rows, columns=[*columns, "overlap", "overlap_mcse"]),
        f"QDA's error, and each method's best score, over {replicates} data sets",
        errors={"mean": "mean_mcse", "overlap": "overlap_mcse"},
    )
    title, text = "Figures 6 and 7: overlap with pure noise", "\n\n".join(skipped.values())
    prose = (
        "The paper's overlaps stand only in its pictures. Its prose says that they are below 5% with fewer "
        "than 10 features, and then that QDA tells signal from noise with up to 10."
    )
    return [
        Section(title, text, [table], [_figure(values, patterns, features)]),
        verdict_section("published_overlap", "Figures 6 and 7 against the paper", verdicts, prose),
    ]
