"""The cases that have been tried: the bin of each feature, and what each answer loses.

A set of cases is an array of words, with one bit a case. The last answer is to do nothing.
"""

from typing import NamedTuple

import numpy as np

from saga.engine.bits import all_bits, bit, count_bits
from saga.engine.jit import by_reference, inlined, kernel
from saga.engine.records import Array, Record, Records, new_record, unsaved
from saga.engine.rules.arrays import WORD_BITS

NO_BIN = 0xFFFF  # the value is missing


class Feature(Record):
    """Something that rules can test, with its values sorted into bins."""

    ordered: bool  # a test is a range of bins, and otherwise any set of at most 64
    circular: bool
    has_gaps: bool  # it was missing in some case
    bins: int
    first: int  # its place in `below` and `cut_costs`, where it has one more than its bins
    shift: int  # a first look merges two to the power of so many bins
    cost: float  # of a test, where a plain one costs 1
    value_cost: float  # of each value that a set names after its first


class Extent(Record):
    cases: int
    words: int
    regrets: int  # how many were not 0, and the sums of those and of their squares
    total: float
    squares: float
    unit: float  # the regret that counts as one error
    graded: bool  # regrets differ, so an answer is not just right or wrong


@unsaved  # it is gathered again, by playing the same cases
@by_reference
class Experience(NamedTuple):
    extent: Extent
    features: Records[Feature]
    codes: Array  # [feature, case]: its bin
    below: Array  # [feature.first + bin]: the cases in lower bins
    cut_costs: Array  # [feature.first + bin]: of a bound at the foot of that bin
    right: Array  # [answer]: the cases in which no other pays more
    regrets: Array  # [answer, case]: how much more the best pays. Empty if only wins pay
    most: Array  # [case]: what the best pays
    known: Array  # the set of all cases


def new_experience(
    features: Records[Feature], answers: int, cases: int, graded: bool
) -> Experience:
    """Make room for as many bins as the features have now. Only what is used takes memory."""
    words = (cases // WORD_BITS + 8) | 8  # so that sets do not share cache lines
    places = features["bins"] + 1
    features["first"][:] = places.cumsum() - places
    return Experience(
        new_record(Extent),
        features,
        np.zeros((len(features), words * WORD_BITS), np.uint16),
        np.zeros((places.sum(), words), np.int64),
        np.zeros(places.sum()),
        np.zeros((answers, words), np.int64),
        np.zeros((answers, cases * graded), np.float32),
        np.zeros(cases),
        np.zeros(words, np.int64),
    )


@inlined
def lowest_case(word: int, cases: int) -> int:
    return word * WORD_BITS + count_bits(~cases & (cases - 1))


@inlined
def note_bin(experience: Experience, number: int, case: int, code: int) -> None:
    feature = experience.features[number]
    experience.codes[number, case] = code
    if code == NO_BIN:
        feature.has_gaps = True
    else:
        experience.below[feature.first + code + 1, case // WORD_BITS] |= bit(case % WORD_BITS)


@kernel
def note_payoffs(experience: Experience, case: int, payoffs: Array) -> None:
    """Keep what each answer paid in a case."""
    extent, most = experience.extent, payoffs[0]
    for payoff in payoffs:
        most = max(most, payoff)
    experience.most[case] = most
    for answer in range(len(payoffs)):
        regret = most - payoffs[answer]
        if not regret > 0:
            experience.right[answer, case // WORD_BITS] |= bit(case % WORD_BITS)
            continue
        if experience.regrets.shape[1]:
            experience.regrets[answer, case] = regret
        if answer < len(payoffs) - 1 or len(payoffs) == 2:
            extent.graded |= extent.regrets > 0 and abs(regret - extent.unit) > 1e-6 * regret
            extent.regrets += 1
            extent.total += regret
            extent.squares += regret * regret
            extent.unit = extent.squares / extent.total  # large regrets make most of the noise


@inlined
def has_case(cases: Array, case: int) -> bool:
    return bool(cases[case // WORD_BITS] & bit(case % WORD_BITS))


@inlined
def payoff_of(experience: Experience, answer: int, case: int) -> float:
    if experience.regrets.shape[1]:
        return float(experience.most[case]) - float(experience.regrets[answer, case])
    return float(experience.most[case]) * has_case(experience.right[answer], case)


@kernel
def take_in(experience: Experience, cases: int) -> None:
    """Make the first so many cases, whose bins and payoffs have been noted, ready for use."""
    extent = experience.extent
    start, extent.cases, extent.words = extent.cases // WORD_BITS, cases, -(-cases // WORD_BITS)
    for word in range(start, extent.words):
        experience.known[word] = all_bits(cases - word * WORD_BITS)
    for feature in experience.features:
        for place in range(feature.first + 1, feature.first + feature.bins):
            lower, upper = experience.below[place], experience.below[place + 1]
            for word in range(start, extent.words):
                upper[word] |= lower[word]


@inlined
def errors_of(experience: Experience, answer: int, word: int, cases: int) -> float:
    """Add up what an answer loses in some cases of one word."""
    wrong = cases & ~experience.right[answer, word]
    if not experience.extent.graded:
        return float(count_bits(wrong))
    total = 0.0
    while wrong:
        total += float(experience.regrets[answer, lowest_case(word, wrong)])
        wrong &= wrong - 1
    return total / experience.extent.unit
