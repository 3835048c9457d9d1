import shutil
import subprocess

import pytest

from jdebench.core.folders import claimed_folder


@pytest.fixture
def fuse_folder(tmp_path):
    disk, mount = tmp_path / "disk", tmp_path / "mount"
    disk.mkdir()
    mount.mkdir()
    if not shutil.which("bindfs") or subprocess.run(["bindfs", "--no-allow-other", disk, mount]).returncode:
        pytest.skip("bindfs cannot mount a folder here")
    yield mount
    subprocess.run(["fusermount", "-u", mount], check=True)


def test_a_run_finishes_on_fuse(fuse_folder):
    for _ in range(20):
        with claimed_folder(None, fuse_folder, "study") as folder:
            (folder / "results").touch()
        assert [path.name for path in folder.iterdir()] == ["results"]
    with pytest.raises(KeyError), claimed_folder(None, fuse_folder, "empty") as folder:
        raise KeyError
    assert not folder.exists()
