"""An experiment's results in one SQLite file, written as they come."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from saga.engine.common.errors import FileError
from saga.engine.common.files import without_folders
from saga.engine.experiments.jobs import Curve, Figures
from saga.engine.runs.locks import BUSY_SECONDS, address_of

STORE = "results.db"
APPLICATION_ID, FORMAT_VERSION = int.from_bytes(b"SAGX"), 1
COMMIT_SECONDS = 0.5

# A job is known by its fingerprint.
_TABLES = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE design (json TEXT);
CREATE TABLE runs (job TEXT, seed INTEGER, figures TEXT, error TEXT, PRIMARY KEY (job, seed));
CREATE TABLE curves (job TEXT, name TEXT, seed INTEGER, xy BLOB, PRIMARY KEY (job, name, seed));
COMMIT;
"""
_POINT = np.dtype("<f4")


@contextmanager
def database_at(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Open a store, and word whatever goes wrong with it. Mode `rwc` makes one if there is none."""
    try:
        address = address_of(path.absolute(), mode)
        with closing(sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)) as database:
            if mode == "rwc" and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.executescript(_TABLES)
            kind = "SELECT * FROM pragma_application_id, pragma_user_version"
            if database.execute(kind).fetchone() != (APPLICATION_ID, FORMAT_VERSION):
                raise sqlite3.DatabaseError("this version of SAGA Workbench did not write it")
            yield database
    except sqlite3.OperationalError as error:
        raise FileError(f"{path}: error: Cannot use these results: {error}.") from None
    except sqlite3.Error as error:
        raise damaged(path, error) from None


def design_in(folder: Path) -> dict[str, Any]:
    """Read what a folder's results are of, if it has any. `command` says what made them."""
    if not (folder / STORE).exists():
        return {}
    with database_at(folder / STORE, "rwc") as database:  # a kill may have left it empty
        stored = database.execute("SELECT json FROM design").fetchall()
        return _decoded(stored[0][0]) if stored else {}


def _decoded(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as fault:
        raise sqlite3.DatabaseError(fault) from None


def delete_store(folder: Path) -> None:
    for name in f"{STORE}-journal", STORE:
        (folder / name).unlink(missing_ok=True)


def damaged(path: Path, cause: object) -> FileError:
    return FileError(f"{path}: error: These results cannot be read ({cause}). Delete the file.")


class Ledger:
    """Writes to an open store. A kill loses at most the last half second of results."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._saved_at = database, time.monotonic()

    def set_design(self, design: Mapping[str, Any]) -> None:
        self._database.execute("DELETE FROM design")
        self._database.execute("INSERT INTO design VALUES (?)", [json.dumps(design)])
        self.save()

    def figures(self, job: str, seed: int) -> dict[str, Any] | None:
        """Give a run's figures if it has succeeded. One that failed deserves another try."""
        query = "SELECT figures FROM runs WHERE job = ? AND seed = ? AND error IS NULL"
        found = self._database.execute(query, [job, seed]).fetchall()
        return _decoded(found[0][0]) if found else None

    def add(self, job: str, seed: int, figures: Figures, error: str | None) -> None:
        plain, error = {}, error and without_folders(error)
        for name, value in figures.items():
            if isinstance(value, Curve):
                row = job, name, seed, np.array(value, _POINT).tobytes()
                self._database.execute("INSERT OR REPLACE INTO curves VALUES (?, ?, ?, ?)", row)
            elif not isinstance(value, bytes | None):
                plain[name] = value.item() if isinstance(value, np.generic) else value
        self._database.execute(
            "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", [job, seed, json.dumps(plain), error]
        )

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at > COMMIT_SECONDS:
            self.save()

    def save(self) -> None:
        self._database.commit()
        self._saved_at = time.monotonic()


def curve_from(points: bytes) -> Curve:
    if not points:
        raise ValueError("a curve has no points")
    return Curve(*np.frombuffer(points, _POINT).reshape(2, -1).astype(float))
