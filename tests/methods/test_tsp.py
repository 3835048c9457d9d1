from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import rankdata

from tests.engine.helpers import every_pair, noise, scan_of
from tests.methods.classifier_references import AWKWARD, awkward_data


def plain_tsp(a, b, y):
    chances = []
    for label in (0, 1):
        halves = [
            2 if u < v else 1 if u == v else 0 for u, v in zip(a[y == label], b[y == label], strict=True)
        ]
        chances.append(Fraction(sum(halves), 2 * len(halves)))
    return abs(chances[0] - chances[1])


@pytest.mark.parametrize("kind", AWKWARD)
def test_scores_and_their_order_equal_a_loop(kind):
    X, y = awkward_data(kind, 6, 9, 14)
    ranks = rankdata(X, axis=1)
    rows = []
    for a, b in every_pair(14).tolist():
        gap = ranks[:, a] - ranks[:, b]
        rank_gap = round(abs(gap[y == 0].mean() - gap[y == 1].mean()), 9)
        rows.append((-plain_tsp(X[:, a], X[:, b], y), -rank_gap, a, b))
    rows.sort()
    top = scan_of("tsp", X, y, tile=6).top(len(rows))
    assert top.candidates.tolist() == [[a, b] for _, _, a, b in rows]
    np.testing.assert_allclose(top.score, [-float(row[0]) for row in rows], rtol=1e-11)


@pytest.mark.parametrize("genes", [2**16, 2**16 + 1])
def test_ranks_do_not_overflow_with_many_genes(genes):
    X, y = noise(genes, n0=5, n1=5)
    X[:, 0], X[:, 1] = np.where(y, 99, -99), np.where(y, -99, 99)
    pairs = np.array([(0, 1), *((k, genes - k) for k in range(1, 200))])
    expected = [float(plain_tsp(X[:, a], X[:, b], y)) for a, b in pairs]
    np.testing.assert_allclose(scan_of("tsp", X, y).score(pairs), expected, rtol=1e-11)
