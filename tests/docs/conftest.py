"""Follow a page of the manual as a reader would, from an empty folder.

A block that opens with `# name.ext` is saved under that name; other Python is executed; `sh` blocks are run,
and must fail where they end in `# fails`; each line of a `text` block must be in the last command's output.
"""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.documented_commands import steps
from jdebench.cli.main import main

DOCS = Path(__file__).resolve().parents[2] / "docs"
QUICKLY = ["workers=0", "report.figures=false", "report.mlflow=false"]


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(command, run_options):
        program, *words = shlex.split(command, comments=True)
        if program == "jdebench":
            status = main(words + run_options * (words[0] == "run"))
            output = "".join(capsys.readouterr())
        else:
            done = subprocess.run([sys.executable, "-m", program, *words], capture_output=True, text=True)
            status, output = done.returncode, done.stdout + done.stderr
        assert status == int(command.endswith("# fails")), f"{command}\n{output}"
        return output

    def follow(page, run_options=QUICKLY):
        namespace, output = {"__name__": "__main__"}, ""
        for step in steps(DOCS / page):
            if step.kind == "file":
                Path(step.name).write_text(step.text, encoding="utf-8")
            elif step.kind == "python":
                exec(step.text, namespace)
            elif step.kind == "output":
                assert all(line in output for line in step.text.splitlines() if line != "..."), output
            elif step.language == "sh":
                output = run(step.text, run_options)
        return namespace

    return follow
