"""A run as one SQLite file. Each commit is one transaction, so a crash loses at most the last.

The rollback journal, unlike a write-ahead log, leaves the whole run in the one file.
"""

import hashlib
import json
import os
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from saga.engine.catalogue import parts
from saga.engine.common.errors import FileError
from saga.engine.common.sides import B
from saga.engine.history.description import Edit, Origin, Setup, Status
from saga.engine.history.rows import as_npy, from_npy
from saga.engine.records import Array
from saga.engine.runs.checkpoints import SEAL_BYTES, packed, seal, unpacked
from saga.engine.runs.soundness import well_typed

APPLICATION_ID = int.from_bytes(b"SAGA")
FORMAT_VERSION = 2
CHECKPOINT_GROWTH = 1.5  # so any episode is at most a third of its number from a checkpoint
BUSY_SECONDS = 30
CHUNK_BYTES = 1 << 18  # small pieces reuse memory, and getting more costs more than filling it
PENDING = "pending"  # the stream that each commit replaces
B_STREAM = "b."  # begins the names of side B's streams, if both sides learn

# SQLite's header: its magic text, page size, kind of journal, user_version and application_id.
_HEADER = struct.Struct(">16sH2s40xI4xI28x")
_MAGIC, _ROLLBACK_JOURNAL = b"SQLite format 3\0", b"\1\1"

_TABLES = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
BEGIN;
CREATE TABLE setup (json TEXT, crc INTEGER);
CREATE TABLE status (json TEXT, chunks INTEGER, crc INTEGER);
CREATE TABLE chunks (id INTEGER PRIMARY KEY, stream TEXT, npy BLOB, crc INTEGER);
CREATE TABLE checkpoints (episodes INTEGER PRIMARY KEY, kept INTEGER, state BLOB, crc INTEGER);
CREATE TABLE edits (episode INTEGER PRIMARY KEY, json TEXT, crc INTEGER);
CREATE TABLE traces (id INTEGER PRIMARY KEY, json BLOB, crc INTEGER);
"""


class Chunk(NamedTuple):
    number: int
    stream: str
    rows: Array


class BeingWritten(FileError):
    """Another process holds a run's lock."""


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it survives a loop of links


def _journal(path: Path) -> Path:
    return Path(f"{_real(path)}-journal")


@contextmanager
def sole_writer(path: Path) -> Iterator[Path]:
    """Keep other processes from writing a run. The system frees the lock if we are killed."""
    from filelock import FileLock, Timeout

    name = hashlib.sha256(bytes(_real(path))).hexdigest()[:24]
    lock_path = Path(tempfile.gettempdir(), f"saga-{name}.lock")
    try:
        held = FileLock(lock_path, blocking=False).acquire()
    except Timeout:
        raise BeingWritten(f"{path}: another process is writing this run. Stop it first.") from None
    except OSError as error:
        raise FileError(f"{lock_path}: cannot make the run's lock: {error.strerror}.") from None
    with held:
        try:
            yield path
        finally:
            with suppress(OSError):
                lock_path.unlink()


def delete_run(path: Path) -> None:
    """Delete a run, unless another process is writing it."""
    with sole_writer(path):
        try:
            _journal(path).unlink(missing_ok=True)
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"{path}: cannot delete this run: {error.strerror}.") from None


@contextmanager
def _replacing(path: Path) -> Iterator[sqlite3.Connection]:
    """Fill a new database beside `path` and rename it, so that `path` is never half made."""
    target = _real(path)
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is not an ordinary file")
        with tempfile.TemporaryDirectory(prefix=".saga-", dir=target.parent) as folder:
            fresh = Path(folder, "run")
            with closing(sqlite3.connect(fresh)) as database, database:
                yield database
            # A journal left by a killed run would be played back into the new file.
            _journal(path).unlink(missing_ok=True)
            fresh.replace(target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"{path}: cannot write the run file: {cause}.") from None


def is_run_file(path: Path) -> bool:
    """Say whether a file is meant as a run, by its name or else by how it begins."""
    if path.suffix.lower() == ".saga":
        return True
    with suppress(OSError):
        if path.is_file():  # looking into a pipe would use it up
            with path.open("rb") as file:
                return file.read(len(_MAGIC)) == _MAGIC
    return False


def _stored(setup: Setup, folder: Path) -> Setup:
    name = parts(setup.world)
    return replace(setup, world_from_run=name.written_in(folder)) if name.path else setup


def _found(setup: Setup, folder: Path) -> Setup:
    """Follow a world's file that has moved with the run. A run that moved alone keeps its own."""
    beside = parts(setup.world_from_run).read_in(folder)
    return replace(setup, world=beside) if Path(parts(beside).path).is_file() else setup


