"""Finding a conjunction that holds for many wanted cases and few unwanted ones."""

import math
from typing import NamedTuple

from saga.engine.bits import bit, count_bits, random_bit
from saga.engine.dice import below, chance, coin, uniform
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import MOST_CONDITIONS
from saga.engine.learners.plus.induction.state import (
    COVER,
    RULE_LENGTH,
    SAMPLED_WORDS,
    UNWANTED,
    WANTED,
    Clause,
    Induction,
)
from saga.engine.records import Array, assign
from saga.engine.rules.arrays import LINEAR, NOTHING, WORD_BITS

BEST, BUILT, SPARE = range(3)
NOISE = 0.3  # the most by which chance inflates a literal's worth
KEPT_OF_A_LOAN = 0.85
MOST_SETBACKS = 2
CUT_STRIDE, FEW_WORDS = 16, 8  # in columns; among more cases, most cuts are passed over at first


class Sample(NamedTuple):
    words: int
    cases: int  # in those words
    total: int  # in all


@kernel
def words_of(induction: Induction) -> int:
    return -(-int(induction.clock.rows) // WORD_BITS)


@kernel
def write_cover(induction: Induction, clause: Clause, skipped: int, cover: Array) -> None:
    """Find the cases for which a clause holds, with one of its literals or NOTHING left out."""
    words, columns = words_of(induction), induction.experience.columns
    for word in range(words):
        cover[word] = -1
    for literal in range(clause.count):
        if literal != skipped:
            column = columns[clause.columns[literal]]
            for word in range(words):
                cover[word] &= column[word]
    induction.clock.work += words * clause.count


@kernel
def gain_of(induction: Induction, clause: Clause, skipped: int) -> float:
    """Give the errors that a rule mends, less those it makes and the cost of its length."""
    work, clock = induction.experience.work, induction.clock
    cover, wanted, unwanted = work[COVER], work[WANTED], work[UNWANTED]
    write_cover(induction, clause, skipped, cover)
    mended = spoiled = 0
    for word in range(words_of(induction)):
        mended += count_bits(cover[word] & wanted[word])
        spoiled += count_bits(cover[word] & unwanted[word])
    length = clause.count - (skipped != NOTHING) + RULE_LENGTH
    return float(mended - clock.miss_cost * spoiled - clock.price * length)


@kernel
def _drop(clause: Clause, literal: int) -> None:
    clause.count -= 1
    clause.columns[literal] = clause.columns[clause.count]


@kernel
def prune(induction: Induction, clause: Clause) -> None:
    """Drop literals, the least useful first, and stop where the clause gained most."""
    shorter = induction.clauses[SPARE]
    clause.gain = gain_of(induction, clause, NOTHING)
    assign(shorter, clause)
    setbacks = 0
    while shorter.count and setbacks < MOST_SETBACKS:
        least, shorter.gain = 0, -math.inf
        for literal in range(shorter.count):
            gain = gain_of(induction, shorter, literal)
            if gain > shorter.gain:
                least, shorter.gain = literal, gain
        _drop(shorter, least)
        setbacks = 0 if shorter.gain >= clause.gain else setbacks + 1
        if not setbacks:
            assign(clause, shorter)


@kernel
def _sample(induction: Induction, side: int) -> Sample:
    """List some of the covered words of one side."""
    work, places = induction.experience.work, induction.experience.places
    words = words_of(induction)
    listed = sampled = total = 0
    start = below(induction.workspace.operator_state.dice, words)
    for step in range(words):
        word = start + step - words * (start + step >= words)
        cases = work[COVER, word] & work[side, word]
        total += count_bits(cases)
        if cases and listed < SAMPLED_WORDS:
            places[side, listed, 0], places[side, listed, 1] = word, cases
            listed, sampled = listed + 1, total
    return Sample(listed, sampled, total)


@kernel
def _count_in(column: Array, places: Array, listed: int) -> int:
    count = 0
    for entry in range(listed):
        count += count_bits(column[places[entry, 0]] & places[entry, 1])
    return count


@kernel
def holds_for(induction: Induction, column: int, case: int) -> bool:
    return bool(induction.experience.columns[column, case // WORD_BITS] & bit(case % WORD_BITS))


@kernel
def _is_fine_cut(catalogue: Array, column: int) -> bool:
    """Say whether a cut lies between two that stand for it in a first look."""
    own, marker = catalogue[column], catalogue[column - column % CUT_STRIDE]
    is_cut = own.kind == LINEAR and own.low_sensor == own.high_sensor == NOTHING
    return bool(is_cut and column % CUT_STRIDE > 1 and marker.sensor == own.sensor)


@kernel
def _worth(induction: Induction, column: int, wanted: Sample, unwanted: Sample) -> float:
    """Estimate a column's information gain, with a little noise."""
    held, places = induction.experience.columns[column], induction.experience.places
    kept = _count_in(held, places[WANTED], wanted.words) * wanted.total / wanted.cases
    left = _count_in(held, places[UNWANTED], unwanted.words) * unwanted.total / unwanted.cases
    induction.clock.work += 2 * (wanted.words + unwanted.words + 20)
    before = wanted.total / (wanted.total + unwanted.total)
    gain = kept * math.log(kept / (kept + left) / before) if kept else 0.0
    return gain * (1.0 + NOISE * uniform(induction.workspace.operator_state.dice))


@kernel
def _best_literal(induction: Induction, case: int, wanted: Sample, unwanted: Sample) -> int:
    """Of the columns that hold for a case, find the one that is worth most."""
    best, most, columns = NOTHING, 0.0, induction.clock.columns
    first, end, skims = 0, columns, words_of(induction) > FEW_WORDS
    for fine in (False, True):
        for column in range(first, end):
            is_fine = skims and _is_fine_cut(induction.catalogue, column)
            if is_fine == fine and holds_for(induction, column, case):
                worth = _worth(induction, column, wanted, unwanted)
                if worth > most:
                    best, most = column, worth
        if best != NOTHING:
            first, end = max(best - CUT_STRIDE, 0), min(best + CUT_STRIDE, columns)
    return best


@kernel
def grow(induction: Induction, clause: Clause, case: int) -> None:
    """Add literals that hold for a case, until nothing unwanted is covered but noise."""
    most, setbacks = 0.0, 0
    while clause.count < MOST_CONDITIONS:
        write_cover(induction, clause, NOTHING, induction.experience.work[COVER])
        wanted, unwanted = _sample(induction, WANTED), _sample(induction, UNWANTED)
        gain = wanted.total - induction.clock.miss_cost * unwanted.total
        most, setbacks = max(most, gain), setbacks + 1 if 0 < most > gain else 0
        if not (wanted.total and unwanted.total) or setbacks == MOST_SETBACKS:
            return
        column = _best_literal(induction, case, wanted, unwanted)
        if column == NOTHING:
            return
        clause.columns[clause.count] = column
        clause.count += 1


@kernel
def draw_wanted(induction: Induction, within: Clause) -> int:
    """Draw a wanted case for which a clause holds, or NOTHING."""
    places, dice = induction.experience.places, induction.workspace.operator_state.dice
    write_cover(induction, within, NOTHING, induction.experience.work[COVER])
    listed = _sample(induction, WANTED).words
    if not listed:
        return NOTHING
    word, cases = places[WANTED, below(dice, listed)]
    return int(word) * WORD_BITS + count_bits(~-random_bit(dice, cases))


@kernel
def _adapt(induction: Induction, clause: Clause, case: int, share_kept: float) -> None:
    """Keep some of a clause's literals, each turned round if need be to hold for a case."""
    for literal in range(clause.count - 1, -1, -1):
        column = clause.columns[literal]
        column ^= not holds_for(induction, column, case)
        clause.columns[literal] = column
        is_kept = chance(induction.workspace.operator_state.dice, share_kept)
        if not (is_kept and holds_for(induction, column, case)):
            _drop(clause, literal)


@kernel
def improve(induction: Induction, case: int, attempts: int) -> None:
    """Try to beat the BEST clause with others that hold for a case.

    Each grows from half of the best so far or from a learned rule, whose sensors may matter here.
    """
    best, built = induction.clauses[BEST], induction.clauses[BUILT]
    dice = induction.workspace.operator_state.dice
    for _ in range(attempts):
        if induction.clock.rules and coin(dice):
            assign(built, induction.learned[below(dice, induction.clock.rules)].clause)
            _adapt(induction, built, case, KEPT_OF_A_LOAN)
        else:
            assign(built, best)
            _adapt(induction, built, case, 0.5)
        grow(induction, built, case)
        prune(induction, built)
        if built.gain > best.gain:
            assign(best, built)
