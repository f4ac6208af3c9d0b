"""Numbers for people to read: no exponents, and only the digits that an interval supports."""

import math

Interval = tuple[float, float] | None
USUAL_DIGITS = 4  # of a number that comes with no interval
MOST_PLACES = 12  # after the point
MOST_WHOLE = 1e15  # from here a float's last digits mean nothing, so an exponent is clearer


def number_text(value: float, interval: Interval = None) -> str:
    """Spell a number, as 16,750 or 0.0314. With an interval, end where the doubt begins."""
    if not math.isfinite(value) or abs(value) >= MOST_WHOLE:
        return f"{value:.3g}"
    if error := _error(interval):
        return _fixed(value, _places(error))
    places = USUAL_DIGITS - 1 - math.floor(math.log10(abs(value) or 1))
    text = _fixed(value, max(places, 0))
    return text.rstrip("0").removesuffix(".") if "." in text else text


def estimate_text(value: float, interval: Interval) -> str:
    """Spell a mean with its margin, as 838 ± 12."""
    error = _error(interval)
    return number_text(value, interval) + (f" ± {number_text(error, interval)}" if error else "")


def percent_text(share: float, interval: Interval = None) -> str:
    """Spell a share, as 54% or 98.7%. Only all and none read as 100% and 0%."""
    error = 100 * _error(interval)
    places = min(_places(error), 2) if error else 1
    while 0 < share < 1 and round(100 * share, places) in (0, 100) and places < MOST_PLACES:
        places += 1
    text = _fixed(100 * share, places)
    return (text.rstrip("0").removesuffix(".") if "." in text else text) + "%"


def _error(interval: Interval) -> float:
    error = (interval[1] - interval[0]) / 2 if interval else 0.0
    return error if 0 < error < MOST_WHOLE else 0.0


def _places(error: float) -> int:
    """Keep one digit of a margin, or two if the first is 1 or if both are before the point."""
    if error >= 10:
        return 1 - math.floor(math.log10(error))
    return -math.floor(math.log10(error / 2))


def _fixed(value: float, places: int) -> str:
    places = min(places, MOST_PLACES)
    return f"{round(value, places) + 0.0:,.{max(places, 0)}f}"
