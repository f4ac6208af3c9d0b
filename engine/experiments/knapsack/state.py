"""Everything that one trial of the knapsack EA knows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.dice import Dice
from saga.engine.experiments.knapsack.parameters import PARAMETERS, generations
from saga.engine.experiments.knapsack.problems import Problem
from saga.engine.jit import by_reference
from saga.engine.records import Array, Record, new_record, new_records

_ROUNDING = 1e-13  # so that weights of 0.1 and 0.2 fit a capacity of 0.3


class Parameters(Record):
    evaluations: int
    population: int
    constraints: int
    penalty: float
    alpha: float
    oscillation_period: int
    mate: int
    lek_share: float
    crossover: int
    crossover_rate: float
    template_period: int
    template_memory: float
    mutation: int
    mutation_rate: float
    c2: float
    c3: float
    c4: float
    c5: int
    top_rate: float
    shuffle: int


class Totals(Record):
    evaluations: int
    best: float
    found_at: int
    of_worths: float
    of_bests: float


class Generation(Record):
    """The three measures after a generation, and its children's mean mutation rate."""

    evaluations: int
    best: float
    online: float
    offline: float
    mutation_rate: float


@by_reference
class Population(NamedTuple):
    """Bit strings that breed: the packings, or the templates of Lamarckian crossover."""

    members: Array
    children: Array
    fitness: Array
    pool: Array  # the members chosen to breed
    chances: Array  # what is left of each member's expected places in the pool
    turns: Array  # the order in which those chances are tried


@by_reference
class Search(NamedTuple):
    values: Array
    weights: Array  # a row an item
    capacities: Array
    removal_order: Array  # items, least relative value first
    parameters: Parameters
    dice: Dice
    packings: Population
    templates: Population
    rates: Array  # of each packing's mutation
    child_rates: Array
    multipliers: Array  # of the variable penalty
    loads: Array  # of the packing last weighed
    loci: Array  # the item at each place of the string, which SHUFFLE changes
    mask: Array  # the places that a child takes from its second parent
    leaders: Array  # the three fittest packings
    best_packing: Array
    totals: Totals
    history: Array  # GENERATION


def new_search(problem: Problem, given: Mapping[str, Value]) -> Search:
    parameters = new_record(Parameters)
    for setting in PARAMETERS:
        value = given[setting.name]
        parameters[setting.name] = setting.choices.index(str(value)) if setting.choices else value
    (constraints, items), size = problem.weights.shape, int(parameters.population)
    heft = problem.weights.sum(axis=0)
    relative_values = np.divide(problem.values, heft, out=np.full(items, np.inf), where=heft > 0)
    return Search(
        problem.values,
        problem.weights.T.copy(),
        problem.capacities * (1 + _ROUNDING),
        np.argsort(relative_values, kind="stable"),
        parameters,
        new_record(Dice),
        _new_population(size, items),
        _new_population(size, items),
        np.zeros(size),
        np.zeros(size),
        np.zeros(constraints),
        np.zeros(constraints),
        np.arange(items),
        np.zeros(items, bool),
        np.zeros(3, int),
        np.zeros(items, bool),
        new_record(Totals),
        new_records(Generation, generations(given)),
    )


def _new_population(size: int, items: int) -> Population:
    members, children = np.zeros((2, size, items), bool)
    return Population(
        members, children, np.zeros(size), np.zeros(size, int), np.zeros(size), np.arange(size)
    )
