"""From a schema to its array form."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from saga.engine.records import Array, new_records
from saga.engine.rules import arrays
from saga.engine.rules.arrays import (
    NOTHING,
    Tables,
)
from saga.engine.rules.bands import give_lanes
from saga.engine.rules.derived import own_sensors
from saga.engine.rules.schema import (
    INTERNAL,
    Identifier,
    Linear,
    List,
    Numeric,
    Order,
    Pattern,
    Schema,
    Tree,
)

_KINDS = {
    "linear": arrays.LINEAR,
    "cyclic": arrays.CYCLIC,
    "tree": arrays.TREE,
    "list": arrays.LIST,
    "boolean": arrays.BOOLEAN,
    "order": arrays.BOOLEAN,
    "pattern": arrays.PATTERN,
}
_SPARE = Linear("", 0, 0, may_be_missing=True)


def _tree_nodes(tree: Tree) -> list[tuple[int, int, int]]:
    index = {name: node for node, name in enumerate(tree.values)}
    parents = {index[child]: index[n] for n, under in tree.children.items() for child in under}
    last = list(range(len(index)))
    leaves = [int(not tree.children.get(name)) for name in tree.values]
    for node in sorted(parents, reverse=True):
        last[parents[node]] = max(last[parents[node]], last[node])
        leaves[parents[node]] += leaves[node]
    return [(parents.get(node, NOTHING), last[node], leaves[node]) for node in range(len(index))]


def finite_span(identifier: Numeric) -> tuple[float, float]:
    """Give the range from which an action's random values come, even if it is unbounded."""
    low, high = identifier.low, identifier.high
    if math.isinf(low):
        low = min(high, 1.0) - 2.0
    return low, max(low, -1.0) + 2.0 if math.isinf(high) else high


def _domains(identifiers: Sequence[Identifier], nodes: list[tuple[int, int, int]]) -> Array:
    domains = new_records(arrays.Domain, len(identifiers))
    for domain, identifier in zip(domains, identifiers, strict=True):
        domain.kind, domain.order = _KINDS[identifier.kind], isinstance(identifier, Order)
        domain.may_be_missing = identifier.may_be_missing
        domain.may_be_impossible = identifier.may_be_impossible
        if isinstance(identifier, Numeric):
            domain.low, domain.high = identifier.low, identifier.high
            domain.whole, domain.unbounded = identifier.whole, identifier.unbounded
            domain.span_low, domain.span_high = finite_span(identifier)
        elif isinstance(identifier, Pattern):
            domain.count = identifier.bits
        else:
            domain.count = len(identifier.values) if isinstance(identifier, Tree | List) else 2
        if isinstance(identifier, Tree):
            domain.first_node = len(nodes)
            nodes += _tree_nodes(identifier)
    return domains


def new_tables(schema: Schema, bits: int, derived: int) -> Tables:
    """Describe a world, with columns for so many derived sensors, as yet all spare."""
    own, names = own_sensors(schema), schema.action
    nodes: list[tuple[int, int, int]] = []
    sensors = _domains([*own, *[_SPARE] * derived, Pattern(INTERNAL, bits)], nodes)
    actions = _domains(schema.actions, nodes)
    sensors[-1].kind = arrays.MESSAGE
    give_lanes(sensors)
    describe_derived(sensors[len(own) : -1], [])
    conflicts = np.array([schema.conflict(*pair) for pair in product(names, repeat=2)])
    square = conflicts.reshape(len(names), -1)
    return Tables._make((sensors, actions, np.array(nodes, arrays.Node.dtype), square))


def describe_derived(rows: Array, sensors: Sequence[Linear]) -> None:
    """An unbounded sensor starts with no range seen, as does a spare column: it is never drawn."""
    rows[["low", "high", "whole", "unbounded", "may_be_missing"]] = 0, 0, False, False, True
    rows[["span_low", "span_high"]] = math.inf, -math.inf
    for row, sensor in zip(rows, sensors, strict=False):
        row.low, row.high, row.whole = sensor.low, sensor.high, sensor.whole
        row.unbounded, row.may_be_missing = sensor.unbounded, sensor.may_be_missing
        if not sensor.unbounded:
            row.span_low, row.span_high = sensor.low, sensor.high
