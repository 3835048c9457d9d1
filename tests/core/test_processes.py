import subprocess
import sys

import pytest

from jdebench.core import cores
from jdebench.core.processes import child_process, command_line
from tests.programs.test_program import have_ended


@pytest.mark.parametrize(("own_session", "wait"), [(True, "input()"), (False, "")])
def test_a_grandchild_ends_with_the_block_if_it_left_the_group_or_lost_its_parent(own_session, wait):
    sleeper = [sys.executable, "-IS", "-c", "import time; time.sleep(60)"]
    code = (
        f"import subprocess; print(subprocess.Popen({sleeper}, start_new_session={own_session}).pid)\n{wait}"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with child_process([sys.executable, "-ISu", "-c", code], **pipes) as child:
        grandchild = int(child.stdout.readline())
        if not wait:
            child.wait()
    assert have_ended([child.pid, grandchild])


@pytest.mark.parametrize(
    ("group", "files", "expected"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "150000 100000"}, 1.5),
        ("3:cpu,x:/docker/id", {"cpu,x/cpu.cfs_quota_us": "300\n", "cpu,x/cpu.cfs_period_us": "100\n"}, 3),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, float("inf")),
    ],
)
def test_the_tightest_cpu_quota_counts(tmp_path, group, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": group}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.cpu_quota(tmp_path) == expected


def test_half_a_core_gives_one_thread(monkeypatch):
    monkeypatch.setattr(cores, "cpu_quota", lambda: 0.5)
    assert cores.available_threads() == 1


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("win32", r'replay C:\runs "a b" "x=[1,2]"'), ("linux", r"replay 'C:\runs' 'a b' 'x=[1,2]'")],
)
def test_a_suggested_command_is_quoted_for_this_systems_shell(monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line("replay", r"C:\runs", "a b", "x=[1,2]") == expected
