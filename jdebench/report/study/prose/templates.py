"""Filling a method's or simulator's declared sentences with the settings that it had in a study."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from jdebench.contracts.description import Description
from jdebench.report.study.definitions import alternatives
from jdebench.report.study.names import Names, listed, uncapitalised, value_text

#: The settings of each variant of a method, or of each scenario of a simulator.
Settings = Sequence[Mapping[str, Any]]
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_PROPER_NAMES = {"pearson": "Pearson", "spearman": "Spearman"}


def _filled(template: str, one: Description, settings: Settings) -> str:
    def value(found: re.Match[str]) -> str:
        key = found[1]
        if key == "label":
            return one.label
        if key not in one.defaults and not any(key in values for values in settings):
            return found[0]
        taken = (values.get(key, one.defaults.get(key)) for values in settings)
        return alternatives(_PROPER_NAMES.get(str(value), value) for value in taken)

    return _PLACEHOLDER.sub(value, template)


def _holds(condition: str, one: Description, settings: Mapping[str, Any]) -> bool:
    key, equals, wanted = condition.partition("=")
    value = settings.get(key, one.defaults.get(key))
    if not equals:
        return value != one.defaults.get(key)
    return wanted.lower() == (
        "null" if value is None else f"{value:g}" if type(value) is float else str(value).lower()
    )


def details(one: Description, settings: Settings, plural: str) -> Iterator[str]:
    """The further sentences that apply. `plural` is "scenarios" or "variants"."""
    for condition, template in one.details.items():
        if matching := [values for values in settings if _holds(condition, one, values)]:
            if len(matching) < len(settings):
                template = f"In some {plural}, {uncapitalised(template)}"
            yield _filled(template, one, matching)


def mentioned(one: Description) -> set[str]:
    """The parameters that its own sentences speak of."""
    placeholders = _PLACEHOLDER.findall(" ".join([one.description, *one.details.values()]))
    return {*placeholders, *(condition.partition("=")[0] for condition in one.details)}


def described(
    names: Names, one: Description, settings: Settings, plural: str, covered: Collection[str]
) -> Iterator[str]:
    """Its own sentences, then any setting that a reader needs and that neither they nor `covered` give."""
    role = "The method" if plural == "variants" else "The simulation model"
    if one.description:
        yield _filled(one.description, one, settings)
    elif one.docstring:
        yield f"{role} {one.label} is defined as follows: {uncapitalised(one.docstring).rstrip('.')}."
    else:
        yield f"{role} {one.label} was supplied by the authors."
    yield from details(one, settings, plural)
    covered, others = {*covered, *mentioned(one)}, []
    for key in dict.fromkeys(key for values in settings for key in values if key not in covered):
        taken = [values.get(key, one.defaults.get(key)) for values in settings]
        is_changed = any(value_text(value) != value_text(one.defaults.get(key)) for value in taken)
        if is_changed or (not one.is_built_in and key in one.own_parameters):
            others.append(f"{names.parameter(key, one)} = {alternatives(taken)}")
    if others:
        yield f"It was run with {listed(others)}."
