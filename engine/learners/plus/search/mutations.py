"""The thesis's operators, aimed: each changes CHILD at a move that its parent really made."""

from saga.engine.bits import all_bits, bit, random_bits
from saga.engine.dice import Dice, below, chance, coin, uniform
from saga.engine.history.events import Operator
from saga.engine.history.log import note_version
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHILD, change, is_written
from saga.engine.learners.plus.search.aiming import (
    acting_rule,
    conditions_hold,
    give_other_action,
    insert,
    nudged,
    other_row,
    set_value,
    tell_apart,
)
from saga.engine.learners.plus.search.analogy import analogy
from saga.engine.learners.plus.search.parameters import SearchParameters
from saga.engine.learners.plus.search.sampling import way_to_go
from saga.engine.learners.plus.search.state import SHRINKING, Search, youth
from saga.engine.learners.plus.search.thresholds import hold_back, threshold_rule
from saga.engine.learners.plus.search.traces import recall
from saga.engine.operators.no_match import widen_to_match
from saga.engine.operators.pins import put_leaders_first
from saga.engine.operators.repair import restore_best
from saga.engine.operators.workspace import remove_rule, shift_rule, start_draft, start_orphan, term
from saga.engine.rules import conditions
from saga.engine.rules.arrays import CYCLIC, LINEAR, MESSAGE, NOTHING, TAG_SLOT, drop_condition
from saga.engine.rules.conditions.interval import set_bounds
from saga.engine.rules.conditions.pattern import fix
from saga.engine.rules.plan import DEFAULT_STRENGTH

MOST_CONTRASTS = 48
# With real-valued sensors, threshold rules are the first changes, and bounds are tuned later.
LEAST_BOLDNESS = 0.1
FAR = 0.3  # of the way from the worst payoff to the goal; with less to go, threshold rules give way

# The ordinary kinds of change.
NEW_RULE, COUPLE, ACT, NUDGE, WIDEN, NARROW, DROP_TEST, DELETE, REORDER, POST, REPAIR = range(11)


@kernel
def _draw_kind(parameters: SearchParameters, dice: Dice) -> int:
    """If no kind has any weight, give one past the last, which changes nothing."""
    weights = (
        parameters.weight_new_rule,
        parameters.weight_coupling,
        parameters.weight_action,
        parameters.weight_nudge,
        parameters.weight_widen,
        parameters.weight_narrow,
        parameters.weight_drop_condition,
        parameters.weight_delete,
        parameters.weight_reorder,
        parameters.weight_message,
        parameters.weight_repair,
    )
    kind, left = 0, below(dice, sum(weights))
    while kind < len(weights) and left >= weights[kind]:
        kind, left = kind + 1, left - weights[kind]
    return kind


@kernel
def _draft_at(search: Search, row: int, keep_conditions: bool) -> int:
    """Draft a child of the rule that acted on a move, with its action and message."""
    workspace, leader = search.workspace, acting_rule(search, row)
    if leader == NOTHING:
        return start_orphan(workspace, DEFAULT_STRENGTH)
    draft = start_draft(workspace, leader)
    if not keep_conditions:
        workspace.game.rules.heads[draft].conditions = TAG_SLOT + 1
        drop_condition(workspace.game.rules, draft, TAG_SLOT)
    return draft


