"""LOOSE and TIGHT COUPLING (thesis 4.2.4 d): a copy of a useful rule has fewer wildcards."""

import math

from saga.engine.dice import below
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.classifier.births import add_child, is_new, start_child
from saga.engine.learners.classifier.genes import unpack_situation
from saga.engine.learners.classifier.genome import CHILD, PLACES, SEEN, WILD
from saga.engine.learners.classifier.state import BEFORE, Classifier


@kernel
def _wildcards(system: Classifier, start: int) -> int:
    """List in PLACES the child's wildcards that can be fixed, from a gene on. Give their number."""
    genes, count = system.genome.genes, 0
    for gene in range(start, system.genome.shape.tests):
        genes[PLACES, count] = gene
        count += genes[CHILD, gene] == WILD and genes[SEEN, gene] < WILD
    return count


@kernel
def _fix_one(system: Classifier, start: int) -> bool:
    genes, count = system.genome.genes, _wildcards(system, start)
    if count:
        gene = genes[PLACES, below(system.workspace.operator_state.dice, count)]
        genes[CHILD, gene] = genes[SEEN, gene]
    return count > 0


@kernel
def _start(system: Classifier, rule: int) -> None:
    genome = system.genome
    start_child(system, rule)
    unpack_situation(genome, system.workspace.game, system.situations[BEFORE], genome.genes[SEEN])


@kernel
def _finish(system: Classifier, operator: Operator, yardstick: float) -> None:
    """While the child is a duplicate, fix more wildcards. Give up when there are none."""
    while not is_new(system):
        if not _fix_one(system, 0):
            return
    add_child(system, operator, yardstick)


@kernel
def loose_coupling(system: Classifier) -> None:
    """Couple each rule that acted in the situation BEFORE, if this episode has made it stronger."""
    for rule in system.actors[: system.state.actors]:
        opening = system.opening[rule]
        if system.workspace.game.rules.heads[rule].strength > opening:
            system.opening[rule] = math.inf
            _start(system, rule)
            if _fix_one(system, 0):
                _finish(system, Operator.LOOSE_COUPLING, opening)


@kernel
def tight_coupling(system: Classifier, rule: int) -> None:
    """Fix from one to all of the wildcards in the Internal condition of the last rule to act."""
    _start(system, rule)
    internal = int(system.genome.starts[-2])
    count = _wildcards(system, internal)
    if count:
        for _ in range(1 + below(system.workspace.operator_state.dice, count)):
            _fix_one(system, internal)
        _finish(system, Operator.TIGHT_COUPLING, 0.0)
