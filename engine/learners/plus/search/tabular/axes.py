"""The conditions that can be put on the model's states, and the best one for given gains."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from saga.engine.records import Array
from saga.engine.rules.arrays import CYCLIC, LINEAR, PATTERN, TREE, Tables


class Axis(NamedTuple):
    """A sensor, or one bit of a pattern. The level after its last value is a missing reading."""

    sensor: int
    values: Array
    levels: Array  # of each state
    pick: Callable[[Array, float], Array]  # the levels to hold, given their gains and a toll

    def best(self, gains: Array, toll: float) -> Array:
        """Give the states that the best condition holds. It must gain `toll` over having none."""
        sums = np.bincount(self.levels, gains, len(self.values) + 1)
        held = np.append(self.pick(sums[:-1], toll), False)
        if sums[held].sum() - toll <= sums.sum():
            held[:] = True
        return np.asarray(held[self.levels])


def _between(count: int, first: int, end: int) -> Array:
    held = np.zeros(count, bool)
    held[first:end] = True
    return held


def _interval(gains: Array, toll: float) -> Array:
    """A half line is easier to read, so each end that is not open pays the toll."""
    before = np.append(0.0, gains.cumsum())
    opening, closing = before[:-1] + toll, before[1:] - toll
    opening[0], closing[-1] = 0.0, before[-1]
    last = int((closing - np.minimum.accumulate(opening)).argmax())
    return _between(len(gains), int(opening[: last + 1].argmin()), last + 1)


def _arc(gains: Array, toll: float) -> Array:
    inside, round_the_back = _interval(gains, 0.0), ~_interval(-gains, 0.0)
    return round_the_back if gains[round_the_back].sum() > gains[inside].sum() else inside


def _subset(gains: Array, toll: float) -> Array:
    return gains > 0


def _node(firsts: Array, ends: Array, gains: Array, toll: float) -> Array:
    before = np.append(0.0, gains.cumsum())
    node = (before[ends] - before[firsts]).argmax()
    return _between(len(gains), firsts[node], ends[node])


def axes_of(readings: Array, tables: Tables) -> Iterator[Axis]:
    """Give an axis for whatever varies among `readings[state, sensor]`."""
    for sensor, (column, domain) in enumerate(zip(readings.T, tables.sensors, strict=False)):
        missing, parts = np.isnan(column["value"]), [column["value"]]
        if domain["kind"] == PATTERN:
            parts = [column["bits"] >> bit & 1 for bit in range(domain["count"])]
        for part in parts:
            values = np.unique(part[~missing])
            levels = np.where(missing, len(values), values.searchsorted(part))
            pick = {LINEAR: _interval, CYCLIC: _arc}.get(domain["kind"], _subset)
            if domain["kind"] == TREE:
                lasts = tables.nodes["last"][domain["first_node"] :][: domain["count"]]
                firsts = values.searchsorted(np.arange(len(lasts)))
                pick = partial(_node, firsts, values.searchsorted(lasts, "right"))
            if levels.any():
                yield Axis(sensor, values, levels, pick)
