"""Long arrays of records, stored, joined and read without NumPy's slow work on each field."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.lib import format as npy_format

from saga.engine.records import Array, Fields


def as_bytes(rows: Array) -> Array:
    return rows.reshape(-1).view(np.uint8)


def as_npy(rows: Array) -> bytes:
    header = io.BytesIO()
    npy_format.write_array_header_1_0(header, npy_format.header_data_from_array_1_0(rows))
    return header.getvalue() + as_bytes(rows).data


def from_npy(npy: bytes) -> Array:
    """Give a view of the rows. `frombuffer` refuses Python objects, so nothing is unpickled."""
    file = io.BytesIO(npy)
    npy_format.read_magic(file)
    shape, _, dtype = npy_format.read_array_header_1_0(file)
    return np.frombuffer(npy, dtype, offset=file.tell()).reshape(shape)


def conformed(rows: Array, dtype: np.dtype[Any]) -> Array:
    """Give stored rows today's fields. One that has been added since is 0."""
    if not (dtype.names and rows.dtype.names) or rows.dtype.fields == dtype.fields:
        return rows
    whole = np.zeros(rows.shape, dtype)
    for name in set(dtype.names) & set(rows.dtype.names):
        whole[name] = rows[name]
    return whole


def joined(parts: Sequence[Array]) -> Any:
    """Copy rows into one array, whose elements have their fields as attributes."""
    last = parts[-1]
    if any(len(part) and part.dtype != last.dtype for part in parts):
        raise ValueError("the parts of its history do not fit together")
    dtype = np.dtype((Fields, last.dtype)) if last.dtype.names else last.dtype
    rows = np.concatenate(list(map(as_bytes, parts))).view(dtype)
    return rows.reshape(sum(map(len, parts)), *last.shape[1:])


def columns(rows: Array, *fields: str) -> Iterator[tuple[Any, ...]]:
    """Give some fields of each row, as Python's own numbers."""
    return zip(*(rows[field].tolist() for field in fields), strict=True)
