"""The layout of a table's columns as text."""

import re

import pandas as pd


def holds_numbers(cells: pd.DataFrame) -> list[bool]:
    """For each column of text, whether it reads as numbers and so aligns right."""
    number = re.compile(r"[-+<>]?\.?\d[\d.,e+%-]*( ?[(\[].*)?[*!† ]*\Z")
    return [any(map(number.match, column)) for _, column in cells.items()]


def column_blocks(cells: pd.DataFrame, room: int, widest: int = 1000) -> list[list[int]]:
    """Column positions, in blocks of about `room` characters. Each repeats the names that start a row."""
    widths = [2 + min(widest, max(map(len, [name, *column]))) for name, column in cells.items()]
    n_names = next((j for j, numeric in enumerate(holds_numbers(cells)) if numeric), len(widths))
    names = list(range(min(len(widths), max(1, n_names))))
    while len(names) > 1 and sum(widths[: len(names)]) > room / 2:
        names.pop()
    blocks = [names.copy()]
    for j in range(len(names), len(widths)):
        if len(blocks[-1]) > len(names) and sum(widths[k] for k in blocks[-1]) + widths[j] - 2 > room:
            blocks.append(names.copy())
        blocks[-1].append(j)
    return blocks


def as_text(cells: pd.DataFrame) -> str:
    """Aligned columns for a terminal."""
    rows = [
        [re.sub(r"[\s\x00-\x1f]", " ", cell) for cell in row] for row in [cells.columns, *cells.to_numpy()]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligners = [str.rjust if right else str.ljust for right in holds_numbers(cells)]
    return "\n".join(
        "  ".join(
            align(cell, width) for cell, width, align in zip(row, widths, aligners, strict=True)
        ).rstrip()
        for row in rows
    )
