"""A method on a data set, held to a plain evaluation of every pair's score."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

import jdebench
from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.evaluation.evaluate import evaluate
from jdebench.kernels.cohort import Cohort

TILED = load_method("corscor_onoff", correlation="pearson")


@jdebench.block_score
def untiled(X, y):
    change = abs(np.corrcoef(X[y == 0].T) - np.corrcoef(X[y == 1].T))
    return lambda a, b: change[a, b]


def change(data, pair):
    a, b = data.X.T[list(pair)]
    if min(a[data.y == 0].std(), b[data.y == 0].std()) == 0:
        return -1.0
    return abs(np.subtract(*(np.corrcoef(a[data.y == c], b[data.y == c])[0, 1] for c in (0, 1))))


def plain_auroc(planted, null):
    return roc_auc_score([1] * len(planted) + [0] * len(null), [*planted, *null])


def check_among_all(found, data):
    scores = {pair: change(data, pair) for pair in itertools.combinations(range(data.X.shape[1]), 2)}
    true, genes = set(map(tuple, data.true_pairs)), set(data.true_genes)
    planted = [scores[pair] for pair in true]
    null = [score for pair, score in scores.items() if not genes & set(pair) and pair not in true]
    truth, values = np.array([pair in true for pair in scores]), np.array(list(scores.values()))
    assert found["pair"]["auroc"] == pytest.approx(plain_auroc(planted, null))
    assert found["pair"]["average_precision"] == pytest.approx(average_precision_score(truth, values))
    assert found["pair"]["rank"] == pytest.approx(stats.rankdata(-values)[truth].mean())
    best = [max(s for pair, s in scores.items() if gene in pair) for gene in range(data.X.shape[1])]
    is_true = [gene in genes for gene in range(len(best))]
    assert found["gene"]["auroc"] == pytest.approx(roc_auc_score(is_true, best))


@pytest.mark.parametrize("method", [TILED, untiled])
def test_among_all_pairs_the_null_is_the_pairs_without_a_planted_gene(method):
    data = jdebench.simulate("simu1", genes=25, changed=6, n0=15, n1=15, effect=0.4)
    check_among_all(evaluate(method, data).metrics, data)


def test_planted_pairs_need_not_lie_among_the_planted_genes():
    data = jdebench.simulate("simu1", genes=25, changed=6, n0=15, n1=15, effect=0.4)
    data = replace(data, true_genes=data.true_genes[:2])
    check_among_all(evaluate(TILED, data).metrics, data)


def test_pairs_of_tied_genes_rank_last():
    data = jdebench.simulate("simu1", genes=25, changed=6, n0=15, n1=15, effect=0.4)
    X = data.X.copy()
    X[:, [data.true_genes[0], np.setdiff1d(range(25), data.true_genes)[0]]] = 1.0
    data = replace(data, X=X)
    check_among_all(evaluate(TILED, data).metrics, data)


def test_listed_pairs_and_decoys_face_the_matched_null():
    data = jdebench.simulate("onoff", planted=20, nulls=119, decoys=10)
    planted, null = ([change(data, pair) for pair in pairs] for pairs in (data.true_pairs, data.null_pairs))
    bar = np.sort(null)[-6]  # 0.05 x (119 + 1) places
    found = evaluate(TILED, data).metrics
    assert found["pair"]["auroc"] == found["gene"]["auroc"] == pytest.approx(plain_auroc(planted, null))
    assert found["pair"]["power"] == pytest.approx(np.mean(planted > bar))
    for kind, pairs in data.decoys.items():
        assert found["pair"][f"decoy_{kind}"] == pytest.approx(
            np.mean([change(data, p) > bar for p in pairs])
        )


@pytest.mark.parametrize("method", [TILED, untiled])
@pytest.mark.parametrize(("planted", "genes"), [(5, 20), (7, 14), (1, 300)])
def test_in_mode_all_the_matched_null_sets_the_threshold(method, planted, genes):
    data = jdebench.simulate("onoff", mode="all", planted=planted, genes=genes, null="margins", effect=0.1)
    planted = [change(data, pair) for pair in data.true_pairs]
    null = [change(data.matched_null, pair) for pair in data.matched_null.null_pairs]
    assert evaluate(method, data).metrics["pair"]["auroc"] == pytest.approx(plain_auroc(planted, null))


@pytest.mark.parametrize("name", ["corscor_gap", "largest_correlation"])
def test_at_effect_0_a_gene_with_a_correlated_partner_has_chance_power_among_all(name):
    @jdebench.gene_score
    def largest_correlation(X):
        return np.sort(np.corrcoef(X.T))[:, -2]

    method = largest_correlation if name == "largest_correlation" else load_method(name)
    draws = (jdebench.simulate("linear", seed, effect=0, mode="all", planted=20) for seed in range(15))
    assert np.mean([evaluate(method, data).metrics["gene"]["power"] for data in draws]) == pytest.approx(
        0.05, abs=0.04
    )


def test_in_mode_all_a_simulators_own_null_pairs_set_the_bar():
    data = jdebench.simulate("onoff", planted=5)
    listed, among_all = (
        evaluate(TILED, replace(data, mode=mode)).metrics["pair"] for mode in ("listed", "all")
    )
    assert (listed["auroc"], listed["power"]) == (among_all["auroc"], among_all["power"])


def selected_pairs(data, fdr):
    scan = engine.run(TILED, Cohort.of(data.X, data.y), engine.Options(5, fdr=fdr))
    return scan.top(scan.test(data.true_pairs[:0], 39).passing).candidates


def test_selected_pairs_are_true_or_false_at_every_level():
    data = jdebench.simulate("simu2", genes=40, changed=10, effect=0.45, seed=3)
    result = evaluate(TILED, data, seed=5, permutations=39, fdr=0.2).levels["pair"]
    for place, level in [(2, 0.05), (3, 0.1), (4, 0.2)]:
        null, partial, true = np.bincount(np.isin(selected_pairs(data, level), data.true_genes).sum(axis=1))
        assert result.curves["fdr"][place] == pytest.approx((null + partial) / (null + partial + true))
        assert result.curves["tpr"][place] == pytest.approx(true / 45)
    assert min(null, partial, true) > 0
    counts = [result.metrics[f"{kind}_positives"] for kind in ("false", "partial", "true")]
    assert counts == [null + partial, partial, true]
    assert result.metrics["null_fdr"] == pytest.approx(null / (null + partial + true))
    assert np.isnan(result.curves["fdr"][:2]).all()  # 39 permutations cannot resolve 0.01 or 0.02


def test_hotelling_on_gap_is_mostly_wrong():
    data = jdebench.simulate("gap", mode="all", genes=60, effect=1)
    found = evaluate(load_method("hotelling"), data, permutations=39).metrics["pair"]
    assert found["fdr"] > 0.95 and found["null_fdr"] < 0.15


@pytest.mark.parametrize("declared", ["side_effect_pairs", "partners_changed"])
def test_side_effects_count_on_neither_side(declared):
    data = jdebench.simulate("hub_loss", genes=30, changed=4, seed=1)
    true, side = data.true_pairs[::2], data.true_pairs[1::2]
    data = replace(data, true_pairs=true, **{declared: side if declared == "side_effect_pairs" else True})
    passing = set(map(tuple, selected_pairs(data, 0.2)))
    hits, spared = (len(passing & set(map(tuple, pairs))) for pairs in (true, side))
    own = jdebench.metric(lambda scores, truth: average_precision_score(truth, scores), name="own")
    found = evaluate(TILED, data, seed=5, permutations=39, fdr=0.2, metrics=[own]).metrics["pair"]
    assert found["side_effect_positives"] == spared > 0
    assert found["fdr"] == pytest.approx(1 - hits / (len(passing) - spared))
    kept = sorted(set(itertools.combinations(range(30), 2)) - set(map(tuple, side)))
    expected = average_precision_score(
        [pair in set(map(tuple, true)) for pair in kept], [change(data, pair) for pair in kept]
    )
    assert (found["average_precision"], found["own"]) == pytest.approx((expected, expected))


def test_past_the_limit_a_metric_gets_a_weighted_sample_or_is_refused(monkeypatch):
    data = jdebench.simulate("onoff", mode="all", genes=150, planted=30, effect=0.3)

    @jdebench.metric(level="pair")
    def weighted(scores, truth, weights):
        assert len(scores) < 2000 and weights.sum() == pytest.approx(150 * 149 / 2)
        return roc_auc_score(truth, scores, sample_weight=weights)

    plain = jdebench.metric(lambda scores, truth: roc_auc_score(truth, scores), name="plain")
    exact = evaluate(TILED, data, metrics=[plain]).metrics["pair"]["plain"]
    for name, value in [("all_pairs.HELD", 5000), ("evaluate.HELD", 5000), ("all_pairs._BEST", 900)]:
        monkeypatch.setattr(f"jdebench.evaluation.{name}_PAIRS", value)
    found = evaluate(TILED, data, metrics=[weighted]).metrics
    assert found["pair"]["weighted"] == pytest.approx(exact, abs=0.01) and "weighted" not in found["gene"]
    with pytest.raises(jdebench.JdebenchError, match="ask for `weights`"):
        evaluate(TILED, data, metrics=[plain])


def test_an_analytic_gene_test_selects_without_permutations():
    data = jdebench.simulate("gap", effect=0.5)
    p = stats.mannwhitneyu(data.X[data.y == 0], data.X[data.y == 1]).pvalue

    @jdebench.gene_score
    def given(X):
        return jdebench.GeneScores(-p, p)

    found = evaluate(given, data).metrics["gene"]
    assert found["true_positives"] == (p[data.true_genes] <= 1 / 400).sum() > 0
    assert found["false_positives"] == (p[data.null_pairs] <= 1 / 400).sum()
    assert found["type_i_error"] == (p[data.null_pairs] <= 0.05).mean()


@pytest.mark.parametrize("mode", ["listed", "all"])
@pytest.mark.parametrize("contract", ["pair", "correlation", "gene"])
def test_nan_without_a_tied_gene_is_a_failure(mode, contract):
    method = {
        "pair": jdebench.pair_score(lambda a, b, y: np.log(a[0] + 1)),
        "correlation": jdebench.correlation_score(lambda r: np.log(r + 0.15)),
        "gene": jdebench.gene_score(lambda X: np.log(X[0] + 1)),
    }[contract]
    data = jdebench.simulate("onoff", mode=mode, genes=30 if mode == "all" else None, effect=0)
    with pytest.raises(jdebench.JdebenchError, match="returned NaN for"):
        evaluate(method, replace(data, matched_null=None))


def test_strata_confine_the_permutations_to_batches():
    data = jdebench.simulate("gap", batch_shift=1)
    counts = []

    @jdebench.gene_score
    def spy(X, y):
        counts.append(y[data.batch == data.batch[0]].sum())
        return X[0]

    evaluate(spy, data, permutations=8, strata=True)
    assert len(counts) > 8 and len(set(counts)) == 1
    evaluate(spy, data, permutations=8)
    assert len(set(counts)) > 1
