"""What a careful user would write with NumPy, statsmodels or scikit-learn."""

import numpy as np
import statsmodels.api as sm
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict


def corscor_top(X: np.ndarray, y: np.ndarray, top: int) -> np.ndarray:
    """The best scores, from whole correlation matrices."""
    score = np.corrcoef(X[y == 0], rowvar=False)
    score += np.corrcoef(X[y == 1], rowvar=False)
    score -= 1.5 * np.corrcoef(X, rowvar=False)
    upper = np.abs(score[~np.tri(len(score), dtype=bool)])
    return np.sort(upper[np.argpartition(upper, -top)[-top:]])[::-1]


def fisher_z_fdr(X: np.ndarray, labellings: list[np.ndarray], top: int) -> np.ndarray:
    """The FDR of the best pairs under the first labelling, with the others as permutations."""
    upper, thresholds, counts = ~np.tri(X.shape[1], dtype=bool), None, []
    for y in labellings:
        z0, z1 = (np.arctanh(np.corrcoef(X[y == label], rowvar=False)[upper]) for label in (0, 1))
        score = np.abs(z0 - z1)
        if thresholds is None:
            thresholds = np.sort(np.partition(score, -top)[-top:])
        reaching = np.sort(score[score >= thresholds[0]])
        counts.append(len(reaching) - np.searchsorted(reaching, thresholds))
    return np.minimum(np.minimum.accumulate(np.mean(counts, axis=0) / counts[0])[::-1], 1)


def log_likelihood(y: np.ndarray, *columns: np.ndarray) -> float:
    return sm.Logit(y, np.column_stack([np.ones(len(y)), *columns])).fit(disp=0).llf


class _SampleCovariance(BaseEstimator):
    def fit(self, X: np.ndarray) -> "_SampleCovariance":
        self.covariance_ = np.cov(X, rowvar=False)
        return self


def qda_accuracy(X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> float:
    qda = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=_SampleCovariance())
    return float(np.mean(cross_val_predict(qda, X, y, cv=PredefinedSplit(folds)) == y))


def n_statistic(X: np.ndarray, y: np.ndarray, batch: int = 16) -> np.ndarray:
    """N of every gene, on consecutive subgroups of 10 from two equal classes, a batch of genes at a time."""
    groups = np.concatenate([X[y == label].reshape(-1, 10, X.shape[1]) for label in (0, 1)])
    groups -= groups.mean(axis=1, keepdims=True)
    groups /= np.linalg.norm(groups, axis=1, keepdims=True)
    signs = np.repeat([1, -1], len(groups) // 2) / (len(groups) // 2)
    scores = []
    for start in range(0, X.shape[1], batch):
        vectors = groups[:, :, start : start + batch].transpose(0, 2, 1) @ groups
        np.arctanh(np.clip(vectors, -0.999999, 0.999999, out=vectors), out=vectors)
        own = np.arange(vectors.shape[1])
        vectors[:, own, start + own] = 0
        gram = vectors.transpose(1, 0, 2) @ vectors.transpose(1, 2, 0)
        lengths = np.einsum("gii->gi", gram)
        distances = np.sqrt(np.maximum(lengths[:, :, None] + lengths[:, None, :] - 2 * gram, 0))
        scores.append(-signs @ distances @ signs)
    return np.concatenate(scores)
