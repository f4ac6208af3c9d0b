"""The cases that have been tried: the bin of each feature, and what each answer loses.

A set of cases is an array of words, with one bit a case. The last answer is to do nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from saga.engine.bits import all_bits, bit, count_bits
from saga.engine.jit import by_reference, inlined, kernel
from saga.engine.records import Array, Record, Records, new_record, unsaved
from saga.engine.rules.arrays import WORD_BITS

HANDFUL = 5
NO_BIN = 0xFFFF  # the value is missing


class Feature(Record):
    """Something that rules can test, with its values sorted into bins."""

    ordered: bool  # a test is a range of bins, and otherwise any set of at most 64
    circular: bool
    has_gaps: bool  # it was missing in some case
    presence: int  # the feature whose second bin says that this one has a value, or NOTHING
    bins: int
    first: int  # its place in `below` and `cut_costs`, where it has one more than its bins
    shift: int  # a first look merges two to the power of so many bins
    cost: float  # of a test, where a plain one costs 1
    value_cost: float  # of each value that a set names after its first


class Extent(Record):
    cases: int
    words: int
    unit: float  # the regret that counts as one error
    evenness: float  # what a case is worth beside one of a table whose errors are all alike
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
            extent.unit = extent.unit or regret
            extent.graded |= abs(regret - extent.unit) > 1e-6 * regret


@inlined
def has_case(cases: Array, case: int) -> bool:
    return bool(cases[case // WORD_BITS] & bit(case % WORD_BITS))


@inlined
def payoff_of(experience: Experience, answer: int, case: int) -> float:
    if experience.regrets.shape[1]:
        return float(experience.most[case]) - float(experience.regrets[answer, case])
    return float(experience.most[case]) * has_case(experience.right[answer], case)


@kernel
def _sum_regrets(experience: Experience, cap: float) -> tuple[int, int, float, float]:
    """Count the regrets and those that reach a cap. Add them and their squares, held to it."""
    count, capped, total, squares = 0, 0, 0.0, 0.0
    for answer in range(max(len(experience.regrets) - 1, 2)):
        for regret in experience.regrets[answer, : experience.extent.cases]:
            held = min(float(regret), cap)
            count, capped = count + (held > 0), capped + (held == cap)
            total, squares = total + held, squares + held * held
    return count, capped, total, squares


@kernel
def _set_unit(experience: Experience) -> None:
    """Large regrets make most of the noise. But a handful of cases must not set every price."""
    cap = math.inf
    count, _, total, squares = _sum_regrets(experience, cap)
    while True:
        cap = min(cap, math.sqrt(squares)) / 2
        _, capped, held_total, held_squares = _sum_regrets(experience, cap)
        if capped >= min(HANDFUL * len(experience.regrets), count):
            break
        total, squares = held_total, held_squares
    experience.extent.unit = squares / total
    experience.extent.evenness = total / count / experience.extent.unit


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
    if extent.graded:
        _set_unit(experience)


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
