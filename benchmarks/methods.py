"""Every method at every size, on noise and on real data: seconds of wall time, without permutations."""

import tempfile
from collections.abc import Iterator

import jdebench
from jdebench.contracts import catalog

from .measuring import JDEBENCH, Setting, noise, scan, timed, timed_command, timed_scan, write_files
from .ratios import Row

SIZES = {"usual": (62, 2000), "ten times": (62, 20_000), "tall": (2000, 500)}
TINY, TINY_SETS = (62, 20), 100


def _tiny(method: str) -> float:
    sets = [noise(*TINY, seed) for seed in range(TINY_SETS)]
    return timed(lambda: [scan(X, y, method) for X, y in sets], budget=0.5).wall


def in_python(setting: Setting) -> Iterator[Row]:
    data = {size: noise(*shape) for size, shape in SIZES.items()}
    if setting.real:
        data["real"] = jdebench.load_expression(*setting.real), None
    for method in catalog.names("method"):
        row = {}
        for size, (X, y) in data.items():
            for threads in (1, 2):
                row[f"{size}, {threads}"] = timed_scan(X, y, method, 0.5, threads=threads).wall
        yield {"method": method, f"{TINY_SETS} tiny": _tiny(method), **row}


def on_the_command_line(setting: Setting) -> Iterator[Row]:
    """Whole commands with their reports. Cold is the first use, with no kernel compiled."""
    files = {size: write_files(*noise(*shape), setting.scratch / size) for size, shape in SIZES.items()}
    if setting.real:
        files["real"] = setting.real
    for method in catalog.names("method"):
        cache = tempfile.mkdtemp(dir=setting.scratch)

        def seconds(*arguments: object, cache: str = cache) -> float:
            return timed_command([*JDEBENCH, *arguments], setting.scratch, NUMBA_CACHE_DIR=cache).wall

        row: Row = {"method": method}
        for column, (matrix, sheet) in {"usual, cold": files["usual"], **files}.items():
            row[column] = seconds("scan", matrix, "--samples", sheet, "--method", method, "--permutations", 0)
        tiny = [
            "simulator=gap",
            "simulator.mode=all",
            f"simulator.genes={TINY[1]}",
            f"replicates={TINY_SETS}",
        ]
        row[f"{TINY_SETS} tiny"] = seconds("run", *tiny, f"methods=[{method}]", "report.mlflow=false")
        yield row | {"compilation": row["usual, cold"] - row["usual"]}
