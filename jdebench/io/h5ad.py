"""AnnData files. Values stay on disk until the wanted samples and genes are known."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.core.matrix import as_dense
from jdebench.core.names import first_few

from .annotation import names_genes
from .layouts import Layout
from .limits import require_size

#: Values in the rows that are read from disk at a time, zeros included.
_BLOCK_CELLS = 20_000_000


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import h5py

    try:
        with warnings.catch_warnings(), h5py.File(path) as file:
            # They are about the file's age and repeated names, which are dealt with here.
            warnings.simplefilter("ignore")
            yield file
    except JdebenchError:
        raise
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise JdebenchError(f"{path} is not a readable h5ad file ({error}).") from None


def _contents(path: Path) -> tuple[pd.DataFrame, dict[str, tuple[Any, pd.DataFrame]]]:
    """`obs`, and each layer's values and `var`. The values are a key of the file, unless it is an old one."""
    try:
        import anndata
    except ImportError:
        raise JdebenchError(f"Reading {path} needs anndata: pip install anndata") from None
    with _opened(path) as file:
        if "encoding-type" not in file.attrs:
            old = anndata.read_h5ad(path)
            # From anndata 0.14, X is also listed as a layer, named None.
            layers = {name: (values, old.var) for name, values in old.layers.items() if name is not None}
            if old.raw is not None:
                layers.setdefault("raw", (old.raw.X, old.raw.var))
            return old.obs, layers if old.X is None else layers | {"X": (old.X, old.var)}
        var = anndata.io.read_elem(file["var"])
        layers = {name: (f"layers/{name}", var) for name in file.get("layers", ())}
        if "raw/X" in file:
            layers.setdefault("raw", ("raw/X", anndata.io.read_elem(file["raw/var"])))
        return anndata.io.read_elem(file["obs"]), layers | {"X": ("X", var)} if "X" in file else layers


def h5ad_layout(path: Path, layer: str | None) -> Layout:
    obs, layers = _contents(path)
    layer = layer or "X"
    if layer not in layers:
        raise unknown_name("layer", layer, layers, "Choose one with --layer.")
    source, var = layers.pop(layer)

    import anndata

    @cache
    def in_memory() -> Any:
        """None where the file can give a range of samples by itself."""
        stored = source
        if isinstance(source, str):
            with _opened(path) as file:
                if file[source].attrs.get("encoding-type") != "csc_matrix":
                    return None
                stored = anndata.io.read_elem(file[source])
        return stored.tocsr() if hasattr(stored, "tocsr") else stored

    def blocks(chosen: np.ndarray) -> Iterator[Any]:
        """These samples, which are in the file's order, a few at a time and as they are stored."""
        stored, step = in_memory(), max(1, _BLOCK_CELLS // max(1, len(var)))
        for rows in np.split(chosen, np.flatnonzero(np.diff(chosen // step)) + 1):
            if stored is not None:
                yield stored[rows]
                continue
            with _opened(path) as file:
                is_sparse = file[source].attrs.get("encoding-type") == "csr_matrix"
                on_disk = anndata.io.sparse_dataset(file[source]) if is_sparse else file[source]
                block = on_disk[int(rows[0]) : int(rows[-1]) + 1]
            yield block if block.shape[0] == len(rows) else block[rows - rows[0]]

    def values(chosen: np.ndarray) -> np.ndarray:
        require_size((len(chosen), len(var)), path)
        whole, start = np.empty((len(chosen), len(var)), order="F"), 0
        for block in blocks(chosen):
            whole[start : start + block.shape[0]] = as_dense(block)
            start += block.shape[0]
        return whole

    notes = (
        [f"Read the layer {layer!r}. For --layer, the file also has {first_few(layers)}."] if layers else []
    )
    samples, genes = list(map(str, obs.index)), list(map(str, var.index))
    described = obs.reset_index(drop=True)
    return Layout(
        str(path),
        samples,
        genes,
        values,
        described,
        "columns",
        notes,
        aliases=other_names(var),
        blocks=blocks,
    )


def other_names(var: pd.DataFrame) -> dict[str, list[str]]:
    """The columns of an AnnData's `var` that name the genes."""
    found = {}
    for title, column in var.items():
        if column.dtype.kind in "Oiu":
            names = column.astype(object).where(column.notna(), "").map(str).tolist()
            if names_genes(str(title), names):
                found[str(title)] = names
    return found
