import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench.experiments.runtime import growth as runtime
from jdebench.study.record import StudyRecord


def test_the_exponent_is_fitted_to_the_largest_sizes():
    genes = np.array([10, 1000, 2000, 4000, 8000])
    measured = pd.DataFrame({"genes": genes, "seconds": np.maximum(genes**2, 1e5), "megabytes": 3 * genes})
    measured = measured.assign(method="m", against="genes", status=["done"] * 4 + ["skipped"])
    (row,) = runtime.exponents(measured).to_dict("records")
    assert (row["time"], row["memory"], row["fitted from"]) == (
        pytest.approx(2),
        pytest.approx(1),
        "1,000 to 4,000",
    )


def test_peak_memory_sees_freed_arrays_and_outside_programs():
    assert runtime.peak_megabytes(lambda: np.empty(5_000_000).size) == pytest.approx(40, abs=1)
    program = [sys.executable, "-S", "-c", "import time; held = b'x' * 60_000_000; time.sleep(0.5)"]
    assert runtime.peak_megabytes(lambda: subprocess.run(program, check=True)) > 60


def run_growth(methods, **keys):
    config = {"methods": methods, "add_methods": [], "params": {}, "seed": 0, "threads": 1, "replicates": 2}
    sizes = {"genes": [300, 600, 1200], "samples": [12, 24], "at_genes": 20, "at_samples": 12}
    sections = runtime.growth(StudyRecord(config=config), **sizes | {"top": 5, "max_seconds": 60} | keys)
    return sections, {table.name: table.frame for section in sections for table in section.tables}


def test_a_method_that_holds_genes_by_genes_is_found_out_and_a_failure_is_a_row():
    @jdebench.gene_score
    def whole_matrix(X, y):
        return (X.T @ X).sum(axis=0)

    @jdebench.gene_score
    def fragile(X, y):
        if X.shape[1] > 1000:
            raise OverflowError("too many genes")
        return X[0]

    sections, tables = run_growth([whole_matrix, fragile])
    fitted = tables["growth_exponents"].set_index(["method", "against"])
    assert fitted.loc[("whole_matrix", "genes"), "memory"] == pytest.approx(2, abs=0.25)
    (lost,) = tables["sizes_not_run"].itertuples()
    assert (lost.method, lost.genes, lost.status) == ("fragile", 1200, "failed")
    assert "too many genes" in lost.cause
    assert sections[-1].failed


def test_sizes_that_would_take_too_long_are_skipped_in_plain_sight():
    sections, tables = run_growth(["wilcoxon"], max_seconds=1e-9)
    assert list(tables["seconds_by_genes"]["status"]) == ["done", "skipped", "skipped"]
    assert not sections[-1].failed


def test_the_preset_runs_at_toy_size_and_takes_added_methods(tmp_path):
    sizes = ["genes=[20,40]", "samples=[20,40]", "at_genes=20", "at_samples=20"]
    overrides = ["methods=[wilcoxon]", "add_methods=[synergy]", "report.mlflow=false"]
    overrides += [f"analyses.growth.{size}" for size in sizes]
    result = jdebench.run_study("runtime", overrides, outputs=tmp_path)
    assert result.ok
    assert set(result.figures) == {"growth_pair", "growth_gene"}
    fitted = pd.read_csv(result.folder / "tables" / "growth_exponents.csv")
    assert list(fitted["method"]) == ["wilcoxon", "wilcoxon", "synergy", "synergy"]
    assert fitted[["time", "memory"]].notna().all(axis=None)
