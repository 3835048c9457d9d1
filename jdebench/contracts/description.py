"""How a paper names and describes a method or a simulator.

A plugin declares the fields of `Description` as traits. A built-in has them in its entry in `conf/`, as
`_label_`, `_description_` and so on, where an edit to the wording leaves stored results valid.
"""

import inspect
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from jdebench.core.errors import JdebenchError, unknown_name

from . import catalog
from .component import REQUIRED, Component, arguments_of, checked

#: `[@key]`, or `[@key; @other]`.
CITATION = re.compile(r"\[(@[\w:-]+(?:; ?@[\w:-]+)*)\]", re.ASCII)
_REQUIRED_FIELDS = ("author", "title", "year")
_TRAITS = {
    "label": str,
    "description": str,
    "details": dict[str, str],
    "parameter_labels": dict[str, str],
    "references": dict[str, dict[str, str | int]],
}


class Description(NamedTuple):
    #: Its name in figures, tables and prose.
    label: str
    #: Whole sentences. `{label}` and `{PARAMETER}` stand for their values, and `[@key]` cites a reference.
    description: str = ""
    #: Further sentences, each under `PARAMETER=VALUE` or, for any but the default, under `PARAMETER`.
    details: Mapping[str, str] = {}
    #: Each parameter's name on an axis.
    parameter_labels: Mapping[str, str] = {}
    #: By key, the BibTeX fields of each work that it cites, as plain text.
    references: Mapping[str, Mapping[str, Any]] = {}
    #: The first paragraph of its docstring, for want of a description.
    docstring: str = ""
    #: The default of each parameter, and the parameters that its function itself defines.
    defaults: Mapping[str, Any] = {}
    own_parameters: Sequence[str] = ()
    is_built_in: bool = False


@cache
def conf_file(name: str) -> dict[str, Any]:
    return yaml.safe_load((files("jdebench.conf") / name).read_text(encoding="utf-8"))


def cited_keys(text: str) -> list[str]:
    return [key.strip(" @") for keys in CITATION.findall(text) for key in keys.split(";")]


def _references(name: str, texts: list[str], own: Mapping[str, Any]) -> dict[str, Any]:
    known = {key: work for key, work in conf_file("references.yaml").items() if "year" in work} | dict(own)
    for key, fields in own.items():
        if missing := [field for field in _REQUIRED_FIELDS if not fields.get(field)]:
            raise JdebenchError(f"{name}: the reference {key} needs {' and '.join(missing)}.")
    cited = cited_keys(" ".join(texts))
    for key in cited:
        if key not in known:
            hint = f"Give {name} references={{{key!r}: dict(author=..., title=..., year=...)}}."
            raise unknown_name("reference", key, known, hint)
    return {key: known[key] for key in cited}


def describe(kind: catalog.Kind, component: Component) -> Description:
    name = component.name
    is_built_in = component.is_built_in and name in catalog.names(kind)
    entry = catalog.entry(kind, name) if is_built_in else {}
    traits = {
        trait: checked(f"{name}: {trait}", entry.get(f"_{trait}_", getattr(component, trait)), annotation)
        for trait, annotation in _TRAITS.items()
    }
    texts = [traits["description"], *traits["details"].values()]
    docstring = entry.get("_about_") or inspect.getdoc(component.function) or ""
    return Description(**traits)._replace(
        label=traits["label"] or name,
        references=_references(name, texts, traits["references"]),
        docstring=" ".join(docstring.split("\n\n")[0].split()),
        defaults={
            key: spec.default for key, spec in component.parameters.items() if spec.default is not REQUIRED
        },
        own_parameters=[
            key for key, spec in arguments_of(component.function).items() if spec.default is not REQUIRED
        ],
        is_built_in=is_built_in,
    )
