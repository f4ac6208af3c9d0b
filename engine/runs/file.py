"""A run as one SQLite file. Each commit is one transaction, so a crash loses at most the last.

The rollback journal, unlike a write-ahead log, leaves the whole run in the one file.
"""

import json
import os
import sqlite3
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from saga.engine.common.errors import FileError
from saga.engine.common.sides import B
from saga.engine.history.description import Attachment, Edit, Setup, Status
from saga.engine.history.rows import from_npy
from saga.engine.records import Array
from saga.engine.rules.schema import Schema
from saga.engine.runs.checkpoints import SEAL_BYTES, packed, unpacked
from saga.engine.runs.database import (
    PENDING,
    add_attachments,
    add_chunks,
    add_later_tables,
    as_json,
    close_progress,
    insert,
    is_older,
    make_tables,
    read_edits,
    read_status,
    seal_of,
    select,
    write_checkpoint,
    write_status,
)
from saga.engine.runs.header import check_header, damaged
from saga.engine.runs.locks import journal_of, real, sole_writer, transaction
from saga.engine.runs.privacy import newly_named, withheld
from saga.engine.runs.soundness import well_typed
from saga.engine.runs.whereabouts import bare_name, found_setup, stored_setup, with_world_named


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


class RunFile:
    """Reads and writes one run's file. It is open only during a call."""

    on_disk = True
    private_schema: Schema | None = None  # a table's whole schema, while its run is being written

    def __init__(self, path: Path) -> None:
        self.path = path
        self._opened = check_header(path)
        with self._transaction() as database:  # SQLite would run a view or a trigger
            if database.execute("SELECT 1 FROM sqlite_master WHERE type != 'table'").fetchone():
                raise ValueError("it holds more than tables")

    @classmethod
    def create(cls, path: Path, setup: Setup, status: Status) -> "RunFile":
        private = None if setup.held_out is None else Schema.from_json(setup.schema)
        setup = replace(setup, schema=withheld(private).to_json()) if private else setup
        with _replacing(path) as database:
            make_tables(database)
            insert(database, "setup", as_json(stored_setup(setup, real(path).parent)))
            insert(database, "about", "created", as_json(time.time()))
            write_status(database, status)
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
            add_chunks(database, streams)
            add_attachments(database, attachments)
            if state is not None:
                write_checkpoint(database, status, state)
            write_status(database, status)

    def attach(self, attachments: Sequence[Attachment]) -> None:
        with self._transaction(writing=True) as database:
            add_attachments(database, attachments)

    def about(self) -> dict[str, Any]:
        """Give what is kept about the run, and has no part in it: its date, note and summary."""
        with self._transaction() as database:
            rows = () if is_older(database) else select(database, "about")
            return {name: json.loads(text) for name, text in rows}

    def save_about(self, **values: object) -> None:
        with self._transaction(writing=True) as database:
            for name, value in values.items():
                insert(database, "about", name, as_json(value))

    def save_status(self, status: Status) -> None:
        with self._transaction(writing=True) as database:
            write_status(database, status)

    def save_edit(self, edit: Edit, status: Status) -> None:
        with self._transaction(writing=True) as database:
            self._save_edit(database, edit)
            write_status(database, status)

    def _save_edit(self, database: sqlite3.Connection, edit: Edit) -> None:
        world = self._read_setup(database).world
        edit = replace(edit, text=with_world_named(edit.text, world, bare_name(world)))
        key = -edit.episode if edit.side == B else edit.episode  # each side may have one
        insert(database, "edits", key, as_json(asdict(edit)))

    def restart(
        self, setup: Setup, edits: Sequence[Edit], status: Status, marks: Sequence[Attachment]
    ) -> None:
        """Give the run a new setup, with which it will go on from these edits."""
        with self._transaction(writing=True) as database:
            database.execute("DELETE FROM checkpoints")
            self._save_setup(database, setup)
            close_progress(database)
            add_attachments(database, marks)
            for edit in edits:
                self._save_edit(database, edit)
            write_status(database, status)

    def _save_setup(self, database: sqlite3.Connection, setup: Setup) -> None:
        database.execute("DELETE FROM setup")
        insert(database, "setup", as_json(stored_setup(setup, real(self.path).parent)))

    def edits(self) -> list[Edit]:
        with self._transaction() as database:
            return read_edits(database)

    def save_traces(self, texts: Sequence[str]) -> None:
        """Replace all the stored traces."""
        with self._transaction(writing=True) as database:
            database.execute("DELETE FROM traces")
            for number, text in enumerate(texts):
                insert(database, "traces", number, zlib.compress(text.encode()))

    def traces(self) -> list[bytes]:
        with self._transaction() as database:
            return [zlib.decompress(blob) for _, blob in select(database, "traces", "ORDER BY id")]

    def setup(self) -> Setup:
        with self._transaction() as database:
            return self._read_setup(database)

    def _read_setup(self, database: sqlite3.Connection) -> Setup:
        ((text,),) = select(database, "setup")
        return found_setup(json.loads(text), real(self.path).parent)

    def status(self) -> Status:
        with self._transaction() as database:
            return read_status(database)[0]

    def read(self, chunks: int = 0, attachments: int = 0) -> Saved:
        """Give all that follows so many chunks and attachments."""
        later = "WHERE id > ? ORDER BY id"
        with self._transaction() as database:
            status, count = read_status(database)
            rows = select(database, "chunks", later, chunks)
            read = [Chunk(number, stream, from_npy(npy)) for number, stream, npy in rows]
            unfinished = read and not read[-1].stream.endswith(PENDING)
            if unfinished or (not chunks and len({chunk.number for chunk in read}) != count):
                raise ValueError("part of its history is missing")
            more = () if is_older(database) else select(database, "attachments", later, attachments)
            return Saved(status, read, [well_typed(Attachment(*json.loads(t))) for _, t in more])

    def checkpoint(self, episodes: int, trusted: bool = False) -> tuple[int, bytes] | None:
        """Give the last state saved at or before so many episodes, and when that was.

        Unless the file is `trusted`, only a state that this user sealed will do.
        """
        latest_first = "WHERE episodes <= ? ORDER BY episodes DESC"
        with self._transaction() as database:
            for saved_at, _, sealed in select(database, "checkpoints", latest_first, episodes):
                mark, state = sealed[:SEAL_BYTES], sealed[SEAL_BYTES:]
                if trusted or mark == seal_of(database, saved_at, state):
                    return saved_at, unpacked(state)
        return None

    def verify(self) -> None:
        """Check the whole file, so that a damaged one is never written to."""
        status = self.read().status
        with self._transaction() as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise ValueError("its pages do not fit together")
            saved = [episodes for episodes, *_ in select(database, "checkpoints")]
            if max(saved, default=0) > status.episodes:
                raise ValueError("its last checkpoint is ahead of its history")

    def damaged(self, cause: object) -> FileError:
        return damaged(self.path, cause)

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with transaction(self.path, writing) as database:
                if writing and is_older(database):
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
        database.execute("PRAGMA secure_delete = ON")
        add_later_tables(database)
        insert(database, "about", "created", as_json(self.modified))
        ((text,),) = select(database, "setup")
        world = json.loads(text)["world"]

        def bare(plan: str) -> str:
            return with_world_named(plan, world, bare_name(world))

        self._save_setup(database, self._read_setup(database))
        for edit in read_edits(database):
            self._save_edit(database, replace(edit, text=bare(edit.text)))
        for number, blob in list(select(database, "traces")):
            trace = json.loads(zlib.decompress(blob))
            trace |= {name: bare(trace[name]) for name in trace.keys() & {"plan", "opponent"}}
            insert(database, "traces", number, zlib.compress(as_json(trace).encode()))
