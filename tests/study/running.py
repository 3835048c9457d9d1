"""Small studies that really run, in the test's own folder."""

import textwrap
from pathlib import Path

import jdebench


def study(*overrides, **keys):
    """In this process and without a report, unless the keys say otherwise."""
    defaults = {"workers": 0, "report": False, "replicates": 3}
    return jdebench.run_study(overrides=overrides, quiet=True, **defaults | keys)


def numbers(result):
    """Every replicate's metrics but the timings, in one order."""
    rows = getattr(result, "record", result).results
    rows = rows[~rows["metric"].str.endswith("seconds")]
    return rows.set_index(["scenario", "variant", "replicate", "level", "metric"])["value"].sort_index()


def write(name, source):
    Path(name).write_text("import numpy as np\nimport jdebench\n" + textwrap.dedent(source), encoding="utf-8")
