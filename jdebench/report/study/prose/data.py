"""The sentences on a study's simulators, sizes and conditions."""

from collections.abc import Iterator

import pandas as pd

from jdebench.contracts.description import Description, conf_file
from jdebench.report.study.definitions import counted_alternatives, sizes_phrase
from jdebench.report.study.names import CONDITIONS, listed, uncapitalised, value_text
from jdebench.report.study.view import StudyView
from jdebench.simulation.conditions import Conditions

from .templates import described, details, mentioned

#: The parameters that the sentences on size and on the null cover.
_OF_THE_DESIGN = ("n0", "n1", "genes", "mode", "planted", "nulls", "null")


def _design(scenarios: pd.DataFrame, conditions: Description) -> Iterator[str]:
    """The size, layout and conditions of one simulator's data sets."""
    if sizes := sizes_phrase(scenarios):
        yield f"Data sets had {sizes}."
    layouts = scenarios[scenarios["n0"] > 0].groupby(["truth", "mode"], sort=False)
    for (truth, mode), part in layouts:
        planted = counted_alternatives(part[f"planted_{truth}s"], f"planted {truth}")
        opening = "Each held" if layouts.ngroups == 1 else "Some held"
        if mode == "all":
            yield f"{opening} {planted}, and all {truth}s were ranked."
        else:
            counts = [one["nulls"] for one in part["settings"] if "nulls" in one]
            nulls = counted_alternatives(counts, "null pair") if counts else "a list of null pairs"
            yield f"{opening} {planted} and {nulls}, and only these were scored."
    yield from details(conditions, list(scenarios["settings"]), "scenarios")


def _tuning(view: StudyView) -> Iterator[str]:
    for one in view.record.tuning:
        if one["method"] in set(view.record.methods["method"]):
            best = one["trials"][one["best"]]["settings"]
            values = listed(f"{key} = {value_text(value)}" for key, value in best.items())
            search = f"{one['sweeper']} trials" if one["sweeper"] else "settings on a grid"
            yield (
                f"For {view.names.methods[one['method']].label}, we chose {values} from "
                f"{len(one['trials']):,} {search}, to {one['direction']} the mean {one['metric']} on "
                f"separate data sets (seed {one['seeds']}), none of which enters the results."
            )


def data_sentences(view: StudyView) -> Iterator[str]:
    record, names = view.record, view.names
    conditions = Description("", details=conf_file(CONDITIONS)["_details_"], defaults=vars(Conditions()))
    covered = {*_OF_THE_DESIGN, *mentioned(conditions)}
    groups = dict(list(record.scenarios.groupby("simulator", sort=False)))
    # Simulators that share a design stand together, and it is given once.
    sharing: dict[tuple[str, ...], list[str]] = {}
    for name, scenarios in groups.items():
        sharing.setdefault(tuple(_design(scenarios, conditions)), []).append(name)
    for design, simulators in sharing.items():
        for name in simulators:
            yield from described(
                names, names.simulators[name], list(groups[name]["settings"]), "scenarios", covered
            )
        if design and len(sharing) > 1:
            labels = listed(names.simulators[name].label for name in simulators)
            yield f"For {labels}, {uncapitalised(design[0])}"
        yield from design[len(sharing) > 1 :]
    data_sets = counted_alternatives(record.cells["replicates"], "data set")
    seeds = listed(map(str, record.scenarios["seed"]), "or")
    same = ", and all methods scored the same ones" if len(view.variants) > 1 else ""
    yield f"We drew {data_sets} for each scenario (seed {seeds}){same}."
    yield from _tuning(view)
