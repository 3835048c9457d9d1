"""Scan one data set for pairs, or genes, that separate two classes."""

from collections.abc import Callable, Iterator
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
from jdebench.kernels.cohort import largest_ties
from jdebench.preprocess.affected import UNRANKED, Affected, count_affected
from jdebench.preprocess.prepare import Prepared, for_samples

from .describe import margins
from .fingerprint import COLUMN, as_cells
from .origin import Origin
from .pair_table import REPLICATION, pair_table
from .result import Scan

TOP = 1000
#: A table of this many pairs takes about 2 GB.
MAX_TOP = 10_000_000
#: The default number of permutations is ten over the level.
LEAST_FDR = 1e-6

KeepScores = Callable[[pd.DataFrame], None]


_Permutations = Annotated[int, Field(ge=0, le=MAX_PERMUTATIONS)]
_Level = Annotated[float, Field(ge=LEAST_FDR, lt=1)]


class ScanOptions(NamedTuple):
    top: int | None
    permutations: int | None
    seed: int
    fdr: float
    resources: engine.Resources


def check_options(
    top: int | None, permutations: int | None, seed: int, fdr: float, progress: bool, **speed: Any
) -> ScanOptions:
    """Refuse a value out of range before any work. `speed` holds threads, tile and scheduler."""
    given = {
        key: value if key == "scheduler" else checked(key, value, PositiveInt)
        for key, value in speed.items()
        if value is not None
    }
    return ScanOptions(
        checked("top", top, PositiveInt | None),
        checked("permutations", permutations, _Permutations | None),
        checked("seed", seed, int),
        checked("fdr", fdr, _Level),
        engine.Resources(progress=progress, **given),
    )


def start_run(method: Method, data: Prepared, options: ScanOptions) -> engine.Run:
    if method.level == "pair" and len(data.genes) < 2:
        raise JdebenchError(
            " ".join(["A pair needs two genes, but there is one.", *count_affected(data.affected)])
        )
    chosen = engine.Options(options.seed, data.pairs, options.resources, options.fdr)
    return engine.run(for_samples(method, data.taking_part), data.cohort, chosen)


def finish_run(
    run: engine.Run,
    data: Prepared,
    options: ScanOptions,
    origin: Origin,
    keep_scores: KeepScores | None = None,
) -> Scan:
    """Rank and test. `keep_scores` gets the observed scores before any permutation."""
    data, method = replace(data, affected=list(data.affected), notes=data.notes + origin.notes), run.method
    candidates, score = (
        _best_pairs(run, data, options)
        if isinstance(run, PairRun)
        else (run.all_candidates(), run.gene_best())
    )
    if keep_scores:
        names = ["gene_a", "gene_b"] if isinstance(run, PairRun) else ["gene"]
        keep_scores(pd.DataFrame(data.genes.to_numpy()[candidates], columns=names).assign(score=score))
    testable = not origin.overlap and not np.isnan(score).all()
    inference = run.test(candidates, options.permutations) if testable else None
    if isinstance(run, PairRun):
        table, count = _tested_pairs(run, data, origin, candidates, score, inference), run.n_usable_pairs
    else:
        table, candidates = _all_genes(data, score, inference)
        count = len(candidates)
    # pandas hands this on to any part of the table, so that a later scan can tell where its list came from.
    table.attrs[COLUMN] = as_cells(origin.fingerprints, 1)[0]
    data.affected.extend(_tied_genes(data, run.tied_genes))
    if testable and run.withholds_p_values(candidates):
        data.notes.append(
            f"{method.name}'s own p-values ignore the {'strata' if data.cohort.units is None else 'units'}, "
            "so they are withheld. Only permutations test the scores."
        )
    data.notes.extend(run.notes)
    if inference:
        data.notes.extend(inference.notes)
    return Scan(table, data, run, candidates, count, inference, origin, options.permutations)


def _tied_genes(data: Prepared, genes: np.ndarray) -> Iterator[Affected]:
    if not len(genes):
        return
    X, y = (data.cohort.measured or data.cohort).X, data.cohort.y
    (n0, n1), (first, second) = data.cohort.class_sizes, data.class_names
    ties = (largest_ties(np.ascontiguousarray(X[np.ix_(y == label, genes)].T)).tolist() for label in (0, 1))
    for name, in0, in1 in zip(data.genes[genes].tolist(), *ties, strict=True):
        detail = f"samples with one value: {in0} of {n0} in {first}, {in1} of {n1} in {second}"
        yield Affected(name, UNRANKED, "too many ties in a class", detail)


def _best_pairs(run: PairRun, data: Prepared, options: ScanOptions) -> engine.Ranked:
    wanted = min(options.top or (TOP if data.pairs is None else run.n_candidates), run.n_candidates)
    if wanted > MAX_TOP:
        raise JdebenchError(f"A table holds at most {MAX_TOP:,} pairs, not {wanted:,}. Lower top.")
    search = run.top if options.permutations == 0 else run.top_before_test
    best = search(wanted) if run.n_usable_pairs else engine.Ranked(np.empty((0, 2), np.intp), np.empty(0))
    if len(best.score) < wanted and not run.method.search:
        undefined = counted(run.n_candidates - len(best.score), "pair")
        data.notes.append(f"Unranked, as their score is undefined: {undefined}.")
    return best


def _tested_pairs(
    run: PairRun,
    data: Prepared,
    origin: Origin,
    pairs: np.ndarray,
    score: np.ndarray,
    inference: engine.Inference | None,
) -> pd.DataFrame:
    rates = {name: getattr(inference, name) for name in ("p_value", "fdr", "p_fwer", "p_pooled") if inference}
    table = pair_table(run, data, origin, pairs, {"score": score, **rates})
    for name, values in run.own_columns(pairs).items():
        if not (origin.overlap and name.startswith("p_")):
            table[f"method_{name}" if name in table or name in REPLICATION else name] = values
    return table


def _all_genes(
    data: Prepared, score: np.ndarray, inference: engine.Inference | None
) -> tuple[pd.DataFrame, np.ndarray]:
    """The table, and the column of each row that has a score."""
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
    return pd.DataFrame(table), scored[:, None]
