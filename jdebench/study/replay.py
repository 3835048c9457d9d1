"""Finding one replicate of a recorded study again: its very data, method and seeds."""

from typing import Any, Literal, NamedTuple

import pandas as pd

from jdebench.contracts.catalog import load_method, load_simulator
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.evaluation.evaluate import Evaluation
from jdebench.evaluation.replicate import Replicate, replicate_seed
from jdebench.simulation.simulate import resolve_scenario

from .labels import scenario_labels
from .pooling import pooled, seed_pools
from .record import TEST_KEYS, StudyRecord


class Replay(NamedTuple):
    #: A row of `record.cells` joined to its scenario and method.
    cell: dict[str, Any]
    replicate: int

    @property
    def seed(self) -> int:
        """Passed to `jdebench.simulate` with the scenario's settings, it gives this replicate's data."""
        cell = self.cell
        return replicate_seed(int(cell["seed"]), cell["simulator"], cell["seed_coordinates"], self.replicate)

    def _load(self, kind: Literal["method", "simulator"], column: str) -> Any:
        if not self.cell[column]:
            raise JdebenchError(
                f"{self.cell[kind]} was a Python object, which the folder does not hold. In Python, "
                f"{self.recipe} gives this replicate's data."
            )
        return (load_method if kind == "method" else load_simulator)(self.cell[column])

    @property
    def recipe(self) -> str:
        source = repr(self.cell["source"]) if self.cell["source"] else self.cell["simulator"]
        settings = "".join(f", {key}={value!r}" for key, value in self.cell["settings"].items())
        return f"jdebench.simulate({source}, seed={self.seed}{settings})"

    def draw(self) -> Replicate:
        source = self._load("simulator", "source")
        return Replicate.draw(resolve_scenario(source, **self.cell["settings"]), self.seed)

    def method(self) -> Method:
        method = self._load("method", "source_of_method")
        recorded = self.cell["settings_of_method"]
        changed = {}
        for key, parameter in method.parameters.items():
            # A default that JSON cannot hold, such as a function, is recorded as its text.
            if key in recorded and recorded[key] != repr(parameter.default):
                changed[key] = recorded[key]
        return method.configure(**changed)

    def evaluate(self, replicate: Replicate) -> Evaluation:
        method, options = self.method(), {key: self.cell[key] for key in TEST_KEYS}
        return replicate.evaluate(method, **options)


def _narrowed(cells: pd.DataFrame, kind: str, wanted: str | None, columns: list[str]) -> pd.DataFrame:
    if wanted is None:
        return cells
    for column in columns:
        if (matches := cells[column] == wanted).any():
            return cells[matches]
    raise unknown_name(kind, wanted, cells[columns[0]].unique()[:50])


def find_replicate(
    record: StudyRecord, scenario: str | None = None, method: str | None = None, replicate: int | None = None
) -> Replay:
    """The first failure among the cells that match; without a failure, the match must be unique."""
    cells = record.cells.merge(record.scenarios, on="scenario")
    if not len(cells):
        raise JdebenchError("This study has no replicates: it ran only analyses.")
    cells = cells.merge(record.methods, on="variant", suffixes=("", "_of_method"))
    cells["label"] = cells["scenario"].map(scenario_labels(record))
    pools = {member: members[0] for members in seed_pools(record) for member in members}
    cells["in_report"] = cells["scenario"].map(pools).map(scenario_labels(pooled(record)))
    cells = _narrowed(cells, "scenario", scenario, ["label", "in_report", "scenario", "simulator"])
    cells = _narrowed(cells, "method", method, ["variant", "method", "source_of_method"])
    failed = record.failures.query("status == 'failed'").merge(cells, on=["scenario", "variant"])
    if replicate is not None:
        failed = failed[failed["replicate"] == replicate]
    if len(failed):
        first = failed.to_dict("records")[0]
        return Replay(first, int(first["replicate"]))
    if len(cells) > 1:
        choices = "\n".join(
            f"  --scenario {c.label!r} --method {c.variant!r}" for c in cells[:12].itertuples()
        )
        more = f"\n  and {len(cells) - 12:,} more" if len(cells) > 12 else ""
        raise JdebenchError(f"Nothing failed there, so say what to replay:\n{choices}{more}")
    cell = cells.to_dict("records")[0]
    if not 0 <= (replicate or 0) < cell["replicates"]:
        raise JdebenchError(
            f"There is no replicate {replicate}: they run from 0 to {cell['replicates'] - 1}."
        )
    return Replay(cell, replicate or 0)
