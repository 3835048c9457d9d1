"""Whether a pair differs between the classes in the same direction in a second cohort.

A score has no sign, so the direction is that of the pair's pattern in the first cohort:

    a change of correlation        the sign of r1 - r0
    a gap or a substitution        the sign of the shift in their difference or sum, and of their correlation
    a slope that differs           the sign of spread_a - spread_b, and of their correlation
    one gene's shift or spread     its sign

A pair with no clear pattern is taken as a change if that is the larger part, and otherwise as a gap.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .describe import GAP, NO_CHANGE, ONE_SHIFT, ONE_SPREAD, SLOPE, SUBSTITUTION, UNCLEAR

Description: TypeAlias = pd.DataFrame | Mapping[str, Any]


def _column(description: Description, name: str) -> np.ndarray:
    """NaN if it is absent, as the spreads are from a table of version 0.1.0."""
    return np.asarray(description.get(name, np.full(len(description["r0"]), np.nan)), float)


def same_direction(first: Description, second: Description) -> np.ndarray:
    """1 where a pair goes the same way in both cohorts, 0 where not, and NaN where that cannot be told.

    Both hold the columns of `describe_pairs`, with the pairs, their two genes and the classes in one order.
    Where the classes of the second cohort do not differ, up to half of the pairs agree by chance.
    """
    r0, r1, effect_a, effect_b, spread_a, spread_b = (
        np.array([_column(first, name), _column(second, name)])
        for name in ("r0", "r1", "effect_a", "effect_b", "spread_a", "spread_b")
    )
    pattern, correlated = np.asarray(first["pattern"], dtype="O"), np.sign(r0 + r1)

    def has(*patterns: str) -> np.ndarray:
        return np.isin(pattern, patterns)

    def of_stronger_gene(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.where(np.abs(a[0]) >= np.abs(b[0]), a, b)

    changed = ~has(*NO_CHANGE) | (has(UNCLEAR) & (_column(first, "correlation_share") > 0.5))
    axis = np.select([has(GAP), has(SUBSTITUTION)], [1, -1], correlated[0])
    with np.errstate(invalid="ignore"):
        differences = [
            (changed, r1 - r0),
            (has(SLOPE), spread_a - spread_b),
            (has(ONE_SHIFT), of_stronger_gene(effect_a, effect_b)),
            (has(ONE_SPREAD), of_stronger_gene(spread_a, spread_b)),
        ]
        holds, values = zip(*differences, strict=True)
        signs = np.sign(np.select(holds, values, effect_a - axis * effect_b))
    agreement = np.maximum(signs[0] * signs[1], 0)
    return agreement * np.where(has(GAP, SUBSTITUTION, SLOPE), correlated[0] == correlated[1], 1)
