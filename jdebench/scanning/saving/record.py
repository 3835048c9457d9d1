"""A scan as plain data, and its files: all that its report needs, without the matrix or the method."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from jdebench import __version__
from jdebench.core.csv_files import as_written, write_csv
from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text
from jdebench.scanning.findings import OTHER, distinct_findings, leading
from jdebench.scanning.result import Scan

from .folder import FACTS
from .plot_data import PlotData, heat_map_data, null_data, scatter_data

FORMAT_VERSION = 2
_REPORT_DATA = "report_data.json"
_PANELS = 6
_NAMES = ("gene", "gene_a", "gene_b", "driver", "loo_sample")
#: The tables of a report that follow from the other files. In format 1, the rest are the method's own.
_DERIVED = {"top_pairs", "top_genes", "recurring_genes", "genes", "observed_against_null"}


def _as_json(value: Any, indent: int | None = None) -> str:
    return (
        json.dumps(value, indent=indent, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))
        + "\n"
    )


def _read_table(path: Path) -> pd.DataFrame:
    header = pd.read_csv(path, nrows=0).columns
    texts = [name for name in header if name in _NAMES or name.startswith("gene")]
    kinds = dict.fromkeys(texts, object) | dict.fromkeys(["same_direction", "replicates"], "boolean")
    table = pd.read_csv(
        path, dtype=kinds, keep_default_na=False, na_values=[""], float_precision="round_trip"
    )
    return table.assign(**{name: table[name].map(as_written, na_action="ignore") for name in texts})


def _with_names_as_text(table: pd.DataFrame) -> pd.DataFrame:
    names = [name for name in _NAMES if name in table and not pd.api.types.is_string_dtype(table[name])]
    return table.assign(**{name: table[name].map(str, na_action="ignore") for name in names})


def _details(scan: Scan) -> dict[str, dict[str, list]]:
    """A method's own tables, in which a column named gene... holds columns of the matrix."""
    names, tables = scan.data.genes.to_numpy(), {}
    for title, columns in scan.details.items():
        if isinstance(columns, Mapping) and all(hasattr(values, "__len__") for values in columns.values()):
            table = tables[title] = {str(name): list(values) for name, values in columns.items()}
            for name, values in table.items():
                if name.startswith("gene") and all(np.asarray(v).dtype.kind == "i" for v in values):
                    table[name] = [" ".join(map(str, names[np.atleast_1d(v)])) for v in values]
    return tables


def _plots(scan: Scan, findings: pd.DataFrame | None) -> dict[str, PlotData]:
    plots = {"observed_against_null": null_data(scan)} if scan.inference else {}
    if findings is not None:
        # The best of each kind in turn, so that one kind does not fill the figure.
        best = leading(findings)
        best = best[(best["kind"] != OTHER) | (best.index < _PANELS)]
        rows = best.iloc[np.argsort(best.groupby("kind").cumcount(), kind="stable")[:_PANELS]].sort_values(
            "rank"
        )
        if rows.empty:
            rows = scan.table.head(_PANELS).assign(rank=lambda table: table.index + 1)
        plots["top_pairs"] = scatter_data(scan, scan.pairs_at(rows["rank"]), rows)
        plots["heat_map"] = heat_map_data(scan)
    return plots


@dataclass(frozen=True, eq=False)
class ScanRecord:
    #: The content of scan.json.
    facts: dict[str, Any]
    hits: pd.DataFrame
    genes: pd.DataFrame
    #: None unless pairs were ranked.
    findings: pd.DataFrame | None
    #: The numbers of each figure, by its name.
    plots: dict[str, PlotData]
    #: The method's own tables, as a list for each column.
    details: dict[str, dict[str, list]]
    #: Format 1 kept its figures in place of their numbers.
    drawn: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, scan: Scan, command: str = "", identity: str = "") -> Self:
        hits = _with_names_as_text(scan.hits)  # First, since leave-one-out adds notes.
        has_pairs = scan.method.level == "pair" and len(scan.columns)
        findings = _with_names_as_text(scan.findings) if has_pairs else None
        facts = {
            "format_version": FORMAT_VERSION,
            "jdebench": __version__,
            "created": datetime.now().astimezone().isoformat(timespec="seconds"),
            "command": command,
            "identity": identity,
            **scan.facts,
        }
        # As a reader of the files will get them.
        facts, details = json.loads(_as_json([facts, _details(scan)]))
        return cls(facts, hits, _with_names_as_text(scan.genes), findings, _plots(scan, findings), details)

    def save(self, folder: Path) -> None:
        """Write what an interrupted attempt has not. scan.json is last, and marks a whole record."""
        for name, table in {"hits": self.hits, "genes": self.genes, "findings": self.findings}.items():
            if table is not None and not (folder / f"{name}.csv").exists():
                write_csv(table, folder / f"{name}.csv")
        if not (folder / _REPORT_DATA).exists():
            write_text(folder / _REPORT_DATA, _as_json({"plots": self.plots, "details": self.details}))
        if not (folder / FACTS).exists():
            write_text(folder / FACTS, _as_json(self.facts, indent=2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / FACTS).exists():
            raise JdebenchError(f"The scan in {folder} was interrupted. Repeat its command to finish it.")
        try:
            facts = json.loads((folder / FACTS).read_text(encoding="utf-8"))
            if facts["format_version"] > FORMAT_VERSION:
                raise JdebenchError(
                    f"{folder} has scan format {facts['format_version']}, but this version reads up to "
                    f"{FORMAT_VERSION}. Upgrade jdebench."
                )
            hits, genes = _read_table(folder / "hits.csv"), _read_table(folder / "genes.csv")
            if facts["format_version"] == 1:
                return cls._of_format_1(folder, facts, hits, genes)
            findings = (
                _read_table(folder / "findings.csv") if facts["level"] == "pair" and facts["scored"] else None
            )
            return cls(facts, hits, genes, findings, **json.loads((folder / _REPORT_DATA).read_bytes()))
        except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
            raise JdebenchError(
                f"A file of the scan in {folder} is missing or damaged ({error}). Restore it, or scan again."
            ) from None

    @classmethod
    def _of_format_1(
        cls, folder: Path, facts: dict[str, Any], hits: pd.DataFrame, genes: pd.DataFrame
    ) -> Self:
        facts = {
            "normal_scores": False,
            "fdr": 0.05,
            "permutations_asked": facts["permutations"],
            "scored": int(hits["score"].count()),
            "overlap": "",
            "replication": {},
            "warnings": [],
        } | facts
        findings, plots = None, dict[str, PlotData]()
        if facts["level"] == "pair" and facts["scored"]:
            if "fdr" in hits:
                hits = hits.rename(columns={"p_value": "p_pooled"})
                facts["notes"].append(
                    "In this scan's hits.csv, p_value is pooled over all pairs: it is p_pooled."
                )
            findings = distinct_findings(hits.iloc[: facts["passing"]])
            findings["loo_share"] = hits["loo_share"].to_numpy()[findings["rank"] - 1]
        tables = {path.stem: path for path in sorted(folder.glob("tables/*.csv"))}
        if "observed_against_null" in tables:
            plots["observed_against_null"] = {
                "counts": _read_table(tables["observed_against_null"]).to_dict("list")
            }
        own = (name for name in tables if name not in _DERIVED and not name.startswith("findings_"))
        details = {name: _read_table(tables[name]).to_dict("list") for name in own}
        drawn = {path.stem: path.with_suffix("") for path in folder.glob("figures/*.png")}
        return cls(facts, hits, genes, findings, plots, details, drawn)
