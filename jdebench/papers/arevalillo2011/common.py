"""What the analyses of Arevalillo and Navarro 2011 share: their data sets, and the block search's output."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from jdebench.contracts.catalog import load_method
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import derive_seed
from jdebench.engine.pair_run import PairRun
from jdebench.report import style
from jdebench.report.section import Plot
from jdebench.simulation.simulate import simulate
from jdebench.study.planning.variants import configured_methods


def pair_in_noise(pattern: str, size: int, genes: int, *coordinates: object) -> tuple[np.ndarray, np.ndarray]:
    """X and y, with the planted pair in the first two columns and independent N(0,1) genes after it."""
    seed = derive_seed(pattern, *coordinates)
    data = simulate(pattern, seed, n0=size, n1=size, mode="all", planted=1, genes=genes)
    noise = np.setdiff1d(np.arange(genes), data.true_pairs[0])
    return data.X[:, [*data.true_pairs[0], *noise]], data.y


def block_search(config: Mapping[str, Any], name: str, **settings: Any) -> PairMethod:
    """The method `name` with its `params`, whether or not it is among `methods`."""
    method = configured_methods({**config, "methods": [name], "add_methods": []}).popitem()[1]
    if not getattr(method, "search", False) or "block_size" not in method.parameters:
        raise JdebenchError(
            f"search is {name}, which is not a block search. Name one that ranks block pairs."
        )
    return cast(PairMethod, load_method(method, **settings))


def union_of(search: PairRun, place: int) -> np.ndarray:
    """The genes of the pair of blocks at `place` (from 0) in a search's ranking."""
    ranking = search.details["block_pairs"]
    if place >= len(ranking["rank"]):
        raise JdebenchError("The genes fill only one block. Use more genes, or a smaller block_size.")
    return np.array(ranking["genes_a"][place] + ranking["genes_b"][place])


def pair_errors(search: PairRun, genes: np.ndarray) -> np.ndarray:
    """The error of each two of `genes`, NaN on the diagonal."""
    pairs = np.stack(np.meshgrid(genes, genes), axis=-1).reshape(-1, 2)
    return 1 - search.score(pairs).reshape(len(genes), len(genes))


def heat_matrices(name: str, panels: Sequence[tuple[str, Sequence[str], np.ndarray]], caption: str) -> Plot:
    """One matrix of errors for each (title, gene names, errors); dark red is a low error, as in the paper."""
    columns = 2 if len(panels) == 4 else 3
    with style.new_panels(len(panels), columns, each=(2.1, 2.2), margin=0.7) as (figure, axes):
        for panel, (title, genes, errors) in zip(axes, panels, strict=True):
            image = panel.imshow(errors, cmap="YlOrRd_r", vmin=0, vmax=0.6)
            panel.set_xticks(range(len(genes)), genes, rotation=90, fontsize=6)
            panel.set_yticks(range(len(genes)), genes, fontsize=6)
            panel.set_title(title)
        figure.colorbar(image, ax=axes, label="Cross-validated error", extend="max", shrink=0.6, aspect=30)
    return Plot(name, figure, caption)
