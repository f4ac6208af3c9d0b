"""The working list: changing it, and what it costs in errors and in length."""

import math

from saga.engine.bits import count_bits, random_bit
from saga.engine.dice import below
from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.fitting.clauses import (
    all_cases,
    are_alike,
    length_of,
    write_cover,
)
from saga.engine.learners.plus.induction.fitting.experience import errors_of, lowest_case
from saga.engine.learners.plus.induction.fitting.state import WORKING, Clause, Fit
from saga.engine.learners.plus.induction.fitting.tuning import TIE
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING

# Tests are so alike that one says only a share of what naming it costs.
REDUNDANCY, STRICT_REDUNDANCY = 0.65, 0.5
LEAST_SHARE, STRICT_LEAST_SHARE = 0.0015, 0.001  # of the errors, for a test to mend
MOST_NOISE = 0.05  # more errors than this may only mean that many narrow rules are still missing
TOLL = 1.0  # in tests, for each written rule that a learned one comes before


@kernel
def copy_list(fit: Fit, into: int, source: int) -> None:
    fit.lengths[into] = fit.lengths[source]
    for rule in range(fit.lengths[source]):
        assign(fit.lists[into, rule], fit.lists[source, rule])
        if into == WORKING:
            write_cover(fit, fit.lists[WORKING, rule].clause, NOTHING, fit.scratch.covers[rule])


@kernel
def are_same(fit: Fit, one: int, other: int) -> bool:
    if fit.lengths[one] != fit.lengths[other]:
        return False
    for place in range(fit.lengths[one]):
        rule, facing = fit.lists[one, place], fit.lists[other, place]
        if rule.answer != facing.answer or not are_alike(rule.clause, facing.clause):
            return False
    return True


@kernel
def _copy_rule(fit: Fit, into: int, source: int) -> None:
    assign(fit.lists[WORKING, into], fit.lists[WORKING, source])
    cover, copied = fit.scratch.covers[into], fit.scratch.covers[source]
    for word in range(fit.experience.extent.words):
        cover[word] = copied[word]


