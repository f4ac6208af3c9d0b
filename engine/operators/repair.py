"""The repair mechanism (thesis 5.4.5): a change that did a rule harm is undone."""

from saga.engine.common.settings import Setting, probability
from saga.engine.history.events import Operator
from saga.engine.history.log import note_version
from saga.engine.jit import kernel
from saga.engine.operators.workspace import Workspace
from saga.engine.rules.arrays import NOTHING, PlanHead, copy_rule
from saga.engine.rules.measures import measure

REPAIR_PARAMETERS = (
    Setting(
        "repair_rise", 1.1, "A version is best once this many times its best strength.", 1, 1e3
    ),
    probability(
        "repair_fall", 0.5, "The share of its strength that a changed rule must fall below."
    ),
)


@kernel
def restore_best(workspace: Workspace, rule: int) -> None:
    """Bring back a rule's best version, as the next step of its history."""
    rules = workspace.game.rules
    head, memory = rules.heads[rule], rule + workspace.operator_state.memory
    best, fallen_to = rules.heads[memory], head.strength
    best.version, best.origin.changes = head.version, head.origin.changes
    best.fires, best.strength, best.origin.mate = head.fires, head.best_strength, NOTHING
    copy_rule(rules, rule, memory)
    measure(rules, workspace.game.tables, rule)  # the ranges seen may have grown meanwhile
    note_version(workspace.log, rules, rule, Operator.REPAIR, fallen_to, head.best_strength)


@kernel
def repair(workspace: Workspace, plan: PlanHead, rise: float, fall: float) -> None:
    """Remember each rule that is well above its best, and restore each that is well below it.

    Only a best that was earned counts, and only a fall since the change: the version in memory
    still has the strength at which it was changed.
    """
    heads = workspace.game.rules.heads
    for rule in range(plan.first, plan.first + plan.count):
        head = heads[rule]
        if head.strength > rise * head.best_strength:
            head.best_strength, head.strayed, head.proven = head.strength, False, True
        elif head.strayed and head.proven:
            best = heads[rule + workspace.operator_state.memory]
            has_fallen = head.strength < fall * min(head.best_strength, best.strength)
            if has_fallen and head.digest != best.digest:
                restore_best(workspace, rule)
