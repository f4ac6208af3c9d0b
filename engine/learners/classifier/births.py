"""How a new rule enters the rule base: the monitor, REMOVE and crowding (thesis 4.2.2, 4.2.4 a).

An operator calls `start_child`, changes its genes, asks `is_new`, and calls `add_child`.
"""

import math

from saga.engine.credit.assignment import collect_deferred_taxes
from saga.engine.dice import Dice, below, uniform
from saga.engine.history.events import Operator
from saga.engine.history.log import note_rule
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.genes import mutate, pack, string_of_change, unpack
from saga.engine.learners.classifier.genome import CHILD, OTHER
from saga.engine.learners.classifier.state import LIVE_PLAN, Classifier
from saga.engine.operators.workspace import (
    enabled,
    finish_draft,
    has_twin,
    install,
    start_draft,
    start_orphan,
)
from saga.engine.play.competition import rank
from saga.engine.rules.arrays import NOTHING

MOST_MUTATIONS = 100  # a small world may have no rule left that is new


@kernel
def rank_rules(system: Classifier, with_locked: bool) -> int:
    """List the rules that are on in `ranking`, strongest first, and give their number."""
    game, count = system.workspace.game, 0
    for rule in range(game.plans[LIVE_PLAN].count):
        head = game.rules.heads[rule]
        if not head.off and (with_locked or not head.locked):
            system.ranking[count].rule, system.ranking[count].bid = rule, head.strength
            count += 1
    rank(system.ranking, count)
    return count


@inlined
def quarter(count: int) -> int:
    return (count + 3) // 4


@kernel
def weighted_rank(count: int, dice: Dice) -> int:
    """Draw a place in the ranking by Reeves's formula (4.2.3), which counts from the weakest."""
    from_weakest = int(0.5 * math.sqrt(1 + 4 * count * (count - 1) * uniform(dice)))
    return count - 1 - from_weakest


@kernel
def start_child(system: Classifier, parent: int) -> None:
    """Start the draft from a rule, or from NOTHING, and put its genes in the row CHILD."""
    workspace, strength = system.workspace, system.parameters.initial_strength
    draft = (
        start_orphan(workspace, strength) if parent == NOTHING else start_draft(workspace, parent)
    )
    unpack(system.genome, workspace.game, draft, system.genome.genes[CHILD])


@kernel
def is_new(system: Classifier) -> bool:
    """Write CHILD into the draft, and say whether the rule base lacks such a rule: the monitor."""
    game, draft = system.workspace.game, int(system.workspace.operator_state.draft)
    pack(system.genome, game, draft, system.genome.genes[CHILD])
    finish_draft(system.workspace)
    return not has_twin(game.rules, game.plans[LIVE_PLAN], draft)


@kernel
def mutate_once(system: Classifier) -> None:
    genes, dice = system.genome.genes[CHILD], system.workspace.operator_state.dice
    mutate(system.genome, system.workspace.game, genes, below(dice, len(genes)), dice)


@kernel
def mutate_until_new(system: Classifier) -> bool:
    for _ in range(MOST_MUTATIONS):
        mutate_once(system)
        if is_new(system):
            return True
    return False


@kernel
def _weak_rule(system: Classifier, found: int) -> int:
    """Give the weakest of a few drawn that may go, other than the first `found` in `ranking`."""
    game, weak = system.workspace.game, NOTHING
    heads = game.rules.heads
    for _ in range(system.parameters.crowding_pool):
        rule = below(system.workspace.operator_state.dice, game.plans[LIVE_PLAN].count)
        may_go = not heads[rule].locked
        for place in range(found):
            may_go &= system.ranking[place].rule != rule
        if may_go and (weak == NOTHING or heads[rule].strength < heads[weak].strength):
            weak = rule
    return weak


@kernel
def _crowd_out(system: Classifier) -> int:
    """Of a few weak rules, give up the one that is most like the new rule."""
    game, genome = system.workspace.game, system.genome
    found, ousted, least = 0, NOTHING, len(genome.genes[CHILD]) + 1
    for _ in range(system.parameters.crowding_factor):
        rule = _weak_rule(system, found)
        if rule != NOTHING:
            system.ranking[found].rule, found = rule, found + 1
            unpack(genome, game, rule, genome.genes[OTHER])
            distance = string_of_change(genome, genome.genes[CHILD], genome.genes[OTHER])
            if distance < least:
                ousted, least = rule, distance
    if ousted != NOTHING:
        note_rule(system.workspace.log, game.rules.heads[ousted], Operator.CROWDING, float(least))
    return ousted


@kernel
def _remove(system: Classifier) -> int:
    """Give up one of the weakest quarter, or NOTHING if all are locked."""
    count = rank_rules(system, False)
    if not count:
        return NOTHING
    rule = int(
        system.ranking[count - 1 - below(system.workspace.operator_state.dice, quarter(count))].rule
    )
    note_rule(system.workspace.log, system.workspace.game.rules.heads[rule], Operator.REMOVE, 0.0)
    return rule


@kernel
def add_child(system: Classifier, operator: Operator, yardstick: float) -> int:
    """Add the draft, which `is_new`. Give its slot, or NOTHING if no rule can make way."""
    workspace, operator_state = system.workspace, system.workspace.operator_state
    heads, plan = workspace.game.rules.heads, workspace.game.plans[LIVE_PLAN]
    collect_deferred_taxes(system.credit, heads, plan)
    rule = NOTHING
    if plan.count < plan.room:
        rule = int(plan.count)
        plan.count += 1
    elif enabled(operator_state, Operator.REMOVE):
        rule = _crowd_out(system) if enabled(operator_state, Operator.CROWDING) else NOTHING
        rule = _remove(system) if rule == NOTHING else rule
    if rule != NOTHING:
        draft, initial = heads[operator_state.draft], system.parameters.initial_strength
        draft.strength = initial + system.parameters.inheritance * (draft.strength - initial)
        draft.expected = draft.strength
        draft.variance, system.opening[rule] = 0.0, math.inf
        install(workspace, rule, operator, yardstick)
    return rule
