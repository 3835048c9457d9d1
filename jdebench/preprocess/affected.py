"""The record of what was done to genes: the rows of genes.csv."""

from typing import NamedTuple

from jdebench.core.names import counted, first_few

FILLED, LEFT_OUT, UNRANKED = "filled", "left out", "unranked"


class Affected(NamedTuple):
    gene: object
    action: str
    reason: str
    detail: str = ""


def count_affected(affected: list[Affected]) -> list[str]:
    """One sentence for each action and reason."""
    genes: dict[tuple[str, str], list[object]] = {}
    for row in affected:
        genes.setdefault((row.action, row.reason), []).append(row.gene)
    return [
        f"{counted(len(names), 'gene')} {action} ({reason}): {first_few(names, 3)}."
        for (action, reason), names in genes.items()
    ]
