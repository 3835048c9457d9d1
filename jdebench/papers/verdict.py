"""A published value or claim beside our estimate, with a verdict that allows for the error of both.

The margin is three standard errors of the difference, widened as Student's t where an error rests on few
replicates, plus the rounding of the published value. A true reproduction is thus called different about once
in 370 comparisons.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from scipy.special import ndtr, stdtrit

from jdebench.core.estimates import Estimate
from jdebench.report.formatting import format_estimate
from jdebench.report.section import Section, Table

COVERAGE = float(ndtr(3.0))
NOT_RUN, TOO_FEW = "not run", "too few replicates"
HOW_TO_READ = (
    "Standard errors are in brackets; a paper's follows from the spread that it gives, or else from ours. "
    "A value agrees when it is within the margin of ours: three standard "
    "errors of the difference, plus rounding. A claim holds or fails only when it does so by more than the "
    "margin, and is otherwise undecided."
)


@dataclass(frozen=True)
class Verdict:
    quantity: str
    #: A number, or a claim's bounds in words.
    published: float | str
    published_error: float
    ours: float
    mcse: float
    margin: float
    #: agrees or differs; for a claim holds, fails or undecided; or why there is none.
    verdict: str


def _estimate(ours: Estimate | float) -> Estimate:
    return ours if isinstance(ours, Estimate) else Estimate(float(ours))


def _margin(variance: float, degrees: float) -> float:
    return float(stdtrit(min(degrees, 1e9), COVERAGE)) * math.sqrt(variance) if variance else 0.0


def _welch_margin(*estimates: Estimate) -> float:
    variance = sum(e.error**2 for e in estimates)
    spread = sum(e.error**4 / max(e.replicates - 1, 1) for e in estimates)
    return _margin(variance, variance**2 / spread if spread else math.inf)


def _lacking(ours: Estimate) -> str | None:
    return NOT_RUN if math.isnan(ours.value) else TOO_FEW if math.isnan(ours.error) else None


def compare(
    quantity: str,
    published: float,
    ours: Estimate | float,
    *,
    sd: float | None = None,
    replicates: int | None = None,
    decimals: int | None = None,
) -> Verdict:
    """Set a published value beside ours.

    `replicates` is how many the paper averaged; without it, its value has no Monte Carlo error. `sd` is their
    standard deviation; without it, ours stands in. `decimals` is the place that the paper rounded to.
    """
    ours = _estimate(ours)
    if sd is not None:
        paper = Estimate(published, sd / math.sqrt(replicates or 1), replicates or math.inf)
        margin = _welch_margin(ours, paper)
    else:
        known = replicates is not None and math.isfinite(ours.replicates)
        scale = math.sqrt(ours.replicates / (replicates or 1)) if known else 0.0
        paper = Estimate(published, ours.error * scale)
        margin = _margin(ours.error**2 + paper.error**2, ours.replicates - 1)
    margin += 0 if decimals is None else 0.5 * 10.0**-decimals
    close = abs(ours.value - published) <= margin + 1e-9 * abs(published)
    verdict = _lacking(ours) or ("agrees" if close else "differs")
    return Verdict(quantity, published, paper.error, ours.value, ours.error, margin, verdict)


def claim(
    says: str, ours: Estimate | float, *, at_least: float = -math.inf, at_most: float = math.inf
) -> Verdict:
    """Judge what a paper says in prose, read as bounds on a quantity that `says` names."""
    ours = _estimate(ours)
    margin = _welch_margin(ours)
    low, high = ours.value - margin, ours.value + margin
    if at_least <= low and high <= at_most:
        verdict = "holds"
    else:
        verdict = "fails" if high < at_least or low > at_most else "undecided"
    if math.isinf(at_least) or math.isinf(at_most):
        bounds = f"<= {at_most:g}" if math.isinf(at_least) else f">= {at_least:g}"
    else:
        bounds = f"{at_least:g} to {at_most:g}"
    return Verdict(says, bounds, 0.0, ours.value, ours.error, margin, _lacking(ours) or verdict)


def _shown(value: float | str, error: float, digits: int) -> str:
    if isinstance(value, str):
        return value
    if math.isnan(value):
        return "n/a"
    if error > 0:
        return format_estimate(value, error)
    return f"{value:,.0f}" if abs(value) >= 10 ** min(digits, 3) - 0.5 else f"{value:.{digits}g}"


def verdict_table(name: str, verdicts: Sequence[Verdict], caption: str = "") -> Table:
    """The caption ends with a count of the verdicts; those against the paper are in bold."""
    shown = pd.DataFrame(
        {
            "quantity": [v.quantity for v in verdicts],
            "published": [_shown(v.published, v.published_error, 5) for v in verdicts],
            "ours": [_shown(v.ours, v.mcse, 4) for v in verdicts],
            "margin": [_shown(v.margin, 0, 2) for v in verdicts],
            "verdict": [v.verdict for v in verdicts],
        }
    )
    tally = ", ".join(f"{word}: {count}" for word, count in Counter(shown["verdict"]).items())
    against = frozenset((row, 4) for row, v in enumerate(verdicts) if v.verdict in ("differs", "fails"))
    return Table(name, pd.DataFrame(verdicts), f"{caption} ({tally})".strip(), shown=shown, bold=against)


def verdict_section(name: str, title: str, verdicts: Sequence[Verdict], text: str = "") -> Section:
    table = verdict_table(name, verdicts, "Published against reproduced")
    return Section(title, f"{text}\n\n{HOW_TO_READ}".strip(), [table])
