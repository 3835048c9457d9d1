"""What the checks found, as data and as text."""

import textwrap
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .cases import Case

_MARGIN, _WIDTH = 25, 100


class Outcome(NamedTuple):
    check: str
    status: Literal["ok", "FAILED", "exempt", "n/a", "not run", "note", "changed"]
    message: str
    #: The data that shows a failure; where there are two, before and after a change.
    cases: tuple[Case, ...] = ()

    def __str__(self) -> str:
        shown = f"\nCase: {', then '.join(map(str, self.cases))}." if self.cases else ""
        lines = []
        for line in (self.message + shown).splitlines():
            is_quoted = line.startswith(" ")
            wrapped = textwrap.wrap(line, _WIDTH - _MARGIN, break_long_words=False, break_on_hyphens=False)
            lines += [line] if is_quoted else wrapped
        return f"{self.status:<8}{self.check}".ljust(_MARGIN) + ("\n" + " " * _MARGIN).join(lines)


@dataclass(frozen=True, repr=False)
class CheckReport:
    """True if nothing failed."""

    outcomes: tuple[Outcome, ...]
    verdict: str

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == "FAILED"]

    def table(self) -> str:
        return "\n".join(map(str, self.outcomes))

    def __bool__(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        return f"{self.table()}\n\n{self.verdict}"
