"""A world's actions as a few numbered choices, for methods that compare one move with another.

Actions that conflict form a group, and a move makes one choice in each. A numeric action has
evenly spaced choices, and any other value lies between two of them, at a fractional *position*.
"""

import math
from typing import NamedTuple

import numpy as np

from saga.engine.records import Array
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.domains import finite_span
from saga.engine.rules.plan import Action, Argument
from saga.engine.rules.schema import (
    Identifier,
    Linear,
    List,
    Numeric,
    Pattern,
    Schema,
    Tree,
    named_codes,
)
from saga.engine.worlds.world import World

NUMERIC_CHOICES, MOST_CHOICES = 7, 128


class Offer(NamedTuple):
    """One action's choices: its `values`, as kernels code them, from choice `first` on."""

    identifier: Identifier
    number: int  # its place in the schema
    group: int
    first: int
    values: Array

    @property
    def places(self) -> slice:
        return slice(self.first, self.first + len(self.values))

    def position(self, values: Array | float) -> Array:
        places = self.first + np.arange(len(self.values))
        return np.asarray(np.interp(values, self.values, places))


def code_of(identifier: Identifier, value: Argument) -> float:
    """Give the number by which kernels know a constant."""
    if isinstance(identifier, List | Tree):
        return float(identifier.values.index(str(value)))
    return float(int(str(value), 2) if isinstance(identifier, Pattern) else value)  # type: ignore[arg-type]


def _values(identifier: Identifier) -> Array:
    if not isinstance(identifier, Numeric):
        return np.array(named_codes(identifier) or (), float)
    low, high = finite_span(identifier)
    few = identifier.whole and high - low < 2 * NUMERIC_CHOICES
    values = np.linspace(low, high, int(high - low) + 1 if few else NUMERIC_CHOICES)
    digits = math.ceil(-math.log10((high - low or 1) / 100))
    return np.unique(values.round(0 if identifier.whole else digits).clip(low, high))


def _groups(schema: Schema) -> list[list[str]]:
    if schema.groups is None:
        return [list(schema.action)]
    groups = [{name} for name in schema.action]
    for names in schema.groups:
        touched = [group for group in groups if group & set(names)]
        groups = [group for group in groups if group not in touched] + [set().union(*touched)]
    return [[name for name in schema.action if name in group] for group in groups if group]


class Choices:
    """`idle[group]` is the position of choosing nothing, and `spans[group]` its choices."""

    def __init__(self, world: World) -> None:
        schema, defaults = world.schema, world.default_actions
        groups, numbers = _groups(schema), {name: n for n, name in enumerate(schema.action)}
        values = {name: _values(action) for name, action in schema.action.items()}
        self.complete = all(map(len, values.values()))
        self.complete &= len(groups) + sum(map(len, values.values())) <= MOST_CHOICES
        self.offers: dict[str, Offer] = {}
        self.actions: list[Action | None] = []
        self.spans: list[slice] = []
        self.idle: list[float] = []
        for group, names in enumerate(groups):
            first, default = len(self.actions), defaults.get(names[0]) if len(names) == 1 else None
            self.actions += [None] * (default is None or not self.complete)
            for name in names:
                action, own = schema.action[name], values[name][: MOST_CHOICES * self.complete]
                self.offers[name] = Offer(action, numbers[name], group, len(self.actions), own)
                self.actions += [Action(name, plain_value(action, value, 0)) for value in own]
            self.spans.append(slice(first, len(self.actions)))
            if default is not None and self.complete:
                offer = self.offers[names[0]]
                first = offer.position(code_of(offer.identifier, default)).item()
            self.idle.append(first)
        # Real numbers that have a group to themselves, so that a formula can always give them.
        self.smooth = [
            offer
            for offer in self.offers.values()
            if isinstance(offer.identifier, Linear)
            and not offer.identifier.whole
            and len(offer.values) > 1
            and len(groups[offer.group]) == 1
        ]

    def __len__(self) -> int:
        return len(self.actions)

    def positions(self, done: Array) -> Array:
        """Turn each action's value on each move, NaN if it was not chosen, into [move, group]."""
        positions = np.tile(np.array(self.idle, np.float32), (len(done), 1))
        for offer in self.offers.values():
            chosen = ~np.isnan(done[:, offer.number])
            positions[chosen, offer.group] = offer.position(done[chosen, offer.number])
        return positions
