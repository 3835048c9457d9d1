"""Errors that a user can act on. The command line prints them without a traceback."""

import difflib
import sysconfig
import traceback
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path


class JdebenchError(ValueError):
    """Bad input. The message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the framework's stack."""
        return [f"{type(self).__name__}: {self}"]


class Unsuitable(JdebenchError):
    """A method declines this data. In a study it becomes a skipped row with this reason."""


class UserCodeError(JdebenchError):
    """A user's own method or simulator raised. The message shows their line."""


def unknown_name(kind: str, name: object, choices: Iterable[str], hint: str = "") -> JdebenchError:
    """Build the refusal of a misspelt name, with the nearest choice and all the others."""
    choices = sorted(choices)
    nearest = difflib.get_close_matches(str(name).lower(), choices, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listing = f"Choices: {', '.join(choices)}." if choices else "There are none to choose from."
    return JdebenchError(f"Unknown {kind} {name!r}.{guess} {listing} {hint}".rstrip())


def users_own(
    frames: Iterable[traceback.FrameSummary], own_file: str | None = None
) -> list[traceback.FrameSummary]:
    """The frames that belong neither to jdebench nor to a library. `own_file` counts even if installed."""
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
    for package in ("jdebench", "jdebench.methods", "jdebench.simulators"):
        spec = find_spec(package)
        libraries += spec.submodule_search_locations or [] if spec else []
    return [
        frame
        for frame in frames
        if frame.filename.endswith(".py") or frame.filename.startswith(("<ipython", "<stdin", "<string"))
        if frame.filename == own_file or not any(map(Path(frame.filename).is_relative_to, libraries))
    ]


def user_frames(error: BaseException, own_file: str | None = None) -> list[traceback.FrameSummary]:
    return users_own(traceback.extract_tb(error.__traceback__), own_file)


def describe_frames(frames: list[traceback.FrameSummary]) -> list[str]:
    return [f"  {f.filename}, line {f.lineno}, in {f.name}\n    {f.line}" for f in frames[-3:]]


def describe_failure(error: BaseException, own_file: str | None = None) -> str:
    """Say what went wrong, at the user's own lines and without the framework's stack."""
    if isinstance(error, JdebenchError):
        return str(error)
    cause = "".join(traceback.format_exception_only(error)).strip()
    return "\n".join([cause, *describe_frames(user_frames(error, own_file))])
