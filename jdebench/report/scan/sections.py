"""The sections of a scan's report."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench.report.render.page import write_page
from jdebench.report.section import Plot, Section, Table
from jdebench.report.settings import ReportSettings
from jdebench.scanning.findings import summarise
from jdebench.scanning.recurring import count_by_gene
from jdebench.scanning.saving.record import ScanRecord
from jdebench.scanning.saving.workbook import write_workbook
from jdebench.scanning.verdict import verdict

from .plots import draw_heat_map, draw_null, draw_scatters
from .tables import FORMATS, findings_tables, glossary, top_table

_FIGURES = {
    "top_pairs": (
        draw_scatters,
        "The values as they were before any normal scores, with each pair's rank. Lines are each class's "
        "principal axis. The strips along the edges show each gene alone.",
    ),
    "heat_map": (
        draw_heat_map,
        "The score of every pair among the genes of the best hits, clustered by their partners with average "
        "linkage. Grey is no score.",
    ),
    "observed_against_null": (draw_null, ""),
}
_KINDS = (
    "A gene drives a pair if it has a clear shift of its own, larger than its partner's, and the pair is no "
    "change of correlation. Such a gene makes a hit with every gene that it is correlated with, so it counts "
    "once. The kinds describe the pairs; error rates hold for pairs, not for each kind."
)


def comparison(record: ScanRecord) -> str:
    (first, second), (n0, n1) = record.facts["classes"], record.facts["class_sizes"]
    return f"{first} (class 0, n = {n0}) against {second} (class 1, n = {n1})"


def _plots(record: ScanRecord) -> Iterator[tuple[str, list[Plot]]]:
    for name, (draw, caption) in _FIGURES.items():
        if name in record.drawn:
            yield name, [Plot(name, record.drawn[name], caption)]
        elif name in record.plots and record.facts["format_version"] > 1:
            yield name, [Plot(name, draw(record.plots[name]), caption)]


def _pair_sections(record: ScanRecord, findings: pd.DataFrame, plots: dict[str, list[Plot]]) -> list[Section]:
    scatters, best = plots.get("top_pairs", []), [top_table(record)]
    sections = [Section("Best pairs", tables=best, figures=scatters)]
    if len(findings):
        text = "\n\n".join([summarise(findings, record.facts["passing"]), _KINDS, glossary(record)])
        sections = [
            Section("Findings", text, findings_tables(findings), scatters),
            Section("Best pairs", "", best),
        ]
    by_gene = count_by_gene(record.hits, record.facts["fdr"])
    caption = "Genes by how often they occur in hits.csv."
    recurring = Table("recurring_genes", by_gene, caption, formats=FORMATS, max_rows=15)
    return [*sections, Section("Genes that recur", tables=[recurring], figures=plots.get("heat_map", []))]


def _null_section(record: ScanRecord, figures: list[Plot]) -> Section:
    text, tables = "The null is that the classes do not differ at all.", []
    if "counts" in (null := record.plots.get("observed_against_null", {})):
        text += " A score's FDR is about the ratio of the two curves there."
        counts = pd.DataFrame(null["counts"])
        rows = np.unique(np.searchsorted(counts["observed"], 10 ** np.arange(10)))
        caption = "Pairs that reach a score: observed, and the mean over permutations."
        tables = [
            Table("observed_against_null", counts, caption, shown=counts.iloc[rows[rows < len(counts)]])
        ]
    return Section("Observed against null", text, tables, figures)


def _detail_table(title: str, columns: dict[str, list]) -> Table:
    frame = pd.DataFrame({name: pd.Series(values) for name, values in columns.items()})
    return Table(title, frame, f"{title.replace('_', ' ').capitalize()}.", max_rows=10)


def _sections(record: ScanRecord, plots: dict[str, list[Plot]]) -> list[Section]:
    facts = record.facts
    nothing = facts["passing"] == 0 or not facts["scored"]
    warning = bool(nothing or facts["overlap"] or facts["warnings"])
    sections = [Section("Nothing is significant" if nothing else "Result", verdict(facts), warning=warning)]
    if record.findings is not None:
        sections += _pair_sections(record, record.findings, plots)
    elif facts["scored"]:
        sections.append(Section("Best genes", tables=[top_table(record)]))
    if facts["scored"] and facts["passing"] is not None:
        sections.append(_null_section(record, plots.get("observed_against_null", [])))
    if details := [_detail_table(*table) for table in record.details.items()]:
        sections.append(Section(f"More from {facts['method']}", tables=details))
    genes = [Table("genes", record.genes, "Affected genes.", max_rows=10)] if len(record.genes) else []
    notes = facts["notes"] + ([] if genes else ["No gene was filled, left out or left unranked."])
    settings = ", ".join(f"{key}={value}" for key, value in facts["settings"].items())
    run = f"{facts['method']}({settings}), seed {facts['seed']}, by jdebench {facts['jdebench']}."
    if facts["command"]:
        run += f"\n\n    {facts['command']}"
    return [*sections, Section("The data", "\n\n".join(notes), genes), Section("Settings", run)]


def write_report(record: ScanRecord, folder: Path, settings: ReportSettings) -> None:
    """Write the views of a record: hits.xlsx unless it is there, the page, and its figures and tables."""
    if not (folder / "hits.xlsx").exists():
        write_workbook(record.hits, folder / "hits.xlsx")
    sections = _sections(record, dict(_plots(record)) if settings.figures else {})
    write_page(
        folder, f"Scan by {record.facts['method']}", sections, subtitle=comparison(record), settings=settings
    )
