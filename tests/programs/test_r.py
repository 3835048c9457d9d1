"""R functions, run by the real Rscript."""

import shutil

import numpy as np
import pytest
from scipy import stats

import jdebench
from jdebench.kernels.cohort import Cohort
from jdebench.programs.example import box_m
from tests.engine.helpers import pair_run, scan_genes

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="Rscript is not installed")

SCRIPT = """\
source("helper.R")
one_pair <- function(a, b, y) list(score = weighted(a, b, y), p_value = 0.5)
some_pairs <- function(X, y, pairs) apply(pairs, 1, function(k) weighted(X[, k[1]], X[, k[2]], y))
upper_triangle <- function(X, y) {
  scores <- crossprod(X, X * y)
  scores[lower.tri(scores, diag = TRUE)] <- NA
  scores
}
welch <- function(X, y) {
  tests <- apply(X, 2, function(x) t.test(x ~ y))
  list(score = c(NA, sapply(tests, `[[`, "statistic")[-1]), p_value = sapply(tests, `[[`, "p.value"))
}
echo <- function(X, y, text, sizes, flag, nothing) {
  stopifnot(identical(text, 'NA, "001"'), identical(sizes, c(1, 2.5)), isTRUE(flag), is.null(nothing))
  runif(ncol(X))
}
typo <- function(X, y) {
  colMeans(X) + offest
}
unnamed <- function(data, labels) 1
writeBin <- scan <- function(...) stop("The script's names must not reach the driver: \u00e9")
"""


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my rivals")
    (folder / "helper.R").write_text("weighted <- function(a, b, y) sum(a * b * y)\n")
    (folder / "my rival.R").write_text(SCRIPT)
    return folder / "my rival.R"


@pytest.fixture(scope="module")
def cohort():
    return Cohort.of(np.random.default_rng(0).standard_normal((30, 5)), np.arange(30) % 3 == 0)


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.parametrize("function", ["one_pair", "some_pairs", "upper_triangle"])
def test_each_form_of_a_pair_function(script, cohort, function, listed):
    pairs = np.array([(3, 4), (0, 2)]) if listed else np.column_stack(np.triu_indices(5, 1))
    scan = pair_run(jdebench.r_score(script, function), cohort, pairs=pairs if listed else None)
    expected = cohort.X.T @ (cohort.X * cohort.y[:, None])
    assert scan.score(pairs) == pytest.approx(expected[tuple(pairs.T)], rel=1e-11)


def test_a_gene_function_matches_scipy_and_na_is_nan(script, cohort):
    result = scan_genes(jdebench.r_score(script, "welch", level="gene"), cohort)
    expected = stats.ttest_ind(cohort.X[cohort.y == 0], cohort.X[cohort.y == 1], equal_var=False)
    assert result.score == pytest.approx([np.nan, *expected.statistic[1:]], nan_ok=True)
    assert result.p_value[1:] == pytest.approx(expected.pvalue[1:])


def test_parameters_keep_their_types_and_draws_follow_the_seed(script, cohort):
    parameters = {"text": 'NA, "001"', "sizes": [1, 2.5], "flag": True, "nothing": None}
    method = jdebench.r_score(script, "echo", level="gene", parameters=parameters)
    first, again, other = (scan_genes(method, cohort, permutations=0, seed=seed).score for seed in (0, 0, 1))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("typo", r"(?s)offest.*my rival.R, line 18\n +colMeans\(X\) \+ offest$"),
        ("absent", "defines no function absent. It defines: echo, one_pair"),
        ("unnamed", r"takes \(data, labels\). Name its arguments \(X, y\)"),
        ("welch", 'level="gene"'),
    ],
)
def test_an_error_shows_the_users_line_or_the_remedy(script, cohort, function, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        pair_run(jdebench.r_score(script, function), cohort)


def test_a_sourced_file_is_a_dependency(script):
    assert {script, script.with_name("helper.R")} <= set(jdebench.r_score(script, "one_pair").depends_on())


def test_a_missing_script_is_refused_at_once(script):
    with pytest.raises(jdebench.JdebenchError, match="there is no R script"):
        jdebench.r_score(script.with_name("absent.R"), "f")


def textbook_box_m(pair, y):
    classes = [pair[y == 0], pair[y == 1]]
    df, p = np.array([len(rows) - 1 for rows in classes]), 2
    covariances = np.array([np.cov(rows.T) for rows in classes])
    pooled = np.average(covariances, axis=0, weights=df)
    M = df.sum() * np.log(np.linalg.det(pooled)) - df @ np.log(np.linalg.det(covariances))
    return M * (1 - (2 * p**2 + 3 * p - 1) / (6 * (p + 1)) * ((1 / df).sum() - 1 / df.sum()))


def test_the_example_is_boxs_m(cohort):
    table = jdebench.scan(cohort.X, cohort.y, method=box_m, permutations=0, ridge=0).table
    expected = [
        textbook_box_m(cohort.X[:, [a, b]], cohort.y) for a, b in table[["gene_a", "gene_b"]].to_numpy()
    ]
    assert len(expected) == 10
    assert table["score"].tolist() == pytest.approx(expected, rel=1e-9)
    assert table["p_analytic"].tolist() == pytest.approx(stats.chi2.sf(expected, 3), rel=1e-9)


def test_the_example_survives_awkward_data():
    jdebench.assert_sound(box_m, only=["constants", "duplicates", "scale"])
