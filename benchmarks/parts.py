"""Everything around the methods: simulators, readers, metrics, reports and start-up. Seconds of wall time."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import jdebench
from jdebench.contracts import catalog
from jdebench.evaluation import standing
from jdebench.report.study.bundle import publish
from jdebench.study.record import ROC_GRID

from .measuring import JDEBENCH, Setting, as_tables, noise, timed, timed_command, write_files
from .methods import SIZES, TINY
from .ratios import COLON, Row, named, within

SHAPES = {"tiny": TINY, **SIZES}


def _by_size(job: Callable[[int, int], Callable[[], object]]) -> Row:
    return {size: timed(job(*shape), budget=0.3).wall for size, shape in SHAPES.items()}


def simulators(setting: Setting) -> Iterator[Row]:
    for name in sorted(set(catalog.names("simulator")) - {"recorded"}):
        known = catalog.load_simulator(name).parameters
        few = {key: value for key, value in {"mode": "all", "changed": 10}.items() if key in known}

        def draw(samples: int, genes: int, name: str = name, few: dict = few) -> Callable[[], object]:
            return partial(jdebench.simulate, name, n0=samples // 2, n1=samples // 2, genes=genes, **few)

        yield {"part": f"simulator {name}", **_by_size(draw)}


def _write_gct(matrix: pd.DataFrame, path: Path) -> None:
    body = matrix.rename_axis("Name").assign(Description="")[["Description", *matrix]].to_csv(sep="\t")
    path.write_text(f"#1.2\n{matrix.shape[0]}\t{matrix.shape[1]}\n{body}")


def _write_geo(matrix: pd.DataFrame, path: Path) -> None:
    body = matrix.rename_axis("ID_REF").to_csv(sep="\t")
    head = "\t".join(['!Series_title\t"noise"\n!Sample_geo_accession', *matrix])
    path.write_text(f"{head}\n!series_matrix_table_begin\n{body}!series_matrix_table_end\n")


def _write_feature_counts(matrix: pd.DataFrame, path: Path) -> None:
    about = pd.DataFrame({"Chr": 1, "Start": 1, "End": 9, "Strand": "+", "Length": 9}, matrix.index)
    body = about.join(matrix).rename_axis("Geneid").to_csv(sep="\t")
    path.write_text(f"# Program:featureCounts v2.0.3\n{body}")


def _write_h5ad(matrix: pd.DataFrame, path: Path) -> None:
    import anndata

    anndata.AnnData(matrix.T).write_h5ad(path)


WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "tsv": partial(pd.DataFrame.to_csv, sep="\t"),
    "csv.gz": partial(pd.DataFrame.to_csv, compression={"method": "gzip", "compresslevel": 1}),
    "semicolons.csv": partial(pd.DataFrame.to_csv, sep=";", decimal=","),
    "xlsx": lambda matrix, path: matrix.to_excel(path),
    "parquet": lambda matrix, path: matrix.to_parquet(path),
    "gct": _write_gct,
    "series_matrix.txt": _write_geo,
    "featureCounts.txt": _write_feature_counts,
    "h5ad": _write_h5ad,
}


def readers(setting: Setting) -> Iterator[Row]:
    for suffix, write in WRITERS.items():

        def read(
            samples: int, genes: int, suffix: str = suffix, write: Callable = write
        ) -> Callable[[], object]:
            matrix, sheet = as_tables(*noise(samples, genes))
            paths = setting.scratch / f"matrix.{suffix}", setting.scratch / "sheet.csv"
            write(matrix, paths[0])
            sheet.to_csv(paths[1])
            load = partial(jdebench.load_expression, *paths, transform="none")
            np.testing.assert_allclose(load().X, matrix.T)
            return load

        yield {"part": f"reader {suffix}", **_by_size(read)}


def all_metrics(setting: Setting) -> Iterator[Row]:
    def judge(samples: int, genes: int) -> Callable[[], object]:
        planted, null = np.split(noise(1, genes)[0][0], [genes // 10])

        def job() -> object:
            against_null = standing.Standing.among(planted, null)
            against_all = standing.Standing.among(planted, np.concatenate([planted, null]))
            curve = standing.true_positive_rates(against_null, ROC_GRID)
            precision = standing.average_precision(planted, against_all)
            return curve, precision, standing.auroc(against_null), standing.rank_metrics(against_all)

        return job

    yield {"part": "ROC, AUROC, power, average precision and ranks of genes", **_by_size(judge)}


def reports(setting: Setting) -> Iterator[Row]:
    def new_folder() -> Path:
        return Path(tempfile.mkdtemp(dir=setting.scratch))

    def save(samples: int, genes: int) -> Callable[[], object]:
        return lambda: jdebench.scan(*noise(samples, genes), permutations=0, progress=False).save(
            new_folder()
        )

    save(*TINY)()
    yield {"part": "a synergy scan with its report", **_by_size(save)}
    row = {"part": "a study's report and MLflow: 1, 10 and 100 scenarios"}
    for size, scenarios in (("tiny", 1), ("usual", 10), ("ten times", 100)):
        sweep = {"simulator.effect": np.linspace(0.3, 0.01, scenarios).round(4).tolist()}
        record = jdebench.run_study(sweep=sweep, outputs=str(new_folder()), report=False).record
        row[size] = timed(partial(publish, record, new_folder(), outputs=new_folder()), budget=0).wall
    yield row


def run(setting: Setting) -> Iterator[Row]:
    for group in (simulators, readers, all_metrics, reports):
        yield from group(setting)


def start_up(setting: Setting) -> Iterator[Row]:
    matrix, sheet = setting.real or write_files(*noise(*COLON), setting.scratch / "colon")
    scanned = f"scan with its report, {'real data' if setting.real else named('noise', COLON)}"
    commands = {
        "--help": (["--help"], 0.5),
        "list": (["list"], 0.5),
        scanned: (["scan", matrix, "--samples", sheet, "--permutations", 0], 5),
    }
    for job, (arguments, limit) in commands.items():
        seconds = min(timed_command([*JDEBENCH, *arguments], setting.scratch).wall for _ in range(3))
        yield within(f"jdebench {job}", seconds, f"{limit} s", limit, 1)
