"""Saying in a person's terms why a statement does not parse."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import accumulate
from typing import NamedTuple

from saga.grammar.brackets import FUNCTIONS
from saga.grammar.lexer import DEFINITIONS, DIRECTIVES
from saga.grammar.spelling import shown
from saga.grammar.tree import Span, Token

BAD_ESCAPE = r"In quotes, a backslash starts an escape such as \" or \n. Write \\ for a backslash."

_FORMS = {
    "WORLD": 'Write it as: world NAME key=value key="two words"',
    "SELECT": "Write it as: select bid, or select first, and then any key=value",
    "TAG": "Write it as: tag NAME, or tag NAME = PATTERN",
    "SEEN": "Write it as: seen (sensor, low, high)",
    "LET": "Write it as: let NAME = FORMULA",
    "PARAM": "Write it as: param NAME = NUMBER [LOW, HIGH]",
    "NEVER": "Write it as: never ACTION IF CONDITIONS, with one action and no THEN",
}
# What other languages and typesetters write, and what is written here.
_SIGNS = {
    "=>": ">=",
    "\u2265": ">=",
    "=<": "<=",
    "\u2264": "<=",
    "<>": "!=",
    "=!": "!=",
    "!==": "!=",
    "\u2260": "!=",
    "===": "=",
    ":=": "=",
    "\u00d7": "*",
    "\u00b7": "*",
    "\u00f7": "/",
    "&&": "AND",
    "&": "AND",
    "||": "OR",
    "|": "OR",
    "!": "NOT",
}
_ARROWS = ("=>", "->", "==>", "-->", "\u2192", "\u21d2", ":")
_NEEDS = dict.fromkeys(("SIGN", "TIMES", "COMPARISON", "EQUALS", "IS", "DENIAL"), "a value")
_NEEDS |= {"NOT": "a condition", "_OR": "a condition", "_AND": "a condition or an action"}
_NEEDS["IN"] = "values in parentheses"
_RULE_FORM = "A rule reads: label: IF condition AND condition THEN action [annotations]"
_CLOSERS = {"LPAR": "RPAR", "BRACKET": "RPAR", "_LSQB": "_RSQB"}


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
    if token.type == "STRAY" and (foreign := _foreign_sign(tokens, place)):
        return foreign
    if (opening := _open_bracket(tokens[:place])) is not None:
        return _inside_brackets(tokens, opening, place)
    if form := _FORMS.get(tokens[0].type):
        if tokens[0].type == "NEVER" and token.type == "COMPARISON" and place < len(tokens):
            form = f"A guard bans every value of an action, or one after =. {form}"
        if place == len(tokens):
            return Explanation(token.span, f"The line ends too soon. {form}")
        return _misplaced(token, form)
    if place == 0:
        return _bad_start(tokens)
    if tokens[place - 1].type == "_COLON":
        return Explanation(token.span, f"IF must follow the label. {_RULE_FORM}")
    return _in_rule(tokens, place)


def no_function(word: Token) -> str:
    """Explain a word that runs into a parenthesis."""
    if word.text[0] in ".0123456789":
        return f"A sign is missing after {shown(word.text)}. To multiply, write *."
    advice = f"Choose from {', '.join(FUNCTIONS)}, or put a space before a tuple."
    return f"There is no function {shown(word.text)}. {advice}"


def _misplaced(token: Token, advice: str, instead: str | None = None) -> Explanation:
    return Explanation(token.span, f"{shown(token.text)} does not belong here. {advice}", instead)


def _foreign_sign(tokens: Sequence[Token], place: int) -> Explanation | None:
    token, later = tokens[place], tokens[place + 1 :]
    kinds = {each.type for each in tokens}
    lacks_then = "IF" in kinds and kinds.isdisjoint(("_THEN", "NEVER"))
    if lacks_then and token.text in _ARROWS and all(each.text not in _ARROWS for each in later):
        meant = "THEN"
    elif token.text in ("**", "^"):
        return _misplaced(token, "A formula has no powers. Write a square as x * x.")
    elif token.text in ("'", "\u2018") and place:
        return _misplaced(token, "A name needs no quotes, or else double ones.")
    elif token.text in ("+=", "-="):
        return _misplaced(token, "An action is given its whole value, as in speed = speed + 1.")
    elif not (meant := _SIGNS.get(token.text, "")) or not place:
        return None
    message = f"{shown(token.text)} is not a sign of rule files. Write {meant}."
    if meant.isalpha():  # a word must not run into its neighbours
        meant = " " * _touch(tokens[place - 1], token) + meant
        meant += " " * any(_touch(token, after) for after in later[:1])
    return Explanation(token.span, message, meant)


def _touch(before: Token, after: Token) -> bool:
    return before.span[2:] == after.span[:2]


def _open_bracket(tokens: Sequence[Token]) -> int | None:
    opened = []
    for place, token in enumerate(tokens):
        if token.type in _CLOSERS:
            opened.append(place)
        elif token.type in _CLOSERS.values() and opened:
            opened.pop()
    return opened[-1] if opened else None


def _inside_brackets(tokens: Sequence[Token], opening: int, place: int) -> Explanation:
    bracket = tokens[opening]
    closer = _CLOSERS[bracket.type]
    steps = ((_CLOSERS.get(t.type) == closer) - (t.type == closer) for t in tokens[opening:])
    if 0 not in accumulate(steps):
        advice = 'Add "]"'
        if closer == "RPAR":
            advice = 'Add ")", or put a name that holds parentheses in double quotes'
        return Explanation(bracket.span, f'This "{bracket.text}" is never closed. {advice}.')
    token = tokens[place]
    if bracket.type == "_LSQB":
        advice = "Annotations read like [locked, strength=12.5, group=aiming]."
        return _misplaced(token, _FORMS.get(tokens[0].type, advice))
    if token.type in ("_COMMA", "RPAR"):
        message = f'A name or a value is missing before this "{token.text}". Add it.'
        return Explanation(token.span, message)
    if bracket.type == "LPAR" and token.type in ("COMPARISON", "EQUALS"):
        return _misplaced(token, "Write it without the parentheses, and join its parts by AND.")
    advice = "double quotes around anything but plain words and numbers"
    return _misplaced(token, f"Put commas between the parts of a tuple, and {advice}.")


def _bad_start(tokens: Sequence[Token]) -> Explanation:
    advice, meant = "Start a rule with IF or a label, and a comment with #.", None
    if tokens[0].text.lower() in ("elif", "elseif", "elsif", "when"):
        advice, meant = "Write IF: under select first, earlier rules come first.", "IF"
    elif any(token.type == "IF" for token in tokens):
        advice = 'If this is a label, put ":" between it and IF, and quote any odd signs.'
    elif meant := _nearest(tokens[0], ("if", "else", *DIRECTIVES, *DEFINITIONS)):
        advice = f'Did you mean "{meant}"?'
    elif any(token.type == "EQUALS" for token in tokens):
        advice = "Start a formula's line with let, and a named number's with param."
    message = f"A line cannot start with {shown(tokens[0].text)}. {advice}"
    return Explanation(tokens[0].span, message, meant)


def _in_rule(tokens: Sequence[Token], place: int) -> Explanation:
    before, token = tokens[place - 1], tokens[min(place, len(tokens) - 1)]
    if before.type == "ELSE" and token.type == "IF":
        message = "There is no ELSE IF. Write IF: under select first, earlier rules come first."
        return Explanation(before.span.to(token.span), message, "IF")
    if need := _NEEDS.get(before.type):
        message = f"{shown(before.text)} needs {need} after it. Add that, or remove it."
        return Explanation(before.span, message)
    has_then = any(earlier.type in ("_THEN", "ELSE") for earlier in tokens[:place])
    if not has_then and (place == len(tokens) or token.type == "_LSQB"):
        if typo := next((each for each in tokens if _nearest(each, ["then"], 0.7)), None):
            return _misplaced(typo, 'Did you mean "THEN"?', "THEN")
        message = "This rule has no THEN. Put it before the actions."
        message += " A guard's IF goes on its never line." * (tokens[0].type == "IF")
        return Explanation(tokens[0].span.to(before.span), message)
    if token.type == "ELSE":
        return _misplaced(token, "ELSE is a rule, so start a line with it.", "\nELSE")
    if any(later.type == "IF" for later in tokens[place:]):
        return _misplaced(token, "Start each rule on a line of its own.")
    if token.type == "NOT":
        return _misplaced(token, "Only a condition can be negated.")
    if before.type == "_RSQB" and token.type in ("LPAR", "WORD", "_AND"):
        return _misplaced(token, "Annotations come last: move this before them.")
    if token.text in (",", ";"):
        advice = "Join conditions or actions by AND. A decimal number takes a point: 12.5."
        return _misplaced(token, advice, None if before.text.isdigit() else " AND")
    if has_then and token.type in ("IS", "COMPARISON"):
        return _misplaced(token, "An action is given its value by =.", "=")
    if has_then and token.type == "_OR":
        return _misplaced(token, "Write a rule for each choice, or join actions by AND.")
    if token.type in ("COMPARISON", "EQUALS", "IS", "IN"):
        return _misplaced(token, "Put AND between two conditions or actions.")
    meant = _nearest(token, ("then", "and", "not"))
    return _misplaced(token, f'Did you mean "{meant}"?' if meant else _RULE_FORM, meant)


def _nearest(token: Token, keywords: Sequence[str], likeness: float = 0.6) -> str | None:
    word = token.text.lower() if token.type == "WORD" else ""
    close = get_close_matches(word, keywords, n=1, cutoff=likeness)
    return next(
        (each if each in DIRECTIVES + DEFINITIONS else each.upper() for each in close), None
    )
