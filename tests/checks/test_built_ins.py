"""Every built-in method is sound, and keeps to its baseline.

After a change that is meant, or for a new method: pytest tests/checks/test_built_ins.py --jdebench-update
To stay quick, these files keep 3 replicates, and of the hard conditions only outliers.
"""

from pathlib import Path

import jdebench
from jdebench.contracts import catalog

test_built_in = jdebench.method_tests(*catalog.names("method"), in_process=True)


def test_no_baseline_outlives_its_method():
    recorded = Path(__file__).with_name("baselines").iterdir()
    assert {path.stem for path in recorded} <= set(catalog.names("method"))
