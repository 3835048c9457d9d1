import numpy as np
import pandas as pd
import pytest

import jdebench
from tests.study.running import numbers, study


def test_cells_scatter_around_their_donor():
    options = {"seed": 1, "mode": "all", "batch_shift": 1, "n0": 100, "n1": 100}
    donors = jdebench.simulate("onoff", **options)
    data = jdebench.simulate("onoff", cells=30, cell_noise=0.36, **options)
    np.testing.assert_array_equal([data.y, data.batch], [donors.y[data.unit], donors.batch[data.unit]])
    np.testing.assert_array_equal(data.matched_null.unit, data.unit)
    sizes, mean = np.bincount(data.unit), donors.X.mean(axis=0)
    assert sizes.mean() == pytest.approx(30, rel=0.1)
    assert np.log(sizes).std() == pytest.approx(0.5, rel=0.15)
    own = (data.X - mean - 0.8 * (donors.X - mean)[data.unit]) / donors.X.std(axis=0)
    assert own.std() == pytest.approx(0.6, rel=0.01)
    assert pd.DataFrame(own).groupby(data.unit).mean().var().mean() == pytest.approx(
        0.36 * (1 / sizes).mean(), rel=0.05
    )


def test_a_study_permutes_donors_unless_told_otherwise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulator = {"effect": 0, "mode": "all", "genes": 20, "n0": 8, "n1": 8, "cells": 15}
    overrides = [f"simulator.{key}={value}" for key, value in simulator.items()]
    result = study(
        "simulator=onoff", *overrides, "unit=true,false", methods=["fisher_z"], permutations=39, replicates=6
    )
    hits = (
        numbers(result).xs(("pair", "any_false_positive"), level=["level", "metric"]).groupby("variant").sum()
    )
    assert hits["fisher_z (unit=false)"] == 6
    assert hits["fisher_z (unit=true)"] <= 2
