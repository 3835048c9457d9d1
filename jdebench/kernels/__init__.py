"""Helpers for writing fast methods. The built-in methods use these and nothing else of jdebench's insides."""

from jdebench.core.progress import progress_bar

from . import vector_math
from .class_moments import clipped, dot, listed_dots, pooled_ranks, ranks_within, standardise
from .cohort import Cohort, MaxTied
from .jit import REORDER_SUMS, kernel
from .robust import normal_scores
from .threads import fold_in_threads, map_in_threads

__all__ = [
    "REORDER_SUMS",
    "Cohort",
    "MaxTied",
    "clipped",
    "dot",
    "fold_in_threads",
    "kernel",
    "listed_dots",
    "map_in_threads",
    "normal_scores",
    "pooled_ranks",
    "progress_bar",
    "ranks_within",
    "standardise",
    "vector_math",
]
