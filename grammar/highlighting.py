"""What to colour in one line of an editor."""

import re
from typing import Literal, NamedTuple

from saga.grammar.brackets import classified
from saga.grammar.lexer import ANNOTATIONS, NUMBER, OUTSIDE, STARTERS, tokenize
from saga.grammar.limits import MOST_RULE_CHARACTERS
from saga.grammar.tree import Token

Kind = Literal["keyword", "label", "name", "value", "number", "string", "comment", "annotation"]

_KINDS: dict[str, Kind] = {"LABEL": "label", "STRING": "string", "COMMENT": "comment"}
_KEYWORDS = {*STARTERS - {"LABEL"}, "_THEN", "_AND", "_OR", "NOT", "IS", "IN", "DENIAL", "FUNCTION"}
# A name is what a condition or an action is about: the words that follow one of these.
_BEFORE_A_NAME = _KEYWORDS - {"IS", "IN", "DENIAL", "WORLD", "SELECT", "TAG"} | {"LPAR", "BRACKET"}
_NUMBER = re.compile(rf"{NUMBER}|[01#]+|inf", re.IGNORECASE)


class Highlight(NamedTuple):
    """`length` characters from index `start`. A "name" leads a condition or an action."""

    start: int
    length: int
    kind: Kind


def highlight(line: str, state: int = 0) -> tuple[list[Highlight], int]:
    """Colour a line, given the state after the line above (0 or less at the top of the file)."""
    mode = max(state, OUTSIDE)
    tokens, next_mode = tokenize(line[:MOST_RULE_CHARACTERS], mode, 0)
    highlights = []
    leading, annotating, before = mode == OUTSIDE, mode == ANNOTATIONS, ""
    for token in classified(tokens):
        if token.type != "WORD":
            leading = token.type in _BEFORE_A_NAME and before != "IN"
        annotating = token.type == "_LSQB" or (annotating and token.type != "_RSQB")
        is_missing = before in ("IS", "DENIAL") and token.text.lower() == "missing"
        kind = _kind(token, leading, annotating and tokens[0].type != "PARAM")
        if kind := "keyword" if is_missing else kind:
            highlights.append(Highlight(token.span.column - 1, len(token.text), kind))
        before = token.type
    return highlights, next_mode


def _kind(token: Token, leading: bool, annotating: bool) -> Kind | None:
    if token.type in _KEYWORDS:
        return "keyword"
    if token.type not in ("WORD", "TEXT", "SIGN"):
        return _KINDS.get(token.type)
    if annotating:
        return "annotation"
    if token.type == "SIGN" or _NUMBER.fullmatch(token.text.lstrip("-")):
        return "number"
    return "name" if leading else "value"
