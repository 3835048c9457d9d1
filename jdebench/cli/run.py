"""`jdebench run`: a simulation study."""

import argparse
import sys
from importlib.resources import files
from pathlib import Path

_EXAMPLES = """examples:
  jdebench run experiment=quick
  jdebench run -m simulator=gap,xor simulator.effect=0.2,0.5 'methods=[corscor_gap,my.py:score]'
  jdebench run -m 'methods=[corscor_gap]' params.corscor_gap.alpha=1,1.5,2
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
    parser.add_argument("-cd", "--config-dir", type=Path, metavar="DIR", help="find DIR/experiment/NAME.yaml")
    parser.add_argument("--out", metavar="DIR", help="the same as out=DIR")
    parser.add_argument(
        "--dry-run", action="store_true", help="check everything, list the cells, run nothing"
    )
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)

    from jdebench.study.config.request import load_config
    from jdebench.study.plan import make_plan

    keys = {"out": options.out} if options.out else {}
    plan = make_plan(load_config(None, options.overrides, keys, config_dir=options.config_dir))
    if options.dry_run:
        from jdebench.api.study import checked_report
        from jdebench.study.gather import describe_plan

        checked_report(plan)
        print(describe_plan(plan))
        return 0

    from jdebench.api.study import run_plan
    from jdebench.core.processes import command_line

    # The command that repeats a study leaves out its folder, which is now taken.
    repeat = ["-m"] if options.multirun else []
    repeat += ["--config-dir", str(options.config_dir)] if options.config_dir else []
    repeat += [text for text in options.overrides if not text.lstrip("+").startswith("out=")]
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
