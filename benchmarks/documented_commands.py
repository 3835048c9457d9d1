"""Run the commands and the Python of the README and docs/ as printed, in a scratch folder of example files.

    python -m benchmarks.documented_commands [PAGE.md ...] [--data FOLDER] [--long]

The tests run the `sh` and `python` blocks of the pages that they follow, and this runs all the rest.
`--data` holds the public data sets, a folder for each; without it, the commands that read them are left out.
Measurements take minutes each, so without `--long` a study among them gets only a dry run.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*sorted((ROOT / "docs").glob("*.md")), ROOT / "README.md"]

#: What a scratch folder cannot run, and why.
CANNOT_RUN = {
    r"submitit_slurm": "needs Slurm; benchmarks.studies.slurm starts a cluster",
    r"^dask |--scheduler |^jdebench ui": "starts or needs a server",
    r"^pip install |^uv sync |^make ": "installs or builds in a clone",
    r"install=fish": "is for the fish shell",
    r"^pdflatex ": "tests/docs/test_paper_page.py typesets it",
}
LONG = re.compile(
    r"^python -m benchmarks|experiment=(hu2009|leaderboard|rewiring|(runtime|sample_size)$)"
    r"|experiment=arevalillo2011_(peaking|search)|^jdebench run .*data=\w+/"
)
PUBLIC_FILE = re.compile(r"\w+/(?:expression\.tsv\.gz|samples\.tsv)|data/\*")
EXAMPLE_FILES = (
    *("expression.tsv", "expression.tsv.gz", "samples.tsv", "true_pairs.tsv", "cells.h5ad", "my.py"),
    *("first.tsv", "first_samples.tsv", "second.tsv", "second_samples.tsv"),
)


class Step(NamedTuple):
    #: "file", "python", "command", or "output" for lines that the last command prints.
    kind: str
    text: str
    language: str
    #: Of a file: a block that opens with `# name.ext` is saved under that name.
    name: str = ""


def steps(page: Path) -> Iterator[Step]:
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S):
        if file := re.match(r"[#%] (\w+\.\w+)\n", block):
            yield Step("file", block, language, file[1])
        elif language in ("python", "text"):
            yield Step("python" if language == "python" else "output", block, language)
        elif language in ("", "sh", "bash", "shell", "console"):
            for line in filter(None, block.replace("\\\n", "").splitlines()):
                yield Step("command", line, language)


def steps_to_run(page: Path) -> list[Step]:
    """All but those that the tests run."""
    tests = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "tests" / "docs").glob("*.py"))
    if f'follow("{page.name}"' not in tests:
        return list(steps(page))
    return [step for step in steps(page) if step.kind == "command" and step.language != "sh"]


def without_comment(command: str) -> str:
    return re.sub(r" +# .*", "", command)


def write_examples(folder: Path) -> None:
    import anndata
    import numpy as np
    import pandas as pd

    import jdebench

    data = jdebench.simulate("onoff", mode="all", n0=80, n1=80, genes=150, planted=5, effect=0.8)
    matrix = pd.DataFrame(data.X.T).add_prefix("s").add_prefix("g", axis=0).rename_axis("gene")
    sheet = pd.DataFrame({"class": np.where(data.y, "tumor", "normal")}, matrix.columns.rename("sample"))
    sheet["subtype"] = np.resize(["ALL", "AML", "MLL"], len(sheet))
    for name, sheet_name, part in (
        ("expression.tsv", "samples.tsv", slice(None)),
        ("expression.tsv.gz", "samples.tsv", slice(None)),
        ("first.tsv", "first_samples.tsv", slice(0, None, 2)),
        ("second.tsv", "second_samples.tsv", slice(1, None, 2)),
    ):
        matrix.iloc[:, part].to_csv(folder / name, sep="\t")
        sheet[part].to_csv(folder / sheet_name, sep="\t")
    np.savetxt(folder / "true_pairs.tsv", matrix.index.to_numpy()[data.true_pairs], "%s", "\t")

    cell = np.arange(len(sheet))
    annotations = {"donor": cell // 10, "response": data.y, "treatment": cell % 2}
    cells = pd.DataFrame(annotations, sheet.index).astype(str).astype("category")
    anndata.AnnData(matrix.T, obs=cells).write_h5ad(folder / "cells.h5ad")
    (folder / "my.py").write_text(
        "import jdebench\n\n@jdebench.correlation_score\ndef score(r0, r1):\n    return abs(r0 - r1)\n"
    )


def link_public_data(source: Path, folder: Path) -> None:
    (folder / "data").mkdir()
    for matrix in source.resolve().glob("*/expression.tsv.gz"):
        for place in (folder, folder / "data"):
            (place / matrix.parent.name).symlink_to(matrix.parent)


def reason_to_leave_out(command: str, *, long: bool, has_data: bool) -> str:
    for pattern, reason in CANNOT_RUN.items():
        if re.search(pattern, command):
            return reason
    if PUBLIC_FILE.search(command) and not has_data:
        return "needs --data"
    return "needs --long" if LONG.search(command) and not long else ""


def succeeds(words: list[str], shown: str, folder: Path, status: int = 0) -> bool:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("MLFLOW_")}
    environment |= {"PYTHONPATH": str(ROOT), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    is_right = done.returncode == status
    print(
        f"  ok        {shown}" if is_right else f"  FAILED    {shown}\n{done.stdout}{done.stderr}", flush=True
    )
    return is_right


def run_page(page: Path, folder: Path, *, long: bool, has_data: bool) -> Iterator[bool]:
    """Whether each command, and then the page's Python, went as the page says."""
    to_run = steps_to_run(page)
    for step in to_run:
        if step.kind == "file":
            (folder / step.name).write_text(step.text, encoding="utf-8")
        elif step.kind == "command":
            command = without_comment(step.text)
            if reason := reason_to_leave_out(command, long=long, has_data=has_data):
                print(f"  left out  {command}  ({reason})", flush=True)
                if reason != "needs --long" or not command.startswith("jdebench run"):
                    continue
                command += " --dry-run"
            yield succeeds(["bash", "-c", command], command, folder, step.text.endswith("# fails"))
    if code := "\n".join(step.text for step in to_run if step.kind == "python"):
        yield succeeds([sys.executable, "-c", code], "the page's Python", folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pages", nargs="*", metavar="PAGE.md", help="(default: all)")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the public data sets")
    parser.add_argument("--long", action="store_true", help="run the measurements too; that takes hours")
    options, outcomes = parser.parse_args(), []
    if unknown := set(options.pages) - {page.name for page in PAGES}:
        parser.error(f"there is no page {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        write_examples(folder := Path(scratch))
        if options.data:
            link_public_data(options.data, folder)
        for page in PAGES:
            if page.name in (options.pages or [page.name]) and steps_to_run(page):
                print(page.name, flush=True)
                outcomes += run_page(page, folder, long=options.long, has_data=bool(options.data))
    print(f"{outcomes.count(True)} ran as printed, and {outcomes.count(False)} failed.")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
