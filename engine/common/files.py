"""Reading and writing the text files that people edit."""

import codecs
import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from saga.engine.common.errors import FileError, UsageError
from saga.grammar.lexer import LINE_END
from saga.grammar.limits import MOST_CHARACTERS

# A folder's name may hold a space, but not one beside a slash, as in a quotient.
_FOLDERS = re.compile(
    r"""(?<![^\s'"(=:])(?:/|[A-Za-z]:[\\/]|\\\\)(?:(?! )[^\\/:'"\n]++(?<! )[\\/]+)++"""
)


class TextStyle(NamedTuple):
    """What `read_text` hides and `write_text` puts back."""

    line_end: str = "\n"
    byte_order_mark: bool = False


def read_text(path: str | Path, kind: str = "rule file") -> str:
    """Read a UTF-8 file, with every line end as a newline. `kind` words the errors."""
    return read_styled(path, kind)[0]


def read_styled(path: str | Path, kind: str = "rule file") -> tuple[str, TextStyle]:
    """Read a file as `read_text` does, and note its style, which its first line decides."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MOST_CHARACTERS + 1)
    except OSError as error:
        raise FileError(f"{path}: error: Cannot read this file: {error.strerror}.") from None
    if len(data) > MOST_CHARACTERS:
        limit = f"{MOST_CHARACTERS:,} bytes"
        raise FileError(f"{path}: error: This is too large for a {kind}, at over {limit}.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_text(path, error.object[: error.start + 1], kind) from None
    if "\0" in text:
        raise _not_text(path, data[: data.index(0) + 1], kind)
    line_end = found[0] if (found := LINE_END.search(text)) else "\n"
    return LINE_END.sub("\n", text), TextStyle(line_end, data.startswith(codecs.BOM_UTF8))


def _not_text(path: str | Path, up_to_fault: bytes, kind: str) -> FileError:
    lines = LINE_END.split(up_to_fault[:-1].decode("utf-8-sig"))
    return FileError(
        f"{path}:{len(lines)}:{len(lines[-1]) + 1}: error: This is not UTF-8 text (byte "
        f"0x{up_to_fault[-1]:02X}). If it is a {kind}, save it again as UTF-8."
    )


def without_folders(text: str) -> str:
    """Cut each absolute path in a message down to its last part, for a file that is passed on."""
    return _FOLDERS.sub("", text)


def refuse_overwriting(out: str | Path | None, inputs: Iterable[str | Path]) -> None:
    """Raise if an output would replace a file that is read, under any name or by any link."""
    if out is None or not os.path.isfile(out):  # noqa: PTH113 - Path raises for a long name
        return
    for each in inputs:
        with suppress(OSError, ValueError):
            if Path(out).samefile(each):
                raise UsageError(
                    f"{out} is read here, so no output replaces it. Name another file."
                )


def write_text(path: str | Path, text: str, style: TextStyle | None = None) -> None:
    """Replace a file's text all at once or not at all. With no `style`, the text goes as it is."""
    if style:
        text = "\ufeff" * style.byte_order_mark + LINE_END.sub(style.line_end, text)
    write_bytes(path, text.encode())


def write_bytes(path: str | Path, data: bytes) -> None:
    """Replace a file's content all at once or not at all."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # a pipe or a device must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise FileError(f"{path}: error: Cannot write this file: {error.strerror}.") from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "It is read-only")
    # Not tempfile's: a new file should get the permissions that the user's umask gives.
    draft = target.with_name(f".saga-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
