"""Linear and cyclic conditions. Both are an interval; a cyclic one measures round its circle."""

import math

from saga.engine.dice import Dice, below, chance, coin, uniform
from saga.engine.jit import inlined, kernel
from saga.engine.rounding import shortened, shortest_between
from saga.engine.rules.arrays import CYCLIC, MISSING, NOTHING, ConditionRow, Domain, Reading
from saga.engine.rules.conditions.term import Term

REAL_STEP = 0.01  # the share of its span that stands for "one unit" of a real-valued sensor
UNKNOWN_SPECIFICITY = 0.5  # of an interval whose length, or whose sensor's span, is not known


@kernel
def reduced(domain: Domain, value: float) -> float:
    """Bring a cyclic value into its domain; leave a linear one."""
    if domain.kind != CYCLIC or domain.low <= value < domain.high:
        return value
    value = domain.low + (value - domain.low) % (domain.high - domain.low)
    return float(domain.low) if value >= domain.high else value


@inlined
def arc_holds(domain: Domain, low: float, high: float, value: float) -> bool:
    if high - low >= domain.high - domain.low:
        return True
    low, high = reduced(domain, low), reduced(domain, high)
    return low <= value <= high if low <= high else value >= low or value <= high


@kernel
def is_constant(condition: ConditionRow) -> bool:
    has_bounds = condition.kind != MISSING
    return bool(has_bounds and condition.low_sensor == NOTHING and condition.high_sensor == NOTHING)


@kernel
def distance(domain: Domain, start: float, end: float) -> float:
    """Measure upwards from `start` to `end`."""
    if domain.kind == CYCLIC and end < start:
        return float((end - start) % (domain.high - domain.low))
    return end - start


@kernel
def unit(domain: Domain) -> float:
    span = domain.span_high - domain.span_low
    return 1.0 if domain.whole else REAL_STEP * (span if span > 0 else 1.0)


@kernel
def _within(domain: Domain, low: float, high: float) -> tuple[float, float]:
    """Cut off what a linear interval has beyond its domain, such as a bound of `inf`."""
    if domain.kind == CYCLIC:
        return low, high
    return max(low, min(domain.low, high)), min(high, max(domain.high, low))


@kernel
def set_bounds(term: Term, low: float, high: float, length: float) -> None:
    """Set constant bounds that are `length` apart, within the domain."""
    domain = term.domain
    if domain.kind != CYCLIC:
        low, high = _within(domain, low, high)
    elif length + domain.whole >= domain.high - domain.low:
        low, high = domain.low, domain.high
    else:
        low, high = reduced(domain, low), reduced(domain, high)
    term.condition.low, term.condition.high = low, high


@kernel
def _share_held(term: Term) -> float:
    """Give the share of its span that an interval holds, counting values if they are whole."""
    condition, domain = term.condition, term.domain
    low, high, ends = condition.low, condition.high, 1.0 if domain.whole else 0.0
    span = domain.span_high - domain.span_low
    if domain.kind == CYCLIC:
        length = distance(domain, low, high)
        if domain.whole:
            length = math.floor(low + length) - math.ceil(low)
        return float(min((length + ends) / span, 1.0))
    if is_constant(condition):
        if low <= domain.low and high >= domain.high:
            return 1.0
        low, high = max(low, domain.span_low), min(high, domain.span_high)
    if not span + ends > 0:
        return 1.0 - UNKNOWN_SPECIFICITY
    if domain.whole and low <= high:
        low, high = float(math.ceil(low)), float(math.floor(high))
    return float(min(max(high - low + ends, 0.0) / (span + ends), 1.0))


@kernel
def specificity(term: Term) -> float:
    if term.condition.low_sensor != term.condition.high_sensor:
        return UNKNOWN_SPECIFICITY
    held = _share_held(term)
    return held if term.condition.negated else 1.0 - held


