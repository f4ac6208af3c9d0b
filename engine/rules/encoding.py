"""From schemas and plans to their array form."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from saga.engine.records import Array, new_records
from saga.engine.rules import arrays
from saga.engine.rules.arrays import (
    NOTHING,
    TAG_SLOT,
    WORD_BITS,
    ActionRow,
    ConditionRow,
    PlanHead,
    Rules,
    Tables,
)
from saga.engine.rules.bands import give_lanes
from saga.engine.rules.conditions.listed import toggle
from saga.engine.rules.plan import SPECIFICITIES, Action, Argument, Condition, Plan, Rule, Variable
from saga.engine.rules.schema import (
    INTERNAL,
    Identifier,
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


def _tree_nodes(tree: Tree) -> list[tuple[int, int, int]]:
    index = {name: node for node, name in enumerate(tree.values)}
    parents = {index[child]: index[n] for n, under in tree.children.items() for child in under}
    last = list(range(len(index)))
    leaves = [int(not tree.children.get(name)) for name in tree.values]
    for node in sorted(parents, reverse=True):
        last[parents[node]] = max(last[parents[node]], last[node])
        leaves[parents[node]] += leaves[node]
    return [(parents.get(node, NOTHING), last[node], leaves[node]) for node in range(len(index))]


def _finite_span(identifier: Numeric) -> tuple[float, float]:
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
            domain.span_low, domain.span_high = _finite_span(identifier)
        elif isinstance(identifier, Pattern):
            domain.count = identifier.bits
        else:
            domain.count = len(identifier.values) if isinstance(identifier, Tree | List) else 2
        if isinstance(identifier, Tree):
            domain.first_node = len(nodes)
            nodes += _tree_nodes(identifier)
    return domains


class Encoder:
    """Writes the plans of one schema into arrays."""

    def __init__(self, schema: Schema, bits: int) -> None:
        self.schema = schema
        sensors = [*schema.sensors, Pattern(INTERNAL, bits)]
        self.sensors = {sensor.name: index for index, sensor in enumerate(sensors)}
        self.actions = {action.name: index for index, action in enumerate(schema.actions)}
        self._sensor_values, self._action_values = (
            [{v: i for i, v in enumerate(getattr(each, "values", ()))} for each in identifiers]
            for identifiers in (sensors, schema.actions)
        )

        nodes: list[tuple[int, int, int]] = []
        domains = _domains(sensors, nodes), _domains(schema.actions, nodes)
        domains[0][-1].kind = arrays.MESSAGE
        give_lanes(domains[0])
        conflicts = np.array([schema.conflict(*pair) for pair in product(self.actions, repeat=2)])
        square = conflicts.reshape(len(self.actions), -1)
        self.tables = Tables._make((*domains, np.array(nodes, arrays.Node.dtype), square))

    def new_rules(self, slots: int, plans: Iterable[Plan], spare: int = 0) -> Rules:
        """Allocate slots wide enough for any rule of `plans`, and for `spare` tuples at least."""
        written = [rule for plan in plans for rule in plan.rules]
        conditions = 1 + max([spare, *(len(rule.conditions) for rule in written)])
        actions = max([1, *(len(rule.actions) for rule in written)])
        return Rules(
            new_records(arrays.RuleHead, slots),
            new_records(arrays.ConditionRow, (slots, conditions)),
            new_records(
                arrays.ActionRow, (slots, 2 * actions)
            ),  # a crossover's child, until checked
            np.zeros((slots, conditions, member_words(self.schema)), np.int64),
        )

    def write_seen(self, plans: Sequence[Plan]) -> None:
        """Set how specificity is measured: by these plans' setting, and all that they have seen."""
        first = plans[0] if plans else Plan()
        self.tables.sensors[-1].measure = SPECIFICITIES.index(first.specificity)
        for name, domain in zip(self.sensors, self.tables.sensors, strict=True):
            if domain.unbounded:
                ends = [end for plan in plans for end in plan.seen.get(name, ())]
                domain.span_low = min(ends, default=math.inf)
                domain.span_high = max(ends, default=-math.inf)

    def write_plan(self, rules: Rules, into: PlanHead, plan: Plan) -> None:
        """Fill a PLAN whose `first` slot is set. The rules still need to be measured."""
        into.count, into.ordered = len(plan.rules), plan.select == "first"
        write_settings(into, plan)
        for slot, rule in enumerate(plan.rules, into.first):
            self._write_rule(rules, slot, rule)

    def write_action(self, into: ActionRow, action: Action) -> None:
        into.name = self.actions[action.name]
        if self.tables.actions[into.name].kind == arrays.PATTERN:
            into.sensor, into.value, into.bits = NOTHING, 0, pattern_words(str(action.value))[0]
        else:
            into.sensor, into.value = self._number(action.value, self._action_values[into.name])
            into.bits = 0

    def _write_rule(self, rules: Rules, slot: int, rule: Rule) -> None:
        conditions = list(rule.conditions)
        tags = [i for i, c in enumerate(conditions) if c.sensor == INTERNAL and not c.negated]
        conditions.insert(TAG_SLOT, conditions.pop(tags[0]) if tags else _SAYS_NOTHING)
        for place, condition in enumerate(conditions):
            self._write_condition(
                rules.conditions[slot, place], rules.members[slot, place], condition
            )

        for into, action in zip(rules.actions[slot], rule.actions, strict=False):
            self.write_action(into, action)

        head = rules.heads[slot]
        head.conditions, head.actions = len(conditions), len(rule.actions)
        head.message_bits, head.message_keep = pattern_words(rule.message or "0")
        head.strength, head.off, head.pinned = rule.strength, rule.off, rule.pinned and not rule.off
        head.locked = rule.locked or rule.pinned or rule.off

    def _write_condition(self, into: ConditionRow, members: Array, condition: Condition) -> None:
        sensor, arguments = self.sensors[condition.sensor], condition.arguments
        domain, names = self.tables.sensors[sensor], self._sensor_values[sensor]
        into.kind, into.sensor, into.negated = domain.kind, sensor, condition.negated
        into.low_sensor = into.high_sensor = NOTHING
        if domain.kind >= arrays.PATTERN:
            into.bits = pattern_words(str(arguments[0]))[0]
            into.care = pattern_words(str(arguments[0]).replace("0", "1"))[0]
        elif domain.kind == arrays.LIST:
            for value in set(arguments):
                toggle(members, names[value])
        else:
            into.low_sensor, into.low = self._number(arguments[0], names)
            into.high_sensor, into.high = self._number(arguments[-1], names)
            if domain.kind == arrays.TREE:
                into.high = self.tables.nodes[domain.first_node + int(into.low)].last

    def _number(self, argument: Argument, names: Mapping[str, int]) -> tuple[int, float]:
        """Give the sensor that an argument reads, or NOTHING, and its offset or value."""
        if isinstance(argument, Variable):
            return self.sensors[argument.sensor], argument.offset
        return NOTHING, names[argument] if isinstance(argument, str) else float(argument)
