"""Running a method on a data set.

One pair engine serves studies, scans and permutations. It walks tiles of the pair triangle and hands
each to a reducer (best k, counts above thresholds, each gene's best), so it never holds genes x genes.

A tile may be approximate (float32) within a tolerance that its scorer states. A reducer decides from
the tile only what the tolerance makes certain, and asks the scorer's exact, listed form for the rest.
That is why no result depends on tile size, threads or the machine that ran a tile.
"""

from .base import Inference, Options, Ranked, Run
from .dispatch import run
from .resources import Resources

__all__ = ["Inference", "Options", "Ranked", "Resources", "Run", "run"]
