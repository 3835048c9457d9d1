"""Choosing the checks for a method, and running them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from jdebench.contracts.catalog import load_method
from jdebench.contracts.component import checked
from jdebench.contracts.method import INVARIANCES, Method
from jdebench.contracts.simulator import Simulator
from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.simulation.simulate import resolve_scenario

from .. import cases
from ..outcomes import CheckReport, Outcome
from ..scenarios import as_list
from ..subject import Announce, Failed, NotApplicable, Stopped, Subject
from ..supervisor import supervised
from . import behaviour, chance, invariance
from .detection import outlier_loss, signal
from .difficult_data import survives

Check = Callable[[Subject], str]

_DIFFICULT_DATA = {
    "ties": (cases.ties, "The values are small counts, and gene 0 is mostly zeros."),
    "constants": (cases.constants, "Genes 1 and 2 are constant, and gene 4 is constant in class 0."),
    "duplicates": (cases.duplicates, "Gene 1 equals gene 0, and gene 3 is 1 - 2 * gene 2."),
    "separation": (cases.separation, "Gene 0, pair (2, 3) and pair (4, 5) each split the classes perfectly."),
}
CHECKS: dict[str, Check] = {
    "runs": behaviour.runs,
    "input_untouched": behaviour.input_untouched,
    "repeatable": behaviour.repeatable,
    "relabelling": behaviour.relabelling,
    "subsets": behaviour.subsets,
    "tiles": behaviour.tile_scores,
    "gene_order": invariance.gene_order,
    "symmetric": invariance.symmetric,
    "sample_order": invariance.sample_order,
    **{name: partial(invariance.declared, name) for name in INVARIANCES},
    **{name: partial(survives, *case) for name, case in _DIFFICULT_DATA.items()},
    "null_chance": chance.null_chance,
    "calibration": chance.calibration,
    "signal": signal,
    "outlier": outlier_loss,
}
#: These measure something. They fail only if the method raises an error.
_NOTES = frozenset({"outlier"})
#: These compare two runs, which says nothing of a method that differs from itself.
_NEED_REPEATABLE = frozenset(
    {"relabelling", "subsets", "tiles", "gene_order", "symmetric", "sample_order", *INVARIANCES}
)


def report_of(method: Method, outcomes: Iterable[Outcome]) -> CheckReport:
    outcomes = tuple(outcomes)
    if failed := [outcome.check for outcome in outcomes if outcome.status == "FAILED"]:
        return CheckReport(outcomes, f"{method.name} fails {', '.join(failed)}.")
    counts = Counter(outcome.status for outcome in outcomes)
    exempt = f", and is exempt from {counts['exempt']}" if counts["exempt"] else ""
    checks = "check" if counts["ok"] == 1 else "checks"
    return CheckReport(outcomes, f"{method.name} passes {counts['ok']} {checks}{exempt}.")


def _chosen(method: Method, only: Sequence[str]) -> list[str]:
    for name, reason in method.exempt.items():
        if name not in CHECKS or name == "runs":
            raise unknown_name(f"check in the exemptions of {method.name}:", name, set(CHECKS) - {"runs"})
        if not (isinstance(reason, str) and reason.strip()):
            raise JdebenchError(f"{method.name} is exempt from {name} without a reason. Say why, in words.")
    for name in only:
        if name not in CHECKS:
            raise unknown_name("check", name, CHECKS)
    if only:
        return [name for name in CHECKS if name in only]
    return [name for name in CHECKS if name not in INVARIANCES or name in method.invariances]


def _outcomes(
    method: Method, announce: Announce, only: Sequence[str], simulators: list[str | Simulator], seed: int
) -> Iterator[Outcome]:
    names = _chosen(method, only)
    subject = Subject(method, announce, [resolve_scenario(simulator) for simulator in simulators], seed)
    blocked: dict[str, str] = {}
    for name in names:
        if name in method.exempt and not only:
            yield Outcome(name, "exempt", method.exempt[name])
            continue
        if name in blocked:
            yield Outcome(name, "not run", blocked[name])
            continue
        try:
            yield Outcome(name, "note" if name in _NOTES else "ok", CHECKS[name](subject))
        except NotApplicable as reason:
            yield Outcome(name, "n/a", str(reason))
        except Failed as failure:
            yield Outcome(name, "FAILED", str(failure), failure.cases)
            if name in ("runs", "input_untouched"):
                later = set(names) - {"input_untouched"}
                blocked = dict.fromkeys(later, f"fix {name} first") | blocked
            elif name == "repeatable":
                blocked = dict.fromkeys(_NEED_REPEATABLE, "fix repeatable first")
            elif name == "signal":
                blocked |= dict.fromkeys(_NOTES, "fix signal first")


def run_checks(
    method: str | Method,
    settings: Mapping[str, Any],
    only: Sequence[str] = (),
    simulators: Sequence[str | Simulator] = (),
    seed: int = 0,
    *,
    in_process: bool = False,
) -> Iterator[Outcome]:
    """Each outcome as soon as it is known."""
    waiting = _chosen(load_method(method, **settings), only)
    arguments = only, list(simulators), checked("seed", seed, int)
    try:
        for outcome in supervised(_outcomes, method, settings, *arguments, in_process=in_process):
            waiting = [name for name in waiting if name != outcome.check]
            yield outcome
    except Stopped as failure:
        current, *later = waiting or ["runs"]
        yield Outcome(current, "FAILED", str(failure), failure.cases)
        yield from (Outcome(name, "not run", f"fix {current} first") for name in later)


def check(
    method: str | Method,
    /,
    *,
    only: str | Sequence[str] | None = None,
    simulator: str | Simulator | Sequence[str | Simulator] | None = None,
    seed: int = 0,
    in_process: bool = False,
    **settings: Any,
) -> CheckReport:
    """Test whether a method is sound, as `jdebench check` does.

    Args:
        method: A built-in name, `path/file.py:name`, or a decorated function.
        only: The checks to run, whether or not the method declares them; by default all that apply.
        simulator: Where it should beat chance, in place of the built-in patterns.
        seed: Another seed draws other cases.
        in_process: Run the method in this process, for a debugger or a coverage tool. A hang is then not
            stopped.
        **settings: The method's parameters.

    Returns:
        A report with `outcomes`, `failures` and a `verdict`. It is true if nothing failed.

    Examples:
        >>> jdebench.check("synergy", only="symmetric", in_process=True).verdict
        'synergy passes 1 check.'
    """
    outcomes = run_checks(method, settings, as_list(only), as_list(simulator), seed, in_process=in_process)
    return report_of(load_method(method), outcomes)


def assert_sound(method: str | Method, /, **options: Any) -> None:
    """Run `check` in a test.

    Args:
        method: A built-in name, `path/file.py:name`, or a decorated function.
        **options: Those of `check`.

    Raises:
        AssertionError: If a check fails, with each failure in full.

    Examples:
        >>> jdebench.assert_sound("synergy", only="symmetric", in_process=True)
    """
    __tracebackhide__ = True
    if not (report := check(method, **options)):
        raise AssertionError("\n".join([report.verdict, *map(str, report.failures)]))
