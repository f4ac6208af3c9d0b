"""Telling what each parenthesis opens, which decides whether the words in it are keywords.

In `(now or never, TRUE)` they are a name, and in `(now OR never)` two conditions.
"""

from collections.abc import Sequence

from saga.grammar.tree import Token

FUNCTIONS = ("abs", "min", "max", "previous")
JOINING_WORDS = {"and": "_AND", "or": "_OR", "not": "NOT", "is": "IS", "in": "IN"}

_BEFORE_A_FORMULA = {"SIGN", "TIMES", "EQUALS", "COMPARISON"}
_BEFORE_ACTIONS = {"_THEN": True, "ELSE": True, "NEVER": True, "IF": False}


def classified(tokens: Sequence[Token]) -> list[Token]:
    """Leave LPAR to tuples and lists, and mark brackets, functions and the NOT of `is not`."""
    result, before, in_actions = list(tokens), -1, False
    opened: list[tuple[int, list[int]]] = []  # each place, with those of the words just inside
    lists: set[int] = set()
    for place, token in enumerate(tokens):
        kind = token.type
        if kind == "WORD":
            if opened:
                opened[-1][1].append(place)
        elif kind == "_COMMA":
            if opened:
                lists.add(opened[-1][0])
        elif kind == "LPAR":
            lead = tokens[before] if before >= 0 else token
            word = lead.text.lower()
            if lead.type == "WORD" and word in FUNCTIONS:
                result[before] = lead._replace(type="FUNCTION")
            is_action = in_actions and not opened and lead.type not in _BEFORE_A_FORMULA
            if is_action or result[before].type in ("FUNCTION", "SEEN") or word == "in":
                lists.add(place)
            opened.append((place, []))
        elif kind == "RPAR" and opened:
            if (closed := opened.pop())[0] not in lists:
                _mark_bracket(result, *closed)
        elif kind == "COMMENT":
            continue
        else:
            in_actions = _BEFORE_ACTIONS.get(kind, in_actions)
        before = place
    for unclosed in opened:
        if unclosed[0] not in lists:
            _mark_bracket(result, *unclosed)
    if not {"IS", "IN"}.isdisjoint([token.type for token in result]):
        _mark_denials(result)
    return result


def _mark_bracket(tokens: list[Token], opening: int, words: list[int]) -> None:
    tokens[opening] = tokens[opening]._replace(type="BRACKET")
    for place in words:
        if kind := JOINING_WORDS.get(tokens[place].text.lower()):
            tokens[place] = tokens[place]._replace(type=kind)


def _mark_denials(tokens: list[Token]) -> None:
    places = [place for place, token in enumerate(tokens) if token.type != "COMMENT"]
    kinds = ["", *(tokens[place].type for place in places), ""]
    for place, before, kind, after in zip(places, kinds, kinds[1:], kinds[2:], strict=False):
        if kind == "NOT" and (before == "IS" or after == "IN"):
            tokens[place] = tokens[place]._replace(type="DENIAL")
