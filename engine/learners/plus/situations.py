"""What rules would do on recorded moves, worked out for all the moves at once.

This only guides proposals and counts overrides. A plan's score always comes from real play.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.choices import Choices, code_of
from saga.engine.learners.plus.experience import Moves
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.encoding import pattern_words
from saga.engine.rules.formulas import Formula, evaluate
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Cyclic, Linear, Numeric, Pattern, Schema, Tree


class Decisions(NamedTuple):
    done: Array  # [action, situation]: its value, or NaN
    rule: Array  # [group, situation]: the place of the rule that chose, or NOTHING

    def differs(self, other: "Decisions") -> Array:
        """Say of each action in each situation whether the two plans disagree on it."""
        return np.asarray((self.done != other.done) & ~(np.isnan(self.done) & np.isnan(other.done)))


class Situations:
    """Some rows of recorded moves, read with the lets and params of one plan."""

    def __init__(
        self, schema: Schema, choices: Choices, moves: Moves, rows: Array, plan: Plan
    ) -> None:
        self.schema, self.choices, self.count = schema, choices, len(rows)
        self.columns = dict(zip(schema.sensor, moves.values[rows].T.copy(), strict=True))
        has_past = (moves.number[rows] > 0) & (rows > 0)
        past = np.where(has_past, moves.values[rows - 1].T, np.nan)
        self._previous = dict(zip(schema.sensor, past, strict=True))
        patterns = [each.name for each in schema.sensors if isinstance(each, Pattern)]
        self._bits = dict(zip([*patterns, INTERNAL], moves.bits[rows].T, strict=True))
        self.allowed, self._params = moves.allowed[rows].T.copy(), plan.param_values
        self._held: dict[Condition, Array] = {}
        for name, formula in plan.lets.items():
            self.define(name, formula)

    def define(self, name: str, formula: Formula) -> None:
        self.columns[name] = self.value(formula)

    def value(self, formula: object) -> Array:
        with np.errstate(all="ignore"):
            value = evaluate(formula, self.columns, self._params, self._previous)  # type: ignore[arg-type]
        return np.broadcast_to(value, self.count)

    def holds(self, conditions: Sequence[Condition]) -> Array:
        held = np.ones(self.count, bool)
        for condition in conditions:
            if condition not in self._held:
                self._held[condition] = self._test(condition)
            held &= self._held[condition]
        return held

    def _test(self, condition: Condition) -> Array:
        name, arguments = condition.sensor, condition.arguments
        if name in self._bits and arguments:
            ones, wild = pattern_words(str(arguments[0]))
            return np.asarray(((self._bits[name] ^ ones) & ~wild == 0) != condition.negated)
        values = self.columns[name] if condition.formula is None else self.value(condition.formula)
        known, sensor = ~np.isnan(values), self.schema.sensor.get(name) or Linear(name)
        if not arguments:
            return np.asarray(known == condition.negated)
        if not isinstance(sensor, Numeric):
            named = sensor.under(str(arguments[0])) if isinstance(sensor, Tree) else arguments
            inside = np.isin(values, [code_of(sensor, each) for each in named])
            return np.asarray(known & (inside != condition.negated))
        low, high = map(self.value, arguments)
        if isinstance(sensor, Cyclic):
            period = sensor.high - sensor.low
            inside = (high - low >= period) | ((values - low) % period <= (high - low) % period)
        else:
            inside = (low <= values) & (values <= high)
        return np.asarray(known & ~np.isnan(low) & ~np.isnan(high) & (inside != condition.negated))

    def amounts(self, action: Action) -> Array:
        """Give an action's value in each situation, or NaN where it cannot be carried out."""
        offer = self.choices.offers[action.name]
        owner = offer.identifier
        if not isinstance(owner, Numeric):
            values = np.full(self.count, code_of(owner, action.value))
        else:
            values = self.value(action.value)
            values = np.floor(values + 0.5) if owner.whole else values
            if isinstance(owner, Cyclic):
                values = owner.low + (values - owner.low) % (owner.high - owner.low)
            values = values.clip(owner.low, owner.high)
        own = self.allowed[offer.places]
        if own.all():
            return values
        nearest = offer.position(np.nan_to_num(values)).round().astype(int)
        return np.where(self.allowed[nearest, np.arange(self.count)], values, np.nan)

    def decisions(self, rules: Sequence[Rule]) -> Decisions:
        """Go down rules that are in the order of their rank."""
        done = np.full((len(self.schema.actions), self.count), np.nan)
        chooser = np.full((len(self.choices.spans), self.count), NOTHING)
        for place, rule in enumerate(rules):
            acts = self.holds(rule.conditions) & (not rule.off)
            wanted = [(self.choices.offers[a.name], self.amounts(a)) for a in rule.actions]
            for offer, values in wanted:
                acts &= (chooser[offer.group] == NOTHING) & ~np.isnan(values)
            for offer, values in wanted:
                done[offer.number, acts], chooser[offer.group, acts] = values[acts], place
        return Decisions(done, chooser)
