"""A scan's folder: scanning into one so that it can resume, saving a result, and rebuilding a report."""

import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jdebench import __version__, engine
from jdebench.contracts.method import Method
from jdebench.core.csv_files import write_csv
from jdebench.core.errors import JdebenchError
from jdebench.core.folders import UNFINISHED
from jdebench.core.seeds import generator
from jdebench.preprocess.prepare import Prepared
from jdebench.report.scan.console import console_text
from jdebench.report.scan.sections import write_report
from jdebench.report.settings import ReportSettings, report_settings
from jdebench.scanning.origin import Origin
from jdebench.scanning.result import Scan
from jdebench.scanning.saving.folder import SCORES, ScanFolder
from jdebench.scanning.saving.record import ScanRecord
from jdebench.scanning.scan import ScanOptions, finish_run, start_run
from jdebench.study.execution.digests import value_digest
from jdebench.study.execution.fingerprint import fingerprint

_PROBED_PAIRS = 200


def _probe(run: engine.Run, data: Prepared) -> np.ndarray:
    """Some scores, which change with anything that the method reads, even where its source does not."""
    if run.method.level == "gene":
        return run.gene_best()
    if data.pairs is not None:
        return run.score(data.pairs[:_PROBED_PAIRS])
    return run.score(generator(0, "probe").integers(len(data.genes), size=(_PROBED_PAIRS, 2)))


def _identity(run: engine.Run, source: str, data: Prepared, options: ScanOptions, origin: Origin) -> str:
    """A hash of all that decides a scan's results. Threads and clusters do not."""
    cohort, method = data.cohort, run.method
    values = cohort.X, cohort.measured and cohort.measured.X, cohort.design, data.pairs, _probe(run, data)
    units = None if data.unit_names is None else data.unit_names.tolist()
    names = data.genes.tolist(), data.samples.tolist(), units, data.class_names, data.all_notes, data.warnings
    earlier = None if origin.earlier is None else origin.earlier.to_csv()
    code = __version__, fingerprint(method, source).digest, method.settings
    settings = options.top, options.permutations, options.seed, options.fdr
    return value_digest(
        (values, repr(names), repr(origin.fingerprints), origin.overlap, earlier, code, settings)
    )


def _publish(record: ScanRecord, folder: Path) -> None:
    record.save(folder)
    write_report(record, folder, ReportSettings())


def scan_into(
    folder: ScanFolder,
    method: Method,
    source: str,
    data: Prepared,
    options: ScanOptions,
    origin: Origin,
    command: str,
    tell: Callable[[list[str]], None],
) -> ScanRecord:
    """Scan or resume, and write the record and the report. `source` named the method."""
    run = start_run(method, data, options)
    identity = _identity(run, source, data, options, origin)
    tell(folder.take(identity))
    run.resources = replace(run.resources, checkpoints=folder.checkpoints)

    def keep_scores(scores: pd.DataFrame) -> None:
        if not (folder.path / SCORES).exists():
            write_csv(scores, folder.path / SCORES)

    record = ScanRecord.of(finish_run(run, data, options, origin, keep_scores), command, identity)
    _publish(record, folder.path)
    return record


def save_scan(result: Scan, out: str | Path | None) -> Path:
    with ScanFolder(out) as folder:
        folder.take(identity := uuid.uuid4().hex)
        _publish(ScanRecord.of(result, identity=identity), folder.path)
    return folder.path


def rebuild_report(folders: Sequence[Path], out: Path | None, keys: Mapping[str, Any]) -> str:
    """Write a scan's report again from its record, in its folder or in a copy. Returns the text to print."""
    source = folders[0]
    if len({folder.resolve() for folder in folders}) > 1:
        raise JdebenchError("A scan cannot be joined with other folders. Give its folder alone.")
    record, settings = ScanRecord.load(source), report_settings(keys)
    # Format 1 kept its figures as they were drawn.
    usable = ["figures"] if record.facts["format_version"] == 1 else ["figures", "format", "dpi"]
    if key := min(keys.keys() - {"mlflow", *usable}, default=None):
        raise JdebenchError(f"report.{key} does not apply to this scan, which takes: {', '.join(usable)}.")
    if out is None or out.resolve() == source.resolve():
        write_report(record, source, settings)
        return console_text(record, source)
    if out.resolve().is_relative_to(source.resolve()):
        raise JdebenchError(f"{out} lies inside {source}. Choose a folder outside it.")
    with ScanFolder(out) as folder:
        folder.take(uuid.uuid4().hex)
        shutil.copytree(source, out, dirs_exist_ok=True, ignore=shutil.ignore_patterns(UNFINISHED))
        write_report(record, out, settings)
    return console_text(record, out)
