"""Simulated annealing (Kirkpatrick et al., 1983) of a list of rules, over sets of situations.

A set has a bit for each situation, so a changed list is judged in microseconds. That finds rules
which pay only together, and which a search for the best single change cannot.
"""

import math
from typing import Annotated, NamedTuple

from saga.engine.dice import Dice, below, coin, uniform
from saga.engine.jit import by_reference, inlined, kernel
from saga.engine.learners.plus.induction.fitting.experience import lowest_case
from saga.engine.records import Array, Grid, Record, Records, assign
from saga.engine.rules.arrays import NOTHING

MOST_TESTS = 3
SCALE, LOW, HIGH = range(3)  # a test holds from level LOW up to HIGH, or round the end to it
# The chances of each change, added up. The rest is the chance of moving a bound.
NEW_RULE, NO_RULE, MOVED_RULE, NEW_ACTION, NO_TEST, NEW_TEST = 0.15, 0.18, 0.25, 0.3, 0.35, 0.6
NUDGE = 1 / 32  # of a scale's levels: the median move of a bound


class Scale(Record):
    """What a test can be of: a number, or one condition whose two levels are false and true."""

    first: int  # its row of `below`
    levels: int
    is_cyclic: bool
    second_bound: float  # its price
    let: int  # a bit, if it is a let whose own terms are paid once for all its tests
    let_terms: int
    let_price: float


class CodedAction(Record):
    """An action that a rule can take."""

    group: int
    terms: int
    price: float


class CodedRule(Record):
    """A rule. One that is held keeps its action and tests, and its place among others that are."""

    action: int
    held: bool
    tests: Annotated[Array, ("i8", (MOST_TESTS, 3))]


class Schedule(Record):
    dice: Dice
    price: float  # of a term or a rule
    most_rules: int
    most_terms: int
    first_temperature: float
    last_temperature: float


@by_reference
class Annealing(NamedTuple):
    schedule: Schedule
    scales: Records[Scale]
    drawn: Array  # the scales of new tests, each as often as it should be drawn
    below: Array  # [scale's first + level]: the situations below it. The last has all that read it
    actions: Records[CodedAction]
    possible: Array  # [action]: the situations in which it can be done
    gains: Array  # [action, situation]: over doing nothing in its group
    reached: Array  # [group]: the situations that come to the list with nothing yet chosen
    lists: Grid[CodedRule]
    lengths: Array
    taken: Array  # [list, action]: the situations in which it is done
    left: Array  # [group], and then one for a rule's own situations


@inlined
def _price(annealing: Annealing, which: int) -> tuple[float, int]:
    """Give a list's price, and its terms."""
    price, terms, lets = 0.0, 0, 0
    for place in range(annealing.lengths[which]):
        rule = annealing.lists[which, place]
        if rule.held:
            continue
        price += annealing.actions[rule.action].price
        terms += annealing.actions[rule.action].terms
        for slot in range(MOST_TESTS):
            if rule.tests[slot, SCALE] != NOTHING:
                scale = annealing.scales[rule.tests[slot, SCALE]]
                is_closed = rule.tests[slot, LOW] > 0 and rule.tests[slot, HIGH] < scale.levels
                price += annealing.schedule.price + is_closed * scale.second_bound
                terms += 1
                if scale.let & ~lets:
                    price, terms = price + scale.let_price, terms + scale.let_terms
                    lets |= scale.let
    return price, terms


@inlined
def _follow(annealing: Annealing, which: int) -> None:
    """Work out where a list does each action."""
    words, own = annealing.below.shape[1], annealing.left[len(annealing.reached)]
    for action in range(len(annealing.actions)):
        for word in range(words):
            annealing.taken[which, action, word] = 0
    for group in range(len(annealing.reached)):
        for word in range(words):
            annealing.left[group, word] = annealing.reached[group, word]
    for place in range(annealing.lengths[which]):
        rule = annealing.lists[which, place]
        left, possible = annealing.left[annealing.actions[rule.action].group], annealing.possible
        for word in range(words):
            own[word] = left[word] & possible[rule.action, word]
        for slot in range(MOST_TESTS):
            if rule.tests[slot, SCALE] != NOTHING:
                scale = annealing.scales[rule.tests[slot, SCALE]]
                low, high = rule.tests[slot, LOW], rule.tests[slot, HIGH]
                one, other = annealing.below[scale.first + low], annealing.below[scale.first + high]
                whole = annealing.below[scale.first + scale.levels * (low > high)]
                for word in range(words):
                    own[word] &= one[word] ^ other[word] ^ whole[word]
        taken = annealing.taken[which, rule.action]
        for word in range(words):
            taken[word] |= own[word]
            left[word] &= ~own[word]


