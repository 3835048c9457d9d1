import numpy as np
import pytest

import jdebench
from jdebench.engine import thresholds
from tests.engine.helpers import every_pair, noise, scan_of

PERMUTATIONS = 39


def with_signal(genes):
    X, y = noise(genes, n0=40, n1=45)
    X[:, : genes // 3] += (
        1.3
        * np.random.default_rng(1).normal(size=(len(y), 1))
        * (1 - 2 * np.outer(y, np.arange(genes // 3) % 2))
    )
    X[np.argsort(y)[22:58], -1] = 0.0  # tied only under some permutations
    return X, y


def naive_inference(scan, best):
    """Keep every score of every labelling, and use each observed score as a threshold."""
    pairs = every_pair(scan.cohort.n_genes)
    table = np.array([s.score(pairs) for s in [scan, *map(scan.permuted, range(1, PERMUTATIONS + 1))]])
    place = np.zeros((scan.cohort.n_genes,) * 2, int)
    place[tuple(pairs.T)] = np.arange(len(pairs))
    order = place[tuple(best.T)]
    scores = table[0, order]
    pooled, observed = np.sort(table[~np.isnan(table)]), np.sort(table[0][~np.isnan(table[0])])

    def reaching(ordered, thresholds):
        return len(ordered) - np.searchsorted(ordered, thresholds - 1e-9 * np.abs(thresholds))

    fdr = np.minimum.accumulate(reaching(pooled, observed) / len(table) / reaching(observed, observed))
    return {
        "p_value": (table[:, order] >= scores - 1e-9 * np.abs(scores)).mean(axis=0),
        "p_pooled": reaching(pooled, scores) / len(pooled),
        "fdr": fdr[np.searchsorted(observed, scores)],
        "p_fwer": reaching(np.sort(np.nanmax(table, axis=1)), scores) / len(table),
        "passing": np.sum(fdr <= 0.05),
    }


@pytest.mark.parametrize("name", ["synergy", "corscor_onoff"])
def test_error_rates_equal_those_from_all_null_scores(name):
    scan = scan_of(name, *with_signal(70))
    best, scores = scan.top(3000)
    found, expected = scan.test(best, PERMUTATIONS), naive_inference(scan, best)
    for key, values in expected.items():
        np.testing.assert_allclose(getattr(found, key), values, rtol=1e-12)
    assert found.p_value.min() > 0
    assert found.passing == np.sum(scores >= found.cutoff) > 0


@pytest.mark.parametrize("margin", [3, 0])
def test_many_pairs_get_exact_p_values_and_a_barely_conservative_fdr(margin, monkeypatch):
    monkeypatch.setattr(thresholds, "_PILOT_MARGIN", margin)  # at 0 the pilot stops far too early
    scan = scan_of("fisher_z", *with_signal(210))
    best = scan.top(8000).candidates
    found, expected = scan.test(best, PERMUTATIONS), naive_inference(scan, best)
    np.testing.assert_allclose(found.p_value, expected["p_value"], rtol=1e-12)
    np.testing.assert_allclose(found.p_pooled, expected["p_pooled"], rtol=1e-12)
    np.testing.assert_allclose(found.p_fwer, expected["p_fwer"], rtol=1e-12)
    assert np.all(found.fdr >= expected["fdr"] - 1e-12)
    assert np.all(found.fdr <= 1.05 * expected["fdr"])
    assert 1000 < 0.98 * expected["passing"] < found.passing <= expected["passing"]
    assert scan.test(best[:1], PERMUTATIONS).passing == found.passing == np.sum(found.fdr <= 0.05)


@pytest.mark.parametrize("data", [with_signal(210), noise(210)])
def test_a_pairs_values_depend_on_neither_top_nor_tiles_nor_threads(data):
    results = []
    for top, speed in [(20, {}), (4000, {"tile": 50, "threads": 3}), (1500, {"precision": "float64"})]:
        scan = scan_of("synergy", *data, **speed)
        results.append(scan.test(scan.top(top).candidates, 19))
    for other in (results[0], results[2]):
        for key in ("p_value", "fdr", "p_fwer"):
            values = getattr(other, key)
            np.testing.assert_array_equal(values, getattr(results[1], key)[: len(values)])
        assert other.passing == results[1].passing


def test_a_constant_score_is_never_significant():
    scan = scan_of(jdebench.correlation_score(lambda r: 1.0), *noise(210))
    found = scan.test(np.array([[0, 1], [2, 2]]), 5)
    np.testing.assert_array_equal([found.p_value, found.fdr, found.p_fwer], [[1, np.nan]] * 3)
    assert (found.passing, found.cutoff) == (0, np.inf)


def test_null_p_values_are_uniform_on_heavy_tails():
    p_values = []
    for seed in range(100):
        X, y = noise(2, seed)
        scan = scan_of("synergy", np.exp(2 * X), y)
        p_values.append(scan.test(scan.top(1).candidates, 9).p_value[0])
    assert abs(np.mean(p_values) - 0.55) < 3 * 0.29 / 10
