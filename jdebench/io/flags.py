"""The readers' messages name flags of `jdebench scan`. In a study, those remedies are keys."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from jdebench.core.errors import JdebenchError

_COLUMN = r"(?<=--covariates )\w+|(?<=--unit )\w+(?= \(in Python)"
_FLAG = re.compile(rf"--([a-z][a-z-]*)(?: (A B|A rest|SHEET|none|log\w+|\d+|{_COLUMN})\b)?")


def as_keys(text: str, keys: Mapping[str, str]) -> str:
    """Rewrite `--transform none` as `KEY=none`. `keys` maps a flag, written like class_column, to its key."""

    def rewritten(flag: re.Match[str]) -> str:
        key, value = keys.get(flag[1].replace("-", "_")), flag[2] or "VALUE"
        if key is None:
            return flag[0]
        return f"{key}=[{value.replace(' ', ',')}]" if " " in value else f"{key}={value}"

    return _FLAG.sub(rewritten, text)


@contextmanager
def errors_as_keys(keys: Mapping[str, str]) -> Iterator[None]:
    try:
        yield
    except JdebenchError as error:
        raise JdebenchError(as_keys(str(error), keys)) from None
