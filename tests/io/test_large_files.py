"""Listed genes of a large sparse matrix: the same values as from the whole, without its memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from jdebench import load_expression
from jdebench.io import h5ad, matrix_file
from jdebench.preprocess import large_files
from jdebench.preprocess.prepare import prepare

anndata = pytest.importorskip("anndata")


def cells(X):
    n_cells, n_genes = X.shape
    obs = pd.DataFrame({"class": np.resize([*"abc"], n_cells)}, [f"c{i}" for i in range(n_cells)])
    var = pd.DataFrame({"symbol": [f"S{i}" for i in range(n_genes)]}, [f"g{i}" for i in range(n_genes)])
    return anndata.AnnData(X, obs, var)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
@pytest.mark.parametrize(
    "options", [{}, {"floor": 2}, {"min_count": 9}, {"standardize": "arrays", "min_count": 9}], ids=str
)
def test_listed_genes_have_the_values_that_they_have_in_the_whole(tmp_path, monkeypatch, form, options):
    counts = np.random.default_rng(0).poisson(np.geomspace(0.3, 60, 40), (90, 40)).astype(np.float32)
    cells(form(counts)).write_h5ad(path := tmp_path / "m.h5ad")
    whole = load_expression(path, contrast=("a", "c"), **options)
    monkeypatch.setattr(matrix_file, "LARGE_CELLS", 0)
    monkeypatch.setattr(large_files, "DENSE_CELLS", 400)
    monkeypatch.setattr(h5ad, "_BLOCK_CELLS", 1000)
    part = load_expression(path, contrast=("a", "c"), needed_genes=["g39", "S30", "g2"], **options)
    genes = ["g30", "g39"] if "min_count" in options else ["g2", "g30", "g39"]
    assert part.transform == "logcpm"
    pd.testing.assert_frame_equal(part.X, whole.X[genes], rtol=1e-12)
    np.testing.assert_array_equal(part.matrix.measured, whole.matrix.measured[:, whole.X.columns.isin(genes)])
    assert part.affected == whole.affected


@pytest.mark.parametrize("listed", [{"genes": ["g1", "S2"]}, {"pairs": [("g1", "S2")]}], ids=str)
def test_a_sparse_matrix_is_never_made_dense_as_a_whole(listed):
    X = scipy.sparse.lil_matrix((6000, 10_000))
    X[:, 1:3] = values = np.random.default_rng(0).normal(size=(6000, 2))
    given = cells(X.tocsr())
    tracemalloc.start()
    data = prepare(given, "class", contrast=("a", "b"), **listed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # The dense matrix is 480 MB.
    np.testing.assert_array_equal(data.cohort.X, values[given.obs["class"] != "c"])
