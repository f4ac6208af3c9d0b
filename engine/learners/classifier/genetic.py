"""The genetic algorithm of `cs`, and what `tcs` adds to it (Sanchis et al., section 3).

A rule's genes are its Internal pattern and then its message. With tags, each starts with one.
Unless the plan is wired, the sensors' genes come before those, and the action's after.
"""

import math

from saga.engine.credit.groups import TagGroup, sum_up
from saga.engine.dice import Dice, below, chance, coin, uniform
from saga.engine.history.events import Operator
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.births import start_child
from saga.engine.learners.classifier.genes import draw_action, pack, unpack
from saga.engine.learners.classifier.genome import CHILD, OTHER, WILD
from saga.engine.learners.classifier.state import LIVE_PLAN, Classifier
from saga.engine.operators.workspace import adopt
from saga.engine.records import Records
from saga.engine.rules.arrays import NOTHING

EVEN = 1 / 3  # the chance of a #, where 0, 1 and # are equally likely


@inlined
def _place(system: Classifier, gene: int) -> int:
    """Give a gene's place in its pattern or message. It is below 0 if it is in neither."""
    genome, tests = system.genome, int(system.genome.shape.tests)
    if gene >= tests + genome.shape.free_bits:
        return NOTHING
    return gene - (tests if gene >= tests else int(genome.starts[-2]))


@kernel
def random_gene(system: Classifier, gene: int) -> int:
    """After its tag a pattern is mostly #, or so long a one would fit nothing."""
    parameters, dice = system.parameters, system.workspace.operator_state.dice
    shape = system.genome.shape
    if gene == shape.tests + shape.free_bits:
        return draw_action(system.genome, system.workspace.game, dice)
    is_test = gene < shape.tests and not 0 <= _place(system, gene) < parameters.tag_bits
    return WILD if chance(dice, parameters.p_wild_sensed if is_test else EVEN) else int(coin(dice))


@kernel
def mutate_string(system: Classifier) -> None:
    """Draw some of the child's genes again. A whole tag is drawn again together, or not at all."""
    genes, parameters = system.genome.genes[CHILD], system.parameters
    dice = system.workspace.operator_state.dice
    struck = False
    for gene in range(len(genes)):
        if not (parameters.whole_tags and 0 < _place(system, gene) < parameters.tag_bits):
            struck = chance(dice, parameters.p_mutation)
        if struck:
            genes[gene] = random_gene(system, gene)


@kernel
def cross_strings(system: Classifier, mate: int) -> None:
    """Give the child its mate's genes from one point on. A whole tag is never cut."""
    workspace, genes, parameters = system.workspace, system.genome.genes, system.parameters
    cut = 1 + below(workspace.operator_state.dice, genes.shape[1] - 1)
    while parameters.whole_tags and 0 < _place(system, cut) < parameters.tag_bits:
        cut = 1 + below(workspace.operator_state.dice, genes.shape[1] - 1)
    unpack(system.genome, workspace.game, mate, genes[OTHER])
    for gene in range(cut, genes.shape[1]):
        genes[CHILD, gene] = genes[OTHER, gene]
    child = workspace.game.rules.heads[workspace.operator_state.draft]
    other = workspace.game.rules.heads[mate]
    child.strength, child.origin.mate = (child.strength + other.strength) / 2, other.version


@kernel
def _draw_group(groups: Records[TagGroup], dice: Dice) -> int:
    """Spin a roulette on mean strength. On the sum, this would be plain roulette over again."""
    total, drawn = 0.0, NOTHING
    for group in groups:
        total += group.strength / max(group.members, 1)
    ball = uniform(dice) * total
    for number in range(len(groups)):
        if groups[number].members and ball >= 0:
            drawn, ball = number, ball - groups[number].strength / groups[number].members
    return drawn


@kernel
def draw_parent(system: Classifier) -> int:
    """Spin a roulette on strength, over all the rules that are on or over one group's."""
    game, groups = system.workspace.game, system.credit.groups
    dice = system.workspace.operator_state.dice
    only = _draw_group(groups, dice) if system.parameters.group_parents else NOTHING
    total, drawn = 0.0, NOTHING
    for number in range(len(groups)):
        total += groups[number].strength if only in (NOTHING, number) else 0.0
    ball = uniform(dice) * total
    for rule in range(game.plans[LIVE_PLAN].count):
        head = game.rules.heads[rule]
        if (only == NOTHING or head.group == only) and not head.off:
            drawn, ball = rule, ball - head.strength
            if ball < 0:
                break
    return drawn


@kernel
def weakest_in_a_crowd(system: Classifier) -> int:
    """Give the weakest rule that may go of the groups larger than the mean, or NOTHING."""
    game, groups, members, formed = system.workspace.game, system.credit.groups, 0, 0
    for group in groups:
        members, formed = members + group.members, formed + (group.members > 0)
    found, least = NOTHING, math.inf
    for rule in range(game.plans[LIVE_PLAN].count):
        head = game.rules.heads[rule]
        if head.strength < least and groups[head.group].members * formed > members:
            found, least = (found, least) if head.locked else (rule, head.strength)
    return found


@kernel
def breed_child(system: Classifier) -> None:
    """Make one child. Unless it has a twin, it takes a free place or else a weak rule's."""
    workspace, parameters, game = system.workspace, system.parameters, system.workspace.game
    plan = game.plans[LIVE_PLAN]
    sum_up(system.credit.groups, game.rules.heads, plan)
    parent, operator = draw_parent(system), Operator.CLONAL_MUTATION
    if parent == NOTHING:
        return
    start_child(system, parent)
    if chance(workspace.operator_state.dice, parameters.p_crossover):
        cross_strings(system, draw_parent(system))
        operator = Operator.CROSSOVER
    mutate_string(system)
    pack(system.genome, game, int(workspace.operator_state.draft), system.genome.genes[CHILD])
    ousted = NOTHING
    if parameters.group_deletion and plan.count == plan.room:
        ousted = weakest_in_a_crowd(system)
    adopt(workspace, plan, operator, game.rules.heads[parent].strength, ousted)
