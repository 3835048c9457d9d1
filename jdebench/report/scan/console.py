"""What a scan prints."""

from dataclasses import replace
from pathlib import Path

from jdebench.report.render.terminal import table_text
from jdebench.scanning.findings import summarise
from jdebench.scanning.saving.record import ScanRecord
from jdebench.scanning.verdict import verdict

from .sections import comparison
from .tables import findings_tables, top_table

_FINDINGS_OF_A_KIND, _BEST_ROWS = 5, 10


def console_text(record: ScanRecord, folder: Path) -> str:
    facts, findings = record.facts, record.findings
    lead, tables, files = (
        [f"{facts['method']}: {comparison(record)}", verdict(facts)],
        [],
        "hits.csv and genes.csv",
    )
    if findings is not None and len(findings):
        lead.append(summarise(findings, facts["passing"]))
        tables = findings_tables(findings, _FINDINGS_OF_A_KIND)
        if (folder / "findings.csv").exists():
            files = f"findings.csv, {files}"
    elif facts["scored"]:
        best = top_table(record, _BEST_ROWS)
        shown = best.source.drop(columns=["p_fwer", "effect_a", "effect_b"], errors="ignore")
        tables = [replace(best, shown=shown, caption=f"The best {facts['level']}s.")]
    ending = f"Results: {folder / 'report.html'}, with {files} beside it."
    return "\n\n".join(["\n".join(lead), *map(table_text, tables), ending])
