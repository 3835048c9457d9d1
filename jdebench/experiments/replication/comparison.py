"""Every method in every trial, and the tables of the result."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError
from jdebench.kernels import progress_bar
from jdebench.study.intervals import mean_interval, share_interval

from .schemes import Scheme
from .trial import MEASURES, SHARES, Outcome, run_trial


class Comparison(NamedTuple):
    #: A row for each method and measure.
    estimates: pd.DataFrame
    #: A row for each two methods.
    overlap: pd.DataFrame
    #: A row for each method, measure and trial.
    trials: pd.DataFrame
    #: By method, why it has no result.
    failures: dict[str, str]


def _estimates(scheme: Scheme, outcomes: dict[str, list[Outcome]]) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows, trials = [], []
    for name, results in outcomes.items():
        pairs = min(len(result.best) for result in results)
        for k, measure in enumerate(MEASURES):
            found, chance = np.array([(result.found[k], result.chance[k]) for result in results]).T
            value, error, count = scheme.estimate(found)
            if measure in SHARES:
                # At a share of 0 or 1, a standard error would mean an effective size of 0.
                inside = np.clip(value, 0.5 / pairs, 1 - 0.5 / pairs)
                low, high = share_interval(inside, error, count, pairs / count)
            else:
                low, high = mean_interval(value, error, count)
            row: dict[str, Any] = {"method": name, "measure": measure}
            trials.append(pd.DataFrame(row | {"trial": range(len(found)), "value": found, "chance": chance}))
            row |= {
                "estimate": value,
                "se": error,
                "low": min(float(low), value),
                "high": max(float(high), value),
            }
            for column, values in (("chance", chance), ("excess", found - chance)):
                row |= zip((column, f"{column}_se"), scheme.estimate(values)[:2], strict=True)
            rows.append(row | {"pairs": pairs, "scheme": scheme.name, "replicates": count})
    return pd.DataFrame(rows), pd.concat(trials, ignore_index=True)


def _overlap(scheme: Scheme, outcomes: dict[str, list[Outcome]]) -> pd.DataFrame:
    rows = []
    for a, b in combinations(outcomes, 2):
        both = list(zip(outcomes[a], outcomes[b], strict=True))
        shares = [len(np.intersect1d(x.best, y.best)) / min(len(x.best), len(y.best)) for x, y in both]
        chance = [max(len(x.best), len(y.best)) / max(x.candidates, y.candidates) for x, y in both]
        rows.append((a, b, *scheme.estimate(np.array(shares))[:2], np.mean(chance)))
    return pd.DataFrame(rows, columns=["method_a", "method_b", "estimate", "se", "chance"])


def compare(
    methods: dict[str, PairMethod], scheme: Scheme, *, top: int, permutations: int, progress: bool = False
) -> Comparison:
    """A method that fails in any trial is left out, since the other trials would flatter it."""
    outcomes: dict[str, list[Outcome]] = {name: [] for name in methods}
    failures: dict[str, str] = {}
    with progress_bar(len(scheme), "Replicating", unit="trial", show=progress) as bar:
        for trial in scheme:
            for name in list(outcomes):
                try:
                    outcomes[name].append(run_trial(methods[name], trial, top, permutations))
                except JdebenchError as error:
                    failures[name] = f"On a part of the samples: {error}"
                    del outcomes[name]
            bar.update()
    if not outcomes:
        raise JdebenchError(f"No method could be compared. {next(iter(failures.values()))}")
    estimates, trials = _estimates(scheme, outcomes)
    return Comparison(estimates, _overlap(scheme, outcomes), trials, failures)
