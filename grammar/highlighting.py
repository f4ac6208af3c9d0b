"""What to colour in one line of an editor."""

import re
from typing import Literal, NamedTuple

from saga.grammar.lexer import KEYWORDS, NUMBER, Mode, Token, tokenize
from saga.grammar.limits import MOST_RULE_CHARACTERS

Kind = Literal["keyword", "label", "name", "value", "number", "string", "comment", "annotation"]

_KINDS: dict[str, Kind] = {"LABEL": "label", "STRING": "string", "COMMENT": "comment"}
_NUMBER = re.compile(rf"{NUMBER}|[01#]+|inf", re.IGNORECASE)


class Highlight(NamedTuple):
    """`length` characters from index `start`. A "name" leads its tuple; a "value" follows."""

    start: int
    length: int
    kind: Kind


def highlight(line: str, state: int = 0) -> tuple[list[Highlight], int]:
    """Colour a line, given the state after the line above (0 or less at the top of the file)."""
    mode = Mode(max(state, 0))
    tokens, next_mode = tokenize(line[:MOST_RULE_CHARACTERS], mode, 0)
    highlights = []
    leading, annotating = False, mode == Mode.ANNOTATIONS
    for token in tokens:
        leading = token.type == "LPAR" or (leading and token.type == "WORD")
        annotating = token.type == "_LSQB" or (annotating and token.type != "_RSQB")
        if kind := _kind(token, leading, annotating):
            highlights.append(Highlight(token.span.column - 1, len(token.text), kind))
    return highlights, int(next_mode)


def _kind(token: Token, leading: bool, annotating: bool) -> Kind | None:
    if token.type.strip("_").lower() in KEYWORDS:
        return "keyword"
    if token.type not in ("WORD", "TEXT", "SIGN"):
        return _KINDS.get(token.type)
    if annotating:
        return "annotation"
    if leading:
        return "name"
    return "number" if token.type == "SIGN" or _NUMBER.fullmatch(token.text) else "value"
