"""Where a cursor stands in a rule file, and what the grammar lets come next."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from lark import UnexpectedToken

from saga.grammar.building import start_parsing
from saga.grammar.lexer import (
    DEFINITIONS,
    DIRECTIVES,
    LINE_END,
    OUTSIDE,
    STARTERS,
    tokenize,
    tokenize_statement,
)
from saga.grammar.limits import MOST_RULE_CHARACTERS
from saga.grammar.spelling import plain
from saga.grammar.tree import Token

Part = Literal[
    "start", "condition", "action", "annotation", "world", "select", "tag", "seen", "let", "param"
]

_KEYWORDS = {"IF": "IF", "_THEN": "THEN", "ELSE": "ELSE", "_AND": "AND", "_OR": "OR", "NOT": "NOT"}
_KEYWORDS |= {"IS": "is", "IN": "in", **{word.upper(): word for word in DIRECTIVES + DEFINITIONS}}
_WORDS = {"WORD", "TEXT", "STRING", "FUNCTION", "DENIAL", *_KEYWORDS}
_SIGNS = {"COMPARISON", "EQUALS", "IS", "IN"}
_BEFORE_A_TEST = {"IF", "_THEN", "ELSE", "NEVER", "LET", "PARAM", "_AND", "_OR", "NOT"}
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
    # Outside tuples and directives:
    takes_name: bool = False  # a new name or number may start here
    subject: str | None = None  # what stands before the sign of this condition, action or let
    sign: str | None = None  # the last before the cursor: "=", "<=" and the like, "is" or "in"
    in_formula: bool = False  # the word is an operand of + - * / or of a function


def cursor_at(text: str, line: int, column: int) -> Cursor | None:
    """Read the statement round a cursor. None in a comment, or after a syntax error."""
    lines = LINE_END.split(text, maxsplit=line)[:line]
    if len(lines) < line or len(lines[-1]) > MOST_RULE_CHARACTERS:
        return None
    own = tuple(lines[_first_line(lines) :])
    tokens, row = tokenize_statement(own), len(own) - 1
    tokens = _with_typed_tuple(tokens)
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
    subject, sign = _subject_and_sign(before)
    last = before[-1].type if before else ""
    opening = _innermost(before)
    in_call = opening > 0 and before[opening - 1].type == "FUNCTION"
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
        "WORD" in accepted and last != "WORD",
        subject,
        sign,
        in_call or last in ("SIGN", "TIMES"),
    )


def _with_typed_tuple(tokens: list[Token]) -> list[Token]:
    """Take a parenthesis that starts a condition, and holds no sign yet, for a tuple's."""
    for place in reversed(range(1, len(tokens))):
        if tokens[place].type == "BRACKET":
            if tokens[place - 1].type in _BEFORE_A_TEST | {"RPAR"}:
                inside = takewhile(lambda token: token.type != "RPAR", tokens[place + 1 :])
                if all(token.type in ("WORD", "STRING", "STRAY") for token in inside):
                    tokens[place] = tokens[place]._replace(type="LPAR")
            break
    return tokens


def _innermost(before: list[Token]) -> int:
    """Give the place of the last parenthesis that is still open, or -1."""
    opened = []
    for place, token in enumerate(before):
        if token.type in ("LPAR", "BRACKET"):
            opened.append(place)
        elif token.type == "RPAR" and opened:
            opened.pop()
    return opened[-1] if opened else -1


def _subject_and_sign(before: list[Token]) -> tuple[str | None, str | None]:
    own = list(takewhile(lambda token: token.type not in _BEFORE_A_TEST, reversed(before)))[::-1]
    signs = [place for place, token in enumerate(own) if token.type in _SIGNS]
    if not signs:
        return None, None
    words = (each.text.strip('"') for each in own[: signs[0]] if each.type in ("WORD", "STRING"))
    return plain(" ".join(words)), own[signs[-1]].text.lower()


def _first_line(lines: list[str]) -> int:
    """Find the line that begins the last one's statement."""
    for index in reversed(range(max(len(lines) - _MOST_LINES_BACK, 0), len(lines))):
        tokens, _ = tokenize(lines[index][:MOST_RULE_CHARACTERS], OUTSIDE, 0)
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
    parts: dict[str, Part] = {"LET": "let", "PARAM": "param", "_LSQB": "annotation"}
    parts |= {"_THEN": "action", "ELSE": "action", "IF": "condition", "NEVER": "action"}
    parts |= {"WORLD": "world", "SELECT": "select", "TAG": "tag", "SEEN": "seen"}
    return next((part for kind, part in parts.items() if kind in kinds), "start")


def _terms(before: list[Token]) -> tuple[str, ...] | None:
    if before and before[0].type in ("WORLD", "SELECT"):
        return tuple(token.text.strip('"') for token in before[1:])
    opening = _innermost(before)
    if (
        opening < 0
        or before[opening].type != "LPAR"
        or before[opening - 1].type in ("IN", "FUNCTION")
    ):
        return None
    terms: list[list[str]] = [[]]
    for token in before[opening + 1 :]:
        if token.type == "_COMMA":
            terms.append([])
        else:
            terms[-1].append(token.text.strip('"'))
    return tuple(plain(" ".join(words)) for words in terms[:-1])
