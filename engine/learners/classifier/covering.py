"""Rules made at random or to fit a situation: the start (4.2.2), NO_MATCH and NEW RULE (4.2.4)."""

from saga.engine.dice import below, chance, coin
from saga.engine.history.events import Operator
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.births import add_child, is_new, start_child
from saga.engine.learners.classifier.genes import draw_action, unpack, unpack_situation
from saga.engine.learners.classifier.genetic import random_gene
from saga.engine.learners.classifier.genome import CHILD, MISSING, OTHER, SEEN, WILD
from saga.engine.learners.classifier.state import LESSON, LIVE_PLAN, NOW, Classifier
from saga.engine.play.matching import can_act, holds
from saga.engine.rules.arrays import NOTHING, TAG_SLOT, copy_rule

DRAWS_PER_RULE = 10  # a small world has fewer different rules than a plan has room for
ACTION_DRAWS = 50  # before concluding that nothing can be done on this move


@kernel
def _draw_genes(system: Classifier) -> None:
    """Draw a rule whose Internal condition fits the first message, or that of a legal action."""
    game, genome, parameters = system.workspace.game, system.genome, system.parameters
    genes, shape, dice = genome.genes[CHILD], genome.shape, system.workspace.operator_state.dice
    if shape.wired:
        for gene in range(len(genes)):
            genes[gene] = random_gene(system, gene)
        return
    heard_from, heard = genome.starts[-2], int(game.play_state.start_message)
    if below(dice, max(len(genome.menu) - shape.unproven, 1) + 1):
        heard = draw_action(genome, game, dice)
    for gene in range(heard_from):
        genes[gene] = WILD if chance(dice, parameters.p_wild_sensed) else coin(dice)
    for gene in range(heard_from, shape.tests):
        is_wild = parameters.one_move or chance(dice, parameters.p_wild_heard)
        genes[gene] = WILD if is_wild else heard >> (shape.tests - 1 - gene) & 1
    for gene in range(shape.tests, shape.tests + shape.free_bits):
        genes[gene] = 0
    genes[-1] = draw_action(genome, game, dice)


@kernel
def draw_plan(system: Classifier) -> None:
    rules, plan = system.workspace.game.rules, system.workspace.game.plans[LIVE_PLAN]
    for _ in range(DRAWS_PER_RULE * plan.room):
        start_child(system, NOTHING)
        _draw_genes(system)
        if is_new(system):
            copy_rule(rules, int(plan.count), int(system.workspace.operator_state.draft))
            rules.heads[plan.count].strength = system.parameters.initial_strength
            plan.count += 1
        if plan.count == plan.room:
            return


@inlined
def _misfits(gene: int, seen: int) -> bool:
    return gene != seen and WILD not in (gene, seen)


@kernel
def _nearest(system: Classifier) -> int:
    """Find the rule with the fewest places that do not fit SEEN. Ties are drawn."""
    game, genome = system.workspace.game, system.genome
    nearest, fewest, ties = NOTHING, genome.shape.tests, 0
    for rule in range(game.plans[LIVE_PLAN].count):
        if game.rules.heads[rule].off:
            continue
        unpack(genome, game, rule, genome.genes[OTHER])
        misfits = 0
        for gene in range(genome.shape.tests):
            misfits += _misfits(genome.genes[OTHER, gene], genome.genes[SEEN, gene])
        if misfits < fewest:
            fewest, ties = misfits, 0
        if misfits == fewest:
            ties += 1
            nearest = rule if below(system.workspace.operator_state.dice, ties) == 0 else nearest
    return nearest


@kernel
def no_match(system: Classifier) -> None:
    """Copy the nearest rule, and set each place that does not fit to # or to what is there."""
    game, genome = system.workspace.game, system.genome
    operator_state = system.workspace.operator_state
    genes, seen = genome.genes[CHILD], genome.genes[SEEN]
    unpack_situation(genome, game, system.situations[NOW], seen)
    parent = _nearest(system)
    start_child(system, parent)
    if parent == NOTHING:
        _draw_genes(system)
    for gene in range(genome.shape.tests):
        if _misfits(genes[gene], seen[gene]):
            genes[gene] = WILD if seen[gene] == MISSING or coin(operator_state.dice) else seen[gene]
    for _ in range(1 if genome.shape.wired else ACTION_DRAWS):
        if is_new(system) and can_act(game, int(operator_state.draft)):
            # A constraint may have given it a tag that does not fit.
            if not operator_state.constraint or holds(game, int(operator_state.draft), TAG_SLOT):
                add_child(system, Operator.NO_MATCH, 0.0)
            return
        if not genome.shape.wired:
            genes[-1] = draw_action(genome, game, operator_state.dice)


@kernel
def new_rule(system: Classifier) -> None:
    """Make a rule that does in the situation LESSON exactly what was done there."""
    genome, genes = system.genome, system.genome.genes[CHILD]
    start_child(system, NOTHING)
    unpack_situation(genome, system.workspace.game, system.situations[LESSON], genes)
    for gene in range(genome.shape.tests):
        genes[gene] = min(genes[gene], WILD)
    for gene in range(genome.shape.tests, len(genes)):
        genes[gene] = system.lesson[gene]
    if is_new(system):
        system.workspace.log.counters.move = system.state.lesson_move
        add_child(system, Operator.NEW_RULE, 0.0)
        system.workspace.log.counters.move = 0
