"""Saying in a person's terms why a statement does not parse."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from saga.grammar.lexer import DIRECTIVES, Token
from saga.grammar.spelling import shown
from saga.grammar.tree import Span

BAD_ESCAPE = r"In quotes, a backslash starts an escape such as \" or \n. Write \\ for a backslash."

_FORMS = {
    "WORLD": 'Write it as: world NAME key=value key="two words"',
    "SELECT": "Write it as: select bid, or select first, and then any key=value",
    "TAG": "Write it as: tag NAME = PATTERN",
    "SEEN": "Write it as: seen (sensor, low, high)",
}
_RULE_FORM = "A rule reads: label: IF (sensor, ...) THEN (action, value) (message) [annotations]"
_CLOSERS = {"LPAR": ("RPAR", ")"), "_LSQB": ("_RSQB", "]")}


class Explanation(NamedTuple):
    """What to underline, what to say, and any keyword that would mend it."""

    span: Span
    message: str
    instead: str | None = None


def explain(tokens: Sequence[Token], place: int) -> Explanation:
    """Explain a statement, given the first token that the parser refused."""
    token = tokens[min(place, len(tokens) - 1)]
    if token.type == "STRAY" and token.text[0] in '"\u201c':
        advice = 'Add a " before the end of the line.'
        return Explanation(token.span, f"This quote is never closed. {advice}")
    if (opening := _open_bracket(tokens[:place])) is not None:
        return _inside_brackets(tokens, opening, place)
    if form := _FORMS.get(tokens[0].type):
        if place == len(tokens):
            return Explanation(token.span, f"The line ends too soon. {form}")
        return _misplaced(token, form)
    if place == 0:
        return _bad_start(tokens)
    if tokens[place - 1].type == "_COLON":
        return Explanation(token.span, f"IF must follow the label. {_RULE_FORM}")
    return _in_rule(tokens, place)


def _misplaced(token: Token, advice: str, instead: str | None = None) -> Explanation:
    return Explanation(token.span, f"{shown(token.text)} does not belong here. {advice}", instead)


def _open_bracket(tokens: Sequence[Token]) -> int | None:
    for place in reversed(range(len(tokens))):
        if tokens[place].type in _CLOSERS:
            return place
        if tokens[place].type in ("RPAR", "_RSQB"):
            break
    return None


def _inside_brackets(tokens: Sequence[Token], opening: int, place: int) -> Explanation:
    bracket = tokens[opening]
    closer, closer_text = _CLOSERS[bracket.type]
    following = (t.type for t in tokens[opening + 1 :] if t.type in (bracket.type, closer))
    if next(following, None) != closer:
        advice = f'Add "{closer_text}"'
        if bracket.type == "LPAR":
            advice += ", or put a name that holds parentheses in double quotes"
        return Explanation(bracket.span, f'This "{bracket.text}" is never closed. {advice}.')
    token = tokens[place]
    if bracket.type == "_LSQB":
        return _misplaced(token, "Annotations read like [locked, strength=12.5, group=aiming].")
    if token.type in ("_COMMA", "RPAR"):
        message = f'A name or a value is missing before this "{token.text}". Add it.'
        return Explanation(token.span, message)
    advice = "double quotes around anything but plain words and numbers"
    return _misplaced(token, f"Put commas between the parts of a tuple, and {advice}.")


def _bad_start(tokens: Sequence[Token]) -> Explanation:
    advice, meant = "Start a rule with IF or a label, and a comment with #.", None
    if any(token.type == "IF" for token in tokens):
        advice = 'If this is a label, put ":" between it and IF, and quote any odd signs.'
    elif meant := _nearest(tokens[0], ("if", *DIRECTIVES)):
        advice = f'Did you mean "{meant}"?'
    message = f"A line cannot start with {shown(tokens[0].text)}. {advice}"
    return Explanation(tokens[0].span, message, meant)


def _in_rule(tokens: Sequence[Token], place: int) -> Explanation:
    before, token = tokens[place - 1], tokens[min(place, len(tokens) - 1)]
    if before.type in ("NOT", "_AND"):
        message = f"{before.text.upper()} needs a tuple after it. Add one, or remove it."
        return Explanation(before.span, message)
    has_then = any(earlier.type == "_THEN" for earlier in tokens[:place])
    if not has_then and (place == len(tokens) or token.type == "_LSQB"):
        message = "This rule has no THEN. Put it before the actions."
        return Explanation(tokens[0].span.to(before.span), message)
    if any(later.type == "IF" for later in tokens[place:]):
        return _misplaced(token, "Start each rule on a line of its own.")
    if token.type == "NOT":
        return _misplaced(token, "Only a condition can be negated.")
    if token.type == "LPAR":
        return _misplaced(token, "Annotations come last: move this tuple before them.")
    meant = _nearest(token, ("then", "and", "not"))
    return _misplaced(token, f'Did you mean "{meant}"?' if meant else _RULE_FORM, meant)


def _nearest(token: Token, keywords: Sequence[str]) -> str | None:
    close = get_close_matches(token.text.lower(), keywords, n=1) if token.type == "WORD" else []
    return next((word if word in DIRECTIVES else word.upper() for word in close), None)
