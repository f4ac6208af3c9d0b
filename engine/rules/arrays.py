"""The array form of schemas, rules and plans, which is all that kernels see."""

from typing import NamedTuple

import numpy as np

from saga.engine.jit import by_reference, inlined, kernel
from saga.engine.records import (
    Array,
    Float32,
    Grid,
    Int8,
    Int16,
    Int32,
    Record,
    Records,
    UInt8,
    assign,
)

# Tuple types. MESSAGE is a pattern that is tested against the message list. MISSING is no sensor's
# type, but that of a condition which says `is missing`.
LINEAR, BOOLEAN, TREE, CYCLIC, LIST, PATTERN, MESSAGE, MISSING = range(8)
SUM, TESTED, WHOLE = range(3)  # the ways of measuring specificity
NOTHING = -1  # in place of any index
TAG_SLOT = 0  # every rule's first condition is its Internal one, all # if it has none
WORD_BITS = 64


class Domain(Record):
    kind: int
    low: float
    high: float
    span_low: float  # what specificity is measured against: the domain, or else the range seen
    span_high: float
    count: int  # a list's values, a tree's nodes or a pattern's bits
    first_node: int
    whole: bool
    unbounded: bool
    order: bool
    may_be_missing: bool
    may_be_impossible: bool
    may_be_banned: bool  # of an action: some guard names it
    lane: Int8  # of a sensor: see bands.py
    measure: Int8  # of the message list alone: the plan's `specificity`, as SUM, TESTED or WHOLE


class Node(Record):
    """A tree's nodes are numbered depth first, so those under a node run from it to its `last`."""

    parent: int
    last: int
    leaves: int


class Reading(Record):
    """A sensor's value or a message. NaN is a missing value, a name is its index, and the bits of
    `wild` are a pattern's # symbols, which fit either bit.
    """

    value: float
    bits: int
    wild: int


class ConditionRow(Record):
    """All kinds but lists and patterns are intervals; a bound with a sensor is an offset.

    A `low_sensor` or `high_sensor` below NOTHING is a formula: see program.py. If a bound came
    from params alone, then `care` (low) or `bits` (high) is its formula's number plus one.
    """

    kind: Int8
    negated: bool
    sensor: Int32
    low_sensor: Int32
    high_sensor: Int32
    low: float
    high: float
    care: int  # a pattern's fixed places
    bits: int


class ActionRow(Record):
    name: Int32
    sensor: Int32
    value: float
    bits: int


class Event(Record):
    """What happened to a rule or plan. An event that made a version of a rule also describes it."""

    episode: int
    identity: int
    born: int  # the episode in which this identity first appeared
    message_bits: int
    message_keep: int  # the message's # symbols
    founder: Int32  # the identity of the starting rule from which it descends
    before: Int32  # versions, which are rows of the stored events
    mate: Int32
    changes: Int32  # how many changes lead from `before` to this version
    plan: Int32
    move: Int32
    strength: Float32
    yardstick: Float32  # the figure against which the operator judged the rule
    conditions: Int16
    actions: Int16
    operator: UInt8
    birth: UInt8  # the operator that made this identity


class RuleHead(Record):
    """What is read of every rule on every move comes first, to share cache lines."""

    failed_at: int  # the marks of the readings at which a condition has failed: see play/sieve.py
    care: int  # with `bits`, a copy of its tag condition
    bits: int
    tags_heard: int  # a bit for each of the sixteen tags that fit it
    lowest: np.uint64  # the bands of its intervals' ends: see bands.py
    highest: np.uint64
    held_at: int  # the marks at which all its other conditions have held
    specificity: float
    strength: float
    off: bool
    guarded: bool  # an action may be impossible or banned, or its value is worked out
    locked: bool
    pinned: bool
    conditions: Int32
    actions: Int32
    idle: bool  # a condition holds for its whole domain
    proven: bool  # its best strength was earned, and is not the one that it was born with
    strayed: bool  # it has changed since it was at its best
    group: Int16  # its tag, as a number below GROUPS
    lead: Int32  # its place among the seed rules that may come before a pinned one
    message_bits: int
    message_keep: int
    digest: np.uint64  # equal for rules that say the same
    doing: np.uint64  # equal for rules with the same actions
    uses: int  # in this episode
    fires: int
    share: float  # specificity to the power of the constant of adaptation
    expected: float  # the mean of its payoffs
    variance: float
    best_strength: float
    version: int  # its latest stored version, `origin.changes` changes ago
    origin: Event


class PlanHead(Record):
    """A plan is `count` slots from `first` on, and can grow to `room`."""

    first: int
    count: int
    room: int
    messages: int
    cycles: int
    wired: bool  # interface=messages
    ordered: bool  # select first
    totals: bool  # resolve=total
    has_pinned: bool
    form: float


@by_reference
class Tables(NamedTuple):
    """A schema. The last of `sensors` describes the message list."""

    sensors: Records[Domain]
    actions: Records[Domain]
    nodes: Records[Node]
    conflicts: Array  # bool[action, action]


@by_reference
class Rules(NamedTuple):
    """Slots for rules, shared by all plans."""

    heads: Records[RuleHead]  # [rule]
    conditions: Grid[ConditionRow]  # [rule, slot]
    actions: Grid[ActionRow]  # [rule, slot]
    members: Array  # int64[rule, slot, word]: a bit for each value of a list condition


@inlined
def copy_readings(into: Array, source: Array) -> None:
    for sensor in range(len(source)):
        assign(into[sensor], source[sensor])


@kernel
def copy_condition(rules: Rules, rule: int, slot: int, source: int, source_slot: int) -> None:
    assign(rules.conditions[rule, slot], rules.conditions[source, source_slot])
    for word in range(rules.members.shape[2]):
        rules.members[rule, slot, word] = rules.members[source, source_slot, word]


@kernel
def copy_rule(rules: Rules, rule: int, source: int) -> None:
    assign(rules.heads[rule], rules.heads[source])
    for slot in range(rules.heads[source].conditions):
        copy_condition(rules, rule, slot, source, slot)
    for slot in range(rules.heads[source].actions):
        assign(rules.actions[rule, slot], rules.actions[source, slot])


@kernel
def drop_condition(rules: Rules, rule: int, slot: int) -> None:
    """Remove a condition, keeping the order of the rest. The tag is cleared, never removed."""
    if slot == TAG_SLOT:
        rules.conditions[rule, slot].care = rules.conditions[rule, slot].bits = 0
        return
    rules.heads[rule].conditions -= 1
    for later in range(slot, rules.heads[rule].conditions):
        copy_condition(rules, rule, later, rule, later + 1)


@kernel
def find_condition(rules: Rules, rule: int, sensor: int) -> int:
    """Give the slot of a rule's first condition on a sensor, or NOTHING."""
    for slot in range(rules.heads[rule].conditions):
        if rules.conditions[rule, slot].sensor == sensor:
            return slot
    return NOTHING
