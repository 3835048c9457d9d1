"""Scan one data set for pairs, or genes, that separate two classes."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, cast

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from ..catalog import load_method
from ..contracts.component import checked
from ..contracts.gene import GeneMethod
from ..contracts.method import Method
from ..contracts.pair import PairMethod
from ..data.affected import UNRANKED, Affected, count_affected
from ..data.matrix import as_matrix
from ..data.names import counted
from ..engine.class_moments import Correlation
from ..engine.gene_scan import MAX_PERMUTATIONS, scan_genes
from ..engine.pair_inference import PAIR_PERMUTATIONS, infer_pairs
from ..engine.pair_scan import PairScan
from ..engine.resources import Resources
from ..errors import JdebenchError
from .describe import describe_pairs, margins
from .per_sample import per_sample
from .prepare import Prepared, for_samples, prepare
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
            values = getattr(data.cohort, "measured", data.cohort).by_gene[gene, data.cohort.y == label]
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
    search = PairScan(method, data.cohort, seed=seed, pairs=data.pairs, resources=resources)
    wanted = min(top or (TOP if data.pairs is None else search.n_pairs), search.n_pairs)
    if wanted > MAX_TOP:
        raise JdebenchError(f"A table holds at most {MAX_TOP:,} pairs, not {wanted:,}. Lower top.")
    pairs, score = search.top(wanted)
    _note_tied(data, search.scorer.tied_genes)
    if len(pairs) < wanted and not method.search:
        data.notes.append(
            f"Unranked, as their score is undefined: {counted(search.n_pairs - len(pairs), 'pair')}."
        )

    names = data.genes.to_numpy()[pairs]
    columns = {"gene_a": names[:, 0], "gene_b": names[:, 1], "score": score}
    inference = infer_pairs(search, score, permutations) if permutations else None
    if inference:
        columns |= {"p_value": inference.p_value, "fdr": inference.fdr, "p_fwer": inference.p_fwer}
    correlation: Correlation = "spearman" if method.settings.get("correlation") == "spearman" else "pearson"
    columns |= describe_pairs(data.cohort, pairs, names, data.class_names, correlation)
    if search.scorer.annotate and len(pairs):
        own = method.guarded(search.scorer.annotate, pairs[:, 0], pairs[:, 1])
        columns |= {f"method_{name}" if name in columns else name: values for name, values in own.items()}
    return ScanResult(
        pd.DataFrame(columns, copy=False),
        method,
        data,
        pairs,
        seed,
        permutations,
        candidates=search.n_pairs,
        passing=inference.passing if inference else None,
        inference=inference,
        details=search.scorer.details,
        search=search,
    )


def _scan_genes(
    method: GeneMethod, data: Prepared, permutations: int | None, seed: int, resources: Resources
) -> ScanResult:
    if data.pairs is not None:
        raise JdebenchError(f"{method.name} scores genes, not pairs. List the candidates as genes instead.")
    found = scan_genes(method, data.cohort, permutations=permutations, seed=seed, resources=resources)
    _note_tied(data, found.tied_genes)
    data.notes.extend(found.notes)
    analytic = found.p_value is not None and not found.permutations
    if analytic and data.cohort.strata is not None and not method.asks_for("cohort"):
        raise JdebenchError(
            f"{method.name} gives p-values of its own without seeing the strata. Have it ask for `cohort` "
            "and use cohort.strata, or return scores alone, which are then permuted within strata."
        )
    columns = {
        "score": found.score,
        "p_value": found.p_value,
        "selected": found.selected,
        "z": found.ranking if found.permutations else None,
        "effect": margins(data.cohort, slice(None)).effect,
    }
    order = np.argsort(-found.ranking, kind="stable")
    table = {"gene": data.genes[order], **{k: v[order] for k, v in columns.items() if v is not None}}
    left_out = data.candidates[~data.candidates.isin(data.genes)]
    if len(left_out):
        for name, values in table.items():
            filler = False if name == "selected" else np.nan
            table[name] = np.append(values, left_out if name == "gene" else np.full(len(left_out), filler))
    scored = order[~np.isnan(found.score[order])]
    passing = None if found.selected is None else int(found.selected.sum())
    return ScanResult(
        pd.DataFrame(table), method, data, scored, seed, found.permutations, len(scored), passing
    )
