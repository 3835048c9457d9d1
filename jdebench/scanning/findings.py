"""Pairs reduced to distinct findings.

One shifted gene makes a gap with every gene that it is correlated with, so all its pairs are one finding.
Every other pair is a finding of its own.
"""

import numpy as np
import pandas as pd

from jdebench.core.names import counted

from .describe import GAP, JOINTLY, NO_CHANGE, SUBSTITUTION

CHANGE, JOINT_SHIFT, DRIVER, OTHER = "change of correlation", "joint shift", "driver gene", "other"
KINDS = (CHANGE, JOINT_SHIFT, DRIVER, OTHER)
#: A report shows this many findings of each kind.
LEADING = 10
#: Findings are drawn from at most this many significant pairs, unless the table holds more.
MOST_PAIRS = 200_000

_COLUMNS = "gene_a gene_b score fdr r0 r1 effect_a effect_b pattern driver same_direction replicates".split()  # noqa: SIM905


def distinct_findings(pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each finding, best first: its kind, its number of pairs, and its best pair with its rank."""
    driven, pattern = (pairs["driver"] != JOINTLY).to_numpy(bool), pairs["pattern"]
    holds = [~pattern.isin(NO_CHANGE), driven, pattern.isin([GAP, SUBSTITUTION])]
    table = pairs.filter(_COLUMNS).reset_index(drop=True)
    table.insert(0, "kind", np.select(holds, [CHANGE, DRIVER, JOINT_SHIFT], OTHER))
    table.insert(1, "pairs", np.where(driven, table["driver"].map(table["driver"].value_counts()), 1))
    table.insert(2, "rank", table.index + 1)
    return table[~(driven & table["driver"].duplicated())].reset_index(drop=True)


def leading(findings: pd.DataFrame, count: int = LEADING) -> pd.DataFrame:
    """The best of each kind."""
    return findings.groupby("kind", sort=False).head(count)


def _among(pairs: pd.DataFrame) -> str:
    """Pairs that share genes are less evidence than their number suggests."""
    genes = len(pd.unique(pairs[["gene_a", "gene_b"]].to_numpy().ravel()))
    return f" (among {genes:,} genes)" if genes < 2 * len(pairs) else ""


def summarise(findings: pd.DataFrame, passing: int | None) -> str:
    """How many pairs come down to how many findings."""
    total = int(findings["pairs"].sum())
    changes, shifts, drivers, others = (findings[findings["kind"] == kind] for kind in KINDS)
    parts = [
        f"{counted(len(changes), 'change')} of correlation{_among(changes)}",
        f"{counted(len(shifts), 'pair')} whose genes shift only together{_among(shifts)}",
        counted(len(drivers), "driver gene")
        + (f" behind {counted(drivers['pairs'].sum(), 'pair')}" if len(drivers) else ""),
    ]
    if len(others):
        parts.append(f"{counted(len(others), 'pair')} with another pattern")
    if passing is None:
        source = f"best {counted(total, 'pair')}, untested"
    else:
        source = ("best " if total < passing else "") + counted(total, "significant pair")
    return f"In the {source}: {', '.join(parts[:-1])}, and {parts[-1]}."
