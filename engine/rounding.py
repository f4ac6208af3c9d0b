"""Numbers that are short when written."""

import math

from saga.engine.jit import kernel


@kernel
def shortened(value: float, digits: int) -> float:
    """Round to so many significant digits."""
    if value == 0 or not math.isfinite(value):
        return value
    places = digits - 1 - math.floor(math.log10(abs(value)))
    # Powers of ten are exact up to 10**22, so one division or product gives the nearest float.
    scale: float = 10.0 ** float(min(abs(places), 300))
    if places >= 0:
        return math.floor(value * scale + 0.5) / scale
    return math.floor(value / scale + 0.5) * scale


@kernel
def shortest_between(low: float, high: float) -> float:
    """Give a number of few digits that lies between two, or `low` if none does."""
    if low < 0 < high:
        return 0.0
    for digits in range(1, 17):
        number = shortened(low / 2 + high / 2, digits)
        if low < number < high:
            return number
    return low
