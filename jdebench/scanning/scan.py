"""Scan one data set for pairs, or genes, that separate two classes."""

from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from jdebench import engine
from jdebench.contracts.component import checked
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.engine.base import MAX_PERMUTATIONS
from jdebench.engine.pair_run import PairRun
from jdebench.preprocess.affected import UNRANKED, Affected, count_affected
from jdebench.preprocess.prepare import Prepared, for_samples

from .describe import describe_pairs, margins
from .result import Scan

TOP = 1000
#: A table of this many pairs takes about 2 GB.
MAX_TOP = 10_000_000


class ScanOptions(NamedTuple):
    top: int | None
    permutations: int | None
    seed: int
    resources: engine.Resources


def check_options(
    top: int | None, permutations: int | None, seed: int, progress: bool, **speed: Any
) -> ScanOptions:
    """Refuse a value out of range before any work. `speed` holds threads, tile and scheduler."""
    given = {
        key: value if key == "scheduler" else checked(key, value, PositiveInt)
        for key, value in speed.items()
        if value is not None
    }
    return ScanOptions(
        checked("top", top, PositiveInt | None),
        checked("permutations", permutations, Annotated[int, Field(ge=0, le=MAX_PERMUTATIONS)] | None),
        checked("seed", seed, int),
        engine.Resources(progress=progress, **given),
    )


def run_scan(method: Method, data: Prepared, options: ScanOptions) -> Scan:
    data = replace(data, affected=list(data.affected), notes=list(data.notes))
    if method.level == "pair" and len(data.genes) < 2:
        raise JdebenchError(
            " ".join(["A pair needs two genes, but there is one.", *count_affected(data.affected)])
        )
    method = for_samples(method, data.taking_part)
    run = engine.run(method, data.cohort, engine.Options(options.seed, data.pairs, options.resources))
    scan = _best_pairs(run, data, options) if isinstance(run, PairRun) else _all_genes(run, data, options)
    data.affected.extend(_tied_gene(data, gene) for gene in run.tied_genes)
    if run.withholds_p_values(scan.columns):
        data.notes.append(
            f"{method.name}'s own p-values ignore the {'strata' if data.cohort.units is None else 'units'}, "
            "so they are withheld. Only permutations test the scores."
        )
    data.notes.extend(run.notes)
    if scan.inference:
        data.notes.extend(scan.inference.notes)
    return scan


def _tied_gene(data: Prepared, gene: int) -> Affected:
    ties = []
    for label, name in enumerate(data.class_names):
        values = (data.cohort.measured or data.cohort).by_gene[gene, data.cohort.y == label]
        ties.append(f"{np.unique(values, return_counts=True)[1].max()} of {len(values)} in {name}")
    detail = f"samples with one value: {', '.join(ties)}"
    return Affected(data.genes[gene], UNRANKED, "too many ties in a class", detail)


def _best_pairs(run: PairRun, data: Prepared, options: ScanOptions) -> Scan:
    wanted = min(options.top or (TOP if data.pairs is None else run.n_candidates), run.n_candidates)
    if wanted > MAX_TOP:
        raise JdebenchError(f"A table holds at most {MAX_TOP:,} pairs, not {wanted:,}. Lower top.")
    pairs, score = run.top(wanted)
    if len(pairs) < wanted and not run.method.search:
        undefined = counted(run.n_candidates - len(pairs), "pair")
        data.notes.append(f"Unranked, as their score is undefined: {undefined}.")

    names = data.genes.to_numpy()[pairs]
    columns = {"gene_a": names[:, 0], "gene_b": names[:, 1], "score": score}
    inference = run.test(pairs, options.permutations)
    if inference:
        columns |= {"p_value": inference.p_value, "fdr": inference.fdr, "p_fwer": inference.p_fwer}
        columns["p_pooled"] = inference.p_pooled
    columns |= describe_pairs(data.cohort, pairs, names, data.class_names, run.method.correlation)
    columns |= {f"method_{k}" if k in columns else k: v for k, v in run.own_columns(pairs).items()}
    return Scan(pd.DataFrame(columns, copy=False), data, run, pairs, run.n_usable_pairs, inference)


def _all_genes(run: engine.Run, data: Prepared, options: ScanOptions) -> Scan:
    score, inference = run.gene_best(), run.test(run.all_candidates(), options.permutations)
    columns = {"gene": data.genes, "score": score}
    if inference:
        columns |= {"p_value": inference.p_value, "selected": inference.selected}
        if inference.permutations:
            columns["z"] = inference.ranking
    columns["effect"] = margins(data.cohort, slice(None)).effect
    order = np.argsort(-(inference.ranking if inference else score), kind="stable")
    table = {name: values[order] for name, values in columns.items()}
    if len(data.left_out):
        for name, values in table.items():
            filler = np.full(len(data.left_out), False if name == "selected" else np.nan)
            table[name] = np.append(values, data.left_out if name == "gene" else filler)
    scored = order[~np.isnan(score[order])]
    return Scan(pd.DataFrame(table), data, run, scored[:, None], len(scored), inference)
