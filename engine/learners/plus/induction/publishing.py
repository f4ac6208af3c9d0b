"""Writing the working list out as a plan, and making that the champion."""

from saga.engine.bits import count_bits
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE, CHAMPION, CHILD, change, promote, slot_of
from saga.engine.learners.plus.induction.features import add_condition
from saga.engine.learners.plus.induction.fitting.clauses import all_cases, test_at
from saga.engine.learners.plus.induction.fitting.experience import errors_of
from saga.engine.learners.plus.induction.fitting.lists import copy_list
from saga.engine.learners.plus.induction.fitting.state import PROMOTED, WORKING, Learned
from saga.engine.learners.plus.induction.state import Induction
from saga.engine.operators.plan_level import take_after
from saga.engine.operators.workspace import (
    adopt,
    finish_draft,
    fold_last_condition,
    move_rule,
    start_draft,
    start_orphan,
)
from saga.engine.play.tally import clear
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING, TAG_SLOT
from saga.engine.rules.plan import DEFAULT_STRENGTH


@kernel
def write_rule(induction: Induction, rule: Learned, draft: int) -> None:
    """Give a draft a rule's answer, and its tests in the order of their sensors."""
    game, clause, last = induction.workspace.game, rule.clause, NOTHING
    game.rules.heads[draft].conditions, game.rules.heads[draft].actions = TAG_SLOT + 1, 1
    assign(game.rules.actions[draft, 0], induction.answers[rule.answer])
    for _ in range(clause.count):
        least, following = len(induction.features.sources), 0
        for place in range(clause.count):
            if last < test_at(clause, place).feature < least:
                least, following = test_at(clause, place).feature, place
        test, last = test_at(clause, following), least
        add_condition(game, induction.features, induction.fit.experience, draft, test)
        fold_last_condition(induction.workspace, draft)


@kernel
def _change_between(induction: Induction, slot: int, draft: int) -> Operator:
    heads, memory = induction.workspace.game.rules.heads, induction.workspace.operator_state.memory
    old, new = heads[slot], heads[draft]
    if old.strayed and heads[slot + memory].digest == new.digest:
        return Operator.REPAIR
    if old.doing != new.doing:
        return Operator.ACTION_CHANGE
    if old.conditions == new.conditions:
        return Operator.CONDITION_CHANGE
    is_longer = new.conditions > old.conditions
    return Operator.CONDITION_ADDING if is_longer else Operator.CONDITION_DROPPING


@kernel
def _append(induction: Induction, rule: Learned) -> int:
    """Add a rule to CHILD: the champion's own, brought up to date, or else a new one."""
    workspace, game = induction.workspace, induction.workspace.game
    child, held = game.plans[CHILD], slot_of(game.rules, game.plans[CHAMPION], rule.identity)
    if rule.written and held == NOTHING:
        held = game.plans[BASE].first + test_at(rule.clause, 0).feature
    if held == NOTHING:
        write_rule(induction, rule, start_orphan(workspace, DEFAULT_STRENGTH))
        return adopt(workspace, child, Operator.NEW_RULE, 0.0, NOTHING)
    slot, child.count = child.first + child.count, child.count + 1
    move_rule(game.rules, workspace.operator_state, slot, held)
    if not rule.written:
        draft = start_draft(workspace, slot)
        write_rule(induction, rule, draft)
        finish_draft(workspace)
        if game.rules.heads[draft].digest != game.rules.heads[slot].digest:
            change(
                workspace, induction.champion_state, slot, _change_between(induction, slot, draft)
            )
    return slot


@kernel
def _weigh(induction: Induction, place: int) -> tuple[int, float]:
    """Count the cases that a rule is the first to match, and the errors that it saves in them."""
    fit, tally = induction.fit, induction.tally
    experience, rules, covers = fit.experience, fit.lists[WORKING], fit.scratch.covers
    answer, count, saved = rules[place].answer, 0, 0.0
    for word in range(experience.extent.words):
        decided = fit.scratch.left[word] & covers[place, word]
        fit.scratch.left[word] ^= decided
        count += count_bits(decided)
        tally.wins += count_bits(decided & induction.outcomes.won[answer, word])
        own = errors_of(experience, answer, word, decided)
        tally.payoff -= own * experience.extent.unit
        for later in range(place + 1, fit.lengths[WORKING] if decided else 0):
            saved += errors_of(experience, rules[later].answer, word, decided & covers[later, word])
            decided &= ~covers[later, word]
        saved += errors_of(experience, fit.state.answers, word, decided) - own
    return count, saved


@kernel
def _write_child(induction: Induction) -> None:
    """Make CHILD of the working list, and tally it on the cases so far.

    A rule's strength is what it adds to the mean payoff. Each rule's place is left in `sums`.
    """
    game, fit, tally = induction.workspace.game, induction.fit, induction.tally
    child, extent = game.plans[CHILD], fit.experience.extent
    take_after(child, game.plans[BASE])
    clear(tally)
    tally.episodes = extent.cases
    for most in fit.experience.most[: extent.cases]:
        tally.payoff += most
    all_cases(fit, fit.scratch.left)
    for place in range(fit.lengths[WORKING]):
        rule, slot = fit.lists[WORKING, place], NOTHING
        decided, saved = _weigh(induction, place)
        acts = decided > 0 and rule.answer < fit.state.answers
        if (rule.written or acts) and child.count < child.room:
            slot = _append(induction, rule)
        if slot != NOTHING:
            game.rules.heads[slot].strength = saved * extent.unit / extent.cases
        fit.scratch.sums[place] = NOTHING if slot == NOTHING else slot - child.first


@kernel
def renew_strengths(induction: Induction) -> None:
    """Take up the champion's list again, and weigh its rules on all the cases so far."""
    game, fit, extent = induction.workspace.game, induction.fit, induction.fit.experience.extent
    copy_list(fit, WORKING, PROMOTED)
    all_cases(fit, fit.scratch.left)
    for place in range(fit.lengths[WORKING]):
        _, saved = _weigh(induction, place)
        slot = slot_of(game.rules, game.plans[CHAMPION], fit.lists[WORKING, place].identity)
        if slot != NOTHING and game.plans[CHAMPION].ordered:  # bids would change how a seed plays
            game.rules.heads[slot].strength = saved * extent.unit / extent.cases


@kernel
def publish(induction: Induction) -> None:
    game, fit = induction.workspace.game, induction.fit
    _write_child(induction)
    promote(induction.workspace, induction.champion_state, game.plans[CHILD], induction.tally)
    induction.state.promotions += 1
    induction.state.mean_payoff = induction.tally.payoff / induction.tally.episodes
    promoted = game.rules.heads[game.plans[CHAMPION].first :]
    for place in range(fit.lengths[WORKING]):
        own = int(fit.scratch.sums[place])
        fit.lists[WORKING, place].identity = (
            NOTHING if own == NOTHING else promoted[own].origin.identity
        )
    copy_list(fit, PROMOTED, WORKING)
