"""Which panel goes where: a sweep of two keys is a grid with a key on each side, and anything else wraps."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

#: For each key that may set panels apart, a phrase that gives its value.
Facets = Mapping[str, str]
#: A grid may have this share of its cells empty.
_MOST_EMPTY = 0.25


class Cell(NamedTuple):
    #: Its position in the list of facets.
    panel: int
    title: str


class Grid(NamedTuple):
    rows: list[list[Cell | None]]
    #: Empty where panels wrap. Otherwise a cell's title is that of its column.
    row_titles: list[str]


def evenly(count: int, most: int) -> list[int]:
    return [int(place) for place in np.linspace(0, count - 1, min(count, most)).round()]


def varying_keys(facets: Sequence[Facets]) -> list[str]:
    keys = dict.fromkeys(key for one in facets for key in one)
    return [key for key in keys if len({one.get(key) for one in facets}) > 1]


def title(facets: Facets, keys: Sequence[str]) -> str:
    return ", ".join(facets[key] for key in keys if key in facets)


def _two_way(facets: Sequence[Facets], across: str, most: int) -> Grid | None:
    """The grid with this key across and all others down, if it is nearly full."""
    keys = varying_keys(facets)
    if any(key not in one for one in facets for key in keys):
        return None
    # A key that follows from this one, as n1 may from n0, goes with it.
    tied = [
        key
        for key in keys
        if len({(one[across], one[key]) for one in facets}) == len({one[across] for one in facets})
    ]
    others = [key for key in keys if key not in tied]
    places = {(title(one, others), title(one, tied)): panel for panel, one in enumerate(facets)}
    rows, columns = (list(dict.fromkeys(place[side] for place in places)) for side in (0, 1))
    if not others or len(places) < max(len(facets), (1 - _MOST_EMPTY) * len(rows) * len(columns)):
        return None
    across_count = min(len(columns), max(math.isqrt(most), most // len(rows)))
    columns = [columns[place] for place in evenly(len(columns), across_count)]
    rows = [rows[place] for place in evenly(len(rows), most // across_count)]
    cells = [
        [Cell(places[row, name], name) if (row, name) in places else None for name in columns] for row in rows
    ]
    return Grid(cells, rows)


def _wrapped(facets: Sequence[Facets], most_columns: int, most: int) -> Grid:
    keys = varying_keys(facets) or list(facets[0])
    cells: list[Cell | None] = [
        Cell(panel, title(facets[panel], keys)) for panel in evenly(len(facets), most)
    ]
    columns = math.ceil(len(cells) / math.ceil(len(cells) / most_columns))
    cells += [None] * (-len(cells) % columns)
    return Grid([cells[start : start + columns] for start in range(0, len(cells), columns)], [])


def _series_length(facets: Sequence[Facets]) -> int:
    """The panels for each value of the first key, as for each simulator, or 0 if their numbers differ."""
    first = varying_keys(facets)[:1]
    lengths = {len(list(run)) for _, run in itertools.groupby(title(one, first) for one in facets)}
    return lengths.pop() if first and len(lengths) == 1 else 0


def arrange(facets: Sequence[Facets], room: float, least: float, most: int) -> Grid:
    """`room` is the width for all panels, and `least` that of one whose title wraps, in the same unit.

    Of more than `most` panels, an evenly spaced choice is kept.
    """
    grids = [grid for key in reversed(varying_keys(facets)) if (grid := _two_way(facets, key, most))]
    # The titles of a grid are short, so its panels can be narrower. Keeping it a grid is worth still more.
    for share in (0.85, 0.6):
        if fitting := [grid for grid in grids if len(grid.rows[0]) * share * least <= room]:
            return max(fitting, key=lambda grid: len(grid.rows[0]))
    # Simulators that are swept over values of their own still get a row each.
    if len(facets) <= most and 2 < (length := _series_length(facets)) <= room / (0.85 * least):
        return _wrapped(facets, length, most)
    return _wrapped(facets, max(1, int(room / least)), most)
