"""One line in a test file that holds several methods to the checks and to their baselines."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jdebench.core.errors import JdebenchError

if TYPE_CHECKING:
    from jdebench.contracts.method import Method


def _located(reference: Any, folder: Path) -> Any:
    """A file is looked for in `folder` and those above it, so that pytest may be started anywhere."""
    place, _, name = reference.rpartition(":") if isinstance(reference, str) else ("", "", "")
    files = (parent / place for parent in (folder, *folder.parents) if place.endswith(".py"))
    return next((f"{file}:{name}" for file in files if file.is_file()), reference)


def _name(method: "str | Method") -> str:
    if isinstance(method, str):
        return method.rpartition(":")[2]
    from jdebench.contracts.catalog import load_method

    loaded = load_method(method)
    return re.sub(r"[^\w.=-]+", "_", "-".join([loaded.name, *(f"{k}={v}" for k, v in loaded.chosen.items())]))


def method_tests(
    *methods: "str | Method",
    baselines: str | os.PathLike[str] = "baselines",
    simulator: str | Sequence[str] | None = None,
    in_process: bool = False,
) -> Callable[..., None]:
    """Make a pytest test of each method's soundness, and one of its baseline.

    Args:
        *methods: Built-in names, decorated functions, or `path/file.py:name`, which is looked for in the
            test file's folder and then above it. `method.configure(cut=2)` gets a baseline of its own.
        baselines: The folder, beside the test file, that holds each `NAME.yaml`. `pytest --jdebench-update`
            records them.
        simulator: Where the methods should find signal, in place of the built-in patterns. Every update then
            records these scenarios anew.
        in_process: As in `check`.

    Returns:
        The test, with the cases `NAME-sound` and `NAME-baseline`. Assign it to a name `test_...`.

    Examples:
        >>> test_methods = jdebench.method_tests("my.py:score", "my.py:other")
    """
    import pytest

    folder = Path(sys._getframe(1).f_globals.get("__file__", "test.py")).resolve().parent
    names = [_name(method) for method in methods]
    if not names:
        raise JdebenchError('Name at least one method, as in method_tests("my.py:name").')
    if twice := [name for name in names if names.count(name) > 1]:
        raise JdebenchError(
            f"Two methods are named {twice[0]}, and would share a baseline. Rename one, or give it a line of "
            "its own with another baselines=FOLDER."
        )
    given = [simulator] if isinstance(simulator, str) else simulator or []
    simulators = [_located(each, folder) for each in given]

    @pytest.mark.parametrize("part", ["sound", "baseline"])
    @pytest.mark.parametrize("name", names)
    def test(name: str, part: str) -> None:
        __tracebackhide__ = True
        from . import pytest_plugin
        from .baseline.check import assert_baseline
        from .soundness.suite import assert_sound

        method = _located(methods[names.index(name)], folder)
        try:
            if part == "sound":
                assert_sound(method, simulator=simulators, in_process=in_process)
            else:
                file = folder / baselines / f"{name}.yaml"
                recorded_on = simulators if pytest_plugin.updating else None
                assert_baseline(method, file, simulator=recorded_on, in_process=in_process)
        except (AssertionError, JdebenchError) as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    return test
