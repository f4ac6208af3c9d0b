"""The five crossovers of thesis 2.4.4. Each is a way to draw a mask over the string's places."""

from saga.engine.dice import Dice, below, chance, coin
from saga.engine.experiments.knapsack.mutation import mutate
from saga.engine.experiments.knapsack.parameters import (
    LAMARCKIAN,
    ONE_POINT,
    STRING_OF_CHANGE,
    TWO_POINT,
)
from saga.engine.experiments.knapsack.selection import fill_pool, make_relative
from saga.engine.experiments.knapsack.state import Population, Search
from saga.engine.jit import kernel
from saga.engine.records import Array

TEMPLATE_CROSSOVER_RATE, TEMPLATE_MUTATION_RATE = 0.75, 0.001


@kernel
def cross(search: Search, child: Array, mate: Array) -> None:
    """Turn a copy of the first parent into one of the pair's two children."""
    dice, mask, kind = search.dice, search.mask, search.parameters.crossover
    template = 0
    if kind == ONE_POINT:
        _cut_between(dice, mask, 0, len(mask) - 1)
    elif kind == STRING_OF_CHANGE:
        _cut_where_they_differ(search, child, mate)
    elif kind == TWO_POINT:
        _cut_twice(dice, mask)
    elif kind == LAMARCKIAN:
        template = below(dice, search.parameters.population)
        for place in range(len(mask)):
            mask[place] = search.templates.members[template, search.loci[place]]
    else:
        for place in range(len(mask)):
            mask[place] = coin(dice)
    novelty = _mix(search, child, mate)
    if kind == LAMARCKIAN:
        ratings = search.templates.fitness
        ratings[template] *= search.parameters.template_memory
        ratings[template] += 100 * novelty / len(mask)


@kernel
def _cut_between(dice: Dice, mask: Array, first: int, last: int) -> None:
    """Cut once, so that the places `first` and `last` fall on different sides."""
    mask[:] = False
    mask[first + 1 + below(dice, last - first) :] = True


@kernel
def _cut_where_they_differ(search: Search, child: Array, mate: Array) -> None:
    first, last = -1, 0
    for place, item in enumerate(search.loci):
        if child[item] != mate[item]:
            first, last = place if first < 0 else first, place
    _cut_between(search.dice, search.mask, max(first, 0), last)


@kernel
def _cut_twice(dice: Dice, mask: Array) -> None:
    one = 1 + below(dice, len(mask) - 1)
    other = 1 + below(dice, max(len(mask) - 2, 0))
    other += other >= one
    mask[:] = False
    mask[min(one, other) : max(one, other)] = True


@kernel
def _mix(search: Search, child: Array, mate: Array) -> int:
    """Take one side of the mask from the mate. Count the bits unlike the nearer parent's."""
    side = coin(search.dice)
    taken = kept = 0
    for place, item in enumerate(search.loci):
        if child[item] != mate[item]:
            if search.mask[place] == side:
                child[item] = mate[item]
                taken += 1
            else:
                kept += 1
    return min(taken, kept)


@kernel
def copy_pool(population: Population) -> None:
    for slot, member in enumerate(population.pool):
        for place in range(population.members.shape[1]):
            population.children[slot, place] = population.members[member, place]


@kernel
def grow_up(population: Population) -> None:
    for slot in range(len(population.pool)):
        for place in range(population.members.shape[1]):
            population.members[slot, place] = population.children[slot, place]


@kernel
def breed_templates(search: Search) -> None:
    """Favour the templates whose children were least like their parents."""
    dice, templates, mask = search.dice, search.templates, search.mask
    make_relative(templates.fitness)
    fill_pool(dice, templates)
    copy_pool(templates)
    for slot in range(len(templates.pool)):
        child = templates.children[slot]
        if chance(dice, TEMPLATE_CROSSOVER_RATE):
            _cut_between(dice, mask, 0, len(mask) - 1)
            _mix(search, child, templates.members[below(dice, len(templates.pool))])
        mutate(dice, child, TEMPLATE_MUTATION_RATE)
    grow_up(templates)
    templates.fitness[:] = 1.0
