"""The Wald statistic of the product term in a ridge logistic regression, fitted by Newton's method."""

import numpy as np
from scipy.special import expit

import jdebench


@jdebench.block_score(tolerance=1e-5)
def logistic_product(X, y, penalty=0.1, iterations=25):
    sd = X.std(axis=0)
    z = np.clip((X - X.mean(axis=0)) / np.where(sd > 0, sd, 1), -5, 5).T
    ridge = np.diag([0, penalty, penalty, penalty])

    def listed(a, b):
        design = np.stack([np.ones_like(z[a]), z[a], z[b], z[a] * z[b]], axis=2)
        beta = np.zeros((len(a), 4, 1))
        for _ in range(iterations):
            p = expit(design @ beta)
            information = design.transpose(0, 2, 1) @ (design * np.maximum(p * (1 - p), 1e-6)) + ridge
            step = np.linalg.solve(information, design.transpose(0, 2, 1) @ (y[:, None] - p) - ridge @ beta)
            beta += np.clip(step, -2, 2)
            if np.abs(step).max() < 1e-7:
                break
        return np.abs(beta[:, 3, 0]) / np.sqrt(np.linalg.inv(information)[:, 3, 3])

    return listed
