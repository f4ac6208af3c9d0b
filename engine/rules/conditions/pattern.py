"""Pattern conditions, on a sensor or on the message list: `bits` at the places of `care`."""

from saga.engine.bits import all_bits, bit, count_bits, random_bit, random_bits
from saga.engine.dice import Dice, below
from saga.engine.jit import inlined, kernel
from saga.engine.rules.arrays import ConditionRow, Reading, RuleHead
from saga.engine.rules.conditions.term import Term


@inlined
def misfits(condition: ConditionRow | RuleHead, reading: Reading) -> int:
    """Give the places where a reading does not fit."""
    return int((condition.bits ^ reading.bits) & condition.care & ~reading.wild)


@kernel
def fix(condition: ConditionRow, places: int, bits: int) -> bool:
    condition.care |= places
    condition.bits = condition.bits & ~places | bits & places
    return places != 0


@kernel
def _free(condition: ConditionRow, places: int) -> bool:
    condition.care &= ~places
    condition.bits &= ~places
    return places != 0


@kernel
def specificity(term: Term) -> float:
    fixed = float(count_bits(term.condition.care) / term.domain.count)
    return 1.0 - fixed if term.condition.negated else fixed


@kernel
def holds_everything(term: Term) -> bool:
    return bool(term.condition.care == 0)


@kernel
def randomise(term: Term, dice: Dice) -> None:
    """Make each place 0, 1 or # with equal chance."""
    bits = random_bits(dice, term.domain.count)
    for place in range(term.domain.count):
        if below(dice, 3):
            fix(term.condition, bit(place), bits)


@kernel
def pinpoint(term: Term, reading: Reading) -> None:
    fix(term.condition, all_bits(term.domain.count) & ~reading.wild, reading.bits)


@kernel
def admit(term: Term, reading: Reading) -> bool:
    return _free(term.condition, misfits(term.condition, reading))


@kernel
def exclude(term: Term, reading: Reading, dice: Dice) -> bool:
    """Set one place to the opposite of the reading's bit."""
    place = random_bit(dice, all_bits(term.domain.count) & ~reading.wild)
    return fix(term.condition, place, ~reading.bits)


@kernel
def extend(term: Term, factor: float, dice: Dice) -> bool:
    return _free(term.condition, random_bit(dice, term.condition.care))


@kernel
def close_towards(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Free a place where the other has #."""
    return _free(term.condition, random_bit(dice, term.condition.care & ~other.condition.care))


@kernel
def open_from(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Fix a # to the opposite of the other's bit."""
    place = random_bit(dice, other.condition.care & ~term.condition.care)
    return fix(term.condition, place, ~other.condition.bits)


@kernel
def separate(term: Term, reading: Reading, other: Reading, dice: Dice) -> bool:
    """Fix one place where the two differ."""
    place = random_bit(dice, (reading.bits ^ other.bits) & ~reading.wild & ~other.wild)
    return fix(term.condition, place, reading.bits)


@kernel
def join(term: Term, other: Term) -> bool:
    own, theirs = term.condition, other.condition
    if not (own.negated or theirs.negated):
        _free(own, own.care & ~theirs.care | own.bits ^ theirs.bits)
    return bool(not (own.negated or theirs.negated))


@kernel
def meet(term: Term, other: Term) -> bool:
    own, theirs = term.condition, other.condition
    if own.negated or theirs.negated or (own.bits ^ theirs.bits) & own.care & theirs.care:
        return False
    fix(own, theirs.care, theirs.bits)
    return True