@kernel
def move_rule(fit: Fit, rule: int, place: int) -> None:
    """Move a rule to another place. Those between move along by one."""
    way, spare = 1 if place > rule else -1, len(fit.scratch.covers) - 1
    _copy_rule(fit, spare, rule)
    for other in range(rule, place, way):
        _copy_rule(fit, other, other + way)
    _copy_rule(fit, place, spare)
    fit.state.work += (abs(place - rule) + 2) * (fit.experience.extent.words // 2 + 30)


@kernel
def insert_rule(fit: Fit, place: int, answer: int, clause: Clause) -> None:
    last = fit.lengths[WORKING]
    rule, fit.lengths[WORKING] = fit.lists[WORKING, last], last + 1
    rule.answer, rule.identity, rule.earlier.count = answer, NOTHING, NOTHING
    rule.written, rule.spared, fit.state.changed = False, False, True
    assign(rule.clause, clause)
    write_cover(fit, clause, NOTHING, fit.scratch.covers[last])
    move_rule(fit, last, place)


@kernel
def remove_rule(fit: Fit, place: int) -> None:
    fit.lengths[WORKING] -= 1
    move_rule(fit, place, fit.lengths[WORKING])
    fit.state.changed = True


@kernel
def remove_learned(fit: Fit) -> None:
    """Leave just the written rules and the default."""
    for place in range(fit.lengths[WORKING] - 2, -1, -1):
        if not fit.lists[WORKING, place].written:
            remove_rule(fit, place)


@kernel
def rewrite_rule(fit: Fit, place: int, clause: Clause) -> None:
    rule = fit.lists[WORKING, place]
    if not are_alike(rule.clause, clause):
        assign(rule.earlier, rule.clause)
        assign(rule.clause, clause)
        write_cover(fit, clause, NOTHING, fit.scratch.covers[place])
        fit.state.changed = True


@kernel
def best_place(fit: Fit, place: int) -> int:
    """Find where a rule makes the fewest errors. It stays where it is unless that gains."""
    experience, covers, rules = fit.experience, fit.scratch.covers, fit.lists[WORKING]
    gains, count = fit.scratch.sums, fit.lengths[WORKING]
    for rule in range(count):
        gains[rule] = -TOLL * fit.prices[rules[place].answer] * rules[rule].written
    for word in range(experience.extent.words):
        left = covers[place, word]
        for rule in range(count):
            if not left:
                break
            taken = left & covers[rule, word] * (rule != place)
            left ^= taken
            if taken and rules[rule].answer != rules[place].answer:
                gains[rule] += errors_of(experience, rules[rule].answer, word, taken)
                gains[rule] -= errors_of(experience, rules[place].answer, word, taken)
        fit.state.work += 3 * count + 6 * experience.extent.graded * count_bits(covers[place, word])
    for rule in range(count - 2, -1, -1):
        gains[rule] += gains[rule + 1]  # what it gains by coming ahead of this rule
    best = place
    for rule in range(fit.state.leaders, count):
        if gains[rule] > gains[best] + TIE:
            best = rule
    return best - (best > place)


@kernel
def best_answer(fit: Fit, place: int) -> int:
    """Find the answer that makes the fewest errors in the cases that a rule decides."""
    experience, left, covers = fit.experience, fit.scratch.left, fit.scratch.covers
    for word in range(experience.extent.words):
        left[word] = covers[place, word]
        for rule in range(place):
            left[word] &= ~covers[rule, word]
    best, least = fit.lists[WORKING, place].answer, math.inf
    may_abstain = place == fit.lengths[WORKING] - 1
    for answer in range(fit.state.answers + may_abstain):
        errors = -TIE * (answer == fit.lists[WORKING, place].answer)
        for word in range(experience.extent.words):
            errors += errors_of(experience, answer, word, left[word])
        if errors < least:
            best, least = answer, errors
    fit.state.work += experience.extent.words * (place + fit.state.answers)
    return best


@kernel
def draw_error(fit: Fit) -> tuple[int, int]:
    """Draw a case that a new rule could mend. Give it and the rule at fault, or NOTHING twice."""
    experience, left = fit.experience, fit.scratch.left
    all_cases(fit, left)
    drawn, rule_drawn, errors = NOTHING, NOTHING, 0
    for rule in range(fit.lengths[WORKING]):
        cover, right = fit.scratch.covers[rule], experience.right[fit.lists[WORKING, rule].answer]
        is_learned = not fit.lists[WORKING, rule].written and rule < fit.lengths[WORKING] - 1
        counts = rule >= fit.state.leaders and not (is_learned and fit.state.strict)
        for word in range(experience.extent.words):
            wrong = left[word] & cover[word] & ~right[word]
            left[word] &= ~cover[word]
            if wrong and counts:
                errors += count_bits(wrong)
                if below(fit.state.dice, errors) < count_bits(wrong):
                    drawn, rule_drawn = lowest_case(word, random_bit(fit.state.dice, wrong)), rule
    fit.state.work += 2 * experience.extent.words * fit.lengths[WORKING]
    return drawn, rule_drawn


@kernel
def take_stock(fit: Fit) -> None:
    """Work out the list's errors, and its cost at the present prices."""
    experience, left, state = fit.experience, fit.scratch.left, fit.state
    all_cases(fit, left)
    errors, price, written = 0.0, 0.0, state.written
    for place in range(fit.lengths[WORKING]):
        rule, cover = fit.lists[WORKING, place], fit.scratch.covers[place]
        for word in range(experience.extent.words):
            errors += errors_of(experience, rule.answer, word, left[word] & cover[word])
            left[word] &= ~cover[word]
        written -= rule.written
        if not rule.written and place < fit.lengths[WORKING] - 1:
            price += fit.prices[rule.answer] * (length_of(fit, rule.clause) + TOLL * written)
    state.errors, state.cost = errors, errors + price
    state.work += 2 * experience.extent.words * fit.lengths[WORKING]


@kernel
def set_prices(fit: Fit) -> None:
    """Price a test in errors, by the bits that each takes to state.

    An error among an answer's few cases takes more, so a rare answer gets its rules. Among very
    many cases any sliver would pay, so a test must also mend some share of the errors.
    """
    experience, extent, state = fit.experience, fit.experience.extent, fit.state
    take_stock(fit)
    cases, tests = float(extent.cases), 2.0
    if extent.graded:
        cases *= extent.evenness
    for feature in experience.features:
        tests += 2 * min(feature.bins - 1, 128)
    for answer in range(len(fit.prices)):
        own = cases
        if not extent.graded:
            own = 0.0
            for word in range(extent.words):
                own += count_bits(experience.right[answer, word])
        odds = max((cases - state.errors + 1) / (state.errors + 1), cases / (own + 1), 2.0)
        price, errors = math.log2(tests) / math.log2(odds), min(state.errors, own)
        if state.strict:
            least = STRICT_LEAST_SHARE * min(errors, MOST_NOISE * cases)
            price = max(STRICT_REDUNDANCY * price, least)
        else:
            price = max(REDUNDANCY * price, LEAST_SHARE * errors)
        fit.prices[answer] = state.thrift * price + 10 * TIE
    take_stock(fit)
