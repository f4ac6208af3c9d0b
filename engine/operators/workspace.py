"""Where operators work. Each copies a rule to the draft, changes that, and has it adopted as a
new rule or put in place of the old one. Locks, identities and the log are all kept here."""

import math
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from saga.engine.dice import Dice
from saga.engine.history.events import OPERATORS, Operator
from saga.engine.history.log import Log, note_rule, note_version
from saga.engine.jit import by_reference, inlined, kernel, lending
from saga.engine.operators.group_constraint import keep_in_group
from saga.engine.play.game import Game
from saga.engine.play.sum_tree import weigh_again
from saga.engine.records import Array, Record
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    MESSAGE,
    NOTHING,
    TAG_SLOT,
    PlanHead,
    RuleHead,
    Rules,
    copy_condition,
    copy_rule,
    drop_condition,
)
from saga.engine.rules.conditions.term import Term, term_at
from saga.engine.rules.measures import blank_rule, measure

SPARE_SLOTS = 3  # the draft, one after it to hold a rule for a moment, and the constraint's model


class OperatorState(Record):
    dice: Dice
    draft: int
    memory: int  # a rule's best version lies this many slots after it
    identities: int
    constraint: int  # one of CONSTRAINT_CODES, if a single group evolves
    first_member: int  # the slot in which that group's first rule began
    enabled: Annotated[Array, ("u1", (len(OPERATORS),))]
    handed_down: Annotated[Array, ("u8", (1024,))]  # a Bloom filter of the rules being bred


@by_reference
class Workspace(NamedTuple):
    game: Game
    log: Log
    operator_state: OperatorState


class Census(NamedTuple):
    """The rules of some plans, in figures. Conditions are counted without the tag."""

    total: float
    mean: float
    deviation: float
    conditions: float


@inlined
def enabled(operator_state: OperatorState, operator: Operator) -> bool:
    return bool(operator_state.enabled[operator.value])


@lending
def term(workspace: Workspace, rule: int, slot: int) -> Term:
    return term_at(workspace.game.rules, workspace.game.tables, rule, slot)


@inlined
def take_census(rules: Rules, plans: Iterable[PlanHead]) -> Census:
    count, total, squares, tests = 0, 0.0, 0.0, 0
    for plan in plans:
        for head in rules.heads[plan.first :][: plan.count]:
            if not head.off:
                count += 1
                total += head.strength
                squares += head.strength * head.strength
                tests += head.conditions - 1
    count = max(count, 1)
    mean = total / count
    return Census(total, mean, math.sqrt(max(squares / count - mean * mean, 0.0)), tests / count)


@kernel
def move_rule(rules: Rules, operator_state: OperatorState, rule: int, source: int) -> None:
    """Copy a rule together with its best version."""
    copy_rule(rules, rule, source)
    if rules.heads[source].strayed:
        copy_rule(rules, rule + operator_state.memory, source + operator_state.memory)


@kernel
def remove_rule(rules: Rules, operator_state: OperatorState, plan: PlanHead, rule: int) -> None:
    plan.count -= 1
    for slot in range(rule, plan.first + plan.count):
        move_rule(rules, operator_state, slot, slot + 1)


@kernel
def shift_rule(rules: Rules, operator_state: OperatorState, rule: int, place: int) -> None:
    """Move a rule to another slot of its plan. Those between move along by one."""
    way = 1 if place > rule else -1
    move_rule(rules, operator_state, operator_state.draft + 1, rule)
    for slot in range(rule, place, way):
        move_rule(rules, operator_state, slot, slot + way)
    move_rule(rules, operator_state, place, operator_state.draft + 1)


@inlined
def start_draft(workspace: Workspace, rule: int) -> int:
    draft = int(workspace.operator_state.draft)
    copy_rule(workspace.game.rules, draft, rule)
    workspace.game.rules.heads[draft].origin.mate = NOTHING
    return draft


@kernel
def start_orphan(workspace: Workspace, strength: float) -> int:
    """Draft a rule that has no parent, and as yet says nothing."""
    draft = int(workspace.operator_state.draft)
    blank_rule(workspace.game.rules, workspace.game.tables, draft)
    head = workspace.game.rules.heads[draft]
    head.version = head.origin.founder = head.origin.mate = NOTHING
    head.strength = head.expected = strength
    head.off, head.variance, head.origin.changes = False, 0.0, 0
    return draft


