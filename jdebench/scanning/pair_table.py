"""The table of some ranked pairs: their names, their description, and whether they replicate."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.engine.pair_inference import passes
from jdebench.preprocess.prepare import Prepared

from .describe import describe_pairs
from .direction import same_direction
from .origin import Origin

#: The columns of a second cohort's table. The second needs a test.
REPLICATION = ("same_direction", "replicates")


def pair_table(
    run: engine.Run, data: Prepared, origin: Origin, pairs: np.ndarray, numbers: Mapping[str, np.ndarray]
) -> pd.DataFrame:
    """`numbers` holds the score and any error rates. The description is of the values as scored."""
    names = data.genes.to_numpy()[pairs]
    described = describe_pairs(run.cohort, pairs, names, data.class_names, run.method.correlation)
    table = pd.DataFrame({"gene_a": names[:, 0], "gene_b": names[:, 1], **numbers, **described}, copy=False)
    if origin.earlier is not None and len(pairs):
        earlier = origin.earlier.reindex(pd.MultiIndex.from_arrays(pairs.T))
        table["same_direction"] = pd.array(same_direction(earlier, described), "boolean")
        if "fdr" in table:
            table["replicates"] = table["same_direction"] & passes(numbers["fdr"], run.fdr)
    return table
