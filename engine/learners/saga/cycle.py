"""The plan-level cycle (thesis 5.5): plans take turns to learn, and every so often they breed."""

from saga.engine.dice import LEARNER, PRACTICE, RIVAL, TRIALS, chance, reseed
from saga.engine.history.events import Operator
from saga.engine.history.log import (
    EPISODES_PER_SNAPSHOT_GAP,
    has_room,
    open_episode,
    snapshot,
    snapshots_due,
)
from saga.engine.jit import kernel
from saga.engine.learners.racing import BEST_PLAN, TRIAL_PLAN
from saga.engine.learners.saga.ccs import learn_from_episode, take_seat
from saga.engine.learners.saga.meeting import meet
from saga.engine.learners.saga.state import Saga, Sides
from saga.engine.learners.seeds import found
from saga.engine.learners.trials import begin_trial, count_case
from saga.engine.operators.pins import mark_leaders, put_leaders_first
from saga.engine.operators.plan_level import copy_plan, elite_plan, inherit_locked, plan_crossover
from saga.engine.operators.random_rules import write_random_rule
from saga.engine.operators.workspace import enabled, has_twin
from saga.engine.play.episode import turn_round
from saga.engine.play.tally import clear
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.measures import measure, measure_plan

DRAWS_PER_RULE = 10  # a small world has fewer different rules than a plan has room for


@kernel
def _reseed(saga: Saga, counter: int) -> None:
    play_state = saga.workspace.game.play_state
    reseed(
        saga.workspace.operator_state.dice,
        play_state.seed,
        RIVAL if play_state.side else LEARNER,
        counter,
    )


@kernel
def _draw_plan(saga: Saga, plan: PlanHead) -> None:
    game = saga.workspace.game
    for _ in range(DRAWS_PER_RULE * plan.room):
        if plan.count == plan.room:
            return
        rule = plan.first + plan.count
        write_random_rule(game.rules, game.tables, rule, saga.workspace.operator_state.dice)
        measure(game.rules, game.tables, rule)
        game.rules.heads[rule].strength = saga.parameters.initial_strength
        plan.count += not has_twin(game.rules, plan, rule)


@kernel
def _begin(saga: Saga) -> None:
    """Give every plan the same random rules (6.4.1), or else each seed in turn."""
    workspace, seeds = saga.workspace, saga.trial.seeds
    rules, plans = workspace.game.rules, workspace.game.plans
    _reseed(saga, 0)
    if not seeds:
        _draw_plan(saga, plans[0])
    starts = max(seeds, 1)
    for number in range(starts):
        workspace.log.counters.plan = number
        found(workspace, plans[number], Operator.SEED if seeds else Operator.RANDOM)
        snapshot(workspace.log, rules, plans[number], number)  # before its rules are copied
    for number in range(starts):
        for other in range(starts):
            inherit_locked(rules, workspace.operator_state, plans[number], plans[other])
    for number in range(starts):
        mark_leaders(rules, plans[number])
    for number in range(saga.parameters.plans):
        if number >= starts:
            copy_plan(rules, workspace.operator_state, plans[number], plans[number % starts])
        if number >= starts or starts > 1:
            snapshot(workspace.log, rules, plans[number], number)


@kernel
def _breed(saga: Saga) -> None:
    workspace, operator_state = saga.workspace, saga.workspace.operator_state
    parameters = saga.parameters
    plans = workspace.game.plans[: parameters.plans]
    spare = workspace.game.plans[parameters.plans : 2 * parameters.plans]
    if parameters.p_pc > 0 and enabled(operator_state, Operator.PLAN_CROSSOVER):
        plan_crossover(
            workspace, plans, spare, saga.pool, saga.state.lowest_payoff, parameters.p_pc
        )
    if chance(operator_state.dice, parameters.p_ep) and enabled(
        operator_state, Operator.ELITE_PLAN
    ):
        elite_plan(workspace, plans, spare[0], saga.ranking)


@kernel
def _learn(saga: Saga, number: int) -> bool:
    """Say whether the plans bred."""
    state, parameters, game = saga.state, saga.parameters, saga.workspace.game
    learn_from_episode(saga, number)
    saga.trial.wait -= 1
    state.practised += 1
    rounds, rest = divmod(state.practised, parameters.plans)
    breeds = (
        rest == 0
        and rounds % parameters.plan_period == 0
        and state.practised >= parameters.threshold
    )
    if breeds and parameters.plans > 1:
        _breed(saga)
    if state.spans_grew:
        state.spans_grew = False
        for plan in game.plans[: parameters.plans]:
            measure_plan(game.rules, game.tables, plan)
    return bool(breeds)


@kernel
def _begin_any_trial(saga: Saga) -> None:
    """Try each seed, and then now and again the plan in top form."""
    plans, trial, source = saga.workspace.game.plans, saga.trial, saga.trial.seeds_tried
    if source == trial.seeds:
        if trial.wait:
            return
        trial.wait, source = trial.cases * saga.parameters.trial_gap, 0
        for number in range(saga.parameters.plans):
            source = number if plans[number].form > plans[source].form else source
    if saga.state.sides > 1:
        # The last trial's opponent is gone, so each is recorded. They thin out as the history does.
        clear(trial.best)
        trial.wait = max(trial.wait, saga.workspace.log.counters.now // EPISODES_PER_SNAPSHOT_GAP)
    begin_trial(saga.workspace, trial, saga.race, source)


@kernel
def _open(saga: Saga) -> None:
    """Seat the plan whose turn it is, or the one on trial."""
    game, counters, state = saga.workspace.game, saga.workspace.log.counters, saga.state
    number = state.practised % saga.parameters.plans
    open_episode(counters, number, game.plans[number].room)
    _reseed(saga, counters.now)
    if not saga.trial.running:
        _begin_any_trial(saga)
    if not saga.trial.running:
        state.operating = state.practised >= saga.parameters.threshold
        take_seat(saga, number)


@kernel
def _close(saga: Saga) -> None:
    game, log = saga.workspace.game, saga.workspace.log
    operator_state = saga.workspace.operator_state
    counters, played = log.counters, game.seats[0].plan
    if saga.trial.running:
        is_smaller = game.plans[TRIAL_PLAN].count < game.plans[BEST_PLAN].count
        count_case(saga.workspace, saga.trial, saga.race, is_smaller and not saga.trial.seeds)
    else:
        bred = _learn(saga, played)
        all_due = snapshots_due(counters)
        for number in range(saga.parameters.plans):
            plan, changed = game.plans[number], bred or number == played
            if changed and plan.has_pinned and plan.ordered:
                put_leaders_first(game.rules, operator_state, plan)
            if all_due or (changed and counters.now <= counters.whole_until):
                snapshot(log, game.rules, plan, number)
    counters.episodes += 1
    counters.moves += game.board.turn.moves


def learn_until(sides: Sides, episodes: int) -> None:
    """Play until the run has this many episodes, or a log is full."""
    first, count = sides[0], sides[0].state.sides
    log, turn = first.workspace.log, first.workspace.game.board.turn
    for side in range(count):
        if not sides[side].state.started:
            sides[side].state.started = True
            _begin(sides[side])
    while log.counters.episodes < episodes and has_room(log) and has_room(sides[1].workspace.log):
        for side in range(count):
            _open(sides[side])
        case = first.trial.case if first.trial.running else first.state.practised
        meet(sides, TRIALS if first.trial.running else PRACTICE, case)
        for side in range(count):
            _close(sides[side])
            if count > 1:  # for B, and then back again
                turn_round(turn)
