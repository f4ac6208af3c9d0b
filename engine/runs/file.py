"""A run as one SQLite file. Each commit is one transaction, so a crash loses at most the last.

The rollback journal, unlike a write-ahead log, leaves the whole run in the one file.
"""

import json
import os
import sqlite3
import struct
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from saga.engine.common.errors import FileError
from saga.engine.common.sides import B
from saga.engine.history.description import Attachment, Edit, Origin, Setup, Status
from saga.engine.history.rows import as_npy, from_npy
from saga.engine.records import Array
from saga.engine.rules.schema import Schema
from saga.engine.runs.checkpoints import SEAL_BYTES, packed, seal, unpacked
from saga.engine.runs.locks import first_bytes, journal_of, real, sole_writer, transaction
from saga.engine.runs.privacy import newly_named, withheld
from saga.engine.runs.soundness import well_typed
from saga.engine.runs.whereabouts import bare_name, found_setup, stored_setup, with_world_named

APPLICATION_ID = int.from_bytes(b"SAGA")
FORMAT_VERSION = 3
CHECKPOINT_GROWTH = 1.5  # so any episode is at most a third of its number from a checkpoint
MOST_KEPT_BYTES = 50_000_000  # of earlier checkpoints, beyond which the oldest go
CHUNK_BYTES = 1 << 18  # small pieces reuse memory, and getting more costs more than filling it
PENDING = "pending"  # the stream that each commit replaces
B_STREAM = "b."  # begins the names of side B's streams, if both sides learn

# SQLite's header: its magic text, page size, kind of journal, user_version and application_id.
_HEADER = struct.Struct(">16sH2s40xI4xI28x")
_MAGIC, _ROLLBACK_JOURNAL = b"SQLite format 3\0", b"\1\1"

