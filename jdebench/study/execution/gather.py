"""Turning a plan's stored outcomes into the tables of its record."""

import math
from collections import Counter, defaultdict
from typing import Any

from jdebench.core.names import counted
from jdebench.study.labels import scenario_labels, with_variants
from jdebench.study.machine import timing_label
from jdebench.study.planning.plan import Plan
from jdebench.study.record import TEST_KEYS, TIMINGS, StudyRecord, table

from .replicate import Cell, PlannedScenario
from .store import Outcome, Store, unpack
from .tasks import Stored


def _source(source: Any) -> str:
    return source if isinstance(source, str) else ""


def _variants(plan: Plan) -> dict[Cell, dict[str, Any]]:
    """Each cell's row of the methods table. The variants of one method stand together."""
    places = {name: place for place, name in enumerate(dict.fromkeys(m.name for m in plan.methods))}
    cells = sorted(plan.cells, key=lambda cell: (places[plan.methods[cell.method].name], cell.method))
    rows = []
    for cell in cells:
        method = plan.methods[cell.method]
        names = {"id": cell.method, "method": method.name, "source": _source(method.source)}
        rows.append(cell._asdict() | method._asdict() | names)
    return dict(zip(cells, with_variants(rows), strict=True))


def _scenario_row(planned: PlannedScenario, outcomes: list[Outcome]) -> dict[str, Any]:
    facts = [outcome.facts for outcome in outcomes if outcome.facts]
    effect = planned.settings.get("effect")
    row = {"mode": planned.settings.get("mode", "all"), "truth": "pair", "null": ""}
    row |= dict.fromkeys(("n0", "n1", "genes", "planted_pairs", "planted_genes"), 0)
    return (row | (facts[0] if facts else {})) | {
        "scenario": planned.id,
        "simulator": planned.name,
        "effect": effect if isinstance(effect, int | float) else math.nan,
        "seed": planned.seed,
        "grid": planned.grid,
        "source": _source(planned.source),
        "settings": planned.settings,
        "seed_coordinates": planned.seed_coordinates,
        "code": planned.code,
        "notes": list(dict.fromkeys(note for found in facts for note in found["notes"])),
    }


def _timing_machine(outcomes: list[Outcome], run: str, here: str) -> tuple[str, list[str]]:
    """The one machine whose timings are kept: this run's if it computed anything, else this one if it can."""
    done = [outcome for outcome in outcomes if outcome.status == "ok"]
    if not done:
        return "", []
    counts = Counter(outcome.machine for outcome in done)
    fresh = Counter(outcome.machine for outcome in done if outcome.run == run)
    machine = here if here in (fresh or counts) else (fresh or counts).most_common(1)[0][0]
    if left_out := len(done) - counts[machine]:
        note = f"{left_out:,} of {len(done):,} results come from another machine or thread count, "
        note += "so their timings are left out."
    elif machine != here and not fresh:
        note = f"All timings are stored ones from {machine}, and this is {here}."
    else:
        return machine, []
    return machine, [f"{note} Add reuse=false to time everything again."]


def _warnings_by_variant(
    outcomes: dict[Cell, list[Outcome]], variants: dict[Cell, dict[str, Any]]
) -> dict[str, list[Outcome]]:
    """The finished outcomes of each variant that ever warned."""
    finished: dict[str, list[Outcome]] = defaultdict(list)
    for cell, found in outcomes.items():
        finished[variants[cell]["variant"]] += [outcome for outcome in found if outcome.status == "ok"]
    return {variant: found for variant, found in finished.items() if any(one.warnings for one in found)}


def _warning_note(variant: str, outcomes: list[Outcome]) -> str:
    warned = [outcome for outcome in outcomes if outcome.warnings]
    return (
        f"{variant} gave {counted(sum(one.warnings for one in warned), 'warning')}, on {len(warned):,} of "
        f"{counted(len(outcomes), 'data set')}. The first was {warned[0].first_warning}"
    )


