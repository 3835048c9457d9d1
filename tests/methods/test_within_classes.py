import numpy as np

from jdebench.core.design import Design
from jdebench.kernels.cohort import Cohort
from jdebench.methods._within_classes import standardised


def test_under_strata_the_class_shift_goes_and_a_confounded_batch_stays():
    batch = np.repeat([0, 1], 10)
    y = np.where(np.arange(20) % 5 == 0, 1 - batch, batch)
    X = np.column_stack([3.0 * batch + 2 * y, np.full(20, 0.1)])
    found = standardised(Cohort.of(X, Design.of(y, strata=batch)), standardize="within")
    np.testing.assert_allclose(found[:, 0], 3 * batch, atol=1e-12)
    assert (found[:, 1] == 0.1).all()


def test_under_units_no_step_sees_the_labels_before_permuting():
    donor, X = np.arange(24) // 4, np.random.default_rng(0).normal(size=(24, 3))
    cohort = Cohort.of(X, Design.of(donor % 2, units=donor))
    np.testing.assert_array_equal(standardised(cohort, standardize="within"), X)
