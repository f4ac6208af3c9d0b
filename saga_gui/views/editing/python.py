"""Colouring and indenting a simulator's Python."""

import ast
import keyword
import re
import warnings

from saga.grammar import Highlight, Problem

MOST_PARSED = 100_000  # characters. More would stall the typing
INDENT = "    "
_QUOTES = '"""', "'''"
_TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r"|(?P<long>\"{3}|'{3})"
    r"|(?P<string>\"(?:\\.|[^\"\\])*\"?|'(?:\\.|[^'\\])*'?)"
    r"|(?P<label>(?<=def )\w+|(?<=class )\w+)"
    r"|(?P<annotation>@\w+|\bself\b)"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
    r"|(?P<number>\b\d[\w.]*)"
    r"|\w+"
)


def highlight_python(line: str, state: int) -> tuple[list[Highlight], int]:
    """Colour a line. `state` is the kind of long string that is open, or -1."""
    found, at, start = [], 0, 0
    while True:
        if state >= 0:
            close = line.find(_QUOTES[state], at)
            at, state = (len(line), state) if close < 0 else (close + 3, -1)
            found.append(Highlight(start, at - start, "string"))
        if state >= 0 or not (token := _TOKEN.search(line, at)):
            return found, state
        start, at = token.span()
        if token.lastgroup == "long":
            state = _QUOTES.index(token[0])
        elif token.lastgroup:
            found.append(Highlight(start, at - start, token.lastgroup))  # type: ignore[arg-type]


def indent_after(line: str) -> str:
    """Give the start of the line that follows this one."""
    own = line[: len(line) - len(line.lstrip())]
    return own + INDENT * line.rstrip().endswith((":", "(", "[", "{"))


def syntax_problems(source: str) -> list[Problem]:
    """Find a text's first syntax error, without running it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source if len(source) <= MOST_PARSED else "")
    except SyntaxError as error:
        line, column = max(error.lineno or 1, 1), max(error.offset or 1, 1)
        return [Problem(line, column, line, column + 200, "error", error.msg)]
    except (ValueError, RecursionError, MemoryError):
        return []
    return []
