"""Choosing the mating pool (thesis 2.3) and each second parent (2.4.3)."""

from saga.engine.dice import Dice, below, chance, uniform
from saga.engine.experiments.knapsack.parameters import FITNESS, HERD_LEADER, RANDOM
from saga.engine.experiments.knapsack.state import Population, Search
from saga.engine.jit import kernel
from saga.engine.records import Array


@kernel
def shuffle(dice: Dice, order: Array) -> None:
    for place in range(len(order) - 1, 0, -1):
        other = below(dice, place + 1)
        order[place], order[other] = order[other], order[place]


@kernel
def find_leaders(scores: Array, leaders: Array) -> None:
    """List the highest scores' places, best first. In a population of two, the last comes twice."""
    for rank in range(len(leaders)):
        best = -1
        for member in range(len(scores)):
            is_ranked = False
            for earlier in range(rank):
                is_ranked |= leaders[earlier] == member
            if not is_ranked and (best < 0 or scores[member] > scores[best]):
                best = member
        leaders[rank] = best if best >= 0 else leaders[rank - 1]


@kernel
def make_relative(fitness: Array) -> None:
    """Turn scores into expected places in the pool, which are never negative and average 1."""
    lowest = highest = fitness[0]
    for score in fitness:
        lowest, highest = min(lowest, score), max(highest, score)
    # Where the penalty sinks every score, the less overloaded must still breed more.
    floor = 0.0 if highest > 0 else lowest
    total = 0.0
    for member in range(len(fitness)):
        fitness[member] = max(fitness[member] - floor, 0.0)
        total += fitness[member]
    for member in range(len(fitness)):
        fitness[member] = fitness[member] / total * len(fitness) if total > 0 else 1.0


@kernel
def fill_pool(dice: Dice, population: Population) -> None:
    """Baker's remainder stochastic independent sampling, from relative fitness.

    A member gets the whole part of its expected places, and one more with the chance of the rest.
    """
    filled = 0
    for member in range(len(population.pool)):
        places = int(population.fitness[member])
        population.pool[filled : filled + places] = member
        filled += places
        population.chances[member] = population.fitness[member] - places
    shuffle(dice, population.turns)
    turn = 0
    while filled < len(population.pool):
        member = population.turns[turn % len(population.pool)]
        turn += 1
        if chance(dice, population.chances[member]):
            population.pool[filled], population.chances[member] = member, 0.0
            filled += 1


@kernel
def choose_mate(search: Search) -> int:
    dice, parameters = search.dice, search.parameters
    if parameters.mate == RANDOM:
        return below(dice, parameters.population)
    if parameters.mate == FITNESS:
        return _spin(dice, search.packings.fitness)
    if parameters.mate == HERD_LEADER or chance(dice, parameters.lek_share):
        return int(search.leaders[0])
    return int(search.leaders[1 + below(dice, 2)])


@kernel
def _spin(dice: Dice, fitness: Array) -> int:
    left = uniform(dice) * len(fitness)
    for member in range(len(fitness)):
        left -= fitness[member]
        if left < 0:
            return member
    return len(fitness) - 1
