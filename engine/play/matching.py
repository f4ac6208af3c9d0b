"""Which rules match: their conditions hold, and their actions can be carried out (5.4.2 b)."""

import math

from saga.engine.conditions.interval import arc_holds, bound, reduced
from saga.engine.conditions.listed import has
from saga.engine.conditions.pattern import misfits
from saga.engine.jit import inlined, lending
from saga.engine.play.game import Game
from saga.engine.records import Array, Record, assign
from saga.engine.rules.arrays import CYCLIC, LIST, MESSAGE, NOTHING, TAG_SLOT, TREE


@inlined
def first_fit(game: Game, condition: Record) -> int:
    """Give the place of the first message that fits a pattern, or NOTHING."""
    seat = game.board.turn.seat
    for place in range(game.seats[seat].messages):
        if not misfits(condition, game.messages[seat, place]):
            return place
    return NOTHING


@inlined
def condition_holds(game: Game, condition: Record, members: Array) -> bool:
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
def propose(game: Game, rule: int, slot: int) -> Record:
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
    board = game.board
    for slot in range(game.rules.heads[rule].actions):
        action = propose(game, rule, slot)
        if math.isnan(action.value):
            return False
        asks = game.tables.actions[action.name].may_be_impossible and not game.referee.all_possible
        if asks and not board.calls.possible(board.state, board.turn, action):
            return False
    return True


@inlined
def enter(game: Game, rule: int) -> bool:
    """Make a rule a candidate if it matches."""
    head = game.rules.heads[rule]
    place = first_fit(game, game.rules.conditions[rule, TAG_SLOT])
    if place == NOTHING or head.off:
        return False
    for slot in range(TAG_SLOT + 1, head.conditions):
        if not holds(game, rule, slot):
            return False
    if head.guarded and not can_act(game, rule):
        return False
    candidate = game.candidates[game.referee.candidates]
    candidate.rule, candidate.bid = rule, head.specificity * head.strength
    assign(candidate.heard, game.messages[game.board.turn.seat, place])
    game.referee.candidates += 1
    return True


@inlined
def match(game: Game, plan: Record, until_action: bool) -> None:
    """List the matching rules in the plan's order; `until_action` stops at the first that acts."""
    game.referee.candidates = 0
    for rule in range(plan.first, plan.first + plan.count):
        if enter(game, rule) and until_action and game.rules.heads[rule].actions:
            return
