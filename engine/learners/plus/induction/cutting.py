"""Cutting each numeric sensor's values into bins, at short numbers between those of a survey."""

import math

import numpy as np

from saga.engine.learners.plus.induction.features import NUMBER, Features
from saga.engine.learners.plus.induction.fitting.experience import Experience
from saga.engine.records import Array
from saga.engine.rules.schema import Linear, Numeric, Schema

FIRST_LOOK_BINS = 32
BOUND_COST, DIGIT_COST = 0.45, 0.04  # where a plain test costs 1
MOST_DIGITS = 16
_PARTS_OF_A_DAY = (1, 24, 24 * 60, 24 * 60 * 60)


def _short_numbers(under: Array, over: Array, are_dates: bool) -> tuple[Array, Array]:
    """Give a number of few digits within each of some gaps, and how many digits it has."""
    middle = under / 2 + over / 2
    numbers, digits = np.where((under < 0) & (over > 0), 0.0, over), np.zeros(len(under))
    unsettled = np.flatnonzero((under >= 0) | (over <= 0))
    for count in range(1, MOST_DIGITS + 1):
        near = middle[unsettled]
        if are_dates:
            parts = _PARTS_OF_A_DAY[min(count, len(_PARTS_OF_A_DAY)) - 1]
            short = np.round(near * parts) / parts
        else:  # powers of ten are exact, and their reciprocals are not
            places = count - 1 - np.floor(np.log10(abs(near).clip(1e-280)))
            scale = 10.0 ** abs(places)
            with np.errstate(over="ignore"):
                short = np.where(
                    places < 0, np.round(near / scale) * scale, np.round(near * scale) / scale
                )
        fits = (under[unsettled] < short) & (short < over[unsettled])
        numbers[unsettled[fits]], digits[unsettled] = short[fits], count
        unsettled = unsettled[~fits]
        if not len(unsettled):
            break
    return numbers, digits


def cuts_of(sensor: Numeric, values: Array, most_bins: int) -> tuple[Array, Array]:
    """Give the least number of every bin but the lowest, and its digits."""
    seen, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(seen) < 2:
        return seen[:0], seen[:0]
    if sensor.whole and seen[-1] - seen[0] < min(most_bins, 2 * len(seen)):
        cuts = np.arange(seen[0], seen[-1]) + 1
        return cuts, np.ones(len(cuts))
    cuts, digits = _short_numbers(seen[:-1], seen[1:], isinstance(sensor, Linear) and sensor.dates)
    if sensor.whole:
        cuts = np.minimum(np.floor(cuts) + 1, seen[1:])
    if len(seen) <= most_bins:
        return cuts, digits
    # Each quantile gets its shortest cut, or one beside a value that would fill a bin.
    quantiles = counts.cumsum()[:-1] * (most_bins - 1) // counts.sum()
    is_apart = np.maximum(counts[:-1], counts[1:]) * most_bins > 2 * counts.sum()
    ranked = np.lexsort((digits, ~is_apart, quantiles))
    kept = ranked[np.unique(quantiles[ranked], return_index=True)[1]]
    return cuts[kept], digits[kept]


def cut_numbers(schema: Schema, features: Features, experience: Experience) -> None:
    for source, feature in zip(features.sources, experience.features, strict=True):
        if source.kind == NUMBER and isinstance(sensor := schema.sensors[source.sensor], Numeric):
            cuts, digits = cuts_of(sensor, features.survey[source.detail], feature.bins)
            feature.bins = len(cuts) + 1
            feature.shift = max(math.ceil(math.log2(feature.bins / FIRST_LOOK_BINS)), 0)
            inner = slice(feature.first + 1, feature.first + feature.bins)
            features.cuts[inner] = cuts
            experience.cut_costs[inner] = BOUND_COST + DIGIT_COST * digits
