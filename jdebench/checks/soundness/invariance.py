"""Checks that a change which means nothing leaves the scores alone."""

from collections.abc import Callable

import numpy as np

from jdebench.contracts.method import INVARIANCES
from jdebench.core.seeds import generator

from ..cases import Case
from ..subject import NotApplicable, Subject
from .agreement import part, require_same


def _moved_genes(subject: Subject, case: Case, order: np.ndarray, change: str, *, flipped: bool) -> str:
    """Compare the pairs whose two genes have changed sides, or those whose genes have not."""
    reference = subject.reference
    places = np.argsort(order)[reference.candidates]
    chosen = (places[:, 0] > places[:, -1]) == flipped
    moved = case.changed("flipped" if flipped else "genes-moved", X=case.X[:, order])
    after = subject.scores(moved, places[chosen]).score
    return require_same(
        subject, part(reference, chosen), after, change, case, moved, changes_random_draws=True
    )


def gene_order(subject: Subject) -> str:
    genes = np.arange(subject.spec.genes)
    # Every gene moves and gets new neighbours, yet many pairs keep their own order.
    order = np.concatenate([genes[1::2], genes[::2]])
    return _moved_genes(subject, subject.ordinary, order, "when the genes are reordered", flipped=False)


def symmetric(subject: Subject) -> str:
    if not subject.scores_pairs:
        raise NotApplicable("it scores single genes")
    genes = np.arange(subject.spec.genes)
    if subject.is_search and "gene_order" in subject.method.exempt:
        raise NotApplicable("a pair cannot be flipped without reordering the genes")
    change = "when a pair's genes change places"
    return _moved_genes(subject, subject.ordinary, genes[::-1], change, flipped=True)


def sample_order(subject: Subject) -> str:
    case = subject.ordinary
    moved = case.reordered(generator("check", "sample order").permutation(len(case.y)))
    change = "when the samples are reordered"
    return require_same(
        subject,
        subject.reference,
        subject.scores(moved).score,
        change,
        case,
        moved,
        changes_random_draws=True,
    )


def _increasing(X: np.ndarray, bends: np.ndarray) -> np.ndarray:
    return np.exp(bends * X) + bends


_TRANSFORMS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "shift": lambda X, u: X + 20 * (u[0] - 0.4),
    "scale": lambda X, u: X * 30.0 ** (u[0] - 0.4),
    "sign": lambda X, u: X * np.where(np.arange(X.shape[1]) % 2, 1, -1),
    "monotone": lambda X, u: _increasing(X, 0.5 + u[0]),
    "sample_monotone": lambda X, u: _increasing(X, 0.5 + u[:, :1]),
    "label_swap": lambda X, u: X,
}


def declared(name: str, subject: Subject) -> str:
    case, swap = subject.ordinary, name == "label_swap"
    X = _TRANSFORMS[name](case.X, generator("check", name).random(case.X.shape))
    changed = case.changed(name, X=X, y=1 - case.y if swap else case.y)
    return require_same(
        subject,
        subject.reference,
        subject.scores(changed).score,
        f"after {INVARIANCES[name]}",
        case,
        changed,
        changes_random_draws=swap,
        remedy=f"Fix the score, or take {name!r} out of its invariances.",
    )
