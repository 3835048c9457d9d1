"""Results of `experiment=replication`, as columns of the leaderboard."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from jdebench.core.errors import JdebenchError

from .estimates import Measure, short_names

_COLUMNS = ["method", "measure", "estimate", "se", "low", "high", "chance"]


def _read(folder: Path) -> pd.DataFrame:
    try:
        return pd.read_csv(folder / "tables" / "replication.csv", usecols=_COLUMNS, dtype={"method": str})
    except (OSError, ValueError) as error:
        raise JdebenchError(
            f"replication={folder} has no readable tables/replication.csv ({error}). Give a folder that "
            "`jdebench run experiment=replication` printed."
        ) from None


def replication_estimates(folders: Sequence[Path], measure: Measure) -> pd.DataFrame:
    """A column for each folder, in the form of `Leaderboard.estimates`."""
    if not folders:
        return pd.DataFrame()
    names = short_names(list(map(str, folders)))
    rows = pd.concat([_read(Path(folder)).assign(column=name) for folder, name in names.items()])
    rows = rows[rows["measure"] == measure.metric].dropna(subset="estimate")
    return rows.rename(columns={"se": "mcse"}).assign(measure=measure.title, marked=False)
