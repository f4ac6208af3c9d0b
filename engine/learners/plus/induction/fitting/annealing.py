"""Escaping a list that no single change improves: disturb it, mend it, and keep it if it pays."""

import math

from saga.engine.dice import below, chance, coin, uniform
from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.fitting import lists
from saga.engine.learners.plus.induction.fitting.clauses import (
    add_test,
    drop_test,
    opposite,
    test_at,
)
from saga.engine.learners.plus.induction.fitting.descent import (
    add_rule,
    draw_place,
    revise_rule,
    settle_rule,
)
from saga.engine.learners.plus.induction.fitting.state import (
    ACCEPTED,
    BUILT,
    FITTEST,
    WORKING,
    Fit,
)
from saga.engine.learners.plus.induction.fitting.tuning import TIE
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING

# The chances of each disturbance, added up. The rest is the chance of removing some rules.
NEW_DEFAULT, FORCED_RULE, FACTORING, WIDENING, MOVING = 0.04, 0.3, 0.55, 0.7, 0.8
NEW_DEFAULT_ROUNDS, ATTEMPTS = 4, 2


@kernel
def _draw_rule(fit: Fit) -> int:
    """Draw a learned rule other than the default, or NOTHING."""
    place = below(fit.state.dice, fit.lengths[WORKING] - 1)
    return NOTHING if fit.lengths[WORKING] == 1 or fit.lists[WORKING, place].written else place


@kernel
def _factor_out(fit: Fit, place: int) -> int:
    """Deal first with the cases that a test shuts out, so that later rules can do without it."""
    dice, own, clause = fit.state.dice, fit.lists[WORKING, place].clause, fit.scratch.clauses[BUILT]
    chosen, share_kept, clause.count = below(dice, own.count), 0.5 * coin(dice), 0
    for other in range(own.count):
        if other == chosen:
            add_test(fit.experience, clause, opposite(fit.experience, test_at(own, other)))
        elif chance(dice, share_kept):
            add_test(fit.experience, clause, test_at(own, other))
    place = draw_place(fit, place)
    lists.insert_rule(fit, place, 0, clause)
    fit.lists[WORKING, place].answer = lists.best_answer(fit, place)
    return place


@kernel
def _disturb(fit: Fit) -> int:
    """Make a change that does not pay by itself. Give a rule to spare from mending, or NOTHING."""
    dice, place, clause = fit.state.dice, _draw_rule(fit), fit.scratch.clauses[BUILT]
    draw = uniform(dice)
    if draw < NEW_DEFAULT:
        fit.lists[WORKING, fit.lengths[WORKING] - 1].answer = below(dice, fit.state.answers)
        for _ in range(NEW_DEFAULT_ROUNDS):
            _add_while_it_pays(fit)
        return NOTHING
    if place == NOTHING or draw < FORCED_RULE:
        return add_rule(fit, 1, -math.inf)
    if draw < FACTORING and fit.lists[WORKING, place].clause.count:
        return _factor_out(fit, place)
    if draw < WIDENING and fit.lists[WORKING, place].clause.count > 1:
        assign(clause, fit.lists[WORKING, place].clause)
        drop_test(clause, below(dice, clause.count))
        lists.rewrite_rule(fit, place, clause)
        _add_while_it_pays(fit)
        return NOTHING
    if draw < MOVING:
        other = draw_place(fit, fit.lengths[WORKING] - 2)
        lists.move_rule(fit, place, other)
        revise_rule(fit, other, 1)
        return other
    while place != NOTHING:
        lists.remove_rule(fit, place)
        place = _draw_rule(fit) if coin(dice) else NOTHING
    if coin(dice):
        _add_while_it_pays(fit)
    return NOTHING


@kernel
def _add_while_it_pays(fit: Fit) -> None:
    while fit.lengths[WORKING] < fit.state.most_rules:
        if add_rule(fit, ATTEMPTS, 0.0) == NOTHING:
            return


@kernel
def _settle_all(fit: Fit, spared: int) -> None:
    """Refit every rule but one or NOTHING, and about one of them afresh."""
    for place in range(fit.lengths[WORKING]):
        fit.lists[WORKING, place].spared = place == spared
    place = 0
    while place < fit.lengths[WORKING]:
        attempts = int(chance(fit.state.dice, 1 / fit.lengths[WORKING]))
        place += fit.lists[WORKING, place].spared or settle_rule(fit, place, attempts)


@kernel
def _keep_to_size(fit: Fit) -> None:
    """Drop the rules that gain least, until there are few enough."""
    while fit.lengths[WORKING] > fit.state.most_rules:
        weakest, least = NOTHING, math.inf
        for place in range(fit.lengths[WORKING] - 1):
            gain = math.inf if fit.lists[WORKING, place].written else revise_rule(fit, place, 0)
            if gain < least:
                weakest, least = place, gain
        lists.remove_rule(fit, weakest)


@kernel
def start_annealing(fit: Fit) -> None:
    if fit.lengths[WORKING] > fit.state.most_rules:
        _keep_to_size(fit)
        _settle_all(fit, NOTHING)
    lists.take_stock(fit)
    fit.state.accepted_cost = fit.state.least_cost = fit.state.cost
    lists.copy_list(fit, ACCEPTED, WORKING)
    lists.copy_list(fit, FITTEST, WORKING)


@kernel
def end_annealing(fit: Fit) -> None:
    """Take up the best list, unless its rules together save no more than a standard error.

    So long a search finds something even in noise.
    """
    lists.copy_list(fit, WORKING, FITTEST)
    lists.take_stock(fit)
    errors = fit.state.errors
    lists.remove_learned(fit)
    fit.lists[WORKING, fit.state.written].answer = lists.best_answer(fit, fit.state.written)
    lists.take_stock(fit)
    if fit.state.errors - errors > min(fit.state.thrift, 1.0) * math.sqrt(errors):
        lists.copy_list(fit, WORKING, FITTEST)


@kernel
def anneal(fit: Fit, heat: float) -> bool:
    """Try one disturbance, at a `heat` from 1 down to 0. Say whether it gave the best list yet."""
    state = fit.state
    _settle_all(fit, _disturb(fit))
    _add_while_it_pays(fit)
    _keep_to_size(fit)
    _settle_all(fit, NOTHING)
    lists.take_stock(fit)
    price = fit.prices[fit.lists[WORKING, fit.lengths[WORKING] - 1].answer % state.answers]
    allowance = -heat * price * math.log(1 - uniform(state.dice))
    if state.cost > state.accepted_cost + allowance + TIE:
        lists.copy_list(fit, WORKING, ACCEPTED)
        return False
    state.accepted_cost = state.cost
    lists.copy_list(fit, ACCEPTED, WORKING)
    if state.cost >= state.least_cost - TIE:
        return False
    state.least_cost = state.cost
    lists.copy_list(fit, FITTEST, WORKING)
    return True
