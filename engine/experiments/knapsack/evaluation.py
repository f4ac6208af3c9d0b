"""Fitness under each way of keeping to capacity (thesis 2.4.2), and the measures of 2.3."""

import math

from saga.engine.experiments.knapsack.parameters import (
    FIXED_PENALTY,
    OSCILLATING,
    REMOVAL,
    VARIABLE_PENALTY,
)
from saga.engine.experiments.knapsack.state import Search
from saga.engine.jit import kernel
from saga.engine.records import Array


@kernel
def evaluate(search: Search, generation: int) -> None:
    """Score each packing. A penalty can leave a score below 0."""
    parameters, packings = search.parameters, search.packings
    for member in range(
        min(parameters.population, parameters.evaluations - search.totals.evaluations)
    ):
        packing = packings.members[member]
        value = weigh(search, packing)
        if parameters.constraints == REMOVAL:
            value = remove_items(search, packing, value)
        violation = squared_overload(search)
        packings.fitness[member] = _score(search, value, violation, generation)
        _count(search, packing, value if violation == 0 else 0.0)


@kernel
def weigh(search: Search, packing: Array) -> float:
    """Give a packing's value, and leave what it uses of each capacity in `loads`."""
    search.loads[:] = 0.0
    value = 0.0
    for item in range(len(packing)):
        if packing[item]:
            value += search.values[item]
            for limit in range(len(search.loads)):
                search.loads[limit] += search.weights[item, limit]
    return value


@kernel
def _overload(search: Search, limit: int) -> float:
    return float(max(search.loads[limit] - search.capacities[limit], 0.0))


@kernel
def squared_overload(search: Search) -> float:
    total = 0.0
    for limit in range(len(search.loads)):
        total += _overload(search, limit) ** 2
    return total


@kernel
def remove_items(search: Search, packing: Array, value: float) -> float:
    """Take out the items of least value for their weight until the rest fit."""
    place = 0
    while squared_overload(search) > 0:
        while place < len(packing) and squared_overload(search) > 0:
            item = search.removal_order[place]
            place += 1
            if packing[item]:
                packing[item] = False
                for limit in range(len(search.loads)):
                    search.loads[limit] -= search.weights[item, limit]
        value = weigh(search, packing)  # afresh, since subtracting fractions leaves crumbs
    return value


@kernel
def _score(search: Search, value: float, violation: float, generation: int) -> float:
    parameters = search.parameters
    if parameters.constraints == FIXED_PENALTY:
        value -= parameters.penalty * violation
    elif parameters.constraints == VARIABLE_PENALTY:
        for limit in range(len(search.loads)):
            value -= search.multipliers[limit] * _overload(search, limit) ** 2
    elif parameters.constraints == OSCILLATING and generation // parameters.oscillation_period % 2:
        return 1 / (1 + violation)
    return value


@kernel
def raise_multipliers(search: Search, leader: Array) -> None:
    """Klincewicz and Luss: charge more for each capacity that the fittest packing breaks."""
    weigh(search, leader)
    violation = squared_overload(search)
    if violation > 0:
        upper_bound = 0.0
        for value in search.values:
            upper_bound += value
        step = search.parameters.alpha * (upper_bound - search.totals.best) / math.sqrt(violation)
        for limit in range(len(search.loads)):
            search.multipliers[limit] += step * _overload(search, limit)


@kernel
def _count(search: Search, packing: Array, worth: float) -> None:
    totals = search.totals
    totals.evaluations += 1
    if worth > totals.best:
        totals.best, totals.found_at = worth, totals.evaluations
        for item in range(len(packing)):
            search.best_packing[item] = packing[item]
    totals.of_worths += worth
    totals.of_bests += totals.best
