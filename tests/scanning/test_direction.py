"""The rule by which a pair goes the same way in two cohorts."""

import numpy as np
import pytest

from jdebench.scanning.direction import same_direction
from tests.scanning.helpers import Y, pair, scan

PATTERNS = {
    "reverses": {"r0": 0.6, "r1": -0.6},
    "tightens": {"r0": 0.4, "r1": 0.9},
    "gap": {"r0": 0.9, "r1": 0.9, "shift": (-0.3, 0.3)},
    "substitution": {"r0": -0.9, "r1": -0.9, "shift": (0.3, 0.3)},
    "slope": {"r0": 0.9, "r1": 0.9, "spread": (1, 3)},
    "one shift": {"r0": 0, "r1": 0, "shift": (0, 2)},
    "one spread": {"r0": 0, "r1": 0, "spread": (3, 1)},
}


def described(values, y=Y):
    return scan(values, y, "corscor_gap").table


@pytest.mark.parametrize("model", PATTERNS.values(), ids=PATTERNS)
def test_a_new_draw_agrees_and_exchanged_classes_do_not(model):
    first, second = described(pair(**model)), pair(**model, seed=1)
    assert same_direction(first, described(second)).tolist() == [1]
    assert same_direction(first, described(second, 1 - Y)).tolist() == [0]


def test_a_gap_needs_its_correlation_too():
    first, second = (described(pair(r, r, (0, 1.5))) for r in (0.8, -0.8))
    assert same_direction(first, second).tolist() == [0]


def test_without_the_spreads_a_slope_cannot_be_told():
    table = described(pair(**PATTERNS["slope"]))
    assert np.isnan(same_direction(table.drop(columns=["spread_a", "spread_b"]), table)).all()
