"""The operators that work on whole plans (thesis 5.5.3)."""

import numpy as np

from saga.engine.dice import Dice, below, blend, chance, coin, uniform
from saga.engine.history.events import Operator
from saga.engine.history.log import note_plan
from saga.engine.jit import kernel
from saga.engine.operators.workspace import (
    OperatorState,
    Workspace,
    move_rule,
    take_census,
    weakest,
)
from saga.engine.play.competition import rank
from saga.engine.play.game import Candidate
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import NOTHING, PlanHead, RuleHead, Rules


@kernel
def take_after(child: PlanHead, parent: PlanHead) -> None:
    """Empty a plan, and give it another's form and way of playing."""
    child.count, child.form, child.has_pinned = 0, parent.form, parent.has_pinned
    child.messages, child.ordered = parent.messages, parent.ordered


@kernel
def copy_plan(rules: Rules, operator_state: OperatorState, copy: PlanHead, plan: PlanHead) -> None:
    take_after(copy, plan)
    copy.count = plan.count
    for place in range(plan.count):
        move_rule(rules, operator_state, copy.first + place, plan.first + place)


@kernel
def _has(rules: Rules, plan: PlanHead, head: RuleHead, near: int) -> bool:
    """Say whether a plan has this very locked rule, or a twin of this other.

    Plans are much alike, so the search runs backwards from the rule's place in its own.
    """
    place = min(near, plan.count - 1)
    for _ in range(plan.count):
        own = rules.heads[plan.first + place]
        if own.digest == head.digest and (
            own.origin.identity == head.origin.identity if head.locked else not own.off
        ):
            return True
        place = (place or plan.count) - 1
    return False


@kernel
def _start_breeding(operator_state: OperatorState) -> None:
    for word in range(len(operator_state.handed_down)):
        operator_state.handed_down[word] = 0


@kernel
def _is_news(operator_state: OperatorState, child: PlanHead, head: RuleHead) -> bool:
    """Note that a child is offered a rule, and say whether it surely is the first like it."""
    code = blend(head.digest, child.first)
    word = (code >> np.uint64(6)) % np.uint64(len(operator_state.handed_down))
    before = operator_state.handed_down[word]
    operator_state.handed_down[word] |= np.uint64(1) << (code & np.uint64(63))
    return bool(operator_state.handed_down[word] != before)


@kernel
def _inherit(
    rules: Rules, operator_state: OperatorState, child: PlanHead, rule: int, near: int
) -> None:
    """Give a plan a rule that it lacks. `_is_news` must have been told of all that it has."""
    head = rules.heads[rule]
    if _is_news(operator_state, child, head) or not _has(rules, child, head, near):
        _add(rules, operator_state, child, rule)


@kernel
def _add(rules: Rules, operator_state: OperatorState, child: PlanHead, rule: int) -> None:
    """Only a locked rule can oust another from a full plan."""
    if child.count < child.room:
        move_rule(rules, operator_state, child.first + child.count, rule)
        child.count += 1
    elif rules.heads[rule].locked:
        move_rule(rules, operator_state, weakest(rules, child), rule)


@kernel
def inherit_locked(
    rules: Rules, operator_state: OperatorState, child: PlanHead, parent: PlanHead
) -> None:
    for place in range(parent.count):
        head = rules.heads[parent.first + place]
        if head.locked and not _has(rules, child, head, place):
            _add(rules, operator_state, child, parent.first + place)


@kernel
def cross_plans(
    rules: Rules,
    operator_state: OperatorState,
    parents: tuple[PlanHead, PlanHead],
    children: tuple[PlanHead, PlanHead],
    cut: int,
) -> None:
    """Cross two plans after `cut` rules, or rule by rule if `cut` is NOTHING."""
    shorter, swapped = min(parents[0].count, parents[1].count), False
    _start_breeding(operator_state)
    for side in range(2):
        take_after(children[side], parents[side])
    for place in range(max(parents[0].count, parents[1].count)):
        if cut != NOTHING:
            swapped = place >= cut
        elif place <= shorter:  # the longer parent's tail stays together
            swapped = coin(operator_state.dice)
        for side in range(2):
            if place < parents[side].count:
                _inherit(
                    rules,
                    operator_state,
                    children[side ^ swapped],
                    parents[side].first + place,
                    place,
                )
    for side in range(2):
        inherit_locked(rules, operator_state, children[side], parents[side])
        if operator_state.constraint:
            _keep_locked_in_order(rules, operator_state, children[side], parents[side])


