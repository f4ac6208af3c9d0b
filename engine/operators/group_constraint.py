"""Keeping every new or changed rule in the one group that a seed's `evolve=` names.

The group is known by its first rule, a copy of which lies in a spare slot.
"""

from saga.engine.bits import all_bits
from saga.engine.jit import kernel
from saga.engine.records import assign
from saga.engine.rules.arrays import CYCLIC, LINEAR, NOTHING, PATTERN, TAG_SLOT, Rules, Tables
from saga.engine.rules.grouping import MOST_NAMED_BITS, TEXT_GROUPINGS
from saga.engine.rules.plan import TAG_BITS

MODEL_SLOT = 2  # after the draft
# The operator state's `constraint` is 0 if there is none.
CONSTRAINT_CODES = {by: code for code, by in enumerate(TEXT_GROUPINGS, 1)}
_BY_TAG, _BY_GROUP = CONSTRAINT_CODES["tag"], CONSTRAINT_CODES["group"]


@kernel
def keep_in_group(rules: Rules, tables: Tables, draft: int, constraint: int) -> None:
    """Give the draft whatever it lacks to be one of the group."""
    model = draft + MODEL_SLOT
    head = rules.heads[draft]
    if constraint == _BY_TAG:
        own, wanted = rules.conditions[draft, TAG_SLOT], rules.conditions[model, TAG_SLOT]
        rest = all_bits(max(tables.sensors[-1].count - TAG_BITS, 0))
        own.care = own.care & rest | wanted.care & ~rest
        own.bits = own.bits & rest | wanted.bits & ~rest
    elif constraint == _BY_GROUP:
        # A rule has its founder's `group=`, and every rule outside the group is locked.
        if head.locked or head.origin.founder == NOTHING:
            head.origin.founder = rules.heads[model].origin.founder
    elif not _acts_alike(rules, tables, draft, model):
        head.actions = rules.heads[model].actions
        for slot in range(head.actions):
            assign(rules.actions[draft, slot], rules.actions[model, slot])


@kernel
def _acts_alike(rules: Rules, tables: Tables, rule: int, model: int) -> bool:
    matched = 0
    for wanted in rules.actions[model, : rules.heads[model].actions]:
        domain = tables.actions[wanted.name]
        is_long = domain.kind == PATTERN and domain.count > MOST_NAMED_BITS
        any_value = is_long or domain.kind in (LINEAR, CYCLIC)
        for own in rules.actions[rule, : rules.heads[rule].actions]:
            same_value = own.value == wanted.value and own.bits == wanted.bits
            matched += own.name == wanted.name and (any_value or same_value)
    return bool(matched == rules.heads[rule].actions == rules.heads[model].actions)
