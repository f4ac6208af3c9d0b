"""What follows from a rule's text: its specificity, its digest and a few flags."""

import math

import numpy as np

from saga.engine.dice import blend
from saga.engine.jit import inlined, kernel
from saga.engine.records import Records
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    MESSAGE,
    NOTHING,
    PATTERN,
    SUM,
    TAG_SLOT,
    WHOLE,
    ActionRow,
    ConditionRow,
    PlanHead,
    Reading,
    RuleHead,
    Rules,
    Tables,
)
from saga.engine.rules.bands import measure_bands
from saga.engine.rules.conditions.term import term_at
from saga.engine.rules.plan import TAG_BITS

# A rule with no specificity or strength would bid nothing, and could never be told from another.
LEAST_SPECIFICITY = LEAST_STRENGTH = 1e-6
_STEPS = 1e9
TAGS, GROUPS = 2**TAG_BITS, 3**TAG_BITS  # in a message, and in a pattern, which may have #
_TAGS_WITH_1 = tuple(sum(1 << tag for tag in range(TAGS) if tag >> n & 1) for n in range(TAG_BITS))
SOURCE_BITS = 2  # in thesis 3.3.3, these say whether a message is from the environment


@kernel
def _blend_number(digest: np.uint64, number: float) -> np.uint64:
    return blend(digest, int(np.float64(number + 0.0).view(np.int64)))


@kernel
def action_digest(action: ActionRow) -> np.uint64:
    digest = blend(blend(blend(np.uint64(0), action.name), action.sensor), action.bits)
    return _blend_number(digest, action.value)


@kernel
def condition_digest(rules: Rules, rule: int, slot: int) -> np.uint64:
    condition = rules.conditions[rule, slot]
    digest = blend(np.uint64(condition.negated), condition.sensor)
    digest = blend(blend(digest, condition.low_sensor), condition.high_sensor)
    digest = _blend_number(_blend_number(digest, condition.low), condition.high)
    for word in rules.members[rule, slot]:
        digest = blend(digest, word)
    return blend(blend(digest, condition.care), condition.bits)


@kernel
def sensor_conditions(head: RuleHead) -> int:
    """Count a rule's conditions as the thesis does, without the tag."""
    return int(head.conditions) - 1


@kernel
def is_idle(rules: Rules, tables: Tables, rule: int, slot: int) -> bool:
    """Say whether a condition other than the tag holds whatever its sensor reads."""
    term = term_at(rules, tables, rule, slot)
    if slot == TAG_SLOT or term.condition.negated or term.domain.may_be_missing:
        return False
    return conditions.holds_everything(term)


@inlined
def tag_shift(tables: Tables) -> int:
    """Count the bits of a message that come after its tag."""
    return max(int(tables.sensors[-1].count) - TAG_BITS, 0)


@inlined
def _copy_tag(head: RuleHead, tag: ConditionRow, shift: int) -> None:
    head.care, head.bits, head.tags_heard, head.group = tag.care, tag.bits, (1 << TAGS) - 1, 0
    for place in range(TAG_BITS):
        is_fixed, is_1 = tag.care >> shift + place & 1, tag.bits >> shift + place & 1
        head.group = 3 * head.group + is_fixed + is_1
        if is_fixed:
            head.tags_heard &= _TAGS_WITH_1[place] if is_1 else ~_TAGS_WITH_1[place]


@kernel
def _share_of_fixed_bits(rules: Rules, tables: Tables, rule: int) -> float:
    """Measure specificity as thesis 3.3.3 does, with all sensors as one message from outside.

    A sensor that is not a pattern is one bit of it.
    """
    fixed, senses, listens = 0.0, False, False
    for slot in range(rules.heads[rule].conditions):
        term = term_at(rules, tables, rule, slot)
        own, is_pattern = conditions.specificity(term), term.domain.kind >= PATTERN
        fixed += own * term.domain.count if is_pattern else own > 0
        tests = own > 0 or (is_pattern and term.condition.negated)
        listens |= tests and term.domain.kind == MESSAGE
        senses |= tests and term.domain.kind != MESSAGE
    is_whole, length = tables.sensors[-1].measure == WHOLE, 0
    if senses or is_whole or not listens:
        fixed, length = fixed + SOURCE_BITS, SOURCE_BITS
        for domain in tables.sensors[:-1]:
            length += domain.count if domain.kind == PATTERN else 1
    if listens or is_whole:
        fixed, length = fixed + SOURCE_BITS, length + SOURCE_BITS + tables.sensors[-1].count
    return fixed / length


