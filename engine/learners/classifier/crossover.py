"""The two crossovers, which cut only between their parents' differences (thesis 4.2.4 b)."""

from saga.engine.dice import below
from saga.engine.history.events import Operator
from saga.engine.history.log import note_rule
from saga.engine.jit import kernel
from saga.engine.learners.classifier.births import (
    add_child,
    is_new,
    mutate_until_new,
    rank_rules,
    start_child,
    weighted_rank,
)
from saga.engine.learners.classifier.genes import string_of_change, unpack
from saga.engine.learners.classifier.genome import CHILD, OTHER, PLACES
from saga.engine.learners.classifier.state import Classifier
from saga.engine.operators.workspace import enabled
from saga.engine.rules.arrays import NOTHING

MOST_ATTEMPTS = 100  # at finding parents that differ enough


@kernel
def cross(system: Classifier, one: int, other: int, operator: Operator) -> bool:
    """Add the child that starts as `one` and ends as `other`, if they differ in two places."""
    workspace, genome, genes = system.workspace, system.genome, system.genome.genes
    heads = workspace.game.rules.heads
    start_child(system, one)
    unpack(genome, workspace.game, other, genes[OTHER])
    differences = string_of_change(genome, genes[CHILD], genes[OTHER])
    if differences < 2:
        return False
    heads[workspace.operator_state.draft].origin.mate = heads[other].version
    for gene in genes[
        PLACES, 1 + below(workspace.operator_state.dice, differences - 1) : differences
    ]:
        genes[CHILD, gene] = genes[OTHER, gene]

    if is_new(system):
        add_child(system, operator, 0.0)
    elif enabled(workspace.operator_state, Operator.CROSS_MUTATION) and mutate_until_new(system):
        child = add_child(system, operator, 0.0)
        if child != NOTHING:
            note_rule(workspace.log, heads[child], Operator.CROSS_MUTATION, 0.0)
    return True


@kernel
def triggered_crossover(system: Classifier) -> None:
    """Cross two of the rules that have just acted. Their order, and so the child, is random."""
    game, dice = system.workspace.game, system.workspace.operator_state.dice
    count = game.play_state.candidates
    first = below(dice, count)
    second = (first + 1 + below(dice, count - 1)) % count
    one, other = int(game.candidates[first].rule), int(game.candidates[second].rule)
    if game.rules.heads[one].uses and game.rules.heads[other].uses:  # neither has been replaced
        cross(system, one, other, Operator.TRIGGERED_CROSSOVER)


@kernel
def end_of_episode_crossover(system: Classifier) -> int:
    """Cross two rules drawn by rank. Give the number of attempts that it took to find them."""
    count, dice = rank_rules(system, True), system.workspace.operator_state.dice
    attempts = 0
    while count > 1 and attempts < MOST_ATTEMPTS:
        attempts += 1
        one = int(system.ranking[weighted_rank(count, dice)].rule)
        other = int(system.ranking[weighted_rank(count, dice)].rule)
        if cross(system, one, other, Operator.END_OF_EPISODE_CROSSOVER):
            break
    return attempts
