"""One episode of a component classifier system: one plan playing and learning (thesis 5.4)."""

from saga.engine.credit.bank import close_books, open_books, reward, settle
from saga.engine.credit.bucket_brigade import constant_of_adaptation
from saga.engine.dice import below, chance, uniform
from saga.engine.jit import inlined, kernel
from saga.engine.learners.contest import compete
from saga.engine.learners.lottery import call_bidders
from saga.engine.learners.saga.routine import apply_routine
from saga.engine.learners.saga.state import Saga
from saga.engine.operators import failure, success, upkeep
from saga.engine.operators.no_match import no_match
from saga.engine.operators.nursery import enabled, take_census
from saga.engine.operators.repair import repair
from saga.engine.operators.triggered import trigger
from saga.engine.play.episode import think
from saga.engine.records import Record, assign
from saga.engine.rules.arrays import NOTHING, copy_readings
from saga.engine.rules.measures import sensor_conditions, widen_spans
from saga.engine.runs.events import Operator
from saga.engine.runs.log import note_progress


@inlined
def _note_use(saga: Saga, candidate: Record) -> None:
    """Keep the lesson a fair draw: first of a rule, then of its uses."""
    game, clock, lesson = saga.nursery.game, saga.clock, saga.lesson
    head = game.rules.heads[candidate.rule]
    if head.uses == 1:
        clock.rules_used += 1
    elif lesson.rule != candidate.rule:
        return
    if below(saga.nursery.desk.dice, clock.rules_used if head.uses == 1 else head.uses) == 0:
        lesson.rule, lesson.digest = candidate.rule, head.digest
        assign(lesson.heard, candidate.heard)
        lesson.move = saga.nursery.log.book.move
        copy_readings(saga.lesson_readings, game.board.readings)


@inlined
def _cycle(saga: Saga) -> None:
    nursery, game, knobs = saga.nursery, saga.nursery.game, saga.knobs
    plan = game.plans[game.seats[0].plan]
    may_cover = enabled(nursery.desk, Operator.NO_MATCH) and not game.referee.cycle
    for last_try in (not may_cover, True):
        won = call_bidders(saga.bank, game, plan, nursery.desk.dice)
        if game.referee.candidates or last_try:
            break
        no_match(nursery, plan, knobs.p_na, knobs.initial_strength, knobs.no_match_replaces)
    compete(saga.bank, game, plan, won, nursery.desk.dice)
    settle(saga.bank, game, plan)
    for place in range(game.referee.candidates):
        _note_use(saga, game.candidates[place])


@inlined
def decide_and_learn(saga: Saga) -> None:
    """The main cycle (5.4.2), between reading the environment and updating it."""
    nursery, game = saga.nursery, saga.nursery.game
    plan = game.plans[game.seats[0].plan]
    nursery.log.book.move += 1
    if saga.clock.has_unbounded:
        saga.clock.spans_grew |= widen_spans(game.tables, game.board.readings)
    think(game, plan, _cycle, saga)
    if saga.clock.operating and game.referee.candidates > 1:
        trigger(nursery, plan)


@kernel
def _after_success(saga: Saga, plan: Record) -> None:
    nursery, knobs, lesson = saga.nursery, saga.knobs, saga.lesson
    total = knobs.p_go + knobs.p_coup + knobs.p_cv
    draw = uniform(nursery.desk.dice) * max(total, 1.0)
    if draw < knobs.p_go:
        census = take_census(nursery.game.rules, (plan,))
        success.generalise(nursery, plan, lesson.rule, census, knobs.extend_rate)
    elif draw < knobs.p_go + knobs.p_coup:
        if enabled(nursery.desk, Operator.COUPLING):
            success.coupling(nursery, plan, lesson.rule, lesson.heard)
    elif draw < total and enabled(nursery.desk, Operator.CONSTANT_TO_VARIABLE):
        success.constant_to_variable(nursery, plan, lesson.rule)


@kernel
def _after_failure(saga: Saga, plan: Record) -> None:
    nursery, desk, rule = saga.nursery, saga.nursery.desk, saga.lesson.rule
    head, census = nursery.game.rules.heads[rule], take_census(nursery.game.rules, (plan,))
    very_low = census.mean - 2 * census.deviation
    if head.strength < very_low and enabled(desk, Operator.ACTION_CHANGE):
        failure.action_change(nursery, rule, very_low)
    elif chance(desk.dice, saga.knobs.p_uc) and enabled(desk, Operator.UNCOUPLE):
        failure.uncouple(nursery, rule, saga.lesson.heard)
    elif sensor_conditions(head) < census.conditions or not sensor_conditions(head):
        if enabled(desk, Operator.CONDITION_ADDING):
            failure.condition_adding(nursery, rule, census.conditions)
    elif enabled(desk, Operator.REDUCE_BOUNDS):
        failure.reduce_bounds(nursery, rule)


@kernel
def _end_of_episode_operators(saga: Saga, plan: Record, succeeded: bool) -> None:
    """Thesis 5.4.4.2 and 5.4.5."""
    nursery, desk, knobs, lesson = saga.nursery, saga.nursery.desk, saga.knobs, saga.lesson
    game = nursery.game
    # A triggered operator may have changed or replaced the rule since it acted.
    if lesson.rule != NOTHING and game.rules.heads[lesson.rule].digest == lesson.digest:
        nursery.log.book.move = lesson.move
        copy_readings(game.board.readings, saga.lesson_readings)
        if succeeded:
            _after_success(saga, plan)
        else:
            _after_failure(saga, plan)
    nursery.log.book.move = 0
    apply_routine(nursery, plan, knobs)
    if chance(desk.dice, knobs.p_ir) and enabled(desk, Operator.INDUCTIVE_RESOLUTION):
        upkeep.inductive_resolution(nursery, plan, take_census(game.rules, (plan,)).mean)


@kernel
def take_seat(saga: Saga, number: int) -> None:
    """Get one plan ready to play an episode and learn from it."""
    clock, game = saga.clock, saga.nursery.game
    heads, plan = game.rules.heads, game.plans[number]
    game.seats[0].plan, saga.lesson.rule, clock.rules_used = number, NOTHING, 0
    adaptation = constant_of_adaptation(plan.form, clock.lowest_payoff, clock.top_payoff)
    open_books(saga.bank, heads, plan, adaptation)


@kernel
def learn_from_episode(saga: Saga, number: int) -> None:
    nursery, clock, knobs = saga.nursery, saga.clock, saga.knobs
    game, plan = nursery.game, nursery.game.plans[number]
    heads, turn = game.rules.heads, game.board.turn
    payoff = turn.payoff[0]
    succeeded = turn.won[0] != 0 if clock.has_wins else payoff > plan.form
    game.referee.weighed = False
    reward(saga.bank, heads, payoff)
    close_books(saga.bank, heads, plan, payoff)
    plan.form = (1 - knobs.plan_rate) * plan.form + knobs.plan_rate * payoff
    clock.lowest_payoff = min(clock.lowest_payoff, payoff)
    if not clock.knows_top:
        clock.top_payoff = max(clock.top_payoff, payoff)
    note_progress(nursery.log, number, turn, plan.form)

    if clock.operating:
        nursery.log.book.move = 0
        if enabled(nursery.desk, Operator.REPAIR):
            repair(nursery, plan, knobs.repair_rise, knobs.repair_fall)
        _end_of_episode_operators(saga, plan, succeeded)
