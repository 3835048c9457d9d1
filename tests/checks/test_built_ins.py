"""Every built-in method is sound, and keeps to its baseline.

After a change that is meant: python -m tests.checks.test_built_ins
"""

from pathlib import Path

import pytest

import jdebench
from jdebench.contracts import catalog

BASELINES = Path(__file__).with_name("baselines")


@pytest.mark.parametrize("name", catalog.names("method"))
def test_it_is_sound_and_unchanged(name):
    jdebench.assert_sound(name)
    jdebench.assert_baseline(name, BASELINES / f"{name}.yaml")


def test_no_baseline_outlives_its_method():
    assert sorted(path.stem for path in BASELINES.iterdir()) == catalog.names("method")


if __name__ == "__main__":
    for name in catalog.names("method"):
        report = jdebench.check_baseline(name, BASELINES / f"{name}.yaml", update=True)
        print(*(outcome for outcome in report.outcomes if outcome.status != "ok"), report.verdict, sep="\n")
