import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import jdebench
from jdebench.contracts import matrix
from tests.engine.helpers import every_pair, noise, scan_of

X, Y = noise(300)
PAIRS = every_pair(300)


def change(X, y):
    return np.abs(np.corrcoef(X[y == 0].T) - np.corrcoef(X[y == 1].T))


def returning(convert):
    return jdebench.matrix_score(lambda X, y: convert(change(X, y)))


def changed_at(*entries):
    def convert(M):
        for a, b, value in entries:
            M[a, b] = value
        return M

    return returning(convert)


def test_a_scan_equals_that_of_the_same_formula():
    data = X.copy()
    data[:, 5] = np.maximum(data[:, 5], 1)
    formula = jdebench.correlation_score(lambda r0, r1: abs(r0 - r1))
    whole, tiled = (
        jdebench.scan(data, Y, method, top=20, permutations=9, threads=2, progress=False)
        for method in (returning(lambda M: M), formula)
    )
    columns = ["gene_a", "gene_b", "score", "p_fwer"]
    pd.testing.assert_frame_equal(whole.table[columns], tiled.table[columns])
    assert list(scan_of(returning(lambda M: M), data, Y).tied_genes) == [5]


NAMES = [f"gene {gene}" for gene in range(300)]
FORMS = {
    "upper triangle": np.triu,
    "lower triangle": np.tril,
    "NaN above": lambda M: np.where(np.tri(300, dtype=bool), M, np.nan),
    "masked above": lambda M: np.ma.masked_where(~np.tri(300, dtype=bool), M + np.tri(300, k=-1).T),
    "infinite diagonal": lambda M: M + np.diag(np.full(300, np.inf)),
    "float32": lambda M: M.astype(np.float32),
    "rounding": lambda M: M + 1e-7 * np.tri(300),
    "sparse": scipy.sparse.csr_array,
    "reordered frame": lambda M: pd.DataFrame(M).iloc[::-1, np.roll(np.arange(300), 7)],
    "named frame": lambda M: pd.DataFrame(M, NAMES, NAMES),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_matrix_gives_the_same_scores(form):
    run, expected = scan_of(returning(FORMS[form]), X, Y), change(X, Y)[tuple(PAIRS.T)]
    np.testing.assert_allclose(run.score(PAIRS), expected, atol=1e-6)
    np.testing.assert_allclose(run.top(5).score, np.sort(expected)[:-6:-1], atol=1e-6)


def test_nan_is_not_ranked_and_infinity_comes_first():
    run = scan_of(changed_at((1, 2, np.nan), (2, 1, np.nan), (3, 290, np.inf), (290, 3, np.inf)), X, Y)
    best = run.top(len(PAIRS)).candidates.tolist()
    assert best[0] == [3, 290] and len(best) == len(PAIRS) - 1 and [1, 2] not in best


def test_listed_pairs_are_read_from_the_matrix_of_all_genes():
    method = returning(lambda M: M / M.sum())
    table = jdebench.scan(X, Y, method, pairs=[(7, 2)], permutations=0, progress=False).table
    assert table["score"].tolist() == pytest.approx([change(X, Y)[2, 7] / change(X, Y).sum()])


def test_a_reused_array_does_not_change_earlier_scores():
    kept = np.empty((300, 300))
    run = scan_of(returning(lambda M: np.multiply(M, 1, out=kept)), X, Y)
    run.permuted(1).top(1)
    np.testing.assert_allclose(run.score(PAIRS), change(X, Y)[tuple(PAIRS.T)])


@pytest.mark.parametrize(
    "method, message",
    [
        (changed_at((280, 4, 9)), r"not symmetric: \[4, 280\] is .*, but \[280, 4\] is 9"),
        (changed_at((0, 1, np.nan)), "not symmetric"),
        (returning(lambda M: M[1:, 1:]), r"shape \(299, 299\).* 300 x 300"),
        (returning(lambda M: None), "returned NoneType"),
        (returning(lambda M: M + 0j), "real numbers"),
        (returning(lambda M: pd.DataFrame(M, NAMES, NAMES[::-1])), "different labels"),
    ],
)
def test_a_wrong_matrix_is_refused(method, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        scan_of(method, X, Y)


def test_too_many_genes_are_refused_before_the_call():
    with pytest.raises(jdebench.Unsuitable, match="limit is 30,000 genes"):
        scan_of(jdebench.matrix_score(lambda X: 1 / 0), *noise(matrix.MAX_GENES + 1, 0, 5, 5))


@pytest.mark.parametrize("mode", ["listed", "all"])
def test_in_a_study_it_has_the_power_of_the_same_formula(mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole = jdebench.matrix_score(change)
    formula = jdebench.correlation_score(lambda r0, r1: abs(r0 - r1), name="formula")
    quickly = {"workers": 0, "report": {"figures": False, "mlflow": False}}
    study = jdebench.run_study(
        simulator={"name": "onoff", "mode": mode, "effect": 0.5},
        methods=[whole, formula],
        replicates=2,
        **quickly,
    )
    power = study.summary.query("metric == 'power' and level == 'pair'").set_index("method")["estimate"]
    assert study.ok and power["change"] == power["formula"] > 0
