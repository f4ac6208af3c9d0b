"""What may be typed at a cursor, and what the word there means. Lines and columns count from 1."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from saga.engine.catalogue import WORLDS
from saga.engine.common.names import fold, spellings
from saga.engine.common.settings import Setting, as_text
from saga.engine.rules.plan import PLAY_SETTINGS
from saga.engine.rules.schema import INTERNAL, Identifier, List, Numeric, Pattern, Schema, Tree
from saga.grammar import parse
from saga.grammar.completion import Cursor, cursor_at
from saga.grammar.problems import TextEdit
from saga.grammar.spelling import spell_name, spell_value
from saga.grammar.tree import TagNode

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
_TAG_LINE = re.compile(r"^[ \t]*tag\b.*", re.IGNORECASE | re.MULTILINE)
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
    offers = [offer for offer in _offers(text, cursor, schema) if typed in fold(offer.word)]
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
    meanings = {word.rstrip("="): meaning for word, meaning, _ in _offers(text, cursor, schema)}
    if found := spellings(cursor.word, meanings):
        return f"{found[0]}: {meanings[found[0]]}"
    owner = _owner(cursor, schema) if schema and cursor.terms else None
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
        yield _Offer(each.name, _described(each), form.format(spell_name(each.name)))


def _offers(text: str, cursor: Cursor, schema: Schema | None) -> Iterator[_Offer]:
    if cursor.part in ("world", "select"):
        yield from _directive(cursor)
    elif cursor.part == "annotation" and cursor.key is None:
        yield from _plain(_ANNOTATIONS)
    elif cursor.part == "annotation" and fold(cursor.key or "") == "group":
        groups = (name for name in _GROUP.findall(text) if name != cursor.word)
        yield from _plain(dict.fromkeys(groups, "A group of this file."))
    elif cursor.terms and schema:
        yield from _values(text, cursor, schema)
    elif schema and (cursor.terms is not None or cursor.opens_tuple):
        form = "({}, " if cursor.terms is None else "{}"
        yield from _named(schema.actions if cursor.part == "action" else schema.sensors, form)
        if cursor.part == "action":
            yield from _tags(text, "({})" if cursor.terms is None else "{}")
        elif cursor.part == "condition":
            yield _Offer(INTERNAL, _INTERNAL, form.format(INTERNAL))
    yield from _plain({keyword: _KEYWORDS[keyword] for keyword in cursor.keywords})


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


def _owner(cursor: Cursor, schema: Schema) -> Identifier | None:
    named = schema.action if cursor.part == "action" else schema.sensor
    return next((named[name] for name in spellings((cursor.terms or ("",))[0], named)), None)


def _values(text: str, cursor: Cursor, schema: Schema) -> Iterator[_Offer]:
    owner, terms = _owner(cursor, schema), cursor.terms or ("",)
    if isinstance(owner, Pattern) or fold(terms[0]) == fold(INTERNAL):
        yield from _tags(text, "{}")
    elif isinstance(owner, Numeric):
        for end in (owner.low, owner.high):
            yield _Offer(as_text(end), _described(owner), as_text(end))
        yield from _named(s for s in schema.sensors if isinstance(s, Numeric) and s is not owner)
    elif owner:
        values = owner.values if isinstance(owner, Tree | List) else owner.domain.split(", ")
        meaning = f"A value of {owner.name}."
        yield from (_Offer(v, meaning, spell_name(v)) for v in values if v not in terms[1:])


def _tags(text: str, form: str) -> Iterator[_Offer]:
    for statement in parse("\n".join(_TAG_LINE.findall(text))).statements:
        if isinstance(tag := statement.node, TagNode):
            name = tag.name.text
            yield _Offer(
                name,
                f"A tag for {tag.pattern.text}." if tag.pattern else "A state.",
                form.format(spell_name(name)),
            )
