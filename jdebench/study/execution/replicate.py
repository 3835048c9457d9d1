"""One replicate: draw its data once, then run each method on it. Whatever goes wrong becomes an outcome."""

import json
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from jdebench.contracts.catalog import load_method, load_metric, load_simulator
from jdebench.contracts.method import Method
from jdebench.core.errors import Unsuitable, describe_failure
from jdebench.evaluation.evaluate import Evaluation, Permutations
from jdebench.evaluation.metrics import MIN_NULL_UNITS, LevelResult
from jdebench.evaluation.replicate import Replicate, replicate_seed
from jdebench.simulation.simulate import Scenario, resolve_scenario
from jdebench.study.machine import timing_label

from .digests import ValueDigest, file_digest, value_digest
from .fingerprint import existing_paths
from .store import Outcome, pack

#: A first call that compiled or imported something is timed again, if it is shorter than this.
_RETIME_SECONDS = 2.0


class PlannedScenario(NamedTuple):
    id: str
    name: str
    #: A name that the catalogue can load, or the simulator itself.
    source: Any
    parameters: dict[str, Any]
    settings: dict[str, Any]
    seed_coordinates: dict[str, Any]
    seed: int
    grid: str
    code: str
    #: Paths that its code spells out.
    paths: frozenset[str]


class PlannedMethod(NamedTuple):
    id: str
    name: str
    source: Any
    parameters: dict[str, Any]
    settings: dict[str, Any]
    level: str
    code: str
    paths: frozenset[str]
    #: The user's metrics, as names or objects. Scores are not stored, so these are part of its `id`.
    metrics: tuple[Any, ...] = ()


class Cell(NamedTuple):
    """One method in one scenario, each given by its place in the plan."""

    key: str
    scenario: int
    method: int
    replicates: int
    permutations: Permutations
    strata: bool
    fdr: float
    unit: bool
    #: Whether the study compares methods at the gene level.
    genes: bool = False
    #: Whether it is computed only to be compared with a stored outcome.
    recheck: bool = False

    def is_served_by(self, outcome: Outcome | None) -> bool:
        return outcome is not None and not (self.genes and outcome.awaiting_null)


class Task(NamedTuple):
    """Cells of one scenario that lack this replicate."""

    replicate: int
    cells: tuple[Cell, ...]
    #: By key, the stored outcomes that lack only their null genes.
    begun: dict[str, Outcome]


def _status(error: BaseException) -> tuple[Any, str]:
    return "skipped" if isinstance(error, Unsuitable) else "failed", describe_failure(error)


def _facts(replicate: Replicate) -> dict[str, Any]:
    data = replicate.data
    n1 = int(np.count_nonzero(data.y))
    sizes = {"n0": len(data.y) - n1, "n1": n1, "genes": data.X.shape[1]}
    sizes |= {"planted_pairs": len(data.true_pairs), "planted_genes": len(data.true_genes)}
    return {
        "mode": data.mode,
        "truth": data.level,
        "null": replicate.null,
        **sizes,
        "notes": list(data.notes),
    }


def _packed_curves(levels: dict[str, LevelResult]) -> dict[str, tuple[str, int, int]]:
    return {
        level: (pack(result.roc), result.n_planted, result.n_null)
        for level, result in levels.items()
        if result.roc is not None
    }


def _outcome(replicate: int, method: Method, found: Evaluation, facts: dict[str, Any]) -> Outcome:
    metrics, notes = found.metrics, [f"{method.name}: {note}" for note in found.notes]
    metrics[method.level]["seconds"] = found.seconds
    if found.startup_seconds:
        metrics[method.level]["startup_seconds"] = found.startup_seconds
    own = found.levels[method.level]
    if own.n_planted and own.n_null < MIN_NULL_UNITS:
        notes.append(f"Power needs {MIN_NULL_UNITS} null {method.level}s, and there are only {own.n_null}.")
    return Outcome(
        replicate,
        "ok",
        metrics=metrics,
        roc=_packed_curves(found.levels),
        facts=facts | {"notes": facts["notes"] + notes},
        awaiting_null=found.levels["gene"].awaiting_null,
        curves={
            level: {name: pack(curve) for name, curve in result.curves.items()}
            for level, result in found.levels.items()
        },
        warnings=found.warnings.count,
        first_warning=found.warnings.first,
    )


def _input_files(planned: PlannedScenario | PlannedMethod) -> dict[str, str | None]:
    """The files that its settings or code name. Relative where possible, so that a folder may be moved."""
    paths = planned.paths | existing_paths(ValueDigest(planned.settings).texts)
    return {path.removeprefix(str(Path.cwd()) + os.sep): file_digest(path) for path in paths}


def _is_built_in(planned: PlannedScenario | PlannedMethod) -> bool:
    return isinstance(planned.source, str) and ":" not in planned.source


def plugin_of(method: PlannedMethod) -> str:
    """The file or module that a method comes from. It is empty for a built-in; objects count as one."""
    return method.source.rpartition(":")[0] if isinstance(method.source, str) else "<objects>"


