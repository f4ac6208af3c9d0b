"""The best condition on one sensor: it takes the situations that gain, and leaves the rest."""

import math
from typing import NamedTuple

import numpy as np

from saga.engine.records import Array
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.plan import Condition
from saga.engine.rules.schema import Boolean, Cyclic, Identifier, Linear, Numeric, Tree

MOST_LEVELS = 256
SECOND_BOUND = 1.0  # in terms: what a second bound costs, or a list's second value
GAP = 3  # times that, for leaving out a gap, which is how noise is most often fitted
SLACK = 0.25  # in terms: what a rounder bound may lose


def roundest(low: float, high: float) -> float:
    """Give the number with the fewest digits from `low` to `high`."""
    if low <= 0 <= high:
        return 0.0
    for digits in range(-math.ceil(math.log10(max(abs(low), abs(high)))), 17):
        for parts in (1, 2):  # a last digit of 5 is half round
            number = round(round((low + high) / 2 * parts, digits) / parts, digits + 1)
            if low <= number <= high:
                return float(number)
    return float(low)


class Cut(NamedTuple):
    """The levels of an Axis from `start` up to `stop` or, if `outside`, all the others."""

    worth: float
    start: int
    stop: int
    outside: bool = False


class Axis:
    """A number's readings in some situations, sorted into levels. Missing ones come last."""

    def __init__(self, sensor: Numeric, values: Array) -> None:
        self.sensor, ordered = sensor, np.sort(values[np.isfinite(values)])
        lows = np.unique(ordered)
        if len(lows) > MOST_LEVELS:
            lows = np.unique(ordered[:: len(ordered) // MOST_LEVELS + 1])
        self._lows, self._highs = (
            lows,
            np.r_[ordered[ordered.searchsorted(lows[1:]) - 1], ordered[-1:]],
        )
        self.level_of = np.where(
            np.isfinite(values), lows.searchsorted(values, "right") - 1, len(lows)
        )

    @property
    def levels(self) -> int:
        return len(self._lows)

    def _sums(self, gains: Array) -> Array:
        sums = np.zeros(len(self._lows) + 1)
        np.bincount(self.level_of, gains, len(sums))[:-1].cumsum(out=sums[1:])
        return sums

    def best(self, gains: Array, price: float) -> Cut:
        sums, levels = self._sums(gains), self.levels
        below, above, total = int(sums.argmax()), int(sums.argmin()), sums[-1]
        rises, falls = sums - np.minimum.accumulate(sums), np.maximum.accumulate(sums) - sums
        top, bottom = int(rises.argmax()), int(falls.argmax())
        second = SECOND_BOUND * price * isinstance(self.sensor, Linear)
        return max(
            Cut(sums[below] - price, 0, below),
            Cut(total - sums[above] - price, above, levels),
            Cut(rises[top] - price - second, int(sums[: top + 1].argmin()), top),
            Cut(
                total + falls[bottom] - price - GAP * second,
                int(sums[: bottom + 1].argmax()),
                bottom,
                True,
            ),
        )

    def condition(self, cut: Cut, gains: Array, price: float) -> Condition | None:
        """Write a cut with round bounds. One that takes all or nothing is no condition."""
        sums, sensor, levels = self._sums(gains), self.sensor, self.levels
        if cut.stop - cut.start in (0, levels):
            return None
        low, high, middle = float(sensor.low), float(sensor.high), (cut.start + cut.stop) // 2
        if cut.start:
            low = self._bound(sums, cut.start, range(1, middle + 1), SLACK * price, upper=False)
        if cut.stop < levels:
            high = self._bound(sums, cut.stop, range(middle + 1, levels), SLACK * price, upper=True)
        if not isinstance(sensor, Cyclic):
            return Condition(sensor.name, (low, high), cut.outside)
        high -= sensor.whole * (cut.stop == levels)
        if cut.outside:
            low, high = high + sensor.whole, low - sensor.whole
        return Condition(sensor.name, (sensor.reduced(low), sensor.reduced(high)))

    def _bound(self, sums: Array, level: int, within: range, slack: float, upper: bool) -> float:
        """Give a round number between two levels, or between others near by that do as well."""
        first = last = level
        while first - 1 in within and abs(sums[first - 1] - sums[level]) <= slack:
            first -= 1
        while last + 1 in within and abs(sums[last + 1] - sums[level]) <= slack:
            last += 1
        low, high = float(self._highs[first - 1]), float(self._lows[last])
        if self.sensor.whole:
            return roundest(low, high - 1) if upper else roundest(low + 1, high)
        return roundest(low + (high - low) / 20, high - (high - low) / 20)


def best_of_names(
    sensor: Identifier, codes: Array, gains: Array, price: float
) -> tuple[float, Condition]:
    """Give the worth and the best test of a boolean, list or tree, whose missing code is 0."""
    names = (False, True) if isinstance(sensor, Boolean) else getattr(sensor, "values")  # noqa: B009
    sums = np.bincount(codes, gains, len(names) + 1)[1:]
    total = sums.sum()
    if isinstance(sensor, Tree):  # a node's descendants follow it
        sums = np.array(
            [sums[n:][: len(sensor.under(str(name)))].sum() for n, name in enumerate(names)]
        )
    best, worst = int(sums.argmax()), int(sums.argmin())
    found = [(sums[best] - price, Condition(sensor.name, (plain_value(sensor, best, 0),)))]
    if len(names) > 2:
        found.append((total - sums[worst] - price, Condition(sensor.name, (names[worst],), True)))
        several = sums > SECOND_BOUND * price
        if not isinstance(sensor, Tree) and several.sum() > 1:
            worth = sums[several].sum() - price * (1 + SECOND_BOUND * (several.sum() - 1))
            listed = tuple(name for name, kept in zip(names, several, strict=True) if kept)
            found.append((worth, Condition(sensor.name, listed)))
    return max(found, key=lambda each: each[0])
