"""From a file to a sheet, in the format that its name says."""

import bz2
import gzip
import hashlib
import io
import lzma
import zipfile
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

import zstandard

from saga.engine.catalogue.tables.delimited import delimited_rows
from saga.engine.catalogue.tables.sheet import MOST_BYTES, Sheet, check_size, from_rows
from saga.engine.catalogue.tables.typed import from_parquet, workbook_rows
from saga.engine.common.errors import FileError, SagaError

_BLOCK = 1 << 20


def _only_member(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [name for name in archive.namelist() if not name.endswith("/")]
    names = [name for name in names if not PurePosixPath(name).name.startswith(".")]  # a Mac's
    if len(names) != 1:
        raise ValueError(f"it holds {len(names)} files, and should hold one")
    return archive.open(names[0])


_UNPACKERS: dict[str, Callable[[io.BytesIO], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstandard.open,
    ".zip": _only_member,
}
_WORKBOOKS, _PARQUET, _UNREAD = (".xlsx", ".xlsm"), (".parquet", ".pq"), (".xls", ".xlsb", ".ods")
PACKED = (*_WORKBOOKS, *_PARQUET, *_UNPACKERS)  # the suffixes of files that are not text
SUFFIXES = (".csv", ".tsv", *PACKED)

_latest: dict[object, Sheet] = {}  # an editor asks again at every keystroke


def _limited(path: str, file: IO[bytes]) -> bytes:
    blocks = iter(lambda: file.read(_BLOCK), b"")  # it may be a pipe that never ends
    data = b"".join(islice(blocks, MOST_BYTES // _BLOCK + 1))
    check_size(path, len(data))
    return data


def _parsed(path: str, data: bytes, encoding: str, has_header: bool, sheet: str) -> Sheet:
    suffix = Path(path).suffix.lower()
    if suffix in _UNREAD:
        raise FileError(f"{path}: error: Save this workbook as .xlsx, or its sheet as CSV.")
    if suffix in _PARQUET:
        return from_parquet(path, data)
    if suffix in _WORKBOOKS:
        check_size(path, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
        return from_rows(path, "", "", workbook_rows(path, data, sheet), has_header)
    if suffix in _UNPACKERS:
        data = _limited(path, _UNPACKERS[suffix](io.BytesIO(data)))
    return from_rows(path, "", *delimited_rows(path, data, encoding), has_header)


def read_sheet(path: str, encoding: str, has_header: bool, sheet: str) -> Sheet:
    try:
        check_size(path, Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            data = _limited(path, file)
        digest = hashlib.sha256(data).hexdigest()[:16]
        key = path, digest, encoding, has_header, sheet
        read = _latest.get(key) or _parsed(path, data, encoding, has_header, sheet)
    except SagaError:
        raise
    except ImportError as error:
        advice = 'Install it with: pip install "saga-workbench[tables]"'
        raise FileError(f"{path}: error: This format needs {error.name}. {advice}") from None
    except Exception as error:  # each library has its own for a damaged file
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise FileError(f"{path}: error: Cannot read this file: {cause}.") from None
    _latest.clear()
    _latest[key] = read
    return replace(read, digest=digest)
