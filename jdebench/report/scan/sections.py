"""The sections of a scan's report."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench.engine.pair_inference import PairInference
from jdebench.report.render.page import write_page
from jdebench.report.section import Plot, Section, Table
from jdebench.scanning.result import Scan

from .plots import plot_heat_map, plot_null, plot_pairs

TOP_ROWS = 25
_PAIR_COLUMNS = "gene_a gene_b score fdr p_fwer r0 r1 effect_a effect_b pattern loo_share".split()  # noqa: SIM905
_FORMATS = {"score": "#.4g"} | dict.fromkeys(
    ["r0", "r1", "effect", "effect_a", "effect_b", "loo_share"], ".2f"
)


def comparison(scan: Scan) -> str:
    (first, second), (n0, n1) = scan.data.class_names, scan.data.cohort.class_sizes
    return f"{first} (class 0, n = {n0}) against {second} (class 1, n = {n1})"


def top_table(scan: Scan, rows: int = TOP_ROWS) -> Table:
    hits, (first, second) = scan.hits.head(rows), scan.data.class_names
    effect = f"the mean in {second} less that in {first}, in standard deviations"
    if scan.method.level == "gene":
        caption = f"The best genes; hits.csv has them all. effect is {effect}."
        if "z" in hits:
            caption += " z is the score standardised against the gene's own null, and sets the order."
        return Table("top_genes", hits, caption, formats=_FORMATS)
    caption = (
        f"The best pairs; hits.csv has {len(scan.table):,}, with more columns. r0 and r1 are the "
        f"correlations in {first} and {second}. effect is {effect}. loo_share is the share of the score that "
        "is left when the most influential sample is left out."
    )
    return Table("top_pairs", hits, caption, formats=_FORMATS, shown=hits.filter(_PAIR_COLUMNS))


def _pair_sections(scan: Scan) -> list[Section]:
    scatters = Plot(
        "top_pairs",
        plot_pairs(scan),
        "Lines are each class's principal axis. The strips along the edges show each gene alone.",
    )
    recurring = Table(
        "recurring_genes",
        scan.recurring_genes,
        "Genes by how often they occur in hits.csv. A gene drives a pair if it has a clear shift of its own, "
        "larger than its partner's, and the pair is no change of correlation.",
        formats=_FORMATS,
        max_rows=15,
    )
    heat = Plot(
        "heat_map",
        plot_heat_map(scan),
        "The score of every pair among the genes of the best hits, clustered by their partners with average "
        "linkage. Grey is no score.",
    )
    one_finding = (
        "One shifted gene makes a gap or a substitution with every gene that it is correlated with: count "
        "its pairs as one finding. To ask only whether the correlation changed, read correlation_share in "
        "hits.csv."
    )
    return [
        Section("Best pairs", tables=[top_table(scan)], figures=[scatters]),
        Section("Genes that recur", one_finding, tables=[recurring], figures=[heat]),
    ]


def _null_section(scan: Scan) -> Section:
    text = "The null is that the classes do not differ at all."
    tables = []
    if isinstance(null := scan.inference, PairInference):
        text += " A score's FDR is about the ratio of the two curves there."
        counts = pd.DataFrame(
            {"score": null.thresholds, "observed": null.observed, "permuted": null.expected}
        )
        rows = np.unique(np.searchsorted(null.observed, 10 ** np.arange(10)))
        caption = "Pairs that reach a score: observed, and the mean over permutations."
        tables = [
            Table("observed_against_null", counts, caption, shown=counts.iloc[rows[rows < len(counts)]])
        ]
    return Section("Observed against null", text, tables, [Plot("observed_against_null", plot_null(scan))])


def _detail_tables(scan: Scan) -> list[Table]:
    """A method's own tables, in which a column named gene... holds columns of the matrix."""
    names, tables = scan.data.genes.to_numpy(), []
    for title, columns in scan.details.items():
        if isinstance(columns, Mapping) and all(hasattr(values, "__len__") for values in columns.values()):
            frame = pd.DataFrame({name: pd.Series(list(values)) for name, values in columns.items()})
            for name in frame.columns:
                if str(name).startswith("gene") and all(np.asarray(v).dtype.kind == "i" for v in frame[name]):
                    frame[name] = [" ".join(map(str, names[np.atleast_1d(v)])) for v in frame[name]]
            tables.append(Table(title, frame, f"{title.replace('_', ' ').capitalize()}.", max_rows=10))
    return tables


def _sections(scan: Scan, command: str) -> list[Section]:
    nothing = scan.passing == 0 or not len(scan.columns)
    sections = [Section("Nothing is significant" if nothing else "Result", scan.verdict, warning=nothing)]
    if len(scan.columns):
        if scan.method.level == "pair":
            sections += _pair_sections(scan)
        else:
            sections.append(Section("Best genes", tables=[top_table(scan)]))
        if scan.inference:
            sections.append(_null_section(scan))
    if details := _detail_tables(scan):
        sections.append(Section(f"More from {scan.method.name}", tables=details))
    genes = [Table("genes", scan.genes, "Affected genes.", max_rows=10)] if len(scan.genes) else []
    notes = scan.notes + ([] if genes else ["No gene was filled, left out or left unranked."])
    settings = ", ".join(f"{key}={value}" for key, value in scan.method.settings.items())
    run = [f"{scan.method.name}({settings}), seed {scan.run.seed}.", *([f"    {command}"] if command else [])]
    return [*sections, Section("The data", "\n\n".join(notes), genes), Section("Settings", "\n\n".join(run))]


def write_report(scan: Scan, folder: Path, command: str = "") -> None:
    write_page(folder, f"Scan by {scan.method.name}", _sections(scan, command), subtitle=comparison(scan))
