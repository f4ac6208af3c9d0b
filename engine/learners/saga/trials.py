"""Finding the best plan: now and then the plan in top form plays fixed cases, frozen.

A trial advances one episode at a time, so that a run can stop and resume anywhere in it.
Where both sides learn, their plans in top form meet. An earlier trial was against an opponent
that is gone, so each trial's plans are the best.
"""

from saga.engine.jit import kernel
from saga.engine.learners.saga.state import TRIAL_PLAN, Saga
from saga.engine.operators.pins import ready_for_export
from saga.engine.operators.plan_level import copy_plan
from saga.engine.play.tally import add_episode, clear
from saga.engine.records import assign
from saga.engine.runs.log import EPISODES_PER_SNAPSHOT_GAP, note_champion


@kernel
def _freeze(saga: Saga, source: int) -> None:
    game, trial = saga.nursery.game, saga.trial
    copy_plan(game.rules, saga.nursery.desk, game.plans[TRIAL_PLAN], game.plans[source])
    clear(trial.tally)
    game.seats[0].plan = len(game.plans) + TRIAL_PLAN
    trial.running, trial.source = True, source


@kernel
def trial_is_on(saga: Saga) -> bool:
    """Say whether the next episode belongs to a trial, starting one if it is due."""
    game, trial = saga.nursery.game, saga.trial
    if not trial.running and trial.seeds_tried < trial.seeds:
        _freeze(saga, trial.seeds_tried)
        trial.seeds_tried += 1
    elif not trial.running and not trial.wait:
        trial.wait = trial.cases * saga.knobs.trial_gap
        if saga.clock.sides > 1:  # every trial is recorded, so they thin out as the history does
            trial.wait = max(trial.wait, saga.nursery.log.book.now // EPISODES_PER_SNAPSHOT_GAP)
        top = 0
        for number in range(saga.knobs.plans):
            top = number if game.plans[number].form > game.plans[top].form else top
        _freeze(saga, top)
        ready_for_export(game.rules, game.plans[TRIAL_PLAN])
    return bool(trial.running)


@kernel
def count_trial_episode(saga: Saga) -> None:
    """Count the case just played. After the last, a better or smaller plan becomes the best."""
    game, log, trial = saga.nursery.game, saga.nursery.log, saga.trial
    plan, tally, best = game.plans[TRIAL_PLAN], trial.tally, trial.best
    add_episode(tally, game)
    log.book.trial_episodes += 1
    trial.running = tally.episodes < trial.cases
    if trial.running:
        return
    merit, to_beat = (tally.payoff, tally.wins), (best.payoff, best.wins)
    smaller = plan.count < trial.best_size and not trial.seeds
    if (
        not best.episodes
        or saga.clock.sides > 1
        or merit > to_beat
        or (merit == to_beat and smaller)
    ):
        assign(best, tally)
        trial.best_size = plan.count
        note_champion(log, game.rules, game.tables, plan, trial.source, tally)
