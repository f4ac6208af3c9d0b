"""Finding a conjunction that holds for many wanted cases and few unwanted ones."""

import math

from saga.engine.bits import bit, count_bits, random_bit
from saga.engine.dice import below, chance, coin, uniform
from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.state import (
    COVER,
    MOST_LITERALS,
    SAMPLED_WORDS,
    UNWANTED,
    WANTED,
    Induction,
)
from saga.engine.records import Array, Record, assign
from saga.engine.rules.arrays import NOTHING, WORD_BITS

BEST, BUILT, SPARE = range(3)
NOISE = 0.3  # the most by which chance inflates a literal's worth
KEPT_OF_A_LOAN = 0.85


@kernel
def words_of(induction: Induction) -> int:
    return -(-int(induction.clock.rows) // WORD_BITS)


@kernel
def write_cover(induction: Induction, clause: Record, skipped: int, cover: Array) -> None:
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
def gain_of(induction: Induction, clause: Record, skipped: int) -> float:
    """Give the errors that a rule mends, less those it makes and the cost of its length."""
    work, clock = induction.experience.work, induction.clock
    cover, wanted, unwanted = work[COVER], work[WANTED], work[UNWANTED]
    write_cover(induction, clause, skipped, cover)
    mended = spoiled = 0
    for word in range(words_of(induction)):
        mended += count_bits(cover[word] & wanted[word])
        spoiled += count_bits(cover[word] & unwanted[word])
    length = clause.count + (skipped == NOTHING)
    return float(mended - clock.miss_cost * spoiled - clock.literal_cost * length)


@kernel
def _drop(clause: Record, literal: int) -> None:
    clause.count -= 1
    clause.columns[literal] = clause.columns[clause.count]


@kernel
def prune(induction: Induction, clause: Record) -> None:
    """Drop literals, the least useful first, and stop where the clause gained most."""
    shorter = induction.clauses[SPARE]
    clause.gain = gain_of(induction, clause, NOTHING)
    assign(shorter, clause)
    setbacks = 0
    while shorter.count and setbacks < 2:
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
def _sample(induction: Induction, side: int) -> tuple[int, int, int]:
    """List some of the covered words of one side. Give their number, their cases, and all cases."""
    work, places, words = (
        induction.experience.work,
        induction.experience.places,
        words_of(induction),
    )
    listed = sampled = total = 0
    start = below(induction.nursery.desk.dice, words)
    for step in range(words):
        word = start + step - words * (start + step >= words)
        cases = work[COVER, word] & work[side, word]
        total += count_bits(cases)
        if cases and listed < SAMPLED_WORDS:
            places[side, listed, 0], places[side, listed, 1] = word, cases
            listed, sampled = listed + 1, total
    return listed, sampled, total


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
def _best_literal(induction: Induction, case: int) -> int:
    """Of the columns that hold for a case, find the one with the most information gain."""
    columns, places = induction.experience.columns, induction.experience.places
    wanted_words, wanted_sampled, wanted = _sample(induction, WANTED)
    unwanted_words, unwanted_sampled, unwanted = _sample(induction, UNWANTED)
    if not (wanted and unwanted):
        return NOTHING
    best, most, before = NOTHING, 0.0, math.log(wanted / (wanted + unwanted))
    for column in range(induction.clock.columns):
        if holds_for(induction, column, case):
            kept = (
                _count_in(columns[column], places[WANTED], wanted_words) * wanted / wanted_sampled
            )
            left = _count_in(columns[column], places[UNWANTED], unwanted_words)
            worth = (
                kept * (math.log(kept / (kept + left * unwanted / unwanted_sampled)) - before)
                if kept
                else 0.0
            )
            worth *= 1.0 + NOISE * uniform(induction.nursery.desk.dice)
            if worth > most:
                best, most = column, worth
    induction.clock.work += induction.clock.columns * (wanted_words + unwanted_words + 20)
    return best


@kernel
def grow(induction: Induction, clause: Record, case: int) -> None:
    """Add literals that hold for a case until nothing unwanted is covered."""
    while clause.count < MOST_LITERALS:
        write_cover(induction, clause, NOTHING, induction.experience.work[COVER])
        column = _best_literal(induction, case)
        if column == NOTHING:
            return
        clause.columns[clause.count] = column
        clause.count += 1


@kernel
def draw_wanted(induction: Induction, within: Record) -> int:
    """Draw a wanted case for which a clause holds, or NOTHING."""
    places, dice = induction.experience.places, induction.nursery.desk.dice
    write_cover(induction, within, NOTHING, induction.experience.work[COVER])
    listed, _, _ = _sample(induction, WANTED)
    if not listed:
        return NOTHING
    word, cases = places[WANTED, below(dice, listed)]
    return int(word) * WORD_BITS + count_bits(~-random_bit(dice, cases))


@kernel
def _adapt(induction: Induction, clause: Record, case: int, share_kept: float) -> None:
    """Keep some of a clause's literals, each turned round if need be to hold for a case."""
    for literal in range(clause.count - 1, -1, -1):
        column = clause.columns[literal]
        column ^= not holds_for(induction, column, case)
        clause.columns[literal] = column
        if not (
            chance(induction.nursery.desk.dice, share_kept) and holds_for(induction, column, case)
        ):
            _drop(clause, literal)


@kernel
def improve(induction: Induction, case: int, attempts: int) -> None:
    """Try to beat the BEST clause with others that hold for a case.

    Each grows from half of the best so far or from a learned rule, whose sensors may matter here.
    """
    best, built, dice = (
        induction.clauses[BEST],
        induction.clauses[BUILT],
        induction.nursery.desk.dice,
    )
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
