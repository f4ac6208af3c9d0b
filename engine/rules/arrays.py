"""The array form of schemas, rules and plans, which is all that kernels see."""

from typing import NamedTuple

from saga.engine.jit import by_reference, inlined, kernel
from saga.engine.records import Array, assign, layout

# Tuple types. MESSAGE is a pattern that is tested against the message list.
LINEAR, BOOLEAN, TREE, CYCLIC, LIST, PATTERN, MESSAGE = range(7)
SUM, TESTED, WHOLE = range(3)  # the ways of measuring specificity
NOTHING = -1  # in place of any index
TAG_SLOT = 0  # every rule's first condition is its Internal one, all # if it has none
WORD_BITS = 64

DOMAIN = layout(
    kind="i8",
    low="f8",
    high="f8",
    span_low="f8",  # what specificity is measured against: the domain, or else the range seen
    span_high="f8",
    count="i8",  # a list's values, a tree's nodes or a pattern's bits
    first_node="i8",
    whole="?",
    unbounded="?",
    order="?",
    may_be_missing="?",
    may_be_impossible="?",
    lane="i1",  # of a sensor: see bands.py
    measure="i1",  # of the message list alone: the plan's `specificity`, as SUM, TESTED or WHOLE
)

# A tree's nodes are numbered depth first, so those under a node run from it to its `last`.
NODE = layout(parent="i8", last="i8", leaves="i8")

# A sensor's value or a message. NaN is a missing value, a name is its index, and the bits of
# `wild` are a pattern's # symbols, which fit either bit.
READING = layout(value="f8", bits="i8", wild="i8")

# Linear, cyclic, boolean and tree conditions are intervals; a bound with a sensor is an offset.
CONDITION = layout(
    kind="i1",
    negated="?",
    sensor="i4",
    low_sensor="i4",
    high_sensor="i4",
    low="f8",
    high="f8",
    care="i8",  # a pattern's fixed places
    bits="i8",
)

ACTION = layout(name="i4", sensor="i4", value="f8", bits="i8")

# What happened to a rule or plan. An event that made a version of a rule also describes it.
EVENT = layout(
    episode="i8",
    identity="i8",
    born="i8",  # the episode in which this identity first appeared
    message_bits="i8",
    message_keep="i8",  # the message's # symbols
    founder="i4",  # the identity of the starting rule from which it descends
    before="i4",  # versions, which are rows of the stored events
    mate="i4",
    changes="i4",  # how many changes lead from `before` to this version
    plan="i4",
    move="i4",
    strength="f4",
    yardstick="f4",  # the figure against which the operator judged the rule
    conditions="i2",
    actions="i2",
    operator="u1",
    birth="u1",  # the operator that made this identity
)

# What is read of every rule on every move comes first, to share cache lines.
RULE = layout(
    failed_at="i8",  # the marks of the readings at which a condition has failed: see play/sieve.py
    care="i8",  # with `bits`, a copy of its tag condition
    bits="i8",
    tags_heard="i8",  # a bit for each of the sixteen tags that fit it
    lowest="u8",  # the bands of its intervals' ends: see bands.py
    highest="u8",
    held_at="i8",  # the marks at which all its other conditions have held
    specificity="f8",
    strength="f8",
    off="?",
    guarded="?",  # an action may be impossible, or takes its value from a sensor
    locked="?",
    pinned="?",
    conditions="i4",
    actions="i4",
    idle="?",  # a condition holds for its whole domain
    strayed="?",  # it has changed since it was at its best
    group="i2",  # its tag, as a number below GROUPS
    lead="i4",  # its place among the seed rules that may come before a pinned one
    message_bits="i8",
    message_keep="i8",
    digest="u8",  # equal for rules that say the same
    doing="u8",  # equal for rules with the same actions
    uses="i8",  # in this episode
    fires="i8",
    share="f8",  # specificity to the power of the constant of adaptation
    expected="f8",  # the mean of its payoffs
    variance="f8",
    best_strength="f8",
    version="i8",  # its latest stored version, `origin.changes` changes ago
    origin=EVENT,
)

# A plan is `count` slots from `first` on, and can grow to `room`.
PLAN = layout(
    first="i8",
    count="i8",
    room="i8",
    messages="i8",
    cycles="i8",
    wired="?",  # interface=messages
    ordered="?",  # select first
    totals="?",  # resolve=total
    has_pinned="?",
    form="f8",
)


@by_reference
class Tables(NamedTuple):
    """A schema. The last of `sensors` describes the message list."""

    sensors: Array  # DOMAIN
    actions: Array  # DOMAIN
    nodes: Array  # NODE
    conflicts: Array  # bool[action, action]


@by_reference
class Rules(NamedTuple):
    """Slots for rules, shared by all plans."""

    heads: Array  # RULE[rule]
    conditions: Array  # CONDITION[rule, slot]
    actions: Array  # ACTION[rule, slot]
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
