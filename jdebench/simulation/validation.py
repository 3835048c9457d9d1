"""Checking what a simulator returns, and bringing it to the types that the rest relies on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from jdebench.contracts.simulator import Dataset, check_size
from jdebench.core.errors import JdebenchError


def _numbers(label: str, values: Any) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:
        raise JdebenchError(f"{label} has rows of unequal length.") from None
    if array.dtype.kind not in "biuf":
        raise JdebenchError(f"{label} must hold real numbers, but its type is {array.dtype}.")
    return array


def _matrix(values: Any) -> np.ndarray:
    X = _numbers("X", values)
    if X.ndim != 2 or X.shape[1] < 2:
        raise JdebenchError(f"X must be samples x genes with at least 2 genes, but its shape is {X.shape}.")
    check_size(*X.shape)
    if not np.isfinite(X).all():
        sample, gene = np.argwhere(~np.isfinite(X))[0]
        raise JdebenchError(f"X must be finite, but X[{sample}, {gene}] is {X[sample, gene]}.")
    return X.astype(np.float64, copy=False)


def _labels(values: Any, samples: int) -> np.ndarray:
    y = _numbers("y", values)
    if y.shape != (samples,):
        raise JdebenchError(f"y has shape {y.shape}, but X has {samples} rows. X must be samples x genes.")
    if set(np.unique(y)) != {0, 1}:
        raise JdebenchError(f"y must hold both 0 and 1 and nothing else, but it holds {np.unique(y)[:5]}.")
    return y.astype(np.int64)


def _columns(label: str, values: Any, genes: int) -> np.ndarray:
    columns = _numbers(label, values)
    if columns.size and columns.dtype.kind not in "iu":
        raise JdebenchError(f"{label} must hold column indices as integers, but its type is {columns.dtype}.")
    outside = columns[(columns < 0) | (columns >= genes)]
    if outside.size:
        raise JdebenchError(f"{label} names column {outside[0]}, but X has columns 0 to {genes - 1}.")
    return columns.astype(np.intp, copy=False)


def _pairs(label: str, values: Any, genes: int) -> np.ndarray:
    pairs = _columns(label, values, genes)
    if pairs.size and (pairs.ndim != 2 or pairs.shape[1] != 2):
        raise JdebenchError(
            f"{label} must be a list of pairs, like [(0, 1)], but its shape is {pairs.shape}."
        )
    first, second = pairs.reshape(-1, 2).T
    if (first == second).any():
        raise JdebenchError(f"{label} pairs column {first[first == second][0]} with itself.")
    return np.column_stack([np.minimum(first, second), np.maximum(first, second)])


def _refuse_repeats(pairs: np.ndarray, genes: int) -> None:
    codes = np.sort(pairs[:, 0] * genes + pairs[:, 1])
    repeated = codes[1:][codes[1:] == codes[:-1]]
    if repeated.size:
        pair = divmod(int(repeated[0]), genes)
        raise JdebenchError(
            f"the pair {pair} stands twice among the true, null, side-effect and decoy pairs."
        )


def _typed(data: object) -> Dataset:
    if not isinstance(data, Dataset):
        raise JdebenchError(
            f"it is a {type(data).__name__}. Return jdebench.Dataset(X, y, true_pairs=[(0, 1)])."
        )
    if data.mode not in ("listed", "all") or data.level not in ("pair", "gene"):
        raise JdebenchError(
            f"mode is listed or all and level is pair or gene, not {data.mode!r} and {data.level!r}."
        )
    if not isinstance(data.decoys, Mapping):
        raise JdebenchError("decoys must map each kind's name to its pairs, like {'shift': [(2, 3)]}.")
    X = _matrix(data.X)
    samples, genes = X.shape
    true_pairs = _pairs("true_pairs", data.true_pairs, genes)
    null_pairs = _pairs("null_pairs", data.null_pairs, genes)
    decoys = {str(kind): _pairs(f"decoys[{kind!r}]", pairs, genes) for kind, pairs in data.decoys.items()}
    side_effects = _pairs("side_effect_pairs", data.side_effect_pairs, genes)
    _refuse_repeats(np.concatenate([true_pairs, null_pairs, side_effects, *decoys.values()]), genes)
    true_genes = _columns("true_genes", data.true_genes, genes)
    for name, groups in (("batch", data.batch), ("unit", data.unit)):
        if groups is not None and np.shape(groups) != (samples,):
            raise JdebenchError(f"{name} has shape {np.shape(groups)}, but there are {samples} samples.")
    return replace(
        data,
        X=X,
        y=_labels(data.y, samples),
        true_pairs=true_pairs,
        true_genes=np.unique(true_genes if true_genes.size else true_pairs),
        null_pairs=null_pairs,
        side_effect_pairs=side_effects,
        noise_genes=np.unique(_columns("noise_genes", data.noise_genes, genes)),
        decoys=decoys,
        batch=None if data.batch is None else np.asarray(data.batch),
        unit=None if data.unit is None else np.asarray(data.unit),
        notes=(data.notes,) if isinstance(data.notes, str) else tuple(map(str, data.notes)),
    )


def _with_truth(data: Dataset) -> Dataset:
    if not data.true_genes.size:
        raise JdebenchError("it has no truth. Give true_pairs or true_genes, also where effect is 0.")
    if data.mode == "listed" and not (len(data.true_pairs) and len(data.null_pairs)):
        raise JdebenchError("mode listed scores true_pairs against null_pairs. Give both, or use mode all.")
    if not len(data.true_pairs):
        data = replace(data, level="gene", partners_changed=True)
    if data.matched_null is None:
        return data
    apart = _typed(data.matched_null)
    if not len(apart.null_pairs) or not np.array_equal(apart.y, data.y):
        raise JdebenchError("matched_null must have null_pairs, and the same y as the data.")
    return replace(data, matched_null=replace(apart, mode="listed"))


def validated(data: object, simulator_name: str) -> Dataset:
    try:
        return _with_truth(_typed(data))
    except JdebenchError as error:
        raise JdebenchError(f"{simulator_name} returned unusable data: {error}") from None
