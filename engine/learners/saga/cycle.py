"""The plan-level cycle (thesis 5.5): plans take turns to learn, and every so often they breed."""

from saga.engine.dice import LEARNER, chance, reseed
from saga.engine.jit import kernel
from saga.engine.learners.learner import Learner, Learning
from saga.engine.learners.saga.ccs import practise
from saga.engine.learners.saga.parameters import PARAMETERS
from saga.engine.learners.saga.state import Saga, new_saga
from saga.engine.learners.saga.trials import play_trial_episode, trial_is_on
from saga.engine.learners.seeds import found
from saga.engine.operators.nursery import enabled, has_twin
from saga.engine.operators.pins import mark_leaders, put_leaders_first
from saga.engine.operators.plan_level import copy_plan, elite_plan, inherit_locked, plan_crossover
from saga.engine.operators.random_rules import write_random_rule
from saga.engine.records import Record
from saga.engine.rules.measures import measure, measure_plan
from saga.engine.runs.events import Operator
from saga.engine.runs.log import has_room, open_episode, snapshot, snapshots_due

DRAWS_PER_RULE = 10  # a small world has fewer different rules than a plan has room for


@kernel
def _draw_plan(saga: Saga, plan: Record) -> None:
    game = saga.nursery.game
    for _ in range(DRAWS_PER_RULE * plan.room):
        if plan.count == plan.room:
            return
        rule = plan.first + plan.count
        write_random_rule(game.rules, game.tables, rule, saga.nursery.desk.dice)
        measure(game.rules, game.tables, rule)
        game.rules.heads[rule].strength = saga.knobs.initial_strength
        plan.count += not has_twin(game.rules, plan, rule)


@kernel
def _begin(saga: Saga) -> None:
    """Give every plan the same random rules (6.4.1), or else each seed in turn."""
    nursery, seeds = saga.nursery, saga.trial.seeds
    game, rules, plans = nursery.game, nursery.game.rules, nursery.game.plans
    reseed(nursery.desk.dice, game.referee.seed, LEARNER, 0)
    if not seeds:
        _draw_plan(saga, plans[0])
    starts = max(seeds, 1)
    for number in range(starts):
        nursery.log.book.plan = number
        found(nursery, plans[number], Operator.SEED if seeds else Operator.RANDOM)
        snapshot(nursery.log, rules, plans[number], number)  # stores each rule before it is copied
    for number in range(starts):
        for other in range(starts):
            inherit_locked(rules, nursery.desk, plans[number], plans[other])
    for number in range(starts):
        mark_leaders(rules, plans[number])
    for number in range(saga.knobs.plans):
        if number >= starts:
            copy_plan(rules, nursery.desk, plans[number], plans[number % starts])
        if number >= starts or starts > 1:
            snapshot(nursery.log, rules, plans[number], number)


@kernel
def _breed(saga: Saga) -> None:
    nursery, desk, knobs = saga.nursery, saga.nursery.desk, saga.knobs
    plans = nursery.game.plans[: knobs.plans]
    spare = nursery.game.plans[knobs.plans : 2 * knobs.plans]
    if knobs.p_pc > 0 and enabled(desk, Operator.PLAN_CROSSOVER):
        plan_crossover(nursery, plans, spare, saga.pool, saga.clock.lowest_payoff, knobs.p_pc)
    if chance(desk.dice, knobs.p_ep) and enabled(desk, Operator.ELITE_PLAN):
        elite_plan(nursery, plans, spare[0], saga.ranking)


@kernel
def _learn_one_episode(saga: Saga, number: int) -> bool:
    """Say whether the plans bred."""
    clock, knobs, game = saga.clock, saga.knobs, saga.nursery.game
    clock.operating = clock.practised // knobs.plans >= knobs.threshold
    practise(saga, number)
    clock.practised += 1
    rounds, rest = divmod(clock.practised, knobs.plans)
    breeds = rest == 0 and rounds % knobs.plan_period == 0 and rounds >= knobs.threshold
    if breeds and knobs.plans > 1:
        _breed(saga)
    if clock.spans_grew:
        clock.spans_grew = False
        for plan in game.plans[: knobs.plans]:
            measure_plan(game.rules, game.tables, plan)
    return bool(breeds)


def learn_until(saga: Saga, episodes: int) -> None:
    """Play until the run has this many episodes, or its log is full."""
    game, log, desk = saga.nursery.game, saga.nursery.log, saga.nursery.desk
    book = log.book
    if not saga.clock.started:
        saga.clock.started = True
        _begin(saga)
    while book.episodes < episodes and has_room(log):
        turn = saga.clock.practised % saga.knobs.plans
        open_episode(book, turn, game.plans[turn].room)
        reseed(desk.dice, game.referee.seed, LEARNER, book.now)
        if trial_is_on(saga):
            play_trial_episode(saga)
        else:
            bred = _learn_one_episode(saga, turn)
            all_due = snapshots_due(book)
            for number in range(saga.knobs.plans):
                plan, changed = game.plans[number], bred or number == turn
                if changed and plan.has_pinned and plan.ordered:
                    put_leaders_first(game.rules, desk, plan)
                if all_due or (changed and book.now <= book.whole_until):
                    snapshot(log, game.rules, plan, number)
        book.episodes += 1
        book.moves += game.board.turn.moves


SAGA = Learner(
    "saga",
    "Fairley's SAGA as published: classifier systems under a plan-level evolutionary algorithm.",
    PARAMETERS,
    10_000,
    lambda *setup: Learning(learn_until, new_saga(*setup)),
)
