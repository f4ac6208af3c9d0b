"""Writing the list of learned rules out as the next champion."""

from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE, CHAMPION, CHILD, change, crown, slot_of
from saga.engine.learners.plus.induction.clauses import words_of
from saga.engine.learners.plus.induction.state import SEED_ANSWERS, Clause, Induction, Learned
from saga.engine.operators.plan_level import take_after
from saga.engine.operators.workspace import (
    adopt,
    fold_last_condition,
    move_rule,
    start_draft,
    start_orphan,
)
from saga.engine.play.tally import clear
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING, TAG_SLOT
from saga.engine.rules.measures import blank_condition
from saga.engine.rules.plan import DEFAULT_STRENGTH

_CHANGES = (
    Operator.REPAIR,
    Operator.CONDITION_ADDING,
    Operator.CONDITION_DROPPING,
    Operator.CONDITION_CHANGE,
)


@kernel
def _write_clause(induction: Induction, clause: Clause, draft: int) -> None:
    """Give a draft a clause's literals as its conditions, in the order of their sensors."""
    game, last = induction.workspace.game, NOTHING
    game.rules.heads[draft].conditions = TAG_SLOT + 1
    for _ in range(clause.count):
        column = len(induction.catalogue)
        for literal in range(clause.count):
            if last < clause.columns[literal] < column:
                column = clause.columns[literal]
        if column < len(induction.catalogue):
            condition = induction.catalogue[column]
            slot = blank_condition(game.rules, game.tables, draft, condition.sensor)
            assign(game.rules.conditions[draft, slot], condition)
            for word in range(induction.members.shape[1]):
                game.rules.members[draft, slot, word] = induction.members[column, word]
            fold_last_condition(induction.workspace, draft)
        last = column


@kernel
def _append(induction: Induction, rule: Learned) -> None:
    """Add a rule to CHILD: the champion's own, brought up to date, or else a new one.

    Until the crowning, the rule's `identity` holds its place in CHILD.
    """
    workspace, game = induction.workspace, induction.workspace.game
    child, held = game.plans[CHILD], slot_of(game.rules, game.plans[CHAMPION], rule.identity)
    if held == NOTHING:
        draft = start_orphan(workspace, DEFAULT_STRENGTH)
        game.rules.heads[draft].actions = 1
        assign(game.rules.actions[draft, 0], induction.answers[rule.answer])
        _write_clause(induction, rule.clause, draft)
        slot = adopt(workspace, child, Operator.NEW_RULE, 0.0, NOTHING)
    else:
        slot = child.first + child.count
        child.count += 1
        move_rule(game.rules, workspace.operator_state, slot, held)
        _write_clause(induction, rule.clause, start_draft(workspace, slot))
        for operator in _CHANGES:
            if operator.value == rule.operator:
                change(workspace, induction.court, slot, operator)
    rule.identity = slot - child.first if slot != NOTHING else NOTHING


@kernel
def _append_seed(induction: Induction, leaders: bool) -> None:
    game = induction.workspace.game
    base, child = game.plans[BASE], game.plans[CHILD]
    for rule in range(base.first, base.first + base.count):
        if (game.rules.heads[rule].lead != NOTHING) == leaders:
            held = slot_of(game.rules, game.plans[CHAMPION], game.rules.heads[rule].origin.identity)
            source = rule if held == NOTHING else held
            move_rule(
                game.rules, induction.workspace.operator_state, child.first + child.count, source
            )
            child.count += 1


@kernel
def default_is_needed(induction: Induction) -> bool:
    """Say whether the default answer wins a case that no other rule answers."""
    experience = induction.experience
    for word in range(words_of(induction)):
        cases = experience.right[induction.order[-1], word] & ~experience.seed[SEED_ANSWERS, word]
        for rule in range(induction.clock.rules):
            cases &= ~experience.covers[rule, word]
        if cases:
            return True
    return False


@kernel
def publish(induction: Induction) -> None:
    game, clock = induction.workspace.game, induction.clock
    child, default = game.plans[CHILD], induction.learned[-1]
    take_after(child, game.plans[BASE])
    _append_seed(induction, True)
    for answer in induction.order:
        for rule in induction.learned[: clock.rules]:
            if rule.answer == answer:
                _append(induction, rule)
    _append_seed(induction, False)
    default.answer = induction.order[-1]
    if default_is_needed(induction):
        _append(induction, default)
    else:
        default.identity = NOTHING

    tally = induction.tally
    clear(tally)
    tally.episodes, tally.wins = clock.rows, clock.rows - clock.errors
    tally.payoff = clock.win_payoff * tally.wins
    crown(induction.workspace, induction.court, child, tally)
    crowned = game.rules.heads[game.plans[CHAMPION].first :]
    for number in range(-1, clock.rules):  # -1 is the default
        rule = induction.learned[number]
        if rule.identity != NOTHING:
            rule.identity = crowned[rule.identity].origin.identity
