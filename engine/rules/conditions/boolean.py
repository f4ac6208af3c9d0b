"""Boolean conditions. With two values there is nothing to widen or narrow."""

from saga.engine.dice import Dice, coin
from saga.engine.jit import kernel
from saga.engine.rules.arrays import Reading
from saga.engine.rules.conditions.interval import pinpoint as pinpoint
from saga.engine.rules.conditions.term import Term


@kernel
def specificity(term: Term) -> float:
    return 0.5


@kernel
def randomise(term: Term, dice: Dice) -> None:
    term.condition.low = term.condition.high = coin(dice)


@kernel
def _never(*arguments: object) -> bool:
    return False


holds_everything = admit = exclude = extend = close_towards = open_from = _never


@kernel
def separate(term: Term, reading: Reading, other: Reading, dice: Dice) -> bool:
    pinpoint(term, reading)
    return True


@kernel
def join(term: Term, other: Term) -> bool:
    own, theirs = term.condition, other.condition
    return bool((own.low == theirs.low) == (own.negated == theirs.negated))


meet = join  # either can be said only of two that agree
