"""A run as one SQLite file. Each commit is one transaction, so a crash loses at most the last.

The rollback journal, unlike a write-ahead log, leaves the whole run in the one file.
"""

import hashlib
import io
import json
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine.errors import FileError
from saga.engine.records import Array
from saga.engine.runs.description import Setup, Status

APPLICATION_ID = int.from_bytes(b"SAGA")
FORMAT_VERSION = 1
CHECKPOINT_GROWTH = 1.5  # so any episode is at most a third of its number from a checkpoint
BUSY_SECONDS = 30

# SQLite's header: its magic text, page size, user_version and application_id.
_HEADER = struct.Struct(">16sH42xI4xI28x")

_TABLES = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
BEGIN;
CREATE TABLE setup (json TEXT NOT NULL);
CREATE TABLE status (json TEXT NOT NULL);
CREATE TABLE chunks (id INTEGER PRIMARY KEY AUTOINCREMENT, stream TEXT, crc INTEGER, npy BLOB);
CREATE TABLE checkpoints (episodes INTEGER PRIMARY KEY, kept INTEGER, state BLOB);
"""


class Chunk(NamedTuple):
    number: int
    stream: str
    rows: Array


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keep other processes from writing a run. The system frees the lock if we are killed."""
    from filelock import FileLock, Timeout

    name = hashlib.sha256(bytes(path.resolve())).hexdigest()[:24]
    lock_path = Path(tempfile.gettempdir(), f"saga-{name}.lock")
    try:
        held = FileLock(lock_path, blocking=False).acquire()
    except Timeout:
        raise FileError(f"{path}: another process is writing this run. Stop it first.") from None
    except OSError as error:
        raise FileError(f"{lock_path}: cannot make the run's lock: {error.strerror}.") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                lock_path.unlink()


class RunFile:
    """Reads and writes one run's file. It is open only during a call."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._check_header()

    @classmethod
    def create(cls, path: Path, setup: Setup, status: Status) -> "RunFile":
        """Make a new file beside `path` and rename it, so that `path` is never half made."""
        try:
            with tempfile.TemporaryDirectory(prefix=".saga-", dir=path.parent) as folder:
                fresh = Path(folder, "run")
                with closing(sqlite3.connect(fresh)) as database, database:
                    database.executescript(_TABLES)
                    database.execute("INSERT INTO setup VALUES (?)", [json.dumps(asdict(setup))])
                    database.execute("INSERT INTO status VALUES (?)", [json.dumps(asdict(status))])
                # A journal left by a killed run would be played back into the new file.
                Path(f"{path}-journal").unlink(missing_ok=True)
                fresh.replace(path)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise FileError(f"{path}: cannot write the run file: {cause}.") from None
        return cls(path)

    def commit(self, status: Status, streams: Mapping[str, Array], state: bytes | None) -> None:
        """Append to the streams, replace the `pending` one, and save the learner's state."""
        with self._transaction(writing=True) as database:
            database.execute("UPDATE status SET json = ?", [json.dumps(asdict(status))])
            if state is None:
                return
            database.execute("DELETE FROM chunks WHERE stream = 'pending'")
            for stream, rows in streams.items():
                if len(rows) or stream == "pending":
                    npy = io.BytesIO()
                    np.save(npy, rows, allow_pickle=False)
                    row = [stream, zlib.crc32(npy.getbuffer()), npy.getbuffer()]
                    database.execute("INSERT INTO chunks VALUES (NULL, ?, ?, ?)", row)
            database.execute("DELETE FROM checkpoints WHERE NOT kept")
            (last,) = database.execute("SELECT max(episodes) FROM checkpoints").fetchone()
            kept = status.episodes > CHECKPOINT_GROWTH * max(last or 0, 10 * status.whole_until)
            row = [status.episodes, kept, zlib.compress(state, 1)]
            database.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)", row)

    def setup(self) -> Setup:
        with self._transaction() as database:
            return Setup(**json.loads(database.execute("SELECT json FROM setup").fetchone()[0]))

    def read(self, after: int | None = None) -> tuple[Status, list[Chunk]]:
        """Give the status and, as of the same commit, the chunks with a number above `after`."""
        with self._transaction() as database:
            status = Status(**json.loads(database.execute("SELECT json FROM status").fetchone()[0]))
            chunks = []
            for number, stream, crc, npy in database.execute(
                "SELECT * FROM chunks WHERE id > ? ORDER BY id", [after]
            ):
                if zlib.crc32(npy) != crc:
                    raise ValueError(f"its {stream} fail their checksum")
                chunks.append(Chunk(number, stream, np.load(io.BytesIO(npy), allow_pickle=False)))
        return status, chunks

    def checkpoint(self, episodes: int) -> bytes | None:
        """Give the last state saved at or before so many episodes."""
        query = "SELECT state FROM checkpoints WHERE episodes <= ? ORDER BY episodes DESC LIMIT 1"
        with self._transaction() as database:
            found = database.execute(query, [episodes]).fetchone()
            return zlib.decompress(found[0]) if found else None

    def damaged(self, cause: object) -> FileError:
        return FileError(f"{self.path}: this run file is damaged or cut short ({cause}).")

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        # Even a reader asks for write access, to roll back a commit that a crash cut short.
        address = f"{self.path.resolve().as_uri()}?mode=rw"
        try:
            database = sqlite3.connect(address, BUSY_SECONDS, uri=True)
            with closing(database), database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
        except sqlite3.OperationalError as error:
            if writing:
                raise FileError(
                    f"{self.path}: cannot write the run file: {error}. It holds the run up to its "
                    "last save; once that is mended, `saga resume` goes on from there."
                ) from None
            raise FileError(f"{self.path}: cannot read the run file: {error}.") from None
        except (sqlite3.Error, zlib.error, ValueError, TypeError) as error:
            raise self.damaged(error) from None

    def _check_header(self) -> None:
        """Refuse a wrong file before SQLite sees it: merely opening a database can change it."""
        try:
            with self.path.open("rb") as file:
                header = file.read(_HEADER.size).ljust(_HEADER.size, b"\0")
            length = self.path.stat().st_size
        except OSError as error:
            raise FileError(f"{self.path}: cannot read the run file: {error.strerror}.") from None
        magic, page_size, version, application = _HEADER.unpack(header)
        if magic != b"SQLite format 3\0" or application != APPLICATION_ID:
            raise FileError(f"{self.path}: this is not a SAGA run file. `saga run` makes those.")
        if version > FORMAT_VERSION:
            raise FileError(
                f"{self.path}: a newer SAGA Workbench wrote this run (format {version}; "
                f"this one reads up to {FORMAT_VERSION}). Upgrade to open it."
            )
        # SQLite notices missing pages, but would read the rest of a cut one as zeros.
        if length % max(page_size, 1) and not Path(f"{self.path}-journal").exists():
            raise self.damaged("it ends in the middle of a page")
