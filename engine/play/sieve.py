"""Setting aside most of a large plan's rules with a word or two each, before any is tested.

Each of the first readings that a game meets gets a bit, its *mark*. A rule remembers the marks at
which one of its conditions has failed, and those at which all have held, until it is measured
again. So the sieve knows nothing of what conditions mean, and never changes which rules match.
Real-valued sensors get no marks, since their readings do not come again. Most have bands instead.
"""

import numpy as np

from saga.engine.bits import all_bits
from saga.engine.jit import inlined, kernel
from saga.engine.play.game import MARKS_A_SENSOR, Game, ranking
from saga.engine.records import assign
from saga.engine.rules.arrays import CYCLIC, LINEAR, MESSAGE, NOTHING, TAG_SLOT, WORD_BITS, PlanHead
from saga.engine.rules.bands import ONES, may_hold, with_reading
from saga.engine.rules.conditions.interval import is_constant
from saga.engine.rules.measures import TAGS, tag_shift

_ANY_STATE, _UNMARKED = 1, 2  # part of every state; part of one with a reading that has no mark
_LARGEST = 2.0**53


@inlined
def _mark_of(game: Game, sensor: int) -> int:
    """Give the mark of a sensor's reading, a new one if need be, or 0 if it can have none."""
    reading, domain = game.board.readings[sensor], game.tables.sensors[sensor]
    is_real = domain.kind in (LINEAR, CYCLIC) and not domain.whole
    if is_real or domain.lane != NOTHING or not abs(reading.value) < _LARGEST:
        return 0
    for probe in range(MARKS_A_SENSOR):
        known = game.marks[sensor, ((int(reading.value) ^ reading.bits) + probe) % MARKS_A_SENSOR]
        if not known.mark:
            if game.play_state.marks == WORD_BITS - 2:
                return 0
            assign(known.reading, reading)
            known.mark = int(np.int64(4) << game.play_state.marks)
            game.play_state.marks += 1
        same = known.reading
        if (same.value, same.bits, same.wild) == (reading.value, reading.bits, reading.wild):
            return int(known.mark)
    return 0


@inlined
def marks_now(game: Game, plan: PlanHead) -> int:
    """Give the marks of all the readings, and let the game note their bands."""
    marks, bands = _ANY_STATE | _UNMARKED * plan.wired, ONES
    sensors = 0 if plan.wired else len(game.board.readings)  # its rules hear them as a message
    for sensor in range(sensors):
        domain = game.tables.sensors[sensor]
        if domain.lane == NOTHING:
            marks |= _mark_of(game, sensor) or _UNMARKED
        else:
            bands = with_reading(bands, domain, game.board.readings[sensor].value)
    game.play_state.bands = bands
    return int(marks)


@kernel
def remember(game: Game, rule: int, failing: int, marks: int) -> None:
    """Note that a rule's condition in slot `failing` fails or, with NOTHING, that all hold."""
    head = game.rules.heads[rule]
    slots = (
        range(TAG_SLOT + 1, head.conditions) if failing == NOTHING else range(failing, failing + 1)
    )
    for slot in slots:
        condition = game.rules.conditions[rule, slot]
        if condition.kind == MESSAGE or not is_constant(condition):  # one reading is not all to it
            return
        if condition.negated and game.tables.sensors[condition.sensor].lane != NOTHING:
            return  # neither marks nor bands know of it
    if failing == NOTHING:
        head.held_at |= marks & ~_UNMARKED
    else:
        head.failed_at |= _mark_of(game, game.rules.conditions[rule, failing].sensor)


@inlined
def shortlist(game: Game, plan: PlanHead, marks: int, by_bid: bool) -> tuple[int, int, int]:
    """List the rules that hear a message's tag and are not known to fail.

    Give their number, and then the places where some message has a 0, and a 1, that the tags do
    not account for. A listed rule that wants the opposite at none of them hears a message.
    """
    seat, after_tag = game.board.turn.seat, tag_shift(game.tables)
    tags, zeros, ones, wild = 0, 0, 0, 0
    for message in game.messages[seat, : game.seats[seat].messages]:
        tags |= 1 << (message.bits >> after_tag & TAGS - 1)
        zeros, ones = zeros | ~(message.bits | message.wild), ones | message.bits
        wild |= message.wild
    untold = -1 if wild >> after_tag else all_bits(after_tag)
    tags, agreed = -1 if wild >> after_tag else tags, ~(zeros & ones | wild)

    # Which rules pass is all but random, so the loop counts them and never branches on it.
    first, count, row = np.uint64(plan.first), np.uint64(0), ranking(game)
    for place in range(np.uint64(plan.count)):
        rule = first + np.uint64(game.order[row, place].rule if by_bid else np.int64(place))
        head = game.rules.heads[rule]
        ruled_out = head.failed_at & marks | (head.bits ^ ones) & head.care & agreed
        game.shortlist[count] = rule
        count += np.uint64((ruled_out == 0) & (head.tags_heard & tags != 0))
    if game.play_state.has_lanes:
        listed, count, bands = game.shortlist[:count], np.uint64(0), game.play_state.bands
        for kept in listed:
            game.shortlist[count] = kept
            count += np.uint64(may_hold(game.rules.heads[np.uint64(kept)], bands))
    return int(np.int64(count)), zeros & untold, ones & untold