@kernel
def fold_last_condition(workspace: Workspace, rule: int) -> None:
    """Let an earlier condition on the same sensor say what the last one adds, if it can."""
    rules = workspace.game.rules
    last = int(rules.heads[rule].conditions) - 1
    for slot in range(TAG_SLOT + 1, last):
        same_sensor = rules.conditions[rule, slot].sensor == rules.conditions[rule, last].sensor
        if same_sensor and conditions.meet(
            term(workspace, rule, slot), term(workspace, rule, last)
        ):
            drop_condition(rules, rule, last)
            return


@kernel
def weakest(rules: Rules, plan: PlanHead) -> int:
    """Give the weakest rule that is not locked, or NOTHING."""
    found, least = NOTHING, math.inf
    for rule in range(plan.first, plan.first + plan.count):
        if rules.heads[rule].strength < least and not rules.heads[rule].locked:
            found, least = rule, rules.heads[rule].strength
    return found


@kernel
def has_twin(rules: Rules, plan: PlanHead, rule: int) -> bool:
    """Say whether a plan has a rule in play that says the same as this one."""
    digest = rules.heads[rule].digest
    for head in rules.heads[plan.first :][: plan.count]:
        if head.digest == digest and not head.off:
            return True
    return False


@kernel
def give_identity(
    operator_state: OperatorState, head: RuleHead, operator: Operator, episode: int
) -> None:
    """Give a rule an identity of its own, and no past."""
    head.origin.identity, head.origin.born = operator_state.identities, episode
    head.origin.birth = operator.value
    operator_state.identities += 1
    head.uses = head.fires = 0
    head.strayed = head.proven = False
    head.best_strength = head.strength


@kernel
def finish_draft(workspace: Workspace) -> None:
    rules, draft = workspace.game.rules, int(workspace.operator_state.draft)
    # Written as text, the first Internal that tests anything is the tag, so make it so here.
    for slot in range(rules.heads[draft].conditions - 1, TAG_SLOT, -1):
        condition = rules.conditions[draft, slot]
        tagless = not rules.conditions[draft, TAG_SLOT].care
        if tagless and condition.kind == MESSAGE and not condition.negated:
            copy_condition(rules, draft, TAG_SLOT, draft, slot)
            drop_condition(rules, draft, slot)
    if workspace.operator_state.constraint:
        keep_in_group(rules, workspace.game.tables, draft, workspace.operator_state.constraint)
    measure(rules, workspace.game.tables, draft)
    head = rules.heads[draft]
    head.locked = head.pinned = False
    head.lead = NOTHING


@kernel
def install(workspace: Workspace, rule: int, operator: Operator, yardstick: float) -> None:
    """Put the finished draft into a slot, as a new rule."""
    rules, log = workspace.game.rules, workspace.log
    copy_rule(rules, rule, int(workspace.operator_state.draft))
    give_identity(workspace.operator_state, rules.heads[rule], operator, log.counters.now)
    weigh_again(workspace.game, rule)
    note_version(log, rules, rule, operator, rules.heads[rule].strength, yardstick)


@kernel
def adopt(
    workspace: Workspace, plan: PlanHead, operator: Operator, yardstick: float, ousted: int
) -> int:
    """Add the draft to a plan as a new rule, unless it has a twin. Give its slot, or NOTHING.

    It replaces `ousted` if that is a rule that may go, or else the weakest if the plan is full.
    """
    rules, draft, log = workspace.game.rules, int(workspace.operator_state.draft), workspace.log
    finish_draft(workspace)
    if has_twin(rules, plan, draft):
        return NOTHING
    if ousted == NOTHING or rules.heads[ousted].locked:
        ousted = NOTHING if plan.count < plan.room else weakest(rules, plan)
    if ousted != NOTHING:
        note_rule(log, rules.heads[ousted], Operator.REPLACED, 0.0)
        rule = ousted
    elif plan.count < plan.room:
        rule = plan.first + plan.count
        plan.count += 1
    else:
        return NOTHING
    install(workspace, rule, operator, yardstick)
    return rule


@kernel
def revise(workspace: Workspace, rule: int, operator: Operator, yardstick: float) -> None:
    """Put the draft in place of the rule that it was copied from, unless that is locked."""
    rules, operator_state = workspace.game.rules, workspace.operator_state
    head = rules.heads[rule]
    finish_draft(workspace)
    if head.locked or head.digest == rules.heads[operator_state.draft].digest:
        return
    if not head.strayed:
        copy_rule(rules, rule + operator_state.memory, rule)
    copy_rule(rules, rule, int(operator_state.draft))
    head.strayed = True
    weigh_again(workspace.game, rule)
    note_version(workspace.log, rules, rule, operator, head.strength, yardstick)
