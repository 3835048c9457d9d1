"""From the experiment's keys to its sections."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, cast

import numpy as np
import pandas as pd
from pydantic import Field

from jdebench.contracts.catalog import load_simulator
from jdebench.contracts.component import checked
from jdebench.contracts.description import describe
from jdebench.contracts.pair import PairMethod
from jdebench.core.cores import available_threads
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.preprocess import Transform
from jdebench.preprocess.affected import count_affected
from jdebench.preprocess.load import load_expression
from jdebench.preprocess.missing_values import fill_or_drop_genes
from jdebench.report.section import Section
from jdebench.report.settings import report_settings
from jdebench.simulation.conditions import Conditions
from jdebench.simulation.real_matrix import tied_shares
from jdebench.study.config.settings import PointSettings, report_keys, typed
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .pilot import Pilot
from .question import Question, simulator_and_conditions
from .search import ROUGH_REPLICATES, find_size
from .sections import answer_section

_READING_KEYS = {key: key for key in ("samples", "class_column", "contrast", "transform", "min_count")}


def _pair_methods(config: Mapping[str, Any]) -> dict[str, PairMethod]:
    methods = configured_methods(config)
    for name, method in methods.items():
        if not isinstance(method, PairMethod):
            raise JdebenchError(
                f"{name} selects genes, and sample_size is about discovering pairs. Leave it out; for its "
                "power, sweep simulator.n0 and simulator.n1 in a study."
            )
    if not methods:
        raise JdebenchError("methods is empty. Name at least one pair method.")
    return cast(dict[str, PairMethod], methods)


def read_pilot(path: str, **reading: Any) -> tuple[Pilot, str]:
    """The model, and what was done to the file."""
    with errors_as_keys(_READING_KEYS):
        loaded = load_expression(path, two_classes=False, **reading)
    affected = list(loaded.affected)
    matrix = fill_or_drop_genes(loaded.matrix, affected)
    classes = np.zeros(len(matrix.values)) if loaded.labels is None else pd.factorize(loaded.labels)[0]
    tied = tied_shares(matrix.values if matrix.measured is None else matrix.measured)
    pilot = Pilot.fit(Path(path).name, matrix.values, classes, tied, Conditions().plant_max_tied)
    notes = [f"{pilot.name}: the model rests on {len(classes):,} samples and {pilot.n_genes:,} genes."]
    if left_out := len(tied) - pilot.n_genes:
        notes.append(f"It leaves out {counted(left_out, 'gene')} with one value in most samples.")
    if (count := len(np.unique(classes))) > 1:
        notes.append(f"The differences between the medians of its {count} classes were removed.")
    notes.append(
        "A pilot misses rare extreme values, so the true size can be larger, above all for a method that is "
        "not robust."
    )
    return pilot, as_keys(" ".join([*notes, *loaded.notes, *count_affected(affected)]), _READING_KEYS)


def _question(config: Mapping[str, Any], example: Mapping[str, Any], genes: int) -> Question:
    keys, settings = dict(config["simulator"]), typed(PointSettings, config)
    if (name := keys.pop("name")) is None:
        raise JdebenchError("sample_size needs a simulator, as in simulator=onoff.")
    source = load_simulator(name)
    if name == example.get("name") and not keys.keys() & describe("simulator", source).own_parameters:
        keys |= {key: value for key, value in example.items() if key != "name"}
    if "genes" in source.parameters and source.parameters["genes"].default is None:
        keys = {"genes": genes} | keys
    permutations = settings.permutations_at("pair")
    if permutations != "auto" and (permutations + 1) * settings.fdr < 1 - 1e-9:
        raise JdebenchError(
            f"{permutations:,} permutations cannot resolve an FDR of {settings.fdr:g}. "
            f"Use at least {math.ceil(1 / settings.fdr - 1e-9) - 1:,}, or permutations=auto."
        )
    simulator, conditions = simulator_and_conditions(source, keys)
    workers = config["workers"]
    return Question(
        simulator=simulator,
        conditions=conditions,
        seed=settings.seed,
        fdr=settings.fdr,
        permutations=None if permutations == "auto" else permutations,
        strata=settings.strata,
        unit=settings.unit,
        threads=available_threads() if workers is None else max(workers, 1) * config["threads"],
    )


def analyse(
    record: StudyRecord,
    *,
    example: dict[str, Any],
    default_genes: int,
    power: Annotated[float, Field(ge=0.1, le=0.99)],
    max_per_class: Annotated[int, Field(ge=10, le=100_000)],
    full_scans: bool,
    data: str | None,
    samples: str | None,
    class_column: str | None,
    contrast: tuple[str | int, str | int] | None,
    transform: Transform,
    min_count: float | None,
) -> list[Section]:
    config, methods = record.config, _pair_methods(record.config)
    replicates = checked(
        "replicates", config["replicates"], Annotated[int, Field(ge=ROUGH_REPLICATES, le=200)]
    )
    reading = dict(zip(_READING_KEYS, (samples, class_column, contrast, transform, min_count), strict=True))
    for key, value in reading.items():
        if not data and value not in (None, "auto"):
            raise JdebenchError(f"{key} says how to read a pilot, but there is none. Add data=PATH.")
    pilot, note = read_pilot(data, **reading) if data else (None, "")
    question = replace(_question(config, example, pilot.n_genes if pilot else default_genes), pilot=pilot)
    if pilot and question.conditions.plant_into:
        raise JdebenchError("data= and simulator.plant_into both supply the genes. Leave out one of them.")
    most = min(max_per_class, question.largest_class)
    # Shows a simulator's or a condition's refusal once, and not for each method.
    first = question.draw(min(most, max(20, question.conditions.outliers + 1)), "first")
    notes = [*filter(None, [note]), *first.notes]
    if pilot and not len(first.noise_genes):
        notes.append(
            "The simulator declares no noise_genes, so the pilot gave only each gene's distribution."
        )
    if most < max_per_class:
        notes.append(f"The matrix, or the limit on simulated values, allows {most:,} samples per class.")

    answers, failures = {}, []
    for name, method in methods.items():
        try:
            answers[name] = find_size(
                question, method, target=power, most=most, replicates=replicates, full_scans=full_scans
            )
        except JdebenchError as error:
            failures.append(f"{name}: {error}")
    sections = [Section("Data", "\n\n".join(notes))] if notes else []
    if failures:
        sections.append(Section("Methods that failed", "\n\n".join(failures), warning=True, failed=True))
    if not answers:
        return sections
    labels = {
        name: describe("method", one).label if name == one.name else name for name, one in methods.items()
    }
    keys = report_keys(config)
    shape = {"planted": len(first.true_pairs), "genes": first.X.shape[1]}
    settings = report_settings({"figures": False} if keys is None else keys)
    return [answer_section(question, answers, labels, target=power, settings=settings, **shape), *sections]
