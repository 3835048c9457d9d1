"""Labels for scenarios and for variants of a method: a name, with the settings that set it apart."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from .record import TEST_KEYS, StudyRecord, differing_keys, plain


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    text = str(value if isinstance(value, str | int | list | tuple | dict) else plain(value))
    return text if len(text) <= 40 else f"{text[:18]}...{text[-19:]}"


def variant_label(name: str, settings: Mapping[str, Any]) -> str:
    shown = ", ".join(f"{key}={_text(value)}" for key, value in settings.items())
    return f"{name} ({shown})" if shown else name


def variant_labels(names: Sequence[str], settings: Sequence[dict[str, Any]]) -> list[str]:
    """A unique label for each method with its settings, as in `corscor_gap (alpha=2)`."""
    named = list(zip(names, settings, strict=True))
    keys = {name: differing_keys([values for other, values in named if other == name]) for name in set(names)}
    found: dict[str, None] = {}
    for name, values in named:
        label = variant_label(name, {key: values[key] for key in keys[name] if key in values})
        found[label if label not in found else f"{label} #{len(found) + 1}"] = None
    return list(found)


def with_variants(cells: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each cell its `variant`. A cell comes with its method's columns, and an `id` for that method.

    The TEST_KEYS enter a method's settings and label only if one scenario tests it in more than one way.
    """
    tests = {(cell["id"], cell["scenario"], *(cell[key] for key in TEST_KEYS)) for cell in cells}
    tested_twice = {key for (key, _), count in Counter(test[:2] for test in tests).items() if count > 1}
    rows: list[dict[str, Any]] = []
    for cell in cells:
        test = {key: cell[key] for key in TEST_KEYS if cell["id"] in tested_twice}
        rows.append(cell | {"id": (cell["id"], *test.values()), "settings": cell["settings"] | test})
    distinct = {row["id"]: row for row in rows}
    settings = [row["settings"] | {"code": row["code"][:6]} for row in distinct.values()]
    labels = variant_labels([row["method"] for row in distinct.values()], settings)
    variants = dict(zip(distinct, labels, strict=True))
    return [row | {"variant": variants[row["id"]]} for row in rows]


@dataclass(frozen=True)
class Family:
    """The scenarios of one simulator and mode, and the keys that tell them apart."""

    simulator: str
    mode: str
    #: Indexed by scenario, with a column for each key.
    keys: pd.DataFrame

    @cached_property
    def usual(self) -> dict[str, Any]:
        """The value that most scenarios share, for keys such as conditions that are set one at a time."""
        commonest = {key: Counter(self.keys[key]).most_common(1)[0] for key in self.keys if key != "effect"}
        return {key: value for key, (value, count) in commonest.items() if 2 * count > len(self.keys)}

    def label(self, values: dict[str, Any]) -> str:
        """It leaves out the values that are unset or usual."""
        unusual = {key: value for key, value in values.items() if value not in (None, self.usual.get(key))}
        return variant_label(self.simulator, unusual)


def scenario_families(record: StudyRecord) -> list[Family]:
    swept = record.swept_scenarios().astype(object)
    swept = swept.where(swept.notna(), None).rename(columns=lambda key: key.removeprefix("simulator."))
    families = []
    for (simulator, mode), group in record.scenarios.groupby(["simulator", "mode"], sort=False):
        keys = swept.loc[group["scenario"]]
        families.append(Family(simulator, mode, keys.loc[:, keys.nunique(dropna=False) > 1]))
    return families


def scenario_labels(record: StudyRecord, *, with_mode: bool = True) -> dict[str, str]:
    """By scenario id, a label such as `gap (effect=0.2)`. Without the mode, it is unique within its mode."""
    families = scenario_families(record)
    modes = Counter(family.simulator for family in families)
    labels: dict[str, str] = {}
    for family in families:
        mode = {"mode": family.mode} if with_mode and modes[family.simulator] > 1 else {}
        found = {s: family.label(values | mode) for s, values in family.keys.to_dict("index").items()}
        uses = Counter(found.values())
        labels |= {s: label if uses[label] == 1 else f"{label} #{s[:6]}" for s, label in found.items()}
    return labels
