"""Matching a matrix's samples to a sheet's rows by name, which also tells the matrix's orientation."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted, first_few, folded

from .layouts import Layout

_NAME_HEADERS = ("sample", "samples", "sampleid", "samplename", "id", "name")
_LONGEST_NAME, _FAR_LONGER = 500, 100
_TCGA_TYPE = re.compile(r"TCGA\W\w\w\W\w{4}\W(\d\d)", re.IGNORECASE)


class Match(NamedTuple):
    layout: Layout
    column: int
    #: The sheet's row for each sample of the layout, or -1.
    rows: np.ndarray
    #: Larger is likelier.
    merit: tuple[int, bool, bool, float]
    exact: bool


def _loose(name: str) -> str:
    """The same for a name, for what R's make.names makes of it, and for another letter case."""
    return re.sub(r"[\W_]", ".", re.sub(r"^x(?=\d)", "", folded(name)))


def _without_endings(names: list[str]) -> Iterator[list[str]]:
    """The names without an ending that all of them share, such as ".bam", and without their folders."""
    for texts in (names, [re.split(r"[/\\]", name)[-1] for name in names]):
        shared = os.path.commonprefix([text[::-1] for text in texts])[::-1]  # noqa: RUF071
        for start in range(len(shared), -1, -1):
            # A digit is part of a number, which must not be cut.
            if not shared[start : start + 1].isdigit():
                yield [text[: len(text) - len(shared) + start] for text in texts]


def _rows_of(samples: list[str], listed: list[str]) -> np.ndarray:
    rows = {name: row for row, name in enumerate(listed) if name}
    return np.array([rows.get(name, -1) for name in samples], np.intp)


def _distinct(rows: np.ndarray) -> int:
    return len(np.unique(rows[rows >= 0]))


def _spellings(names: list[str]) -> list[tuple[list[str], set[str]]]:
    """Loose spellings of the names, whole and then cut, that make no two of them equal."""
    cuts = dict.fromkeys(map(tuple, [names, *_without_endings(names)]))
    loose, size = (list(map(_loose, cut)) for cut in cuts), len(set(names))
    return [(spelling, distinct) for spelling in loose if len(distinct := set(spelling)) == size]


def _loosely(
    samples: list[tuple[list[str], set[str]]], listed: list[tuple[list[str], set[str]]]
) -> np.ndarray | None:
    """A match between `_spellings`, of which at most one is cut. It must fit most names."""
    for ours, theirs in [*product(samples, listed[:1]), *product(samples[:1], listed[1:])]:
        if 2 * len(ours[1] & theirs[1]) > min(len(ours[1]), len(theirs[1])):
            return _rows_of(ours[0], theirs[0])
    return None


def _titles_names(title: object) -> bool:
    return re.sub(r"[\W_]", "", str(title).casefold()) in _NAME_HEADERS


def _may_name(layout: Layout, sheet: pd.DataFrame, column: int, first: int) -> bool:
    """Ages or days of survival would match genes that are named by numbers, so a later column may not."""
    if column == first or len(layout.samples) <= _FAR_LONGER * len(sheet):
        return True
    numbers = pd.to_numeric(sheet.iloc[:, column], errors="coerce")
    return _titles_names(sheet.columns[column]) or 2 * numbers.count() <= len(sheet)


def _words(name: str) -> str:
    return re.sub(r"[\W_]+", ".", folded(name)).strip(".")


def _held(long: str, short: Mapping[str, list[int]]) -> dict[int, str]:
    """The short names that stand in a long one as whole words, each with the text around it."""
    text = _words(long)[:_LONGEST_NAME]
    # R puts an X before a digit, and a letter may follow a number, as in a barcode's 01A.
    starts = [found.end() for found in re.finditer(r"^x(?=\d)|\.", text)]
    ends = [found.start() for found in re.finditer(r"\.|$|(?<=\d)(?=[a-z])", text)]
    spans = [(a, b) for a in (0, *starts) for b in ends if a < b and text[a:b] in short]
    longest = [(a, b) for a, b in spans if sum(c <= a and b <= d for c, d in spans) == 1]
    return {i: f"{text[:a]}*{text[b:]}" for a, b in longest for i in short[text[a:b]]}


class _Runs(NamedTuple):
    """Names, the runs of letters and of digits in each, and how many names have each run."""

    names: list[str]
    of_each: list[set[str]]
    counts: Counter[str]

    @classmethod
    def of(cls, names: list[str]) -> "_Runs":
        runs = [set(re.findall(r"[^\W\d_]+|\d+", folded(name))) for name in names]
        return cls(names, runs, Counter(chain.from_iterable(runs)))


