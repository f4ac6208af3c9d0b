"""From plans to their array form."""

import math
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Any, Self

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.sides import SIDES
from saga.engine.records import Array, new_records
from saga.engine.rules import arrays
from saga.engine.rules.arrays import (
    NOTHING,
    TAG_SLOT,
    WORD_BITS,
    ActionRow,
    PlanHead,
    Rules,
    Tables,
)
from saga.engine.rules.conditions.listed import toggle
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.derived import derived_sensor, own_sensors
from saga.engine.rules.domains import describe_derived, new_tables
from saga.engine.rules.formulas import Computed, Formula, evaluate, sensors_in
from saga.engine.rules.plan import (
    SPECIFICITIES,
    Action,
    Argument,
    Condition,
    Guard,
    Plan,
    Rule,
    Variable,
)
from saga.engine.rules.program import (
    FIRST_FORMULA,
    NO_ROOM,
    Extent,
    Program,
    Room,
    Step,
    Translation,
)
from saga.engine.rules.schema import (
    INTERNAL,
    List,
    Schema,
)

_SAYS_NOTHING = Condition(INTERNAL, ("#",))


@lru_cache(maxsize=4096)
def pattern_words(pattern: str) -> tuple[int, int]:
    """Give the places of a pattern's 1 symbols and of its # symbols, as signed words."""
    ones = int(pattern.replace("#", "0"), 2)
    wild = int(pattern.replace("1", "0").replace("#", "1"), 2)
    return ones - (ones >> 63 << 64), wild - (wild >> 63 << 64)


def write_settings(into: PlanHead | Array, plan: Plan) -> None:
    """Give a PLAN, or each of several, a plan's play settings."""
    into["messages"], into["cycles"], into["wired"] = plan.messages, plan.cycles, plan.wired
    into["totals"] = plan.resolve == "total"


def member_words(schema: Schema) -> int:
    """Count the words that the longest list condition needs."""
    longest = max((len(s.values) for s in schema.sensors if isinstance(s, List)), default=0)
    return math.ceil(longest / WORD_BITS)


