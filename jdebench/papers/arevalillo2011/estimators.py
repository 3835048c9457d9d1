"""scikit-learn classifiers declared in YAML, and their cross-validated errors."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline

from jdebench.contracts.user_code.plugins import import_object
from jdebench.core.errors import JdebenchError, UserCodeError, describe_failure


class PLSScores(TransformerMixin, BaseEstimator):
    """Partial least squares as a step of a pipeline, where scikit-learn's own would pass on two arrays."""

    def __init__(self, components: int = 2) -> None:
        self.components = components

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.pls_ = PLSRegression(self.components).fit(X, y)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self.pls_.transform(X)


def _build(declared: Any) -> Any:
    if not isinstance(declared, Mapping) or "_target_" not in declared:
        return declared
    arguments = {key: _build(value) for key, value in declared.items()}
    target = str(arguments.pop("_target_"))
    if "." not in target and ":" not in target:
        raise JdebenchError(
            f"{target} names no module. Write it in full, as in sklearn.svm.SVC or my.py:name."
        )
    return import_object(target if ":" in target else ":".join(target.rsplit(".", 1)))(**arguments)


def build_classifier(name: str, declared: Any) -> Any:
    """`declared` is a class's name, `{_target_: that name, argument: value}`, or a list of steps."""
    steps = declared if isinstance(declared, list) else [declared]
    try:
        built = [_build({"_target_": step} if isinstance(step, str) else step) for step in steps]
        classifier = clone(make_pipeline(*built)) if built else None
    except (TypeError, ValueError) as error:
        raise JdebenchError(f"Cannot build the classifier {name}: {describe_failure(error)}") from None
    if not hasattr(classifier, "predict"):
        raise JdebenchError(f"The classifier {name} has no `predict`. End it with a scikit-learn classifier.")
    return classifier


def fold_errors(
    name: str, classifier: Any, X: np.ndarray, y: np.ndarray, folds: int, seed: int
) -> np.ndarray:
    """The error on each validation set; NaN where a class has too few samples for its covariance."""
    seed %= 2**32
    seeds = {key: seed for key in classifier.get_params() if key.endswith("random_state")}
    errors = np.full(folds, np.nan)
    for fold, (train, test) in enumerate(StratifiedKFold(folds, shuffle=True, random_state=seed).split(X, y)):
        try:
            with warnings.catch_warnings():
                # A limit on iterations is part of a classifier's definition here.
                warnings.simplefilter("ignore", ConvergenceWarning)
                fitted = clone(classifier).set_params(**seeds).fit(X[train], y[train])
            errors[fold] = np.mean(fitted.predict(X[test]) != y[test])
        except np.linalg.LinAlgError:
            return np.full(folds, np.nan)
        except Exception as error:
            raise UserCodeError(f"The classifier {name} failed: {describe_failure(error)}") from error
    return errors
