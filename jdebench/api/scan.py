"""`jdebench.scan`, and the result that it returns."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ParamSpec

import pandas as pd

from jdebench.contracts.catalog import load_method
from jdebench.contracts.component import checked
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError
from jdebench.engine.base import FDR_LEVEL
from jdebench.preprocess.expression import as_expression
from jdebench.preprocess.per_sample import per_sample
from jdebench.preprocess.prepare import per_sample_setting, prepare
from jdebench.report.scan import plots
from jdebench.scanning.origin import trace_origin
from jdebench.scanning.result import Scan
from jdebench.scanning.scan import check_options, finish_run, start_run

Arguments = ParamSpec("Arguments")


class ScanResult(Scan):
    """What `scan` found. It can be drawn and saved.

    Attributes:
        table: The hits, best first: hits.csv without leave-one-out and the fingerprint.
        hits: hits.csv in full. It is computed on first use.
        findings: findings.csv. It may take another pass over the pairs on first use.
        passing: How many pairs pass the FDR level, or how many genes are selected; None if nothing was
            tested.
        candidates: How many pairs, or genes, were tested.
        verdict: Those two numbers in words, with any warnings.
        genes: genes.csv: each gene that was filled, left out or left unranked, and why.
        notes: What was done to the data.
        recurring_genes: The hits grouped by gene.
        details: What else the method found, with genes as positions in `data.genes`.
    """

    plot_pairs = plots.plot_pairs
    plot_heat_map = plots.plot_heat_map
    plot_null = plots.plot_null

    def save(self, folder: str | Path | None = None) -> Path:
        """Write the folder that `jdebench scan` writes.

        Args:
            folder: A new or empty folder; by default a new one under outputs/.

        Returns:
            The folder.

        Examples:
            >>> result.save("my_scan")  # doctest: +SKIP
        """
        from .scan_folder import save_scan

        return save_scan(self, folder)


def _refusing_ambiguous_keywords(
    function: Callable[Arguments, ScanResult],
) -> Callable[Arguments, ScanResult]:
    """A keyword that is both an option of the scan and a parameter of the method could mean either."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checking(*args: Arguments.args, **keywords: Arguments.kwargs) -> ScanResult:
        given = signature.bind(*args, **keywords)
        given.apply_defaults()
        method = load_method(given.arguments["method"])
        settled = {"X", "y", "method", "params", *method.chosen, *_params(given.arguments["params"])}
        for name in keywords:
            if name in signature.parameters and name in method.parameters and name not in settled:
                raise JdebenchError(
                    f"{name} is both an option of scan and a parameter of {method.name}. Give the method's "
                    f"value as params={{{name!r}: ...}}; {name}= then sets the scan's."
                )
        return function(*args, **keywords)

    return checking


def _params(params: Any) -> dict[str, Any]:
    return checked("params", params, dict[str, Any] | None) or {}


@_refusing_ambiguous_keywords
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
    fdr: float = FDR_LEVEL,
    params: Mapping[str, Any] | None = None,
    tile: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **method_params: Any,
) -> ScanResult:
    """Rank the pairs, or genes, of `X` by how well they separate the classes in `y`.

    Args:
        X: Samples x genes, as an array, DataFrame or AnnData, or the result of `load_expression`. It is not
            transformed. A float64 `X` is not copied, so leave it unchanged while you use the result.
        y: Each sample's class, matched by name where both sides have names, as are a method's `folds`. With
            AnnData or a loaded file, it may name a column of sample annotations. A loaded file has its own.
        method: A built-in name, `path/file.py:name`, or a decorated function.
        top: How many pairs to report; by default 1000, or all of `pairs`.
        pairs: The only candidate pairs: by name, or by position unless the genes are named by numbers. An
            earlier `result.table` gets no error rates on the samples that chose it.
        permutations: How many to run. 0 gives scores alone; by default as many as the answer needs.
        seed: The seed of the permutations and folds.
        threads: How many threads to use; by default all cores.
        genes: The only candidate genes, given like `pairs`.
        strata: Batches or matched pairs, given like `y`. Permutations stay within them.
        covariates: Values to regress out, given like `y`.
        unit: Given like `y`. Samples that share a value, such as a donor's cells, change label together.
            "none" says that the samples are independent. By default, a scan stops if they do not look so.
        contrast: (class 0, class 1), where one may be "rest"; by default the two labels in sorted order.
        fdr: The false discovery rate at which pairs are selected.
        params: The method's parameters. One that is named like an option of the scan must go here.
        tile: The side of the blocks in which pairs are scored, in genes. It changes no result.
        scheduler: The address of a Dask cluster over which to spread the work.
        progress: Print what was done to the data, and a time estimate and progress for long work.
        **method_params: The method's parameters, as keywords.

    Returns:
        The ranked pairs or genes, with their error rates.

    Examples:
        >>> data = jdebench.simulate("onoff", effect=0.8, mode="all", genes=50)
        >>> result = jdebench.scan(data.X, data.y, top=10, progress=False)
        >>> result.table.loc[0, "pattern"], result.passing
        ('correlation reverses', 1)
    """
    if twice := _params(params).keys() & method_params.keys():
        raise JdebenchError(f"{min(twice)} is given twice, in params and as a keyword. Keep one.")
    method_params |= _params(params)
    chosen = load_method(method, **method_params)
    options = check_options(
        top, permutations, seed, fdr, progress, threads=threads, tile=tile, scheduler=scheduler
    )
    given = as_expression(X)
    key = per_sample_setting(chosen)
    if key and isinstance(ids := method_params.get(key), pd.Series):
        chosen = chosen.configure(**{key: per_sample(key, ids, given.matrix)})
    data = prepare(
        given, y, contrast=contrast, genes=genes, pairs=pairs, strata=strata, covariates=covariates, unit=unit
    )
    origin = trace_origin(given.matrix, data, pairs=pairs, genes=genes)
    del given  # The genes and samples that were left out need not stay in memory.
    result = ScanResult(**vars(finish_run(start_run(chosen, data, options), data, options, origin)))
    if progress:
        urgent = [result.verdict] if origin.overlap else result.facts["warnings"]
        for note in [*result.notes, *urgent]:
            print(note, file=sys.stderr)
    return result