def _inside(long: _Runs, short: _Runs, numbers: bool) -> list[tuple[int, int]]:
    """Positions of each long name and each short one within it. `numbers` lets a small one be a name."""
    # A name stands only within one that has all its runs. That spares trying every gene.
    fitting = [j for j, runs in enumerate(short.of_each) if runs and runs <= long.counts.keys()]
    fewer = min(len(long.names), len(short.names))
    if 2 * len(fitting) <= fewer:
        return []
    rarest = {min(short.of_each[j], key=long.counts.__getitem__) for j in fitting}
    places: dict[str, list[int]] = {}
    for j in fitting:
        places.setdefault(_words(short.names[j]), []).append(j)
    held = {i: _held(long.names[i], places) for i, runs in enumerate(long.of_each) if runs & rarest}
    small = sum(word.isdecimal() and len(word) < 4 for word in places)
    if 2 * small > len(places):
        # Such a number is as likely a lane or a replicate, unless all else in the names is the same.
        around = Counter(text for found in held.values() for text in found.values())
        usual = {text for text, count in around.items() if numbers and 2 * count > fewer}
        held = {i: {j: text for j, text in found.items() if text in usual} for i, found in held.items()}
    return [(i, j) for i, found in held.items() for j in found]


def _matches_inside(layouts: Sequence[Layout], sheet: pd.DataFrame, columns: list[int]) -> list[Match]:
    """Matches where one side's names stand within the other's, as in paths and barcodes."""
    found, doubts = [], []
    splits = [_Runs.of(layout.samples) for layout in layouts]
    for column, (layout, split) in product(columns, zip(layouts, splits, strict=True)):
        if not _may_name(layout, sheet, column, columns[0]):
            continue
        listed, titled = sheet.iloc[:, column].tolist(), _titles_names(sheet.columns[column])
        samples, in_sheet = layout.samples, _Runs.of(listed)
        for links in (
            _inside(split, in_sheet, titled),
            [link[::-1] for link in _inside(in_sheet, split, True)],
        ):
            ours, theirs = Counter(i for i, _ in links), Counter(j for _, j in links)
            if 2 * min(len(ours), len(theirs)) <= min(len(samples), len(listed)):
                continue
            if doubtful := [(i, j) for i, j in links if ours[i] > 1 or theirs[j] > 1]:
                doubts.append(_doubt(layout, listed, links, *doubtful[0]))
                continue
            rows = np.full(len(samples), -1)
            rows[list(ours)] = list(theirs)
            found.append(
                Match(layout, column, rows, (len(links), False, titled, len(links) / len(rows)), False)
            )
    if doubts and not found:
        raise doubts[0]
    return found


def _doubt(
    layout: Layout, listed: list[str], links: list[tuple[int, int]], sample: int, row: int
) -> JdebenchError:
    if len(samples := [repr(layout.samples[i]) for i, j in links if j == row]) > 1:
        return JdebenchError(
            f"The sheet's {listed[row]!r} fits {len(samples)} names in {layout.source}: "
            f"{first_few(samples)}. Write the full names in the sheet, or keep one kind with "
            "--sample-filter=TEXT, where only their names hold TEXT."
        )
    return JdebenchError(
        f"{layout.samples[sample]!r} in {layout.source} fits several rows of the sheet: "
        f"{first_few(repr(listed[j]) for i, j in links if i == sample)}. Give the sheet one row for each "
        "sample, under the matrix's name for it."
    )


def _matches(layouts: Sequence[Layout], sheet: pd.DataFrame, columns: list[int], exact: bool) -> list[Match]:
    found = []
    spellings = [[] if exact else _spellings(layout.samples) for layout in layouts]
    for column in columns:
        listed, titled = sheet.iloc[:, column].tolist(), _titles_names(sheet.columns[column])
        theirs = [] if exact else _spellings(listed)
        for layout, ours in zip(layouts, spellings, strict=True):
            if not _may_name(layout, sheet, column, columns[0]):
                continue
            rows = _rows_of(layout.samples, listed) if exact else _loosely(ours, theirs)
            if rows is not None and (count := _distinct(rows)):
                found.append(Match(layout, column, rows, (count, exact, titled, count / len(rows)), exact))
    return found


def _fits_all(found: list[Match], sheet: pd.DataFrame) -> bool:
    return any(match.merit[0] == min(len(sheet), len(match.rows)) for match in found)


def _fits_most(found: list[Match], sheet: pd.DataFrame) -> bool:
    return any(2 * match.merit[0] > min(len(sheet), len(match.rows)) for match in found)


