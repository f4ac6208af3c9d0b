"""Where a cursor stands in a rule file, and what the grammar lets come next."""

from dataclasses import dataclass
from typing import Literal

from lark import UnexpectedToken

from saga.grammar.building import start_parsing
from saga.grammar.lexer import (
    DIRECTIVES,
    LINE_END,
    STARTERS,
    Mode,
    Token,
    tokenize,
    tokenize_statement,
)
from saga.grammar.limits import MOST_RULE_CHARACTERS
from saga.grammar.spelling import plain

Part = Literal["start", "condition", "action", "annotation", "world", "select", "tag", "seen"]

_KEYWORDS = {"IF": "IF", "_THEN": "THEN", "NOT": "NOT", **{d.upper(): d for d in DIRECTIVES}}
_WORDS = {"WORD", "TEXT", "STRING", "_AND", *_KEYWORDS}
_MOST_LINES_BACK = 200


@dataclass(frozen=True)
class Cursor:
    """The word at a cursor, which runs from `column` to `end_column`, and what led up to it."""

    column: int
    end_column: int
    typed: str  # the word up to the cursor
    word: str
    part: Part
    keywords: tuple[str, ...]  # those that may stand here
    opens_tuple: bool  # a "(" may stand here
    terms: tuple[str, ...] | None  # the earlier ones of this tuple, or words of this directive
    key: str | None  # after "key="


def cursor_at(text: str, line: int, column: int) -> Cursor | None:
    """Read the statement round a cursor. None in a comment, or after a syntax error."""
    lines = LINE_END.split(text, maxsplit=line)[:line]
    if len(lines) < line or len(lines[-1]) > MOST_RULE_CHARACTERS:
        return None
    own = tuple(lines[_first_line(lines) :])
    tokens, row = tokenize_statement(own), len(own) - 1
    tokens = [t for t in tokens if t.span.row < row or t.span.column <= column]
    under = [t for t in tokens if t.span.row == row and column <= t.span.end_column]
    if any(token.type == "COMMENT" for token in under):
        return None
    word = next((t for t in under if t.type in _WORDS or t.text[0] == '"'), None)
    start, end = (word.span.column, word.span.end_column) if word else (column, column)
    before = [
        t for t in tokens if t.type != "COMMENT" and (t.span.row < row or t.span.column < start)
    ]
    begins_line = all(token.span.row < row for token in before)
    accepted = _accepted(before)
    if begins_line and (accepted is None or "$END" in accepted):
        before, accepted = [], _accepted([])
    if accepted is None:
        return None
    whole = word.text if word else ""
    return Cursor(
        start,
        end,
        whole[: column - start].strip('"'),
        whole.strip('"'),
        _part(before),
        tuple(keyword for kind, keyword in _KEYWORDS.items() if kind in accepted),
        "LPAR" in accepted,
        _terms(before),
        before[-2].text if before and before[-1].type == "_EQUALS" else None,
    )


def _first_line(lines: list[str]) -> int:
    """Find the line that begins the last one's statement."""
    for index in reversed(range(max(len(lines) - _MOST_LINES_BACK, 0), len(lines))):
        tokens, _ = tokenize(lines[index][:MOST_RULE_CHARACTERS], Mode.RULE, 0)
        if tokens and tokens[0].type in STARTERS:
            return index
    return len(lines) - 1


def _accepted(tokens: list[Token]) -> set[str] | None:
    parser = start_parsing(building=False)
    try:
        for token in tokens:
            parser.parser_state.feed_token(token)
    except UnexpectedToken:
        return None
    accepted: set[str] = parser.accepts()
    return accepted


def _part(before: list[Token]) -> Part:
    kinds = [token.type for token in before]
    parts: dict[str, Part] = {"_LSQB": "annotation", "_THEN": "action", "IF": "condition"}
    parts |= {"WORLD": "world", "SELECT": "select", "TAG": "tag", "SEEN": "seen"}
    return next((part for kind, part in parts.items() if kind in kinds), "start")


def _terms(before: list[Token]) -> tuple[str, ...] | None:
    if before and before[0].type in ("WORLD", "SELECT"):
        return tuple(token.text.strip('"') for token in before[1:])
    terms: list[list[str]] | None = None
    for token in before:
        if token.type in ("LPAR", "RPAR"):
            terms = [[]] if token.type == "LPAR" else None
        elif terms is not None and token.type == "_COMMA":
            terms.append([])
        elif terms is not None:
            terms[-1].append(token.text.strip('"'))
    return None if terms is None else tuple(plain(" ".join(words)) for words in terms[:-1])
