"""The tests of a clause: which cases they hold for, and what they cost."""

from saga.engine.bits import all_bits, bit, count_bits
from saga.engine.jit import inlined, kernel
from saga.engine.learners.plus.induction.fitting.experience import NO_BIN, Experience, Feature
from saga.engine.learners.plus.induction.fitting.state import Clause, Fit, Test
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING

RULE_COST, STRICT_RULE_COST = 1.0, 2.0  # besides its tests


@inlined
def test_at(clause: Clause, place: int) -> Test:
    tests = clause.tests
    return Test(
        int(tests[place, 0]), int(tests[place, 1]), int(tests[place, 2]), int(tests[place, 3])
    )


@kernel
def set_test(clause: Clause, place: int, test: Test) -> None:
    tests = clause.tests
    tests[place, 0], tests[place, 1], tests[place, 2], tests[place, 3] = test


@kernel
def drop_test(clause: Clause, place: int) -> None:
    clause.count -= 1
    set_test(clause, place, test_at(clause, clause.count))


@kernel
def place_of(clause: Clause, feature: int) -> int:
    for place in range(clause.count):
        if clause.tests[place, 0] == feature:
            return place
    return NOTHING


@kernel
def are_alike(one: Clause, other: Clause) -> bool:
    if one.count != other.count:
        return False
    for place in range(one.count):
        facing = place_of(other, one.tests[place, 0])
        if facing == NOTHING or test_at(one, place) != test_at(other, facing):
            return False
    return True


@kernel
def set_of(feature: int, members: int) -> Test:
    low, high = 0, 63
    while low < 63 and not members & bit(low):
        low += 1
    while high > low and not members & bit(high):
        high -= 1
    return Test(feature, low, high, members)


@kernel
def add_test(experience: Experience, clause: Clause, test: Test) -> None:
    """Add a test, or narrow by it the one that the clause has of that feature."""
    place, feature = place_of(clause, test.feature), experience.features[test.feature]
    if place == NOTHING:
        place, clause.count = clause.count, clause.count + 1
    else:
        own = test_at(clause, place)
        if not feature.ordered:
            test = set_of(test.feature, test.members & own.members)
        elif own.low <= own.high:
            test = Test(test.feature, max(test.low, own.low), min(test.high, own.high), 0)
    set_test(clause, place, test)


@kernel
def opposite(experience: Experience, test: Test) -> Test:
    """Give a test that holds where another fails. Of a range with two ends, take the lower side."""
    feature = experience.features[test.feature]
    if not feature.ordered:
        return set_of(test.feature, ~test.members & all_bits(feature.bins))
    if feature.circular:
        return Test(test.feature, (test.high + 1) % feature.bins, (test.low - 1) % feature.bins, 0)
    if test.low:
        return Test(test.feature, 0, test.low - 1, 0)
    return Test(test.feature, test.high + 1, feature.bins - 1, 0)


@kernel
def holds_at(feature: Feature, test: Test, code: int) -> bool:
    if code == NO_BIN:
        return False
    if not feature.ordered:
        return bool(test.members & bit(code))
    if test.low <= test.high:
        return test.low <= code <= test.high
    return code >= test.low or code <= test.high


@kernel
def holds_for(experience: Experience, test: Test, case: int) -> bool:
    code = int(experience.codes[test.feature, case])
    return holds_at(experience.features[test.feature], test, code)


@kernel
def _select(fit: Fit, cover: Array, start: int, end: int, is_kept: bool) -> None:
    """Keep, or else remove, the cases between two rows of `below`."""
    lower, upper = fit.experience.below[start], fit.experience.below[end]
    words, flip = fit.experience.extent.words, 0 if is_kept else -1
    for word in range(words):
        cover[word] &= upper[word] ^ lower[word] ^ flip
    fit.state.work += words // 2 + 5


@kernel
def narrow(fit: Fit, cover: Array, test: Test) -> None:
    """Keep those of some cases for which a test holds."""
    feature = fit.experience.features[test.feature]
    first = feature.first
    if test.low > test.high:
        _select(fit, cover, first, first + feature.bins, True)
        _select(fit, cover, first + test.high + 1, first + test.low, False)
        return
    _select(fit, cover, first + test.low, first + test.high + 1, True)
    if not feature.ordered:
        start = test.low + 1  # of a gap
        for code in range(start, test.high + 1):
            if test.members & bit(code):
                if start < code:
                    _select(fit, cover, first + start, first + code, False)
                start = code + 1


@kernel
def all_cases(fit: Fit, cover: Array) -> None:
    known = fit.experience.known
    for word in range(fit.experience.extent.words):
        cover[word] = known[word]


@kernel
def write_cover(fit: Fit, clause: Clause, skipped: int, cover: Array) -> None:
    """Find the cases for which a clause holds, with one of its tests or NOTHING left out."""
    all_cases(fit, cover)
    for place in range(clause.count):
        if place != skipped:
            narrow(fit, cover, test_at(clause, place))


@kernel
def cost_of(experience: Experience, test: Test) -> float:
    feature = experience.features[test.feature]
    if feature.ordered:
        cuts = experience.cut_costs[feature.first :]
        return float(feature.cost + cuts[test.low] + cuts[test.high + 1])
    named = count_bits(test.members)
    return feature.cost + feature.value_cost * (min(named, feature.bins - named) - 1)


@kernel
def length_of(fit: Fit, clause: Clause) -> float:
    """Give what a rule costs, in plain tests."""
    length = STRICT_RULE_COST if fit.state.strict else RULE_COST
    for place in range(clause.count):
        length += cost_of(fit.experience, test_at(clause, place))
    return length