def gather(plan: Plan, stored: Stored, store: Store, excuse: str = "", **facts: Any) -> StudyRecord:
    """`excuse` is the cause given for any replicate that the store lacks."""
    cause = f"Not finished. {excuse}".strip()
    outcomes = {
        cell: [
            stored[cell.key][r] if cell.is_served_by(stored[cell.key].get(r)) else Outcome(r, "failed", cause)
            for r in range(cell.replicates)
        ]
        for cell in plan.cells
    }
    by_scenario: dict[int, list[Outcome]] = defaultdict(list)
    for cell, found in outcomes.items():
        by_scenario[cell.scenario] += found
    everything = [outcome for found in by_scenario.values() for outcome in found]
    scenarios = [_scenario_row(planned, by_scenario[place]) for place, planned in enumerate(plan.scenarios)]
    machine, notes = _timing_machine(everything, store.run, timing_label(plan.run.threads))
    for path in sorted({path for outcome in everything for path in store.changed_inputs(outcome)}):
        notes.append(f"{path} changed while the study ran. Repeat the command for results that match it.")

    variants = _variants(plan)
    cells, results, roc, curves, failures = [], [], [], [], []
    warned = _warnings_by_variant(outcomes, variants)
    notes += [_warning_note(variant, found) for variant, found in warned.items()]
    for cell, found in outcomes.items():
        variant, scenario = variants[cell]["variant"], scenarios[cell.scenario]
        both_levels = cell.genes or scenario["truth"] == "gene"
        cells.append(
            (scenario["scenario"], variant, cell.replicates, *(getattr(cell, key) for key in TEST_KEYS))
        )
        for outcome in found:
            where = scenario["scenario"], variant, outcome.replicate
            if outcome.status != "ok":
                failures.append((*where, outcome.status, outcome.cause))
            for level, metrics in (outcome.metrics or {}).items():
                if level == plan.methods[cell.method].level or both_levels:
                    here, timed = (*where, level, scenario["mode"]), outcome.machine == machine
                    results += [
                        (*here, *metric) for metric in metrics.items() if timed or metric[0] not in TIMINGS
                    ]
                    if curve := (outcome.roc or {}).get(level):
                        roc.append((*here, unpack(curve[0]), *curve[1:]))
                    kept = (outcome.curves or {}).get(level, {})
                    curves += [(*here, name, unpack(values)) for name, values in kept.items()]
                    if variant in warned and level == plan.methods[cell.method].level:
                        results.append((*here, "warnings", float(outcome.warnings)))
    return StudyRecord(
        scenarios=table("scenarios", scenarios),
        methods=table("methods", list(variants.values())).drop_duplicates("variant", ignore_index=True),
        cells=table("cells", cells),
        results=table("results", results),
        roc=table("roc", roc),
        curves=table("curves", curves),
        failures=table("failures", failures),
        name=plan.name,
        config=plan.config,
        timed_on=machine,
        notes=plan.notes + notes,
        descriptions=plan.descriptions,
        **facts,
    )


def planned_record(plan: Plan) -> StudyRecord:
    """The scenarios, methods and cells that the plan's record will have, before any work."""
    variants = _variants(plan)
    cells = [row | {"scenario": plan.scenarios[cell.scenario].id} for cell, row in variants.items()]
    return StudyRecord(
        scenarios=table("scenarios", [_scenario_row(planned, []) for planned in plan.scenarios]),
        methods=table("methods", cells).drop_duplicates("variant", ignore_index=True),
        cells=table("cells", cells),
        config=plan.config,
        descriptions=plan.descriptions,
    )


def describe_plan(plan: Plan) -> str:
    """A line for each scenario, with its methods and their replicates."""
    rows = [_scenario_row(planned, []) for planned in plan.scenarios]
    labels = scenario_labels(StudyRecord(scenarios=table("scenarios", rows)))
    names = [labels[planned.id] for planned in plan.scenarios]
    methods = defaultdict(list)
    for cell, row in _variants(plan).items():
        methods[cell.scenario].append(f"{row['variant']} x {cell.replicates}")
    lines = [f"{name}: {', '.join(methods[place])}" for place, name in enumerate(names)]
    lines += [f"analysis {analysis.name}" for analysis in plan.analyses]
    total = sum(cell.replicates for cell in plan.cells)
    return "\n".join([*lines, *plan.notes, f"Scenarios: {len(names):,}. Evaluations: {total:,}."])
