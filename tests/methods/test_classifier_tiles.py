"""The engine's exact top k rests on each tile keeping the promise of its tolerance."""

import numpy as np
import pytest

from jdebench.methods._runs import in_pieces
from tests.engine.helpers import every_pair, noise, scan_of
from tests.methods.classifier_references import AWKWARD, awkward_data

METHODS = ["logistic_gap", "logistic_onoff", "qda_pairs", "qda_block", "tsp"]
GENES = 70


@pytest.mark.parametrize("sizes", [(14, 17), (90, 61)])
@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("method", METHODS)
def test_tiles_keep_their_tolerance_and_the_top_is_exact(method, kind, sizes):
    scan = scan_of(method, *awkward_data(kind, *sizes, GENES), tile=24, threads=2)
    scorer, pairs = scan.scorer, every_pair(GENES)
    pairs = pairs[~np.isin(pairs, scorer.tied_genes).any(axis=1)]
    a, b = pairs.T
    exact, rough = scorer.listed(a, b), scorer.tile(slice(0, GENES), slice(0, GENES))[a, b]
    assert np.isfinite(exact).all()
    assert np.all((rough == np.inf) | (np.abs(rough - exact) <= scorer.tolerance.absolute))
    np.testing.assert_array_equal(scorer.listed(a[::-7], b[::-7]), exact[::-7])

    second_key = scorer.second_key(a, b) if scorer.second_key else np.zeros(len(a))
    best = np.lexsort((b, a, -second_key, -scan.score(pairs)))[:100]
    np.testing.assert_array_equal(scan.top(100).candidates, pairs[best])


@pytest.mark.parametrize("method", METHODS)
def test_tiles_settle_nearly_all_ordinary_pairs_themselves(method):
    tile = scan_of(method, *noise(200, n0=22, n1=40)).scorer.tile(slice(0, 100), slice(100, 200))
    assert np.isfinite(tile).mean() > 0.995


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("method", METHODS)
def test_no_unit_is_too_large_or_too_small(method, scale):
    X, y = noise(12, n0=15, n1=15)
    np.testing.assert_allclose(
        scan_of(method, X * scale, y).top(66).score, scan_of(method, X, y).top(66).score, atol=1e-9
    )


@pytest.mark.parametrize("rows, columns", [(slice(0, 20), slice(0, 20)), (slice(3, 14), slice(9, 19))])
def test_a_tile_cut_into_pieces_keeps_every_pair(rows, columns):

    whole = np.arange(400.0).reshape(20, 20)
    is_pair = np.triu(np.ones((20, 20), bool), 1)[rows, columns]
    pieced = in_pieces(lambda i, j: whole[i, j], 20, height=3, width=4)(rows, columns)
    np.testing.assert_array_equal(pieced[is_pair], whole[rows, columns][is_pair])
