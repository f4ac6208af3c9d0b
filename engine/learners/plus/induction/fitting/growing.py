"""Growing a clause round a case, test by test, by information gain (Quinlan's FOIL)."""

import math

from saga.engine.bits import bit, count_bits
from saga.engine.dice import uniform
from saga.engine.jit import inlined, kernel
from saga.engine.learners.plus.induction.fitting.clauses import (
    add_test,
    cost_of,
    narrow,
    set_of,
    write_cover,
)
from saga.engine.learners.plus.induction.fitting.experience import NO_BIN
from saga.engine.learners.plus.induction.fitting.stakes import (
    SAMPLED_STAKES,
    STRICT_WEIGHT,
    count_bins,
    focus,
    group_of,
)
from saga.engine.learners.plus.induction.fitting.state import (
    MOST_TESTS,
    UNWANTED,
    WANTED,
    Clause,
    Fit,
    Test,
)
from saga.engine.rules.arrays import NOTHING

NOISE, STRICT_NOISE = 0.5, 0.3  # the most by which chance inflates a test's worth
MOST_SETBACKS = 2


@inlined
def _information(fit: Fit, wanted: float, unwanted: float) -> float:
    """Give the worth of keeping so much of what is in focus."""
    all_wanted, all_unwanted = fit.scratch.sides[WANTED].total, fit.scratch.sides[UNWANTED].total
    if wanted * all_unwanted <= unwanted * all_wanted * (1 + 1e-9):
        return 0.0
    odds = STRICT_WEIGHT if fit.state.strict else 1.0
    before = all_wanted / (all_wanted + all_unwanted / odds)
    return wanted * math.log(wanted / (wanted + unwanted / odds) / before)


@kernel
def _best_half_line(fit: Fit, number: int, code: int) -> tuple[float, Test]:
    feature, counts = fit.experience.features[number], fit.scratch.histogram
    shift, last = feature.shift, feature.bins - 1
    groups, own = count_bins(fit, number, shift), group_of(code, shift)
    most, low, high = 0.0, 0, last
    for rising in (True, False):
        wanted = unwanted = 0.0
        for step in range(groups - 1):
            group = step if rising else groups - 1 - step
            wanted, unwanted = wanted + counts[WANTED, group], unwanted + counts[UNWANTED, group]
            if counts[WANTED, group] and (group >= own if rising else group <= own):
                worth = _information(fit, wanted, unwanted)
                if worth > most:
                    most = worth
                    low, high = (
                        (0, group << shift) if rising else (((group - 1) << shift) + 1, last)
                    )
    fit.state.work += 8 * groups
    return most, Test(number, low, high, 0)


@kernel
def _best_set(fit: Fit, number: int, code: int, price: float) -> tuple[float, Test]:
    """Start from the case's own value, and add those that are most often wanted, one by one."""
    bins, counts = count_bins(fit, number, 0), fit.scratch.histogram
    members, wanted, unwanted = 0, 0.0, 0.0
    most, best = 0.0, bit(code)
    while code != NOTHING and count_bits(members) < bins - 1:
        members |= bit(code)
        wanted, unwanted = wanted + counts[WANTED, code], unwanted + counts[UNWANTED, code]
        worth = _information(fit, wanted, unwanted)
        if bins > 2:
            worth -= price * (cost_of(fit.experience, Test(number, 0, 0, members)) - 1)
        if worth > most:
            most, best = worth, members
        code, highest = NOTHING, 0.0
        for other in range(bins * (bins > 2)):
            if counts[WANTED, other] > 1e-9 and not members & bit(other):
                share = counts[WANTED, other] / (counts[WANTED, other] + counts[UNWANTED, other])
                if share > highest:
                    code, highest = other, share
        fit.state.work += 3 * bins + 20
    return most, Test(number, 0, 0, best)


@kernel
def _best_test(fit: Fit, case: int, price: float) -> Test:
    """Of the tests that hold for a case, find the one that is worth most, with a little noise."""
    experience, most, best = fit.experience, 0.0, Test(NOTHING, 0, 0, 0)
    for number in range(fit.state.written, len(experience.features)):
        code = int(experience.codes[number, case])
        if code == NO_BIN or experience.features[number].bins < 2:
            continue
        if experience.features[number].ordered:
            worth, test = _best_half_line(fit, number, code)
        else:
            worth, test = _best_set(fit, number, code, price)
        worth *= 1.0 + (STRICT_NOISE if fit.state.strict else NOISE) * uniform(fit.state.dice)
        if worth > most:
            most, best = worth, test
    return set_of(best.feature, best.members) if best.members else best


@kernel
def grow(fit: Fit, clause: Clause, case: int, price: float) -> None:
    """Add tests that hold for a case, until nothing unwanted is covered but noise."""
    cover, sides, most, setbacks = fit.scratch.cover, fit.scratch.sides, 0.0, 0
    write_cover(fit, clause, NOTHING, cover)
    for _ in range(MOST_TESTS - clause.count):
        gain = focus(fit, cover, SAMPLED_STAKES)
        most, setbacks = max(most, gain), setbacks + 1 if 0 < most > gain else 0
        if not (sides[WANTED].total and sides[UNWANTED].total) or setbacks == MOST_SETBACKS:
            return
        test = _best_test(fit, case, price)
        if test.feature == NOTHING:
            return
        add_test(fit.experience, clause, test)
        narrow(fit, cover, test)
