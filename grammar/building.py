"""Parsing the tokens of one statement into its node."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Transformer, UnexpectedToken

from saga.grammar import syntax_errors
from saga.grammar.lexer import Token
from saga.grammar.limits import MOST_TUPLES
from saga.grammar.spelling import plain, unquote
from saga.grammar.tree import (
    Broken,
    Node,
    Pair,
    RuleNode,
    SeenNode,
    SettingsNode,
    Span,
    TagNode,
    Term,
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


class _Builder(Transformer[Token, Node]):
    """A method for each rule of rules.lark, called with its children as the parser reduces it."""

    words = label = staticmethod(_term)
    conditions = actions = annotations = staticmethod(tuple)

    def signed(self, tokens: list[Token]) -> Term:
        sign, word = tokens
        return Term(plain(sign.text + word.text), sign.span.to(word.span))

    def shifted(self, tokens: list[Token]) -> Term:
        name, offset = _term(tokens[:-2]), self.signed(tokens[-2:])
        return Term(name.text, name.span.to(offset.span), name.quoted, offset.text)

    def tuple(self, children: list[Any]) -> TupleNode:
        opening, *terms, closing = children
        return TupleNode(tuple(terms), opening.span.to(closing.span))

    def negation(self, children: list[Any]) -> TupleNode:
        keyword, negated = children
        return TupleNode(negated.terms, keyword.span.to(negated.span), negated=True)

    def annotation(self, children: list[Term]) -> Pair:
        return Pair(*children)

    setting = annotation

    def rule(self, children: list[Any]) -> RuleNode:
        label, keyword, conditions, actions, annotations = children
        span = (label or keyword).span
        if len(conditions) + len(actions) > MOST_TUPLES:
            raise _Refused(span, f"A rule may have {MOST_TUPLES:,} tuples at most. Split it.")
        return RuleNode(label, conditions, actions, annotations, span)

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
        for token in tokens:
            parser.feed_token(token)
            place += 1
        node: Node = parser.feed_token(Token("$END", "", tokens[-1].span), is_end=True)
    except UnexpectedToken:
        return Broken(keyword, *syntax_errors.explain(tokens, place))
    except _Refused as refusal:
        return Broken(keyword, refusal.span, refusal.message)
    return node
