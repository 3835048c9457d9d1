from dataclasses import replace

import pandas as pd
import pytest

from jdebench.cli.main import main
from jdebench.report.section import Section, Table
from jdebench.report.study.bundle import publish
from tests.report.records import make_record

QUICKLY = ["--no-figures", "--no-mlflow"]


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(record, folder, sections=()):
    folder.mkdir()
    record.save(folder)
    publish(record, folder, sections=sections, figures=False, mlflow=False)
    return folder


def first_replicates(record, count):
    kept = {name: getattr(record, name).query(f"replicate < {count}") for name in ("results", "roc")}
    return replace(record, cells=record.cells.assign(replicates=count), **kept)


def test_a_moved_folder_is_rebuilt_to_the_same_bytes(tmp_path):
    analysis = Section("Mine", "A finding.", [Table("mine", pd.DataFrame({"x": [1 / 3], "y": ["=a"]}))])
    folder = saved(make_record(), tmp_path / "a", [analysis]).rename(tmp_path / "moved (1), x=2")
    views = [folder / "summary.csv", folder / "report.html", *(folder / "tables").iterdir()]
    before = [path.read_bytes() for path in views]
    for path in views:
        path.unlink()
    assert main(["report", str(folder), *QUICKLY]) == 0
    assert [path.read_bytes() for path in views] == before


def test_shared_replicates_count_once_and_machines_do_not_mix(tmp_path, capsys):
    whole = make_record(replicates=8)
    part = replace(first_replicates(whole, 3), timed_on="A slower machine")
    part.results.loc[part.results["metric"] == "seconds", "value"] = 100.0
    folders = [saved(part, tmp_path / "part", [Section("Mine")]), saved(whole, tmp_path / "whole")]
    assert main(["report", *map(str, folders), *QUICKLY]) == 0
    (joined,) = (tmp_path / "outputs").iterdir()
    assert (joined / "summary.csv").read_text() == (tmp_path / "whole" / "summary.csv").read_text()
    assert "A slower machine" in capsys.readouterr().out
    assert main(["report", str(joined), *QUICKLY]) == 0
    assert "Mine (part)" in (joined / "report.html").read_text()


def test_other_folders_are_neither_read_nor_overwritten(tmp_path, capsys):
    first, second = (saved(make_record(seed=seed), tmp_path / str(seed)) for seed in (1, 2))
    before = (second / "summary.csv").read_text()
    assert main(["report", str(first), "--out", str(second), *QUICKLY]) == 2
    assert (second / "summary.csv").read_text() == before
    assert main(["report", "nowhere"]) == 2
    assert "no finished study" in capsys.readouterr().err