def _checksum(values: Sequence[object]) -> int:
    """SQLite notices a broken page, but not a changed value, so every row ends with this."""
    crc = 0
    for value in values:
        crc = zlib.crc32(value if isinstance(value, bytes) else str(value).encode(), crc)
    return crc


def _insert(database: sqlite3.Connection, table: str, *values: int | str | bytes) -> None:
    query = f"INSERT OR REPLACE INTO {table} VALUES ({'?, ' * len(values)}?)"
    database.execute(query, [*values, _checksum(values)])


def _select(
    database: sqlite3.Connection, table: str, which: str = "", *values: int | None
) -> Iterator[list[Any]]:
    for *row, crc in database.execute(f"SELECT * FROM {table} {which}", values):
        if _checksum(row) != crc:
            raise ValueError(f"a checksum fails in its {table}")
        yield row


def _save_status(database: sqlite3.Connection, status: Status) -> None:
    (chunks,) = database.execute("SELECT count(*) FROM chunks").fetchone()
    database.execute("DELETE FROM status")
    _insert(database, "status", json.dumps(asdict(status)), chunks)


def _append(database: sqlite3.Connection, streams: Mapping[str, Array]) -> None:
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM chunks").fetchone()
    pending = [stream for stream in streams if stream.endswith(PENDING)]
    for stream in pending:
        query = "DELETE FROM chunks WHERE id > ? AND stream = ?"
        database.execute(query, [last - len(pending), stream])
    chunks = [
        (stream, piece)
        for stream, rows in streams.items()
        if len(rows) and stream not in pending
        for piece in np.array_split(rows, rows.nbytes // CHUNK_BYTES + 1)
    ]
    chunks += [(stream, streams[stream]) for stream in pending]
    for number, (stream, rows) in enumerate(chunks, last + 1):
        _insert(database, "chunks", number, stream, as_npy(rows))


def _seal(database: sqlite3.Connection, episodes: int, state: bytes) -> bytes:
    """Seal a state together with all else that the learner is made from."""
    edits = [edit for edit in _edits(database) if edit.episode < episodes]
    return seal(state, (episodes, list(_select(database, "setup")), edits))


def _edits(database: sqlite3.Connection) -> list[Edit]:
    in_order = "ORDER BY abs(episode), episode DESC"
    rows = [json.loads(text) for _, text in _select(database, "edits", in_order)]
    return [
        well_typed(Edit(**row | {"origins": [Origin(*each) for each in row["origins"]]}))
        for row in rows
    ]


def _save_checkpoint(database: sqlite3.Connection, status: Status, state: bytes) -> None:
    database.execute("DELETE FROM checkpoints WHERE NOT kept")
    (last,) = database.execute("SELECT max(episodes) FROM checkpoints").fetchone()
    kept = status.episodes > CHECKPOINT_GROWTH * max(last or 0, 10 * status.whole_until)
    sealed = _seal(database, status.episodes, state) + state
    _insert(database, "checkpoints", status.episodes, int(kept), sealed)


class RunFile:
    """Reads and writes one run's file. It is open only during a call."""

    on_disk = True

    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened = self._check_header()
        with self._transaction() as database:  # SQLite would run a view or a trigger
            if database.execute("SELECT 1 FROM sqlite_master WHERE type != 'table'").fetchone():
                raise ValueError("it holds more than tables")

    @classmethod
    def create(cls, path: Path, setup: Setup, status: Status) -> "RunFile":
        with _replacing(path) as database:
            database.executescript(_TABLES)
            _insert(database, "setup", json.dumps(asdict(_stored(setup, _real(path).parent))))
            _save_status(database, status)
        return cls(path)

    @property
    def is_replaced(self) -> bool:
        """Whether another run has taken this one's name, as by `--force`."""
        with suppress(OSError):
            return not os.path.samestat(self._opened, self.path.stat())
        return False

    def copy_to(self, path: Path) -> None:
        """Copy the run as of its last save, even while it grows."""
        if _real(path) != _real(self.path):
            with sole_writer(path), _replacing(path) as copy, self._transaction() as database:
                database.backup(copy)

    def commit(self, status: Status, streams: Mapping[str, Array], memory: Sequence[Array]) -> None:
        """Append to the streams, replace the `pending` one, and save the learner's memory."""
        state = packed(memory)
        with self._transaction(writing=True) as database:
            _append(database, streams)
            _save_checkpoint(database, status, state)
            _save_status(database, status)

    def save_status(self, status: Status) -> None:
        with self._transaction(writing=True) as database:
            _save_status(database, status)

    def save_edit(self, edit: Edit, status: Status) -> None:
        with self._transaction(writing=True) as database:
            key = -edit.episode if edit.side == B else edit.episode  # each side may have one
            _insert(database, "edits", key, json.dumps(asdict(edit)))
            _save_status(database, status)

    def edits(self) -> list[Edit]:
        with self._transaction() as database:
            return _edits(database)

    def save_traces(self, texts: Sequence[str]) -> None:
        """Replace all the stored traces."""
        with self._transaction(writing=True) as database:
            database.execute("DELETE FROM traces")
            for number, text in enumerate(texts):
                _insert(database, "traces", number, zlib.compress(text.encode()))

    def traces(self) -> list[bytes]:
        with self._transaction() as database:
            return [zlib.decompress(blob) for _, blob in _select(database, "traces", "ORDER BY id")]

    def setup(self) -> Setup:
        with self._transaction() as database:
            ((text,),) = _select(database, "setup")
            setup = well_typed(Setup(**json.loads(text)))
            well_typed(setup.of_side(B))
            return _found(setup, _real(self.path).parent)

    def read(self, after: int | None = None) -> tuple[Status, list[Chunk]]:
        """Give the status and, as of the same commit, the chunks with a number above `after`."""
        with self._transaction() as database:
            ((text, count),) = _select(database, "status")
            chunks = [
                Chunk(number, stream, from_npy(npy))
                for number, stream, npy in _select(
                    database, "chunks", "WHERE id > ? ORDER BY id", after
                )
            ]
            unfinished = chunks and not chunks[-1].stream.endswith(PENDING)
            if unfinished or (after == 0 and len({chunk.number for chunk in chunks}) != count):
                raise ValueError("part of its history is missing")
            status = well_typed(Status(**json.loads(text)))
            well_typed(status.of_side(B))
            return status, chunks

    def checkpoint(self, episodes: int, trusted: bool = False) -> tuple[int, bytes] | None:
        """Give the last state saved at or before so many episodes, and when that was.

        Unless the file is `trusted`, only a state that this user sealed will do.
        """
        latest_first = "WHERE episodes <= ? ORDER BY episodes DESC"
        with self._transaction() as database:
            for saved_at, _, sealed in _select(database, "checkpoints", latest_first, episodes):
                mark, state = sealed[:SEAL_BYTES], sealed[SEAL_BYTES:]
                if trusted or mark == _seal(database, saved_at, state):
                    return saved_at, unpacked(state)
        return None

    def verify(self) -> None:
        """Check the whole file, so that a damaged one is never written to."""
        status, _ = self.read(0)
        with self._transaction() as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise ValueError("its pages do not fit together")
            saved = [episodes for episodes, *_ in _select(database, "checkpoints")]
            if max(saved, default=0) != status.episodes:
                raise ValueError("its last checkpoint is missing")

    def damaged(self, cause: object) -> FileError:
        return FileError(
            f"{self.path}: this run file is damaged or cut short ({cause}). If it is a copy of a "
            "run that was still learning, pause or stop that run, and copy it again."
        )

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        # Even a reader asks for write access, to roll back a commit that a crash cut short.
        address = f"{_real(self.path).as_uri()}?mode=rw"
        try:
            database = sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)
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
        except (sqlite3.Error, zlib.error, LookupError, ValueError, TypeError) as error:
            raise self.damaged(error) from None

    def _check_header(self) -> os.stat_result:
        """Refuse a wrong file before SQLite sees it: merely opening a database can change it."""
        try:
            with self.path.open("rb") as file:
                header = file.read(_HEADER.size).ljust(_HEADER.size, b"\0")
            found = self.path.stat()
        except OSError as error:
            raise FileError(f"{self.path}: cannot read the run file: {error.strerror}.") from None
        magic, page_size, journal, version, application = _HEADER.unpack(header)
        if magic == _MAGIC and found.st_size < _HEADER.size:
            raise self.damaged("it ends within its header")
        if magic != _MAGIC or application != APPLICATION_ID:
            raise FileError(f"{self.path}: this is not a SAGA run file. `saga run` makes those.")
        if version > FORMAT_VERSION:
            raise FileError(
                f"{self.path}: a newer SAGA Workbench wrote this run (format {version}; "
                f"this one reads up to {FORMAT_VERSION}). Upgrade to open it."
            )
        if version < 1 or journal != _ROLLBACK_JOURNAL:
            raise self.damaged("something else has changed its header")
        # SQLite notices missing pages, but would read the rest of a cut one as zeros.
        if found.st_size % max(page_size, 1) and not _journal(self.path).exists():
            raise self.damaged("it ends in the middle of a page")
        return found
