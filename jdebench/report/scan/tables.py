"""The tables of a scan, for its page and for the terminal."""

import numpy as np
import pandas as pd

from jdebench.report.section import Table
from jdebench.scanning.findings import CHANGE, DRIVER, JOINT_SHIFT, LEADING, OTHER
from jdebench.scanning.fingerprint import COLUMN
from jdebench.scanning.saving.record import ScanRecord

FORMATS = {"score": "#.4g"} | dict.fromkeys(
    ["r0", "r1", "effect", "effect_a", "effect_b", "loo_share"], ".2f"
)
_PAIR_COLUMNS = "gene_a gene_b score p_value fdr p_fwer r0 r1 effect_a effect_b pattern loo_share"
#: For each kind of finding: its table's name, its title, and its columns.
_FINDINGS = {
    CHANGE: ("changes", "Changes of correlation", "gene_a gene_b rank score fdr r0 r1 pattern"),
    JOINT_SHIFT: (
        "joint_shifts",
        "Pairs whose genes shift only together",
        "gene_a gene_b rank score fdr r0 r1 effect_a effect_b",
    ),
    DRIVER: (
        "drivers",
        "Driver genes, each with its best pair",
        "driver effect pairs partner rank score fdr r0 r1",
    ),
    OTHER: ("others", "Pairs with another pattern", "gene_a gene_b rank score fdr r0 r1 pattern"),
}


def _replication(table: pd.DataFrame) -> list[str]:
    return ["replicates" if "replicates" in table else "same_direction"]


def glossary(record: ScanRecord) -> str:
    first, second = record.facts["classes"]
    text = f"effect is the mean in {second} less that in {first}, in standard deviations."
    if record.facts["level"] == "gene":
        return text
    text = f"r0 and r1 are the correlations in {first} and {second}. {text}"
    if record.facts["normal_scores"]:
        text += " All three describe each gene's normal scores, as the method scored them."
    return f"{text} loo_share is the share of the score left without the most influential sample or unit."


def top_table(record: ScanRecord, rows: int = 25) -> Table:
    hits = record.hits.head(rows).drop(columns=COLUMN, errors="ignore")
    if record.facts["level"] == "gene":
        caption = f"The best genes; hits.csv has them all. {glossary(record)}"
        if "z" in hits:
            caption += " z is the score standardised against the gene's own null, and sets the order."
        return Table("top_genes", hits, caption, formats=FORMATS)
    caption = f"The best pairs; hits.csv has {len(record.hits):,}, with more columns. {glossary(record)}"
    if "p_value" in hits:
        caption += " p_value is the pair's own, and does not allow for the search; fdr and p_fwer do."
    shown = hits.filter([*_PAIR_COLUMNS.split(), *_replication(hits)])
    return Table("top_pairs", hits, caption, formats=FORMATS, shown=shown)


def findings_tables(findings: pd.DataFrame, rows: int = LEADING) -> list[Table]:
    tables = []
    for kind, (name, title, columns) in _FINDINGS.items():
        found = findings[findings["kind"] == kind]
        best = found.head(rows)
        if kind == DRIVER:
            first = best["driver"] == best["gene_a"]
            best = best.assign(
                effect=np.where(first, best["effect_a"], best["effect_b"]),
                partner=np.where(first, best["gene_b"], best["gene_a"]),
            )
        if len(best):
            caption = title + (f": the best {len(best)} of {len(found):,}." if len(found) > rows else ".")
            shown = best.filter([*columns.split(), "loo_share", *_replication(best)])
            tables.append(Table(f"findings_{name}", shown, caption, formats=FORMATS))
    return tables
