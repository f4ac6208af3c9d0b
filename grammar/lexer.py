"""Cutting one line into tokens, for the parser, the formatter and the highlighter alike."""

import re
from functools import lru_cache

from saga.grammar.brackets import JOINING_WORDS, classified
from saga.grammar.limits import MOST_BRACKETS
from saga.grammar.tree import Span, Token

DIRECTIVES = ("world", "select", "tag", "seen")  # each takes just one line
DEFINITIONS = ("let", "param", "never")
KEYWORDS = ("if", "then", "and", "not", *DIRECTIVES)  # with which no name in a tuple may start
STARTERS = {"LABEL", "IF", "ELSE", *map(str.upper, DIRECTIVES + DEFINITIONS)}
LINE_END = re.compile(r"\r\n|\r|\n")

# Text copied from a PDF or a word processor brings invisible spaces, long dashes and curly quotes.
BLANKS = r"\s\u200b\u2060\ufeff"
MINUSES = "\u2010\u2011\u2012\u2013\u2014\u2212"
LETTERS = r"\w\u0300-\u036f"

_STRING = r'"(?:[^"\\]|\\.)*+"|\u201c[^\u201c\u201d]*+\u201d'
_DIGITS = rf"(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][-+{MINUSES}]?\d++)?"
DATE = r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?)?"
NUMBER = rf"(?:{DATE}|{_DIGITS})(?![{LETTERS}#])"
_LABEL = rf"{_STRING}|[{LETTERS}](?:[{BLANKS}]*+[-.{LETTERS}])*+"
_GAP = rf"[{BLANKS}]*+"
_END_OF_KEYWORD = rf"(?![-.{LETTERS}]|{_GAP}[,)])"

# Where the lexer stands: in so many parentheses, from none on, or else in one of the last two.
Mode = int
OUTSIDE, ANNOTATIONS, DIRECTIVE = 0, MOST_BRACKETS + 2, MOST_BRACKETS + 3


def _tokens(**patterns: str) -> re.Pattern[str]:
    # An unclosed quote takes the rest of the line, so that no character is read twice.
    patterns |= {"STRING": _STRING, "STRAY": rf'".*|[-=<>!&|*:]++|[^{BLANKS}]'}
    choices = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())
    return re.compile(f"{_GAP}(?:{choices})", re.IGNORECASE)


def _text(without: str) -> str:
    return rf'(?:[^{BLANKS}"\u201c=#/{without}]|/(?!/))++'


_COMMENT = r"(?:#|//).*"
# What other languages write, such as => and **, is left whole for its error to name.
_SIGNS = {
    "COMPARISON": r"(?:[<>!=]=|[<>])(?![=<>])",
    "EQUALS": r"=(?![=<>!])",
    "SIGN": rf"[-+{MINUSES}](?![>=])",
    "TIMES": r"\*(?!\*)|/(?!/)",
}
_TOKENS = {
    OUTSIDE: _tokens(
        LPAR=r"\(",
        _LSQB=r"\[",
        IF=r"if\b",
        _THEN=r"then\b",
        ELSE=r"else\b",
        **{kind: rf"{word}\b" for word, kind in JOINING_WORDS.items()},
        COMMENT=_COMMENT,
        WORD=rf"(?:{DATE}|{_DIGITS})(?![{LETTERS}])|[{LETTERS}]++",
        **_SIGNS,
    ),
    ANNOTATIONS: _tokens(
        _RSQB=r"\]", _COMMA=",", _EQUALS="=", COMMENT=_COMMENT, TEXT=_text(r",()\[\]")
    ),
    DIRECTIVE: _tokens(_EQUALS="=", COMMENT=_COMMENT, TEXT=_text("")),
}
_IN_PARENTHESES = _tokens(
    _COMMA=",", RPAR=r"\)", WORD=rf"{NUMBER}|[{LETTERS}#]++", LPAR=r"\(", COMMENT="//.*", **_SIGNS
)
_MODE_AFTER = {"_LSQB": ANNOTATIONS, "_RSQB": OUTSIDE}
_MODE_AFTER |= dict.fromkeys(("WORLD", "SELECT", "TAG"), DIRECTIVE)

