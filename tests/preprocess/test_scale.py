import numpy as np
import pandas as pd
import pytest

from jdebench import JdebenchError, load_expression
from jdebench.preprocess.prepare import prepare
from jdebench.preprocess.scale import judge_scale
from tests.io.study_files import SAMPLES, matrix, write, write_sheet

rng = np.random.default_rng(1)
LOGS = rng.normal(7, 2, (1, 400)) + rng.normal(0, 0.5, (12, 400))
COUNTS = rng.poisson(2 ** (LOGS - 2) * np.linspace(0.5, 2, 12)[:, None]).astype(float)
KINDS = {
    "logs": (LOGS, "none"),
    "log10": (LOGS * np.log10(2), "none"),
    "log counts": (np.log2(COUNTS + 1), "none"),
    "z-scores": (rng.standard_t(3, (12, 400)), "none"),
    "proportions": (rng.beta(0.5, 0.5, (12, 400)), "none"),
    "ranks": (LOGS.argsort(axis=1) + 1.0, "none"),
    "counts": (COUNTS, "logcpm"),
    "intensities": (2**LOGS, "log2"),
    "floored whole intensities": (np.maximum(2**LOGS, 100).round(), "log2"),
    "ratios": (np.exp(rng.normal(0, 0.6, (12, 400))), "log2"),
    "TPM": (1e6 * COUNTS / COUNTS.sum(axis=1, keepdims=True), "log2p1"),
    "estimated counts": (COUNTS + 0.37 * (rng.random((12, 400)) < 0.4), "logcpm"),
    "counts scaled by length": (COUNTS * rng.uniform(0.9, 1.1, (12, 400)), "logcpm"),
    "TPM to one decimal": ((1e5 * COUNTS / COUNTS.sum(axis=1, keepdims=True)).round(1), "log2p1"),
    "logs of large intensities": (2 * LOGS / 1.5 + 15, "none"),
    "large whole intensities": ((1e5 * 2**LOGS).round(), "log2"),
    "genotypes": (rng.integers(3, size=(12, 400)).astype(float), None),
    "large and symmetric": (100 + LOGS, None),
    "logs with a typo": (np.where(LOGS.max() == LOGS, 950, np.abs(LOGS) + 2), None),
}


def load(folder, values, **options):
    path = write(folder / "m.csv", pd.DataFrame(values, SAMPLES).add_prefix("g").T.to_csv())
    return load_expression(path, write_sheet(folder), **options)


@pytest.mark.parametrize("kind", KINDS)
def test_the_rule(kind):
    values, transform = KINDS[kind]
    assert judge_scale(values).transform == transform
    assert judge_scale(np.where(np.arange(400) == 7, np.nan, values)).transform == transform


def test_auto_says_what_it_did_or_asks(tmp_path):
    expression = load(tmp_path, 2**LOGS)
    np.testing.assert_allclose(expression.X, LOGS, atol=1e-12)
    assert any("raw intensities; took log2" in note for note in expression.notes)
    with pytest.raises(JdebenchError, match="--transform"):
        load(tmp_path, 100 + LOGS)


def test_negative_intensities_need_a_floor(tmp_path):
    values = 2**LOGS - 20
    with pytest.raises(JdebenchError, match="--floor 100"):
        load(tmp_path, values)
    with pytest.raises(JdebenchError, match=r"log10 cannot take the -[\d.]+ at gene g\d+, sample S1"):
        load(tmp_path, values, transform="log10")
    np.testing.assert_array_equal(load(tmp_path, values, floor=16).X, np.log2(np.maximum(values, 16)))


def test_log_cpm_takes_depth_before_the_low_count_filter(tmp_path):
    expression, kept = load(tmp_path, COUNTS, min_count=10), (COUNTS >= 10).sum(axis=0) >= 6
    expected = [[np.log2(count / sum(sample) * 1e6 + 1) for count in sample[kept]] for sample in COUNTS]
    np.testing.assert_allclose(expression.X, expected)
    assert [row.gene for row in expression.affected] == [f"g{i}" for i in np.flatnonzero(~kept)] != []


def test_unassigned_reads_are_no_gene_and_no_depth(tmp_path):
    counts = matrix().round()
    path = write(tmp_path / "m.csv", counts.to_csv() + "__no_feature" + ",90000" * 12)
    X = load_expression(path, write_sheet(tmp_path), transform="logcpm").X
    np.testing.assert_allclose((2**X - 1).sum(axis=1), 1e6)
    assert list(X.columns) == list(counts.index)


def test_standardised_arrays(tmp_path):
    X = load(tmp_path, np.where(np.eye(12, 400), np.nan, LOGS), standardize="arrays").X
    np.testing.assert_allclose([X.mean(axis=1), X.std(axis=1)], [[0] * 12, [1] * 12], atol=1e-12)


@pytest.mark.parametrize(
    "values", [(1e5 * 2**LOGS).round(), 1e3 * 2**LOGS, LOGS + 18], ids=["LFQ", "areas", "logs"]
)
def test_zeros_far_below_all_other_values_were_not_measured(tmp_path, values):
    absent = rng.random(values.shape) < 0.1
    expression = load(tmp_path, np.where(absent, 0, values))
    pd.testing.assert_frame_equal(expression.X, load(tmp_path, np.where(absent, np.nan, values)).X)
    assert any(f"Took {absent.sum()} zeros as not measured" in note for note in expression.notes)
    assert load(tmp_path, np.where(absent, 0, values), floor=10).X.notna().all(axis=None)


def test_zeros_of_shallow_cells_are_measured():
    counts = rng.poisson(0.5, (12, 400))
    assert not judge_scale(1e6 * counts / counts.sum(axis=1, keepdims=True)).zeros_are_missing


FACTOR = rng.normal(size=(12, 1))


def test_auto_standardises_arrays_whose_levels_differ(tmp_path):
    values = LOGS + 0.5 * FACTOR
    expression = load(tmp_path, values)
    pd.testing.assert_frame_equal(expression.X, load(tmp_path, values, standardize="arrays").X)
    assert any("--standardize none keeps" in note for note in expression.notes)
    for options in ({"standardize": "none"}, {"transform": "none"}):
        np.testing.assert_allclose(load(tmp_path, values, **options).X, values)


@pytest.mark.parametrize(
    "values",
    [
        LOGS + FACTOR * rng.normal(size=400),
        LOGS + 2 * FACTOR * (np.arange(400) % 5 < 3),
        (LOGS + FACTOR)[:, :100],
    ],
    ids=["a factor in both directions", "a factor in most genes", "a small panel"],
)
def test_auto_keeps_what_may_be_biology(tmp_path, values):
    np.testing.assert_allclose(load(tmp_path, values).X, values)


def test_an_array_of_raw_counts_with_unequal_depths_gets_a_warning():
    y = np.arange(12) % 2
    (warning,) = prepare(COUNTS, y).warnings
    assert "raw counts" in warning
    equal_depths = np.random.default_rng(0).poisson(2 ** (LOGS - 2))
    assert not prepare(equal_depths, y).warnings and not prepare(LOGS, y).warnings
