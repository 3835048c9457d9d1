"""A gene's root-mean-square change over its strong links, in the style of DCGL's DCp."""

from typing import Literal

import numpy as np

import jdebench


def _logged_if_counts(X):
    if X.min() >= 0 and (np.round(X) == X).all():
        return np.log2(X + 0.5)
    return X


def _correlations(X, genes):
    centred = X - X.mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-15)
    return unit[:, genes].T @ unit


@jdebench.gene_score(before_permuting=_logged_if_counts)
def link_change(X, y, genes, tied, cutoff=0.25, norm: Literal["l2", "l1"] = "l2", fewest=3):
    r0, r1 = (_correlations(X[y == label], genes) for label in (0, 1))
    linked = (np.maximum(np.abs(r0), np.abs(r1)) > cutoff) & ~tied
    linked[np.arange(len(genes)), genes] = False
    change = np.abs(r0 - r1) * linked
    links = np.maximum(linked.sum(axis=1), fewest)
    if norm == "l1":
        return change.sum(axis=1) / links
    return np.sqrt((change**2).sum(axis=1) / links)
