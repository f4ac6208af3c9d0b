"""What every command prints: results on standard output, all else on standard error."""

import json
import os
import shlex
import shutil
import subprocess
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

from saga.engine.common.progress import say as say

INTERRUPTED, CLOSED_PIPE = 130, 141  # as shells report SIGINT and SIGPIPE

_WIDEST, _NARROWEST_TEXT = 100, 30


def typed(word: str | Path) -> str:
    """Spell a path or a value so that it can be pasted into a shell."""
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(str(word))


def print_json(figures: Mapping[str, object]) -> None:
    # JSON has no infinity or NaN, so they are read back as null.
    print(json.dumps(json.loads(json.dumps(figures), parse_constant=lambda _: None), indent=2))


def print_columns(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Line rows up, and wrap the last column to the terminal."""
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    margin = len(indent) + sum(widths)
    room = max(
        min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST) - margin, _NARROWEST_TEXT
    )
    for *cells, text in rows:
        lines = textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
        start = indent + "".join(map(str.ljust, cells, widths))
        print((start + ("\n" + " " * margin).join(lines)).rstrip())
