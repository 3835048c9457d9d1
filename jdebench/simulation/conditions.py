"""Conditions of real studies, as options on any simulator.

They apply in the order of the fields below. Each has its own random stream, so at one seed the data under a
condition is the clean data, distorted. The null pairs that set the threshold for power go through the same
distortion, with the same outlying arrays, batches and factors.
"""

from dataclasses import asdict, dataclass, fields, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from jdebench.contracts.component import checked
from jdebench.contracts.pair_pattern import PairPattern
from jdebench.contracts.simulator import Dataset, InputFile, Simulator, check_size
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import generator
from jdebench.preprocess import Transform

from . import distortions
from .cells import as_cells, draw_donors
from .decoys import KINDS, decoy_pairs, draw_decoys
from .real_matrix import RealMatrix, read_real_matrix

Fraction = Annotated[float, Field(ge=0, lt=1)]
Size = Annotated[float, Field(ge=0, le=100)]
Factor = Annotated[float, Field(gt=0, le=1000)]
Count = Annotated[int, Field(ge=0)]

#: The settings that matter only with one of these switches.
SWITCHES = {
    **dict.fromkeys(("plant_transform", "plant_floor", "plant_max_tied"), ("plant_into",)),
    "background_factors": ("background",),
    "batch_confounding": ("batch_shift", "batch_correlation"),
    **dict.fromkeys(("decoy_shift", "decoy_scale", "decoy_correlation"), ("decoys",)),
    **dict.fromkeys(("cell_noise", "cell_spread"), ("cells",)),
    "outlier_scale": ("outliers",),
    **dict.fromkeys(("count_signal", "count_dispersion", "count_depth_spread", "count_scale"), ("counts",)),
}


