import errno
from pathlib import Path

import pandas as pd
import pytest

from jdebench.scanning.saving.workbook import write_workbook


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device here is always full")
def test_a_workbook_on_a_full_disk_raises_the_systems_error_and_leaves_nothing(tmp_path, monkeypatch):
    (draft := tmp_path / "draft.xlsx").symlink_to("/dev/full")
    monkeypatch.setattr(Path, "with_name", lambda *_: draft)
    with pytest.raises(OSError) as failure:
        write_workbook(pd.DataFrame({"gene": ["a"]}), tmp_path / "hits.xlsx")
    assert failure.value.errno == errno.ENOSPC and not list(tmp_path.iterdir())
