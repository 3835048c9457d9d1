"""Whether two runs gave the same scores."""

import numpy as np

from ..cases import Case
from ..differences import distances, largest
from ..subject import Failed, Scores, Subject, candidate_name

#: For runs that do the very same arithmetic.
SAME_ARITHMETIC = 1e-9
#: A change below this share may be where a solver stopped.
_SOLVER_ERROR = 0.01
_OTHER_SEEDS = range(1, 9)
#: With eight other seeds, chance alone passes this many times their largest change once in 2,000.
_BEYOND_SEEDS = 3.0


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
    tolerance: float | None = None,
    changes_random_draws: bool = False,
    remedy: str = "",
) -> str:
    """Fail unless `after` equals `before`. With `changes_random_draws`, it may differ as by another seed."""
    apart = distances(before.score, after)
    differing = apart > (tolerance or subject.tolerance) * largest(subject.reference.score)
    if not differing.any():
        return f"same scores {change}"
    if changes_random_draws:
        noise = subject.once("seed noise", lambda: _seed_noise(subject))
        if np.sqrt(np.mean(apart**2)) <= _BEYOND_SEEDS * noise:
            return f"scores move no more {change} than with another seed"
    worst = int(np.argmax(apart))
    name = candidate_name(before.candidates[worst])
    if tolerance is None and apart[worst] < _SOLVER_ERROR * largest(subject.reference.score):
        remedy += " If an iterative solver stops that far from the answer, declare its tolerance=."
    raise Failed(
        f"{differing.sum()} of {len(apart)} scores change {change}: {name} goes "
        f"from {before.score[worst]:.10g} to {after[worst]:.10g}. {remedy.strip()}".strip(),
        *shown_by,
    )


def part(scores: Scores, chosen: np.ndarray | slice) -> Scores:
    return Scores(scores.candidates[chosen], scores.score[chosen], None, scores.left_out[chosen])
