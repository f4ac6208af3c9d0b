"""Rewriting a file's layout. It works on tokens, so no word or comment can be lost."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from saga.grammar.lexer import DEFINITIONS, DIRECTIVES, LINE_END, tokenize_statement
from saga.grammar.parser import collector_paused, parse
from saga.grammar.problems import Problem
from saga.grammar.spelling import plain
from saga.grammar.tree import Statement, Token

_BYTE_ORDER_MARK = "\ufeff"
_WIDEST_ALIGNED = 24  # a longer label does not push its neighbours' IF to the right
_NO_SPACE_AFTER = {"LPAR", "BRACKET", "FUNCTION", "_LSQB"}
_ENDS_A_TERM = {"WORD", "STRING", "RPAR"}
_LOWER_CASE = {"is", "in", "denial", "function", *DIRECTIVES, *DEFINITIONS}
_NO_SPACE_BEFORE = {"RPAR", "_RSQB", "_COMMA", "_COLON"}


class FormatError(ValueError):
    """The text has syntax errors, so its layout cannot be changed safely."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(problem.describe("<text>") for problem in problems))
        self.problems = list(problems)


@collector_paused()
def format_text(text: str) -> str:
    """Lay a rule file out, keeping its words, comments, order and line ends."""
    tree = parse(text)
    if tree.problems:
        raise FormatError(tree.problems)
    lines: list[str] = []
    for paragraph in _paragraphs(tree.statements):
        lines += [*_lay_out(paragraph), ""]
    line_end = found[0] if (found := LINE_END.search(text)) else "\n"
    return _BYTE_ORDER_MARK * text.startswith(_BYTE_ORDER_MARK) + line_end.join(lines)


def aligned(labels: Sequence[str]) -> list[str]:
    """Give what precedes IF for each of some neighbouring rules, so that those labelled line up."""
    width = max((len(label) for label in labels if len(label) <= _WIDEST_ALIGNED), default=0)
    return [label and f"{label}:".ljust(width + 1) + " " for label in labels]


def _paragraphs(statements: Sequence[Statement]) -> list[list[Statement]]:
    paragraphs: list[list[Statement]] = []
    for statement in statements:
        if not paragraphs or statement.line > paragraphs[-1][-1].end_line + 1:
            paragraphs.append([])
        paragraphs[-1].append(statement)
    return paragraphs


def _lay_out(paragraph: Sequence[Statement]) -> Iterator[str]:
    cut = [tokenize_statement(statement.lines) for statement in paragraph]
    labels = aligned([_spelled(tokens[0]) if tokens[0].type == "LABEL" else "" for tokens in cut])
    for statement, tokens, label in zip(paragraph, cut, labels, strict=True):
        body = tokens[2:] if label else tokens
        if not statement.comments:
            yield label + _joined(body)
            continue
        # Comments inside a rule are tied to its lines, so it keeps them.
        if body[0].span.row > 0:
            yield label.rstrip()
        for row, on_row in groupby(body, lambda token: token.span.row):
            yield (" " * (len(label) + 2) if row else label) + _joined(list(on_row))


def _joined(tokens: Sequence[Token]) -> str:
    pieces = [_spelled(tokens[0])]
    for place in range(1, len(tokens)):
        pieces += [_space_before(tokens, place), _spelled(tokens[place])]
    return "".join(pieces)


def _space_before(tokens: Sequence[Token], place: int) -> str:
    before, token = tokens[place - 1], tokens[place]
    if token.type == "COMMENT":
        return "  "
    if before.type in _NO_SPACE_AFTER or token.type in _NO_SPACE_BEFORE:
        return ""
    if "_EQUALS" in (before.type, token.type):
        return " " * (tokens[0].type == "TAG")
    if before.type == "SIGN" and (place < 2 or tokens[place - 2].type not in _ENDS_A_TERM):
        return ""  # the sign of a number
    if "SIGN" in (before.type, token.type):
        return " " * (not _is_hyphen(tokens, place if token.type == "SIGN" else place - 1))
    return " "


def _is_hyphen(tokens: Sequence[Token], sign: int) -> bool:
    """Tell `half-track`, which may be one name and so stays as typed, from `range-1`."""
    around = tokens[max(sign - 1, 0) : sign + 2]
    if len(around) < 3 or around[0].type != "WORD" or not around[2].text[0].isalpha():
        return False
    return around[0].span[2:] == around[1].span[:2] and around[1].span[2:] == around[2].span[:2]


def _spelled(token: Token) -> str:
    keyword = token.type.strip("_")
    if keyword in ("IF", "THEN", "ELSE", "AND", "OR", "NOT"):
        return keyword
    if keyword.lower() in _LOWER_CASE:
        return token.text.lower()
    is_verbatim = token.type == "COMMENT" or token.text[0] in '"\u201c'
    return token.text.rstrip() if is_verbatim else plain(token.text)
