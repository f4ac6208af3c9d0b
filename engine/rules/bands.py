"""Up to eight intervals of a rule, tested at once in the bytes of a word.

A bounded linear sensor with many values gets a byte, its *lane*, and its domain is cut into bands.
A reading in a band beyond those of an interval's ends is outside it, and one in a band between them
is inside. Only in the band of an end must the condition itself be tested.
"""

import math

import numpy as np

from saga.engine.jit import inlined, kernel
from saga.engine.records import Array
from saga.engine.rules.arrays import (
    LINEAR,
    NOTHING,
    TAG_SLOT,
    ConditionRow,
    Domain,
    RuleHead,
    Rules,
    Tables,
)
from saga.engine.rules.conditions.interval import is_constant

LANES = 8
BELOW, ABOVE = 0, 127  # the bands outside the domain. A missing value is below it.
ONES = np.uint64(0x0101010101010101)
_TOPS = np.uint64(0x8080808080808080)  # a lane's top bit survives a subtraction that fits


def give_lanes(domains: Array) -> None:
    widths = domains["high"] - domains["low"]
    has_many = widths > ABOVE * domains["whole"]  # with fewer values, the sieve's marks do better
    chosen = np.flatnonzero((domains["kind"] == LINEAR) & np.isfinite(widths) & has_many)[:LANES]
    domains["lane"] = NOTHING
    domains["lane"][chosen] = range(len(chosen))


@inlined
def _band(domain: Domain, value: float) -> int:
    if math.isnan(value) or value < domain.low:
        return BELOW
    if value > domain.high:
        return ABOVE
    return 1 + int((value - domain.low) / (domain.high - domain.low) * (ABOVE - 2))


@inlined
def _in_lane(word: np.uint64, lane: int) -> int:
    return int(np.int64(word >> np.uint64(8 * lane)) & ABOVE)


@inlined
def _with_band(word: np.uint64, lane: int, band: int) -> np.uint64:
    return word ^ np.uint64(_in_lane(word, lane) ^ band) << np.uint64(8 * lane)


@inlined
def with_reading(bands: np.uint64, domain: Domain, value: float) -> np.uint64:
    """Put a reading's band into its lane. Lanes without a sensor keep their bytes of ONES."""
    return _with_band(bands, int(domain.lane), _band(domain, value))


@inlined
def is_banded(condition: ConditionRow, domain: Domain) -> bool:
    return bool(domain.lane != NOTHING and is_constant(condition) and not condition.negated)


@kernel
def measure_bands(rules: Rules, tables: Tables, rule: int) -> bool:
    """Note the bands of a rule's ends in its head. Say whether they cover all its conditions."""
    head, are_all = rules.heads[rule], True
    head.lowest, head.highest = np.uint64(0), ~np.uint64(0)
    for condition in rules.conditions[rule, TAG_SLOT + 1 : head.conditions]:
        domain = tables.sensors[condition.sensor]
        if not is_banded(condition, domain):
            are_all = False
            continue
        lane = int(domain.lane)
        # An end at the domain's own leaves no reading of its band in doubt.
        low = BELOW if condition.low <= domain.low else _band(domain, condition.low)
        high = ABOVE if condition.high >= domain.high else _band(domain, condition.high)
        head.lowest = _with_band(head.lowest, lane, max(low, _in_lane(head.lowest, lane)))
        head.highest = _with_band(head.highest, lane, min(high, _in_lane(head.highest, lane)))
    return are_all


@inlined
def may_hold(head: RuleHead, bands: np.uint64) -> bool:
    return bool(((bands | _TOPS) - head.lowest) & (head.highest - bands) & _TOPS == _TOPS)


@inlined
def surely_hold(head: RuleHead, bands: np.uint64) -> bool:
    over, under = (bands | _TOPS) - head.lowest - ONES, head.highest - bands - ONES
    return bool(over & under & _TOPS == _TOPS)
