"""The list of learned rules: those of the rarest answer first, then the seed, then a default."""

import math

from saga.engine.bits import all_bits, count_bits
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.clauses import (
    BEST,
    BUILT,
    draw_wanted,
    improve,
    prune,
    words_of,
    write_cover,
)
from saga.engine.learners.plus.induction.state import (
    COVER,
    SEED_ANSWERS,
    SEED_LEADS,
    SEED_WINS,
    UNWANTED,
    WANTED,
    Clause,
    Induction,
    InductionState,
    Learned,
)
from saga.engine.records import Array, assign
from saga.engine.rules.arrays import NOTHING, WORD_BITS

NEW_RULE_ATTEMPTS, REVISION_ATTEMPTS = 8, 3
REDUNDANCY = 0.5  # literals are so alike that one says about half of what naming it costs
LEAST_SHARE = 0.001
MOST_NOISE = 0.05  # more errors than this may only mean that many narrow rules are still missing


@kernel
def count_cases(induction: Induction, cases: Array) -> int:
    count = 0
    for word in range(words_of(induction)):
        count += count_bits(cases[word])
    return count


@kernel
def order_answers(induction: Induction) -> None:
    order, right = induction.order, induction.experience.right
    for place in range(1, len(order)):
        wins = count_cases(induction, right[order[place]])
        while place and count_cases(induction, right[order[place - 1]]) > wins:
            order[place - 1], order[place] = order[place], order[place - 1]
            place -= 1


@kernel
def fallback_wins(induction: Induction, word: int) -> int:
    """Give the cases that are won if no learned rule matches."""
    seed, default = induction.experience.seed, induction.experience.right[induction.order[-1]]
    return int(seed[SEED_WINS, word] | default[word] & ~seed[SEED_ANSWERS, word])


@kernel
def _open_all(induction: Induction, free: Array) -> None:
    """Find the cases that learned rules can answer: all but those of pinned seed rules."""
    for word in range(words_of(induction)):
        known = all_bits(induction.clock.rows - word * WORD_BITS)
        free[word] = known & ~induction.experience.seed[SEED_LEADS, word]


@kernel
def _take(induction: Induction, free: Array, answer: int, skipped: int) -> int:
    """Take from `free` what one answer's rules cover, and count how many of those they win."""
    experience, wins = induction.experience, 0
    for rule in range(induction.clock.rules):
        if induction.learned[rule].answer == answer and rule != skipped:
            cover, right = experience.covers[rule], experience.right[answer]
            for word in range(words_of(induction)):
                wins += count_bits(free[word] & cover[word] & right[word])
                free[word] &= ~cover[word]
            induction.clock.work += words_of(induction)
    return wins


@kernel
def write_covers(induction: Induction) -> None:
    for rule in range(induction.clock.rules):
        cover = induction.experience.covers[rule]
        write_cover(induction, induction.learned[rule].clause, NOTHING, cover)


@kernel
def _price(clock: InductionState, cases: int) -> float:
    """Price a literal in errors, by the bits that each takes to state.

    An error among an answer's few `cases` takes more, so a rare answer gets its rules. Among very
    many cases any sliver would pay, so a literal must also mend some share of the errors.
    """
    sum_tree = max(
        (clock.rows - clock.errors + 1) / (clock.errors + 1), clock.rows / (cases + 1), 2.0
    )
    by_length = REDUNDANCY * math.log2(clock.columns + 2) / math.log2(sum_tree)
    return float(max(by_length, LEAST_SHARE * min(clock.errors, cases, MOST_NOISE * clock.rows)))


@kernel
def take_stock(induction: Induction) -> None:
    clock, experience = induction.clock, induction.experience
    free, wins = experience.work[COVER], 0
    write_covers(induction)
    _open_all(induction, free)
    for answer in induction.order:
        wins += _take(induction, free, answer, NOTHING)
    for word in range(words_of(induction)):
        answered_last = free[word] | experience.seed[SEED_LEADS, word]
        wins += count_bits(answered_last & fallback_wins(induction, word))
    clock.errors, clock.accuracy = clock.rows - wins, wins / clock.rows
    clock.literal_cost = _price(clock, clock.rows)


