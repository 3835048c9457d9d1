"""Compiled formulas, early stopping and checkpoints change the cost, and not the answer."""

import numba
import numpy as np
import pytest

import jdebench
from jdebench import engine
from jdebench.contracts import correlation, formula
from jdebench.contracts.catalog import load_method
from jdebench.engine import pair_inference, permutations, thresholds
from jdebench.kernels import Cohort
from tests.engine.helpers import AWKWARD, awkward, every_pair, noise, pair_run, scan_of


@pytest.mark.parametrize("name", ["synergy", "fisher_z"])
def test_leaving_always_tied_genes_out_of_the_tiles_changes_nothing(name, monkeypatch):
    X, y = noise(420)
    X = np.maximum(X, np.linspace(-1, 1, 420)[np.argsort(X[0])])
    compact = scan_of(name, X, y, tile=100)
    assert 150 < len(compact.scorer.tiled_genes) < 300
    results = []
    for run in (compact, None):
        run = run or scan_of(name, X, y, tile=100)
        best = run.top(300).candidates
        results.append(
            [best, run.tied_genes, run.gene_best(), run.own_columns(best), vars(run.test(best, 4))]
        )
        monkeypatch.setattr(correlation, "_MOST_USABLE", 0)
    assert run.scorer.tiled_genes is None
    np.testing.assert_equal(*results)


def test_pairs_with_a_gene_left_out_of_the_tiles_keep_their_own_p_values():
    X, y = noise(420)
    X[:, 300:] = np.maximum(X[:, 300:], 0.8)
    pairs = np.array([[5, 310], [320, 330], [7, 9]])
    found, listed = (scan_of("fisher_z", X, y, pairs=some).own_p_values(pairs) for some in (None, pairs))
    np.testing.assert_allclose(found, listed)


@jdebench.correlation_score
def tiny_steps(r0):
    return np.log1p(1e-9 * r0) * 1e9


@pytest.mark.parametrize("name", [tiny_steps, "synergy", "omnibus", "fisher_z", "entropy", "corscor_gap"])
def test_a_formula_is_compiled_only_if_its_kernel_is_as_precise_as_numpy(name, monkeypatch):
    monkeypatch.setattr(formula, "FUSED_GENES", 0)
    for kind in [*AWKWARD, "floor"]:
        compiled = scan_of(name, *awkward(kind)).scorer.tile.args[0] is not None
        assert compiled == (name is not tiny_steps and not numba.config.DISABLE_JIT)


def planted(pairs, genes=120, seed=0):
    X, y = noise(genes, seed, 50, 50)
    X[:, 1 : 2 * pairs : 2] += 1.5 * (1 - 2 * y[:, None]) * X[:, : 2 * pairs : 2]
    return X, y


def inference_of(data, count, **options):
    run = engine.run(load_method("fisher_z"), Cohort.of(*data), engine.Options(**options))
    return run.test(run.top(50).candidates, count)


def test_by_default_clear_answers_take_few_permutations_and_equal_the_full_run():
    used = {0: [], 5: []}
    for pairs in used:
        for seed in range(4):
            early, full = (inference_of(planted(pairs, seed=seed), count) for count in (None, 199))
            used[pairs].append(early.permutations)
            assert early.passing == full.passing >= pairs
            assert early.fdr.min() >= 1 / (early.permutations + 1)
    assert np.median(used[0]) < 20 and 39 <= np.median(used[5]) < 100


def test_a_lower_level_takes_more_permutations_and_listed_pairs_take_all():
    strict = inference_of(planted(5), None, fdr=0.01)
    assert strict.permutations >= 199 and strict.passing == 5 and strict.cutoff_at(0.01) == strict.cutoff
    assert inference_of(planted(0), None, pairs=every_pair(60)).permutations == 199


def test_a_pairs_p_value_holds_for_a_pair_unlike_the_others():
    rng, p_values, pooled = np.random.default_rng(0), [], []
    X, y = noise(12)
    X[0, :2] = 30
    for _ in range(60):
        found = scan_of("fisher_z", X, rng.permutation(y)).test(np.array([[0, 1]]), 19)
        p_values.append(found.p_value[0])
        pooled.append(found.p_pooled[0])
    assert np.mean(np.less_equal(p_values, 0.05)) < 0.15 and np.mean(np.less_equal(pooled, 0.05)) > 0.9