_TABLES = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {APPLICATION_ID};
BEGIN;
CREATE TABLE setup (json TEXT, crc INTEGER);
CREATE TABLE status (json TEXT, chunks INTEGER, crc INTEGER);
CREATE TABLE chunks (id INTEGER PRIMARY KEY, stream TEXT, npy BLOB, crc INTEGER);
CREATE TABLE checkpoints (episodes INTEGER PRIMARY KEY, kept INTEGER, state BLOB, crc INTEGER);
CREATE TABLE edits (episode INTEGER PRIMARY KEY, json TEXT, crc INTEGER);
CREATE TABLE traces (id INTEGER PRIMARY KEY, json BLOB, crc INTEGER);
"""
_SINCE_FORMAT_2 = (
    "CREATE TABLE attachments (id INTEGER PRIMARY KEY, json TEXT, crc INTEGER)",
    "CREATE TABLE about (name TEXT PRIMARY KEY, json TEXT, crc INTEGER) WITHOUT ROWID",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Chunk(NamedTuple):
    number: int
    stream: str
    rows: Array


class Saved(NamedTuple):
    """What a file held at one moment."""

    status: Status
    chunks: list[Chunk]
    attachments: list[Attachment]


def delete_run(path: Path) -> None:
    """Delete a run, unless another process is writing it."""
    with sole_writer(path):
        try:
            journal_of(path).unlink(missing_ok=True)
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"{path}: cannot delete this run: {error.strerror}.") from None


@contextmanager
def _replacing(path: Path) -> Iterator[sqlite3.Connection]:
    """Fill a new database beside `path` and rename it, so that `path` is never half made."""
    target = real(path)
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is not an ordinary file")
        with tempfile.TemporaryDirectory(prefix=".saga-", dir=target.parent) as folder:
            fresh = Path(folder, "run")
            with closing(sqlite3.connect(fresh)) as database, database:
                yield database
            # A journal left by a killed run would be played back into the new file.
            journal_of(path).unlink(missing_ok=True)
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
            return first_bytes(path, len(_MAGIC)) in (_MAGIC, None)
    return False


def as_json(value: object) -> str:
    return json.dumps(value, default=lambda number: number.tolist())  # one of NumPy's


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
    database.execute("DELETE FROM about WHERE name = 'summary'")
    _insert(database, "status", as_json(asdict(status)), chunks)


def _status(database: sqlite3.Connection) -> tuple[Status, int]:
    ((text, chunks),) = _select(database, "status")
    status = well_typed(Status(**json.loads(text)))
    well_typed(status.of_side(B))
    return status, chunks


def _is_older(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone()[0] < FORMAT_VERSION)


def _attach(database: sqlite3.Connection, attachments: Sequence[Attachment]) -> None:
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM attachments").fetchone()
    for number, attachment in enumerate(attachments, last + 1):
        _insert(database, "attachments", number, as_json(attachment))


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


def _close_progress(database: sqlite3.Connection) -> None:
    """Move the sums that were still adding up to the history, for a learner that starts afresh."""
    streams: dict[str, Array] = {}
    for _, stream, npy in _select(database, "chunks", f"WHERE stream LIKE '%{PENDING}'"):
        rows = from_npy(npy)
        streams |= {stream.replace(PENDING, "progress"): rows, stream: rows[:0]}
    _append(database, streams)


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
    sizes = "SELECT episodes, sum(length(state)) OVER (ORDER BY episodes DESC) AS bytes"
    beyond = f"SELECT episodes FROM ({sizes} FROM checkpoints WHERE episodes < ?) WHERE bytes > ?"
    if kept:
        query = f"DELETE FROM checkpoints WHERE episodes IN ({beyond})"
        database.execute(query, [status.episodes, MOST_KEPT_BYTES])


class RunFile:
    """Reads and writes one run's file. It is open only during a call."""

    on_disk = True
    private_schema: Schema | None = None  # a table's whole schema, while its run is being written

    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened = self._check_header()
        with self._transaction() as database:  # SQLite would run a view or a trigger
            if database.execute("SELECT 1 FROM sqlite_master WHERE type != 'table'").fetchone():
                raise ValueError("it holds more than tables")

    @classmethod
    def create(cls, path: Path, setup: Setup, status: Status) -> "RunFile":
        private = None if setup.held_out is None else Schema.from_json(setup.schema)
        setup = replace(setup, schema=withheld(private).to_json()) if private else setup
        with _replacing(path) as database:
            database.executescript(_TABLES)
            for statement in _SINCE_FORMAT_2:
                database.execute(statement)
            _insert(database, "setup", as_json(stored_setup(setup, real(path).parent)))
            _insert(database, "about", "created", as_json(time.time()))
            _save_status(database, status)
        file = cls(path)
        file.private_schema = private
        return file

    @property
    def modified(self) -> float:
        return self._opened.st_mtime

    @property
    def is_replaced(self) -> bool:
        """Whether another run has taken this one's name, as by `--force`."""
        with suppress(OSError):
            return not os.path.samestat(self._opened, self.path.stat())
        return False

    def copy_to(self, path: Path) -> None:
        """Copy the run as of its last save, even while it grows."""
        if real(path) != real(self.path):
            with sole_writer(path), _replacing(path) as copy, self._transaction() as database:
                database.backup(copy)

    def commit(
        self,
        status: Status,
        streams: Mapping[str, Array],
        memory: Sequence[Array] | None,
        attachments: Sequence[Attachment] = (),
    ) -> None:
        """Append to the streams, replace the `pending` one, and save any learner's memory."""
        if self.private_schema:
            named = newly_named(self.private_schema, streams, status.episodes)
            memory, attachments = None, [*named, *attachments]
        state = None if memory is None else packed(memory)
        with self._transaction(writing=True) as database:
            _append(database, streams)
            _attach(database, attachments)
            if state is not None:
                _save_checkpoint(database, status, state)
            _save_status(database, status)

    def attach(self, attachments: Sequence[Attachment]) -> None:
        with self._transaction(writing=True) as database:
            _attach(database, attachments)

    def about(self) -> dict[str, Any]:
        """Give what is kept about the run, and has no part in it: its date, note and summary."""
        with self._transaction() as database:
            rows = () if _is_older(database) else _select(database, "about")
            return {name: json.loads(text) for name, text in rows}

    def save_about(self, **values: object) -> None:
        with self._transaction(writing=True) as database:
            for name, value in values.items():
                _insert(database, "about", name, as_json(value))

    def save_status(self, status: Status) -> None:
        with self._transaction(writing=True) as database:
            _save_status(database, status)

    def save_edit(self, edit: Edit, status: Status) -> None:
        with self._transaction(writing=True) as database:
            self._save_edit(database, edit)
            _save_status(database, status)

    def _save_edit(self, database: sqlite3.Connection, edit: Edit) -> None:
        world = self._read_setup(database).world
        edit = replace(edit, text=with_world_named(edit.text, world, bare_name(world)))
        key = -edit.episode if edit.side == B else edit.episode  # each side may have one
        _insert(database, "edits", key, as_json(asdict(edit)))

    def restart(
        self, setup: Setup, edits: Sequence[Edit], status: Status, marks: Sequence[Attachment]
    ) -> None:
        """Give the run a new setup, with which it will go on from these edits."""
        with self._transaction(writing=True) as database:
            database.execute("DELETE FROM checkpoints")
            self._save_setup(database, setup)
            _close_progress(database)
            _attach(database, marks)
            for edit in edits:
                self._save_edit(database, edit)
            _save_status(database, status)

    def _save_setup(self, database: sqlite3.Connection, setup: Setup) -> None:
        database.execute("DELETE FROM setup")
        _insert(database, "setup", as_json(stored_setup(setup, real(self.path).parent)))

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
            return self._read_setup(database)

    def _read_setup(self, database: sqlite3.Connection) -> Setup:
        ((text,),) = _select(database, "setup")
        return found_setup(json.loads(text), real(self.path).parent)

    def status(self) -> Status:
        with self._transaction() as database:
            return _status(database)[0]

    def read(self, chunks: int = 0, attachments: int = 0) -> Saved:
        """Give all that follows so many chunks and attachments."""
        later = "WHERE id > ? ORDER BY id"
        with self._transaction() as database:
            status, count = _status(database)
            rows = _select(database, "chunks", later, chunks)
            read = [Chunk(number, stream, from_npy(npy)) for number, stream, npy in rows]
            unfinished = read and not read[-1].stream.endswith(PENDING)
            if unfinished or (not chunks and len({chunk.number for chunk in read}) != count):
                raise ValueError("part of its history is missing")
            more = (
                () if _is_older(database) else _select(database, "attachments", later, attachments)
            )
            return Saved(status, read, [well_typed(Attachment(*json.loads(t))) for _, t in more])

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
        status = self.read().status
        with self._transaction() as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise ValueError("its pages do not fit together")
            saved = [episodes for episodes, *_ in _select(database, "checkpoints")]
            if max(saved, default=0) > status.episodes:
                raise ValueError("its last checkpoint is ahead of its history")

    def damaged(self, cause: object) -> FileError:
        return FileError(
            f"{self.path}: this run file is damaged or cut short ({cause}). If it is a copy of a "
            "run that was still learning, pause or stop that run, and copy it again."
        )

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with transaction(self.path, writing) as database:
                if writing and _is_older(database):
                    self._upgrade(database)
                yield database
        except (OSError, sqlite3.OperationalError) as failure:
            error = getattr(failure, "strerror", None) or failure
            if writing:
                raise FileError(
                    f"{self.path}: cannot write the run file: {error}. It holds the run up to its "
                    "last save; once that is mended, `saga resume` goes on from there."
                ) from None
            raise FileError(f"{self.path}: cannot read the run file: {error}.") from None
        except (sqlite3.Error, zlib.error, LookupError, ValueError, TypeError) as error:
            raise self.damaged(error) from None

    def _upgrade(self, database: sqlite3.Connection) -> None:
        """Bring a file of an older format up to date, and wipe the absolute paths from it."""
        for statement in "PRAGMA secure_delete = ON", *_SINCE_FORMAT_2:
            database.execute(statement)
        _insert(database, "about", "created", as_json(self.modified))
        ((text,),) = _select(database, "setup")
        world = json.loads(text)["world"]

        def bare(plan: str) -> str:
            return with_world_named(plan, world, bare_name(world))

        self._save_setup(database, self._read_setup(database))
        for edit in _edits(database):
            self._save_edit(database, replace(edit, text=bare(edit.text)))
        for number, blob in list(_select(database, "traces")):
            trace = json.loads(zlib.decompress(blob))
            trace |= {name: bare(trace[name]) for name in trace.keys() & {"plan", "opponent"}}
            _insert(database, "traces", number, zlib.compress(as_json(trace).encode()))

    def _check_header(self) -> os.stat_result:
        """Refuse a wrong file before SQLite sees it: merely opening a database can change it."""
        try:
            header, found = first_bytes(self.path, _HEADER.size), self.path.stat()
        except OSError as error:
            raise FileError(f"{self.path}: cannot read the run file: {error.strerror}.") from None
        if header is None:  # another thread has it open, and so has checked it
            return found
        fields = _HEADER.unpack(header.ljust(_HEADER.size, b"\0"))
        magic, page_size, journal, version, application = fields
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
        if found.st_size % max(page_size, 1) and not journal_of(self.path).exists():
            raise self.damaged("it ends in the middle of a page")
        return found
