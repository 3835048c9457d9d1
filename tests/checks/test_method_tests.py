"""The one line and the pytest option. docs/your-own-method.md runs them in a project of its own too."""

import subprocess
import sys

import pytest

import jdebench

METHODS = """
import jdebench

@jdebench.correlation_score
def gap(r0, r1):
    return abs(r0 - r1)

@jdebench.correlation_score
def lopsided(r0, r1, sd_a0):
    return abs(r0 - r1) + sd_a0 / 100
"""
TESTS = """
import jdebench

test_methods = jdebench.method_tests("my.py:gap", "my.py:lopsided", in_process=True)
"""


def test_one_line_tests_several_methods_from_any_folder(tmp_path):
    (tmp_path / "my.py").write_text(METHODS)
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_my.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-q", "--jdebench-update", tmp_path / "tests"]
    output = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path.parent).stdout
    assert "1 failed, 3 passed" in output
    assert "test_methods[lopsided-sound]" in output
    assert "Recorded gap in" in output
    assert sorted(path.stem for path in (tmp_path / "tests" / "baselines").iterdir()) == ["gap", "lopsided"]


def test_loading_the_plugin_imports_nothing_else():
    code = "import sys, pytest; before = set(sys.modules); import jdebench.checks.pytest_plugin; "
    code += "print(*sorted(set(sys.modules) - before))"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert imported == ["jdebench", "jdebench.checks", "jdebench.checks.pytest_plugin"]


def test_two_methods_cannot_share_a_baseline():
    with pytest.raises(jdebench.JdebenchError, match="Two methods are named gap"):
        jdebench.method_tests("one.py:gap", "other.py:gap")
