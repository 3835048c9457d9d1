"""`jdebench example`: simulated files to try a scan on."""

import argparse
import os
from pathlib import Path

from jdebench.core.errors import JdebenchError


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="jdebench example",
        description="Write a simulated count matrix, its sample sheet and the truth, to try a scan on.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path("example"), metavar="DIR", help="(default: example)"
    )
    folder = parser.parse_args(arguments).folder

    from jdebench.core.files import write_text
    from jdebench.core.processes import command_line
    from jdebench.simulation.example import CLASSES, GENES, PER_CLASS, example_data

    if folder.is_file():
        raise JdebenchError(f"{folder} is a file. Name a folder: jdebench example DIR")
    example = example_data()
    counts, samples, truth = paths = [folder / f"simulated_{name}.csv" for name in example._fields]
    texts = [table.to_csv(index=False, lineterminator="\n") for table in example]
    # Files that an earlier call wrote are left as they are, so the command can be repeated.
    for path, text in zip(paths, texts, strict=True):
        if os.path.lexists(path) and not (path.is_file() and path.read_bytes() == text.encode()):
            raise JdebenchError(
                f"{path} exists, and is never overwritten. Name another folder: jdebench example DIR"
            )
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in zip(paths, texts, strict=True):
        if not path.exists():
            write_text(path, text)
    scan = command_line("jdebench", "scan", counts, "--samples", samples, "--contrast", *CLASSES)
    print(
        "These files are simulated; no gene or sample in them is real.\n"
        f"  {counts}: RNA-seq counts of {GENES:,} genes\n"
        f"  {samples}: {PER_CLASS} controls and {PER_CLASS} cases\n"
        f"  {truth}: the {len(example.truth)} findings that were planted\n"
        f"To scan them:\n  {scan}"
    )
    return 0
