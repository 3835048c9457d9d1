"""The size at which a method's power reaches the target, with its interval."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError, Unsuitable
from jdebench.core.estimates import Estimate
from jdebench.study.intervals import MISS

from .power import Estimator, FullScans, Power, Shortcut, why_no_shortcut
from .question import Question

#: The search starts among this many genes besides the planted ones, where discovery is easier and cheap.
FEW_GENES = 100
#: For the sizes that only guide the search and fill the curve.
ROUGH_REPLICATES = 3
_SMALLEST, _ALWAYS_ENOUGH, _SIZES_A_DOUBLING = 5, 50, 3
#: The curve goes on by up to four sizes each way, until it has passed these powers.
_CURVE_FROM, _CURVE_TO, _CURVE_SIZES = 0.15, 0.95, 4
_EXTREME_POWER, _MOST_REACH = 0.002, 2


class Answer(NamedTuple):
    #: Samples per class, and the 95% interval; NaN where there is no such size or bound.
    n: float
    low: float
    high: float
    curve: dict[int, Power]
    #: How the curve was estimated, and why not by the shortcut.
    estimator: str
    reason: str | None
    #: If set, the curve is among only this many genes, where the power already falls far short.
    fewer_genes: int | None = None

    @property
    def nearest(self) -> Power:
        """At the size nearest to the answer, or at the largest."""
        if math.isnan(self.n):
            return self.curve[max(self.curve)]
        return self.curve[min(self.curve, key=lambda size: abs(size - self.n))]


def sizes_between(least: int, most: int) -> list[int]:
    """..., 40, 50, 63, 80, 101, 127, 160, ..., and both ends."""
    steps = range(math.ceil(_SIZES_A_DOUBLING * math.log2(most / _SMALLEST)))
    ladder = (round(_SMALLEST * 2 ** (step / _SIZES_A_DOUBLING)) for step in steps)
    return sorted({least, most, *(size for size in ladder if 1.1 * least < size < most / 1.1)})


def _first_reaching(power: Callable[[int], Estimate], sizes: list[int], start: int, target: float) -> int:
    """The place of a size that reaches the target while the one before does not; past the end if none."""
    low, high, place = -1, len(sizes), min(start, len(sizes) - 1)
    while high - low > 1:
        value = power(sizes[place]).value
        low, high = (low, place) if value >= target else (place, high)
        step = _SIZES_A_DOUBLING if value < target / 16 else 1
        place = min(low + step, high - 1) if high == len(sizes) else high - 1
    return high


def crossing(sizes: tuple[int, int], powers: tuple[Estimate, Estimate], target: float) -> tuple[float, ...]:
    """The size between two that reaches the target, and Fieller's interval for it.

    The probit of power is taken as linear in the square root of the size, as it is for a z test.
    """
    extreme = min(_EXTREME_POWER, target / 2, (1 - target) / 2)
    probits = ndtri(np.clip([power.value for power in powers], extreme, 1 - extreme))
    errors = np.array([power.error for power in powers]) * np.sqrt(2 * np.pi) * np.exp(probits**2 / 2)
    variances = (stdtrit(min(power.replicates for power in powers) - 1, 1 - MISS / 2) * errors) ** 2
    short, rise = ndtri(target) - probits[0], probits[1] - probits[0]
    # The weights w of the larger size at which (w rise - short)^2 = (1 - w)^2 v0 + w^2 v1.
    a, b, c = rise**2 - variances.sum(), rise * short - variances[0], short**2 - variances[0]
    spread = math.sqrt(max(b * b - a * c, 0))
    if rise <= 0:
        return (math.nan,) * 3
    weights = [short / rise, *([(b - spread) / a, (b + spread) / a] if a > 0 else [math.nan] * 2)]
    first, second = np.sqrt(sizes)
    return tuple(np.ceil((np.maximum(first + np.array(weights) * (second - first), 1) ** 2).round(6)))


def _size_with_interval(
    power: Callable[[int], Estimate], sizes: list[int], place: int, target: float
) -> tuple[float, ...]:
    """Where the rise between two neighbours is lost in the noise, sizes further out give the interval."""

    def between(reach: int) -> tuple[float, ...]:
        below, above = sizes[max(place - 1 - reach, 0)], sizes[min(place + reach, len(sizes) - 1)]
        return crossing((below, above), (power(below), power(above)), target)

    n = between(0)[0]
    for _, low, high in map(between, range(_MOST_REACH + 1)):
        if not math.isnan(low):
            return n, min(low, n), max(high, n)
    return n, math.nan, math.nan


def _fill_curve(estimator: Estimator, sizes: list[int], place: int) -> None:
    for n in sizes[:place][::-1][:_CURVE_SIZES]:
        if estimator.at(n, ROUGH_REPLICATES).value < _CURVE_FROM:
            break
    for n in sizes[place:][:_CURVE_SIZES]:
        if estimator.at(n, ROUGH_REPLICATES).value > _CURVE_TO:
            break


def _accepts(question: Question, method: PairMethod, n: int) -> bool:
    data = question.draw(n, "accepted")
    try:
        question.run(method, data, pairs=None if method.search else data.true_pairs)
    except Unsuitable:
        return False
    return True


def find_size(
    question: Question,
    method: PairMethod,
    *,
    target: float,
    most: int,
    replicates: int,
    full_scans: bool = False,
) -> Answer:
    least = max(_SMALLEST, method.min_class_size, question.conditions.outliers + 1)
    if least >= most:
        raise JdebenchError(f"It needs {least} samples per class or more, and the limit is {most}.")
    sizes, start, easier = sizes_between(least, most), 0, question
    if question.is_pair_pattern:
        genes = min(question.setting("genes"), FEW_GENES + 2 * question.setting("planted"))
        easier = question.with_settings(genes=genes)
    # A method that still declines at this size has another reason, which the search will report.
    while len(sizes) > 1 and sizes[0] < _ALWAYS_ENOUGH and not _accepts(easier, method, sizes[0]):
        del sizes[0]
    reason = why_no_shortcut(easier, method, min(max(sizes[0], 20), most))
    kind = FullScans if full_scans or reason else Shortcut
    if question.is_pair_pattern:
        guide = (FullScans if reason else Shortcut)(easier, method)
        start = _first_reaching(lambda n: guide.at(n, 2), sizes, 0, target)
        is_fewer = easier.setting("genes") < question.setting("genes")
        if start == len(sizes) and is_fewer and guide.at(most, replicates).value < target / 2:
            return Answer(math.nan, math.nan, math.nan, guide.curve, guide.name, reason, genes)
    estimator = kind(question, method)
    place = _first_reaching(lambda n: estimator.at(n, ROUGH_REPLICATES), sizes, start, target)
    place = _first_reaching(lambda n: estimator.at(n, replicates), sizes, place, target)
    found: tuple[float, ...] = (math.nan,) * 3
    if place == 0:
        found = sizes[0], math.nan, sizes[0]
    elif place < len(sizes):
        found = _size_with_interval(lambda n: estimator.at(n, replicates), sizes, place, target)
    _fill_curve(estimator, sizes, place)
    return Answer(found[0], found[1], found[2], estimator.curve, estimator.name, reason)
