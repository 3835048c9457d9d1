import errno
import subprocess
import sys

from jdebench.cli.main import main
from jdebench.contracts import catalog


def test_list_names_everything_and_imports_no_numerical_library():
    code = "import sys, jdebench.cli.main as m; m.main(['-h']); m.main(['list'])"
    code += "; sys.exit('numpy' in sys.modules)"
    listing = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    for kind in ("method", "simulator", "experiment"):
        for name in catalog.names(kind):
            assert f"  {name} " in listing
            assert catalog.entry(kind, name)["_about_"]


def test_a_misspelt_command_gets_the_choices(capsys):
    assert main(["scna"]) == 2
    assert "Did you mean 'scan'?" in capsys.readouterr().err


def test_a_full_disk_gets_its_remedy(monkeypatch, capsys):
    def full(arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("jdebench.cli.scan.main", full)
    assert main(["scan"]) == 2
    assert "No space left on device. Free some space" in capsys.readouterr().err