class Replicator:
    """Loads a plan's simulators and methods, and runs its tasks in this process."""

    def __init__(self, scenarios: list[PlannedScenario], methods: list[PlannedMethod], threads: int) -> None:
        self.threads, self.machine = threads, timing_label(threads)
        self.planned_scenarios, self.planned_methods = scenarios, methods
        self.simulators = {one.name: load_simulator(one.source) for one in scenarios}
        self.methods: dict[int, Method] = {}
        self.metrics = [[load_metric(source) for source in one.metrics] for one in methods]
        #: A user's code may patch a library, so then even a built-in's result needs a recheck.
        self._has_users_code = any(self.metrics) or not all(map(_is_built_in, scenarios))
        self.load("")
        self._scenarios: dict[int, Scenario] = {}
        #: By key, the input files as they were when this process first used them.
        self._inputs: dict[str, dict[str, str | None]] = {}

    def load(self, plugin: str) -> None:
        """Load the methods of this plugin."""
        for place, one in enumerate(self.planned_methods):
            if plugin_of(one) == plugin:
                self.methods[place] = load_method(one.source, **one.parameters)
        self._has_users_code |= bool(plugin)
        self._thread_pools = ThreadpoolController()

    def _restored_thread_counts(self) -> AbstractContextManager[Any]:
        """BLAS rounds its sums differently on another number of threads."""
        return self._thread_pools.limit() if self._has_users_code else nullcontext()

    def _draw(self, place: int, number: int) -> Replicate:
        planned = self.planned_scenarios[place]
        if place not in self._scenarios:
            self._scenarios[place] = resolve_scenario(self.simulators[planned.name], **planned.parameters)
        seed = replicate_seed(planned.seed, planned.name, planned.seed_coordinates, number)
        with self._restored_thread_counts():
            return Replicate.draw(self._scenarios[place], seed)

    def _with_null_genes(self, begun: Outcome, cell: Cell, replicate: Replicate) -> Outcome:
        assert begun.metrics
        genes = LevelResult(dict(begun.metrics["gene"]))
        replicate.score_null_genes(
            self.methods[cell.method], genes, strata=cell.strata, unit=cell.unit, threads=self.threads
        )
        roc = (begun.roc or {}) | _packed_curves({"gene": genes})
        return begun._replace(metrics=begun.metrics | {"gene": genes.metrics}, roc=roc, awaiting_null=False)

    def _evaluate(self, cell: Cell, replicate: Replicate) -> Evaluation:
        options: dict[str, Any] = {
            "permutations": cell.permutations,
            "strata": cell.strata,
            "fdr": cell.fdr,
            "unit": cell.unit,
        }
        options["metrics"] = self.metrics[cell.method]
        with self._restored_thread_counts():
            return replicate.evaluate(self.methods[cell.method], genes=False, threads=self.threads, **options)

    def _stamped(self, outcome: Outcome, cell: Cell, before: dict[str, str | None], evidence: Any) -> Outcome:
        """Add what decides whether a later run may reuse it. `evidence` is the data and the raw scores."""
        if cell.key not in self._inputs:
            # A file that the first call changed is an output, such as a log.
            self._inputs[cell.key] = {path: was for path, was in before.items() if file_digest(path) == was}
        inputs, checksum = self._inputs[cell.key], outcome.checksum
        # An outcome that has its machine already is a stored one, whose scores are gone.
        if not outcome.machine and (inputs or self._has_users_code or cell.recheck):
            checksum = value_digest((outcome.cause, evidence))
        machine = outcome.machine or self.machine
        return outcome._replace(inputs=inputs, checksum=checksum, recheck=cell.recheck, machine=machine)

    def run(self, task: Task) -> Iterator[Outcome | None]:
        """Yields each cell's outcome in turn, and None when the data is drawn or a warm-up is over."""
        place = task.cells[0].scenario
        before = {
            cell.key: _input_files(self.planned_scenarios[place])
            | _input_files(self.planned_methods[cell.method])
            for cell in task.cells
            if cell.key not in self._inputs
        }
        try:
            replicate = self._draw(place, task.replicate)
        except (Exception, SystemExit) as error:
            status, cause = _status(error)
            yield None
            outcome = Outcome(task.replicate, status, f"Simulating: {cause}")
            yield from (self._stamped(outcome, cell, before.get(cell.key, {}), None) for cell in task.cells)
            return
        facts = _facts(replicate)
        if replicate.data.batch is None and any(cell.strata for cell in task.cells):
            facts["notes"].append("strata=true changes nothing where the simulator gives no batches.")
        if replicate.data.unit is None and not all(cell.unit for cell in task.cells):
            facts["notes"].append("unit=false changes nothing where the simulator gives no units.")
        yield None
        for cell in task.cells:
            raw = []
            try:
                if cell.key in task.begun:
                    outcome = task.begun[cell.key]
                else:
                    found = self._evaluate(cell, replicate)
                    if found.cold and found.seconds + found.startup_seconds < _RETIME_SECONDS:
                        yield None
                        found = self._evaluate(cell, replicate)
                    raw = [(result.raw, json.dumps(result.metrics)) for result in found.levels.values()]
                    outcome = _outcome(task.replicate, self.methods[cell.method], found, facts)
                if not cell.is_served_by(outcome):
                    outcome = self._with_null_genes(outcome, cell, replicate)
            except (Exception, SystemExit) as error:
                outcome = Outcome(task.replicate, *_status(error), facts=facts)
            yield self._stamped(outcome, cell, before.get(cell.key, {}), (replicate.data, raw))
