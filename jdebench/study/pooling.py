"""Several seeds of one scenario as one scenario with more replicates.

The record on disk keeps them apart, since a replay needs each replicate's own seed. Every view pools them.
"""

import json
from collections import defaultdict
from dataclasses import replace
from typing import Any

import pandas as pd

from .record import TEST_KEYS, StudyRecord, plain


def seed_pools(record: StudyRecord) -> list[list[str]]:
    """The ids of the scenarios that differ only in their seed, in the order of the seeds.

    Scenarios stay apart if their grids have different names, or if a method was tested in different ways.
    """
    scenarios = record.scenarios
    if scenarios["seed"].nunique() < 2:
        return [[scenario] for scenario in scenarios["scenario"]]
    tests: dict[str, dict[str, Any]] = defaultdict(dict)
    for scenario, variant, *test in record.cells[["scenario", "variant", *TEST_KEYS]].to_numpy():
        tests[scenario][variant] = test
    pools: dict[str, list[tuple[list[str], dict[str, Any]]]] = defaultdict(list)
    for row in scenarios.sort_values("seed", kind="stable").itertuples():
        alike = pools[json.dumps([row.simulator, row.grid, row.settings], default=plain, sort_keys=True)]
        own = tests[row.scenario]
        for members, known in alike:
            if all(known.get(variant, test) == test for variant, test in own.items()):
                members.append(row.scenario)
                known.update(own)
                break
        else:
            alike.append(([row.scenario], dict(own)))
    return [members for alike in pools.values() for members, _ in alike]


def pooled(record: StudyRecord) -> StudyRecord:
    """A pool has the id of its lowest seed, and numbers its replicates on from one seed to the next.

    `scenarios["seed"]` becomes text, such as "0, 1".
    """
    pools = seed_pools(record)
    if len(pools) == len(record.scenarios):
        return record
    sizes = record.cells.groupby("scenario")["replicates"].max().to_dict()
    rows = record.scenarios.set_index("scenario").to_dict("index")
    first, offsets, seeds, notes = {}, {}, {}, {}
    for members in pools:
        offset = 0
        for member in members:
            first[member], offsets[member] = members[0], offset
            offset += sizes.get(member, 0)
        seeds[members[0]] = ", ".join(str(rows[member]["seed"]) for member in members)
        notes[members[0]] = list(dict.fromkeys(note for member in members for note in rows[member]["notes"]))

    def renumbered(frame: pd.DataFrame) -> pd.DataFrame:
        ids = frame["scenario"].astype(object)
        replicates = frame["replicate"] + ids.map(offsets)
        return frame.assign(scenario=ids.map(first), replicate=replicates) if len(frame) else frame

    scenarios = record.scenarios[record.scenarios["scenario"].isin(list(seeds))].reset_index(drop=True)
    cells = record.cells.assign(scenario=record.cells["scenario"].map(first))
    cells["replicates"] = cells.groupby(["scenario", "variant"])["replicates"].transform("sum")
    return replace(
        record,
        scenarios=scenarios.assign(
            seed=scenarios["scenario"].map(seeds), notes=scenarios["scenario"].map(notes)
        ),
        cells=cells.drop_duplicates(["scenario", "variant"], ignore_index=True),
        **{name: renumbered(getattr(record, name)) for name in ("results", "roc", "curves", "failures")},
    )
