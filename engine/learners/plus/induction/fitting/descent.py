"""A pass over the list: each rule is revised, and more are added while they pay."""

import math

from saga.engine.dice import below, chance, coin
from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.fitting import lists
from saga.engine.learners.plus.induction.fitting.clauses import (
    drop_test,
    holds_for,
    opposite,
    set_test,
    test_at,
)
from saga.engine.learners.plus.induction.fitting.experience import has_case
from saga.engine.learners.plus.induction.fitting.growing import grow
from saga.engine.learners.plus.induction.fitting.stakes import (
    SAMPLED_STAKES,
    draw_wanted,
    focus,
    pose,
)
from saga.engine.learners.plus.induction.fitting.state import BEST, BUILT, WORKING, Clause, Fit
from saga.engine.learners.plus.induction.fitting.tuning import TIE, tune
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING

NEW_RULE_ATTEMPTS, REVISION_ATTEMPTS, MOST_FAILURES = 8, 3, 6
KEPT_OF_A_LOAN = 0.85


@kernel
def _adapt(fit: Fit, clause: Clause, case: int, share_kept: float) -> None:
    """Keep some of a clause's tests, each turned round if need be to hold for a case."""
    for place in range(clause.count - 1, -1, -1):
        test = test_at(clause, place)
        if not holds_for(fit.experience, test, case):
            test = opposite(fit.experience, test)
        set_test(clause, place, test)
        if not (chance(fit.state.dice, share_kept) and holds_for(fit.experience, test, case)):
            drop_test(clause, place)


@kernel
def _improve(fit: Fit, case: int, attempts: int, price: float) -> None:
    """Try to beat the BEST clause with others that hold for a case.

    Each grows from half of the best so far or from a learned rule, whose sensors may matter here.
    """
    best, built, dice = fit.scratch.clauses[BEST], fit.scratch.clauses[BUILT], fit.state.dice
    for _ in range(attempts):
        lender = fit.lists[WORKING, below(dice, fit.lengths[WORKING] - 1)]
        is_loan = coin(dice) and lender.clause.count > 0 and not lender.written
        assign(built, lender.clause if is_loan else best)
        _adapt(fit, built, case, KEPT_OF_A_LOAN if is_loan else 0.5)
        grow(fit, built, case, price)
        tune(fit, built, price)
        if built.gain > best.gain + TIE:
            assign(best, built)


@kernel
def revise_rule(fit: Fit, place: int, attempts: int) -> float:
    """Replace a rule by a better one, and give what that gains beyond its price."""
    rule, clauses = fit.lists[WORKING, place], fit.scratch.clauses
    best, built, price = clauses[BEST], clauses[BUILT], fit.prices[rule.answer]
    pose(fit, place, rule.answer, place)
    assign(best, rule.clause)
    tune(fit, best, price)
    if attempts and rule.earlier.count != NOTHING:
        assign(built, rule.earlier)
        tune(fit, built, price)
        if built.gain > best.gain + TIE:
            assign(best, built)
    if attempts and (fit.state.errors or not fit.state.strict):
        focus(fit, fit.scratch.covers[place], SAMPLED_STAKES)
        case = draw_wanted(fit)
        if case != NOTHING:
            _improve(fit, case, attempts, price)
    lists.rewrite_rule(fit, place, best)
    return best.gain


@kernel
def settle_rule(fit: Fit, place: int, attempts: int) -> bool:
    """Revise a rule, and then move it or drop it. Say whether the next is still to come."""
    rule = fit.lists[WORKING, place]
    if rule.written:
        return True
    if place == fit.lengths[WORKING] - 1:
        answer = rule.answer if fit.state.strict else lists.best_answer(fit, place)
        rule.answer, fit.state.changed = answer, fit.state.changed or answer != rule.answer
        return True
    pays = revise_rule(fit, place, attempts) > 0
    if pays and not rule.clause.count and place == fit.lengths[WORKING] - 2:
        fit.lists[WORKING, place + 1].answer, pays = rule.answer, False  # it is the new default
    if not pays:
        lists.remove_rule(fit, place)
        return False
    better = place if fit.state.strict and not fit.state.written else lists.best_place(fit, place)
    if better != place:
        lists.move_rule(fit, place, better)
        fit.state.changed = True
    return True


@kernel
def _right_answer(fit: Fit, case: int) -> int:
    answers = fit.state.answers
    start = below(fit.state.dice, answers)
    for step in range(answers):
        if has_case(fit.experience.right[(start + step) % answers], case):
            return (start + step) % answers
    return NOTHING


@kernel
def draw_place(fit: Fit, last: int) -> int:
    return fit.state.leaders + below(fit.state.dice, last + 1 - fit.state.leaders)


@kernel
def add_rule(fit: Fit, attempts: int, least_gain: float) -> int:
    """Look for a rule that mends one of the errors. Give its place, or NOTHING."""
    state, best = fit.state, fit.scratch.clauses[BEST]
    case, place = lists.draw_error(fit)
    answer = NOTHING if case == NOTHING else _right_answer(fit, case)
    if answer == NOTHING:
        return NOTHING
    if not state.strict and coin(state.dice):
        place = draw_place(fit, place)
    pose(fit, place, answer, NOTHING)
    best.count, best.gain = 0, -math.inf
    _improve(fit, case, attempts, fit.prices[answer])
    if best.gain <= least_gain:
        return NOTHING
    lists.insert_rule(fit, place, answer, best)
    return place


@kernel
def start_pass(fit: Fit) -> None:
    fit.state.rule, fit.state.failures, fit.state.changed = 0, 0, False
    lists.set_prices(fit)


@kernel
def step_pass(fit: Fit) -> bool:
    """Take a pass one rule further, and say whether it is over."""
    state = fit.state
    if state.rule != NOTHING:
        state.rule += settle_rule(fit, state.rule, REVISION_ATTEMPTS)
        if state.rule == fit.lengths[WORKING]:
            state.rule = NOTHING
        return False
    if fit.lengths[WORKING] >= state.most_rules or state.failures == MOST_FAILURES:
        lists.take_stock(fit)
        return True
    is_added = add_rule(fit, NEW_RULE_ATTEMPTS, 0.0) != NOTHING
    state.failures = 0 if is_added else state.failures + 1
    return False
