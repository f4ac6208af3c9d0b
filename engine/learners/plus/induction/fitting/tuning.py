"""Making the most of a clause: dropping tests, and fitting each with the others held."""

import math

from saga.engine.bits import all_bits, bit, count_bits
from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.fitting.clauses import (
    all_cases,
    cost_of,
    drop_test,
    holds_at,
    length_of,
    narrow,
    set_of,
    set_test,
    test_at,
    write_cover,
)
from saga.engine.learners.plus.induction.fitting.growing import MOST_SETBACKS
from saga.engine.learners.plus.induction.fitting.stakes import ALL, count_bins, focus
from saga.engine.learners.plus.induction.fitting.state import (
    SPARE,
    UNWANTED,
    WANTED,
    WORKING,
    Clause,
    Fit,
    Test,
)
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING

OFF_CENTRE_COST = 0.1  # of a bound at the edge of a gap between cases
NARROW_GAP = 4  # in bins
FEW_ERRORS, SLIGHT_SHARE = 2.0, 0.02
TIE = 1e-6  # in errors


@kernel
def _weigh_tests(fit: Fit, count: int) -> float:
    """Give the gain of the tests in `holds`, and put in `sums` what dropping each would add."""
    scratch, gain = fit.scratch, 0.0
    holds, sums = scratch.holds, scratch.sums
    for place in range(count):
        sums[place] = 0.0
    for side in range(2):
        for number in range(scratch.sides[side].stakes):
            stake, once, twice = scratch.stakes[side, number], 0, 0
            word, weight = stake.word, stake.weight if side == WANTED else -stake.weight
            for place in range(count):
                twice |= once & ~holds[place, word]
                once |= ~holds[place, word]
            gain += weight * count_bits(stake.cases & ~once)
            near = stake.cases & once & ~twice
            for place in range(count if near else 0):
                sums[place] += weight * count_bits(near & ~holds[place, word])
        fit.state.work += scratch.sides[side].stakes * (3 + 2 * count) + 10
    return gain


@kernel
def prune(fit: Fit, clause: Clause, price: float) -> None:
    """Drop tests, the least useful first, and stop where the clause gained most."""
    holds, shorter, setbacks = fit.scratch.holds, fit.scratch.clauses[SPARE], 0
    for place in range(clause.count):
        all_cases(fit, holds[place])
        narrow(fit, holds[place], test_at(clause, place))
    gain = _weigh_tests(fit, clause.count)
    clause.gain = gain - price * length_of(fit, clause)
    assign(shorter, clause)
    while shorter.count:
        least, most = 0, -math.inf
        for place in range(shorter.count):
            saving = fit.scratch.sums[place] + price * cost_of(
                fit.experience, test_at(shorter, place)
            )
            if saving > most:
                least, most = place, saving
        drop_test(shorter, least)
        shorter.gain += most
        setbacks = 0 if shorter.gain >= clause.gain - TIE else setbacks + 1
        if not setbacks:
            assign(clause, shorter)
        elif setbacks == MOST_SETBACKS:
            return
        for word in range(fit.experience.extent.words):
            holds[least, word] = holds[shorter.count, word]
        _weigh_tests(fit, shorter.count)


@kernel
def _uses_of(fit: Fit, number: int, cut: int) -> int:
    uses = 0
    for rule in fit.lists[WORKING, : fit.lengths[WORKING]]:
        for place in range(rule.clause.count):
            test = test_at(rule.clause, place)
            uses += test.feature == number and cut in (test.low, test.high + 1)
    return uses


@kernel
def _centred(fit: Fit, number: int, cut: int) -> int:
    """Move a bound to a short number near the middle of the gap between cases that it lies in."""
    feature, counts = fit.experience.features[number], fit.scratch.histogram
    low = high = cut
    if cut in (0, feature.bins):
        return cut
    while low > 1 and not counts[WANTED, low - 1] + counts[UNWANTED, low - 1] > TIE:
        low -= 1
    while high < feature.bins - 1 and not counts[WANTED, high] + counts[UNWANTED, high] > TIE:
        high += 1
    least = math.inf
    for other in range(low, high + 1 if low < high else low):
        off_centre = abs(2 * other - low - high) / (high - low + 1)
        if high - low <= NARROW_GAP and _uses_of(fit, number, other) > 1:
            off_centre = -1.0  # other rules' cases speak for it
        cost = fit.experience.cut_costs[feature.first + other] + OFF_CENTRE_COST * off_centre
        if cost < least:
            cut, least = other, cost
    return cut