def _best_match(layouts: Sequence[Layout], sheet: pd.DataFrame, columns: list[int], source: object) -> Match:
    found = _matches(layouts, sheet, columns, exact=True)
    named = [one for one in layouts if one.has_sample_names and 2 * len(set(one.samples)) > len(one.samples)]
    # Respelling is slow, so a side that is far longer than the sheet, usually the genes, comes last.
    near = [one for one in named if len(one.samples) <= _FAR_LONGER * len(sheet)]
    for group in (near, [one for one in named if len(one.samples) > _FAR_LONGER * len(sheet)]):
        if not _fits_most(found, sheet) or (group is near and not _fits_all(found, sheet)):
            found += _matches(group, sheet, columns, exact=False)
        if not _fits_most(found, sheet):
            found += _matches_inside(group, sheet, columns)
    if not found:
        sides = dict.fromkeys(first_few(layout.samples, 3) for layout in layouts[:3])
        raise JdebenchError(
            f"No sample of {source} is named in {layouts[0].source}. The sheet has "
            f"{first_few(sheet.iloc[:, columns[0]], 3)}; the matrix has {'; or '.join(sides)}. "
            "Samples are matched by name, never by position: make the names agree."
        )
    best = max(found, key=lambda match: match.merit)
    for rival in found:
        if rival.merit != best.merit:
            continue
        if rival.layout.source != best.layout.source:
            raise JdebenchError(
                f"Both {best.layout.source} and {rival.layout.source} fit. Choose with --worksheet."
            )
        if rival.layout.genes_in != best.layout.genes_in:
            raise JdebenchError(
                f"The names of {source} fit both the rows and the columns of {best.layout.source}. "
                "Say which with --genes-in rows or --genes-in columns."
            )
        if not np.array_equal(rival.rows, best.rows):
            names = " and ".join(repr(sheet.columns[match.column]) for match in (best, rival))
            raise JdebenchError(f"In {source}, both {names} name the samples. Choose with --sample-column.")
    return best


def match_samples(
    layouts: Sequence[Layout],
    sheet: pd.DataFrame,
    name_column: int | None,
    source: object,
    notes: list[str],
    *,
    drop_unmatched: bool = False,
) -> tuple[Layout, np.ndarray, pd.DataFrame]:
    """The reading that fits the sheet, the positions of its listed samples, and their rows of the sheet."""
    columns = [i for i in range(sheet.shape[1]) if 2 * sheet.iloc[:, i].nunique() > len(sheet)] or [0]
    layout, column, rows, _, exact = _best_match(
        layouts, sheet, columns if name_column is None else [name_column], source
    )
    listed, chosen = sheet.iloc[:, column].tolist(), np.flatnonzero(rows >= 0)
    matched = {listed[row] for row in rows[chosen]}
    if repeated := [name for name, count in Counter(listed).items() if count > 1 and name in matched]:
        raise JdebenchError(
            f"{source} has differing rows for sample {first_few(repeated)}. Keep one row for each."
        )
    unlisted = [name or "(unnamed)" for name, row in zip(layout.samples, rows, strict=True) if row < 0]
    remark = (sheet != "").sum(axis=1).to_numpy() < 2
    absent = [
        name or "(unnamed)" for row, name in enumerate(listed) if name not in matched and not remark[row]
    ]
    if unreadable := [layout.wordy[name] for name in absent if name in layout.wordy]:
        raise JdebenchError(
            f"In {layout.source}, the value of {unreadable[0]}, which is not a number. Correct it, or "
            "write NA if it is missing."
        )
    if sheet.columns[column] in unlisted:
        raise JdebenchError(
            f"{source} has no header: it starts with sample {sheet.columns[column]}. Name its columns sample "
            "and class."
        )
    if unlisted and absent and not drop_unmatched:
        raise JdebenchError(
            f"Some names do not match. Only in {layout.source}: {first_few(unlisted)}. Only in {source}: "
            f"{first_few(absent)}. Make them agree, or leave all of these out with --drop-unmatched."
        )
    if not exact:
        example = next(i for i in chosen if layout.samples[i] != listed[rows[i]])
        notes.append(
            f"Matched names such as {layout.samples[example]!r} to the sheet's {listed[rows[example]]!r}."
        )
        types = Counter(found[1] for i in chosen if (found := _TCGA_TYPE.match(layout.samples[i])))
        if len(types) > 1 and not _TCGA_TYPE.match(listed[rows[example]]):
            kinds = first_few(f"{kind} ({count})" for kind, count in types.most_common())
            notes.append(
                f"The sheet names patients, but their barcodes are of several sample types: {kinds}. "
                "--sample-filter=-01A keeps primary tumours."
            )
    if unlisted:
        notes.append(
            f"Left out {counted(len(unlisted), 'sample')} that the sheet lacks: {first_few(unlisted)}."
        )
    if absent:
        notes.append(f"The matrix lacks {counted(len(absent), 'sample')} of the sheet: {first_few(absent)}.")
    return layout, chosen, sheet.iloc[rows[chosen]].set_axis([listed[row] for row in rows[chosen]])
