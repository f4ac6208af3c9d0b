"""Conditions and actions as text: in tuples, or in the plain spelling."""

import math
from collections.abc import Mapping, Sequence

from saga.engine.common.names import fold
from saga.engine.common.settings import as_text
from saga.engine.rules.formulas import Computed, Variable, formula_text
from saga.engine.rules.plan import Action, Argument, Condition
from saga.engine.rules.schema import (
    INTERNAL,
    STATE,
    Boolean,
    Cyclic,
    Identifier,
    Linear,
    List,
    Order,
    Schema,
    Tree,
)
from saga.grammar.spelling import as_number, quote, spell_name, spell_plain_value, spell_word

Tags = Mapping[str, str]  # name -> pattern
_ENDLESS = -math.inf, math.inf


def condition_tuple(condition: Condition, schema: Schema, tags: Tags | None) -> str:
    """Write a condition as a tuple. `is missing` has none, and stays plain."""
    if not condition.arguments:
        return plain_condition(condition, schema, tags)
    name, owner = spell_name(condition.sensor), schema.sensor.get(condition.sensor)
    if condition.formula is not None:
        name = formula_text(condition.formula)
        if fold(name) in schema.folded_names:  # of a world with both `a - b` and a sensor `a-b`
            name = f"({name})"
    return "NOT " * condition.negated + tuple_text(name, owner, condition.arguments, tags)


def action_tuple(action: Action, schema: Schema, tags: Tags | None) -> str:
    return tuple_text(spell_name(action.name), schema.action[action.name], (action.value,), tags)


def message_tuple(message: str, tags: Tags | None) -> str:
    return f"({spell_name(name) if (name := _tag(message, tags)) else message})"


def tuple_text(
    first: str, owner: Identifier | None, arguments: Sequence[Argument], tags: Tags | None
) -> str:
    terms = [_argument(argument, owner, tags, plain=False) for argument in arguments]
    if isinstance(owner, List) and len(terms) == 2 and None not in map(as_number, terms):
        terms = list(map(quote, terms))  # a table would take (size, 1, 3) for a range
    return f"({', '.join([first, *terms])})"


def plain_condition(
    condition: Condition, schema: Schema, tags: Tags | None, *, shortest: bool = False
) -> str:
    """Write a condition plainly. An arc has no such form, and stays a tuple.

    `shortest` leaves out a bound that lies at the end of its sensor's domain.
    """
    name, owner = subject_text(condition, schema), schema.sensor.get(condition.sensor)
    arguments, no = condition.arguments, condition.negated
    if not arguments:
        return f"{name} is {'not ' * no}missing"
    if isinstance(owner, Boolean):
        return "NOT " * (arguments[0] == no) + name
    if isinstance(arguments[0], str):
        values = [_argument(argument, owner, tags, plain=True) for argument in arguments]
        if len(values) == 1:
            return f"{name} is {'not ' * no}{values[0]}"
        if len(values) == 2 and None not in map(as_number, values):
            values = list(map(quote, values))
        return f"{name} {'not ' * no}in ({', '.join(values)})"
    low, high = arguments
    if isinstance(owner, Cyclic) and not (owner.whole and low == high):
        return condition_tuple(condition, schema, tags)
    low_text, high_text = (_argument(end, owner, tags, plain=True) for end in arguments)
    if low == high:
        return f"{name} {'!=' if no else '='} {low_text}"
    open_below, open_above = _open_ends(low, high, *_ENDLESS)
    if shortest and isinstance(owner, Linear):
        at_ends = _open_ends(low, high, owner.low, owner.high)
        open_below, open_above = (open_below, open_above) if all(at_ends) else at_ends
    if open_below and not open_above:
        return f"{name} {'>' if no else '<='} {high_text}"
    if open_above and not open_below:
        return f"{name} {'<' if no else '>='} {low_text}"
    return f"{'NOT ' * no}{low_text} <= {name} <= {high_text}"


def _open_ends(low: Argument, high: Argument, least: float, most: float) -> tuple[bool, bool]:
    open_below = not isinstance(low, Computed | str) and low <= least
    return open_below, not isinstance(high, Computed | str) and high >= most


def plain_range(above: Condition, below: Condition, schema: Schema) -> str | None:
    """Write `x > 2` and `x < 5` as `2 < x < 5`, if two conditions are such."""
    if above.sensor != below.sensor or not len(above.arguments) == len(below.arguments) == 2:
        return None
    (low, beyond), (before, high) = (
        each.arguments[:: -1 if each.negated else 1] for each in (above, below)
    )
    if beyond != _ENDLESS[not above.negated] or before != _ENDLESS[below.negated]:
        return None
    owner = schema.sensor.get(above.sensor)
    first, last = (_argument(end, owner, None, plain=True) for end in (low, high))
    signs = ["<" if each.negated else "<=" for each in (above, below)]
    return f"{first} {signs[0]} {subject_text(above, schema)} {signs[1]} {last}"


def subject_text(condition: Condition, schema: Schema) -> str:
    if condition.formula is not None:
        return formula_text(condition.formula)
    if condition.sensor == INTERNAL and STATE not in schema.folded_names:
        return STATE
    return spell_word(condition.sensor)


def plain_action(action: Action, schema: Schema, tags: Tags | None) -> str:
    name, owner = spell_word(action.name), schema.action[action.name]
    if isinstance(owner, Order):
        return name
    return f"{name} = {_argument(action.value, owner, tags, plain=True)}"


def plain_message(message: str, schema: Schema, tags: Tags | None) -> str:
    if STATE in schema.folded_names:
        return message_tuple(message, tags)
    return f"{STATE} = {_argument(message, None, tags, plain=True)}"


def variable_text(variable: Variable) -> str:
    """In a tuple only a few words have a meaning, so fewer names need quotes."""
    return formula_text(variable, lambda n: spell_name(n) if as_number(n) is None else quote(n))


def _argument(argument: Argument, owner: Identifier | None, tags: Tags | None, plain: bool) -> str:
    spell = spell_plain_value if plain else spell_name
    if isinstance(argument, bool):
        return as_text(argument).upper()
    if isinstance(argument, str):
        name = argument if isinstance(owner, Tree | List) else _tag(argument, tags)
        return argument if name is None else spell(name)
    if isinstance(owner, Linear) and not isinstance(argument, Computed):
        return owner.spelled(argument)
    if isinstance(argument, Variable) and not plain:
        return variable_text(argument)
    return formula_text(argument)


def _tag(pattern: str, tags: Tags | None) -> str | None:
    return next((name for name, named in (tags or {}).items() if named == pattern), None)
