"""`jdebench check`: test a method's soundness, or hold it to a baseline."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jdebench.contracts.catalog import load_method
from jdebench.core.processes import command_line

from .parameters import parse_parameters

if TYPE_CHECKING:
    from jdebench.checks.outcomes import CheckReport


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="jdebench check",
        description="Test whether a method is sound or, with --baseline, whether it still does what it did.",
        epilog="Exit status: 0 if all is well, 1 if a check fails, 2 for bad input.",
    )
    add = parser.add_argument
    add("method", help="a built-in name, or path/file.py:name")
    add("--param", action="append", default=[], metavar="KEY=VALUE", help="set a parameter of the method")
    add(
        "--simulator",
        action="append",
        default=[],
        help="where it should find signal (default: built-in ones)",
    )
    add("--only", action="extend", nargs="+", default=[], metavar="CHECK", help="run just these checks")
    add("--seed", type=int, default=0, help="draw other cases")
    add("--out", type=Path, metavar="DIR", help="save the data of each failure there, as CSV")
    add("--baseline", type=Path, metavar="FILE", help="compare scores and power with this file instead")
    add("--update", action="store_true", help="record the baseline")
    add("--power-only", action="store_true", help="let scores drift, as long as power does not fall")
    add("--in-process", action="store_true", help="run it here, for a debugger; a hang is not stopped")
    arguments = parser.parse_args(argv)
    if not arguments.baseline and (arguments.update or arguments.power_only):
        parser.error("--update and --power-only need --baseline FILE")
    if arguments.baseline and (arguments.only or arguments.out or arguments.seed):
        parser.error("--only, --seed and --out belong to the soundness checks: leave out --baseline")
    return arguments


def _command(arguments: argparse.Namespace, *more: str) -> str:
    given = [word for value in arguments.param for word in ("--param", value)]
    given += [word for value in arguments.simulator for word in ("--simulator", value)]
    given += ["--seed", str(arguments.seed)] if arguments.seed else []
    return command_line("jdebench", "check", arguments.method, *given, *more)


def _save_cases(report: "CheckReport", folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for case in {case.name: case for failure in report.failures for case in failure.cases}.values():
        print(f"Saved {case.save(folder)}")


def _soundness(arguments: argparse.Namespace, settings: dict[str, Any]) -> "CheckReport":
    from jdebench.checks.soundness.suite import report_of, run_checks

    outcomes, chosen = [], (arguments.only, arguments.simulator, arguments.seed)
    for outcome in run_checks(arguments.method, settings, *chosen, in_process=arguments.in_process):
        print(outcome, flush=True)
        outcomes.append(outcome)
    report = report_of(load_method(arguments.method), outcomes)
    print(f"\n{report.verdict}")
    if report.failures and arguments.out:
        _save_cases(report, arguments.out)
    elif report.failures:
        again = _command(arguments, "--only", report.failures[0].check, "--out", "cases")
        print(f"To rerun one and save its data: {again}")
        print('If a check cannot apply, say why in the declaration: exempt={"CHECK": "reason"}.')
    return report


def _baseline(arguments: argparse.Namespace, settings: dict[str, Any]) -> "CheckReport":
    from jdebench.checks.baseline.check import compare_or_record

    report = compare_or_record(
        arguments.method,
        settings,
        arguments.baseline,
        update=arguments.update,
        power_only=arguments.power_only,
        simulators=arguments.simulator,
        in_process=arguments.in_process,
    )
    print(report)
    if not report:
        update = _command(arguments, "--baseline", str(arguments.baseline), "--update")
        print(f"If the change is meant, record it: {update}")
    return report


def main(argv: list[str]) -> int:
    arguments = _parse(argv)
    run = _baseline if arguments.baseline else _soundness
    return 0 if run(arguments, parse_parameters(arguments.param)) else 1
