"""`jdebench run`: a simulation study."""

import argparse
import re
import sys
from importlib.resources import files
from pathlib import Path

_FIXED_FOLDER = r"\+*(out|hydra\.(run|sweep)\.dir)=(?!.*\$\{now:)"
_EXAMPLES = """examples:
  jdebench run experiment=demo
  jdebench run -m simulator=gap,xor simulator.effect=0.2,0.5 'methods=[corscor_gap,my.py:score]'
  jdebench run -m 'methods=[corscor_gap]' params.corscor_gap.alpha=1,1.5,2
  jdebench run -m hydra/sweeper=optuna 'methods=[corscor_gap]' 'params.corscor_gap.alpha=interval(0,4)'
  jdebench run -m experiment=my_study.yaml hydra/launcher=submitit_slurm

`jdebench list` names the experiments, simulators and methods. The keys and their defaults:

"""


def _parser() -> argparse.ArgumentParser:
    keys = (files("jdebench.conf") / "config.yaml").read_text(encoding="utf-8").split("\n\n", 1)[1]
    parser = argparse.ArgumentParser(
        prog="jdebench run",
        description="Run methods on simulated data. Finished work is stored, and never computed twice.",
        epilog=_EXAMPLES + keys,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="in Hydra's grammar; KEY=A,B sweeps"
    )
    parser.add_argument(
        "-m", "--multirun", action="store_true", help="as in Hydra; a sweep runs without it too"
    )
    parser.add_argument(
        "-cd",
        "--config-dir",
        "-cp",
        "--config-path",
        type=Path,
        metavar="DIR",
        help="your own config folder, with experiment/, method/, simulator/, hydra/launcher/ or other groups",
    )
    parser.add_argument("-cn", "--config-name", metavar="NAME", help="start from DIR/NAME.yaml")
    parser.add_argument(
        "-c", "--cfg", choices=("job", "hydra", "all"), help="print the configuration, run nothing"
    )
    parser.add_argument("--resolve", action="store_true", help="with --cfg, replace each ${...}")
    parser.add_argument("-p", "--package", metavar="KEY", help="with --cfg, print only this key")
    parser.add_argument("--out", metavar="DIR", help="the same as out=DIR")
    parser.add_argument(
        "--dry-run", action="store_true", help="check everything, list the scenarios, run nothing"
    )
    return parser


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if not options.cfg and (options.resolve or options.package):
        parser.error("--resolve and --package go with --cfg")
    has_primary = options.config_dir and (options.config_dir / "config.yaml").is_file()
    # As in Hydra, --config-path takes the place of the program's own config.yaml, and --config-dir does not.
    if has_primary and any(word.startswith(("-cp", "--config-p")) for word in arguments):
        options.config_name = options.config_name or "config"

    from jdebench.study.config.load import load_config

    keys = {"out": options.out} if options.out else {}
    request = load_config(
        None,
        options.overrides,
        keys,
        config_dir=options.config_dir,
        config_name=options.config_name,
        multirun=options.multirun,
    )
    if options.cfg:
        from jdebench.study.config.printing import config_text

        print(config_text(request, options.cfg, options.package, resolve=options.resolve), end="")
        return 0

    from jdebench.study.planning.plan import make_plan

    plan = make_plan(request)
    if options.dry_run:
        from jdebench.api.study import checked_report
        from jdebench.study.execution.gather import describe_plan
        from jdebench.study.tuning.search import describe_tuning

        checked_report(plan)
        intent = (
            [describe_tuning(plan), "One trial, with the other methods:" if request.sweeper else ""]
            if plan.tune
            else []
        )
        print("\n".join([*filter(None, intent), describe_plan(plan)]))
        return 0

    from jdebench.api.study import run_plan
    from jdebench.core.processes import command_line

    # The command that repeats a study leaves out its folder, which is now taken.
    repeat = ["-m"] if options.multirun else []
    repeat += ["--config-dir", str(options.config_dir)] if options.config_dir else []
    repeat += ["--config-name", options.config_name] if options.config_name else []
    repeat += [text for text in options.overrides if not re.match(_FIXED_FOLDER, text)]
    try:
        result = run_plan(plan, command_line("jdebench", "run", *repeat))
    except KeyboardInterrupt:
        print(
            "\njdebench: interrupted. Finished work is stored; repeat the command to resume.", file=sys.stderr
        )
        return 130
    print(result.text)
    for problem in result.problems:
        print(f"jdebench: error: {problem}", file=sys.stderr)
    return 0 if result.ok else 1
