"""Saying in a person's terms why a statement does not parse."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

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


def explain(tokens: Sequence[Token], place: int) -> tuple[Span, str]:
    """Find what to underline and what to say, given the first token that the parser refused."""
    token = tokens[min(place, len(tokens) - 1)]
    if token.type == "STRAY" and token.text[0] in '"\u201c':
        return token.span, 'This quote is never closed. Add a " before the end of the line.'
    if (opening := _open_bracket(tokens[:place])) is not None:
        return _inside_brackets(tokens, opening, place)
    if form := _FORMS.get(tokens[0].type):
        if place == len(tokens):
            return token.span, f"The line ends too soon. {form}"
        return token.span, f"{shown(token.text)} does not belong here. {form}"
    if place == 0:
        return token.span, _bad_start(tokens)
    if tokens[place - 1].type == "_COLON":
        return token.span, f"IF must follow the label. {_RULE_FORM}"
    return _in_rule(tokens, place)


def meant_keyword(message: str) -> str | None:
    """Give the keyword that an explanation offers in place of what it underlines."""
    offered = re.search(r'Did you mean "(\w+)"\?$', message)
    return offered[1] if offered else None


def _open_bracket(tokens: Sequence[Token]) -> int | None:
    for place in reversed(range(len(tokens))):
        if tokens[place].type in _CLOSERS:
            return place
        if tokens[place].type in ("RPAR", "_RSQB"):
            break
    return None


def _inside_brackets(tokens: Sequence[Token], opening: int, place: int) -> tuple[Span, str]:
    bracket = tokens[opening]
    closer, closer_text = _CLOSERS[bracket.type]
    following = (t.type for t in tokens[opening + 1 :] if t.type in (bracket.type, closer))
    if next(following, None) != closer:
        advice = f'Add "{closer_text}"'
        if bracket.type == "LPAR":
            advice += ", or put a name that holds parentheses in double quotes"
        return bracket.span, f'This "{bracket.text}" is never closed. {advice}.'
    token = tokens[place]
    if bracket.type == "_LSQB":
        advice = "Annotations read like [locked, strength=12.5, group=aiming]."
    elif token.type in ("_COMMA", "RPAR"):
        return token.span, f'A name or a value is missing before this "{token.text}". Add it.'
    else:
        advice = (
            "Put commas between the parts of a tuple, and double quotes around anything but "
            "plain words and numbers."
        )
    return token.span, f"{shown(token.text)} does not belong here. {advice}"


def _bad_start(tokens: Sequence[Token]) -> str:
    start = f"A line cannot start with {shown(tokens[0].text)}."
    if any(token.type == "IF" for token in tokens):
        return f'{start} If this is a label, put ":" between it and IF, and quote any odd signs.'
    if tokens[0].type == "WORD" and (hint := _nearest(tokens[0], ("if", *DIRECTIVES))):
        return f"{start} {hint}"
    return f"{start} Start a rule with IF or a label, and a comment with #."


def _in_rule(tokens: Sequence[Token], place: int) -> tuple[Span, str]:
    before, earlier = tokens[place - 1], {token.type for token in tokens[:place]}
    if before.type in ("NOT", "_AND"):
        return before.span, f"{before.text.upper()} needs a tuple after it. Add one, or remove it."
    token = tokens[min(place, len(tokens) - 1)]
    if "_THEN" not in earlier and (place == len(tokens) or token.type == "_LSQB"):
        return tokens[0].span.to(before.span), "This rule has no THEN. Put it before the actions."
    if any(later.type == "IF" for later in tokens[place:]):
        advice = "Start each rule on a line of its own."
    elif token.type == "NOT":
        advice = "Only a condition can be negated."
    elif token.type == "LPAR":
        advice = "Annotations come last: move this tuple before them."
    else:
        advice = (token.type == "WORD" and _nearest(token, ("then", "and", "not"))) or _RULE_FORM
    return token.span, f"{shown(token.text)} does not belong here. {advice}"


def _nearest(token: Token, keywords: Sequence[str]) -> str:
    for word in get_close_matches(token.text.lower(), keywords, n=1):
        return f'Did you mean "{word if word in DIRECTIVES else word.upper()}"?'
    return ""
