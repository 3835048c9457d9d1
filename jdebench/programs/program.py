"""An outside program as the body of a block score or a gene score."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.contracts.gene import GeneScores
from jdebench.contracts.pair import PairScorer
from jdebench.core.errors import Unsuitable
from jdebench.kernels.cohort import Cohort

from .clock import timed_launch
from .exchange import Answer, read_answer, write_question
from .process import run_process

#: A program returns all its scores at once: 3.6 GB for this many genes.
MAX_GENES = 30_000
_QUOTED_NAME = re.compile(r"""(?=["']([^"'\n\0]{1,200})["'])""")
_LARGEST_SCRIPT = 1_000_000


def _names_in(script: Path) -> list[str]:
    """All that may name a file: quoted text, and words such as `import helper` beside helper.py."""
    if script.stat().st_size > _LARGEST_SCRIPT or b"\0" in (content := script.read_bytes()):
        return []
    text = content.decode(errors="replace")
    names = {*_QUOTED_NAME.findall(text), *(word + script.suffix for word in re.findall(r"[^\W\d]\w*", text))}
    return [*names, *(str(script.parent / name) for name in names)]


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    #: Its working folder, from which relative paths start.
    folder: Path
    also_reads: tuple[str, ...] = ()

    def files(self) -> list[Path]:
        """The files that decide its results: those in the command, and any that they name."""
        found: set[Path] = set()
        waiting = self._existing([*self.command, shutil.which(self.command[0]) or "", *self.also_reads])
        while waiting:
            path = waiting.pop()
            found.add(path)
            waiting |= self._existing(_names_in(path)) - found
        return sorted(found)

    def _existing(self, names: Iterable[str]) -> set[Path]:
        paths = (self.folder / os.path.expanduser(name) for name in names)  # noqa: PTH111  (never raises)
        return {path.resolve() for path in paths if os.access(path, os.R_OK) and path.is_file()}

    def _ask(
        self, cohort: Cohort, pairs: np.ndarray | None, count: int, unit: str, options: Mapping[str, Any]
    ) -> Answer:
        parameters = dict(options)
        time_limit, threads = parameters.pop("time_limit"), parameters.pop("threads")
        parameters["seed"] = int(parameters.pop("rng").integers(2**31 - 1))
        # On Windows, a process that was just killed may still hold a file.
        folder = partial(tempfile.TemporaryDirectory, prefix="jdebench-", ignore_cleanup_errors=True)
        with timed_launch() as launch, folder() as place:
            scratch = Path(place)
            write_question(scratch, cohort, pairs, parameters)
            elapsed = run_process(
                self.name,
                [*self.command, place],
                folder=self.folder,
                scratch=scratch,
                time_limit=time_limit,
                threads=threads,
            )
            answer = read_answer(self.name, scratch, count, unit)
            launch.working_seconds = elapsed if answer.seconds is None else min(elapsed, answer.seconds)
        return answer

    def score_genes(self, cohort: Cohort, **options: Any) -> np.ndarray | GeneScores:
        answer = self._ask(cohort, None, cohort.n_genes, "gene", options)
        return answer.score if answer.p_value is None else GeneScores(answer.score, answer.p_value)

    def score_pairs(self, cohort: Cohort, pairs: np.ndarray | None, **options: Any) -> PairScorer:
        n_genes = cohort.n_genes

        def place_among_all(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            a = a.astype(np.int64)
            return a * (2 * n_genes - a - 3) // 2 + b - 1

        if pairs is None:
            if n_genes > MAX_GENES:
                raise Unsuitable(
                    f"{self.name} is an outside program, which can return all pairs of at most "
                    f"{MAX_GENES:,} genes, but there are {n_genes:,}. Filter the genes, or list the pairs."
                )
            answer = self._ask(cohort, None, n_genes * (n_genes - 1) // 2, "pair", options)
            place = place_among_all
        else:
            ordered = np.sort(pairs, axis=1)
            asked, first = np.unique(place_among_all(*ordered.T), return_index=True)
            answer = self._ask(cohort, ordered[first], len(asked), "pair", options)

            def place(a: np.ndarray, b: np.ndarray) -> np.ndarray:
                wanted = place_among_all(a, b)
                places = np.searchsorted(asked, wanted).clip(max=len(asked) - 1)
                if (asked[places] != wanted).any():
                    raise LookupError(f"{self.name} was asked for a pair that is not among its candidates.")
                return places

        score, p_value, _ = answer
        return PairScorer(
            lambda a, b: score[place(a, b)],
            annotate=None if p_value is None else lambda a, b: {"p_analytic": p_value[place(a, b)]},
        )
