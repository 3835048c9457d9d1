"""Run the tests on the lowest or the newest versions that pyproject.toml allows, in place of the locked ones.

    python -m benchmarks.studies.dependency_bounds lowest|newest [PYTEST ARGUMENTS]

The lowest run on Python 3.11 and the newest on 3.13, in a temporary copy of the project.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[2]
#: The Python version, and uv's name for the choice of versions.
ENDS = {"lowest": ("3.11", "lowest-direct"), "newest": ("3.13", "highest")}
SHOWN = ("anndata", "dask", "hydra-core", "matplotlib", "numba", "numpy", "pandas", "scikit-learn", "scipy")


def main(end: str = "", *pytest_arguments: str) -> int:
    if end not in ENDS:
        sys.exit(__doc__)
    version, resolution = ENDS[end]
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "project")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "outputs", "uv.lock"))
        python = copy / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

        def uv(*arguments: str | Path) -> None:
            subprocess.run([find_uv_bin(), "--quiet", "--no-config", *arguments], cwd=copy, check=True)

        uv("venv", "--python", version)
        bounds = ["pyproject.toml", "--all-extras", "--resolution", resolution, "--python", python]
        with_tools = ["--editable", ".", "--group", "dev", "--requirements", "versions.txt"]
        uv("pip", "compile", *bounds, "--output-file", "versions.txt", "--no-annotate", "--no-header")
        uv("pip", "install", "--python", python, *with_tools)
        chosen = (copy / "versions.txt").read_text(encoding="utf-8").split()
        print(f"Python {version}:", *(one for one in chosen if one.partition("==")[0] in SHOWN), flush=True)
        return subprocess.run([python, "-m", "pytest", "-q", *pytest_arguments], cwd=copy).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
