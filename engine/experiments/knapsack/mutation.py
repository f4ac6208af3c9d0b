"""Mutation, and the schemes of thesis 2.4.5 that vary its rate."""

import math

from saga.engine.dice import Dice, coin, uniform
from saga.engine.experiments.knapsack.parameters import DM1, DM2, FIXED, IM1, OFFLINE, ONLINE
from saga.engine.experiments.knapsack.state import Search
from saga.engine.jit import kernel
from saga.engine.records import Array


@kernel
def mutate(dice: Dice, string: Array, rate: float) -> None:
    """Flip each bit with a chance of `rate`, by drawing how many to pass over."""
    place = 0.0
    while rate > 0:
        if rate < 1:
            place += math.log1p(-uniform(dice)) / math.log1p(-rate) // 1
        if not place < len(string):
            return
        string[int(place)] = not string[int(place)]
        place += 1


@kernel
def diversity(strings: Array) -> int:
    """Count the loci that are not fixed: those at which some two strings differ."""
    count = 0
    for locus in range(strings.shape[1]):
        for string in range(1, len(strings)):
            if strings[string, locus] != strings[0, locus]:
                count += 1
                break
    return count


@kernel
def common_rate(search: Search, generation: int) -> float:
    """Give the rate for all of a generation's children, which have been crossed by now."""
    parameters, items = search.parameters, len(search.values)
    before, now = search.history[max(generation - 1, 0)], search.history[generation]
    if parameters.mutation == FIXED:
        return float(parameters.mutation_rate)
    if parameters.mutation == ONLINE:
        return _by_progress(parameters.mutation_rate, before.online, now.online)
    if parameters.mutation == OFFLINE:
        return _by_progress(parameters.mutation_rate, before.offline, now.offline)
    varied = diversity(search.packings.children)
    if parameters.mutation == DM1:
        return float(parameters.c2 * (items - varied))
    if parameters.mutation == DM2:
        return float(parameters.c3 * items / max(varied, 1))
    return float(parameters.c4 * float(varied) ** parameters.c5)


@kernel
def _by_progress(constant: float, before: float, now: float) -> float:
    return constant * (before / now) ** 2 if now > 0 else constant


@kernel
def first_rate(dice: Dice, top: float) -> float:
    """Draw from a bell curve that ends at 0 and `top`, three deviations from its middle."""
    return (uniform(dice) + uniform(dice) + uniform(dice)) / 3 * top


@kernel
def inherited_rate(search: Search, parent: int, mate: int) -> float:
    if search.parameters.mutation == IM1:
        return float(search.rates[parent] + search.rates[mate]) / 2
    return float(search.rates[parent if coin(search.dice) else mate])
