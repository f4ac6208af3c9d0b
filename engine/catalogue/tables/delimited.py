"""Reading the rows of a CSV file."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from saga.engine.catalogue.tables.cells import END
from saga.engine.catalogue.tables.sheet import Row, error_at
from saga.engine.common.errors import FileError
from saga.engine.common.settings import SettingError
from saga.grammar.lexer import LINE_END
from saga.grammar.spelling import shown

_DELIMITERS = ",;\t|"
_SNIFFED_CHARACTERS = 20_000


def _checked_encoding(path: str, data: bytes, encoding: str) -> str:
    """A plan brings the encoding of its own table, which a file in UTF-8 has no need of."""
    try:
        b" ".decode(encoding, "ignore")
    except (LookupError, ValueError):
        message = f"There is no encoding {shown(encoding)}. Try utf-8, cp1252 or utf-16."
        raise SettingError("encoding", message) from None
    with suppress(UnicodeError):
        if END not in data.decode():
            return "utf-8"
    try:
        before, fault, _ = data.decode(encoding).partition(END)
        byte = 0 if fault else None
    except UnicodeDecodeError as error:
        before, byte = data[: error.start].decode(encoding, "replace"), data[error.start]
    if byte is not None:
        raise error_at(
            path,
            len(LINE_END.findall(before)) + 1,
            f"This is not {encoding} text (byte 0x{byte:02X}). Save it as CSV in UTF-8, or name "
            "its encoding: -w encoding=cp1252 for Excel's CSV, utf-16 for its Unicode text.",
        )
    return encoding


def _delimiter(start: str) -> str:
    from clevercsv import Detector

    dialect = Detector().detect(start, list(_DELIMITERS)) if start.strip() else None
    return (dialect and dialect.delimiter) or ","


def _rows(path: str, lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        advice = 'Close each quoted cell, and write a quote inside one as "".'
        if "field limit" in str(error):
            advice = f"A cell may have {csv.field_size_limit():,} characters. {advice}"
        elif "expected after" in str(error):
            advice += " Part the cells with commas, semicolons or tabs, and not spaces."
        raise error_at(path, line, f"This row cannot be read ({error}). {advice}") from None


def delimited_rows(path: str, data: bytes, encoding: str) -> tuple[str, Iterator[Row]]:
    """Give what parts the cells, and the rows."""
    try:
        text = io.TextIOWrapper(io.BytesIO(data), _checked_encoding(path, data, encoding))
        start = text.readlines(_SNIFFED_CHARACTERS) or [""]
    except UnicodeError as error:
        raise FileError(f"{path}: error: This is not {encoding} text: {error}.") from None
    start[0] = start[0].removeprefix("\ufeff")
    sniffed = start[:-1] if len(start[-1]) > _SNIFFED_CHARACTERS and start[1:] else start
    delimiter = _delimiter("".join(sniffed)[: 2 * _SNIFFED_CHARACTERS])  # a line can be huge
    return delimiter, _rows(path, chain(start, text), delimiter)
