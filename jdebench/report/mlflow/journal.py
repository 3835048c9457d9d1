"""SQLite's write-ahead log, for the time that a study is being logged.

MLflow's client commits four times for each run, and this log makes a commit wait for the disk once in
place of four times. It is unsafe on a network file system, to which the store may later be moved.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import psutil

_LOCAL_FILE_SYSTEMS = ("ext4", "xfs", "btrfs", "zfs", "overlay", "apfs")


def _is_local(path: Path) -> bool:
    mounts = {Path(part.mountpoint): part.fstype for part in psutil.disk_partitions(all=True)}
    return (
        next((mounts[folder] for folder in path.resolve().parents if folder in mounts), "")
        in _LOCAL_FILE_SYSTEMS
    )


def _set_mode(database: Path, mode: str) -> None:
    # Another program that has the store open prevents the change. The store works in either mode.
    with suppress(sqlite3.Error), closing(sqlite3.connect(database, timeout=1)) as connection:
        connection.execute("PRAGMA wal_checkpoint")
        connection.execute(f"PRAGMA journal_mode = {mode}")


def start_write_ahead(database: Path) -> None:
    if _is_local(database):
        _set_mode(database, "WAL")


def end_write_ahead(database: Path) -> None:
    if Path(f"{database}-wal").exists():
        _set_mode(database, "DELETE")
