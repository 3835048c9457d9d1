"""Where a scan's candidates came from: whether these samples chose them, and what they looked like then.

Candidates that were chosen for their scores on some samples score high on those samples again, so no error
rate holds there. Three kinds of evidence show it: the table's fingerprint; descriptions that are the same to
several digits; and samples that were influential under the same name, and are so here too. The last two
need nothing that a table of version 0.1.0 lacks. Equal names alone show nothing.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.matrix import Matrix
from jdebench.core.names import first_few
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.correlations import pair_correlations
from jdebench.kernels.robust import normal_scores
from jdebench.preprocess.candidates import columns_of_pairs
from jdebench.preprocess.prepare import Prepared

from .describe import margins
from .fingerprint import COLUMN, Fingerprint, from_cells, has_classes, recognised, take_fingerprint
from .influence import influence_ranks

_NUMBERS = ["r", "r0", "r1", "correlation_share", "effect_a", "effect_b", "spread_a", "spread_b", "effect"]
_COMPARED_ROWS, _INFLUENCE_VALUES = 50, 500_000
#: The chance that each weaker kind of evidence takes an independent cohort for the same.
_FALSE_ALARM = 1e-5


@dataclass(frozen=True)
class Origin:
    #: This cohort's, then those of the cohorts that the candidates came from.
    fingerprints: list[Fingerprint] = field(default_factory=list)
    #: How it is known that these samples chose the candidates; empty if it is not.
    overlap: str = ""
    #: Each pair's earlier description, in this cohort's order of genes and classes, by its two columns.
    earlier: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)


def _with_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """A file's cells are text, and a spreadsheet may have saved them with decimal commas."""
    texts = [name for name in _NUMBERS if name in table and table[name].dtype.kind not in "fiu"]
    numbers = {k: pd.to_numeric(table[k].astype(str).str.replace(",", "."), errors="coerce") for k in texts}
    return table.assign(**numbers)


def _located(table: pd.DataFrame, matrix: Matrix, data: Prepared) -> pd.DataFrame:
    """The rows whose genes are scanned, with their columns as `a` and `b`."""
    if {"gene_a", "gene_b"} <= set(table):
        rows, columns = columns_of_pairs(table[["gene_a", "gene_b"]].to_numpy(), matrix, data.genes, [], [])
        return table.iloc[rows].assign(a=columns[:, 0], b=columns[:, 1]).query("a != b", engine="python")
    if "gene" not in table:
        return table.iloc[:0]
    columns = pd.Series(np.arange(len(data.genes)), data.genes.map(str))
    found = table["gene"].map(str).map(columns[~columns.index.duplicated()])
    return table[found.notna().to_numpy()].assign(a=found.dropna().to_numpy(int))


def _agree(before: np.ndarray, now: np.ndarray, samples: int) -> bool:
    """Whether estimates with a variance of about 1 / samples are far closer than two cohorts' would be."""
    with np.errstate(invalid="ignore"):
        z = np.abs(before - now).ravel() * np.sqrt(samples)
    z = z[np.isfinite(z)]
    return len(z) > 0 and np.quantile(z, 0.8, method="higher") < min(0.1, _FALSE_ALARM ** (1 / len(z)))


def _fisher_z(r: Any) -> np.ndarray:
    # Two copies of a gene correlate perfectly in every cohort.
    return np.arctanh(np.where(np.abs(r) < 0.9999, r, np.nan))