@kernel
def _shield_earlier_moves(search: Search, draft: int, row: int) -> None:
    """Narrow a draft until it would not have disturbed the moves that led to `row`."""
    game, first = search.workspace.game, int(search.state.parent.first)
    action, moves = game.rules.actions[draft, 0], row - first
    place, start = acting_rule(search, row), below(search.workspace.operator_state.dice, moves)
    for count in range(min(moves, MOST_CONTRASTS)):
        earlier = first + (start + count * max(moves // MOST_CONTRASTS, 1)) % moves
        taken = search.steps[earlier].action
        if (taken.name, taken.value) == (action.name, action.value):
            continue
        rival = acting_rule(search, earlier)
        comes_first = rival != NOTHING and (place == NOTHING or rival < place)
        if not comes_first and conditions_hold(search, draft, earlier):
            tell_apart(search, draft, row, earlier)


@kernel
def _narrow_at_random(search: Search, draft: int, row: int, most: int) -> None:
    for _ in range(1 + below(search.workspace.operator_state.dice, most)):
        other = other_row(search, row)
        if conditions_hold(search, draft, other):
            tell_apart(search, draft, row, other)


@kernel
def new_rule(search: Search, row: int) -> None:
    """Act otherwise on a move: only from that move on, or wherever things look much the same."""
    dice, rules = search.workspace.operator_state.dice, search.workspace.game.rules
    draft = _draft_at(search, row, chance(dice, 0.15))
    give_other_action(search, draft, row)
    if chance(dice, 0.15):
        _give_message(search, draft)
    if chance(dice, 0.08):
        rules.conditions[draft, TAG_SLOT].care = 0
        conditions.pinpoint(term(search.workspace, draft, TAG_SLOT), search.steps[row].heard)
    careful = chance(dice, 0.7 if search.state.from_archive else 0.3)
    if careful:
        _shield_earlier_moves(search, draft, row)
    if chance(dice, 0.4 if careful else 0.9):
        _narrow_at_random(search, draft, row, 3)
    insert(search, acting_rule(search, row), Operator.NEW_RULE)


@kernel
def _give_message(search: Search, draft: int) -> None:
    """Draw a message: none, the one heard, or any other."""
    game, dice = search.workspace.game, search.workspace.operator_state.dice
    head, length, draw = game.rules.heads[draft], game.tables.sensors[-1].count, below(dice, 4)
    head.message_keep = all_bits(length) if draw == 0 else 0
    head.message_bits = random_bits(dice, length) if draw > 1 else 0


@kernel
def couple(search: Search, row: int) -> None:
    """Act otherwise on a move because of an earlier one, whose mark the rules between hand on."""
    workspace, dice = search.workspace, search.workspace.operator_state.dice
    first = int(search.state.parent.first)
    heads = workspace.game.rules.heads
    cue = row - 1 if coin(dice) else first if coin(dice) else first + below(dice, row - first)
    mark = bit(below(dice, workspace.game.tables.sensors[-1].count))
    for between in range(cue + 1, min(row, cue + MOST_CONTRASTS)):
        carrier = acting_rule(search, between)
        if carrier != NOTHING and not heads[carrier].message_keep & mark:
            head = heads[start_draft(workspace, carrier)]
            head.message_keep |= mark
            head.message_bits &= ~mark
            change(workspace, search.champion_state, carrier, Operator.MESSAGE_CHANGE)

    draft = _draft_at(search, cue, True)
    head, usual = heads[draft], search.steps[cue].heard.bits
    if acting_rule(search, cue) != NOTHING:
        usual = head.message_bits | usual & head.message_keep
    head.message_bits = head.message_bits & ~mark | ~usual & mark
    head.message_keep &= ~mark
    if chance(dice, 0.8):
        _narrow_at_random(search, draft, cue, 2)
    insert(search, acting_rule(search, cue), Operator.COUPLING)

    draft = _draft_at(search, row, coin(dice))
    fix(workspace.game.rules.conditions[draft, TAG_SLOT], mark, ~usual)
    give_other_action(search, draft, row)
    if coin(dice):
        _narrow_at_random(search, draft, row, 2)
    insert(search, acting_rule(search, row), Operator.COUPLING)


@kernel
def change_action(search: Search, rule: int, row: int) -> None:
    game, dice = search.workspace.game, search.workspace.operator_state.dice
    draft = start_draft(search.workspace, rule)
    action = game.rules.actions[draft, below(dice, int(game.rules.heads[draft].actions))]
    domain = game.tables.actions[action.name if game.rules.heads[draft].actions else 0]
    if game.rules.heads[draft].actions and domain.kind in (LINEAR, CYCLIC) and chance(dice, 0.75):
        set_value(action, domain, nudged(domain, action.value, dice))
    else:
        give_other_action(search, draft, row)
    change(search.workspace, search.champion_state, rule, Operator.ACTION_CHANGE)


@kernel
def move_bound(search: Search, rule: int) -> None:
    """Nudge a bound of one condition or, if it has none, widen it."""
    workspace, dice = search.workspace, search.workspace.operator_state.dice
    draft = start_draft(workspace, rule)
    count = int(workspace.game.rules.heads[draft].conditions)
    moved = term(workspace, draft, min(TAG_SLOT + 1, count - 1) + below(dice, count - 1))
    condition, domain, widens = moved.condition, moved.domain, True
    if condition.kind not in (LINEAR, CYCLIC):
        if condition.kind == MESSAGE or not condition.negated:
            conditions.extend(moved, 0.0, dice)
    else:
        low, high, linear = condition.low, condition.high, condition.kind == LINEAR
        low_is_open = linear and condition.low_sensor == NOTHING and low <= domain.low
        high_is_open = linear and condition.high_sensor == NOTHING and high >= domain.high
        if high_is_open or (not low_is_open and coin(dice)):
            low = nudged(domain, low, dice)
        else:
            high = nudged(domain, high, dice)
        if linear and condition.low_sensor == condition.high_sensor and low > high:
            return
        widens = low < condition.low or high > condition.high
        if condition.low_sensor == condition.high_sensor == NOTHING:
            set_bounds(moved, low, high, 0.0)
        else:
            condition.low, condition.high = low, high
    operator = Operator.EXTEND_BOUNDS if widens else Operator.REDUCE_BOUNDS
    change(workspace, search.champion_state, rule, operator)


@kernel
def narrow(search: Search, rule: int, row: int) -> None:
    """Keep a rule from acting on a move, but not on some other."""
    draft, kept = start_draft(search.workspace, rule), other_row(search, row)
    count = search.workspace.game.rules.heads[draft].conditions
    if conditions_hold(search, draft, kept) and tell_apart(search, draft, kept, row):
        added = search.workspace.game.rules.heads[draft].conditions > count
        operator = Operator.CONDITION_ADDING if added else Operator.REDUCE_BOUNDS
        change(search.workspace, search.champion_state, rule, operator)


@kernel
def _any_rule(search: Search) -> int:
    child = search.workspace.game.plans[CHILD]
    return int(child.first + below(search.workspace.operator_state.dice, child.count))


@kernel
def _change_rule(search: Search, kind: int, rule: int, row: int) -> None:
    workspace, champion_state = search.workspace, search.champion_state
    dice = workspace.operator_state.dice
    rules, child = workspace.game.rules, workspace.game.plans[CHILD]
    head = rules.heads[rule]
    if is_written(head, champion_state) and not search.state.lone_change:
        return  # what a person wrote changes only where that alone is a gain
    if kind == ACT:
        change_action(search, rule, row)
    elif kind == NUDGE:
        move_bound(search, rule)
    elif kind == WIDEN:
        recall(search, row)
        widen_to_match(workspace, start_draft(workspace, rule))
        change(workspace, champion_state, rule, Operator.EXTEND_BOUNDS)
    elif kind == NARROW:
        narrow(search, rule, row)
    elif kind == DROP_TEST:
        drop_condition(rules, start_draft(workspace, rule), below(dice, int(head.conditions)))
        change(workspace, champion_state, rule, Operator.CONDITION_DROPPING)
    elif kind == DELETE and not head.locked:
        remove_rule(rules, workspace.operator_state, child, rule)
    elif kind == REORDER and not is_written(head, champion_state):
        note_version(workspace.log, rules, rule, Operator.REORDER, head.strength, 0.0)
        shift_rule(rules, workspace.operator_state, rule, _any_rule(search))
    elif kind == POST:
        _give_message(search, start_draft(workspace, rule))
        change(workspace, champion_state, rule, Operator.MESSAGE_CHANGE)
    elif kind == REPAIR and head.strayed:
        restore_best(workspace, rule)


@kernel
def _draw_row(search: Search) -> int:
    """Draw a move of the parent's trace: more often one near an end, or past its frontier."""
    dice, moves = search.workspace.operator_state.dice, int(search.state.parent.moves)
    frontier, draw = min(search.state.frontier, moves - 1), uniform(dice)
    if draw < 0.2:
        move = max(moves - 1 - below(dice, 3), 0)
    elif chance(dice, search.parameters.p_early_move):
        move = int((moves + 1.0) ** uniform(dice)) - 1
    elif frontier and draw < 0.8:
        move = frontier + int((moves - frontier) * uniform(dice) ** 2)
    else:
        move = max(below(dice, moves), below(dice, moves) if draw < 0.5 else 0)
    return int(search.state.parent.first) + move


@kernel
def _threshold_share(search: Search) -> float:
    way, sampling = way_to_go(search), search.sampling
    far = FAR * (way + sampling.payoff / sampling.count - search.champion_state.lowest_payoff)
    boldness = youth(search.state) * (way / far if way < far else 1.0)
    share = search.state.real_share * max(boldness, LEAST_BOLDNESS)
    return float(search.parameters.p_threshold_rule * share)


@kernel
def mutate(search: Search) -> None:
    """Make one change to CHILD, and now and then a second or third."""
    workspace, dice = search.workspace, search.workspace.operator_state.dice
    parameters, child, changes = search.parameters, workspace.game.plans[CHILD], 1
    while changes < 3 and chance(dice, parameters.p_another_change):
        changes += 1
    search.state.lone_change = changes == 1 and not search.state.from_archive
    threshold_share = _threshold_share(search)
    tuning_share = parameters.p_tune_bound * (search.state.real_share - threshold_share)
    mends_seed = search.champion_state.seeds and search.state.lone_change
    hold_back_share = parameters.p_hold_back * (4 if mends_seed else 1)
    shortens = search.state.phase == SHRINKING and child.count
    if shortens and chance(dice, search.state.real_share * parameters.p_shorten):
        _change_rule(search, DELETE, _any_rule(search), 0)
    for _ in range(changes):
        row, kind = _draw_row(search), _draw_kind(parameters, dice)
        workspace.log.counters.move = row - search.state.parent.first + 1
        rule = acting_rule(search, row)
        if kind == WIDEN or rule == NOTHING or (kind > NARROW and coin(dice)):
            rule = _any_rule(search)
        if child.count and chance(dice, tuning_share):
            _change_rule(search, NUDGE, _any_rule(search), row)
        elif chance(dice, threshold_share):
            threshold_rule(search)
        elif child.count > 1 and chance(dice, parameters.p_analogy):
            analogy(search, row)
        elif child.count and chance(dice, hold_back_share):
            hold_back(search)
        elif kind == COUPLE and row > search.state.parent.first:
            couple(search, row)
        elif kind <= COUPLE or not child.count:
            new_rule(search, row)
        else:
            _change_rule(search, kind, rule, row)
    if child.has_pinned:
        put_leaders_first(workspace.game.rules, workspace.operator_state, child)
