"""Linear and cyclic conditions. Both are an interval; a cyclic one measures round its circle."""

import math

from saga.engine.conditions.term import Term
from saga.engine.dice import coin, uniform
from saga.engine.jit import inlined, kernel
from saga.engine.records import Array, Record
from saga.engine.rules.arrays import CYCLIC, NOTHING

REAL_STEP = 0.01  # the share of its span that stands for "one unit" of a real-valued sensor
UNKNOWN_SPECIFICITY = 0.5  # of an interval whose length, or whose sensor's span, is not known


@inlined
def bound(offset: float, sensor: int, readings: Array) -> float:
    return offset if sensor == NOTHING else offset + readings[sensor].value


@kernel
def reduced(domain: Record, value: float) -> float:
    """Bring a cyclic value into its domain; leave a linear one."""
    if domain.kind != CYCLIC or domain.low <= value < domain.high:
        return value
    value = domain.low + (value - domain.low) % (domain.high - domain.low)
    return float(domain.low) if value >= domain.high else value


@inlined
def arc_holds(domain: Record, low: float, high: float, value: float) -> bool:
    if high - low >= domain.high - domain.low:
        return True
    low, high = reduced(domain, low), reduced(domain, high)
    return low <= value <= high if low <= high else value >= low or value <= high


@kernel
def is_constant(condition: Record) -> bool:
    return bool(condition.low_sensor == NOTHING and condition.high_sensor == NOTHING)


@kernel
def distance(domain: Record, start: float, end: float) -> float:
    """Measure upwards from `start` to `end`."""
    if domain.kind == CYCLIC and end < start:
        return float((end - start) % (domain.high - domain.low))
    return end - start


@kernel
def unit(domain: Record) -> float:
    span = domain.span_high - domain.span_low
    return 1.0 if domain.whole else REAL_STEP * (span if span > 0 else 1.0)


@kernel
def _within(domain: Record, low: float, high: float) -> tuple[float, float]:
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
def random_number(domain: Record, dice: Record) -> float:
    """Draw a value from a domain's span."""
    span = domain.span_high - domain.span_low
    if domain.whole:
        values = span + (domain.kind != CYCLIC)
        return float(domain.span_low + math.floor(uniform(dice) * values))
    return float(domain.span_low + uniform(dice) * span)


@kernel
def randomise(term: Term, dice: Record) -> None:
    low, high = random_number(term.domain, dice), random_number(term.domain, dice)
    if low > high and term.domain.kind != CYCLIC:
        low, high = high, low
    term.condition.low, term.condition.high = low, high


@kernel
def pinpoint(term: Term, reading: Record) -> None:
    term.condition.low = term.condition.high = reading.value


@kernel
def admit(term: Term, reading: Record) -> bool:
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
def exclude(term: Term, reading: Record, dice: Record) -> bool:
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
def extend(term: Term, factor: float, dice: Record) -> bool:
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
def close_towards(term: Term, other: Term, reading: Record, dice: Record) -> bool:
    """Take over one of the other's bounds that lies further out."""
    down, up = _reach(term, reading.value)
    other_down, other_up = _reach(other, reading.value)
    if other_down > down and (other_up <= up or coin(dice)):
        set_bounds(term, other.condition.low, term.condition.high, other_down + up)
    elif other_up > up:
        set_bounds(term, term.condition.low, other.condition.high, down + other_up)
    return other_down > down or other_up > up


@kernel
def open_from(term: Term, other: Term, reading: Record, dice: Record) -> bool:
    """Keep only a part that lies beyond one of the other's bounds."""
    down, up = _reach(term, reading.value)
    other_down, other_up = _reach(other, reading.value)
    if other_down < down and (other_up >= up or coin(dice)):
        set_bounds(term, term.condition.low, other.condition.low, down - other_down)
    elif other_up < up:
        set_bounds(term, other.condition.high, term.condition.high, up - other_up)
    return other_down < down or other_up < up
