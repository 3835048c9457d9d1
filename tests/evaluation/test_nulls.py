"""At effect 0 every method is at chance, also one whose score depends on the other genes."""

import numpy as np
import pytest
from scipy import stats

import jdebench
from jdebench.contracts.catalog import load_method
from jdebench.evaluation.replicate import Replicate
from jdebench.simulation.simulate import resolve_scenario


@jdebench.block_score
def partial_correlation(X):
    """With a ridge, its scale changes with the number of genes. It is blind to the labels."""
    precision = np.linalg.inv(np.corrcoef(X.T) + np.eye(X.shape[1]) / 2)
    scale = np.sqrt(np.diag(precision))
    return lambda a, b: abs(precision[a, b]) / scale[a] / scale[b]


@jdebench.gene_score
def share_of_correlation(X):
    """It depends on how many other genes have a partner."""
    best = np.sort(abs(np.corrcoef(X.T)))[:, -2]
    return best / best.sum()


strength = jdebench.correlation_score(lambda r: abs(r), name="strength")


@jdebench.simulator
def correlated(rng, effect=0.5, planted=5):
    X, y = rng.standard_normal((40, 24)), rng.permutation(np.arange(40) % 2)
    X[:, : 2 * planted] += rng.standard_normal((40, 1)) + effect * y[:, None]
    return jdebench.Dataset(X, y, true_pairs=np.arange(2 * planted).reshape(-1, 2))


def assert_at_chance(scenario, method, replicates):
    found = [Replicate.draw(scenario, seed).evaluate(method).metrics for seed in range(replicates)]
    for level in found[0]:
        auroc, power = ([one[level][metric] for one in found] for metric in ("auroc", "power"))
        assert abs(np.mean(auroc) - 0.5) < min(3 * stats.sem(auroc), 0.15), level
        assert np.mean(power) < 0.15, level


@pytest.mark.parametrize("method", [partial_correlation, share_of_correlation])
@pytest.mark.parametrize("genes", [30, 260])
def test_a_pair_pattern_of_any_size(method, genes):
    scenario = resolve_scenario("linear", effect=0, mode="all", genes=genes, planted=8)
    assert_at_chance(scenario, method, 12)


@pytest.mark.parametrize("method", [partial_correlation, share_of_correlation, strength])
def test_a_users_simulator_takes_its_null_from_its_own_effect_0(method):
    assert_at_chance(resolve_scenario(correlated, effect=0), method, 12)


def test_that_null_still_shows_a_signal():
    replicate = Replicate.draw(resolve_scenario(correlated, effect=3), 0)
    found = replicate.evaluate(load_method("hotelling")).metrics
    assert found["pair"]["power"] == found["gene"]["power"] == 1
    assert "effect 0" in replicate.null and not replicate.data.notes


def test_a_simulator_without_an_effect_of_0_is_said_to_be_unmatched():
    @jdebench.simulator
    def fixed(rng):
        return correlated(rng)

    @jdebench.simulator
    def truthless_at_0(rng, effect=1.0):
        return jdebench.Dataset(rng.standard_normal((20, 9)), np.arange(20) % 2, [(0, 1)] if effect else [])

    for simulator in (fixed, truthless_at_0):
        replicate = Replicate.draw(resolve_scenario(simulator), 0)
        assert "unmatched" in replicate.null and "is not matched" in replicate.data.notes[0]
