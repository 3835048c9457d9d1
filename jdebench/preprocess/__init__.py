"""From a matrix as it was read to the data that a method scores."""

from typing import Literal

# Here, so that a simulator can name it without importing pandas.
Transform = Literal["auto", "none", "log2", "log10", "log2p1", "logcpm"]
"""The annotation of a parameter that names a transform, as `--transform` does."""
