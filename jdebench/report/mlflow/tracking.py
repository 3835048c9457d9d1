"""A study as MLflow runs: one parent with the report's files, and a child per scenario and method.

A process of its own (`writer.py`) does the writing. So MLflow's slow start overlaps the drawing of
figures, and its privacy settings hold whatever the caller has imported.
"""

import hashlib
import itertools
import json
import math
import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jdebench.core.files import write_text
from jdebench.core.processes import child_process, describe_exit
from jdebench.report.study.view import StudyView, setting_text
from jdebench.study.labels import scenario_labels
from jdebench.study.record import StudyRecord, plain

from .journal import end_write_ahead
from .runs import CAUSE_TAG, COLOR_TAG, FILES, NOTE_TAG, RUN_COLORS, SCENARIO_TAG, STUDY_NAME_TAG, given_tags
from .series import LONGEST_NAME, metric_name, study_metrics, study_series
from .store import Store, without_passwords

#: MLflow refuses longer values.
_LONGEST_VALUE = 5000


def _key(name: str) -> str:
    """MLflow refuses most punctuation in keys."""
    return re.sub(r"[^\w.\- ]", "_", name)[:LONGEST_NAME]


def _params(values: dict[str, Any], prefix: str = "") -> dict[str, str]:
    return {
        _key(prefix + key): setting_text(value)[:_LONGEST_VALUE]
        for key, value in values.items()
        if value is not None
    }


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, default=plain, sort_keys=True).encode()).hexdigest()[:20]


def _children(view: StudyView, shared_tags: dict[str, str]) -> list[dict[str, Any]]:
    record = view.record
    metrics: dict[tuple[str, str], dict[str, float]] = {}
    for row in view.summary.itertuples():
        name = _key(metric_name(row.level, row.metric))
        found = metrics.setdefault(
            (row.scenario, row.variant), {"failed": row.failed, "skipped": row.skipped}
        )
        found["replicates"] = max(row.replicates, found.get("replicates", 0))
        found |= {key: v for key, v in ((name, row.estimate), (f"{name}_mcse", row.mcse)) if math.isfinite(v)}
    scenarios = record.scenarios.set_index("scenario").to_dict("index")
    methods = record.methods.set_index("variant").to_dict("index")
    causes = record.failures.groupby(["scenario", "variant"])["cause"].first().to_dict()
    colors = dict(zip(methods, itertools.cycle(RUN_COLORS)))
    labels, children = scenario_labels(record), []
    for cell in record.cells.to_dict("records"):
        key = cell["scenario"], cell["variant"]
        scenario, method = scenarios[key[0]], methods[key[1]]
        params = _params({name: scenario[name] for name in ("simulator", "effect", "mode", "seed")})
        params |= _params(
            {name: cell[name] for name in ("replicates", "permutations")} | {"method": method["method"]}
        )
        params |= _params(scenario["settings"], "simulator.") | _params(method["settings"], "method.")
        tags = shared_tags | {SCENARIO_TAG: key[0], COLOR_TAG: colors[key[1]]}
        if key in causes:
            # The second copy shows later whether the user has edited the note.
            tags[NOTE_TAG] = tags[CAUSE_TAG] = causes[key][:_LONGEST_VALUE]
        children.append(
            {
                "name": f"{labels[key[0]]} | {key[1]}"[:LONGEST_NAME],
                "params": params,
                "metrics": metrics[key],
                "tags": tags,
                "status": "FAILED" if metrics[key]["failed"] else "FINISHED",
            }
        )
    return children


def _all_values(settings: Iterable[dict[str, Any]], prefix: str) -> dict[str, str]:
    """Each key with the values that it takes, so that a comparison of two studies shows where they differ."""
    found: dict[str, dict[str, None]] = {}
    for key, text in (item for one in settings for item in _params(one, prefix).items()):
        found.setdefault(key, {})[text] = None
    return {key: ", ".join(texts)[:_LONGEST_VALUE] for key, texts in found.items()}


def _study_params(record: StudyRecord) -> dict[str, str]:
    params = _all_values(record.scenarios["settings"], "simulator.")
    params |= _all_values(record.scenarios[["seed"]].to_dict("records"), "")
    params |= _all_values(record.cells[["replicates", "permutations", "fdr"]].to_dict("records"), "")
    for method, group in record.methods.groupby("method"):
        params |= _all_values(group["settings"], f"params.{method}.")
    for one in record.tuning:
        params |= _params(one["trials"][one["best"]]["settings"], f"tuned.{one['method']}.")
    return params


def describe_runs(view: StudyView) -> dict[str, Any]:
    record = view.record
    statuses = record.failures["status"]
    design = {
        "experiment": record.config.get("experiment", record.name),
        "command": record.command,
        "simulators": ", ".join(record.scenarios["simulator"].unique()) or None,
        "methods": ", ".join(view.variants) or None,
        "scenarios": len(record.scenarios),
    }
    name = (record.name if record.config.get("name") else f"{record.name} {record.created}").strip()[
        -LONGEST_NAME:
    ]
    tags = given_tags(record.config.get("tags") or {}) | {STUDY_NAME_TAG: name}
    parent = {
        "name": name,
        "params": _params(design | {key: record.config.get(key) for key in ("seed", "replicates")})
        | _study_params(record),
        "metrics": {status: int((statuses == status).sum()) for status in ("failed", "skipped")}
        | study_metrics(view),
        "series": study_series(view),
        "tags": tags | {"mlflow.source.name": "jdebench", "jdebench.timed_on": record.timed_on},
        "status": "FAILED" if (statuses == "failed").any() else "FINISHED",
    }
    children = _children(view, tags)
    return {"content": _digest([parent, children]), "parent": parent, "children": children}


def study_id(folder: Path) -> str:
    """A name for the study in a folder that stays with it when the folder is moved."""
    path = folder / ".mlflow-id"
    if not path.is_file() or not re.fullmatch("[0-9a-f]+", path.read_text(encoding="utf-8")):
        write_text(path, os.urandom(10).hex())
    return path.read_text(encoding="utf-8")


class Tracking(NamedTuple):
    store: Store
    folder: Path
    writer: subprocess.Popen

    def finish(self) -> str | None:
        """Attach the files and wait. Returns None, or why MLflow was not written."""
        files = [str(self.folder / name) for name in FILES if (self.folder / name).exists()]
        said, _ = self.writer.communicate(json.dumps(files) + "\n")
        if not self.writer.returncode:
            return None
        reason = said.strip().rpartition("\n")[2] or f"its writer {describe_exit(self.writer.returncode)}"
        return without_passwords(reason)[:400]


@contextmanager
def start_tracking(view: StudyView, folder: Path, outputs: Path) -> Iterator[Tracking]:
    """Start logging a study's runs at once. The writer lives no longer than the block."""
    folder, store = folder.resolve(), Store.configured(outputs)
    # A file, since a pipe would block until the writer has started.
    runs = folder / ".mlflow-runs.json"
    write_text(runs, json.dumps(describe_runs(view) | {"id": study_id(folder)}, default=plain))
    try:
        with child_process(
            [*store.writer_command, runs],
            environment=store.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        ) as writer:
            yield Tracking(store, folder, writer)
    finally:
        runs.unlink(missing_ok=True)
        if store.database:
            end_write_ahead(store.database)
