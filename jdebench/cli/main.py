"""Dispatch to a subcommand, and turn errors into a message and an exit status."""

import sys
from importlib import import_module

from .. import __version__
from ..errors import JdebenchError, unknown_name

COMMANDS = {
    "run": "run a simulation study (Hydra overrides; -m sweeps)",
    "scan": "scan your own expression matrix",
    "check": "test a method's soundness, or hold it to a baseline",
    "list": "list the methods, simulators and experiments",
    "report": "rebuild the report and MLflow from result folders",
    "replay": "rerun one replicate of a study, for debugging",
    "ui": "open the MLflow UI on this machine",
}


def _usage() -> str:
    commands = "\n".join(f"  {name:<8}{about}" for name, about in COMMANDS.items())
    return (
        "usage: jdebench COMMAND [arguments]\n\n"
        "Benchmark and run methods that find genes which separate two phenotypes only jointly.\n\n"
        f"{commands}\n\n"
        "Start with `jdebench run experiment=quick`. `jdebench COMMAND --help` says more."
    )


def main(argv: list[str] | None = None) -> int:
    command, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if command in ("-h", "--help", "--version"):
        print(f"jdebench {__version__}" if command == "--version" else _usage())
        return 0
    try:
        if command not in COMMANDS:
            raise unknown_name("command", command, COMMANDS)
        return import_module(f".{command}", __package__).main(arguments)
    except (JdebenchError, OSError) as error:
        print(f"jdebench: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("jdebench: interrupted.", file=sys.stderr)
        return 130
