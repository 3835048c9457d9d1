"""Whether two runs gave the same scores."""

import numpy as np

from .cases import Case
from .subject import Failed, Scores, Subject, candidate_name

#: As a share of the largest score: room for sums in another order, in float32 too.
ROUNDING = 1e-5
#: For runs that do the very same arithmetic.
SAME_ARITHMETIC = 1e-9
_OTHER_SEEDS = range(1, 9)
#: With eight other seeds, chance alone passes this many times their largest change once in 2,000.
_BEYOND_SEEDS = 3.0


def distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Absolute differences: 0 where both are the same NaN or infinity, infinite where just one is."""
    same = (first == second) | (np.isnan(first) & np.isnan(second))
    with np.errstate(invalid="ignore"):
        return np.where(same, 0.0, np.nan_to_num(np.abs(first - second), nan=np.inf, posinf=np.inf))


def largest(scores: np.ndarray) -> float:
    return float(np.abs(scores[np.isfinite(scores)]).max(initial=0.0))


def _seed_noise(subject: Subject) -> float:
    """The largest root-mean-square change that another seed makes; 0 for a method that draws nothing."""
    noise = 0.0
    for seed in _OTHER_SEEDS:
        apart = distances(subject.reference.score, subject.scores(subject.ordinary, seed=seed).score)
        noise = max(noise, float(np.sqrt(np.mean(apart**2))))
        if noise == 0 and seed == 2:
            break
    return noise


def require_same(
    subject: Subject,
    before: Scores,
    after: np.ndarray,
    change: str,
    *shown_by: Case,
    tolerance: float = ROUNDING,
    changes_random_draws: bool = False,
    remedy: str = "",
) -> str:
    """Fail unless `after` equals `before`. With `changes_random_draws`, it may differ as by another seed."""
    apart = distances(before.score, after)
    differing = apart > tolerance * largest(subject.reference.score)
    if not differing.any():
        return f"same scores {change}"
    if changes_random_draws:
        noise = subject.once("seed noise", lambda: _seed_noise(subject))
        if np.sqrt(np.mean(apart**2)) <= _BEYOND_SEEDS * noise:
            return f"scores move no more {change} than with another seed"
    worst = int(np.argmax(apart))
    name = candidate_name(before.candidates[worst])
    raise Failed(
        f"{differing.sum()} of {len(apart)} scores change {change}: {name} goes "
        f"from {before.score[worst]:.10g} to {after[worst]:.10g}. {remedy}".strip(),
        *shown_by,
    )


def part(scores: Scores, chosen: np.ndarray | slice) -> Scores:
    return Scores(scores.candidates[chosen], scores.score[chosen], None, scores.left_out[chosen])
