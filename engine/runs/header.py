"""Telling a run file from any other, by its first bytes."""

import os
import struct
from contextlib import suppress
from pathlib import Path

from saga.engine.common.errors import FileError
from saga.engine.runs.locks import first_bytes, journal_of

APPLICATION_ID = int.from_bytes(b"SAGA")
FORMAT_VERSION = 3

# SQLite's header: its magic text, page size, kind of journal, user_version and application_id.
_HEADER = struct.Struct(">16sH2s40xI4xI28x")
_MAGIC, _ROLLBACK_JOURNAL = b"SQLite format 3\0", b"\1\1"


def is_run_file(path: Path) -> bool:
    """Say whether a file is meant as a run, by its name or else by how it begins."""
    if path.suffix.lower() == ".saga":
        return True
    with suppress(OSError):
        if path.is_file():  # looking into a pipe would use it up
            return first_bytes(path, len(_MAGIC)) in (_MAGIC, None)
    return False


def damaged(path: Path, cause: object) -> FileError:
    return FileError(
        f"{path}: this run file is damaged or cut short ({cause}). If it is a copy of a "
        "run that was still learning, pause or stop that run, and copy it again."
    )


def check_header(path: Path) -> os.stat_result:
    """Refuse a wrong file before SQLite sees it: merely opening a database can change it."""
    try:
        header, found = first_bytes(path, _HEADER.size), path.stat()
    except OSError as error:
        raise FileError(f"{path}: cannot read the run file: {error.strerror}.") from None
    if header is None:  # another thread has it open, and so has checked it
        return found
    fields = _HEADER.unpack(header.ljust(_HEADER.size, b"\0"))
    magic, page_size, journal, version, application = fields
    if magic == _MAGIC and found.st_size < _HEADER.size:
        raise damaged(path, "it ends within its header")
    if magic != _MAGIC or application != APPLICATION_ID:
        raise FileError(f"{path}: this is not a SAGA run file. `saga run` makes those.")
    if version > FORMAT_VERSION:
        raise FileError(
            f"{path}: a newer SAGA Workbench wrote this run (format {version}; "
            f"this one reads up to {FORMAT_VERSION}). Upgrade to open it."
        )
    if version < 1 or journal != _ROLLBACK_JOURNAL:
        raise damaged(path, "something else has changed its header")
    # SQLite notices missing pages, but would read the rest of a cut one as zeros.
    if found.st_size % max(page_size, 1) and not journal_of(path).exists():
        raise damaged(path, "it ends in the middle of a page")
    return found
