"""The operators that follow every episode, whatever its outcome (thesis 5.4.4.2 c)."""

from saga.engine.jit import kernel
from saga.engine.operators.nursery import Nursery, remove_rule, revise, start_draft
from saga.engine.records import Record
from saga.engine.rules.arrays import (
    BOOLEAN,
    NOTHING,
    TAG_SLOT,
    Rules,
    drop_condition,
    find_condition,
)
from saga.engine.rules.measures import is_idle
from saga.engine.runs.events import Operator
from saga.engine.runs.log import note_rule


@kernel
def delete(nursery: Nursery, plan: Record, threshold: float) -> None:
    rules = nursery.game.rules
    for rule in range(plan.first + plan.count - 1, plan.first - 1, -1):
        if rules.heads[rule].strength < threshold and not rules.heads[rule].locked:
            note_rule(nursery.log, rules.heads[rule], Operator.DELETE, threshold)
            remove_rule(rules, nursery.desk, plan, rule)


@kernel
def garbage_collector(nursery: Nursery, plan: Record) -> None:
    """Remove the conditions that hold for every value."""
    rules = nursery.game.rules
    for rule in range(plan.first, plan.first + plan.count):
        if rules.heads[rule].idle and not rules.heads[rule].locked:
            draft = start_draft(nursery, rule)
            for slot in range(rules.heads[draft].conditions - 1, TAG_SLOT, -1):
                if is_idle(rules, nursery.game.tables, draft, slot):
                    drop_condition(rules, draft, slot)
            strayed = rules.heads[rule].strayed
            revise(nursery, rule, Operator.GARBAGE_COLLECTOR, 0.0)
            rules.heads[rule].strayed = strayed  # it plays as before, so there is nothing to repair


@kernel
def _opposed_sensor(rules: Rules, one: int, other: int) -> int:
    """Give a boolean sensor that one rule wants true and the other false, or NOTHING."""
    for slot in range(rules.heads[one].conditions):
        own = rules.conditions[one, slot]
        facing = find_condition(rules, other, int(own.sensor)) if own.kind == BOOLEAN else NOTHING
        if facing != NOTHING:
            theirs = rules.conditions[other, facing]
            if (own.low == theirs.low) != (own.negated == theirs.negated):
                return int(own.sensor)
    return NOTHING


@kernel
def inductive_resolution(nursery: Nursery, plan: Record, mean: float) -> None:
    """Drop a boolean on which two strong rules with the same actions disagree."""
    rules = nursery.game.rules
    for one in range(plan.first, plan.first + plan.count):
        if rules.heads[one].strength <= mean or rules.heads[one].off:
            continue
        for other in range(plan.first, one):
            head = rules.heads[other]
            if head.strength <= mean or head.off or head.doing != rules.heads[one].doing:
                continue
            sensor = _opposed_sensor(rules, one, other)
            if sensor != NOTHING:
                for rule, mate in ((one, head.version), (other, rules.heads[one].version)):
                    draft = start_draft(nursery, rule)
                    rules.heads[draft].origin.mate = mate
                    drop_condition(rules, draft, find_condition(rules, draft, sensor))
                    revise(nursery, rule, Operator.INDUCTIVE_RESOLUTION, mean)
                return
