"""`jdebench replay`: rerun one replicate of a study in this process, for debugging."""

import argparse
import faulthandler
import pdb
import sys
import traceback
from pathlib import Path
from typing import TYPE_CHECKING

from jdebench.core.errors import JdebenchError, Unsuitable, UserCodeError, describe_failure

if TYPE_CHECKING:
    from jdebench.contracts.simulator import Dataset
    from jdebench.evaluation.evaluate import Evaluation
    from jdebench.study.record import StudyRecord
    from jdebench.study.replay import Replay


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jdebench replay",
        description="Rerun one replicate with its own data and seeds, and today's code. "
        "By default it is the study's first failure. Nothing is stored.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that `jdebench run` wrote")
    parser.add_argument("--scenario", help="its id in summary.csv, its label, or the simulator's name")
    parser.add_argument("--method", help="its name, or its label if it was swept")
    parser.add_argument("--replicate", type=int, help="counted from 0")
    parser.add_argument("--pdb", action="store_true", help="open the debugger where it fails")
    parser.add_argument("--traceback", action="store_true", help="show the whole stack of a failure")
    parser.add_argument("--save", type=Path, metavar="FILE.npz", help="save X, y and the truth to a new file")
    return parser


def _save(data: "Dataset", path: Path) -> None:
    import numpy as np

    with path.open("xb") as file:
        np.savez(
            file, **{key: getattr(data, key) for key in ("X", "y", "true_pairs", "true_genes", "null_pairs")}
        )


def _print_beside_record(found: "Evaluation", replay: "Replay", record: "StudyRecord") -> None:
    rows = record.results
    for key, value in (replay.cell | {"replicate": replay.replicate}).items():
        if key in ("scenario", "variant", "replicate"):
            rows = rows[rows[key] == value]
    recorded = {(row.level, row.metric): f"{row.value:.6g}" for row in rows.itertuples()}
    print(f"{'level':<7}{'metric':<20}{'now':>12}{'recorded':>12}")
    for level, metrics in found.metrics.items():
        if level == replay.cell["level"] or any(key[0] == level for key in recorded):
            for name, value in metrics.items():
                print(f"{level:<7}{name:<20}{value:>12.6g}{recorded.get((level, name), 'none'):>12}")


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)

    from jdebench.study.record import StudyRecord
    from jdebench.study.replay import find_replicate

    if options.save and options.save.exists():
        raise JdebenchError(f"{options.save} exists, and is never overwritten. Choose a new name.")
    record = StudyRecord.load(options.folder)
    replay = find_replicate(record, options.scenario, options.method, options.replicate)
    print(f"Replaying {replay.cell['variant']} on {replay.cell['label']}, replicate {replay.replicate}.")
    print(f"Its data: {replay.recipe}", flush=True)
    faulthandler.enable(2)  # A crash then shows its line.
    try:
        replicate = replay.draw()
        if options.save:
            _save(replicate.data, options.save)
        found = replay.evaluate(replicate)
    except Unsuitable as reason:
        print(f"Skipped: {reason}")
        return 0
    except Exception as error:
        original = error.__cause__ if isinstance(error, UserCodeError) and error.__cause__ else error
        if options.traceback:
            traceback.print_exception(original)
        print(describe_failure(error), file=sys.stderr)
        if options.pdb:
            pdb.post_mortem(original.__traceback__)
        return 1
    _print_beside_record(found, replay, record)
    return 0
