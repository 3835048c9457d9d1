"""Each fenced command is on a page that the tests follow, or benchmarks.documented_commands can run it."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks import documented_commands as script
from jdebench.cli.main import COMMANDS

FILE = re.compile(r"[\w/]+\.(?:tsv|csv|h5ad|yaml|py)(?:\.gz)?\b")
FOLDER_MADE = re.compile(r"(?:--out |\bout=|^jdebench )(\w+)")


def fault_in(command, at_hand):
    """Why the script could not run it, given these files and folders."""
    if any(re.search(pattern, command) for pattern in script.CANNOT_RUN):
        return ""
    if re.search(r"\b(DIR|FILE|FOLDER|PATH|NAME|KEY)\b|\.\.\.| \[", command):
        return "it holds a placeholder"
    for file in FILE.findall(command):
        if not (file.split("/")[0] in at_hand or script.PUBLIC_FILE.fullmatch(file)):
            return f"nothing provides {file}"
    if module := re.match(r"python -m (benchmarks\S*)", command):
        if not (found := find_spec(module[1])):
            return "there is no such module"
        files = Path(found.origin or found.submodule_search_locations[0])
        files = files.parent if files.stem == "__init__" else files
        source = (files / "__main__.py" if files.is_dir() else files).read_text(encoding="utf-8")
        return " ".join(
            f"{flag} is unknown" for flag in re.findall(r"--[\w-]+", command) if flag not in source
        )
    used = re.search(r"\bjdebench (\S+)", command)
    return "" if used and used[1] in (*COMMANDS, "-sc") else "it is no command of jdebench or its benchmarks"


def test_every_command_is_run_by_the_tests_or_by_the_script():
    at_hand, faults, commands = set(script.EXAMPLE_FILES), [], []
    for page in script.PAGES:
        for step in script.steps_to_run(page):
            at_hand.add(step.name)
            if step.kind == "command":
                commands.append(command := script.without_comment(step.text))
                if fault := fault_in(command, at_hand):
                    faults.append(f"{page.name}: {command}: {fault}")
                at_hand.update(FOLDER_MADE.findall(command))
    assert not faults, "\n".join(faults)
    assert all(any(re.search(pattern, one) for one in commands) for pattern in script.CANNOT_RUN)


@pytest.mark.parametrize(
    "command",
    [
        "jdebench report DIR",
        "jdebench scan absent.tsv",
        "jdebench sweep",
        "python -m benchmarks.studies.absent",
        "python -m benchmarks.studies.designs --absent",
        "curl example.org",
    ],
)
def test_a_command_that_cannot_run_as_printed_is_found(command):
    assert fault_in(command, set(script.EXAMPLE_FILES))


def test_the_script_writes_the_example_files_that_it_lists(tmp_path):
    pytest.importorskip("anndata")
    script.write_examples(tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == set(script.EXAMPLE_FILES)
