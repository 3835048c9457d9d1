"""One replicate: draw its data once, then run each method on it. Whatever goes wrong becomes an outcome."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.errors import Unsuitable, describe_failure
from jdebench.evaluation.evaluate import Evaluation, Permutations
from jdebench.evaluation.metrics import MIN_NULL_UNITS, LevelResult
from jdebench.evaluation.replicate import Replicate, replicate_seed
from jdebench.simulation.simulate import Scenario, resolve_scenario
from jdebench.study.machine import timing_label

from .inputs import Inputs
from .reloading import load_fresh
from .store import Outcome, pack
from .user_kernels import compiled_afresh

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
    #: The modules or files of its own code.
    owners: frozenset[str]


class PlannedMethod(NamedTuple):
    id: str
    name: str
    source: Any
    parameters: dict[str, Any]
    settings: dict[str, Any]
    level: str
    code: str
    owners: frozenset[str]


class Cell(NamedTuple):
    """One method in one scenario, each given by its place in the plan."""

    key: str
    scenario: int
    method: int
    replicates: int
    permutations: Permutations
    strata: bool
    #: Whether the study compares methods at the gene level.
    genes: bool = False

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


def _facts(data: Dataset) -> dict[str, Any]:
    n1 = int(np.count_nonzero(data.y))
    sizes = {"n0": len(data.y) - n1, "n1": n1, "genes": data.X.shape[1]}
    sizes |= {"planted_pairs": len(data.true_pairs), "planted_genes": len(data.true_genes)}
    return {"mode": data.mode, "truth": data.level, **sizes, "notes": list(data.notes)}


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
    facts, awaiting = facts | {"notes": facts["notes"] + notes}, found.levels["gene"].awaiting_null
    return Outcome(replicate, "ok", "", metrics, _packed_curves(found.levels), facts, awaiting_null=awaiting)


class Replicator:
    """Loads a plan's simulators and methods, and runs its tasks in this process."""

    def __init__(self, scenarios: list[PlannedScenario], methods: list[PlannedMethod], threads: int) -> None:
        self.planned, self.threads, self.machine = scenarios, threads, timing_label(threads)
        sources = {one.name: one.source for one in scenarios}
        self.simulators = {name: load_fresh("simulator", source) for name, source in sources.items()}
        sources = {one.name: one.source for one in methods}
        loaded = {name: load_fresh("method", source) for name, source in sources.items()}
        self.methods = [
            (loaded[one.name] if isinstance(one.source, str) else one.source).configure(**one.parameters)
            for one in methods
        ]
        self._method_inputs = [Inputs(one.owners, one.settings) for one in methods]
        self._scenarios: dict[int, tuple[Scenario, Inputs]] = {}

    def _scenario(self, place: int) -> tuple[Scenario, Inputs]:
        if place not in self._scenarios:
            planned = self.planned[place]
            scenario = resolve_scenario(self.simulators[planned.name], **planned.parameters)
            self._scenarios[place] = scenario, Inputs(planned.owners, planned.settings)
        return self._scenarios[place]

    def _with_null_genes(self, begun: Outcome, cell: Cell, replicate: Replicate) -> Outcome:
        assert begun.metrics
        genes = LevelResult(dict(begun.metrics["gene"]), awaiting_null=begun.awaiting_null)
        with self._method_inputs[cell.method].watching(), compiled_afresh():
            replicate.score_null_genes(
                self.methods[cell.method], genes, strata=cell.strata, threads=self.threads
            )
        roc = (begun.roc or {}) | _packed_curves({"gene": genes})
        return begun._replace(metrics=begun.metrics | {"gene": genes.metrics}, roc=roc, awaiting_null=None)

    def _evaluate(self, cell: Cell, replicate: Replicate) -> Evaluation:
        options: dict[str, Any] = {
            "permutations": cell.permutations,
            "strata": cell.strata,
            "threads": self.threads,
        }
        with self._method_inputs[cell.method].watching(), compiled_afresh():
            return replicate.evaluate(self.methods[cell.method], genes=False, **options)

    def run(self, task: Task) -> Iterator[Outcome | None]:
        """Yields each cell's outcome in turn, and None when the data is drawn or a warm-up is over."""
        place = task.cells[0].scenario
        planned = self.planned[place]
        seed = replicate_seed(planned.seed, planned.name, planned.seed_coordinates, task.replicate)
        scenario, drawn_from = self._scenario(place)
        try:
            with drawn_from.watching(), compiled_afresh():
                replicate = Replicate.draw(scenario, seed)
        except (Exception, SystemExit) as error:
            status, cause = _status(error)
            yield None
            for _ in task.cells:
                yield Outcome(task.replicate, status, f"Simulating: {cause}", inputs=drawn_from.digests())
            return
        facts = _facts(replicate.data)
        yield None
        for cell in task.cells:
            try:
                if not (outcome := task.begun.get(cell.key)):
                    found = self._evaluate(cell, replicate)
                    if found.cold and found.seconds + found.startup_seconds < _RETIME_SECONDS:
                        yield None
                        found = self._evaluate(cell, replicate)
                    outcome = _outcome(task.replicate, self.methods[cell.method], found, facts)
                if not cell.is_served_by(outcome):
                    outcome = self._with_null_genes(outcome, cell, replicate)
            except (Exception, SystemExit) as error:
                outcome = Outcome(task.replicate, *_status(error), facts=facts)
            inputs = (
                (outcome.inputs or {}) | drawn_from.digests() | self._method_inputs[cell.method].digests()
            )
            yield outcome._replace(inputs=inputs, machine=outcome.machine or self.machine)
