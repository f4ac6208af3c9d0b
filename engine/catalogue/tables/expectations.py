"""What a plan's tuples say of a table's columns."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from saga.engine.catalogue.tables import cells
from saga.engine.catalogue.tables.columns import Kind
from saga.engine.catalogue.tables.sheet import Sheet
from saga.engine.common.names import spellings
from saga.engine.rules.mentions import Mention
from saga.grammar.spelling import as_date, as_number
from saga.grammar.tree import Term


@dataclass
class Expectations:
    """By column: its kind, and the values that rules name. `target` is the first action's."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    values: dict[str, dict[str, None]] = field(default_factory=dict)  # each once, in order
    tested: dict[str, None] = field(default_factory=dict)  # even if only for a missing value
    dated: set[str] = field(default_factory=set)
    target: str | None = None


def _column(sheet: Sheet, typed: str) -> str | None:
    return next(iter(spellings(typed, sheet.columns)), None)


def _is_date(term: Term) -> bool:
    return not term.quoted and as_date(term.text) is not None


def _is_bound(sheet: Sheet, term: Term) -> bool:
    is_number = not (term.quoted or term.offset) and as_number(term.text) is not None
    return is_number or _is_date(term) or _column(sheet, term.text) is not None


def _kind(sheet: Sheet, name: str, mention: Mention) -> Kind:
    """Where a tuple reads both ways, as (size, 1, 2) does, the column's own cells decide."""
    column, terms = sheet.columns.get(name), mention.terms
    texts = column.distinct[0] if column and not column.numbers else []
    listed = all(spellings(term.whole, texts) and not _is_date(term) for term in terms)
    if len(terms) == 2 and not listed and all(_is_bound(sheet, term) for term in terms):
        return "numbers"
    is_truth = len(terms) == 1 and terms[0].whole.lower() in ("true", "false")
    is_name = terms[0].quoted or (listed and None in map(cells.truth, texts))
    return "truths" if is_truth and not is_name else "text"


def expectations(sheet: Sheet, mentions: Iterable[Mention]) -> Expectations:
    expected = Expectations()
    for mention in mentions:
        name = _column(sheet, mention.name) or mention.name
        if mention.is_action and expected.target is None:
            expected.target = name
        expected.tested[name] = None
        if not mention.terms:
            continue
        if name not in expected.kinds or expected.kinds[name] == "truths":
            expected.kinds[name] = _kind(sheet, name, mention)
        expected.values.setdefault(name, {}).update({term.whole: None for term in mention.terms})
        for term in mention.terms if expected.kinds[name] == "numbers" else ():
            if _is_date(term):
                expected.dated.add(name)
            elif as_number(term.text) is None and (other := _column(sheet, term.text)):
                expected.kinds.setdefault(other, "numbers")
                expected.tested[other] = None
    return expected