# How a statement begins, best reading first: "tag team: IF" has a label, "world gym:X" has none.
_LABELLED = rf"{_GAP}(?P<LABEL>{_LABEL}){_GAP}(?P<_COLON>:)"


def _heads(*words: str) -> list[re.Pattern[str]]:
    keyword = "|".join(f"(?P<{word.upper()}>{word})" for word in words)
    heads = (
        rf"{_LABELLED}(?={_GAP}(?:if{_END_OF_KEYWORD}|#|//|$)|[{BLANKS}]++else\b(?!{_GAP}=))",
        rf"{_GAP}(?:{keyword}){_END_OF_KEYWORD}",
        _LABELLED,
    )
    return [re.compile(head, re.IGNORECASE) for head in heads]


_HEADS = _heads("if", *DIRECTIVES, "else", *DEFINITIONS)
_HEADS_INSIDE = _heads("if", *DIRECTIVES)  # of a tuple or an annotation, where `never` is a value
# Each rule has one such line, so rules can be counted before any is parsed.
LINE_WITH_IF = re.compile(rf"(?:{_LABELLED})?{_GAP}(?:if|else){_END_OF_KEYWORD}", re.IGNORECASE)
# After a tag's "=", a # belongs to the pattern unless words follow it.
_TAG_PATTERN = re.compile(rf"{_GAP}(?P<TEXT>[01#]+)(?={_GAP}(?:#|//|$))")
# So it does where a value must come, as in `lamps is 1##0`.
_PLAIN_PATTERN = re.compile(rf"{_GAP}(?P<WORD>[01]*+#[01#]*+)(?![{LETTERS}])")


@lru_cache(maxsize=16)  # the parser reads each line twice in a row
def tokenize(line: str, mode: Mode, row: int) -> tuple[tuple[Token, ...], Mode]:
    """Cut a line that begins in `mode`, and give the mode in which the next line begins."""
    tokens: list[Token] = []
    place, first = 0, ""
    for head in _HEADS if mode == OUTSIDE else _HEADS_INSIDE:
        if found := head.match(line):
            names = [name for name, text in found.groupdict().items() if text]
            tokens += [_token(name, found[name], row, found.end(name)) for name in names]
            place, first = found.end(), names[0]
            mode = _MODE_AFTER.get(first, OUTSIDE)  # an unclosed parenthesis ends here
            break
    pattern, name = None, ""
    while True:
        found = pattern.match(line, place) if pattern else None
        if not (found := found or _TOKENS.get(mode, _IN_PARENTHESES).match(line, place)):
            return tuple(tokens), OUTSIDE if first.lower() in DIRECTIVES else mode
        before, name, place, pattern = name, str(found.lastgroup), found.end(), None
        if name == "LPAR":
            mode = min(mode + 1, MOST_BRACKETS + 1)
        elif name == "RPAR":
            mode -= 1
        elif name in ("IS", "EQUALS", "COMPARISON") or (name, before) == ("NOT", "IS"):
            pattern = _PLAIN_PATTERN
        elif name == "_EQUALS" and first == "TAG":
            pattern = _TAG_PATTERN
        else:
            mode = _MODE_AFTER.get(name, mode)
        tokens.append(_token(name, found[name], row, place))


@lru_cache(maxsize=1 << 14)  # rules look alike, so sharing their tokens saves time and memory
def _token(name: str, text: str, row: int, end: int) -> Token:
    return Token(name, text, Span(row, end - len(text) + 1, row, end + 1))


def tokenize_statement(lines: tuple[str, ...]) -> list[Token]:
    """Cut all the lines of one statement."""
    tokens: list[Token] = []
    mode = OUTSIDE
    for row, line in enumerate(lines):
        found, mode = tokenize(line, mode, row)
        tokens += found
    return classified(tokens)