@kernel
def specificity_of(rules: Rules, tables: Tables, rule: int) -> float:
    total = 0.0
    if tables.sensors[-1].measure == SUM:
        for slot in range(rules.heads[rule].conditions):
            total += conditions.specificity(term_at(rules, tables, rule, slot))
    else:
        total = _share_of_fixed_bits(rules, tables, rule)
    # Rounding lets equal sums tie, in whatever order they were added up.
    return max(math.floor(total * _STEPS + 0.5) / _STEPS, LEAST_SPECIFICITY)


@kernel
def measure(rules: Rules, tables: Tables, rule: int) -> None:
    """Bring a rule's head up to date with its conditions and actions."""
    head = rules.heads[rule]
    _copy_tag(head, rules.conditions[rule, TAG_SLOT], tag_shift(tables))
    head.failed_at, head.held_at = 0, -1 if measure_bands(rules, tables, rule) else 0
    head.doing = np.uint64(0)
    for slot in range(head.actions):
        head.doing ^= action_digest(rules.actions[rule, slot])
    head.digest = blend(blend(head.doing, head.message_bits), head.message_keep)
    head.idle = head.guarded = False
    for slot in range(head.conditions):
        head.digest += condition_digest(rules, rule, slot)
        head.idle |= is_idle(rules, tables, rule, slot)
    head.specificity = specificity_of(rules, tables, rule)
    for slot in range(head.actions):
        action = rules.actions[rule, slot]
        domain = tables.actions[action.name]
        head.guarded |= action.sensor != NOTHING or domain.may_be_impossible or domain.may_be_banned


@kernel
def measure_plan(rules: Rules, tables: Tables, plan: PlanHead) -> None:
    for rule in range(plan.first, plan.first + plan.count):
        measure(rules, tables, rule)


@kernel
def blank_condition(rules: Rules, tables: Tables, rule: int, sensor: int) -> int:
    """Append a condition on a sensor for the caller to fill in. Give its slot, if there is room."""
    slot = int(rules.heads[rule].conditions)
    if slot == rules.conditions.shape[1]:
        return NOTHING
    rules.heads[rule].conditions += 1
    condition = rules.conditions[rule, slot]
    condition.kind, condition.sensor, condition.negated = tables.sensors[sensor].kind, sensor, False
    condition.low_sensor = condition.high_sensor = NOTHING
    condition.low = condition.high = condition.care = condition.bits = 0
    for word in range(rules.members.shape[2]):
        rules.members[rule, slot, word] = 0
    return slot


@kernel
def blank_rule(rules: Rules, tables: Tables, rule: int) -> None:
    """Make a rule say nothing: no test, no action, and a message of all 0."""
    head = rules.heads[rule]
    head.conditions = head.actions = head.message_bits = head.message_keep = 0
    blank_condition(rules, tables, rule, len(tables.sensors) - 1)


@kernel
def widen_spans(tables: Tables, readings: Records[Reading]) -> bool:
    """Take in the readings of unbounded sensors, and say whether any was new."""
    grew = False
    for sensor in range(len(readings)):
        domain, value = tables.sensors[sensor], readings[sensor].value
        seen = domain.span_low <= value <= domain.span_high
        if domain.unbounded and math.isfinite(value) and not seen:
            domain.span_low = min(domain.span_low, value)
            domain.span_high = max(domain.span_high, value)
            grew = True
    return grew


@kernel
def size_of(rules: Rules, plan: PlanHead) -> tuple[int, int]:
    """Give a plan's rules, and then the conditions and messages that they have to spell out."""
    tuples = 0
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        tuples += sensor_conditions(head) + int(rules.conditions[rule, TAG_SLOT].care != 0)
        tuples += int(head.message_bits != 0 or head.message_keep != 0)
    return int(plan.count), tuples
