"""List conditions: a set of values, one bit for each."""

import math

from saga.engine.bits import bit, count_bits
from saga.engine.dice import Dice, below, chance, coin
from saga.engine.jit import inlined, kernel
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING, WORD_BITS, Reading
from saga.engine.rules.conditions.term import Term


@inlined
def has(members: Array, value: int) -> bool:
    return bool(members[value // WORD_BITS] & bit(value % WORD_BITS))


@kernel
def toggle(members: Array, value: int) -> bool:
    """Add or remove a value. NOTHING changes nothing."""
    if value != NOTHING:
        members[value // WORD_BITS] ^= bit(value % WORD_BITS)
    return value != NOTHING


@kernel
def _count(term: Term) -> int:
    count = 0
    for word in term.members:
        count += count_bits(word)
    return count


@kernel
def _draw(term: Term, in_term: bool, other: Term, in_other: bool, dice: Dice) -> int:
    """Draw a value by whether each of two conditions lists it."""
    chosen, found = NOTHING, 0
    for value in range(term.domain.count):
        if has(term.members, value) == in_term and has(other.members, value) == in_other:
            found += 1
            chosen = value if below(dice, found) == 0 else chosen
    return chosen


@kernel
def specificity(term: Term) -> float:
    size = term.domain.count
    held = size - _count(term) if term.condition.negated else _count(term)
    return float(min(1.0 - (held - 1) / (size - 1), 1.0)) if size > 1 else 0.0


@kernel
def holds_everything(term: Term) -> bool:
    return bool(_count(term) == term.domain.count)


@kernel
def randomise(term: Term, dice: Dice) -> None:
    surely = below(dice, term.domain.count)
    for value in range(term.domain.count):
        if value == surely or coin(dice):
            toggle(term.members, value)


@kernel
def pinpoint(term: Term, reading: Reading) -> None:
    toggle(term.members, int(reading.value))


@kernel
def admit(term: Term, reading: Reading) -> bool:
    return toggle(term.members, int(reading.value))


@kernel
def exclude(term: Term, reading: Reading, dice: Dice) -> bool:
    return _count(term) > 1 and toggle(term.members, int(reading.value))


@kernel
def extend(term: Term, factor: float, dice: Dice) -> bool:
    return toggle(term.members, _draw(term, False, term, False, dice))


@kernel
def close_towards(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Add a value that only the other lists."""
    return toggle(term.members, _draw(term, False, other, True, dice))


@kernel
def open_from(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Remove a value that both list."""
    return _count(term) > 1 and toggle(term.members, _draw(term, True, other, True, dice))


@kernel
def separate(term: Term, reading: Reading, other: Reading, dice: Dice) -> bool:
    """List the one value, or NOT the other."""
    term.condition.negated = not math.isnan(other.value) and chance(dice, 0.3)
    return toggle(term.members, int(other.value if term.condition.negated else reading.value))


@kernel
def _combine(term: Term, other: Term, unite: bool) -> bool:
    """Keep the values that either lists, or that both do, provided there are some."""
    shared = 0
    for word in range(len(term.members)):
        shared |= term.members[word] & other.members[word]
    if term.condition.negated != other.condition.negated or not (unite or shared):
        return False
    for word in range(len(term.members)):
        own, theirs = term.members[word], other.members[word]
        term.members[word] = own | theirs if unite else own & theirs
    return True


@kernel
def join(term: Term, other: Term) -> bool:
    return _combine(term, other, not term.condition.negated)


@kernel
def meet(term: Term, other: Term) -> bool:
    return _combine(term, other, bool(term.condition.negated))
