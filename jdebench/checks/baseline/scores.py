"""All that a method returns on the cases of a baseline."""

from collections.abc import Collection, Iterator
from functools import partial
from math import comb
from numbers import Real
from typing import Any

import numpy as np

from jdebench import engine
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import generator
from jdebench.engine.gene_run import GeneRun
from jdebench.engine.pair_run import PairRun

from .. import cases
from ..cases import Case
from ..subject import Failed, Subject, candidate_name
from ..tiles import compare_tiles, may_have_tiles
from .drift import changes
from .file import CaseScores, Value
from .hard_cases import FOR_VARIATIONS, baseline_cases
from .variations import Variation, label

_MOST_CANDIDATES = 28
_TILED_GENES = 70
#: A value is recorded only if rounding moves it by less than this share of the tolerance.
_STEADY = 0.2
#: Each reorders the samples. Its factor changes how the values round, and keeps all ties.
_ROUNDING_FACTORS = (1.0, 1.0, 1 + 2.0**-40)


def checksum(X: np.ndarray) -> float:
    """It changes with any value or its place, but hardly with rounding."""
    return float(f"{(np.cos(np.arange(X.size)) * np.tanh(X).ravel()).sum():.6f}")


def _spread_over(count: int) -> np.ndarray:
    return np.sort(generator("baseline", "units").permutation(count)[:_MOST_CANDIDATES])


def _candidates(subject: Subject, genes: int) -> np.ndarray:
    if not subject.scores_pairs:
        return _spread_over(genes)[:, None]
    return np.column_stack(np.triu_indices(genes, 1))[_spread_over(comb(genes, 2))]


def _columns(run: engine.Run, candidates: np.ndarray, *, permuted: bool) -> dict[str, Any]:
    columns: dict[str, Any] = {"score": run.score(candidates)}
    if isinstance(run, PairRun):
        own = run.own_columns(candidates)
        first_p_value = next((name for name in own if name.startswith("p_")), None)
        columns |= {"p_value" if name == first_p_value else f"{name} column": own[name] for name in own}
        if run.scorer.second_key:
            columns["second key"] = run.method.guarded(run.scorer.second_key, *candidates.T.copy())
    elif (p_value := run.own_p_values(candidates)) is not None:
        columns["p_value"] = p_value
    if permuted and isinstance(run, GeneRun):
        # A permutation may ask about only some genes.
        columns["permuted score"] = np.full(len(candidates), np.nan)
        columns["permuted score"][::2] = run.permuted(1).evaluate(candidates[::2, 0])[0]
    elif permuted:
        columns["permuted score"] = run.permuted(1).score(candidates)
    return columns


def _plain(values: Any, count: int) -> list[Value]:
    listed = np.broadcast_to(values, count).tolist()
    return [float(f"{value:.8g}") if isinstance(value, Real) else str(value) for value in listed]


def _scores(subject: Subject, case: Case, *, permuted: bool) -> CaseScores:
    genes = case.X.shape[1]
    candidates, found = _candidates(subject, genes), CaseScores(data=checksum(case.X))
    names = [candidate_name(candidate) for candidate in candidates]
    # Ordinary cases are scored among all their pairs, as format 1 did.
    listed = None if genes == subject.spec.genes else candidates
    try:
        with subject.running(case):
            run = subject.run(case.cohort(), listed=listed)
            columns = _columns(run, candidates, permuted=permuted)
            values = {column: _plain(each, len(names)) for column, each in columns.items()}
            found.names = dict.fromkeys(values, names)
            if subject.is_search:
                some = _spread_over(genes)
                values["best score of each gene"] = _plain(run.gene_best()[some], len(some))
                found.names["best score of each gene"] = [f"gene {gene}" for gene in some]
            found.values = values
    except Failed as failure:
        found.error = str(failure)  # A finding for the checks. Here it matters only if it is new.
    return found


def _tile_scores(subject: Subject) -> CaseScores | None:
    """Tiles are rough by design, so what is recorded is that they agree with the listed scores."""
    case = cases.strained(subject.spec._replace(genes=max(subject.spec.genes, _TILED_GENES)))
    found = CaseScores(data=checksum(case.X), names={"agree": ["tiles"]})
    try:
        if not (may_have_tiles(subject) and compare_tiles(subject, case)):
            return None
        found.values = {"agree": ["with listed scores"]}
    except Failed as failure:
        found.error = str(failure)
    return found


def _rounded_otherwise(case: Case) -> Iterator[Case]:
    for number, factor in enumerate(_ROUNDING_FACTORS):
        moved = case.reordered(generator("baseline", "order", number).permutation(len(case.y)))
        # Whole numbers are exact on any machine, and a method may recognise counts by them.
        yield moved.changed("rounded", X=np.where(moved.X % 1, moved.X * factor, moved.X))


def _unsteady(subject: Subject, case: Case, found: CaseScores, tolerance: float) -> dict[str, np.ndarray]:
    """The values that rounding alone can move, such as the logarithm of 1 - r^2 for copies of a gene."""
    unsteady = {column: np.zeros(len(values), bool) for column, values in found.values.items()}
    for other in _rounded_otherwise(case):
        again = _scores(subject, other, permuted="permuted score" in found.values).values
        for column, values in found.values.items():
            moved = changes(column, values, again[column]) > _STEADY * tolerance if column in again else True
            unsteady[column] |= moved
    return unsteady


def _uses_the_order(subject: Subject, tolerance: float) -> bool:
    """If most ordinary scores move, that is no rounding: it draws samples at random, or by position."""
    found = _scores(subject, subject.ordinary, permuted=False)
    return not found.values or _unsteady(subject, subject.ordinary, found, tolerance)["score"].mean() > 0.5


def _to_measure(subject: Subject, variations: list[Variation]) -> Iterator[tuple[str, Subject, Case]]:
    every = {case.name: case for case in baseline_cases(subject)}
    yield from ((name, subject, case) for name, case in every.items())
    for variation in variations:
        try:
            varied = subject.configured(**variation)
        except JdebenchError:
            continue
        yield from ((f"{name}, {label(variation)}", varied, every[name]) for name in FOR_VARIATIONS)


def measure_scores(
    subject: Subject, variations: list[Variation], only: Collection[str] | None = None
) -> dict[str, CaseScores]:
    found = {
        name: _scores(varied, case, permuted=case.name in ("mixed", "strata"))
        for name, varied, case in _to_measure(subject, variations)
        if only is None or name in only
    }
    if (only is None or "tiles" in only) and (tiles := _tile_scores(subject)):
        found["tiles"] = tiles
    return found


def steady_scores(
    subject: Subject, variations: list[Variation], scores: dict[str, CaseScores], tolerance: float
) -> dict[str, CaseScores]:
    """`scores` without the values that another processor or a harmless rewrite could move."""
    steady = {name: found.model_copy(deep=True) for name, found in scores.items()}
    for name, varied, case in _to_measure(subject, variations):
        if varied.once("uses the order", partial(_uses_the_order, varied, tolerance)):
            continue
        for column, unsteady in _unsteady(varied, case, scores[name], tolerance).items():
            for k in np.flatnonzero(unsteady):
                steady[name].values[column][k] = None
    return steady
