"""What may be typed at a cursor, and what the word there means. Lines and columns count from 1."""

import re
from collections.abc import Iterable, Iterator, Sequence
from types import UnionType
from typing import NamedTuple

from saga.engine.analysis.samples import values_of
from saga.engine.catalogue import WORLDS
from saga.engine.common.names import fold, spellings
from saga.engine.common.settings import Setting, as_text
from saga.engine.rules.plan import PLAY_SETTINGS
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Identifier,
    Numeric,
    Pattern,
    Schema,
    by_any_name,
)
from saga.grammar import parse
from saga.grammar.completion import Cursor, cursor_at
from saga.grammar.lexer import LINE_END
from saga.grammar.problems import TextEdit
from saga.grammar.spelling import spell_value, spell_word
from saga.grammar.tree import LetNode, ParamNode, TagNode

_KEYWORDS = {
    "IF": "Starts a rule's conditions, all of which must hold.",
    "THEN": "Starts a rule's actions. A last tuple of one part is the message that it posts.",
    "ELSE": "Starts a rule with no condition: ELSE fire is IF THEN fire.",
    "AND": "Joins conditions, or actions. It binds tighter than OR.",
    "OR": "Makes one rule for each alternative, in that order.",
    "is": "Tests a named value or a pattern: sky is wet, sky is not wet, x is missing.",
    "in": "Tests for any of several values: sea in (calm, rough).",
    "let": "Names a formula, which then serves as a sensor: let NAME = FORMULA.",
    "param": "Names a number, which learning may tune in a range: param NAME = N [LOW, HIGH].",
    "never": "Bans an action, for every rule, while conditions hold: never ACTION IF ...",
    "NOT": "Negates the condition after it.",
    "world": "Names the world, with any options.",
    "select": "Says how matching rules are ranked.",
    "tag": "Names a state or a pattern: tag NAME, or tag NAME = PATTERN.",
    "seen": "States the range seen of an unbounded sensor, against which bids are measured.",
}
_SELECTIONS = {
    "first": "Matching rules are ranked by their order in the file.",
    "bid": "Matching rules are ranked by specificity times strength.",
}
_ANNOTATIONS = {
    "locked": "Learning never changes or drops this rule.",
    "pinned": "Locked, and no learned rule is put ahead of it.",
    "off": "This rule is kept, and never matches.",
    "strength=": "Scales the rule's bid. The default is 10.",
    "group=": "Names a group, which offspring inherit. It has no effect on play.",
}
_INTERNAL = "The messages posted on the last move. An episode starts with 1111."
_FUNCTIONS = {
    "abs": "The size of a number, without its sign: abs(x).",
    "min": "The least of several numbers: min(x, y).",
    "max": "The greatest of several numbers: max(x, y).",
    "previous": "A sensor's value one move ago, which is missing on the first: previous(x).",
}
_AFTER_IS = {"not": "Turns the test round.", "missing": "It has no value on this move."}
_STATE = "state"
_DEFINITION = re.compile(r"^[ \t]*(?:tag|let|param)\b.*", re.IGNORECASE | re.MULTILINE)
_TUPLE = re.compile(r"(?:\b(?:IF|THEN|NOT|AND)|\))\s*\([^(),\n]+,", re.IGNORECASE)
_GROUP = re.compile(r'group *= *("[^"\n]*"|[-\w.]+)')


class Completion(NamedTuple):
    """A `word` to list, its meaning, and the edit that puts it in place of what was typed."""

    word: str
    meaning: str
    edit: TextEdit


class _Offer(NamedTuple):
    word: str
    meaning: str
    spelled: str


def completions(text: str, line: int, column: int, schema: Schema | None) -> list[Completion]:
    """List what fits at a cursor: words that start as typed, then words that hold it."""
    if (cursor := cursor_at(text, line, column)) is None:
        return []
    typed = fold(cursor.typed)
    offers = [offer for offer in _offers(text, line, cursor, schema) if typed in fold(offer.word)]
    offers.sort(key=lambda offer: not fold(offer.word).startswith(typed))
    place = line, cursor.column, line, cursor.end_column
    return [
        Completion(word, meaning, TextEdit(*place, spelled)) for word, meaning, spelled in offers
    ]


def hover(text: str, line: int, column: int, schema: Schema | None) -> str | None:
    """Explain the word at a cursor, in plain text. For a value, give its sensor's domain."""
    cursor = cursor_at(text, line, column)
    if cursor is None or not cursor.word:
        return None
    offers = [*_defined(text), *_offers(text, line, cursor, schema)]
    meanings = {word.rstrip("="): meaning for word, meaning, _ in offers}
    if found := spellings(cursor.word, meanings):
        return f"{found[0]}: {meanings[found[0]]}"
    owner = _owner(cursor, schema) if schema else None
    return f"{owner.name}: {_described(owner)}" if owner else None


def _described(identifier: Identifier) -> str:
    facts = f"{identifier.kind}; {identifier.domain}"
    facts += "; may be missing" * identifier.may_be_missing
    facts += "; may be impossible" * identifier.may_be_impossible
    return f"{facts}. {identifier.meaning}".strip()


def _plain(meanings: dict[str, str]) -> Iterator[_Offer]:
    return (_Offer(word, meaning, word) for word, meaning in meanings.items())


def _named(identifiers: Iterable[Identifier], form: str = "{}") -> Iterator[_Offer]:
    for each in identifiers:
        yield _Offer(each.name, _described(each), form.format(spell_word(each.name)))


