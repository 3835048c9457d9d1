import gc
from pathlib import Path

import pytest

# Numba and Matplotlib make millions of objects, which the collector would otherwise search again and again.
gc.set_threshold(100_000, 20, 20)

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not part of the repository."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return PUBLIC_DATA


@pytest.fixture(autouse=True)
def local_tracking(monkeypatch):
    """No test logs to a developer's own MLflow server."""
    for name in ("MLFLOW_TRACKING_URI", "MLFLOW_EXPERIMENT_NAME", "MLFLOW_EXPERIMENT_ID"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    """Printed text wraps alike in every terminal, and under xdist."""
    monkeypatch.setenv("COLUMNS", "120")