@pytest.mark.parametrize(("name", "count"), [("fisher_z", None), ("fisher_z", 30), ("rewiring", 60)])
def test_an_interrupted_run_resumes_to_the_same_result(name, count, tmp_path, monkeypatch):
    def result(folder):
        options = engine.Options(resources=engine.Resources(threads=1, checkpoints=folder))
        run = engine.run(load_method(name), Cohort.of(*planted(5)), options)
        return run.test(run.top(20).candidates, count)

    def interrupting(run, task, numbers, progress):
        if 25 in numbers and not lost:
            lost.extend(numbers)
            raise KeyboardInterrupt
        asked.extend(numbers)
        return one_round(run, task, numbers, progress)

    clean, asked, lost, one_round = result(None), [], [], permutations._round
    monkeypatch.setattr(permutations, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(permutations, "_round", interrupting)
    with pytest.raises(KeyboardInterrupt):
        result(tmp_path)
    np.testing.assert_equal(vars(result(tmp_path)), vars(clean))
    assert lost[0] > 1 and asked == list(range(1, clean.permutations + 1))


def test_a_run_that_may_stop_early_takes_no_checkpoint_of_one_that_may_not(tmp_path):
    resources = engine.Resources(threads=1, checkpoints=tmp_path)
    assert inference_of(planted(0), 199, resources=resources).permutations == 199
    assert inference_of(planted(0), None, resources=resources).permutations < 199


def test_the_stopping_rule_sees_no_threshold_that_only_a_longer_table_brings():
    run = scan_of("fisher_z", *planted(5))
    pairs, scores = run.top(40)
    ladder = thresholds.Ladder(np.append(scores, -np.inf), depth=10)
    tallies = (pair_inference._PooledNull(run, ladder, pairs[:top], scores[:top], True) for top in (5, 40))
    assert [tally.passing(tally.fdr(0 * tally.on_ladder, 199)) for tally in tallies] == [10, 10]


def test_a_long_table_shortens_the_rounds_and_changes_no_value(monkeypatch):
    def recording(run, task, numbers, progress):
        sizes.append(len(numbers))
        return one_round(run, task, numbers, progress)

    alone = engine.Resources(threads=1)
    whole, sizes, one_round = inference_of(planted(5), None, resources=alone), [], permutations._round
    monkeypatch.setattr(permutations, "_round", recording)
    monkeypatch.setattr(pair_inference, "_COUNTS_A_ROUND", 30_000)
    np.testing.assert_equal(vars(inference_of(planted(5), None, resources=alone)), vars(whole))
    assert max(sizes) == 4


def test_tiles_that_failed_on_the_observed_labels_screen_no_permutation(tmp_path):
    def product(X, y, blind=False):
        weights = X[y == 1].mean(axis=0)
        tile = (lambda a, b: 0 * np.outer(weights[a], weights[b])) if blind else None
        return jdebench.PairScorer(lambda a, b: weights[a] * weights[b], tile)

    method, results = jdebench.block_score(product), []
    for blind in (False, True, True):  # The last finds its best pairs in a checkpoint.
        resources = engine.Resources(checkpoints=tmp_path / str(blind))
        run = pair_run(method.configure(blind=blind), Cohort.of(*noise(210)), resources=resources)
        results.append(run.test(run.top(2000).candidates, 3 + len(results) // 2).maxima[:3])
        np.testing.assert_array_equal(results[-1], results[0])
        assert bool(run.notes) == blind


def test_giving_up_tiles_is_said():
    @jdebench.block_score
    def sloppy(X):
        return jdebench.PairScorer(
            lambda a, b: X[0, a] * X[0, b], lambda a, b: np.outer(X[0, a], X[0, b]) + 0.01
        )

    result = jdebench.scan(*noise(30), sloppy, permutations=2, progress=False)
    assert sum("less precise than stated" in note for note in result.notes) == 1
