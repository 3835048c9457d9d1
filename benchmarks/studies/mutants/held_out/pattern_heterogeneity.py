"""A chi-square for whether two classes share one joint table of discretised genes, in the style of CPchi2."""

import numpy as np

import jdebench


def _levels(x, bins):
    edges = np.sort(x)[np.arange(1, bins) * len(x) // bins]
    return np.searchsorted(edges, x, side="right")


@jdebench.pair_score
def pattern_heterogeneity(a, b, y, most_bins=4, least_expected=1.0):
    smaller = min(np.bincount(y))
    bins = 2 if smaller < 20 else min(int(np.sqrt(smaller / 2)), most_bins)
    cells = _levels(a, bins) * bins + _levels(b, bins)
    table = np.array([np.bincount(cells[y == label], minlength=bins * bins) for label in (0, 1)])
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(y)
    kept = expected.min(axis=0) >= least_expected
    if kept.sum() < 2:
        return 0.0
    departures = np.abs(table - expected)[:, kept]
    if bins == 2:
        departures = np.maximum(departures - 0.5, 0)
    freedom = kept.sum() - 1
    return ((departures**2 / expected[:, kept]).sum() - freedom) / np.sqrt(2 * freedom)
