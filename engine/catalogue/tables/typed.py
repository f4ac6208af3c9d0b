"""Tables whose cells have types: data frames, Parquet files and Excel's workbooks."""

import hashlib
import io
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np

from saga.engine.catalogue.tables.cells import END, Cells, Numbers
from saga.engine.catalogue.tables.sheet import Row, Sheet, check_size, check_width, named
from saga.engine.common.errors import FileError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import SettingError, as_text
from saga.grammar.spelling import shown

Frame = Any  # of pandas, or a mapping of names to columns
FRAME = "data-frame"  # the name of its world


def is_frame(given: object) -> bool:
    return isinstance(given, Mapping) or hasattr(type(given), "columns")


def cell_text(value: object) -> str:
    """Spell a value as a CSV file would hold it."""
    if isinstance(value, np.generic) and not isinstance(value, np.datetime64):
        value = value.item()
    if isinstance(value, str):
        return value.strip().replace(END, "")
    if isinstance(value, bool):
        return as_text(value).upper()
    text = as_text(value) if isinstance(value, float) else str(value)
    if isinstance(value, datetime | np.datetime64):
        text = text.removesuffix(" 00:00:00")
    return "" if text in ("None", "nan", "NaT", "<NA>") else text


def categories(texts: Iterable[str]) -> Cells:
    """Make a column that holds categories, whatever they look like."""
    cells = Cells(END.join(texts))
    cells.is_text = True
    return cells


def _cells(column: Any) -> Cells:
    if isinstance(column, Cells):
        return column
    kind = str(getattr(column, "dtype", "")).lower()
    if "categor" in kind:
        return categories(map(cell_text, column))
    values = np.asarray(column, None if kind else object)
    if values.dtype == np.float32:  # so that 0.1 is the 0.1 of a rule
        values = values.astype(str).astype(float)
    if values.dtype.kind in "iuf":
        return Numbers(values)
    if values.dtype.kind == "M":
        values = np.where(np.isnat(values), "", np.datetime_as_string(values, "s"))
        values = np.char.replace(values, "T00:00:00", "")
    return Cells(END.join(map(cell_text, values.tolist())))


def from_frame(frame: Frame, path: str = FRAME) -> Sheet:
    """Messages count its rows from 1. An index is no column."""
    keys: Collection[object] = frame if isinstance(frame, Mapping) else list(frame.columns)
    check_width(path, 1, len(keys))
    header = Row(1, list(map(str, keys)))
    named(path, header, [Cells("") for _ in keys])  # a name that repeats gives no one column
    columns, digest = named(path, header, [_cells(frame[key]) for key in keys]), hashlib.sha256()
    lengths = {len(cells) for cells in columns.values()}
    if len(lengths) != 1 or not len(frame[next(iter(keys))]):
        raise FileError(f"{path}: error: A table needs columns of one length, and a row at least.")
    for name, cells in columns.items():
        is_numbers = isinstance(cells, Numbers)
        digest.update(name.encode() + b"\0")
        digest.update(cells.numbers["."].tobytes() if is_numbers else repr(cells.texts()).encode())
    return Sheet(path, digest.hexdigest()[:16], "", columns, np.arange(lengths.pop()) + 1)


def from_parquet(path: str, data: bytes) -> Sheet:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
    check_size(path, file.metadata.num_rows * file.metadata.num_columns)
    table, frame = file.read(use_threads=False), {}
    index = (table.schema.pandas_metadata or {}).get("index_columns", ())
    for name, column in zip(table.column_names, table.columns, strict=True):
        is_number = pyarrow.types.is_floating(column.type) or pyarrow.types.is_integer(column.type)
        if name in frame:
            raise ValueError(f"two of its columns are called {shown(name)}")
        if pyarrow.types.is_dictionary(column.type):
            frame[name] = categories(map(cell_text, column.to_pylist()))
        else:
            frame[name] = column.to_numpy() if is_number else column.to_pylist()
    return from_frame({name: frame[name] for name in frame if name not in index}, path)


def _workbook_cell(cell: Any) -> str:
    """A percentage reads as it is shown, and as Excel saves it in CSV."""
    if cell.data_type == "n" and cell.value is not None and "%" in cell.number_format:
        return f"{Decimal(repr(cell.value)).scaleb(2):f}%"
    return cell_text(cell.value)


def workbook_rows(path: str, data: bytes, sheet: str) -> Iterator[Row]:
    """Yield the rows of a sheet, by default the first that is not hidden."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it would drop
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        pages = {page.title: page for page in book.worksheets}
        visible = [name for name, page in pages.items() if page.sheet_state == "visible"]
        if not (found := spellings(sheet, pages) if sheet else visible):
            hint = suggestion(sheet, pages)
            raise SettingError("sheet", f"{path} has no sheet {shown(sheet)}. {hint}")
        pages[found[0]].reset_dimensions()  # some programs save wrong ones
        rows = []
        for line, cells in enumerate(pages[found[0]].iter_rows(), 1):
            texts = list(map(_workbook_cell, cells))
            while texts and not texts[-1]:
                texts.pop()
            check_width(path, line, len(texts))
            rows.append(Row(line, texts))
    width = max((len(row.cells) for row in rows), default=0)
    check_size(path, width * len(rows))
    while rows and not rows[-1].cells:
        rows.pop()
    return (Row(line, texts + [""] * (width - len(texts))) for line, texts in rows)
