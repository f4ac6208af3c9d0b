"""One episode of a component classifier system: one plan playing and learning (thesis 5.4)."""

from saga.engine.credit.assignment import finish_credit, reward, settle, start_credit
from saga.engine.credit.bucket_brigade import constant_of_adaptation
from saga.engine.dice import below, chance, uniform
from saga.engine.history.events import Operator
from saga.engine.history.log import note_progress
from saga.engine.jit import inlined, kernel
from saga.engine.learners.contest import compete
from saga.engine.learners.saga.routine import apply_routine
from saga.engine.learners.saga.state import Saga
from saga.engine.learners.sampled_auction import call_bidders
from saga.engine.operators import failure, success, upkeep
from saga.engine.operators.no_match import no_match
from saga.engine.operators.repair import repair
from saga.engine.operators.triggered import trigger
from saga.engine.operators.workspace import enabled, take_census
from saga.engine.play.episode import think
from saga.engine.play.game import Candidate
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING, PlanHead, copy_readings
from saga.engine.rules.measures import sensor_conditions, widen_spans


@inlined
def _note_use(saga: Saga, candidate: Candidate) -> None:
    """Keep the lesson a fair draw: first of a rule, then of its uses."""
    game, state, lesson = saga.workspace.game, saga.state, saga.lesson
    head = game.rules.heads[candidate.rule]
    if head.uses == 1:
        state.rules_used += 1
    elif lesson.rule != candidate.rule:
        return
    rivals = state.rules_used if head.uses == 1 else head.uses
    if below(saga.workspace.operator_state.dice, rivals) == 0:
        lesson.rule, lesson.digest = candidate.rule, head.digest
        assign(lesson.heard, candidate.heard)
        lesson.move = saga.workspace.log.counters.move
        copy_readings(saga.lesson_readings, game.board.readings)


@inlined
def _cycle(saga: Saga) -> None:
    workspace, game, parameters = saga.workspace, saga.workspace.game, saga.parameters
    plan = game.plans[game.seats[0].plan]
    may_cover = enabled(workspace.operator_state, Operator.NO_MATCH) and not game.play_state.cycle
    for last_try in (not may_cover, True):
        won = call_bidders(saga.credit, game, plan, workspace.operator_state.dice)
        if game.play_state.candidates or last_try:
            break
        no_match(
            workspace,
            plan,
            parameters.p_na,
            parameters.initial_strength,
            parameters.no_match_replaces,
        )
    compete(saga.credit, game, plan, won, workspace.operator_state.dice)
    settle(saga.credit, game, plan)
    for place in range(game.play_state.candidates):
        _note_use(saga, game.candidates[place])


@inlined
def decide_and_learn(saga: Saga) -> None:
    """The main cycle (5.4.2), between reading the environment and updating it."""
    workspace, game = saga.workspace, saga.workspace.game
    plan = game.plans[game.seats[0].plan]
    workspace.log.counters.move += 1
    if saga.state.has_unbounded:
        saga.state.spans_grew |= widen_spans(game.tables, game.board.readings)
    think(game, plan, _cycle, saga)
    if saga.state.operating and game.play_state.candidates > 1:
        trigger(workspace, plan)


@kernel
def _after_success(saga: Saga, plan: PlanHead) -> None:
    workspace, parameters, lesson = saga.workspace, saga.parameters, saga.lesson
    total = parameters.p_go + parameters.p_coup + parameters.p_cv
    draw = uniform(workspace.operator_state.dice) * max(total, 1.0)
    if draw < parameters.p_go:
        census = take_census(workspace.game.rules, (plan,))
        success.generalise(workspace, plan, lesson.rule, census, parameters.extend_rate)
    elif draw < parameters.p_go + parameters.p_coup:
        if enabled(workspace.operator_state, Operator.COUPLING):
            success.coupling(workspace, plan, lesson.rule, lesson.heard)
    elif draw < total and enabled(workspace.operator_state, Operator.CONSTANT_TO_VARIABLE):
        success.constant_to_variable(workspace, plan, lesson.rule)


@kernel
def _after_failure(saga: Saga, plan: PlanHead) -> None:
    workspace, operator_state = saga.workspace, saga.workspace.operator_state
    rule = saga.lesson.rule
    head, census = workspace.game.rules.heads[rule], take_census(workspace.game.rules, (plan,))
    very_low = census.mean - 2 * census.deviation
    if head.strength < very_low and enabled(operator_state, Operator.ACTION_CHANGE):
        failure.action_change(workspace, rule, very_low)
    elif chance(operator_state.dice, saga.parameters.p_uc) and enabled(
        operator_state, Operator.UNCOUPLE
    ):
        failure.uncouple(workspace, rule, saga.lesson.heard)
    elif sensor_conditions(head) < census.conditions or not sensor_conditions(head):
        if enabled(operator_state, Operator.CONDITION_ADDING):
            failure.condition_adding(workspace, rule, census.conditions)
    elif enabled(operator_state, Operator.REDUCE_BOUNDS):
        failure.reduce_bounds(workspace, rule, saga.lesson.heard)


@kernel
def _end_of_episode_operators(saga: Saga, plan: PlanHead, succeeded: bool) -> None:
    """Thesis 5.4.4.2 and 5.4.5."""
    workspace, operator_state = saga.workspace, saga.workspace.operator_state
    parameters, lesson = saga.parameters, saga.lesson
    game = workspace.game
    # A triggered operator may have changed or replaced the rule since it acted.
    if lesson.rule != NOTHING and game.rules.heads[lesson.rule].digest == lesson.digest:
        workspace.log.counters.move = lesson.move
        copy_readings(game.board.readings, saga.lesson_readings)
        if succeeded:
            _after_success(saga, plan)
        else:
            _after_failure(saga, plan)
    workspace.log.counters.move = 0
    apply_routine(workspace, plan, parameters)
    if chance(operator_state.dice, parameters.p_ir) and enabled(
        operator_state, Operator.INDUCTIVE_RESOLUTION
    ):
        upkeep.inductive_resolution(workspace, plan, take_census(game.rules, (plan,)).mean)


@kernel
def take_seat(saga: Saga, number: int) -> None:
    """Get one plan ready to play an episode and learn from it."""
    state, game = saga.state, saga.workspace.game
    heads, plan = game.rules.heads, game.plans[number]
    game.seats[0].plan, saga.lesson.rule, state.rules_used = number, NOTHING, 0
    adaptation = constant_of_adaptation(plan.form, state.lowest_payoff, state.top_payoff)
    start_credit(saga.credit, heads, plan, adaptation)


@kernel
def learn_from_episode(saga: Saga, number: int) -> None:
    workspace, state, parameters = saga.workspace, saga.state, saga.parameters
    game, plan = workspace.game, workspace.game.plans[number]
    heads, turn = game.rules.heads, game.board.turn
    payoff = turn.payoff[0]
    succeeded = turn.won[0] != 0 if state.has_wins else payoff > plan.form
    game.play_state.weighed = False
    reward(saga.credit, heads, payoff)
    finish_credit(saga.credit, heads, plan, payoff)
    plan.form = (1 - parameters.plan_rate) * plan.form + parameters.plan_rate * payoff
    state.lowest_payoff = min(state.lowest_payoff, payoff)
    if not state.knows_top:
        state.top_payoff = max(state.top_payoff, payoff)
    note_progress(workspace.log, number, turn, plan.form)

    if state.operating:
        workspace.log.counters.move = 0
        if enabled(workspace.operator_state, Operator.REPAIR):
            repair(workspace, plan, parameters.repair_rise, parameters.repair_fall)
        _end_of_episode_operators(saga, plan, succeeded)