@inlined
def _gain(annealing: Annealing, old: int, new: int) -> float:
    gain = 0.0
    for action in range(len(annealing.actions)):
        gains = annealing.gains[action]
        for word in range(annealing.below.shape[1]):
            before, after = annealing.taken[old, action, word], annealing.taken[new, action, word]
            gain += _sum(gains, word, after & ~before) - _sum(gains, word, before & ~after)
    return gain


@inlined
def _sum(gains: Array, word: int, situations: int) -> float:
    total = 0.0
    while situations:
        total += gains[lowest_case(word, situations)]
        situations &= situations - 1
    return total


@kernel
def _draw_test(annealing: Annealing, rule: CodedRule, slot: int) -> None:
    dice = annealing.schedule.dice
    number = annealing.drawn[below(dice, len(annealing.drawn))]
    levels = annealing.scales[number].levels
    level = 1 + below(dice, levels - 1)
    low, high = (0, level) if coin(dice) else (level, levels)
    if annealing.scales[number].is_cyclic:
        low, high = level, 1 + (level + below(dice, levels - 1)) % levels
    rule.tests[slot, SCALE], rule.tests[slot, LOW], rule.tests[slot, HIGH] = number, low, high


@kernel
def _nudge(annealing: Annealing, rule: CodedRule, slot: int) -> bool:
    dice, scale = annealing.schedule.dice, annealing.scales[rule.tests[slot, SCALE]]
    end, size = LOW + coin(dice), 1 + int(NUDGE * scale.levels * (1 / (1 - uniform(dice)) - 1))
    old = rule.tests[slot, end]
    level = old + (size if coin(dice) else -size)
    if scale.is_cyclic:
        level = (level - (end == HIGH)) % scale.levels + (end == HIGH)
    rule.tests[slot, end] = min(max(level, 0), scale.levels)
    width = rule.tests[slot, HIGH] - rule.tests[slot, LOW]
    is_a_test = width % scale.levels != 0 and (width > 0 or scale.is_cyclic)
    return bool(is_a_test and rule.tests[slot, end] != old)


@kernel
def _move(rules: Records[CodedRule], place: int, to: int) -> None:
    """Move a rule, by way of the last of the room."""
    step = 1 if to > place else -1
    assign(rules[len(rules) - 1], rules[place])
    for each in range(place, to, step):
        assign(rules[each], rules[each + step])
    assign(rules[to], rules[len(rules) - 1])


@kernel
def _change(annealing: Annealing, which: int) -> bool:
    """Make one random change. Say whether there was one to make."""
    dice, rules, length = annealing.schedule.dice, annealing.lists[which], annealing.lengths[which]
    draw, place, slot = uniform(dice), below(dice, length), below(dice, MOST_TESTS)
    rule = rules[place]
    if draw < NEW_RULE or not length:
        if length < annealing.schedule.most_rules and (rule.held or not length or coin(dice)):
            place, length = length, length + 1
        elif rule.held:
            return False
        rule, count = rules[place], below(dice, MOST_TESTS + 1)
        rule.action, rule.held = below(dice, len(annealing.actions)), False
        for slot in range(MOST_TESTS):
            rule.tests[slot, SCALE] = NOTHING
            if slot < count:
                _draw_test(annealing, rule, slot)
        _move(rules, place, below(dice, length))
    elif rule.held:
        return False
    elif draw < NO_RULE:
        length -= 1
        _move(rules, place, length)
    elif draw < MOVED_RULE:
        _move(rules, place, below(dice, length))
    elif draw < NEW_ACTION:
        rule.action = below(dice, len(annealing.actions))
    elif draw < NO_TEST and rule.tests[slot, SCALE] != NOTHING:
        rule.tests[slot, SCALE] = NOTHING
    elif draw < NEW_TEST or rule.tests[slot, SCALE] == NOTHING:
        _draw_test(annealing, rule, slot)
    else:
        return _nudge(annealing, rule, slot)
    annealing.lengths[which] = length
    return True


def anneal(annealing: Annealing, steps: int) -> int:
    """Say which of the two lists is the result."""
    schedule, old, new = annealing.schedule, 0, 1
    price, count = _price(annealing, old)
    _follow(annealing, old)
    cooling = schedule.last_temperature / schedule.first_temperature
    for step in range(steps):
        annealing.lengths[new] = annealing.lengths[old]
        for place in range(annealing.lengths[old]):
            assign(annealing.lists[new, place], annealing.lists[old, place])
        if not _change(annealing, new):
            continue
        new_price, new_count = _price(annealing, new)
        if new_count > max(schedule.most_terms, count):
            continue
        _follow(annealing, new)
        temperature = schedule.first_temperature * cooling ** (step / steps)
        least = temperature * math.log(1 - uniform(schedule.dice))
        if _gain(annealing, old, new) + price - new_price > least:
            old, new, price, count = new, old, new_price, new_count
    return old
