"""Parsing the tokens of one statement into its node."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from lark import Lark, Transformer, UnexpectedToken

from saga.grammar import syntax_errors
from saga.grammar.limits import MOST_BRACKETS, MOST_DEPTH, MOST_TUPLES
from saga.grammar.spelling import plain, unquote
from saga.grammar.tree import (
    Broken,
    GuardNode,
    Junction,
    LetNode,
    Node,
    Pair,
    ParamNode,
    PlainNode,
    RuleNode,
    SeenNode,
    SettingsNode,
    Span,
    TagNode,
    Term,
    Test,
    Token,
    TupleNode,
)


class _Refused(Exception):
    """The tokens fit the grammar, yet are wrong."""

    def __init__(self, span: Span, message: str) -> None:
        self.span, self.message = span, message


@lru_cache(maxsize=1 << 14)  # as with tokens, most recur at the same place of many rules
def _single(token: Token) -> Term:
    if token.text[0] not in '"\u201c':
        return Term(plain(token.text), token.span)
    try:
        return Term(unquote(token.text), token.span, quoted=True)
    except ValueError:
        raise _Refused(token.span, syntax_errors.BAD_ESCAPE) from None


def _term(tokens: Sequence[Token]) -> Term:
    first = tokens[0]
    if len(tokens) == 1:
        return _single(first)
    return Term(plain(" ".join(token.text for token in tokens)), first.span.to(tokens[-1].span))


def _formula(operator: str, operands: Sequence[Term | Test], text: str, span: Span) -> Term:
    terms = tuple(map(_operand, operands))
    depth = 1 + max(term.depth for term in terms)
    if depth > MOST_DEPTH:
        advice = "Give a part of it a name with let."
        raise _Refused(span, f"A formula may be {MOST_DEPTH} operations deep at most. {advice}")
    return Term(text, span, False, "", operator, terms, depth)


def _operand(node: Term | Test) -> Term:
    if not isinstance(node, Term):
        message = "A condition cannot stand for a number or a value. Move these brackets."
        raise _Refused(node.span, message)
    return node


def _test(node: Term | Test) -> Test:
    return PlainNode((node,), node.span) if isinstance(node, Term) else node


def _conditions(node: Term | Test | None) -> tuple[Test, ...]:
    if isinstance(node, Junction) and not (node.either or node.negated):
        return node.parts
    return () if node is None else (_test(node),)


def _text(node: Term | Test) -> str:
    return _operand(node).whole


class _Builder(Transformer[Token, Node]):
    """A method for each rule of rules.lark, called with its children as the parser reduces it."""

    words = label = staticmethod(_term)
    actions = annotations = staticmethod(tuple)

    def signed(self, children: list[Any]) -> Term:
        sign, term = plain(children[0].text), children[1]
        return _formula(sign, [term], sign + _text(term), children[0].span.to(term.span))

    def operation(self, children: list[Any]) -> Term:
        left, sign, right = children[0], plain(children[1].text), children[2]
        text = _text(left) + sign + _text(right)
        term = _formula(sign, [left, right], text, left.span.to(right.span))
        if sign in "+-" and term.depth == 1 and not right.quoted:
            return term._replace(text=left.text, quoted=left.quoted, offset=sign + right.text)
        return term

    def bracketed(self, children: list[Any]) -> Term | Test:
        opening, inside, closing = children
        span = opening.span.to(closing.span)
        if isinstance(inside, Term):
            return _formula("(", [inside], f"({inside.whole})", span)
        test: Test = inside._replace(span=span)
        return test

    def call(self, children: list[Any]) -> Term:
        function, operands = children
        name, span = function.text.lower(), function.span.to(operands.span)
        text = f"{name}({', '.join(map(_text, operands.terms))})"
        return _formula(name, operands.terms, text, span)

    def tuple(self, children: list[Any]) -> TupleNode:
        opening, *terms, closing = children
        return TupleNode(tuple(map(_operand, terms)), opening.span.to(closing.span))

    def comparison(self, children: list[Any]) -> PlainNode:
        terms, signs = tuple(map(_operand, children[::2])), children[1::2]
        spelled = tuple("=" if sign.text == "==" else sign.text for sign in signs)
        return PlainNode(terms, terms[0].span.to(terms[-1].span), False, spelled)

    def being(self, children: list[Any]) -> PlainNode:
        subject, _, denial, value = children
        terms = _operand(subject), _operand(value)
        return PlainNode(terms, subject.span.to(value.span), bool(denial), ("is",))

    def membership(self, children: list[Any]) -> PlainNode:
        subject, denial, _, values = children
        terms = _operand(subject), *values.terms
        return PlainNode(terms, subject.span.to(values.span), bool(denial), ("in",))

    def order(self, children: list[Any]) -> PlainNode:
        return PlainNode((_operand(children[0]),), children[0].span)

    def negation(self, children: list[Any]) -> Test:
        keyword, test = children[0], _test(children[1])
        return test._replace(span=keyword.span.to(test.span), negated=not test.negated)

    def all(self, children: list[Any]) -> Junction:
        return Junction(tuple(map(_test, children)), children[0].span.to(children[-1].span))

    def either(self, children: list[Any]) -> Junction:
        return self.all(children)._replace(either=True)

    def annotation(self, children: list[Term]) -> Pair:
        return Pair(*children)

    setting = annotation

    def rule(self, children: list[Any]) -> RuleNode:
        label, keyword, tests, actions, annotations = children
        span, conditions = (label or keyword).span, _conditions(tests)
        if len(conditions) + len(actions) > MOST_TUPLES:
            raise _Refused(span, f"A rule may have {MOST_TUPLES:,} tuples at most. Split it.")
        return RuleNode(label, conditions, actions, annotations, span, keyword.type == "ELSE")

    def otherwise(self, children: list[Any]) -> RuleNode:
        return self.rule([*children[:2], None, *children[2:]])

    def guard(self, children: list[Any]) -> GuardNode:
        keyword, action, _, tests = children
        return GuardNode(action, _conditions(tests), keyword.span)

    def let(self, children: list[Any]) -> LetNode:
        return LetNode(children[1], _operand(children[3]))

    def param(self, children: list[Any]) -> ParamNode:
        _, name, _, value, low, high = children
        return ParamNode(name, _operand(value), (low, high) if low else None)

    def world(self, children: list[Any]) -> SettingsNode:
        keyword, name, *settings = children
        return SettingsNode(keyword.type.lower(), name, tuple(settings))

    select = world

    def tag(self, children: list[Any]) -> TagNode:
        return TagNode(*children[1:])

    def seen(self, children: list[Any]) -> SeenNode:
        return SeenNode(children[1])


@cache
def _lark(building: bool) -> Lark:
    grammar = files("saga.grammar").joinpath("rules.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder() if building else None)


def start_parsing(building: bool) -> Any:
    """Give lark's interactive parser. It asks a token only for its type, so ours serve."""
    return _lark(building).parse_interactive("")