def _same_description(rows: pd.DataFrame, cohort: Cohort) -> bool:
    rows, n = rows.head(_COMPARED_ROWS), len(cohort.y)
    genes, places = np.unique(rows.filter(["a", "b"]).to_numpy().ravel(), return_inverse=True)
    given = Cohort.of(cohort.X[:, genes], cohort.y)
    if "b" not in rows:
        effects = (np.abs(margins(values, places).effect) for values in (given, normal_scores(given)))
        return "effect" in rows and any(_agree(rows["effect"].abs().to_numpy(), e, n // 4) for e in effects)
    # The report's tables have only r0 and r1.
    before = _fisher_z(rows.reindex(columns=["r", "r0", "r1"]).to_numpy(float).T)
    pairs = places.reshape(-1, 2)
    for now in map(
        _fisher_z,
        (
            pair_correlations(given, pairs),
            pair_correlations(given, pairs, "spearman"),
            pair_correlations(normal_scores(given), pairs),
        ),
    ):
        if _agree(before, now, n // 2) or _agree(before, now[[0, 2, 1]], n // 2):
            return True
        # Under other classes only r is the same, and a few rank correlations can be equal by chance.
        if len(rows) >= 5 and _agree(before[0], now[0], n):
            return True
    return False


def _same_influential_samples(rows: pd.DataFrame, data: Prepared) -> bool:
    """Fisher's test of how influential each `loo_sample` is here for its pairs, among its class."""
    if not {"b", "loo_sample"} <= set(rows):
        return False
    positions = {str(name): position for position, name in enumerate(data.samples)}
    named = rows.assign(sample=rows["loo_sample"].map(str).map(positions)).dropna(subset="sample")
    rows_here, y = (
        named[["a", "b", "sample"]].head(_INFLUENCE_VALUES // len(data.samples)).to_numpy(int),
        data.cohort.y,
    )
    if not len(rows_here):
        return False
    ranks, shares = np.log(influence_ranks(data.cohort.X.T, y, rows_here[:, :2])), []
    for sample in np.unique(rows_here[:, 2]):
        total = ranks[rows_here[:, 2] == sample].sum(axis=0)
        shares.append(np.mean(total[y == y[sample]] <= total[sample]))
    from scipy.special import chdtrc

    return chdtrc(2 * len(shares), -2 * np.log(shares).sum()) < _FALSE_ALARM


def _overlap(
    known: list[Fingerprint], rows: pd.DataFrame, matrix: Matrix, data: Prepared, notes: list[str]
) -> str:
    samples = np.flatnonzero(data.taking_part)
    found = [mask for one in known if (mask := recognised(one, matrix, samples)) is not None]
    shared = data.samples[np.any(found, axis=0)] if found else []
    if len(shared):
        count = "all" if len(shared) == len(samples) else f"at least {len(shared):,} of the"
        return (
            f"{count} {len(samples):,} samples took part in choosing the candidates ({first_few(shared, 3)})"
        )
    if len(rows) and _same_description(rows, data.cohort):
        return "these samples chose the candidates, whose table describes them to several digits"
    if len(rows) and _same_influential_samples(rows, data):
        return (
            "some of these samples chose the candidates, since those that the table names as influential "
            "are so here too"
        )
    if not found and (known or {"score", "best_rank"} & set(rows)):
        cause = "too few of whose genes are here" if known else "which it lacks"
        notes.append(
            "Make sure that none of these samples chose the candidates. That is checked by the earlier "
            f"table's fingerprint, {cause}."
        )
    return ""


def _in_this_order(
    rows: pd.DataFrame, known: list[Fingerprint], class_names: tuple[str, str], notes: list[str]
) -> pd.DataFrame:
    rows = rows.reindex(columns=["a", "b", "pattern", *_NUMBERS]).reset_index(drop=True)
    ends = ["a", "effect_a", "spread_a"], ["b", "effect_b", "spread_b"]
    turned = rows["a"] > rows["b"]
    for first, second in zip(*ends, strict=True):
        rows[first], rows[second] = (
            rows[first].mask(turned, rows[second]),
            rows[second].mask(turned, rows[first]),
        )
    straight, crossed = (has_classes(known[0], class_names[::step]) if known else 0 for step in (1, -1))
    if crossed > straight:
        rows = rows.rename(columns={"r0": "r1", "r1": "r0"})
        rows[[*ends[0][1:], *ends[1][1:]]] *= -1
        notes.append("The earlier table has the classes in the other order; directions allow for that.")
    elif not straight:
        notes.append(
            f"For directions, took {class_names[0]} as the earlier table's class 0. If it is class 1, "
            "reverse the contrast."
        )
    return rows.drop_duplicates(["a", "b"]).set_index(["a", "b"])


def trace_origin(matrix: Matrix, data: Prepared, *, pairs: Any = None, genes: Any = None) -> Origin:
    """`matrix` is what `data` was prepared from. `pairs` and `genes` may be parts of earlier results."""
    fingerprints = [take_fingerprint(matrix, np.flatnonzero(data.taking_part), data.class_names)]
    overlap, earlier, notes = "", None, list[str]()
    for listed in (genes, pairs):
        if not isinstance(listed, pd.DataFrame | pd.Series):
            continue
        table = _with_numbers(listed) if isinstance(listed, pd.DataFrame) else pd.DataFrame()
        known = from_cells([listed.attrs.get(COLUMN), *table.get(COLUMN, ())])
        rows = _located(table, matrix, data)
        fingerprints += known
        overlap = overlap or _overlap(known, rows, matrix, data, notes)
        if (
            listed is pairs
            and not overlap
            and {"b", "r0", "r1", "effect_a", "effect_b", "pattern"} <= set(rows)
        ):
            earlier = _in_this_order(rows, known, data.class_names, notes)
    return Origin(fingerprints, overlap, earlier, notes)