@dataclass(frozen=True, kw_only=True)
class Conditions:
    #: An expression matrix whose genes replace the simulator's noise, and lend their values to its pairs.
    plant_into: InputFile | None = None
    #: The transform of that matrix, as in a scan.
    plant_transform: Transform = "auto"
    #: Its floor, as in a scan.
    plant_floor: float | None = None
    #: A gene takes a planted or null pair only if at most this share of its values are equal.
    plant_max_tied: Annotated[float, Field(gt=0, le=1)] = 0.2
    #: Share of each gene's variance that comes from factors common to all genes.
    background: Fraction = 0.0
    #: The number of those factors.
    background_factors: Annotated[int, Field(ge=1, le=100)] = 5
    #: Standard deviation of each gene's shift between two batches.
    batch_shift: Size = 0.0
    #: Size of the correlation that one batch adds between all genes.
    batch_correlation: Fraction = 0.0
    #: 0 balances the batches over the classes; near 1, batch and class coincide.
    batch_confounding: Fraction = 0.6
    #: Decoy pairs of each kind. The conditions above are not applied to them.
    decoys: Count = 0
    #: How far both genes of a shift decoy move in class 1, in standard deviations.
    decoy_shift: Size = 1.0
    #: How many times as spread both genes of a variance decoy are in class 1.
    decoy_scale: Factor = 2.0
    #: The correlation of a correlated decoy, in both classes.
    decoy_correlation: Fraction = 0.9
    #: Each sample becomes a donor with this many cells on average.
    cells: Annotated[int, Field(ge=1, le=100_000)] | None = None
    #: Share of each gene's variance that is a cell's own.
    cell_noise: Fraction = 0.5
    #: Standard deviation of the log number of a donor's cells.
    cell_spread: Annotated[float, Field(ge=0, le=2)] = 0.5
    #: Degrees of freedom of Student's t.
    heavy_tails: Annotated[float, Field(gt=2)] | None = None
    #: Number of outlying arrays.
    outliers: Count = 0
    #: How many times as far from its mean each gene lies in those arrays.
    outlier_scale: Factor = 5.0
    #: Count of the median gene at the median depth.
    counts: Annotated[float, Field(gt=0, le=1e7)] | None = None
    #: Standard deviation of the log mean count that the simulated gene accounts for.
    count_signal: Annotated[float, Field(gt=0, le=3)] = 0.5
    #: The negative binomial dispersion.
    count_dispersion: Annotated[float, Field(ge=0, le=10)] = 0.05
    #: Standard deviation of the log sequencing depth.
    count_depth_spread: Annotated[float, Field(ge=0, le=2)] = 0.5
    #: What methods see: log2(1 + count / depth), or the counts themselves.
    count_scale: Literal["log", "raw"] = "log"

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        ranges = {field.name: field.type for field in fields(cls)}
        return cls(**{key: checked(key, value, ranges[key]) for key, value in values.items()})

    def changed(self) -> dict[str, Any]:
        defaults = asdict(Conditions())
        return {key: value for key, value in asdict(self).items() if value != defaults[key]}

    def check_fit(self, simulator: Simulator) -> None:
        """Refuse before any draw what the simulator's settings already rule out."""
        settings = simulator.resolved
        sizes = [settings.get(key) for key in ("n0", "n1", "genes")]
        if all(isinstance(size, int) for size in sizes):
            apart = (
                2 * settings["nulls"]
                if isinstance(simulator, PairPattern) and settings["mode"] == "all"
                else 0
            )
            self._check_shape(settings["n0"] + settings["n1"], settings["genes"] + apart, simulator.level)
            if self.plant_into and isinstance(simulator, PairPattern):
                hosts = 2 * (settings["planted"] + settings["nulls"] + len(KINDS) * self.decoys)
                self._real_matrix().check_untied(settings["genes"] + apart, hosts, self.plant_max_tied)
        elif self.plant_into:
            self._real_matrix()

    def _check_shape(self, samples: int, genes: int, level: str | None) -> None:
        genes += 2 * len(KINDS) * self.decoys
        check_size(samples * (self.cells or 1), genes)
        if 2 * self.outliers >= samples:
            raise JdebenchError(
                f"outliers is {self.outliers} of {samples} samples. Keep it below half of them."
            )
        if self.plant_into and level == "gene":
            raise JdebenchError(
                "plant_into takes a pair pattern. To plant a set of genes, use simu3 with base=PATH."
            )
        if self.plant_into:
            self._real_matrix().check_holds(samples, genes)

    def _real_matrix(self) -> RealMatrix:
        assert self.plant_into
        return read_real_matrix(self.plant_into, "plant", self.plant_transform, self.plant_floor)

    def _planted(
        self, rng: np.random.Generator, data: Dataset, X: np.ndarray
    ) -> tuple[np.ndarray, tuple[str, ...]]:
        """Real genes replace the declared noise. Any other gene keeps its ranks, on a real gene's values."""
        matrix, modelled = self._real_matrix(), np.ones(X.shape[1], bool)
        modelled[data.noise_genes] = False
        for columns in (
            data.true_genes,
            data.true_pairs,
            data.null_pairs,
            data.side_effect_pairs,
            data.decoy_genes,
        ):
            modelled[columns] = True
        real = matrix.untied_subset(rng, len(X), modelled, self.plant_max_tied)
        real[:, modelled] = distortions.on_real_values(X[:, modelled], real[:, modelled])
        notes = (*matrix.notes, matrix.untied_note(self.plant_max_tied))
        if modelled.all():
            notes += (
                "The simulator declares no noise_genes, so plant_into kept its correlations and took only "
                "each gene's distribution from the real matrix.",
            )
        return real, notes

    def _in_cells(self, data: Dataset, X: np.ndarray, seed: int) -> tuple[Dataset, np.ndarray]:
        if data.unit is not None:
            raise JdebenchError("This simulator has units of its own. Leave out cells.")
        assert self.cells
        rng = generator(seed, "cells")
        donor = draw_donors(rng, *X.shape, cells=self.cells, spread=self.cell_spread)
        batch = None if data.batch is None else data.batch[donor]
        return replace(data, y=data.y[donor], batch=batch, unit=donor), as_cells(
            rng, X, donor, noise=self.cell_noise
        )

    def _measured(self, X: np.ndarray, seed: int) -> np.ndarray:
        if self.heavy_tails:
            X = distortions.with_heavy_tails(generator(seed, "heavy_tails"), X, degrees=self.heavy_tails)
        if self.outliers:
            rng = generator(seed, "outliers")
            X = distortions.with_outlying_arrays(rng, X, arrays=self.outliers, scale=self.outlier_scale)
        if self.counts:
            X = distortions.as_counts(
                generator(seed, "counts"),
                X,
                median=self.counts,
                signal=self.count_signal,
                dispersion=self.count_dispersion,
                depth_spread=self.count_depth_spread,
                raw=self.count_scale == "raw",
            )
        return X

    def apply(self, data: Dataset, seed: int) -> Dataset:
        if not self.changed():
            return data
        # One matrix goes through: the data, then the matched null that stands apart, then the decoys.
        X = data.X if data.matched_null is None else np.hstack([data.X, data.matched_null.X])
        own, modelled = data.X.shape[1], X.shape[1]
        self._check_shape(len(X), modelled, data.level)
        decoys = draw_decoys(
            generator(seed, "decoys"),
            data.y,
            self.decoys,
            shift=self.decoy_shift,
            scale=self.decoy_scale,
            correlation=self.decoy_correlation,
        )
        if self.plant_into:
            X, notes = self._planted(generator(seed, "plant_into"), data, np.hstack([X, decoys]))
            X, decoys = np.hsplit(X, [modelled])
            data = replace(data, notes=data.notes + notes)
        if self.background:
            rng = generator(seed, "background")
            X = distortions.with_background(rng, X, share=self.background, factors=self.background_factors)
        if self.batch_shift or self.batch_correlation:
            rng = generator(seed, "batch")
            if data.batch is not None:
                raise JdebenchError(
                    "This simulator has batches of its own. Leave out batch_shift and batch_correlation."
                )
            batch = distortions.confounded_batches(rng, data.y, confounding=self.batch_confounding)
            X = distortions.with_batch_effect(
                rng, X, batch, shift=self.batch_shift, correlation=self.batch_correlation
            )
            data = replace(data, batch=batch)
        X = np.hstack([X, decoys])
        if self.cells:
            data, X = self._in_cells(data, X, seed)
        X, apart, decoys = np.hsplit(self._measured(X, seed), [own, modelled])
        if data.matched_null is not None:
            rows: dict[str, Any] = {"y": data.y, "unit": data.unit} if self.cells else {}
            matched = replace(data.matched_null, X=apart.copy(), batch=data.batch, **rows)
            data = replace(data, matched_null=matched)
        data = replace(data, X=np.hstack([X, decoys]))
        return _with_decoys(data, decoy_pairs(self.decoys, own), seed) if self.decoys else data


def _with_decoys(data: Dataset, added: dict[str, np.ndarray], seed: int) -> Dataset:
    merged = {
        kind: np.concatenate([data.decoys.get(kind, pairs[:0]), pairs]) for kind, pairs in added.items()
    }
    return replace(data, decoys={**data.decoys, **merged}).shuffled(generator(seed, "decoy columns"))


CONDITION_NAMES = frozenset(field.name for field in fields(Conditions))
