"""Runs that are in a store already: telling ours from the user's, and copying or retiring them."""

import hashlib
import json
import os
import shutil
import socket
import time
from pathlib import Path
from typing import Any

import psutil

PARENT_TAG, NOTE_TAG = "mlflow.parentRunId", "mlflow.note.content"
STUDY_TAG, SCENARIO_TAG, CAUSE_TAG = "jdebench.study", "jdebench.scenario", "jdebench.cause"
WRITER_TAG, COPY_TAG = "jdebench.writer", "jdebench.copy_of"
STUDY_NAME_TAG, GIVEN_TAG = "jdebench.name", "jdebench.given_tags"
#: The search that finds only the parents.
STUDIES = f"tags.`{STUDY_TAG}` != ''"
#: Left to itself, MLflow often gives two runs the same colour.
COLOR_TAG = "mlflow.runColor"
RUN_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#777777")
#: What a study's parent run holds.
FILES = (
    *("summary.csv", "report.html", "methods.txt", "methods.tex", "references.bib", "study.json"),
    *("figures", "captions", "tables"),
)
_DAY = 24 * 3600


def _fingerprint(tags: dict[str, str]) -> str:
    own = {key: value for key, value in tags.items() if not key.startswith(("jdebench.", "mlflow."))}
    return hashlib.sha256(json.dumps(own, sort_keys=True).encode()).hexdigest()[:12] if own else ""


def given_tags(tags: dict[str, str]) -> dict[str, str]:
    """A study's `tags`, and a checksum that tells them from any that the user adds or edits later."""
    return tags | {GIVEN_TAG: _fingerprint(tags)} if tags else {}


def all_runs(client: Any, experiment: str, condition: str = "") -> list[Any]:
    page = client.search_runs([experiment], condition)
    runs = list(page)
    while page.token:
        page = client.search_runs([experiment], condition, page_token=page.token)
        runs += page
    return runs


def is_ours(run: Any) -> bool:
    return STUDY_TAG in run.data.tags or SCENARIO_TAG in run.data.tags


def writer_name() -> str:
    return f"{socket.gethostname()} {os.getpid()}"


def is_abandoned(parent: Any) -> bool:
    """Whether the process that was logging this study ended before it finished."""
    if parent.info.status != "RUNNING":
        return False
    host, _, pid = parent.data.tags.get(WRITER_TAG, "").rpartition(" ")
    if host == socket.gethostname():
        return not psutil.pid_exists(int(pid))
    return time.time() - parent.info.start_time / 1000 > _DAY


def _later_metrics(run: Any) -> list[str]:
    """We stamp every metric with its run's start time."""
    metrics = run.data.to_proto().metrics
    return [metric.key for metric in metrics if metric.timestamp != run.info.start_time]


def _has_additions(client: Any, run: Any) -> bool:
    """Whether the user made this run, or gave it a note, a tag, a metric or a file."""
    tags = run.data.tags
    return (
        not is_ours(run)
        or tags.get(NOTE_TAG) != tags.get(CAUSE_TAG)
        or _fingerprint(tags) != tags.get(GIVEN_TAG, "")
        or bool(_later_metrics(run))
        or any(file.path not in FILES for file in client.list_artifacts(run.info.run_id))
    )


def retire(client: Any, parent: Any) -> None:
    """Move an outdated study to MLflow's bin. Runs that hold the user's work stay, with their ancestors."""
    below: dict[str | None, list[Any]] = {}
    for run in all_runs(client, parent.info.experiment_id, f"tags.`{PARENT_TAG}` != ''"):
        below.setdefault(run.data.tags[PARENT_TAG], []).append(run)
    children = below.get(parent.info.run_id, [])
    spare = [run for run in children if run.info.run_id not in below and not _has_additions(client, run)]
    for run in spare:
        client.delete_run(run.info.run_id)
    if len(spare) == len(children) and not _has_additions(client, parent):
        client.delete_run(parent.info.run_id)
    else:
        client.update_run(parent.info.run_id, "KILLED", f"Superseded: {parent.info.run_name}"[:250])
        client.delete_tag(parent.info.run_id, STUDY_TAG)


def copy_runs(client: Any, runs: list[Any], experiment: str, artifacts: Path) -> None:
    """Copy runs, with their files in `artifacts`. If this is interrupted, a second call completes it."""
    from mlflow.entities import Metric, Param, RunTag

    copies = {run.data.tags.get(COPY_TAG): run.info.run_id for run in all_runs(client, experiment)}
    for info in (run.info for run in runs if run.info.run_id not in copies):
        copy = client.create_run(experiment, info.start_time, {COPY_TAG: info.run_id}, info.run_name)
        copies[info.run_id] = copy.info.run_id
    for run in runs:
        old, new = run.info.run_id, copies[run.info.run_id]
        # These may have several values. Of ours, only the keys with a slash do.
        later = {*_later_metrics(run), *(key for key in run.data.metrics if "/" in key)}
        tags = run.data.tags | {COPY_TAG: old}
        if PARENT_TAG in tags:
            tags[PARENT_TAG] = copies.get(tags[PARENT_TAG], tags[PARENT_TAG])
        metrics = [
            Metric(k, v, run.info.start_time, 0) for k, v in run.data.metrics.items() if k not in later
        ]
        metrics += [metric for key in later for metric in client.get_metric_history(old, key)]
        params = [Param(*item) for item in run.data.params.items()]
        client.log_batch(new, metrics, params, [RunTag(*item) for item in tags.items()])
        if (artifacts / old).is_dir():
            shutil.copytree(artifacts / old, artifacts / new, dirs_exist_ok=True)
        client.set_terminated(new, run.info.status, run.info.end_time)
