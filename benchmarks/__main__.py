"""Time jdebench against its targets and its peers. Run it on an idle machine; it takes about 20 minutes."""

import argparse
import sys
import tempfile
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_info, threadpool_limits

from jdebench.study.machine import timing_label

from . import floor, methods, parts, peers, ratios
from .measuring import Setting

SECTIONS = {
    "floor": floor.run,
    "ratios": ratios.run,
    "threads": ratios.threads,
    "peers": peers.run,
    "start-up": parts.start_up,
    "python": methods.in_python,
    "command-line": methods.on_the_command_line,
    "parts": parts.run,
}


def _shown(value: object) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument(
        "--real", nargs=2, type=Path, metavar=("MATRIX", "SHEET"), help="a two-class data set"
    )
    parser.add_argument(
        "--counts", nargs=2, type=Path, metavar=("MATRIX", "SHEET"), help="a large one, of counts"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"unknown section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")
    real, counts = (
        files and tuple(path.resolve() for path in files) for files in (arguments.real, arguments.counts)
    )

    libraries = {f"{blas['internal_api']} ({blas.get('architecture')})" for blas in threadpool_info()}
    print(f"{timing_label(1)}; {', '.join(sorted(libraries))}. Times are in seconds.")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        for name in arguments.sections or SECTIONS:
            print(f"\n## {name}\n")
            header: list[str] = []
            for row in SECTIONS[name](Setting(Path(scratch), real, counts)):
                if not header:
                    header = list(row)
                    print(f"| {' | '.join(header)} |\n|{' --- |' * len(header)}")
                print(f"| {' | '.join(_shown(row.get(key, '')) for key in header)} |", flush=True)
                missed += not row.get("met", True)
    print(f"\nTargets missed: {missed}.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
