"""Dispatch to a subcommand, and turn errors into a message and an exit status."""

import errno
import io
import os
import sys
from importlib import import_module

from jdebench import __version__
from jdebench.core.errors import JdebenchError, unknown_name

COMMANDS = {
    "run": "run a simulation study (Hydra overrides; -m sweeps)",
    "scan": "scan your own expression matrix",
    "example": "write simulated files to try a scan on",
    "check": "test a method's soundness, or hold it to a baseline",
    "list": "list the methods, simulators and experiments",
    "report": "rebuild the report and MLflow from result folders",
    "replay": "rerun one replicate of a study, for debugging",
    "ui": "open the MLflow UI on this machine",
}


def _usage() -> str:
    commands = "\n".join(f"  {name:<9}{about}" for name, about in COMMANDS.items())
    return (
        "usage: jdebench COMMAND [arguments]\n\n"
        "Benchmark and run methods that find genes which separate two phenotypes only jointly.\n\n"
        f"{commands}\n\n"
        "Start with `jdebench run experiment=demo`. `jdebench COMMAND --help` says more.\n"
        'For tab completion: eval "$(jdebench -sc install=bash)"'
    )


def main(argv: list[str] | None = None) -> int:
    command, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    if command in ("-h", "--help", "--version"):
        print(f"jdebench {__version__}" if command == "--version" else _usage())
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a gene's name may not fit the locale
    try:
        words = arguments if command == "run" else [command, *arguments]
        if words[:1] in (["-sc"], ["--shell-completion"]):
            return import_module(".completion", __package__).main(words[1:])
        if command not in COMMANDS:
            raise unknown_name("command", command, COMMANDS)
        status = import_module(f".{command}", __package__).main(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except MemoryError as error:
        print(
            f"jdebench: error: out of memory. Use fewer genes, threads or workers. {error}", file=sys.stderr
        )
        return 2
    except (JdebenchError, OSError) as error:
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        remedy = ". Free some space, or choose another folder with --out, and repeat the command."
        print(f"jdebench: error: {error}{remedy if is_full else ''}", file=sys.stderr)
        return 2
    except KeyboardInterrupt as interrupt:
        print("jdebench: interrupted.", *getattr(interrupt, "__notes__", ()), file=sys.stderr)
        return 130
