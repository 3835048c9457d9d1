"""The files that jdebench and an outside program pass to each other. Binary files are little-endian.

In:   X.bin           float64, one gene after another
      y.txt           0 or 1, a line for each sample
      pairs.bin       int32, two gene numbers (from 1) for each pair; absent when all pairs are wanted
      parameters.csv  name, type, value; a list takes a row for each item; `seed` is always there
Out:  scores.bin      float64, one for each gene or pair; all pairs go (1,2), (1,3), ..., (2,3), ...
      p_values.bin    optional, in the same order
      seconds.txt     optional: the time of the scoring alone
"""

import csv
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError, UserCodeError
from jdebench.kernels.cohort import Cohort

from .process import last_words

_TYPES = {bool: "logical", int: "number", float: "number", str: "text"}


class Answer(NamedTuple):
    score: np.ndarray
    p_value: np.ndarray | None
    seconds: float | None


def _parameter_rows(name: str, value: Any) -> list[tuple[str, str, Any]]:
    if value is None:
        return [(name, "none", "")]
    items = value if isinstance(value, list | tuple) else [value]
    items = [item.item() if isinstance(item, np.generic) else item for item in items]
    if not all(type(item) in _TYPES for item in items):
        raise JdebenchError(
            f"The parameter {name} is {value!r:.60}, which cannot be passed to a program. "
            "Use a number, text, true or false, or a list of them."
        )
    return [(name, _TYPES[type(item)], item) for item in items] or [(name, "none", "")]


def write_question(
    folder: Path, cohort: Cohort, pairs: np.ndarray | None, parameters: Mapping[str, Any]
) -> None:
    cohort.by_gene.astype("<f8", copy=False).tofile(folder / "X.bin")
    np.savetxt(folder / "y.txt", cohort.y, fmt="%d")
    if pairs is not None:
        (pairs + 1).astype("<i4").tofile(folder / "pairs.bin")
    with (folder / "parameters.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(("name", "type", "value"))
        for name, value in parameters.items():
            writer.writerows(_parameter_rows(name, value))


def _read_numbers(name: str, path: Path, count: int, unit: str) -> np.ndarray:
    if not path.is_file():
        raise UserCodeError(
            f"{name} wrote no {path.name} in the folder given as its last argument.{last_words(path.parent)}"
        )
    if (size := path.stat().st_size) != 8 * count:
        raise UserCodeError(
            f"{name} wrote {size / 8:.12g} values of 8 bytes to {path.name}, but there are {count} {unit}s. "
            f"Write one float64 for each {unit}."
        )
    values = np.fromfile(path, "<f8")
    values[np.isnan(values)] = np.nan  # R's NA is a signalling NaN, which makes NumPy warn
    return values


def _read_seconds(name: str, path: Path) -> float:
    text = path.read_text(errors="replace").strip()
    try:
        if 0 <= (seconds := float(text)) < math.inf:
            return seconds
    except ValueError:
        pass
    raise UserCodeError(f"{name} wrote {text!r:.40} to {path.name}, which must hold one number of seconds.")


def read_answer(name: str, folder: Path, count: int, unit: str) -> Answer:
    p_values, seconds = folder / "p_values.bin", folder / "seconds.txt"
    return Answer(
        _read_numbers(name, folder / "scores.bin", count, unit),
        _read_numbers(name, p_values, count, unit) if p_values.exists() else None,
        _read_seconds(name, seconds) if seconds.exists() else None,
    )
