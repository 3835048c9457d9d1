"""`jdebench list`: the built-in names. Parameters are shown on request, since that imports the code."""

import argparse
import json
import shutil
import textwrap
from typing import get_args

from jdebench.contracts import catalog


def _describe(kind: catalog.Kind, name: str, with_parameters: bool) -> list[str]:
    about = catalog.entry(kind, name).get("_about_", "")
    if kind == "experiment" or not with_parameters:
        return [about]
    component = catalog.load_method(name) if kind == "method" else catalog.load_simulator(name)
    values = (f"{key}={json.dumps(value)}".replace('"', "") for key, value in component.settings.items())
    return [about, " ".join(values)]


def main(argv: list[str]) -> int:
    kinds = {f"{kind}s": kind for kind in get_args(catalog.Kind)}
    parser = argparse.ArgumentParser(prog="jdebench list", description="List built-in names.")
    parser.add_argument("kind", nargs="?", choices=kinds, help="list only these, with their parameters")
    chosen = parser.parse_args(argv).kind
    width = max(shutil.get_terminal_size((110, 24)).columns, 60)
    for plural in [chosen] if chosen else kinds:
        names = catalog.names(kinds[plural])
        indent = max(map(len, names), default=0) + 2
        print(plural.capitalize())
        for name in names:
            lines = [
                line
                for text in _describe(kinds[plural], name, bool(chosen))
                for line in textwrap.wrap(text, width - indent - 2)
            ]
            for label, line in zip([name, *[""] * len(lines)], lines or [""], strict=False):
                print(f"  {label:<{indent}}{line}")
        print()
    if not chosen:
        print("`jdebench list methods` and `jdebench list simulators` add the parameters and their defaults.")
    print("Your own method or simulator is named path/file.py:name, wherever a built-in name goes.")
    return 0