def _offers(text: str, line: int, cursor: Cursor, schema: Schema | None) -> Iterator[_Offer]:
    if cursor.part in ("world", "select"):
        yield from _directive(cursor)
    elif cursor.part == "annotation" and cursor.key is None:
        yield from _plain(_ANNOTATIONS)
    elif cursor.part == "annotation" and fold(cursor.key or "") == "group":
        groups = (name for name in _GROUP.findall(text) if name != cursor.word)
        yield from _plain(dict.fromkeys(groups, "A group of this file."))
    elif schema and cursor.part == "let" and cursor.sign and cursor.takes_name:
        above = "\n".join(LINE_END.split(text)[: line - 1])
        yield from _numbers(text, schema, above)
    elif schema and cursor.part in ("condition", "action", "seen"):
        yield from _in_a_rule(text, cursor, schema)
    yield from _plain({keyword: _KEYWORDS[keyword] for keyword in cursor.keywords})


def _in_a_rule(text: str, cursor: Cursor, schema: Schema) -> Iterator[_Offer]:
    is_action = cursor.part == "action"
    if cursor.in_formula:
        yield from _numbers(text, schema, text)
    elif cursor.terms or (cursor.sign and cursor.takes_name and not cursor.opens_tuple):
        yield from _values(text, cursor, schema)
    elif cursor.terms is not None or (cursor.opens_tuple and _TUPLE.search(text)):
        form = "({}, " if cursor.terms is None else "{}"  # a file goes on as it has been spelled
        yield from _named(schema.actions if is_action else schema.sensors, form)
        if is_action:
            yield from _defined(text, TagNode, "({})" if cursor.terms is None else "{}")
            return
        yield from _defined(text, LetNode, form)
        yield from [_Offer(INTERNAL, _INTERNAL, form.format(INTERNAL))] * (cursor.part != "seen")
    elif cursor.opens_tuple:
        for each in schema.actions if is_action else schema.sensors:
            yield from _named([each], "{} = " if is_action and each.kind != "order" else "{}")
        if not is_action:
            yield from _defined(text, LetNode | ParamNode)
            yield from _functions()
        if not spellings(_STATE, [*schema.sensor, *schema.action]):
            yield _Offer(_STATE, _INTERNAL, f"{_STATE} {'=' if is_action else 'is'} ")


def _directive(cursor: Cursor) -> Iterator[_Offer]:
    worlds = {name: world.summary for name, world in WORLDS.items()}
    if not cursor.terms:
        yield from _plain(worlds if cursor.part == "world" else _SELECTIONS)
        return
    settings: Sequence[Setting] = PLAY_SETTINGS
    if cursor.part == "world":
        named = spellings(cursor.terms[0], WORLDS)
        settings = WORLDS[named[0]].option_table if named else ()
    for setting in settings:
        if cursor.key is None:
            default = f"The default is {spell_value(as_text(setting.default))}."
            yield from _plain({f"{setting.name}=": f"{setting.meaning} {default}"})
        elif fold(cursor.key) == fold(setting.name):
            values = ("true", "false") if isinstance(setting.default, bool) else setting.choices
            yield from _plain(dict.fromkeys(values or (), setting.meaning))


def _subject(cursor: Cursor) -> str:
    return cursor.terms[0] if cursor.terms else cursor.subject or ""


def _owner(cursor: Cursor, schema: Schema) -> Identifier | None:
    named = by_any_name(schema.actions if cursor.part == "action" else schema.sensors)
    return next((named[name] for name in spellings(_subject(cursor), named)), None)


def _values(text: str, cursor: Cursor, schema: Schema) -> Iterator[_Offer]:
    owner, given = _owner(cursor, schema), (cursor.terms or ())[1:]
    is_message = not owner and fold(_subject(cursor)) in (fold(INTERNAL), _STATE)
    if is_message or isinstance(owner, Pattern):
        yield from _defined(text, TagNode)
    elif owner and not isinstance(owner, Numeric):
        meaning, spell = (
            f"A value of {owner.name}.",
            str if isinstance(owner, Boolean) else spell_word,
        )
        yield from (_Offer(v, meaning, spell(v)) for v in values_of(owner) if v not in given)
    elif cursor.sign != "is":
        if owner:
            yield from _plain(dict.fromkeys(values_of(owner), _described(owner)))
        yield from (each for each in _numbers(text, schema, text) if each.word != _subject(cursor))
    if cursor.sign == "is" and not cursor.terms:
        yield from _plain({"not": _AFTER_IS["not"]} if is_message else _AFTER_IS)


def _numbers(text: str, schema: Schema, lets_from: str) -> Iterator[_Offer]:
    """Offer all that may stand in a formula. A let may name only the lets above it."""
    yield from _named(sensor for sensor in schema.sensors if isinstance(sensor, Numeric))
    yield from _defined(lets_from, LetNode)
    yield from _defined(text, ParamNode)
    yield from _functions()


def _functions() -> Iterator[_Offer]:
    return (_Offer(name, meaning, f"{name}(") for name, meaning in _FUNCTIONS.items())


def _defined(
    text: str, kind: type | UnionType = TagNode | LetNode | ParamNode, form: str = "{}"
) -> Iterator[_Offer]:
    """Offer the file's own names of some kinds, each with the line that defines it."""
    for statement in parse("\n".join(_DEFINITION.findall(text))).statements:
        node = statement.node
        if isinstance(node, TagNode | LetNode | ParamNode) and isinstance(node, kind):
            name, line = node.name.text, " ".join(" ".join(statement.lines).split())
            yield _Offer(name, line, form.format(spell_word(name)))
