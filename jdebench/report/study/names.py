"""What a paper calls a study's methods, scenarios, parameters and metrics."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any, Literal

import pandas as pd

from jdebench.contracts import catalog
from jdebench.contracts.description import Description, conf_file, describe
from jdebench.study.headline import metric_label
from jdebench.study.labels import Family, scenario_families, scenario_labels
from jdebench.study.record import StudyRecord, differing_keys

CONDITIONS = "simulator/_conditions.yaml"
#: The key of an axis along which both class sizes move.
SAMPLES = "samples"
_CONTESTS = {
    ("pair", "listed"): "listed pairs",
    ("pair", "all"): "all pairs",
    ("gene", "listed"): "genes of listed pairs",
    ("gene", "all"): "all genes",
}


def contest_name(level: str, mode: str) -> str:
    return _CONTESTS[level, mode]


def among(level: str, mode: str) -> str:
    """For a caption, whose reader does not know the modes."""
    return f"among {contest_name(level, mode).replace('listed', 'planted and null')}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = dict.fromkeys(items)
    return f"{', '.join(others)} {last} {final}" if others else final


def capitalised(text: str) -> str:
    """For a title or an axis. A symbol such as c or rho, and a name such as my_model, keep their case."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]{4,}\b", text) else text


def uncapitalised(text: str) -> str:
    """For the middle of a sentence. An abbreviation keeps its capitals."""
    return text[0].lower() + text[1:] if re.match(r"[A-Z]([a-z]| )", text) else text


def value_text(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "none"}[value]
    if isinstance(value, int | float):
        text = f"{value:,.0f}" if abs(value) >= 1000 and value % 1 == 0 else f"{value:.10g}"
        return text.replace("-", "\N{MINUS SIGN}", value < 0)
    if isinstance(value, list | tuple):
        return f"({', '.join(map(value_text, value))})"
    # A reader has no use for the folder of a file.
    return PurePath(value).name if isinstance(value, PurePath) or "/" in str(value) else str(value)


def _fallback(kind: Literal["method", "simulator"], name: str, source: str) -> Description:
    """A record of version 0.1.0 holds no descriptions."""
    if source not in catalog.names(kind):
        return Description(name)
    found = describe(
        kind, catalog.load_method(source) if kind == "method" else catalog.load_simulator(source)
    )
    return found if name == source else found._replace(label=name)


@dataclass(frozen=True)
class Names:
    #: The whole study, so that a selection from it changes no name.
    record: StudyRecord
    #: The user's `report.labels`.
    chosen: Mapping[str, tuple[str, ...]]

    def _own(self, *keys: str) -> str | None:
        return next((self.chosen[key][0] for key in keys if key in self.chosen), None)

    def _described(self, kind: Literal["method", "simulator"], rows: pd.DataFrame) -> dict[str, Description]:
        kept = self.record.descriptions.get(kind, {})
        found = {}
        for name, source in dict(zip(rows[kind], rows["source"], strict=True)).items():
            one = Description(**kept[name]) if name in kept else _fallback(kind, name, source)
            found[name] = (
                one._replace(label=self.chosen[name][0]) if len(self.chosen.get(name, ())) == 1 else one
            )
        return found

    @cached_property
    def methods(self) -> dict[str, Description]:
        return self._described("method", self.record.methods)

    @cached_property
    def simulators(self) -> dict[str, Description]:
        return self._described("simulator", self.record.scenarios)

    def in_sentence(self, label: str) -> str:
        """The user's own labels keep their capitals."""
        return label if (label,) in self.chosen.values() else uncapitalised(label)

    def metric(self, metric: str) -> str:
        declared = self.record.descriptions.get("metric", {}).get(metric)
        return self._own(metric) or (declared["label"] if declared else metric_label(metric))

    def _declared(self, key: str, owners: Iterable[Description]) -> str | None:
        """A parameter's label, if all these methods or simulators agree on it."""
        shared = conf_file(CONDITIONS)["_parameter_labels_"].get(key)
        # Ours are written for an axis. A user's may start with a name, so it stays as it is.
        labels = {
            uncapitalised(label) if (label := one.parameter_labels.get(key)) and one.is_built_in else label
            for one in owners
        }
        return labels.pop() if len(labels) == 1 and None not in labels else shared and uncapitalised(shared)

    def axis(self, key: str, owners: Iterable[Description]) -> str:
        """A parameter's name on an axis."""
        return self._own(key) or capitalised(self._declared(key, owners) or f"parameter {key}")

    def parameter(self, key: str, owner: Description) -> str:
        """A parameter's name in a phrase. A unit in parentheses is left to the axes."""
        return self._own(key) or (self._declared(key, [owner]) or key.replace("_", " ")).partition(" (")[0]

    def setting(self, key: str, value: Any, owner: Description) -> str:
        # A line must not break as in "class / 0 = 20".
        name = re.sub(r" (?=\d+$)", "\N{NO-BREAK SPACE}", self.parameter(key, owner))
        return f"{name}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{value_text(value)}"

    def line(self, method: str, settings: Mapping[str, Any]) -> str:
        """A method with the settings that set one variant apart."""
        owner = self.methods[method]
        shown = ", ".join(self.setting(key, value, owner) for key, value in settings.items())
        return f"{owner.label} ({shown})" if shown else owner.label

    @cached_property
    def variants(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for method, rows in self.record.methods.groupby("method", sort=False):
            keys, own = differing_keys(list(rows["settings"])), self.chosen.get(method, ())
            labels = [self.line(method, {key: one.get(key) for key in keys}) for one in rows["settings"]]
            if len(own) == len(rows):
                labels = list(own)
            elif len(set(labels)) < len(labels):  # two versions of its code
                labels = list(rows["variant"])
            found |= dict(zip(rows["variant"], labels, strict=True))
        return found | {key: self.chosen[key][0] for key in found.keys() & self.chosen.keys()}

    @cached_property
    def families(self) -> list[Family]:
        return scenario_families(self.record)

    @cached_property
    def _values(self) -> dict[str, tuple[Family, dict[str, Any]]]:
        return {s: (one, values) for one in self.families for s, values in one.keys.to_dict("index").items()}

    def facets(self, scenario: str, without: Collection[str] = ()) -> dict[str, str]:
        """A phrase for its simulator, and one for each key that sets it apart from the others."""
        family, values = self._values[scenario]
        owner = self.simulators[family.simulator]
        values = {
            key: value
            for key, value in values.items()
            if key not in without and not (key in family.usual and family.usual[key] == value)
        }
        found = {key: self.setting(key, value, owner) for key, value in values.items()}
        if {"n0", "n1"} <= values.keys() and family.keys["n0"].equals(family.keys["n1"]):
            del found["n1"]
            found["n0"] = f"{value_text(values['n0'])} samples per class"
        return {"simulator": owner.label} | found

    @cached_property
    def _short_labels(self) -> dict[str, str]:
        return scenario_labels(self.record, with_mode=False)

    def own_scenario(self, scenario: str) -> str | None:
        """The user's label for it, given under its id or its name in the tables."""
        label = self._short_labels[scenario]
        return self._own(scenario, *([] if label in self.simulators else [label]))

    def scenario(self, scenario: str) -> str:
        return self.own_scenario(scenario) or ", ".join(self.facets(scenario).values())
