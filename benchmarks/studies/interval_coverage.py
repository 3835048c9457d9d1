"""How often the report's intervals cover the truth, beside plain Student intervals.

Five methods give correlated normal scores to planted and null units. Power is estimated as in a study.
"""

import itertools

import numpy as np
import pandas as pd
from scipy.special import ndtri

from jdebench.evaluation.metrics import ALPHA
from jdebench.study.intervals import difference_interval, mean_interval, share_interval

NULL_UNITS = 100
POWERS = (0.05, 0.5, 0.9, 0.98, 0.999)


def replicate_powers(
    rng: np.random.Generator, count: int, units: int, powers: tuple[float, ...]
) -> np.ndarray:
    """A (count, methods) array of single replicates' power."""

    def scores(n: int) -> np.ndarray:
        shared, own = rng.standard_normal((count, 1, n)), rng.standard_normal((count, len(powers), n))
        return np.sqrt(0.7) * shared + np.sqrt(0.3) * own

    planted = scores(units) + (ndtri(powers) + ndtri(1 - ALPHA))[:, None]
    highest = np.sort(scores(NULL_UNITS))[..., -6:]
    above = (highest[..., None, :] > planted[..., None]).sum(-1)
    return (ALPHA * (NULL_UNITS + 1) - above).clip(0, 1).mean(-1)


def coverage(
    rng: np.random.Generator, population: np.ndarray, units: int, replicates: int, studies: int
) -> dict[str, float]:
    """Studies draw their replicates from `population`, whose mean is then the exact truth."""
    draws = population[rng.integers(len(population), size=(studies, replicates))]
    first, second = np.triu_indices(population.shape[1], 1)
    truth = population.mean(0)

    def estimates(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
        return values.mean(1), values.std(1, ddof=1) / np.sqrt(replicates), replicates

    def covers(interval: tuple[np.ndarray, np.ndarray], value: np.ndarray) -> np.ndarray:
        return (interval[0] <= value) & (value <= interval[1])

    single, paired = estimates(draws), estimates(draws[..., first] - draws[..., second])
    gap, family = truth[first] - truth[second], len(first)
    return {
        "band, worst method": covers(share_interval(*single, units), truth).mean(0).min(),
        "band, Student": covers(mean_interval(*single), truth).mean(0).min(),
        "all differences": covers(difference_interval(*paired, units, family), gap).all(1).mean(),
        "all differences, Student": covers(mean_interval(*paired, family), gap).all(1).mean(),
    }


def main() -> None:
    rng, rows = np.random.default_rng(0), []
    for units, powers in itertools.product((1, 100), (POWERS, (0.5,) * 5, (0.95,) * 5)):
        population = replicate_powers(rng, 10_000, units, powers)
        for replicates in (5, 20, 100):
            design = {"planted": units, "powers": sorted(set(powers)), "replicates": replicates}
            rows.append(design | coverage(rng, population, units, replicates, studies=10_000))
    print(pd.DataFrame(rows).round(3).to_string(index=False))


if __name__ == "__main__":
    main()
