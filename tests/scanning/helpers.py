from dataclasses import replace

import numpy as np
import pandas as pd

import jdebench
from jdebench.preprocess.expression import Expression, as_expression

Y = np.repeat([0, 1], 150)


def scan(*data, **options):
    return jdebench.scan(*data, **{"permutations": 0, "threads": 1, "progress": False} | options)


def pair(r0, r1, shift=(0, 0), spread=1, seed=0):
    """Two genes in the samples of Y. `shift` and `spread` apply to class 1."""
    z, r = np.random.default_rng(seed).normal(size=(300, 2)), np.where(Y, r1, r0)
    values = np.column_stack([z[:, 0], r * z[:, 0] + np.sqrt(1 - r**2) * z[:, 1]])
    return values * np.where(Y[:, None], spread, 1) + np.outer(Y, shift)


def with_sheet(values, **columns):
    """An array as a loaded file, with these columns in its sheet."""
    return Expression(replace(as_expression(values).matrix, annotations=pd.DataFrame(columns)), [])
