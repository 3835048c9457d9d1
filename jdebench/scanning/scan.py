"""Scan one data set for pairs, or genes, that separate two classes."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, cast

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.contracts.component import checked
from jdebench.contracts.gene import GeneMethod
from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.engine.base import MAX_PERMUTATIONS
from jdebench.engine.pair_inference import PAIR_PERMUTATIONS
from jdebench.engine.resources import Resources
from jdebench.kernels.class_moments import Correlation
from jdebench.preprocess.affected import UNRANKED, Affected, count_affected
from jdebench.preprocess.matrix import as_matrix
from jdebench.preprocess.per_sample import per_sample
from jdebench.preprocess.prepare import Prepared, for_samples, prepare

from .describe import describe_pairs, margins
from .result import ScanResult

TOP = 1000
#: A table of this many pairs takes about 2 GB.
MAX_TOP = 10_000_000

_Permutations = Annotated[int, Field(ge=0, le=MAX_PERMUTATIONS)]


def check_options(
    top: int | None, permutations: int | None, seed: int, progress: bool, **speed: Any
) -> tuple[int | None, int | None, int, Resources]:
    """Refuse a value out of range before any work. `speed` holds threads, tile and scheduler."""
    given = {
        key: value if key == "scheduler" else checked(key, value, PositiveInt)
        for key, value in speed.items()
        if value is not None
    }
    return (
        None if top is None else checked("top", top, PositiveInt),
        None if permutations is None else checked("permutations", permutations, _Permutations),
        checked("seed", seed, int),
        Resources(progress=progress, **given),
    )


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
    contrast: (class 0, class 1), where one may be "rest". By default the two labels in sorted order.
    top: how many pairs to report; by default 1000, or all of `pairs`.
    pairs, genes: the only candidates, by name or position. `pairs` may be an earlier `result.table`.
    permutations: 0 gives scores alone; by default 199 for a pair method, and a gene method's own number.
    progress: print a time estimate and a bar for long work, and what was done to the data.
    """
    chosen = load_method(method, **method_params)
    top, permutations, seed, resources = check_options(
        top, permutations, seed, progress, threads=threads, tile=tile, scheduler=scheduler
    )
    key = chosen.permute_within if isinstance(chosen, PairMethod) else None
    if key and isinstance(ids := method_params.get(key), pd.Series):
        chosen = chosen.configure(**{key: per_sample(key, ids, as_matrix(X, []))})
    data = prepare(X, y, contrast=contrast, genes=genes, pairs=pairs, strata=strata, covariates=covariates)
    result = scan_prepared(chosen, data, top=top, permutations=permutations, seed=seed, resources=resources)
    if progress and result.notes:
        print(*result.notes, sep="\n", file=sys.stderr)
    return result


def scan_prepared(
    method: Method,
    data: Prepared,
    *,
    top: int | None,
    permutations: int | None,
    seed: int,
    resources: Resources,
) -> ScanResult:
    data = replace(data, affected=list(data.affected), notes=list(data.notes))
    if isinstance(method, GeneMethod):
        return _scan_genes(method, data, permutations, seed, resources)
    permutations = PAIR_PERMUTATIONS if permutations is None else permutations
    method = for_samples(cast(PairMethod, method), data.taking_part)
    return _scan_pairs(method, data, top, permutations, seed, resources)


def _note_tied(data: Prepared, tied: np.ndarray) -> None:
    for gene in tied:
        ties = []
        for label, name in enumerate(data.class_names):
            values = (data.cohort.measured or data.cohort).by_gene[gene, data.cohort.y == label]
            ties.append(f"{np.unique(values, return_counts=True)[1].max()} of {len(values)} in {name}")
        detail = f"samples with one value: {', '.join(ties)}"
        data.affected.append(Affected(data.genes[gene], UNRANKED, "too many ties in a class", detail))


def _scan_pairs(
    method: PairMethod, data: Prepared, top: int | None, permutations: int, seed: int, resources: Resources
) -> ScanResult:
    if len(data.genes) < 2:
        raise JdebenchError(
            " ".join(["A pair needs two genes, but there is one.", *count_affected(data.affected)])
        )
    search = engine.run(method, data.cohort, engine.Options(seed, data.pairs, resources))
    wanted = min(top or (TOP if data.pairs is None else search.n_candidates), search.n_candidates)
    if wanted > MAX_TOP:
        raise JdebenchError(f"A table holds at most {MAX_TOP:,} pairs, not {wanted:,}. Lower top.")
    pairs, score = search.top(wanted)
    _note_tied(data, search.scorer.tied_genes)
    if len(pairs) < wanted and not method.search:
        data.notes.append(
            f"Unranked, as their score is undefined: {counted(search.n_candidates - len(pairs), 'pair')}."
        )

    names = data.genes.to_numpy()[pairs]
    columns = {"gene_a": names[:, 0], "gene_b": names[:, 1], "score": score}
    inference = search.test(pairs, permutations)
    if inference:
        columns |= {"p_value": inference.p_value, "fdr": inference.fdr, "p_fwer": inference.p_fwer}
    correlation: Correlation = "spearman" if method.settings.get("correlation") == "spearman" else "pearson"
    columns |= describe_pairs(data.cohort, pairs, names, data.class_names, correlation)
    columns |= {f"method_{k}" if k in columns else k: v for k, v in search.own_columns(pairs).items()}
    return ScanResult(
        pd.DataFrame(columns, copy=False),
        method,
        data,
        pairs,
        seed,
        permutations,
        candidates=search.n_candidates,
        passing=inference.passing if inference else None,
        inference=inference,
        details=search.scorer.details,
        search=search,
    )


def _scan_genes(
    method: GeneMethod, data: Prepared, permutations: int | None, seed: int, resources: Resources
) -> ScanResult:
    run = engine.run(method, data.cohort, engine.Options(seed, data.pairs, resources))
    score, tested = run.gene_best(), run.test(run.all_candidates(), permutations)
    _note_tied(data, run.tied_genes)
    data.notes.extend(tested.notes if tested else ())
    columns = {
        "score": score,
        "p_value": tested.p_value if tested else None,
        "selected": tested.selected if tested else None,
        "z": tested.ranking if tested and tested.permutations else None,
        "effect": margins(data.cohort, slice(None)).effect,
    }
    order = np.argsort(-(tested.ranking if tested else score), kind="stable")
    table = {"gene": data.genes[order], **{k: v[order] for k, v in columns.items() if v is not None}}
    left_out = data.candidates[~data.candidates.isin(data.genes)]
    if len(left_out):
        for name, values in table.items():
            filler = False if name == "selected" else np.nan
            table[name] = np.append(values, left_out if name == "gene" else np.full(len(left_out), filler))
    scored = order[~np.isnan(score[order])]
    drawn, passing = (tested.permutations, tested.passing) if tested else (0, None)
    return ScanResult(pd.DataFrame(table), method, data, scored, seed, drawn, len(scored), passing)