def build(tokens: Sequence[Token]) -> Node:
    """Parse a statement's tokens, which hold no comment."""
    keyword = tokens[0].type.lower()
    parser = start_parsing(building=True).parser_state
    place = 0
    try:
        if len(tokens) > MOST_BRACKETS:
            _check_nesting(tokens)
        for token in tokens:
            if token.type in ("BRACKET", "LPAR") and _is_called(tokens[place - 1], token):
                raise _Refused(tokens[place - 1].span, syntax_errors.no_function(tokens[place - 1]))
            parser.feed_token(token)
            place += 1
        node: Node = parser.feed_token(Token("$END", "", tokens[-1].span), is_end=True)
    except UnexpectedToken:
        return Broken(keyword, *syntax_errors.explain(tokens, place))
    except _Refused as refusal:
        return Broken(keyword, refusal.span, refusal.message)
    return node


def _check_nesting(tokens: Sequence[Token]) -> None:
    """A tuple's own parentheses do not count, so that either spelling has the same limit."""
    counted: list[bool] = []
    for before, token in pairwise(tokens):
        if token.type in ("LPAR", "BRACKET"):
            counted.append(bool(counted) or token.type == "BRACKET" or before.type == "FUNCTION")
        elif token.type == "RPAR" and counted:
            counted.pop()
        if sum(counted) > MOST_BRACKETS:
            advice = "Give a part a name with let, or write several rules."
            message = f"Brackets may be nested {MOST_BRACKETS} deep at most. {advice}"
            raise _Refused(token.span, message)


def _is_called(before: Token, opening: Token) -> bool:
    """Tell `sqrt(x)` and `2(x + 1)` from a boolean that a tuple follows."""
    touches = before.span[2:] == opening.span[:2]
    return before.type == "WORD" and touches
