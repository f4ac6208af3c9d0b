"""Intervals and a paired test. They are here because scipy would slow numba's every start."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from saga.engine.play.tally import student_t
from saga.engine.records import Array

RISK = 0.05  # of an interval that misses, or of calling chance a difference
MOST_EXACT_PAIRS = 200


class Estimate(NamedTuple):
    """A value and its 95% interval, whose ends are NaN if the sample gives none."""

    value: float
    low: float = math.nan
    high: float = math.nan


def mean_of(values: Array) -> Estimate:
    """Give the mean, with Student's interval."""
    if not len(values) or not np.isfinite(values).all():
        return Estimate(math.nan)
    mean = math.fsum(values) / len(values)
    if len(values) == 1:
        return Estimate(mean)
    half = student_t(len(values) - 1) * float(values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(mean, mean - half, mean + half)


def median_of(values: Array) -> Estimate:
    """Give the median, between two of the values. That assumes nothing, and needs six of them."""
    count, ordered = len(values), np.sort(values)
    if not count:
        return Estimate(math.nan)
    below = np.arange(count)
    log_ways = np.cumsum(np.log(np.append(1, (count - below) / (below + 1))))
    outside = int(np.sum(np.cumsum(np.exp(log_ways - count * math.log(2))) <= RISK / 2))
    ends = (ordered[outside - 1], ordered[-outside]) if outside else ()
    return Estimate(float(np.median(ordered)), *map(float, ends))


def signed_rank(differences: Array) -> tuple[float, int]:
    """Give the two-sided p of Wilcoxon's test, and the sign of the side that has more rank.

    Zeros are dropped and ties share their ranks. Up to MOST_EXACT_PAIRS, p is exact even so.
    """
    differences = differences[differences != 0]
    if not len(differences):
        return 1.0, 0
    _, group, sizes = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(sizes) - sizes + 1)[group]  # doubled, so that shared ones are whole
    above, below = int(ranks[differences > 0].sum()), int(ranks[differences < 0].sum())
    if len(ranks) > MOST_EXACT_PAIRS:
        tail = NormalDist().cdf(-abs(above - below) / math.sqrt(np.sum(ranks.astype(float) ** 2)))
    else:
        chances = np.zeros(above + below + 1)  # of each sum of ranks, if signs are tossed
        chances[0] = 1
        for rank in ranks:
            chances = (chances + np.roll(chances, rank)) / 2
        tail = float(chances[: min(above, below) + 1].sum())
    return min(2 * tail, 1.0), (above > below) - (above < below)


def fewest_repeats(family: int) -> int:
    """Give the fewest pairs that pass that test if all agree, among so many comparisons."""
    return math.ceil(1 + math.log2(family / RISK))


def enough_repeats(family: int) -> int:
    """Give about the pairs that show, 4 times in 5, a difference of one standard deviation.

    This is the usual size for a paired t test, over the signed-rank test's efficiency of 3 / pi.
    """
    bar, power = NormalDist().inv_cdf(1 - RISK / family / 2), NormalDist().inv_cdf(0.8)
    return math.ceil(((bar + power) ** 2 + bar**2 / 2) * math.pi / 3) + 1


def holm(chances: Sequence[float]) -> list[float]:
    """Raise p values so that RISK holds for all of them together."""
    order = np.argsort(chances, kind="stable")
    raised = np.empty(len(order))
    raised[order] = np.maximum.accumulate(np.take(chances, order) * np.arange(len(order), 0, -1))
    return [min(float(chance), 1.0) for chance in raised]


def fisher(count: int, of: int, other: int, other_of: int) -> float:
    """Give the two-sided p of Fisher's exact test that two counts come from one rate."""
    total = count + other
    ways = [math.comb(of, k) * math.comb(other_of, total - k) for k in range(min(of, total) + 1)]
    return sum(way for way in ways if way <= ways[count]) / sum(ways)
