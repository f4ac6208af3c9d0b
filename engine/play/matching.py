"""Which rules match: their conditions hold, and their actions can be carried out (5.4.2 b)."""

import math

import numpy as np

from saga.engine.jit import inlined, kernel, lending
from saga.engine.play.game import Candidate, Game, is_possible
from saga.engine.play.sieve import marks_now, remember, shortlist
from saga.engine.play.working_out import action_value, bound
from saga.engine.records import Array
from saga.engine.rules.arrays import (
    CYCLIC,
    LIST,
    MESSAGE,
    MISSING,
    NOTHING,
    TAG_SLOT,
    TREE,
    ActionRow,
    ConditionRow,
    PlanHead,
    RuleHead,
)
from saga.engine.rules.bands import may_hold, surely_hold
from saga.engine.rules.conditions.interval import arc_holds
from saga.engine.rules.conditions.listed import has
from saga.engine.rules.conditions.pattern import misfits

SIEVED_FROM = 12  # rules; fewer are tested sooner than the readings are looked up


@inlined
def first_fit(game: Game, condition: ConditionRow | RuleHead) -> int:
    """Give the place of the first message that fits a pattern, or NOTHING."""
    seat = game.board.turn.seat
    for place in range(game.seats[seat].messages):
        if not misfits(condition, game.messages[seat, place]):
            return place
    return NOTHING


@inlined
def condition_holds(game: Game, condition: ConditionRow, members: Array) -> bool:
    if condition.kind >= MESSAGE:
        if condition.kind == MISSING:
            value = game.board.readings[condition.sensor].value
            return bool(math.isnan(value) != condition.negated)
        return bool((first_fit(game, condition) != NOTHING) != condition.negated)
    reading = game.board.readings[condition.sensor]
    low = bound(game, condition.low, condition.low_sensor)
    high = bound(game, condition.high, condition.high_sensor)
    if math.isnan(reading.value) or math.isnan(low) or math.isnan(high):
        return False
    if condition.kind <= TREE:
        inside = low <= reading.value <= high
    elif condition.kind == CYCLIC:
        inside = arc_holds(game.tables.sensors[condition.sensor], low, high, reading.value)
    elif condition.kind == LIST:
        inside = has(members, int(reading.value))
    else:
        inside = not misfits(condition, reading)
    return bool(inside != condition.negated)


@inlined
def holds(game: Game, rule: int, slot: int) -> bool:
    return condition_holds(game, game.rules.conditions[rule, slot], game.rules.members[rule, slot])


@lending
def propose(game: Game, rule: int, slot: int) -> ActionRow:
    """Give one of a rule's actions with its value worked out. It is valid until the next call."""
    action = game.rules.actions[rule, slot]
    if action.sensor == NOTHING:
        return action
    worked_out, value = game.board.chosen[-1], action_value(game, action)
    worked_out.name, worked_out.sensor, worked_out.value = action.name, NOTHING, value
    return worked_out


@inlined
def _is_named(game: Game, banned: ActionRow, action: ActionRow) -> bool:
    """Say whether an action has the value that a guard names or, in a tree, one under it."""
    domain = game.tables.actions[action.name]
    if domain.kind == TREE:
        last = game.tables.nodes[domain.first_node + int(banned.value)].last
        return bool(banned.value <= action.value <= last)
    value = banned.value if banned.sensor == NOTHING else action_value(game, banned)
    return bool(value == action.value and banned.bits == action.bits)


