"""Sharing a run's file: one writer, and any number of readers in any process or thread.

On POSIX, a process that closes a file loses all its locks on it, SQLite's among them. So we never
open a file that SQLite has open here. A user's own code may, so readers also ask for no write
access: they could otherwise take a live save for one that a crash cut short, and undo it.
"""

import os
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from saga.engine.common.errors import FileError

BUSY_SECONDS = 30
MOMENT_SECONDS = 0.01

_opening = threading.Lock()
_connections = Counter[tuple[int, int]]()  # by device and inode
_written: set[Path] = set()  # by this process


class BeingWritten(FileError):
    """Another process holds a run's lock."""


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it survives a loop of links


def journal_of(path: Path) -> Path:
    return Path(f"{real(path)}-journal")


@contextmanager
def sole_writer(path: Path) -> Iterator[Path]:
    """Keep others from writing a run. The system frees the lock if we are killed.

    It lies beside the run, since that is the one place on which all writers agree.
    """
    from filelock import FileLock, Timeout

    target = real(path)
    lock_path = target.parent / f".{target.name}.lock"
    try:
        target.parent.stat()  # or FileLock would make the folder
        held = FileLock(lock_path, blocking=False).acquire()
    except Timeout:
        raise BeingWritten(f"{path}: another process is writing this run. Stop it first.") from None
    except OSError as error:
        raise FileError(f"{path}: cannot write the run file: {error.strerror}.") from None
    with held:
        _written.add(target)
        try:
            yield path
        finally:
            _written.remove(target)
            with suppress(OSError):
                lock_path.unlink()


def first_bytes(path: Path, count: int) -> bytes | None:
    """Read the start of a file, or give None if this process has it open as a database."""
    with _opening:
        if _connections[_identity(path)]:
            return None
        with path.open("rb") as file:
            return file.read(count)


def address_of(path: PurePath, mode: str) -> str:
    """Spell an absolute path for SQLite. It refuses `as_uri` of a share, which names a host."""
    slashed = path.as_posix()
    start = "file://" if slashed.startswith("/") else "file:///"  # the second, before a drive
    return f"{start}{quote(os.fsencode(slashed), '/:')}?mode={mode}"


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """Open a database that exists, for one transaction."""
    mode = "rw" if writing or real(path) in _written else "ro"
    with _connected(path, mode) as database, database:
        database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        _await_whole_save(database, path)
        yield database


def _await_whole_save(database: sqlite3.Connection, path: Path) -> None:
    """If there is half a save, wait for its writer to finish it, or else undo it."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            database.execute("PRAGMA schema_version").fetchall()
            return
        except sqlite3.OperationalError as error:
            is_half = error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK
            if not is_half or time.monotonic() > deadline:
                raise
        try:
            with sole_writer(path), _connected(path, "rw") as undoing:
                undoing.execute("PRAGMA schema_version").fetchall()
        except BeingWritten:
            time.sleep(MOMENT_SECONDS)


@contextmanager
def _connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    with _opening:
        _connections[identity := _identity(path)] += 1
    try:
        address = address_of(real(path), mode)
        with closing(sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)) as database:
            yield database
    finally:
        with _opening:
            _connections[identity] -= 1


def _identity(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_dev, found.st_ino
