"""Which recorded values have moved by more than rounding can explain."""

import numpy as np

from ..differences import distances, largest
from ..outcomes import Outcome
from .file import CaseScores, Value

SAME_DATA = 1e-4
NEW_DATA = "The data itself has changed (a simulator, NumPy's generator, or the method's least class size)."
_SHOWN = 3
#: Below this, a p-value is about to underflow.
_SMALLEST_P = 1e-300
#: The typical size of a column that holds only zeros.
_NO_SIZE = 1e-6


def _numbers(column: str, values: list[Value]) -> np.ndarray:
    """P-values are compared by their logarithms, since the small ones matter most."""
    numbers = np.array([value if isinstance(value, float) else np.nan for value in values])
    if not column.startswith("p_"):
        return numbers
    return np.sign(numbers + _SMALLEST_P) * (1 + np.abs(np.log(np.maximum(np.abs(numbers), _SMALLEST_P))))


def changes(column: str, old: list[Value], new: list[Value], *, against_largest: bool = False) -> np.ndarray:
    """Each value's change, as a share of its own size plus the median size; 0 if it is not recorded.

    Format 1 measured it `against_largest`, which lets one huge score hide a change in all the others.
    """
    was, now = (_numbers("" if against_largest else column, values) for values in (old, new))
    sizes = np.where(np.isfinite(was), np.abs(was), 0)
    typical = np.median(sizes[sizes > 0]) if sizes.any() else _NO_SIZE
    shares = distances(was, now) / ((largest(was) or _NO_SIZE) if against_largest else sizes + typical)
    for k, (before, after) in enumerate(zip(old, new, strict=True)):
        if before is None or isinstance(before, str) or isinstance(after, str):
            shares[k] = 0 if before in (None, after) else np.inf
    return shares


def _shown(before: Value, after: Value) -> str:
    if isinstance(before, float) and isinstance(after, float):
        return f"{before:.7g} -> {after:.7g} ({after - before:+.2g})"
    return f"{before} -> {after}"


def drift(
    name: str, old: CaseScores, new: CaseScores | None, tolerance: float, *, against_largest: bool
) -> Outcome | None:
    """What has changed in one case, if anything."""

    def failed(message: str) -> Outcome:
        return Outcome("scores", "FAILED", f"{name}: {message}")

    if new is None:
        return failed("this case no longer applies to the method.")
    if abs(old.data - new.data) > SAME_DATA:
        return failed(f"cannot be compared. {NEW_DATA}")
    if bool(old.values) != bool(new.values):
        return failed(f"there are none now. {new.error}" if old.values else "it had none, and has now.")
    for column, was in old.values.items():
        now = new.values.get(column)
        if now is None or len(now) != len(was):
            return failed(f"{column} is missing now, or has another length.")
        shares = changes(column, was, now, against_largest=against_largest)
        moved = [k for k in np.argsort(-shares, kind="stable") if shares[k] > tolerance]
        if moved:
            lines = [f"  {new.names[column][k]}: {_shown(was[k], now[k])}" for k in moved[:_SHOWN]]
            what = "" if column == "score" else f" of {column}"
            most = ", these the most" if len(moved) > _SHOWN else ""
            return failed("\n".join([f"{len(moved)} of {len(was)} values{what} drifted{most}:", *lines]))
    return None
