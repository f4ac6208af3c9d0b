"""Finding the best plan: now and then a copy of the rule base plays fixed cases, frozen."""

from saga.engine.dice import TRIALS
from saga.engine.jit import kernel
from saga.engine.learners.classifier.state import LIVE_PLAN, TRIAL_PLAN, Classifier
from saga.engine.operators.pins import ready_for_export
from saga.engine.operators.plan_level import copy_plan
from saga.engine.play.episode import play_frozen
from saga.engine.play.tally import add_episode, clear
from saga.engine.records import assign
from saga.engine.runs.log import note_champion


@kernel
def play_trial_episode(system: Classifier) -> None:
    """Play a trial's next case. After the last, a plan that did no worse becomes the best.

    A seed is tried first, and stays the best until it is beaten.
    """
    game, log, trial = system.nursery.game, system.nursery.log, system.trial
    plan, tally, best = game.plans[TRIAL_PLAN], trial.tally, trial.best
    if not trial.running:
        copy_plan(game.rules, system.nursery.desk, plan, game.plans[LIVE_PLAN])
        if best.episodes or not trial.of_seed:
            ready_for_export(game.rules, plan)
        clear(tally)
    game.seats[0].plan = TRIAL_PLAN
    play_frozen(game, TRIALS, tally.episodes)
    add_episode(tally, game)
    log.book.trial_episodes += 1
    trial.running = tally.episodes < trial.cases
    if trial.running:
        return
    trial.wait = trial.cases * system.knobs.trial_gap
    merit, to_beat = (tally.payoff, tally.wins), (best.payoff, best.wins)
    if not best.episodes or merit > to_beat or (merit == to_beat and not trial.of_seed):
        trial.of_seed &= not best.episodes
        assign(best, tally)
        note_champion(log, game.rules, game.tables, plan, LIVE_PLAN, tally)