@kernel
def holds_everything(term: Term) -> bool:
    condition, domain = term.condition, term.domain
    if domain.kind == CYCLIC:
        return is_constant(condition) and _share_held(term) == 1.0
    return is_constant(condition) and condition.low <= domain.low and condition.high >= domain.high


@kernel
def random_number(domain: Domain, dice: Dice) -> float:
    """Draw a value from a domain's span."""
    span = domain.span_high - domain.span_low
    if domain.whole:
        values = span + (domain.kind != CYCLIC)
        return float(domain.span_low + math.floor(uniform(dice) * values))
    return float(domain.span_low + uniform(dice) * span)


@kernel
def randomise(term: Term, dice: Dice) -> None:
    low, high = random_number(term.domain, dice), random_number(term.domain, dice)
    if low > high and term.domain.kind != CYCLIC:
        low, high = high, low
    term.condition.low, term.condition.high = low, high


@kernel
def pinpoint(term: Term, reading: Reading) -> None:
    term.condition.low = term.condition.high = reading.value


@kernel
def admit(term: Term, reading: Reading) -> bool:
    """Move the nearer bound to the value."""
    condition, value = term.condition, reading.value
    if not is_constant(condition):
        return False
    above = distance(term.domain, condition.high, value)
    under = distance(term.domain, value, condition.low)
    if (above < under) if term.domain.kind == CYCLIC else (above > 0):
        condition.high = value
    else:
        condition.low = value
    return True


@kernel
def exclude(term: Term, reading: Reading, dice: Dice) -> bool:
    """Move the nearer bound one unit past the value."""
    domain, value, step = term.domain, reading.value, unit(term.domain)
    low, high = _within(domain, term.condition.low, term.condition.high)
    down, up = distance(domain, low, value), distance(domain, value, high)
    if not is_constant(term.condition) or max(down, up) < step:
        return False
    if domain.kind == CYCLIC and up == domain.high - domain.low:  # both bounds lie on the value
        set_bounds(term, value + step, value - step, up - 2 * step)
    elif down < up:
        set_bounds(term, value + step, high, up - step)
    else:
        set_bounds(term, low, value - step, down - step)
    return True


@kernel
def extend(term: Term, factor: float, dice: Dice) -> bool:
    """Move one bound outwards by `factor` times the interval's length."""
    condition, domain = term.condition, term.domain
    low, high = _within(domain, condition.low, condition.high)
    length = distance(domain, low, high)
    amount = factor * (length + 1.0 if domain.whole else max(length, unit(domain)))
    if not is_constant(condition) or not amount < 2.0**62:
        return False
    if domain.whole:
        amount = float(math.ceil(amount))
    if coin(dice):
        set_bounds(term, low - amount, high, length + amount)
    else:
        set_bounds(term, low, high + amount, length + amount)
    return bool(condition.low != low or condition.high != high)


@kernel
def _reach(term: Term, value: float) -> tuple[float, float]:
    """Say how far an interval reaches below and above a value that it holds."""
    condition = term.condition
    return distance(term.domain, condition.low, value), distance(term.domain, value, condition.high)