@kernel
def _keep_locked_in_order(
    rules: Rules, operator_state: OperatorState, child: PlanHead, parent: PlanHead
) -> None:
    """Their order decides how they play. Every plan has them all, so they fill the same slots."""
    slot = int(child.first)
    for rule in range(parent.first, parent.first + parent.count):
        if rules.heads[rule].locked:
            while not rules.heads[slot].locked:
                slot += 1
            move_rule(rules, operator_state, slot, rule)
            slot += 1


@kernel
def _spin(plans: Records[PlanHead], lowest_payoff: float, dice: Dice) -> int:
    """Draw a plan by roulette on its form."""
    total = 0.0
    for plan in plans:
        total += plan.form - lowest_payoff
    if not total > 0:
        return below(dice, len(plans))
    ball = uniform(dice) * total
    for winner in range(len(plans)):
        ball -= plans[winner].form - lowest_payoff
        if ball < 0:
            return winner
    return len(plans) - 1


@kernel
def plan_crossover(
    workspace: Workspace,
    plans: Records[PlanHead],
    spare: Records[PlanHead],
    pool: Array,
    lowest_payoff: float,
    p_cross: float,
) -> None:
    """Replace `plans` by the next generation, which is built in `spare`."""
    rules, operator_state, count = workspace.game.rules, workspace.operator_state, len(plans)
    for place in range(count):
        pool[place] = _spin(plans, lowest_payoff, operator_state.dice)
        if plans[pool[place]].form > plans[pool[0]].form:  # the fittest goes first, uncrossed
            pool[0], pool[place] = pool[place], pool[0]

    place = 0
    while place < count:
        parent = plans[pool[place]]
        if 0 < place < count - 1 and chance(operator_state.dice, p_cross):
            mate = plans[pool[place + 1]]
            shorter = min(parent.count, mate.count)
            cut = (
                1 + below(operator_state.dice, shorter - 1)
                if shorter > 1 and coin(operator_state.dice)
                else NOTHING
            )
            cross_plans(
                rules, operator_state, (parent, mate), (spare[place], spare[place + 1]), cut
            )
            workspace.log.counters.plan = place
            note_plan(workspace.log, Operator.PLAN_CROSSOVER, parent.form, mate.form)
            place += 2
        else:
            copy_plan(rules, operator_state, spare[place], parent)
            place += 1
    for place in range(count):
        _replace(plans[place], spare[place])


@kernel
def _replace(plan: PlanHead, built: PlanHead) -> None:
    """Make `plan` the one just built, by trading slots with it."""
    take_after(plan, built)
    plan.first, built.first, plan.count = built.first, plan.first, built.count


@kernel
def elite_plan(
    workspace: Workspace, plans: Records[PlanHead], elite: PlanHead, ranking: Records[Candidate]
) -> None:
    """Replace the plan in worst form by the strongest rules of all. `ranking` is scratch space."""
    rules, operator_state = workspace.game.rules, workspace.operator_state
    census = take_census(rules, plans)
    high, worst, count = census.mean + census.deviation, 0, 0
    for number in range(len(plans)):
        plan = plans[number]
        worst = number if plan.form < plans[worst].form else worst
        for rule in range(plan.first, plan.first + plan.count):
            if rules.heads[rule].strength > high and not rules.heads[rule].locked:
                ranking[count].rule, ranking[count].bid = rule, rules.heads[rule].strength
                count += 1
    if not count:
        return
    rank(ranking, count)
    take_after(elite, plans[worst])
    inherit_locked(rules, operator_state, elite, plans[worst])
    _start_breeding(operator_state)
    for head in rules.heads[elite.first :][: elite.count]:
        _is_news(operator_state, elite, head)
    for place in range(count):
        if elite.count < elite.room:
            _inherit(rules, operator_state, elite, ranking[place].rule, elite.count)
    _replace(plans[worst], elite)
    workspace.log.counters.plan = worst
    note_plan(workspace.log, Operator.ELITE_PLAN, elite.form, high)
