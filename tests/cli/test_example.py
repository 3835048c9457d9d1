import shlex

from jdebench.cli.main import main


def test_it_prints_a_command_for_its_files_and_can_be_repeated(tmp_path, capsys):
    folder = tmp_path / "my files" / "new"
    assert main(["example", str(folder)]) == 0
    said = capsys.readouterr().out
    assert "simulated" in said.splitlines()[0]
    program, command, counts, _, samples, *_ = shlex.split(said.splitlines()[-1], posix=True)
    assert (program, command) == ("jdebench", "scan")
    written = {str(path): path.stat().st_mtime_ns for path in folder.iterdir()}
    assert {counts, samples} < written.keys()
    assert main(["example", str(folder)]) == 0
    assert written == {str(path): path.stat().st_mtime_ns for path in folder.iterdir()}


def test_it_never_overwrites_a_file(tmp_path, capsys):
    (mine := tmp_path / "simulated_samples.csv").write_text("mine")
    assert main(["example", str(tmp_path)]) == 2
    assert "never overwritten" in capsys.readouterr().err
    assert main(["example", str(mine)]) == 2
    assert "is a file" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "mine"
