"""One trial of the knapsack EA (thesis 2.3)."""

from saga.engine.dice import LEARNER, chance, coin, reseed
from saga.engine.experiments.knapsack.crossover import breed_templates, copy_pool, cross, grow_up
from saga.engine.experiments.knapsack.evaluation import evaluate, raise_multipliers
from saga.engine.experiments.knapsack.mutation import (
    common_rate,
    first_rate,
    inherited_rate,
    mutate,
)
from saga.engine.experiments.knapsack.parameters import IM1, IM2, LAMARCKIAN, VARIABLE_PENALTY
from saga.engine.experiments.knapsack.selection import (
    choose_mate,
    fill_pool,
    find_leaders,
    make_relative,
    shuffle,
)
from saga.engine.experiments.knapsack.state import Search
from saga.engine.jit import kernel


@kernel
def evolve(search: Search, seed: int) -> None:
    parameters, packings = search.parameters, search.packings
    start(search, seed)
    for generation in range(len(search.history)):
        evaluate(search, generation)
        _note_measures(search, generation)
        find_leaders(packings.fitness, search.leaders)
        if parameters.constraints == VARIABLE_PENALTY:
            raise_multipliers(search, packings.members[search.leaders[0]])
        make_relative(packings.fitness)
        fill_pool(search.dice, packings)
        _cross_the_pool(search)
        _mutate_the_children(search, generation)
        grow_up(packings)
        if (
            parameters.crossover == LAMARCKIAN
            and (generation + 1) % parameters.template_period == 0
        ):
            breed_templates(search)
        if parameters.shuffle and (generation + 1) % parameters.shuffle == 0:
            shuffle(search.dice, search.loci)


@kernel
def start(search: Search, seed: int) -> None:
    """All settings draw alike here, so that on one seed they start from the same packings."""
    dice = search.dice
    reseed(dice, seed, LEARNER, 0)
    for member in range(search.parameters.population):
        search.rates[member] = first_rate(dice, search.parameters.top_rate)
        for item in range(len(search.values)):
            search.packings.members[member, item] = coin(dice)
            search.templates.members[member, item] = coin(dice)
    search.templates.fitness[:] = 1.0


@kernel
def _note_measures(search: Search, generation: int) -> None:
    totals, row = search.totals, search.history[generation]
    row.evaluations, row.best = totals.evaluations, totals.best
    row.online = totals.of_worths / totals.evaluations
    row.offline = totals.of_bests / totals.evaluations


@kernel
def _has_individual_rates(search: Search) -> bool:
    return bool(search.parameters.mutation in (IM1, IM2))


@kernel
def _cross_the_pool(search: Search) -> None:
    packings = search.packings
    copy_pool(packings)
    for slot, parent in enumerate(packings.pool):
        search.child_rates[slot] = search.rates[parent]
        if chance(search.dice, search.parameters.crossover_rate):
            mate = choose_mate(search)
            cross(search, packings.children[slot], packings.members[mate])
            if _has_individual_rates(search):
                search.child_rates[slot] = inherited_rate(search, parent, mate)


@kernel
def _mutate_the_children(search: Search, generation: int) -> None:
    if not _has_individual_rates(search):
        search.child_rates[:] = min(common_rate(search, generation), 1.0)
    total = 0.0
    for slot, rate in enumerate(search.child_rates):
        mutate(search.dice, search.packings.children[slot], rate)
        search.rates[slot] = rate
        total += rate
    search.history[generation].mutation_rate = total / len(search.rates)
