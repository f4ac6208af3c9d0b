"""The operators that follow every episode, whatever its outcome (thesis 5.4.4.2 c)."""

from saga.engine.bits import bit
from saga.engine.history.events import Operator
from saga.engine.history.log import note_rule
from saga.engine.jit import inlined, kernel
from saga.engine.operators.parameters import Parameters
from saga.engine.operators.workspace import Workspace, move_rule, revise, start_draft
from saga.engine.play.game import Game
from saga.engine.rules.arrays import (
    BOOLEAN,
    NOTHING,
    TAG_SLOT,
    WORD_BITS,
    PlanHead,
    RuleHead,
    Rules,
    drop_condition,
    find_condition,
)
from saga.engine.rules.measures import is_idle


@inlined
def _is_spent(head: RuleHead, threshold: float) -> bool:
    return bool(head.strength < threshold and not head.locked)


@kernel
def delete(workspace: Workspace, plan: PlanHead, parameters: Parameters) -> None:
    rules, end = workspace.game.rules, plan.first + plan.count
    threshold = parameters.deletion_threshold
    gap = end
    for rule in range(end - 1, plan.first - 1, -1):
        if _is_spent(rules.heads[rule], threshold):
            note_rule(workspace.log, rules.heads[rule], Operator.DELETE, threshold)
            gap = rule
    for rule in range(gap, end):
        if not _is_spent(rules.heads[rule], threshold):
            move_rule(rules, workspace.operator_state, gap, rule)
            gap += 1
    plan.count = gap - plan.first


@kernel
def garbage_collector(workspace: Workspace, plan: PlanHead, parameters: Parameters) -> None:
    """Remove the conditions that hold for every value."""
    rules = workspace.game.rules
    for rule in range(plan.first, plan.first + plan.count):
        if rules.heads[rule].idle and not rules.heads[rule].locked:
            draft = start_draft(workspace, rule)
            for slot in range(rules.heads[draft].conditions - 1, TAG_SLOT, -1):
                if is_idle(rules, workspace.game.tables, draft, slot):
                    drop_condition(rules, draft, slot)
            strayed = rules.heads[rule].strayed
            revise(workspace, rule, Operator.GARBAGE_COLLECTOR, 0.0)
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
def _truths_wanted(game: Game, rule: int) -> tuple[int, int]:
    """Give the booleans that a rule wants true and false, as bits that its actions move along."""
    rules, offset, true, false = game.rules, 0, 0, 0
    for slot in range(rules.heads[rule].actions):
        offset += int(rules.actions[rule, slot].name) * len(game.board.readings)
    for slot in range(rules.heads[rule].conditions):
        condition = rules.conditions[rule, slot]
        if condition.kind == BOOLEAN:
            place = bit((offset + int(condition.sensor)) % WORD_BITS)
            if (condition.low != 0) != condition.negated:
                true |= place
            else:
                false |= place
    return true, false


@kernel
def inductive_resolution(workspace: Workspace, plan: PlanHead, mean: float) -> None:
    """Drop a boolean on which two strong rules with the same actions disagree."""
    rules, all_true, all_false = workspace.game.rules, 0, 0
    for one in range(plan.first, plan.first + plan.count):
        if rules.heads[one].strength <= mean or rules.heads[one].off:
            continue
        true, false = _truths_wanted(workspace.game, one)
        may_have_a_mate = true & all_false | false & all_true
        all_true, all_false = all_true | true, all_false | false
        if not may_have_a_mate:
            continue
        for other in range(plan.first, one):
            head = rules.heads[other]
            if head.strength <= mean or head.off or head.doing != rules.heads[one].doing:
                continue
            sensor = _opposed_sensor(rules, one, other)
            if sensor != NOTHING:
                for rule, mate in ((one, head.version), (other, rules.heads[one].version)):
                    draft = start_draft(workspace, rule)
                    rules.heads[draft].origin.mate = mate
                    drop_condition(rules, draft, find_condition(rules, draft, sensor))
                    revise(workspace, rule, Operator.INDUCTIVE_RESOLUTION, mean)
                return
