"""Cutting one line into tokens, for the parser, the formatter and the highlighter alike."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from saga.grammar.tree import Span

DIRECTIVES = ("world", "select", "tag", "seen")
KEYWORDS = ("if", "then", "and", "not", *DIRECTIVES)
STARTERS = {"LABEL", "IF", *map(str.upper, DIRECTIVES)}  # the tokens that begin a statement
LINE_END = re.compile(r"\r\n|\r|\n")

# Text copied from a PDF or a word processor brings invisible spaces, long dashes and curly quotes.
BLANKS = r"\s\u200b\u2060\ufeff"
MINUSES = "\u2010\u2011\u2012\u2013\u2014\u2212"
LETTERS = r"\w\u0300-\u036f"

_STRING = r'"(?:[^"\\]|\\.)*+"|\u201c[^\u201c\u201d]*+\u201d'
NUMBER = rf"(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][-+{MINUSES}]?\d++)?(?![{LETTERS}#])"
_LABEL = rf"{_STRING}|[{LETTERS}](?:[{BLANKS}]*+[-.{LETTERS}])*+"
_GAP = rf"[{BLANKS}]*+"
_END_OF_KEYWORD = rf"(?![-.{LETTERS}]|{_GAP}[,)])"


class Mode(IntEnum):
    """Where the lexer stands. Only the first three outlast a line."""

    RULE = 0
    TUPLE = 1
    ANNOTATIONS = 2
    DIRECTIVE = 3


class Token(NamedTuple):
    """A piece of a line. Its type is a terminal of rules.lark, COMMENT, or STRAY."""

    type: str
    text: str
    span: Span


def _tokens(**patterns: str) -> re.Pattern[str]:
    # An unclosed quote takes the rest of the line, so that no character is read twice.
    patterns |= {"STRING": _STRING, "STRAY": rf'".*|[^{BLANKS}]'}
    choices = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(f"{_GAP}(?:{choices})", re.IGNORECASE)


def _text(without: str) -> str:
    return rf'(?:[^{BLANKS}"\u201c=#/{without}]|/(?!/))++'


_COMMENT = r"(?:#|//).*"
_TOKENS = {
    Mode.RULE: _tokens(
        LPAR=r"\(",
        _LSQB=r"\[",
        IF=r"if\b",
        _THEN=r"then\b",
        _AND=r"and\b",
        NOT=r"not\b",
        COMMENT=_COMMENT,
        WORD=rf"[{LETTERS}]++",
    ),
    Mode.TUPLE: _tokens(
        _COMMA=",",
        RPAR=r"\)",
        WORD=rf"{NUMBER}|[{LETTERS}#]++",
        SIGN=rf"[-+{MINUSES}]",
        LPAR=r"\(",
        COMMENT="//.*",
    ),
    Mode.ANNOTATIONS: _tokens(
        _RSQB=r"\]", _COMMA=",", _EQUALS="=", COMMENT=_COMMENT, TEXT=_text(r",()\[\]")
    ),
    Mode.DIRECTIVE: _tokens(_EQUALS="=", COMMENT=_COMMENT, TEXT=_text("")),
}
_MODE_AFTER = {"LPAR": Mode.TUPLE, "RPAR": Mode.RULE, "_LSQB": Mode.ANNOTATIONS, "_RSQB": Mode.RULE}
_MODE_AFTER |= dict.fromkeys(("WORLD", "SELECT", "TAG"), Mode.DIRECTIVE)

# How a statement begins, best reading first: "tag team: IF" has a label, "world gym:X" has none.
_LABELLED = rf"{_GAP}(?P<LABEL>{_LABEL}){_GAP}(?P<_COLON>:)"
_KEYWORD = "|".join(f"(?P<{word.upper()}>{word})" for word in ("if", *DIRECTIVES))
_HEADS = [
    re.compile(head, re.IGNORECASE)
    for head in (
        rf"{_LABELLED}(?={_GAP}(?:if{_END_OF_KEYWORD}|#|//|$))",
        rf"{_GAP}(?:{_KEYWORD}){_END_OF_KEYWORD}",
        _LABELLED,
    )
]
# Each rule has one such line, so rules can be counted before any is parsed.
LINE_WITH_IF = re.compile(rf"(?:{_LABELLED})?{_GAP}if{_END_OF_KEYWORD}", re.IGNORECASE)
# After a tag's "=", a # belongs to the pattern unless words follow it.
_TAG_PATTERN = re.compile(rf"{_GAP}(?P<TEXT>[01#]+)(?={_GAP}(?:#|//|$))")


@lru_cache(maxsize=16)  # the parser reads each line twice in a row
def tokenize(line: str, mode: Mode, row: int) -> tuple[tuple[Token, ...], Mode]:
    """Cut a line that begins in `mode`, and give the mode in which the next line begins."""
    tokens: list[Token] = []
    place, first = 0, ""
    for head in _HEADS:
        if found := head.match(line):
            names = [name for name, text in found.groupdict().items() if text]
            tokens += [_token(name, found[name], row, found.end(name)) for name in names]
            place, first = found.end(), names[0]
            mode = _MODE_AFTER.get(first, Mode.RULE)  # an unclosed parenthesis ends here
            break
    while True:
        wants_pattern = first == "TAG" and tokens[-1].type == "_EQUALS"
        found = _TAG_PATTERN.match(line, place) if wants_pattern else None
        if not (found := found or _TOKENS[mode].match(line, place)):
            return tuple(tokens), Mode.RULE if first.lower() in DIRECTIVES else mode
        name = str(found.lastgroup)
        place, mode = found.end(), _MODE_AFTER.get(name, mode)
        tokens.append(_token(name, found[name], row, place))


@lru_cache(maxsize=1 << 14)  # rules look alike, so sharing their tokens saves time and memory
def _token(name: str, text: str, row: int, end: int) -> Token:
    return Token(name, text, Span(row, end - len(text) + 1, row, end + 1))


def tokenize_statement(lines: tuple[str, ...]) -> list[Token]:
    """Cut all the lines of one statement."""
    tokens: list[Token] = []
    mode = Mode.RULE
    for row, line in enumerate(lines):
        found, mode = tokenize(line, mode, row)
        tokens += found
    return tokens
