"""When each genetic operator has its turn (thesis 4.2.3, 4.2.4)."""

from saga.engine.dice import below, chance
from saga.engine.history.events import Operator
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.coupling import loose_coupling, tight_coupling
from saga.engine.learners.classifier.covering import new_rule
from saga.engine.learners.classifier.crossover import end_of_episode_crossover, triggered_crossover
from saga.engine.learners.classifier.genes import unpack
from saga.engine.learners.classifier.genetic import breed_child
from saga.engine.learners.classifier.mutation import clonal_mutation, standard_mutation
from saga.engine.learners.classifier.state import BEFORE, LESSON, LIVE_PLAN, NOW, Classifier
from saga.engine.operators.repair import repair
from saga.engine.operators.workspace import enabled
from saga.engine.rules.arrays import copy_readings


@inlined
def _keep_situation(system: Classifier, row: int) -> None:
    copy_readings(system.situations[row], system.situations[NOW])


@inlined
def before_episode(system: Classifier) -> None:
    game = system.workspace.game
    system.state.steps = system.state.actors = 0
    if enabled(system.workspace.operator_state, Operator.LOOSE_COUPLING):
        for rule in range(game.plans[LIVE_PLAN].count):
            system.opening[rule] = game.rules.heads[rule].strength


@kernel
def after_cycle(system: Classifier) -> None:
    """Some rules have just acted, and paid those that acted before them."""
    game, operator_state = system.workspace.game, system.workspace.operator_state
    state = system.state
    state.steps += 1
    if enabled(operator_state, Operator.NEW_RULE) and below(operator_state.dice, state.steps) == 0:
        state.lesson_move = system.workspace.log.counters.move
        _keep_situation(system, LESSON)
        unpack(system.genome, game, int(game.candidates[0].rule), system.lesson)
    if enabled(operator_state, Operator.LOOSE_COUPLING):
        loose_coupling(system)
    may_trigger = game.play_state.candidates > 1 and enabled(
        operator_state, Operator.TRIGGERED_CROSSOVER
    )
    if may_trigger and chance(operator_state.dice, system.parameters.p_trigger):
        triggered_crossover(system)
    _keep_situation(system, BEFORE)
    state.actors = game.play_state.candidates
    for place in range(state.actors):
        system.actors[place] = game.candidates[place].rule


@kernel
def breed(system: Classifier) -> None:
    """The step of the evolutionary algorithm that ends each period."""
    operator_state, attempts = system.workspace.operator_state, 0
    if enabled(operator_state, Operator.END_OF_EPISODE_CROSSOVER):
        attempts = end_of_episode_crossover(system)
    if enabled(operator_state, Operator.STANDARD_MUTATION):
        standard_mutation(system, attempts)
    if enabled(operator_state, Operator.CLONAL_MUTATION):
        clonal_mutation(system)
    for _ in range(system.parameters.offspring):
        breed_child(system)


@kernel
def after_episode(system: Classifier, succeeded: bool, ends_period: bool) -> None:
    workspace, operator_state = system.workspace, system.workspace.operator_state
    parameters = system.parameters
    last = int(system.actors[0])
    if enabled(operator_state, Operator.LOOSE_COUPLING):
        loose_coupling(system)
    workspace.log.counters.move = 0
    if succeeded and system.state.steps:
        if (
            enabled(operator_state, Operator.TIGHT_COUPLING)
            and workspace.game.rules.heads[last].uses
        ):
            tight_coupling(system, last)
        if enabled(operator_state, Operator.NEW_RULE):
            new_rule(system)
    if enabled(operator_state, Operator.REPAIR):
        repair(
            workspace,
            workspace.game.plans[LIVE_PLAN],
            parameters.repair_rise,
            parameters.repair_fall,
        )
    if ends_period:
        breed(system)
