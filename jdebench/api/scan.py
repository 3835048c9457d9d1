"""`jdebench.scan`, and the result that it returns."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from jdebench.contracts.catalog import load_method
from jdebench.contracts.method import Method
from jdebench.preprocess.expression import as_expression
from jdebench.preprocess.per_sample import per_sample
from jdebench.preprocess.prepare import per_sample_setting, prepare
from jdebench.report.scan import plots
from jdebench.scanning.record import new_scan_folder, write_record
from jdebench.scanning.result import Scan
from jdebench.scanning.scan import check_options, run_scan


def publish_scan(result: Scan, folder: Path, command: str = "") -> None:
    """Write the record, and then the report."""
    write_record(result, folder, command)
    from jdebench.report.scan.sections import write_report

    write_report(result, folder, command)


class ScanResult(Scan):
    """A scan that can also be drawn and saved."""

    plot_pairs = plots.plot_pairs
    plot_heat_map = plots.plot_heat_map
    plot_null = plots.plot_null

    def save(self, folder: str | Path | None = None) -> Path:
        """Write hits.csv, genes.csv and the report into a new folder, by default under outputs/."""
        with new_scan_folder(folder) as claimed:
            publish_scan(self, claimed)
        return claimed


def scan(
    X: Any,
    y: Any = None,
    method: str | Method = "synergy",
    top: int | None = None,
    pairs: Any = None,
    permutations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    *,
    genes: Any = None,
    strata: Any = None,
    covariates: Any = None,
    unit: Any = None,
    contrast: Sequence[Any] | None = None,
    tile: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **method_params: Any,
) -> ScanResult:
    """Rank the pairs, or genes, of `X` by how well they separate the classes in `y`.

    X: samples x genes, as an array, DataFrame or AnnData. It is not transformed. Or what
        `load_expression` returns, which brings its own `y`.
    y, strata, covariates: values for each sample, matched by name where both sides have names, as are a
        method's `folds`; with AnnData or a loaded file, also the names of its sample columns.
    unit: like `strata`; samples that share a value, such as a donor's cells, change label together.
        "none" says that the samples are independent. By default, a scan stops if they do not look so.
    contrast: (class 0, class 1), where one may be "rest". By default the two labels in sorted order.
    top: how many pairs to report; by default 1000, or all of `pairs`.
    pairs, genes: the only candidates, by name or position. `pairs` may be an earlier `result.table`.
    permutations: 0 gives scores alone; by default 199 for a pair method, and a gene method's own number.
    progress: print a time estimate and a bar for long work, and what was done to the data.
    """
    chosen = load_method(method, **method_params)
    options = check_options(
        top, permutations, seed, progress, threads=threads, tile=tile, scheduler=scheduler
    )
    given = as_expression(X)
    key = per_sample_setting(chosen)
    if key and isinstance(ids := method_params.get(key), pd.Series):
        chosen = chosen.configure(**{key: per_sample(key, ids, given.matrix)})
    data = prepare(
        given, y, contrast=contrast, genes=genes, pairs=pairs, strata=strata, covariates=covariates, unit=unit
    )
    del given  # The genes and samples that were left out need not stay in memory.
    result = ScanResult(**vars(run_scan(chosen, data, options)))
    if progress and result.notes:
        print(*result.notes, sep="\n", file=sys.stderr)
    return result
