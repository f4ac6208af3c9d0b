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
    probability("repair_fall", 0.5, "A changed rule is repaired below this share of its best."),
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
    """Remember each rule that is well above its best, and restore each that is well below it."""
    heads = workspace.game.rules.heads
    for rule in range(plan.first, plan.first + plan.count):
        head = heads[rule]
        if head.strength > rise * head.best_strength:
            head.best_strength, head.strayed = head.strength, False
        elif (
            head.strayed
            and head.strength < fall * head.best_strength
            and head.digest != heads[rule + workspace.operator_state.memory].digest
        ):
            restore_best(workspace, rule)
