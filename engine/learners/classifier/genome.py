"""How a world's rules are written as strings of genes (thesis 4.2.4 b).

The genes are, in order: the bits of each sensor, those of the Internal condition, the free bits
of the message, and the action. The action is one gene, so that no operator makes an illegal one,
and the message ends with its code.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from saga.engine.jit import by_reference
from saga.engine.records import Array, Record, Records, new_record, new_records
from saga.engine.rules.arrays import NOTHING, ActionRow, Domain
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.plan import Action, Plan
from saga.engine.rules.schema import Identifier, Numeric, Pattern, Schema, named_codes
from saga.engine.rules.wiring import width

WILD, MISSING = 2, 3  # beside 0 and 1. Only a reading can be missing.
MOST_LISTED_BITS = 8
LEVELS = 16  # a numeric action takes at most so many evenly spaced values

# Rows of scratch space: the rule being made, another, what was sensed, and places to choose from.
CHILD, OTHER, SEEN, PLACES = range(4)


class GenomeShape(Record):
    tests: int  # the genes of the conditions, which come first
    free_bits: int
    code_bits: int
    wired: bool  # the sensors and the action travel as messages, and so have no genes
    unproven: int  # how many entries of the menu are not yet known to be legal


class MenuEntry(Record):
    action: ActionRow
    legal: int


@by_reference
class Genome(NamedTuple):
    shape: GenomeShape
    starts: Array  # the first gene of each sensor and of Internal, and one more to end them
    menu: Records[MenuEntry]  # by code. It is empty where the code is a long pattern itself.
    genes: Array  # [row, gene]


def _is_long(action: Identifier) -> bool:
    return isinstance(action, Pattern) and action.bits > MOST_LISTED_BITS


def obstacle(schema: Schema) -> str | None:
    """Say what keeps a world's rules from being written as genes, if anything does."""
    for sensor in schema.sensors:
        if sensor.kind not in ("pattern", "boolean"):
            return f"its sensor {sensor.name} is of the {sensor.kind} type"
    if len(schema.actions) > 1 and (long := next(filter(_is_long, schema.actions), None)):
        return f"{long.name} has over {MOST_LISTED_BITS} bits, and is not its only action"
    return None


def _choices(action: Identifier, domain: Domain) -> Iterator[Action]:
    if isinstance(action, Numeric):
        ends = domain.span_low, domain.span_high
        levels = np.linspace(*ends, LEVELS, endpoint=action.kind == "linear")
        values = np.unique(np.floor(levels) if action.whole else levels)
        yield from (Action(action.name, value) for value in values.tolist())
    elif not _is_long(action):
        for code in named_codes(action) or range(2 ** width(action)):
            yield Action(action.name, plain_value(action, code, code, 0))


def _menu(schema: Schema) -> Any:
    """List all that can be done. Only a pattern may have codes that stand for nothing (4.2.2)."""
    encoder = Encoder(schema, 1)
    domains = zip(schema.actions, encoder.tables.actions, strict=True)
    choices = [choice for action, domain in domains for choice in _choices(action, domain)]
    menu = new_records(MenuEntry, len(choices))
    for entry, choice in zip(menu, choices, strict=True):
        action = schema.action[choice.name]
        encoder.write_action(entry["action"], choice)
        entry.legal = not (isinstance(action, Pattern) and action.may_be_impossible)
    return menu


def code_bits(schema: Schema) -> int:
    """Count the bits that tell a world's actions apart."""
    entries = len(_menu(schema))
    return max((entries - 1).bit_length(), 1) if entries else width(schema.actions[0])


def new_genome(schema: Schema, plan: Plan) -> Genome:
    shape = new_record(GenomeShape)
    menu = new_records(MenuEntry, 0) if plan.wired else _menu(schema)
    widths = [0 if plan.wired else width(sensor) for sensor in schema.sensors]
    starts = np.cumsum([0, *widths, plan.bits], dtype=np.int64)
    shape.tests, shape.wired, shape.unproven = starts[-1], plan.wired, sum(menu["legal"] == 0)
    shape.code_bits = 0 if plan.wired else min(code_bits(schema), plan.bits)
    shape.free_bits = plan.bits - shape.code_bits
    length = shape.tests + shape.free_bits + (not plan.wired)
    return Genome(shape, starts, menu, np.full((PLACES + 1, length), NOTHING, np.int64))