class Encoder:
    """Writes the plans of one schema into arrays. Their rules follow the last `define`."""

    def __init__(self, schema: Schema, bits: int, room: Room = NO_ROOM) -> None:
        self.schema, self.tables = schema, new_tables(schema, bits, room.derived)
        self._own = {sensor.name: sensor for sensor in own_sensors(schema)}
        self._own_columns = {name: column for column, name in enumerate(self._own)}
        self.sensors = self._columns(())
        self.actions = {action.name: index for index, action in enumerate(schema.actions)}
        self._sensor_values, self._action_values = (
            {e.name: {v: i for i, v in enumerate(getattr(e, "values", ()))} for e in identifiers}
            for identifiers in (schema.sensors, schema.actions)
        )
        self._params: dict[str, float] = {}
        self._formulas: dict[Formula, int] = {}
        self.program = Program(
            new_records(Extent, len(SIDES)),
            new_records(Step, (len(SIDES), room.steps)),
            np.zeros((len(SIDES), room.derived), np.int64),
            np.zeros((len(SIDES), room.formulas + 1), np.int64),
            self.new_rules(len(SIDES) * room.guards, [], room.guard_conditions),
        )

    @property
    def _derived(self) -> Array:
        return self.tables.sensors[len(self._own) : -1]

    def _columns(self, derived: Iterable[str]) -> dict[str, int]:
        columns = {name: column for column, name in enumerate(derived, len(self._own))}
        return self._own_columns | columns | {INTERNAL: len(self.tables.sensors) - 1}

    def writing_into(self, tables: Tables, program: Program) -> Self:
        """Give an encoder for arrays that another of the same schema made."""
        other = copy(self)
        other.tables, other.program = tables, program
        other.sensors = other._columns(())
        return other

    def define(self, definitions: Definitions, seat: int = 0) -> None:
        """Give a seat its formulas and guards, and the tables its derived sensors."""
        program, derived, guards = self.program, definitions.derived, definitions.guards
        self.sensors = self._columns(derived)
        self._params = definitions.param_values
        self._formulas = {formula: number for number, formula in enumerate(definitions.formulas)}
        translation = Translation(definitions, self.sensors)
        steps, share = translation.steps, len(program.guards.heads) // 2
        if (
            len(derived) > len(self._derived)
            or len(steps) > program.steps.shape[1]
            or len(translation.starts) > program.starts.shape[1]
            or len(guards) > share
            or any(len(each.conditions) >= program.guards.conditions.shape[1] for each in guards)
        ):
            raise UsageError("These formulas and guards need more room than was made for them.")

        program.steps[seat, : len(steps)][:] = steps
        program.results[seat, : len(derived)] = translation.results
        program.starts[seat, : len(translation.starts)] = translation.starts
        extent = program.extents[seat]
        extent.derived, extent.guards = len(derived), len(guards)
        extent.remembers = translation.remembers
        self._describe(definitions)
        for slot, guard in enumerate(guards, seat * share):
            self._write_guard(slot, guard)

    def _describe(self, definitions: Definitions) -> None:
        sensors, derived = dict(self._own), []
        for name, formula in definitions.derived.items():
            derived.append(derived_sensor(name, formula, sensors, definitions.params))
            sensors[name] = derived[-1]
        describe_derived(self._derived, derived)

    def _write_guard(self, slot: int, guard: Guard) -> None:
        rules, name = self.program.guards, self.actions[guard.action]
        actions = () if guard.value is None else (Action(guard.action, guard.value),)
        self._write_rule(rules, slot, Rule(guard.conditions, actions))
        rules.actions[slot, 0].name, self.tables.actions[name].may_be_banned = name, True

    def new_rules(self, slots: int, plans: Iterable[Plan], spare: int = 0) -> Rules:
        """Allocate slots wide enough for any rule of `plans`, and for `spare` tuples at least."""
        written = [rule for plan in plans for rule in plan.rules]
        conditions = 1 + max([spare, *(len(rule.conditions) for rule in written)])
        actions = max([1, *(len(rule.actions) for rule in written)])
        return Rules(
            new_records(arrays.RuleHead, slots),
            new_records(arrays.ConditionRow, (slots, conditions)),
            new_records(ActionRow, (slots, 2 * actions)),  # a crossover's child, until checked
            np.zeros((slots, conditions, member_words(self.schema)), np.int64),
        )

    def write_seen(self, plans: Sequence[Plan]) -> None:
        """Set how specificity is measured: by these plans' setting, and all that they have seen."""
        first = plans[0] if plans else Plan()
        self.tables.sensors[-1].measure = SPECIFICITIES.index(first.specificity)
        for name, column in self.sensors.items():
            if (domain := self.tables.sensors[column]).unbounded:
                ends = [end for plan in plans for end in plan.seen.get(name, ())]
                domain.span_low = min(ends, default=math.inf)
                domain.span_high = max(ends, default=-math.inf)

    def write_plan(self, rules: Rules, into: PlanHead, plan: Plan) -> None:
        """Fill a PLAN whose `first` slot is set. The rules still need to be measured."""
        into.count, into.ordered = len(plan.rules), plan.select == "first"
        write_settings(into, plan)
        rules.heads[into.first : into.first + into.count].view(np.uint8)[:] = 0
        for slot, rule in enumerate(plan.rules, into.first):
            self._write_rule(rules, slot, rule)

    def write_action(self, into: ActionRow, action: Action) -> None:
        into.name = self.actions[action.name]
        if self.tables.actions[into.name].kind == arrays.PATTERN:
            into.sensor, into.value, into.bits = NOTHING, 0, pattern_words(str(action.value))[0]
        else:
            into.sensor, into.value = self._number(action.value, self._action_values[action.name])
            into.bits = 0

    def _write_rule(self, rules: Rules, slot: int, rule: Rule) -> None:
        conditions = list(rule.conditions)
        tags = [i for i, c in enumerate(conditions) if c.sensor == INTERNAL and not c.negated]
        conditions.insert(TAG_SLOT, conditions.pop(tags[0]) if tags else _SAYS_NOTHING)
        rules.members[slot] = 0
        for place, condition in enumerate(conditions):
            rules.conditions[slot, place] = self._row(condition, rules.members[slot, place])

        for into, action in zip(rules.actions[slot], rule.actions, strict=False):
            self.write_action(into, action)

        head = rules.heads[slot]
        head.conditions, head.actions = len(conditions), len(rule.actions)
        head.message_bits, head.message_keep = pattern_words(rule.message or "0")
        head.strength, head.off, head.pinned = rule.strength, rule.off, rule.pinned and not rule.off
        head.locked = rule.locked or rule.pinned or rule.off

    def _row(self, condition: Condition, members: Array) -> Any:
        """Give a ConditionRow's fields, which are quicker to write at once. Fill in `members`."""
        sensor, arguments = self.sensors[condition.sensor], condition.arguments
        domain, names = self.tables.sensors[sensor], self._sensor_values.get(condition.sensor, {})
        kind, low_sensor, high_sensor, low, high = int(domain.kind), NOTHING, NOTHING, 0.0, 0.0
        care = bits = 0
        if not arguments:
            kind = arrays.MISSING
        elif kind >= arrays.PATTERN:
            bits = pattern_words(str(arguments[0]))[0]
            care = pattern_words(str(arguments[0]).replace("0", "1"))[0]
        elif kind == arrays.LIST:
            for value in set(arguments):
                toggle(members, names[value])
        else:
            low_sensor, low, care = self._bound(arguments[0], names)
            high_sensor, high, bits = self._bound(arguments[-1], names)
            if kind == arrays.TREE:
                high = self.tables.nodes[domain.first_node + int(low)].last
        return kind, condition.negated, sensor, low_sensor, high_sensor, low, high, care, bits

    def _bound(self, argument: Argument, names: Mapping[str, int]) -> tuple[int, float, int]:
        """A formula of params alone plays, bids and evolves as its number, and is only noted."""
        if isinstance(argument, Computed) and not sensors_in(argument):
            value = float(evaluate(argument, {}, self._params))
            if not math.isnan(value):
                return NOTHING, value, 1 + self._formulas[argument]
        return *self._number(argument, names), 0

    def _number(self, argument: Argument, names: Mapping[str, int]) -> tuple[int, float]:
        """Give the sensor or formula that an argument reads, if any, and its offset or value."""
        if isinstance(argument, Variable):
            return self.sensors[argument.sensor], argument.offset
        if isinstance(argument, Computed):
            return FIRST_FORMULA - self._formulas[argument], 0.0
        return NOTHING, names[argument] if isinstance(argument, str) else float(argument)
