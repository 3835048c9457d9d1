"""`program_score` and `r_score`: declare a method that another program computes."""

import inspect
import keyword
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from jdebench.contracts.component import checked
from jdebench.contracts.gene import gene_score
from jdebench.contracts.method import Method
from jdebench.contracts.pair import block_score
from jdebench.core.errors import JdebenchError

from .program import Program

Level = Literal["pair", "gene"]
TimeLimit = Annotated[float, Field(gt=0, le=1e9)]
StrPath = str | os.PathLike[str]

DRIVER = Path(__file__).with_name("driver.R")
_RESERVED = frozenset(
    {"X", "y", "a", "b", "cohort", "genes", "pairs", "rng", "seed", "threads", "time_limit"}
)


def _callers_folder() -> Path:
    """The folder of the file that declares the method; in a notebook, the current one."""
    file = sys._getframe(2).f_globals.get("__file__")
    return Path(file).resolve().parent if file else Path.cwd()


def _declare(
    program: Program, level: Level, parameters: Mapping[str, Any], time_limit: float, traits: dict[str, Any]
) -> Method:
    level = checked(f"{program.name}: level", level, Level)
    time_limit = checked(f"{program.name}: time_limit", time_limit, TimeLimit)
    for key in parameters:
        if key in _RESERVED or not key.isidentifier() or keyword.iskeyword(key):
            raise JdebenchError(
                f"{program.name} cannot have a parameter named {key!r}. Use a name that Python allows for "
                f"an argument, and none of {', '.join(sorted(_RESERVED))}."
            )
    for name in program.also_reads:
        if not (program.folder / name).is_file():
            raise JdebenchError(f"{program.name}: there is no file {program.folder / name}.")

    def score(**arguments: Any) -> Any:
        return (program.score_pairs if level == "pair" else program.score_genes)(**arguments)

    inputs = ["cohort", "rng", "threads", *(["pairs"] if level == "pair" else [])]
    kind = inspect.Parameter.KEYWORD_ONLY
    score.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            *(inspect.Parameter(key, kind) for key in inputs),
            *(inspect.Parameter(key, kind, default=value) for key, value in parameters.items()),
            inspect.Parameter("time_limit", kind, default=time_limit, annotation=TimeLimit),
        ]
    )
    contract = block_score if level == "pair" else gene_score
    return contract(score, name=program.name, depends_on=program.files, **traits)


def program_score(
    command: Sequence[StrPath],
    name: str,
    *,
    level: Level = "pair",
    parameters: Mapping[str, Any] | None = None,
    time_limit: float = 600.0,
    also_reads: Sequence[StrPath] = (),
    **traits: Any,
) -> Method:
    """Declare a method that runs `command FOLDER` for the observed labels and for each permutation.

    FOLDER holds the files that `jdebench.programs.exchange` describes.

    Args:
        command: The program and its arguments. It starts in the folder of the declaring file, without a
            shell.
        name: The method's name.
        level: "pair" or "gene".
        parameters: Names and defaults: numbers, text, true or false, or lists of them. They can be swept.
        time_limit: Seconds for one launch; then the program and its children are killed. It is a parameter
            too.
        also_reads: Further files that decide the results. Stored results are recomputed after an edit to one
            of them, to a file in the command, or to one that such a file quotes or imports.
        **traits: Those of `block_score` or `gene_score`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> shift = jdebench.program_score(["python3", "shift.py"], "shift", level="gene")
    """
    if isinstance(command, str | os.PathLike) or not command:
        raise JdebenchError(f"{name}: give the command as a list of words, such as ['python3', 'score.py'].")
    words, extra = (tuple(os.fspath(word) for word in given) for given in (command, also_reads))
    return _declare(
        Program(name, words, _callers_folder(), extra), level, parameters or {}, time_limit, traits
    )


def r_score(
    script: StrPath,
    function: str,
    *,
    level: Level = "pair",
    parameters: Mapping[str, Any] | None = None,
    time_limit: float = 600.0,
    also_reads: Sequence[StrPath] = (),
    name: str | None = None,
    rscript: StrPath = "Rscript",
    **traits: Any,
) -> Method:
    """Declare a method that is computed by an R function.

    At level "pair" the function takes `(a, b, y)` and returns a number, takes `(X, y, pairs)` and returns one
    for each row of `pairs`, or takes `(X, y)` and returns a genes x genes matrix. At level "gene" it takes
    `(X, y)` and returns one for each gene. It may return `list(score =, p_value =)` instead.

    Args:
        script: The R file, as a path from the declaring file's folder. R runs in the script's folder.
        function: The function's name in that file.
        level: "pair" or "gene".
        parameters: As in `program_score`. They arrive as further named arguments.
        time_limit: As in `program_score`.
        also_reads: As in `program_score`.
        name: The method's name; by default the function's.
        rscript: The R to use.
        **traits: Those of `block_score` or `gene_score`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> change = jdebench.r_score("rivals.R", "change", parameters={"kind": "kendall"})  # doctest: +SKIP
    """
    name, folder = name or function, _callers_folder()
    path = (folder / Path(script).expanduser()).resolve()
    if not path.is_file():
        raise JdebenchError(f"{name}: there is no R script {path}. Give its path from {folder}.")
    words = (os.fspath(rscript), str(DRIVER), str(path), function, level)
    extra = tuple(str(folder / file) for file in also_reads)
    return _declare(Program(name, words, path.parent, extra), level, parameters or {}, time_limit, traits)
