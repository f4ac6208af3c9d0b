"""The main loop of the classifier system, and its one compiled entry."""

from collections.abc import Mapping

from saga.engine.common.settings import Value
from saga.engine.dice import LEARNER, PRACTICE, TRIALS, reseed
from saga.engine.history.events import Operator
from saga.engine.history.log import has_room, open_episode, snapshot, snapshots_due
from saga.engine.jit import kernel
from saga.engine.learners.classifier.covering import draw_plan
from saga.engine.learners.classifier.practice import practise, try_code
from saga.engine.learners.classifier.state import LIVE_PLAN, Classifier, new_classifier
from saga.engine.learners.learner import Learning
from saga.engine.learners.racing import decide_on_trial
from saga.engine.learners.seeds import found
from saga.engine.learners.trials import Racing, begin_trial, count_case
from saga.engine.operators.pins import mark_leaders, put_leaders_first
from saga.engine.play.episode import play_episode
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World


@kernel
def _find_legal_codes(system: Classifier) -> None:
    """Ask the world what can be done at the start of its first episode."""
    game = system.workspace.game
    board, turn = game.board, game.board.turn
    reseed(turn.dice, game.play_state.seed, PRACTICE, 0)
    turn.case, turn.moves, turn.seat, turn.over = 0, 0, 0, False
    board.calls.start(board.state, turn)
    turn.seat = 0
    for code in range(len(system.genome.menu)):
        try_code(system, code)


@kernel
def _begin(system: Classifier) -> None:
    workspace, game = system.workspace, system.workspace.game
    plan = game.plans[LIVE_PLAN]
    reseed(workspace.operator_state.dice, game.play_state.seed, LEARNER, 0)
    if system.parameters.evolves and system.genome.shape.unproven:
        _find_legal_codes(system)
    origin = Operator.SEED if plan.count else Operator.RANDOM
    if not plan.count:
        draw_plan(system)
    workspace.log.counters.plan = LIVE_PLAN
    found(workspace, plan, origin)
    mark_leaders(game.rules, plan)
    snapshot(workspace.log, game.rules, plan, LIVE_PLAN)


@kernel
def _decide_on_trial(system: Classifier) -> None:
    decide_on_trial(system.workspace.game, system.race)


@kernel
def _play_trial_episode(system: Classifier) -> None:
    """A later plan that did as well becomes the best, but a seed stays until it is beaten."""
    workspace, trial = system.workspace, system.trial
    if not trial.running:
        begin_trial(workspace, trial, system.race, LIVE_PLAN)
        trial.wait = trial.cases * trial.gap
    play_episode(workspace.game, TRIALS, trial.case, _decide_on_trial, system)
    count_case(workspace, trial, system.race, not trial.seed_is_best)


def learn_until(system: Classifier, episodes: int) -> None:
    """Play until the run has this many episodes, or its log is full."""
    game, log = system.workspace.game, system.workspace.log
    operator_state = system.workspace.operator_state
    plan, counters = game.plans[LIVE_PLAN], log.counters
    if not system.state.started:
        system.state.started = True
        _begin(system)
    while counters.episodes < episodes and has_room(log):
        open_episode(counters, LIVE_PLAN, plan.room)
        reseed(operator_state.dice, game.play_state.seed, LEARNER, counters.now)
        if system.trial.running or (system.trial.gap and not system.trial.wait):
            _play_trial_episode(system)
        else:
            practise(system)
            system.trial.wait -= 1
            if plan.has_pinned and plan.ordered:
                put_leaders_first(game.rules, operator_state, plan)
            if counters.now <= counters.whole_until or snapshots_due(counters):
                snapshot(log, game.rules, plan, LIVE_PLAN)
        counters.episodes += 1
        counters.moves += game.board.turn.moves


def start(world: World, plan: Plan, values: Mapping[str, Value], seed: int) -> Learning:
    system = new_classifier(world, plan, values, seed)
    return Racing(learn_until, system, system.workspace, system.race).naming_rules_of([plan], world)
