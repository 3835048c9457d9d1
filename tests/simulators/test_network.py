import numpy as np
import pytest

import jdebench


def as_set(pairs):
    return set(map(tuple, pairs))


@pytest.mark.parametrize("keys", [{"edges": 7}, {"edges": 1}, {"change": "knockdown", "hubs": 2}])
def test_the_truth_is_what_changes_in_a_large_sample(keys):
    # Correlations along a path are 0.6, 0.36, 0.216 and then 0.13.
    keys = keys | {"genes": 40, "n0": 20_000, "n1": 20_000, "least_change": 0.17}
    data = jdebench.simulate("network", **keys)
    covariances = [np.cov(data.X[data.y == label].T) for label in (0, 1)]
    np.testing.assert_allclose(np.diagonal(covariances, axis1=1, axis2=2), 1, atol=0.05)
    edges = [np.triu(abs(np.linalg.inv(one)) > 0.4, 1) for one in covariances]
    assert (edges[0] | edges[1]).sum() == 39
    assert as_set(data.true_pairs) == as_set(np.argwhere(edges[0] != edges[1]))
    changed = as_set(np.argwhere(np.triu(abs(np.subtract(*covariances)) > 0.17)))
    assert as_set(data.true_pairs) | as_set(data.side_effect_pairs) == changed
    assert as_set(jdebench.simulate("network", truth="indirect", **keys).true_pairs) == changed


def test_effect_0_keeps_the_truth_and_changes_nothing():
    null, full = (jdebench.simulate("network", effect=e, genes=30, n0=20_000, n1=20_000) for e in (0, 1))
    assert as_set(null.true_pairs) == as_set(full.true_pairs) and not len(null.side_effect_pairs)
    assert abs(np.cov(null.X[null.y == 0].T) - np.cov(null.X[null.y == 1].T)).max() < 0.06


def test_degrees_are_those_of_preferential_attachment():
    data = jdebench.simulate("network", genes=5000, edges=4999, least_change=0.6, n0=2, n1=2)
    shares = np.bincount(np.bincount(data.true_pairs.ravel()))[1:5] / 5000
    # Bollobas et al. 2001: a share 4 / (k (k + 1) (k + 2)) has degree k.
    np.testing.assert_allclose(shares, [4 / (k * (k + 1) * (k + 2)) for k in range(1, 5)], atol=0.015)


def test_a_truth_of_nearly_all_pairs_is_refused():
    with pytest.raises(jdebench.JdebenchError, match="Raise least_change"):
        jdebench.simulate("network", genes=20_000, correlation=0.95, change="knockdown", hubs=1, n0=2, n1=2)
