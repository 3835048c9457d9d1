"""An MkDocs hook that replaces each `<!-- generated: NAME -->` with reference text read from the product."""

import contextlib
import inspect
import io
import json
import os
import re
from dataclasses import fields
from importlib.resources import files
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin
from unittest.mock import patch

from jdebench.cli.main import COMMANDS, main
from jdebench.contracts import catalog
from jdebench.contracts.component import Parameter
from jdebench.simulation.conditions import Conditions

_KINDS = {bool: "true or false", int: "integer", float: "number", str: "text", NoneType: "null"}
_SIZES = {"n0": "samples in class 0", "n1": "samples in class 1", "genes": "the number of genes"}
_BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines) + "\n"


def _sentence(comment: str) -> str:
    """A source comment as Markdown: keys, paths and formulas are set as code."""
    text = comment.replace("`", "").replace("|", "&#124;")
    return re.sub(r"[\w./]*\w(?:[._=/][\w\[{]|_)[\w./=:\[\]]*(?<![.:])|\{.*\}", r"`\g<0>`", text)


def commands() -> str:
    parts = []
    for command in COMMANDS:
        with (
            patch.dict(os.environ, COLUMNS="104"),
            contextlib.redirect_stdout(io.StringIO()) as shown,
            contextlib.suppress(SystemExit),
        ):
            main([command, "--help"])
        # The keys have a page of their own.
        text, has_keys, _ = shown.getvalue().partition("The keys and their defaults")
        parts += [f"## jdebench {command}", f"```text\n{text.strip()}\n```"]
        if has_keys:
            parts.append("[Keys of a study](keys.md) lists the keys and their defaults.")
    return "\n\n".join(parts)


def keys() -> str:
    """Each paragraph of config.yaml is a table, under the first sentence of its opening comment."""
    parts = []
    for paragraph in (files("jdebench.conf") / "config.yaml").read_text(encoding="utf-8").split("\n\n")[1:]:
        if opening := re.match(r"# (.*?)\.(?: (.*))?\n", paragraph):
            parts += [f"## {opening[1]}", opening[2] or ""]
        rows, parent = [], ""
        for indent, key, default, comment in re.findall(r"^( *)(\w+): ?(.*?)(?: +# (.*))?$", paragraph, re.M):
            parent = parent if indent else key
            if default.strip() or comment:
                name = f"{parent}.{key}" if indent else key
                rows.append([f"`{name}`", f"`{default}`" if default.strip() else "", _sentence(comment)])
        parts.append(_table(["key", "default", "meaning"], rows))
    return "\n\n".join(parts)


def _allowed(annotation: object) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return ", ".join(f"`{value}`" for value in arguments)
    if origin in (Union, UnionType):
        return ", or ".join(dict.fromkeys(map(_allowed, arguments)))
    if origin is Annotated:
        limits = [limit for field in arguments[1:] for limit in getattr(field, "metadata", ())]
        bounds = [
            f"{sign} {getattr(limit, name):,.10g}"
            for limit in limits
            for name, sign in _BOUNDS.items()
            if hasattr(limit, name)
        ]
        return f"{_allowed(arguments[0])} {', '.join(bounds)}".strip()
    return _KINDS.get(annotation, "list" if origin else "path")


def _comment_on(name: str, source: str) -> str:
    """The comment above the line that declares `name`, or at its end."""
    found = re.search(rf"((?:^ *#.*\n)*)^ *{name}: [^#\n]*(#.*)?", source, re.M)
    return " ".join(re.findall(r"#:? (.*)", found[1] + (found[2] or ""))) if found else ""


def _plain(value: object) -> str:
    return json.dumps(value).replace('"', "")


def _parameter_table(parameters: dict[str, Parameter], source: str) -> str:
    rows = [
        [
            f"`{name}`",
            f"`{_plain(default)}`",
            _allowed(annotation),
            _sentence(_comment_on(name, source) or _SIZES.get(name, "")),
        ]
        for name, (annotation, default) in parameters.items()
    ]
    return _table(["parameter", "default", "allowed", "meaning"], rows) if rows else ""


def _components(kind: catalog.Kind, load) -> str:
    parts = []
    for name in catalog.names(kind):
        component = load(name)
        shared = [key for key in component.parameters if key in component.OPTIONS or key == "max_tied"]
        own = {key: value for key, value in component.parameters.items() if key not in shared}
        defaults = ", ".join(f"`{key}={_plain(component.parameters[key].default)}`" for key in shared)
        parts += [f"### {name}", _sentence(catalog.entry(kind, name)["_about_"])]
        parts.append(_parameter_table(own, inspect.getsource(component.function)))
        if shared:
            parts.append(f"[Shared parameters](#shared-parameters): {defaults}.")
    return "\n\n".join(parts)


def conditions() -> str:
    parameters = {field.name: Parameter(field.type, field.default) for field in fields(Conditions)}
    return _parameter_table(parameters, inspect.getsource(Conditions))


def experiments() -> str:
    about = {name: catalog.entry("experiment", name)["_about_"] for name in catalog.names("experiment")}
    return _table(["experiment", "what it runs"], [[f"`{name}`", _sentence(about[name])] for name in about])


SECTIONS = {
    "commands": commands,
    "keys": keys,
    "experiments": experiments,
    "methods": lambda: _components("method", catalog.load_method),
    "simulators": lambda: _components("simulator", catalog.load_simulator),
    "conditions": conditions,
}


def on_page_markdown(markdown, **_):
    return re.sub(r"<!-- generated: (\w+) -->", lambda place: SECTIONS[place[1]](), markdown)
