"""The operators that build on a rule used in a successful episode (thesis 5.4.4.2 a).

Each finds the game's readings as they were when the rule acted.
"""

from saga.engine.bits import all_bits, count_bits, random_bit
from saga.engine.dice import below, uniform
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.operators.workspace import (
    Census,
    Workspace,
    adopt,
    enabled,
    revise,
    start_draft,
    term,
)
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    CYCLIC,
    LINEAR,
    NOTHING,
    TAG_SLOT,
    PlanHead,
    Reading,
    copy_rule,
    drop_condition,
)
from saga.engine.rules.conditions.interval import is_constant
from saga.engine.rules.conditions.pattern import fix
from saga.engine.rules.measures import sensor_conditions


@kernel
def conjunction_to_disjunction(
    workspace: Workspace, plan: PlanHead, rule: int, mean: float
) -> None:
    """Replace a rule by two that share out its conditions."""
    rules, dice = workspace.game.rules, workspace.operator_state.dice
    other = workspace.operator_state.draft + 1
    left = sensor_conditions(rules.heads[rule])
    if left < 2 or rules.heads[rule].locked:
        return
    draft = start_draft(workspace, rule)
    copy_rule(rules, other, draft)
    wanted = 1 + below(dice, left - 1)
    for slot in range(left, TAG_SLOT, -1):
        keeps = below(dice, slot) < wanted
        wanted -= keeps
        drop_condition(rules, other if keeps else draft, slot)
    for _ in range(2):
        if adopt(workspace, plan, Operator.CONJUNCTION_TO_DISJUNCTION, mean, rule) != NOTHING:
            rule = NOTHING
        copy_rule(rules, draft, other)


@kernel
def condition_dropping(workspace: Workspace, rule: int, mean: float) -> None:
    count = sensor_conditions(workspace.game.rules.heads[rule])
    slot = TAG_SLOT + 1 + below(workspace.operator_state.dice, count)
    drop_condition(workspace.game.rules, start_draft(workspace, rule), slot)
    revise(workspace, rule, Operator.CONDITION_DROPPING, mean)


@kernel
def extend_bounds(workspace: Workspace, rule: int, relative_strength: float, rate: float) -> None:
    """Widen one condition: an interval by more, the weaker its rule is."""
    draft, dice = start_draft(workspace, rule), workspace.operator_state.dice
    factor = rate * uniform(dice) / relative_strength
    count = int(workspace.game.rules.heads[draft].conditions)
    first = below(dice, count)
    for step in range(count):
        widened = term(workspace, draft, (first + step) % count)
        if not widened.condition.negated and conditions.extend(widened, factor, dice):
            revise(workspace, rule, Operator.EXTEND_BOUNDS, 0.0)
            return


@kernel
def generalise(
    workspace: Workspace, plan: PlanHead, rule: int, census: Census, rate: float
) -> None:
    """Apply the generalisation operator that the number of a rule's conditions calls for."""
    head, operator_state = workspace.game.rules.heads[rule], workspace.operator_state
    count = sensor_conditions(head)
    splits = count > max(2 * census.conditions, 1.0)
    if splits and enabled(operator_state, Operator.CONJUNCTION_TO_DISJUNCTION):
        conjunction_to_disjunction(workspace, plan, rule, census.conditions)
    elif count > census.conditions and enabled(operator_state, Operator.CONDITION_DROPPING):
        condition_dropping(workspace, rule, census.conditions)
    elif enabled(operator_state, Operator.EXTEND_BOUNDS):
        extend_bounds(workspace, rule, head.strength / census.total, rate)


@kernel
def coupling(workspace: Workspace, plan: PlanHead, rule: int, heard: Reading) -> None:
    """Add a copy of a rule with some of its tag's # symbols set to the message that it heard.

    While the copy has a twin, one more is set (TIGHT COUPLING, thesis 4.2.4 d).
    """
    tag = term(workspace, start_draft(workspace, rule), TAG_SLOT)
    dice = workspace.operator_state.dice
    open_places = all_bits(tag.domain.count) & ~tag.condition.care & ~heard.wild
    passed_over = below(dice, count_bits(open_places))
    for step in range(count_bits(open_places)):
        fix(tag.condition, random_bit(dice, open_places & ~tag.condition.care), heard.bits)
        if (
            step >= passed_over
            and adopt(workspace, plan, Operator.COUPLING, 0.0, NOTHING) != NOTHING
        ):
            return


@kernel
def constant_to_variable(workspace: Workspace, plan: PlanHead, rule: int) -> None:
    """For each two of a rule's sensors that were equal, add a copy that says they must be."""
    rules, readings = workspace.game.rules, workspace.game.board.readings
    parent = workspace.operator_state.draft + 1
    copy_rule(rules, parent, rule)  # a child may take the rule's place
    for later in range(TAG_SLOT + 1, rules.heads[parent].conditions):
        for slot in range(TAG_SLOT + 1, later):
            one, other = rules.conditions[parent, slot], rules.conditions[parent, later]
            if (
                one.kind == other.kind
                and one.kind in (LINEAR, CYCLIC)
                and one.sensor != other.sensor
                and is_constant(one)
                and readings[one.sensor].value == readings[other.sensor].value
            ):
                tied = rules.conditions[start_draft(workspace, parent), slot]
                tied.low_sensor = tied.high_sensor = other.sensor
                tied.low, tied.high, tied.negated = 0.0, 0.0, False
                adopt(workspace, plan, Operator.CONSTANT_TO_VARIABLE, 0.0, NOTHING)