@kernel
def _best_range(fit: Fit, test: Test, price: float) -> Test:
    """Find the run of bins that gains most, less the price of its bounds."""
    feature, counts = fit.experience.features[test.feature], fit.scratch.histogram
    costs, bins, total = fit.experience.cut_costs[feature.first :], feature.bins, 0.0
    for code in range(bins):
        total += counts[WANTED, code] - counts[UNWANTED, code]
    most, first, end, wraps = -math.inf, 0, 0, False
    for sign in range(1, -2 if feature.circular else 0, -2):  # a circle may instead leave one out
        start, least, below = 0, math.inf, 0.0
        for code in range(bins):
            if below + price * costs[code] < least:
                start, least = code, below + price * costs[code]
            below += sign * (counts[WANTED, code] - counts[UNWANTED, code])
            gain = below - least - price * costs[code + 1] + (total if sign < 0 else 0.0)
            if gain > most and code + 1 - start < bins:
                most, first, end, wraps = gain, start, code + 1, sign < 0
    fit.state.work += 5 * bins
    low, high = _centred(fit, test.feature, first), _centred(fit, test.feature, end)
    if low >= high:
        return test
    if wraps:
        return Test(test.feature, high % bins, (low - 1) % bins, 0)
    return Test(test.feature, low, high - 1, 0)


@kernel
def _best_members(fit: Fit, test: Test, price: float) -> Test:
    """Name the values that gain more than naming them costs, or else those that lose more."""
    feature, counts = fit.experience.features[test.feature], fit.scratch.histogram
    gaining = losing = 0
    for code in range(feature.bins):
        gain = counts[WANTED, code] - counts[UNWANTED, code]
        gaining |= bit(code) * (gain > price * feature.value_cost + TIE)
        losing |= bit(code) * (gain < -price * feature.value_cost - TIE)
    best, most, every = test.members, -math.inf, all_bits(feature.bins)
    for members in (test.members, gaining, every & ~losing):
        gain = -price * cost_of(fit.experience, Test(test.feature, 0, 0, members))
        for code in range(feature.bins):
            gain += (counts[WANTED, code] - counts[UNWANTED, code]) * bool(members & bit(code))
        if gain > most + TIE and members not in (0, every):
            best, most = members, gain
    return set_of(test.feature, best)


@kernel
def _means_presence(fit: Fit, test: Test) -> bool:
    """Say whether a test does little but shut out missing values, as one of a rare value does."""
    feature, counts = fit.experience.features[test.feature], fit.scratch.histogram
    by_gaps, by_values = fit.scratch.sides[UNWANTED].total - fit.scratch.sides[WANTED].total, 0.0
    for code in range(feature.bins):
        saved = counts[UNWANTED, code] - counts[WANTED, code]
        by_gaps -= saved
        by_values += saved * (not holds_at(feature, test, code))
    is_slight = by_values <= max(FEW_ERRORS, SLIGHT_SHARE * by_gaps)
    return bool(by_gaps > by_values + TIE and is_slight)


@kernel
def _count_without(fit: Fit, clause: Clause, place: int) -> None:
    """Weigh the cases that a clause's other tests hold for, by the bins of one test's feature."""
    write_cover(fit, clause, place, fit.scratch.cover)
    focus(fit, fit.scratch.cover, ALL)
    count_bins(fit, test_at(clause, place).feature, 0)


@kernel
def tune(fit: Fit, clause: Clause, price: float) -> None:
    """Refit each test of a clause in turn, and prune it."""
    features = fit.experience.features
    for place in range(clause.count):
        test = test_at(clause, place)
        if features[test.feature].bins > 2:
            _count_without(fit, clause, place)
            if features[test.feature].ordered:
                set_test(clause, place, _best_range(fit, test, price))
            else:
                set_test(clause, place, _best_members(fit, test, price))
    prune(fit, clause, price)
    is_changed = False
    for place in range(clause.count):
        feature = features[test_at(clause, place).feature]
        if feature.has_gaps and feature.presence != NOTHING:
            _count_without(fit, clause, place)
            if _means_presence(fit, test_at(clause, place)):
                set_test(clause, place, set_of(feature.presence, bit(1)))
                is_changed = True
    if is_changed:
        prune(fit, clause, price)