@kernel
def close_towards(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Take over one of the other's bounds that lies further out."""
    down, up = _reach(term, reading.value)
    other_down, other_up = _reach(other, reading.value)
    if other_down > down and (other_up <= up or coin(dice)):
        set_bounds(term, other.condition.low, term.condition.high, other_down + up)
    elif other_up > up:
        set_bounds(term, term.condition.low, other.condition.high, down + other_up)
    return other_down > down or other_up > up


@kernel
def open_from(term: Term, other: Term, reading: Reading, dice: Dice) -> bool:
    """Keep only a part that lies beyond one of the other's bounds."""
    down, up = _reach(term, reading.value)
    other_down, other_up = _reach(other, reading.value)
    if other_down < down and (other_up >= up or coin(dice)):
        set_bounds(term, term.condition.low, other.condition.low, down - other_down)
    elif other_up < up:
        set_bounds(term, other.condition.high, term.condition.high, up - other_up)
    return other_down < down or other_up < up


@kernel
def _rounded(domain: Domain, value: float, step: int) -> float:
    if domain.kind == CYCLIC and step < 2:
        turn = (domain.high - domain.low) / (4 << step)
        return float(domain.low + (((value - domain.low) / turn + 0.5) // 1.0) * turn)
    return shortened(value, step) if step else 0.0


@kernel
def rounder(domain: Domain, value: float, step: int) -> float:
    """Round a number: at step 0 to zero or a quarter turn, then less and less roughly.

    One that an earlier step would leave alone is round enough already.
    """
    for earlier in range(step):
        if _rounded(domain, value, earlier) == value:
            return value
    rounded = _rounded(domain, value, step)
    return value if domain.whole and rounded != rounded // 1.0 else rounded


@kernel
def cut_between(domain: Domain, held: float, shut_out: float, dice: Dice) -> float:
    """Draw a bound that keeps one value in and another out: often zero, or else a short number."""
    low, high = min(held, shut_out), max(held, shut_out)
    if not math.isfinite(high - low):
        return held
    if domain.whole and low <= 0 <= high and held and coin(dice):
        return math.copysign(1.0, held) if shut_out == 0 or coin(dice) else 0.0
    if domain.whole:
        steps = 0 if coin(dice) else below(dice, int(min(high - low, 2.0**53)))
        return held + (steps if held < shut_out else -steps)
    if not (low < 0 < high and chance(dice, 0.7)):
        low += (high - low) * uniform(dice) * 0.5
        high -= (high - low) * uniform(dice) * 0.5
    cut = shortest_between(low, high)
    return held if cut == shut_out else cut


@kernel
def separate(term: Term, reading: Reading, other: Reading, dice: Dice) -> bool:
    """Hold just the value, or a half line, or an arc that stops short of the other value."""
    condition, domain, value = term.condition, term.domain, reading.value
    if math.isnan(other.value) or (domain.whole and chance(dice, 0.3)):
        pinpoint(term, reading)
    elif domain.kind == CYCLIC:
        down, up = distance(domain, other.value, value), distance(domain, value, other.value)
        low = cut_between(domain, value, value - down, dice)
        high = cut_between(domain, value, value + up, dice)
        set_bounds(term, low, high, 0.0)
        condition.low, condition.high = shortened(condition.low, 12), shortened(condition.high, 12)
    else:
        cut = cut_between(domain, value, other.value, dice)
        condition.low = min(domain.low, cut) if value < other.value else cut
        condition.high = cut if value < other.value else max(domain.high, cut)
    return True


@kernel
def _are_plain(term: Term, other: Term) -> bool:
    negated = term.condition.negated or other.condition.negated
    return is_constant(term.condition) and is_constant(other.condition) and not negated


@kernel
def join(term: Term, other: Term) -> bool:
    own, theirs, domain = term.condition, other.condition, term.domain
    if not _are_plain(term, other):
        return False
    if domain.kind != CYCLIC:
        own.low, own.high = min(own.low, theirs.low), max(own.high, theirs.high)
        return True
    # The shorter of the two arcs that start where one of them starts, and take in both.
    mine, yours = distance(domain, own.low, own.high), distance(domain, theirs.low, theirs.high)
    from_own = distance(domain, own.low, theirs.low) + yours
    from_theirs = distance(domain, theirs.low, own.low) + mine
    from_own, from_theirs = max(from_own, mine), max(from_theirs, yours)
    if from_own <= from_theirs:
        set_bounds(term, own.low, theirs.high if from_own > mine else own.high, from_own)
    else:
        set_bounds(term, theirs.low, own.high if from_theirs > yours else theirs.high, from_theirs)
    return True


@kernel
def meet(term: Term, other: Term) -> bool:
    own, theirs = term.condition, other.condition
    low, high = max(own.low, theirs.low), min(own.high, theirs.high)
    wraps = own.low > own.high or theirs.low > theirs.high
    if wraps or low > high or not _are_plain(term, other):
        return False
    own.low, own.high = low, high
    return True
