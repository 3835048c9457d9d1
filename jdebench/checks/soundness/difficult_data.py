"""Checks on data that real studies hold and formulas forget: ties, constants, copies and separation."""

from collections.abc import Callable

import numpy as np

from ..cases import Case, CaseSpec
from ..subject import Declined, Failed, Scores, Subject, candidate_name


def require_defined(subject: Subject, case: Case, found: Scores, about: str = "") -> None:
    if found.left_out.all():
        raise Failed("It leaves out every gene as tied.", case)
    unsearched = subject.is_search & (found.score == -np.inf)
    checked = [("score", found.score, ~np.isfinite(found.score) & ~unsearched, "your lowest score")]
    if found.p_value is not None:
        checked.append(("p-value", found.p_value, ~((found.p_value >= 0) & (found.p_value <= 1)), "1"))
    for kind, values, wrong, fallback in checked:
        if len(places := np.flatnonzero(wrong & ~found.left_out)):
            value = values[places[0]]
            others = f" ({len(places)} of {len(values)} are unusable)" if len(places) > 1 else ""
            finding = f"The {kind} of {candidate_name(found.candidates[places[0]])} is {value:g}{others}."
            remedy = f"Where it is undefined, return {fallback}." if np.isnan(value) else "Clip it."
            raise Failed(" ".join(filter(None, [about, finding, remedy])), case)


def survives(build: Callable[[CaseSpec], Case], about: str, subject: Subject) -> str:
    case = build(subject.spec)
    try:
        found = subject.scores(case)
    except Declined as declined:
        return str(declined)
    except Failed as failure:
        raise type(failure)(f"{about}\n{failure}", case) from None
    require_defined(subject, case, found, about)
    left_out = np.count_nonzero(found.left_out)
    return "finite scores" + (f"; it leaves out {left_out} of {len(found.score)} as tied" if left_out else "")
