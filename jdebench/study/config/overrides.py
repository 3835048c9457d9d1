"""Reading one override. Hydra's grammar has no accents, and gives `=`, brackets and commas a meaning.

So paths and non-ASCII text are replaced by plain words while Hydra parses, and are put back afterwards.
"""

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from jdebench.core.errors import JdebenchError

MAX_POINTS = 100_000
#: These are taken as typed unless they are quoted.
_PATH_KEYS = ("experiment", "out", "outputs", "data", "samples")
_TEXT_KEYS = ("report.labels.", "report.colors.", "tags.")
_LONGEST_PATH = 4096

#: A dotted key and the values that it takes: several if it is swept.
Axis = tuple[str, list[Any]]


def _is_file(text: str) -> bool:
    return os.path.isfile(os.path.expanduser(text))  # noqa: PTH111, PTH113 (these never raise)


def _plugin_paths(value: str) -> Iterator[str]:
    """The path in each unquoted `path/file.py:name`: the longest that names a file."""
    for found in re.finditer(r"\.py(?=:\w+\s*($|[,\])}]))", value):
        before = value[max(0, found.end() - _LONGEST_PATH) : found.end()]
        candidates = (before[start.end() :] for start in re.finditer(r"^|[\[,(:]\s*", before))
        if path := next(filter(_is_file, candidates), None):
            yield path


def _restored(value: Any, hidden: list[str]) -> Any:
    if isinstance(value, dict):
        return {_restored(key, hidden): _restored(item, hidden) for key, item in value.items()}
    if isinstance(value, list):
        return [_restored(item, hidden) for item in value]
    if isinstance(value, str):
        return re.sub(r"_jdebench(\d+)_", lambda word: hidden[int(word[1])], value)
    return value


def parse_override(
    text: str, names: Callable[[], list[str]] | None = None, *, interval: bool = False
) -> Axis:
    """`names` and `interval` are as in `hydra_internals.override_values`."""
    key, equals, value = text.partition("=")
    key = key.lstrip("+")
    if not equals:
        raise JdebenchError(f"{text!r} is not an override. Write KEY=VALUE, as in experiment=quick.")
    is_list = key == "data" and value[:1] + value[-1:] == "[]" and not _is_file(value)
    if key in _PATH_KEYS and value not in ("", "null") and value[0] not in "'\"" and not is_list:
        return key, [value]
    is_text = key.startswith(_TEXT_KEYS) or (key == "name" and "," not in value and value != "null")
    if is_text and value and value[0] not in "'\"[":
        return key, [value]

    from hydra.errors import HydraException

    from .hydra_internals import override_values

    hidden: list[str] = []

    def hide(found: re.Match[str]) -> str:
        hidden.append(found[0])
        return f"_jdebench{len(hidden) - 1}_"

    # A file's name has a suffix or a folder, so a file that is called 1 or true changes no value.
    paths = [value] if re.search(r"[/\\]|\.[a-zA-Z]", value) and _is_file(value) else _plugin_paths(value)
    pattern = "|".join([*map(re.escape, sorted(paths, key=len, reverse=True)), r"[^\x00-\x7f]+"])
    try:
        values = override_values(re.sub(pattern, hide, text), MAX_POINTS + 1, names, interval=interval)
    except RecursionError:
        raise JdebenchError(f"Cannot read {key}: its value has too many nested brackets.") from None
    except HydraException as error:
        advice = (
            "A method's parameter is params.NAME.KEY, where NAME is the function's name without its file."
            if ":" in key
            else "Write KEY=VALUE, KEY=A,B to sweep, or 'KEY=[A,B]' for a list; "
            "quote a value with spaces or brackets as \"KEY='a b'\"."
        )
        if ".py:" in value:
            advice += " Check too that each .py file exists, from the current folder."
        cause = _restored(str(error).splitlines()[0], hidden)
        raise JdebenchError(f"Cannot read {text!r}: {cause}. {advice}") from None
    if not values:
        raise JdebenchError(f"{text} sweeps over nothing. Write range(START,STOP,STEP), STOP being left out.")
    # These have no sweep, so there A,B is a list.
    is_list = key.startswith(("report.", "tune.fresh_seed")) and len(values) > 1
    return key, _restored([values] if is_list else values, hidden)


def override_key(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")
