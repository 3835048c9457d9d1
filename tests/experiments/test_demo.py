import pytest

from jdebench import run_study

QUICKLY = ["workers=0", "report.figures=false", "report.mlflow=false", "replicates=2"]


def test_the_demo_fits_one_screen_and_explains_each_column(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    result = run_study("demo", QUICKLY, quiet=True)
    lines = result.text.replace(str(result.folder), "DIR").splitlines()
    assert result.ok and len(lines) <= 32 and max(map(len, lines)) <= 100
    shown = result.sections[0].tables[0].shown.set_index("method")
    for column in shown.columns.drop("from"):
        assert any(line.startswith(f"    {column}  ") for line in lines)
    rows = result.summary.query("metric == 'power' and simulator == 'simu1' and effect == 0.1")
    expected = rows.query("level == 'gene'").set_index("variant")["estimate"]
    assert shown.loc[expected.index, "simu1"].astype(float).tolist() == pytest.approx(
        list(expected), abs=0.0051
    )
    assert shown.loc["nstat", "gap"] == "-"
