"""CorScor: Dettling, Gabrielson and Parmigiani (2005), Genome Biology 6:R88, equations 1 and 2."""

from typing import Annotated

import numpy as np
from pydantic import Field

from jdebench import correlation_score

INVARIANCES = ("shift", "scale", "sign", "label_swap")


@correlation_score(invariances=INVARIANCES)
def corscor_gap(
    r: np.ndarray,
    r0: np.ndarray,
    r1: np.ndarray,
    *,
    alpha: Annotated[float, Field(ge=0)] = 1.5,  # weight of the overall correlation
) -> np.ndarray:
    """Tight, parallel classes whose offset weakens the overall correlation."""
    return np.abs(r0 + r1 - alpha * r)


@correlation_score(correlation="spearman", invariances=INVARIANCES)
def corscor_onoff(r0: np.ndarray, r1: np.ndarray) -> np.ndarray:
    """A correlation that differs between the classes."""
    return np.abs(r1 - r0)