@kernel
def banning_guard(game: Game, action: ActionRow) -> int:
    """Give the place in `Plan.guards` of the first that bans an action now, or NOTHING."""
    guards, seat = game.program.guards, game.board.turn.seat
    first = seat * (len(guards.heads) // len(game.seats))
    for guard in range(first, first + game.program.extents[seat].guards):
        head, banned = guards.heads[guard], guards.actions[guard, 0]
        bans = banned.name == action.name and (not head.actions or _is_named(game, banned, action))
        for slot in range(head.conditions):
            condition, members = guards.conditions[guard, slot], guards.members[guard, slot]
            bans = bans and condition_holds(game, condition, members)
        if bans:
            return guard - first
    return NOTHING


@inlined
def is_allowed(game: Game, action: ActionRow) -> bool:
    """Say whether the guards and the world let the seat to move take an action with a set value."""
    domain = game.tables.actions[action.name]
    if domain.may_be_banned and banning_guard(game, action) != NOTHING:
        return False
    asks = domain.may_be_impossible and not game.play_state.all_possible
    return not asks or is_possible(game, action)


@inlined
def can_act(game: Game, rule: int) -> bool:
    for slot in range(game.rules.heads[rule].actions):
        action = propose(game, rule, slot)
        if math.isnan(action.value) or not is_allowed(game, action):
            return False
    return True


@inlined
def _first_failing(game: Game, rule: int) -> int:
    """Give the slot of the first condition after the tag that does not hold, or NOTHING."""
    for slot in range(TAG_SLOT + 1, game.rules.heads[rule].conditions):
        if not holds(game, rule, slot):
            return slot
    return NOTHING


@inlined
def bid_by(head: RuleHead) -> float:
    return float(head.specificity * head.strength)


@inlined
def place_bid(candidate: Candidate, rule: int, head: RuleHead) -> None:
    candidate.rule, candidate.bid = rule, bid_by(head)


@inlined
def _is_ready(game: Game, rule: int) -> bool:
    head = game.rules.heads[rule]
    return not head.off and (not head.guarded or can_act(game, rule))


@inlined
def enter(game: Game, rule: int) -> bool:
    """Make a rule a candidate if it matches."""
    head = game.rules.heads[rule]
    if first_fit(game, head) == NOTHING or _first_failing(game, rule) != NOTHING:
        return False
    if not _is_ready(game, rule):
        return False
    place_bid(game.candidates[game.play_state.candidates], rule, head)
    game.play_state.candidates += 1
    return True


@inlined
def matches(game: Game, rule: int, marks: int) -> bool:
    """Test what the sieve does not know of a rule, and let it remember."""
    head, bands = game.rules.heads[rule], game.play_state.bands
    if head.failed_at & marks or not may_hold(head, bands) or first_fit(game, head) == NOTHING:
        return False
    failing = NOTHING
    if marks & ~head.held_at or not surely_hold(head, bands):
        failing = _first_failing(game, rule)
        remember(game, rule, failing, marks)
    return failing == NOTHING and _is_ready(game, rule)


@kernel
def match_many(game: Game, plan: PlanHead, by_bid: bool) -> None:
    """List the matching rules through the sieve, in the plan's order or else in `Game.order`."""
    marks, heads, candidates = marks_now(game, plan), game.rules.heads, game.candidates
    (listed, zeros, ones), place, count = shortlist(game, plan, marks, by_bid), 0, 0
    has_lanes = game.play_state.has_lanes
    while place < listed:
        while place < listed:  # the rules that surely match get a tight loop of their own
            rule = game.shortlist[np.uint64(place)]
            head = heads[np.uint64(rule)]
            may_be_deaf = head.bits & zeros | head.care & ~head.bits & ones
            if may_be_deaf | marks & ~head.held_at or head.off or head.guarded:
                break
            if has_lanes and not surely_hold(head, game.play_state.bands):
                break
            place_bid(candidates[np.uint64(count)], rule, head)
            place, count = place + 1, count + 1
        if place < listed:
            rule, place = game.shortlist[place], place + 1
            if matches(game, rule, marks):
                place_bid(candidates[count], rule, heads[rule])
                count += 1
    game.play_state.candidates = count


@inlined
def match(game: Game, plan: PlanHead, until_action: bool) -> None:
    """List the matching rules in the plan's order; `until_action` stops at the first that acts."""
    if plan.count >= SIEVED_FROM and not until_action:
        match_many(game, plan, False)
        return
    game.play_state.candidates = 0
    for rule in range(plan.first, plan.first + plan.count):
        if enter(game, rule) and until_action and game.rules.heads[rule].actions:
            return
