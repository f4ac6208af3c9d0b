"""Changes to a rule file's text that touch nothing else. Lines and columns count from 1."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from saga.grammar.lexer import LINE_END, tokenize_statement
from saga.grammar.parser import parse
from saga.grammar.problems import TextEdit
from saga.grammar.spelling import spell_value
from saga.grammar.tree import ParamNode, RuleNode, SettingsNode, Span, Statement, Token

_COMMENT_MARK = re.compile(r"(\s*)((?:#|//) ?)?")


def apply_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Make edits that do not overlap. A line break in one becomes the text's own kind."""
    breaks = list(LINE_END.finditer(text))
    starts = [0, *(found.end() for found in breaks), len(text)]
    line_end = breaks[0][0] if breaks else "\n"
    pieces, done = [], 0
    for edit in sorted(edits):
        start = min(starts[min(edit.line, len(starts)) - 1] + edit.column - 1, len(text))
        pieces += [text[done:start], edit.text.replace("\n", line_end)]
        done = starts[min(edit.end_line, len(starts)) - 1] + edit.end_column - 1
    return "".join([*pieces, text[done:]])


def toggle_comment(text: str, first: int, last: int) -> list[TextEdit]:
    """Comment some lines out or, if all of them are comments, back in. Blank ones stay."""
    lines = enumerate(LINE_END.split(text)[first - 1 : last], first)
    marks = {n: found for n, line in lines if line.strip() and (found := _COMMENT_MARK.match(line))}
    if all(found[2] for found in marks.values()):
        return [TextEdit(n, m.start(2) + 1, n, m.end(2) + 1, "") for n, m in marks.items()]
    return [TextEdit(n, 1, n, 1, "# ") for n in marks]


def toggle_flag(text: str, first: int, last: int, flag: str) -> list[TextEdit]:
    """Give the rules on some lines `off`, `locked` or `pinned` or, if all have it, take it away."""
    rules = [
        statement
        for statement in parse(text).statements
        if isinstance(statement.node, RuleNode)
        and statement.line <= last
        and statement.end_line >= first
    ]
    is_lacking = any(_flag_place(_code(rule), flag) is None for rule in rules)
    return [edit for rule in rules for edit in set_flag(rule, flag, is_lacking)]


def set_flag(rule: Statement, flag: str, on: bool) -> list[TextEdit]:
    if on == (_flag_place(_code(rule), flag) is not None):
        return []
    return [add_flag(rule, flag)] if on else list(_remove_flag(rule, flag))


def set_annotation(rule: Statement, key: str, value: str) -> TextEdit:
    assert isinstance(rule.node, RuleNode)
    for own, old in rule.node.annotations:
        if old and own.text.casefold() == key:
            return rule.edit(old.span, spell_value(value))
    return add_flag(rule, f"{key}={spell_value(value)}")


def set_setting(line: Statement, key: str, value: str | None) -> list[TextEdit]:
    """Give a `world` or `select` line a setting or, with None, take it away."""
    assert isinstance(line.node, SettingsNode)
    pair, end = "" if value is None else f" {key}={spell_value(value)}", _after(line.node.name.span)
    for own, old in line.node.settings:
        if own.text.casefold() == key:
            return [line.edit(end.to(old.span), pair)]
        end = _after(old.span)
    return [line.edit(end, pair)]


def set_params(text: str, values: Mapping[str, str]) -> list[TextEdit]:
    """Write new numbers on the `param` lines of some names, spelled as those lines spell them."""
    return [
        statement.edit(node.value.span, values[node.name.text])
        for statement in parse(text).statements
        if isinstance(node := statement.node, ParamNode) and node.name.text in values
    ]


def add_flag(rule: Statement, flag: str) -> TextEdit:
    *_, before, last = _code(rule)
    if last.type != "_RSQB":
        return rule.edit(_after(last.span), f" [{flag}]")
    joint = {"_LSQB": "", "_COMMA": " "}.get(before.type, ", ")
    return rule.edit(_after(before.span), joint + flag)


def remove_statement(statement: Statement) -> TextEdit:
    return TextEdit(statement.line, 1, statement.end_line + 1, 1, "")


def insert_line(text: str, line: int | None, new: str) -> TextEdit:
    """Put a line above another or, with None, at the end of the file."""
    if line is not None:
        return TextEdit(line, 1, line, 1, f"{new}\n")
    lines = LINE_END.split(text)
    end = len(lines), len(lines[-1]) + 1
    return TextEdit(*end, *end, "\n" * bool(lines[-1]) + f"{new}\n")


def _code(rule: Statement) -> list[Token]:
    return [token for token in tokenize_statement(rule.lines) if token.type != "COMMENT"]


def _after(span: Span) -> Span:
    return Span(span.end_row, span.end_column, span.end_row, span.end_column)


def _flag_place(tokens: list[Token], flag: str) -> int | None:
    depths = accumulate((t.type == "_LSQB") - (t.type == "_RSQB") for t in tokens)
    for place, (token, inside) in enumerate(zip(tokens, depths, strict=True)):
        is_key = inside and tokens[place - 1].type != "_EQUALS"
        if is_key and token.text.strip('"').casefold() == flag:
            return place
    return None


def _remove_flag(rule: Statement, flag: str) -> Iterator[TextEdit]:
    tokens = _code(rule)
    first = last = _flag_place(tokens, flag) or 0
    if tokens[last + 1].type == "_COMMA":
        last += 1
    elif tokens[first - 1].type == "_COMMA":
        first -= 1
    if (tokens[first - 1].type, tokens[last + 1].type) == ("_LSQB", "_RSQB"):
        first, last = first - 1, last + 1
    opens_list = tokens[first - 1].type == "_LSQB"
    for place in range(first, last + 1):
        # Each token takes the space on one side with it, but never a line's end or a comment.
        span, beside = tokens[place].span, tokens[place + (1 if opens_list else -1)].span
        if beside.row == span.row and opens_list:
            span = span._replace(end_column=beside.column)
        elif beside.row == span.row:
            span = span._replace(column=beside.end_column)
        yield rule.edit(span, "")
