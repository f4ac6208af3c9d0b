"""The tables of a run file, and reading and writing their checksummed rows."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from saga.engine.common.sides import B
from saga.engine.history.description import Attachment, Edit, Origin, Status
from saga.engine.history.rows import as_npy, from_npy
from saga.engine.records import Array
from saga.engine.runs.checkpoints import seal
from saga.engine.runs.header import APPLICATION_ID, FORMAT_VERSION
from saga.engine.runs.soundness import well_typed

CHECKPOINT_GROWTH = 1.5  # so any episode is at most a third of its number from a checkpoint
MOST_KEPT_BYTES = 50_000_000  # of earlier checkpoints, beyond which the oldest go
CHUNK_BYTES = 1 << 18  # small pieces reuse memory, and getting more costs more than filling it
PENDING = "pending"  # the stream that each commit replaces
B_STREAM = "b."  # begins the names of side B's streams, if both sides learn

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


def make_tables(database: sqlite3.Connection) -> None:
    database.executescript(_TABLES)
    add_later_tables(database)


def add_later_tables(database: sqlite3.Connection) -> None:
    for statement in _SINCE_FORMAT_2:
        database.execute(statement)


def as_json(value: object) -> str:
    return json.dumps(value, default=lambda number: number.tolist())  # one of NumPy's


def _checksum(values: Sequence[object]) -> int:
    """SQLite notices a broken page, but not a changed value, so every row ends with this."""
    crc = 0
    for value in values:
        crc = zlib.crc32(value if isinstance(value, bytes) else str(value).encode(), crc)
    return crc


def insert(database: sqlite3.Connection, table: str, *values: int | str | bytes) -> None:
    query = f"INSERT OR REPLACE INTO {table} VALUES ({'?, ' * len(values)}?)"
    database.execute(query, [*values, _checksum(values)])


def select(
    database: sqlite3.Connection, table: str, which: str = "", *values: int | None
) -> Iterator[list[Any]]:
    for *row, crc in database.execute(f"SELECT * FROM {table} {which}", values):
        if _checksum(row) != crc:
            raise ValueError(f"a checksum fails in its {table}")
        yield row


def write_status(database: sqlite3.Connection, status: Status) -> None:
    (chunks,) = database.execute("SELECT count(*) FROM chunks").fetchone()
    database.execute("DELETE FROM status")
    database.execute("DELETE FROM about WHERE name = 'summary'")
    insert(database, "status", as_json(asdict(status)), chunks)


def read_status(database: sqlite3.Connection) -> tuple[Status, int]:
    ((text, chunks),) = select(database, "status")
    status = well_typed(Status(**json.loads(text)))
    well_typed(status.of_side(B))
    return status, chunks


def is_older(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone()[0] < FORMAT_VERSION)


def add_attachments(database: sqlite3.Connection, attachments: Sequence[Attachment]) -> None:
    (last,) = database.execute("SELECT coalesce(max(id), 0) FROM attachments").fetchone()
    for number, attachment in enumerate(attachments, last + 1):
        insert(database, "attachments", number, as_json(attachment))


def add_chunks(database: sqlite3.Connection, streams: Mapping[str, Array]) -> None:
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
        insert(database, "chunks", number, stream, as_npy(rows))


def close_progress(database: sqlite3.Connection) -> None:
    """Move the sums that were still adding up to the history, for a learner that starts afresh."""
    streams: dict[str, Array] = {}
    for _, stream, npy in select(database, "chunks", f"WHERE stream LIKE '%{PENDING}'"):
        rows = from_npy(npy)
        streams |= {stream.replace(PENDING, "progress"): rows, stream: rows[:0]}
    add_chunks(database, streams)


def seal_of(database: sqlite3.Connection, episodes: int, state: bytes) -> bytes:
    """Seal a state together with all else that the learner is made from."""
    edits = [edit for edit in read_edits(database) if edit.episode < episodes]
    return seal(state, (episodes, list(select(database, "setup")), edits))


def read_edits(database: sqlite3.Connection) -> list[Edit]:
    in_order = "ORDER BY abs(episode), episode DESC"
    rows = [json.loads(text) for _, text in select(database, "edits", in_order)]
    return [
        well_typed(Edit(**row | {"origins": [Origin(*each) for each in row["origins"]]}))
        for row in rows
    ]


def write_checkpoint(database: sqlite3.Connection, status: Status, state: bytes) -> None:
    database.execute("DELETE FROM checkpoints WHERE NOT kept")
    (last,) = database.execute("SELECT max(episodes) FROM checkpoints").fetchone()
    kept = status.episodes > CHECKPOINT_GROWTH * max(last or 0, 10 * status.whole_until)
    sealed = seal_of(database, status.episodes, state) + state
    insert(database, "checkpoints", status.episodes, int(kept), sealed)
    sizes = "SELECT episodes, sum(length(state)) OVER (ORDER BY episodes DESC) AS bytes"
    beyond = f"SELECT episodes FROM ({sizes} FROM checkpoints WHERE episodes < ?) WHERE bytes > ?"
    if kept:
        query = f"DELETE FROM checkpoints WHERE episodes IN ({beyond})"
        database.execute(query, [status.episodes, MOST_KEPT_BYTES])
