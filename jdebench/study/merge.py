"""Several studies as one record. Work that they share counts once, and different code is never pooled."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from jdebench.core.errors import JdebenchError

from .labels import with_variants
from .record import TIMINGS, StudyRecord, plain, table

_EVALUATION = ["scenario", "variant", "replicate"]


def _joined(name: str, frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    filled = [frame for frame in frames if len(frame)]
    return pd.concat(filled, ignore_index=True) if filled else table(name)


def _scenarios(records: Sequence[StudyRecord]) -> pd.DataFrame:
    rows = _joined("scenarios", [record.scenarios for record in records])
    versions = rows.groupby("scenario")["code"].transform("nunique")
    if (versions > 1).any():
        raise JdebenchError(
            f"These studies drew {rows['simulator'][versions > 1].iloc[0]} with different code, so their "
            "data may differ. Repeat the older one's command, then join the new folders."
        )
    return rows.drop_duplicates("scenario", ignore_index=True)


def _relabelled(records: Sequence[StudyRecord]) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The methods of all records, and for each record its cells with their new variants under `label`."""
    cells = [record.cells.merge(record.methods, on="variant") for record in records]
    rows = _joined("cells", cells).to_dict("records")
    for row in rows:
        row["id"] = json.dumps([row["method"], row["settings"], row["code"]], default=plain, sort_keys=True)
    rows = with_variants(rows)
    methods = table("methods", rows).drop_duplicates("variant", ignore_index=True)
    new = (row["variant"] for row in rows)
    return methods, [part.assign(label=[next(new) for _ in range(len(part))]) for part in cells]


def _require_agreement(results: pd.DataFrame) -> None:
    """The same source may still have run differently, as after an edit to a data file that it reads."""
    # Some warnings come only once in a process.
    repeatable = results[~results["metric"].isin([*TIMINGS, "warnings"])]
    values = repeatable.groupby([*_EVALUATION, "level", "metric"])["value"]
    low, high = values.min(), values.max()
    if (differs := high - low > 1e-9 * (1 + high.abs())).any():
        raise JdebenchError(
            f"These studies give {differs.idxmax()[1]} different results on the same replicate, so its code "
            "or an input differed. Repeat the older one's command, then join the new folders."
        )


def merge_records(records: Sequence[StudyRecord]) -> StudyRecord:
    if len(records) == 1:
        return records[0]
    scenarios = _scenarios(records)
    methods, cells = _relabelled(records)
    machines = Counter[str]()
    for record in records:
        machines[record.timed_on] += int((record.results["metric"] == "seconds").sum())
    timed_on = machines.most_common(1)[0][0]

    def pooled(name: str) -> pd.DataFrame:
        frames = []
        for record, own in zip(records, cells, strict=True):
            frame = getattr(record, name)
            if name == "results" and record.timed_on != timed_on:
                frame = frame[~frame["metric"].isin(TIMINGS)]
            frame = frame.merge(own[["scenario", "variant", "label"]], on=["scenario", "variant"])
            frames.append(frame.assign(variant=frame["label"]).drop(columns="label"))
        return _joined(name, frames)

    _require_agreement(results := pooled("results"))
    results = results.drop_duplicates([*_EVALUATION, "level", "metric"], ignore_index=True)
    failures = pooled("failures").drop_duplicates(_EVALUATION, keep="last")
    # A failure in one study that another made good is no longer one.
    made_good = pd.MultiIndex.from_frame(failures[_EVALUATION]).isin(
        pd.MultiIndex.from_frame(results[_EVALUATION])
    )
    asked = pooled("cells")
    asked["replicates"] = asked.groupby(_EVALUATION[:2])["replicates"].transform("max")
    notes = [note for record in records for note in record.notes]
    if others := [machine for machine, count in machines.items() if count and machine != timed_on]:
        notes.append(f"Timings from {' and from '.join(others)} are left out.")
    if any(record.environment != records[0].environment for record in records):
        notes.append("These studies ran with different hardware or versions. Those of the first are shown.")
    if tuned := [one for record in records for one in record.tuning]:
        notes += [
            f"{one['method']} was tuned on seed {one['seeds']}; its results on that seed are optimistic."
            for one in tuned
        ]
    return replace(
        records[0],
        tuning=[],
        scenarios=scenarios,
        methods=methods,
        cells=asked.drop_duplicates(_EVALUATION[:2], ignore_index=True),
        results=results,
        roc=pooled("roc").drop_duplicates([*_EVALUATION, "level"], ignore_index=True),
        curves=pooled("curves").drop_duplicates([*_EVALUATION, "level", "curve"], ignore_index=True),
        failures=failures[~made_good].reset_index(drop=True),
        name="+".join(dict.fromkeys(record.name for record in records)),
        command="\n".join(dict.fromkeys(record.command for record in records)),
        timed_on=timed_on,
        descriptions={
            kind: {name: found for one in records for name, found in one.descriptions.get(kind, {}).items()}
            for kind in ("method", "simulator", "metric")
        },
        notes=list(dict.fromkeys(notes)),
    )
