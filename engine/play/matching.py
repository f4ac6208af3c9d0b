"""Which rules match: their conditions hold, and their actions can be carried out (5.4.2 b)."""

import math

import numpy as np

from saga.engine.jit import inlined, kernel, lending
from saga.engine.play.game import Candidate, Game, is_possible
from saga.engine.play.sieve import marks_now, remember, shortlist
from saga.engine.records import Array
from saga.engine.rules.arrays import (
    CYCLIC,
    LIST,
    MESSAGE,
    NOTHING,
    TAG_SLOT,
    TREE,
    ActionRow,
    ConditionRow,
    PlanHead,
    RuleHead,
)
from saga.engine.rules.bands import may_hold, surely_hold
from saga.engine.rules.conditions.interval import arc_holds, bound, reduced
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
    readings = game.board.readings
    if condition.kind == MESSAGE:
        return bool((first_fit(game, condition) != NOTHING) != condition.negated)
    reading = readings[condition.sensor]
    low = bound(condition.low, condition.low_sensor, readings)
    high = bound(condition.high, condition.high_sensor, readings)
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
    worked_out, domain = game.board.chosen[-1], game.tables.actions[action.name]
    value = bound(action.value, action.sensor, game.board.readings)
    if domain.whole and math.isfinite(value):
        value = (value + 0.5) // 1.0
    if domain.kind == CYCLIC:
        value = reduced(domain, value)
    elif not math.isnan(value):
        value = min(max(value, domain.low), domain.high)
    worked_out.name, worked_out.sensor, worked_out.value = action.name, NOTHING, value
    return worked_out


@inlined
def can_act(game: Game, rule: int) -> bool:
    for slot in range(game.rules.heads[rule].actions):
        action = propose(game, rule, slot)
        if math.isnan(action.value):
            return False
        asks = (
            game.tables.actions[action.name].may_be_impossible and not game.play_state.all_possible
        )
        if asks and not is_possible(game, action):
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
