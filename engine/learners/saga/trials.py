"""Finding the best plan: now and then the plan in top form plays fixed cases, frozen.

A trial advances one episode at a time, so that a run can stop and resume anywhere in it.
"""

from saga.engine.dice import TRIALS
from saga.engine.jit import kernel
from saga.engine.learners.saga.state import TRIAL_PLAN, Saga
from saga.engine.operators.pins import underbid_pinned
from saga.engine.operators.plan_level import copy_plan
from saga.engine.play.episode import play_frozen
from saga.engine.play.tally import add_episode, clear
from saga.engine.records import assign
from saga.engine.rounding import shortened
from saga.engine.runs.log import note_champion

STRENGTH_DIGITS = 4


@kernel
def _freeze(saga: Saga, source: int) -> None:
    game, trial = saga.nursery.game, saga.trial
    copy_plan(game.rules, saga.nursery.desk, game.plans[TRIAL_PLAN], game.plans[source])
    clear(trial.tally)
    trial.running, trial.source = True, source


@kernel
def trial_is_on(saga: Saga) -> bool:
    """Say whether the next episode belongs to a trial, starting one if it is due."""
    game, trial = saga.nursery.game, saga.trial
    if not trial.running and trial.seeds_tried < trial.seeds:
        _freeze(saga, trial.seeds_tried)
        trial.seeds_tried += 1
    elif not trial.running and saga.clock.practised >= trial.due:
        trial.due += trial.cases * saga.knobs.trial_gap
        top = 0
        for number in range(saga.knobs.plans):
            top = number if game.plans[number].form > game.plans[top].form else top
        _freeze(saga, top)
        # What is tried is exactly what would be exported.
        plan = game.plans[TRIAL_PLAN]
        if plan.has_pinned and not plan.ordered:
            underbid_pinned(game.rules, plan)
        for rule in range(plan.first, plan.first + plan.count):
            head = game.rules.heads[rule]
            if not head.locked:
                head.strength = shortened(head.strength, STRENGTH_DIGITS)
    return bool(trial.running)


@kernel
def play_trial_episode(saga: Saga) -> None:
    """Play the trial's next case. After the last, a better or smaller plan becomes the best."""
    game, log, trial = saga.nursery.game, saga.nursery.log, saga.trial
    plan, tally, best = game.plans[TRIAL_PLAN], trial.tally, trial.best
    game.seats[0].plan = len(game.plans) + TRIAL_PLAN
    play_frozen(game, TRIALS, tally.episodes)
    add_episode(tally, game)
    log.book.trial_episodes += 1
    trial.running = tally.episodes < trial.cases
    if trial.running:
        return
    merit, to_beat = (tally.payoff, tally.wins), (best.payoff, best.wins)
    smaller = plan.count < trial.best_size and not trial.seeds
    if not best.episodes or merit > to_beat or (merit == to_beat and smaller):
        assign(best, tally)
        trial.best_size = plan.count
        note_champion(log, game.rules, game.tables, plan, trial.source, tally)
