"""The run behind "Which method should I use?", from the public data sets to docs/figures/leaderboard.png.

python -m benchmarks.studies.leaderboard

Repeating it computes only what is missing.
"""

import argparse
import shutil
from pathlib import Path

import jdebench

MATRICES = {
    "data": ["hapmap_counts", "all_yeoh", "lung_bhattacharjee"],
    "small_data": ["breast_expos", "sc_melanoma"],
}
RECORDED = ["dcanr_adr1", "dcanr_ume6"]
#: The cohort that chooses the pairs, the one that tests them if not its other half, and further keys.
REPLICATIONS = {
    "all_yeoh": ("all_yeoh", None, {"contrast": ["HYPERDIP", "TEL-AML1"], "transform": "none"}),
    "lung_bhattacharjee": ("lung_bhattacharjee", None, {"contrast": ["AD", "rest"], "transform": "log2"}),
    "tcga_brca_rnaseq": (
        "tcga_brca_rnaseq",
        None,
        {"contrast": ["NORMAL", "TUMOR"], "unit_column": "patient"},
    ),
    "breast_vdxs_expos": ("breast_vdxs", "breast_expos", {}),
}
FIGURE = Path(__file__).resolve().parents[2] / "docs" / "figures" / "leaderboard.png"


def replicated(name: str, data: Path, work: Path) -> str:
    first, second, keys = REPLICATIONS[name]
    folder = work / "replication" / name
    if not (folder / "tables" / "replication.csv").is_file():
        files = {}
        for prefix, cohort in {"": first, "second_": second}.items():
            if cohort:
                files[f"{prefix}data"] = str(data / cohort / "expression.tsv.gz")
                files[f"{prefix}samples"] = str(data / cohort / "samples.tsv")
        shutil.rmtree(folder, ignore_errors=True)
        jdebench.run_study("replication", **files, **keys, out=str(folder), outputs=str(work / "outputs"))
    return str(folder)


def under_own_name(name: str, data: Path, work: Path) -> str:
    """Seeds follow a file's name, so matrices of one name would all get the same planted pairs."""
    (work / "data").mkdir(parents=True, exist_ok=True)
    return str(shutil.copyfile(data / name / "expression.tsv.gz", work / "data" / f"{name}.tsv.gz"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=Path("data"), help="holds a folder for each data set")
    parser.add_argument("--work", type=Path, default=Path("outputs/leaderboard"), help="keeps the results")
    options = parser.parse_args()
    data, work = options.data, options.work
    result = jdebench.run_study(
        "leaderboard",
        **{key: [under_own_name(name, data, work) for name in names] for key, names in MATRICES.items()},
        recorded=[str(data / name) for name in RECORDED],
        replication=[replicated(name, data, work) for name in REPLICATIONS],
        outputs=str(work / "outputs"),
        report={"mlflow": False},
    )
    if not result.ok:
        raise SystemExit(f"Something failed; see {result.folder}.")
    shutil.copyfile(result.folder / "figures" / "leaderboard.png", FIGURE)
    print(f"Wrote {FIGURE}. The report and tables/leaderboard.csv are in {result.folder}.")


if __name__ == "__main__":
    main()
