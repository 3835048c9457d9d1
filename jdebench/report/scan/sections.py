"""The sections of a scan's report."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from jdebench.report.section import Plot, Section, Table
from jdebench.scanning.result import ScanResult

TOP_ROWS = 25
_PAIR_COLUMNS = "gene_a gene_b score fdr p_fwer r0 r1 effect_a effect_b pattern loo_share".split()  # noqa: SIM905
_FORMATS = {"score": "#.4g"} | dict.fromkeys(
    ["r0", "r1", "effect", "effect_a", "effect_b", "loo_share"], ".2f"
)


def comparison(result: ScanResult) -> str:
    (first, second), (n0, n1) = result.class_names, result.data.cohort.class_sizes
    return f"{first} (class 0, n = {n0}) against {second} (class 1, n = {n1})"


def top_table(result: ScanResult, rows: int = TOP_ROWS) -> Table:
    hits, (first, second) = result.hits.head(rows), result.class_names
    effect = f"the mean in {second} less that in {first}, in standard deviations"
    if result.search is None:
        caption = f"The best genes; hits.csv has them all. effect is {effect}."
        if "z" in hits:
            caption += " z is the score standardised against the gene's own null, and sets the order."
        return Table("top_genes", hits, caption, formats=_FORMATS)
    caption = (
        f"The best pairs; hits.csv has {len(result.table):,}, with more columns. r0 and r1 are the "
        f"correlations in {first} and {second}. effect is {effect}. loo_share is the share of the score that "
        "is left when the most influential sample is left out."
    )
    return Table("top_pairs", hits, caption, formats=_FORMATS, shown=hits.filter(_PAIR_COLUMNS))


def _pair_sections(result: ScanResult) -> list[Section]:
    scatters = Plot(
        "top_pairs",
        result.plot_pairs(),
        "Lines are each class's principal axis. The strips along the edges show each gene alone.",
    )
    recurring = Table(
        "recurring_genes",
        result.recurring_genes,
        "Genes by how often they occur in hits.csv. A gene drives a pair if it has a clear shift of its own, "
        "larger than its partner's, and the pair is no change of correlation.",
        formats=_FORMATS,
        max_rows=15,
    )
    heat = Plot(
        "heat_map",
        result.plot_heat_map(),
        "The score of every pair among the genes of the best hits, clustered by their partners with average "
        "linkage. Grey is no score.",
    )
    one_finding = (
        "One shifted gene makes a gap or a substitution with every gene that it is correlated with: count "
        "its pairs as one finding. To ask only whether the correlation changed, read correlation_share in "
        "hits.csv."
    )
    return [
        Section("Best pairs", tables=[top_table(result)], figures=[scatters]),
        Section("Genes that recur", one_finding, tables=[recurring], figures=[heat]),
    ]


def _null_section(result: ScanResult) -> Section:
    text = "The null is that the classes do not differ at all."
    tables = []
    if null := result.inference:
        text += " A score's FDR is about the ratio of the two curves there."
        counts = pd.DataFrame(
            {"score": null.thresholds, "observed": null.observed, "permuted": null.expected}
        )
        rows = np.unique(np.searchsorted(null.observed, 10 ** np.arange(10)))
        caption = "Pairs that reach a score: observed, and the mean over permutations."
        tables = [
            Table("observed_against_null", counts, caption, shown=counts.iloc[rows[rows < len(counts)]])
        ]
    return Section("Observed against null", text, tables, [Plot("observed_against_null", result.plot_null())])


def _detail_tables(result: ScanResult) -> list[Table]:
    """A method's own tables, in which a column named gene... holds columns of the matrix."""
    names, tables = result.data.genes.to_numpy(), []
    for title, columns in result.details.items():
        if isinstance(columns, Mapping) and all(hasattr(values, "__len__") for values in columns.values()):
            frame = pd.DataFrame({name: pd.Series(list(values)) for name, values in columns.items()})
            for name in frame.columns:
                if str(name).startswith("gene") and all(np.asarray(v).dtype.kind == "i" for v in frame[name]):
                    frame[name] = [" ".join(map(str, names[np.atleast_1d(v)])) for v in frame[name]]
            tables.append(Table(title, frame, f"{title.replace('_', ' ').capitalize()}.", max_rows=10))
    return tables


def scan_sections(result: ScanResult, command: str = "") -> list[Section]:
    nothing = result.passing == 0 or not len(result.columns)
    sections = [Section("Nothing is significant" if nothing else "Result", result.verdict, warning=nothing)]
    if len(result.columns):
        sections += (
            _pair_sections(result) if result.search else [Section("Best genes", "", [top_table(result)])]
        )
        if "p_value" in result.table:
            sections.append(_null_section(result))
    if details := _detail_tables(result):
        sections.append(Section(f"More from {result.method.name}", tables=details))
    genes = [Table("genes", result.genes, "Affected genes.", max_rows=10)] if len(result.genes) else []
    notes = result.notes + ([] if genes else ["No gene was filled, left out or left unranked."])
    settings = ", ".join(f"{key}={value}" for key, value in result.method.settings.items())
    run = [f"{result.method.name}({settings}), seed {result.seed}.", *([f"    {command}"] if command else [])]
    return [*sections, Section("The data", "\n\n".join(notes), genes), Section("Settings", "\n\n".join(run))]
