"""CONDITION_CHECK and ACTION_CHECK (thesis 5.3.2): trimming a rule put together from two."""

from saga.engine.dice import Dice, coin
from saga.engine.jit import kernel
from saga.engine.records import Array, assign
from saga.engine.rules.arrays import TAG_SLOT, Rules, drop_condition


@kernel
def _drop_a_repeat(rules: Rules, rule: int, dice: Dice) -> bool:
    for slot in range(TAG_SLOT + 1, rules.heads[rule].conditions):
        for earlier in range(TAG_SLOT + 1, slot):
            if rules.conditions[rule, earlier].sensor == rules.conditions[rule, slot].sensor:
                drop_condition(rules, rule, earlier if coin(dice) else slot)
                return True
    return False


@kernel
def _drop_a_conflict(rules: Rules, conflicts: Array, rule: int, dice: Dice) -> bool:
    head, actions = rules.heads[rule], rules.actions[rule]
    for slot in range(head.actions):
        for earlier in range(slot):
            if conflicts[actions[earlier].name, actions[slot].name]:
                head.actions -= 1
                assign(actions[earlier if coin(dice) else slot], actions[head.actions])
                return True
    return False


@kernel
def condition_check(rules: Rules, rule: int, dice: Dice) -> bool:
    """Keep one condition, at random, on each sensor. Say whether any went."""
    dropped = False
    while _drop_a_repeat(rules, rule, dice):
        dropped = True
    return dropped


@kernel
def action_check(rules: Rules, conflicts: Array, rule: int, dice: Dice) -> bool:
    """Keep one action, at random, of each group. Say whether any went."""
    dropped = False
    while _drop_a_conflict(rules, conflicts, rule, dice):
        dropped = True
    return dropped
