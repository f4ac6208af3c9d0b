"""Setting aside most of a large plan's rules with a word or two each, before any is tested.

Each of the first readings that a game meets gets a bit, its *mark*. A rule remembers the marks at
which one of its conditions has failed, and those at which all have held, until it is measured
again. So the sieve knows nothing of what conditions mean, and never changes which rules match.
Real-valued sensors get no marks, since their readings do not come again.
"""

import numpy as np

from saga.engine.conditions.interval import is_constant
from saga.engine.conditions.pattern import misfits
from saga.engine.jit import inlined, kernel
from saga.engine.play.game import MARKS_A_SENSOR, Game
from saga.engine.records import Record, assign
from saga.engine.rules.arrays import CYCLIC, LINEAR, MESSAGE, NOTHING, TAG_SLOT, WORD_BITS
from saga.engine.rules.measures import TAGS, tag_shift

_ANY_STATE, _UNMARKED = 1, 2  # part of every state; part of one with a reading that has no mark
_LARGEST = 2.0**53


@inlined
def _mark_of(game: Game, sensor: int) -> int:
    """Give the mark of a sensor's reading, a new one if need be, or 0 if it can have none."""
    reading, domain = game.board.readings[sensor], game.tables.sensors[sensor]
    is_real = domain.kind in (LINEAR, CYCLIC) and not domain.whole
    if is_real or not abs(reading.value) < _LARGEST:
        return 0
    for probe in range(MARKS_A_SENSOR):
        known = game.marks[sensor, ((int(reading.value) ^ reading.bits) + probe) % MARKS_A_SENSOR]
        if not known.mark:
            if game.referee.marks == WORD_BITS - 2:
                return 0
            assign(known.reading, reading)
            known.mark = np.int64(4) << game.referee.marks
            game.referee.marks += 1
        same = known.reading
        if (same.value, same.bits, same.wild) == (reading.value, reading.bits, reading.wild):
            return int(known.mark)
    return 0


@inlined
def marks_now(game: Game, plan: Record) -> int:
    """Give the marks of all the readings."""
    if plan.wired:  # its rules hear the sensors as a message
        return _ANY_STATE | _UNMARKED
    marks = _ANY_STATE
    for sensor in range(len(game.board.readings)):
        marks |= _mark_of(game, sensor) or _UNMARKED
    return marks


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
    if failing == NOTHING:
        head.held_at |= marks & ~_UNMARKED
    else:
        head.failed_at |= _mark_of(game, game.rules.conditions[rule, failing].sensor)


@inlined
def shortlist(game: Game, plan: Record, marks: int) -> int:
    """List the rules that hear a message and are not known to fail. Give their number.

    Which rules pass is all but random, so the loops count them and never branch on it.
    """
    seat, listed, heads = game.board.turn.seat, game.shortlist, game.rules.heads
    messages, after_tag = game.messages[seat, : game.seats[seat].messages], tag_shift(game.tables)
    bits, disputed, tags = messages[0].bits, 0, 0
    for message in messages:
        disputed |= message.wild | message.bits ^ bits
        tags |= -1 if message.wild >> after_tag else 1 << (message.bits >> after_tag & TAGS - 1)

    first, count = np.uint64(plan.first), np.uint64(0)
    for rule in range(first, first + np.uint64(plan.count)):
        head = heads[rule]
        ruled_out = head.failed_at & marks | (head.bits ^ bits) & head.care & ~disputed
        listed[count] = rule
        count += np.uint64((ruled_out == 0) & (head.tags_heard & tags != 0))
    if len(messages) == 1 or not (after_tag or tags == -1):
        return int(np.int64(count))

    kept = np.uint64(0)
    for rule in listed[:count]:
        head, hears = heads[np.uint64(rule)], False
        for message in messages:
            hears |= misfits(head, message) == 0
        listed[kept] = rule
        kept += np.uint64(hears)
    return int(np.int64(kept))
