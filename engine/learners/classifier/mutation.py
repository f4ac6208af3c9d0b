"""STANDARD and CLONAL MUTATION (thesis 4.2.4 c)."""

from saga.engine.dice import chance
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.classifier.births import (
    add_child,
    is_new,
    mutate_once,
    mutate_until_new,
    quarter,
    rank_rules,
    start_child,
)
from saga.engine.learners.classifier.genes import mutate
from saga.engine.learners.classifier.genome import CHILD
from saga.engine.learners.classifier.state import LIVE_PLAN, Classifier
from saga.engine.operators.workspace import revise


@kernel
def standard_mutation(system: Classifier, attempts: int) -> None:
    """Mutate the weakest quarter in place, the more the harder it was to find unlike parents."""
    workspace, genes = system.workspace, system.genome.genes[CHILD]
    dice = system.workspace.operator_state.dice
    rate, count = (attempts + 1) * system.parameters.p_mutation, rank_rules(system, False)
    for place in range(count - quarter(count), count):
        rule, is_mutant = int(system.ranking[place].rule), False
        for gene in range(len(genes)):
            if chance(dice, rate):
                if not is_mutant:
                    start_child(system, rule)
                mutate(system.genome, workspace.game, genes, gene, dice)
                is_mutant = True
        if is_mutant and (is_new(system) or mutate_until_new(system)):
            revise(workspace, rule, Operator.STANDARD_MUTATION, rate)


@kernel
def clonal_mutation(system: Classifier) -> None:
    """Now and then, add a copy with one mutation of a rule that is stronger than it was born."""
    game, parameters = system.workspace.game, system.parameters
    for rule in range(game.plans[LIVE_PLAN].count):
        head = game.rules.heads[rule]
        in_profit = head.strength > parameters.initial_strength and not head.off
        if in_profit and chance(system.workspace.operator_state.dice, parameters.p_replication):
            start_child(system, rule)
            mutate_once(system)
            if is_new(system):
                add_child(system, Operator.CLONAL_MUTATION, float(head.strength))
