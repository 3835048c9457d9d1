"""`jdebench list`: the built-in names, read from `conf/` without importing any of them."""

import argparse
import shutil
import textwrap
from typing import get_args

from jdebench.contracts import catalog


def _describe(kind: catalog.Kind, name: str) -> list[str]:
    entry = catalog.entry(kind, name)
    if kind == "experiment":
        return [entry.get("_about_", "")]
    values = (f"{key}={'null' if value is None else value}" for key, value in catalog.defaults(entry).items())
    return [entry["_about_"], " ".join(values)]


def main(argv: list[str]) -> int:
    kinds = {f"{kind}s": kind for kind in get_args(catalog.Kind)}
    parser = argparse.ArgumentParser(prog="jdebench list", description="List built-in names and defaults.")
    parser.add_argument("kind", nargs="?", choices=kinds, help="list only these")
    chosen = parser.parse_args(argv).kind
    width = max(shutil.get_terminal_size((110, 24)).columns, 60)
    for plural in [chosen] if chosen else kinds:
        names = catalog.names(kinds[plural])
        indent = max(map(len, names), default=0) + 2
        print(plural.capitalize())
        for name in names:
            lines = [
                line
                for text in _describe(kinds[plural], name)
                for line in textwrap.wrap(text, width - indent - 2)
            ]
            for label, line in zip([name, *[""] * len(lines)], lines or [""], strict=False):
                print(f"  {label:<{indent}}{line}")
        print()
    print("Your own method or simulator is named path/file.py:name, wherever a built-in name goes.")
    return 0
