"""Splitting a file into statements, and parsing each alone.

So an error never spreads to the next rule, and an edit reparses only the rule that it touched.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from saga.grammar import limits
from saga.grammar.building import build
from saga.grammar.lexer import (
    DIRECTIVES,
    LINE_END,
    LINE_WITH_IF,
    OUTSIDE,
    STARTERS,
    Mode,
    tokenize,
    tokenize_statement,
)
from saga.grammar.problems import Problem, error_on_line, too_many_errors
from saga.grammar.tree import Broken, Node, Span, Statement, SyntaxTree

# Loading parses a file several times, and one that did not fit would push itself out each time.
_REMEMBERED = 2 * limits.MOST_RULES
# After these a statement goes on, even if the next line starts with a word.
_UNFINISHED = {"IF", "_THEN", "ELSE", "_AND", "_OR", "NOT", "IS", "NEVER"}
_UNFINISHED |= {"SIGN", "TIMES", "COMPARISON", "EQUALS"}


@contextmanager
def collector_paused() -> Iterator[None]:
    """A tree has no cycles, and searching it for them as it grows would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collector_paused()
def parse(text: str) -> SyntaxTree:
    """Parse a rule file, and find all its syntax errors."""
    if len(text) > limits.MOST_CHARACTERS:
        return _refusal(1, limits.MOST_CHARACTERS, "characters")
    lines = LINE_END.split(text, maxsplit=limits.MOST_LINES + 1)
    if len(lines) - (not lines[-1]) > limits.MOST_LINES:
        return _refusal(limits.MOST_LINES + 1, limits.MOST_LINES, "lines")
    rules = [number for number, line in enumerate(lines, 1) if LINE_WITH_IF.match(line)]
    if len(rules) > limits.MOST_RULES:
        return _refusal(rules[limits.MOST_RULES], limits.MOST_RULES, "rules")

    statements: list[Statement] = []
    problems: list[Problem] = []
    for first, end in _extents(lines):
        if len(problems) == limits.MOST_PROBLEMS:
            problems.append(too_many_errors(first + 1))
            return SyntaxTree(tuple(statements), tuple(problems), complete=False)
        own = tuple(lines[first:end])
        statement = Statement(first + 1, own, *_parse_statement(own))
        statements.append(statement)
        if isinstance(statement.node, Broken):
            problems.append(statement.error(*statement.node[1:]))
    return SyntaxTree(tuple(statements), tuple(problems))


def _refusal(line: int, limit: int, things: str) -> SyntaxTree:
    message = f"A rule file may hold {limit:,} {things} at most. Shorten this one."
    return SyntaxTree((), (error_on_line(line, message),), complete=False)


def _extents(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Give the index of each statement's first line, and of the line after its last."""
    start = end = 0  # of the statement being read
    comments: list[tuple[int, int]] = []  # lines after it, which are its own only if it goes on
    mode, may_go_on, ending = OUTSIDE, False, ""
    for index, line in enumerate(lines):
        too_long = len(line) > limits.MOST_RULE_CHARACTERS
        first, last, next_mode = ("IF", "", OUTSIDE) if too_long else _outline(line, mode)
        if first == "COMMENT":
            comments.append((index, index + 1))
        elif first:
            # A stray word starts a statement too, so that the rule above it stays sound.
            is_stray = mode == OUTSIDE and first in ("WORD", "STRAY") and ending not in _UNFINISHED
            follows_label = ending == "_COLON" and first in ("IF", "ELSE")
            if not may_go_on or is_stray or (first in STARTERS and not follows_label):
                if end:
                    yield start, end
                yield from comments
                start, may_go_on = index, first.lower() not in DIRECTIVES
            end, mode, ending = index + 1, next_mode, last
            comments.clear()
    if end:
        yield start, end
    yield from comments


@lru_cache(maxsize=_REMEMBERED)
def _outline(line: str, mode: Mode) -> tuple[str, str, Mode]:
    """Give the types of a line's first token and of its last one before any comment."""
    tokens, next_mode = tokenize(line, mode, 0)
    last = next((token.type for token in reversed(tokens) if token.type != "COMMENT"), "")
    return tokens[0].type if tokens else "", last, next_mode


@lru_cache(maxsize=_REMEMBERED)
def _parse_statement(lines: tuple[str, ...]) -> tuple[Node | None, tuple[str, ...], str | None]:
    if sum(map(len, lines)) > limits.MOST_RULE_CHARACTERS:
        limit = f"{limits.MOST_RULE_CHARACTERS:,} characters"
        message = f"A line or a rule may be {limit} long at most. Split this one."
        return Broken("", Span(0, 1, 0, 2), message), (), None
    tokens = tokenize_statement(lines)
    code = [token for token in tokens if token.type != "COMMENT"]
    comments = [token.text.rstrip() for token in tokens if token.type == "COMMENT"]
    remark = comments.pop() if tokens[-1].type == "COMMENT" else None
    return build(code) if code else None, tuple(comments), remark
