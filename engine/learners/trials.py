"""Finding the best plan: now and then a copy of a plan plays fixed cases, frozen.

A trial advances one episode at a time, so that a run can stop and resume anywhere in it.
"""

from saga.engine.history.log import note_champion
from saga.engine.jit import kernel
from saga.engine.operators.pins import ready_for_export
from saga.engine.operators.plan_level import copy_plan
from saga.engine.operators.workspace import Workspace
from saga.engine.play.tally import Tally, add_episode, clear
from saga.engine.records import Record, assign

TRIAL_PLAN, OPPONENT_PLAN = -2, -1  # the last two of the game's plans


class TrialState(Record):
    cases: int
    seeds: int  # they are tried first, as they were written
    seeds_tried: int
    wait: int  # episodes of learning until the next
    running: bool
    source: int  # the plan that was copied
    tally: Tally
    best: Tally
    best_size: int
    seed_is_best: bool


@kernel
def begin_trial(workspace: Workspace, trial: TrialState, source: int) -> None:
    game = workspace.game
    copy_plan(game.rules, workspace.operator_state, game.plans[TRIAL_PLAN], game.plans[source])
    if trial.seeds_tried == trial.seeds:
        ready_for_export(game.rules, game.plans[TRIAL_PLAN])
    clear(trial.tally)
    game.seats[0].plan = len(game.plans) + TRIAL_PLAN
    trial.running, trial.source = True, source


@kernel
def count_case(workspace: Workspace, trial: TrialState, wins_a_tie: bool) -> None:
    """Count the episode just played. After the last, a plan that did better becomes the best."""
    game, tally, best = workspace.game, trial.tally, trial.best
    add_episode(tally, game)
    workspace.log.counters.trial_episodes += 1
    trial.running = tally.episodes < trial.cases
    if trial.running:
        return
    is_seed = trial.seeds_tried < trial.seeds
    trial.seeds_tried += is_seed
    merit, to_beat = (tally.payoff, tally.wins), (best.payoff, best.wins)
    if not best.episodes or merit > to_beat or (merit == to_beat and wins_a_tie):
        plan = game.plans[TRIAL_PLAN]
        assign(best, tally)
        trial.best_size, trial.seed_is_best = plan.count, is_seed
        note_champion(workspace.log, game.rules, game.tables, plan, trial.source, tally)