@kernel
def pose(induction: Induction, rank: int, skipped: int) -> None:
    """Find the cases that one more rule for an answer would mend, and those that it would spoil."""
    clock, experience, answer = induction.clock, induction.experience, induction.order[rank]
    work = experience.work
    free, wanted, unwanted = work[COVER], work[WANTED], work[UNWANTED]
    clock.price = _price(clock, count_cases(induction, experience.right[answer]))
    _open_all(induction, free)
    for earlier in induction.order[: rank + 1]:
        _take(induction, free, earlier, skipped)
    for word in range(words_of(induction)):
        right, winnable = experience.right[answer, word], fallback_wins(induction, word)
        wanted[word] = free[word] & right & ~winnable
        for later in induction.order[rank + 1 :]:
            winnable |= experience.right[later, word]
        unwanted[word] = free[word] & ~right & winnable


@kernel
def _shared(one: Clause, other: Clause) -> int:
    count = 0
    for literal in range(one.count):
        for facing in range(other.count):
            count += one.columns[literal] == other.columns[facing]
    return count


@kernel
def _operator_between(rule: Learned, clause: Clause) -> Operator:
    if _shared(clause, rule.earlier) == clause.count == rule.earlier.count:
        return Operator.REPAIR
    if clause.count != rule.clause.count:
        longer = clause.count > rule.clause.count
        return Operator.CONDITION_ADDING if longer else Operator.CONDITION_DROPPING
    return Operator.CONDITION_CHANGE


@kernel
def revise_rule(induction: Induction, rank: int, number: int) -> bool:
    """Replace a rule by a better one, or drop it if it does not pay. Say whether it stays."""
    clock, rule = induction.clock, induction.learned[number]
    best, built = induction.clauses[BEST], induction.clauses[BUILT]
    pose(induction, rank, number)
    assign(best, rule.clause)
    prune(induction, best)
    if rule.earlier.count != NOTHING:
        assign(built, rule.earlier)
        prune(induction, built)
        if built.gain > best.gain:
            assign(best, built)
    case = draw_wanted(induction, best) if clock.errors else NOTHING
    if case != NOTHING:
        improve(induction, case, REVISION_ATTEMPTS)

    if best.gain <= 0:
        clock.rules, covers = clock.rules - 1, induction.experience.covers
        for later in range(number, clock.rules):
            assign(induction.learned[later], induction.learned[later + 1])
            for word in range(words_of(induction)):
                covers[later, word] = covers[later + 1, word]
        clock.changed = True
        return False
    if not _shared(best, rule.clause) == best.count == rule.clause.count:
        rule.operator = _operator_between(rule, best).value
        assign(rule.earlier, rule.clause)
        assign(rule.clause, best)
        write_cover(induction, best, NOTHING, induction.experience.covers[number])
        clock.changed = True
    return True


@kernel
def add_rule(induction: Induction, rank: int) -> bool:
    """Look for a rule that mends one of the errors, and pays. Say whether there was an error."""
    clock, best = induction.clock, induction.clauses[BEST]
    pose(induction, rank, NOTHING)
    best.count, best.gain = 0, -math.inf
    case = draw_wanted(induction, best)
    if case == NOTHING:
        return False
    improve(induction, case, NEW_RULE_ATTEMPTS)
    clock.failures += 1
    if best.gain > 0:
        rule = induction.learned[clock.rules]
        rule.answer, rule.identity, rule.earlier.count = induction.order[rank], NOTHING, NOTHING
        assign(rule.clause, best)
        write_cover(induction, best, NOTHING, induction.experience.covers[clock.rules])
        clock.rules, clock.failures, clock.changed = clock.rules + 1, 0, True
    return True
