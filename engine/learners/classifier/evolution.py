"""When each genetic operator has its turn (thesis 4.2.3, 4.2.4)."""

from saga.engine.dice import below, chance
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.coupling import loose_coupling, tight_coupling
from saga.engine.learners.classifier.covering import new_rule
from saga.engine.learners.classifier.crossover import end_of_episode_crossover, triggered_crossover
from saga.engine.learners.classifier.genes import unpack
from saga.engine.learners.classifier.genetic import beget
from saga.engine.learners.classifier.mutation import clonal_mutation, standard_mutation
from saga.engine.learners.classifier.state import BEFORE, LESSON, LIVE_PLAN, NOW, Classifier
from saga.engine.operators.nursery import enabled
from saga.engine.operators.repair import repair
from saga.engine.rules.arrays import copy_readings
from saga.engine.runs.events import Operator


@inlined
def _keep_situation(system: Classifier, row: int) -> None:
    copy_readings(system.situations[row], system.situations[NOW])


@inlined
def before_episode(system: Classifier) -> None:
    game = system.nursery.game
    system.clock.steps = system.clock.actors = 0
    if enabled(system.nursery.desk, Operator.LOOSE_COUPLING):
        for rule in range(game.plans[LIVE_PLAN].count):
            system.opening[rule] = game.rules.heads[rule].strength


@kernel
def after_cycle(system: Classifier) -> None:
    """Some rules have just acted, and paid those that acted before them."""
    game, desk, clock = system.nursery.game, system.nursery.desk, system.clock
    clock.steps += 1
    if enabled(desk, Operator.NEW_RULE) and below(desk.dice, clock.steps) == 0:
        clock.lesson_move = system.nursery.log.book.move
        _keep_situation(system, LESSON)
        unpack(system.genome, game, int(game.candidates[0].rule), system.lesson)
    if enabled(desk, Operator.LOOSE_COUPLING):
        loose_coupling(system)
    may_trigger = game.referee.candidates > 1 and enabled(desk, Operator.TRIGGERED_CROSSOVER)
    if may_trigger and chance(desk.dice, system.knobs.p_trigger):
        triggered_crossover(system)
    _keep_situation(system, BEFORE)
    clock.actors = game.referee.candidates
    for place in range(clock.actors):
        system.actors[place] = game.candidates[place].rule


@kernel
def breed(system: Classifier) -> None:
    """The step of the evolutionary algorithm that ends each period."""
    desk, attempts = system.nursery.desk, 0
    if enabled(desk, Operator.END_OF_EPISODE_CROSSOVER):
        attempts = end_of_episode_crossover(system)
    if enabled(desk, Operator.STANDARD_MUTATION):
        standard_mutation(system, attempts)
    if enabled(desk, Operator.CLONAL_MUTATION):
        clonal_mutation(system)
    for _ in range(system.knobs.offspring):
        beget(system)


@kernel
def after_episode(system: Classifier, succeeded: bool, ends_period: bool) -> None:
    nursery, desk, knobs = system.nursery, system.nursery.desk, system.knobs
    last = int(system.actors[0])
    if enabled(desk, Operator.LOOSE_COUPLING):
        loose_coupling(system)
    nursery.log.book.move = 0
    if succeeded and system.clock.steps:
        if enabled(desk, Operator.TIGHT_COUPLING) and nursery.game.rules.heads[last].uses:
            tight_coupling(system, last)
        if enabled(desk, Operator.NEW_RULE):
            new_rule(system)
    if enabled(desk, Operator.REPAIR):
        repair(nursery, nursery.game.plans[LIVE_PLAN], knobs.repair_rise, knobs.repair_fall)
    if ends_period:
        breed(system)
