"""The condition `is missing`, on a sensor of any type. It has nothing to widen or narrow."""

from saga.engine.jit import kernel
from saga.engine.rules.conditions.term import Term


@kernel
def specificity(term: Term) -> float:
    return 0.5


@kernel
def _never(*arguments: object) -> bool:
    return False


@kernel
def _leave(*arguments: object) -> None:
    return


randomise = pinpoint = _leave
holds_everything = admit = exclude = extend = separate = _never
close_towards = open_from = join = meet = _never
