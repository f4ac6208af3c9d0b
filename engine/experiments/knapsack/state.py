"""Everything that one trial of the knapsack EA knows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.dice import DICE
from saga.engine.experiments.knapsack.parameters import PARAMETERS, generations
from saga.engine.experiments.knapsack.problems import Problem
from saga.engine.jit import by_reference
from saga.engine.records import Array, Record, layout, new_record

_ROUNDING = 1e-13  # so that weights of 0.1 and 0.2 fit a capacity of 0.3

KNOBS = layout(**{s.name: int if s.choices else type(s.default) for s in PARAMETERS})

TOTALS = layout(evaluations="i8", best="f8", found_at="i8", of_worths="f8", of_bests="f8")

# The three measures after a generation, and the mean rate at which its children were mutated.
GENERATION = layout(evaluations="i8", best="f8", online="f8", offline="f8", mutation_rate="f8")


@by_reference
class Herd(NamedTuple):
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
    knobs: Record
    dice: Record
    packings: Herd
    templates: Herd
    rates: Array  # of each packing's mutation
    child_rates: Array
    multipliers: Array  # of the variable penalty
    loads: Array  # of the packing last weighed
    loci: Array  # the item at each place of the string, which SHUFFLE changes
    mask: Array  # the places that a child takes from its second parent
    leaders: Array  # the three fittest packings
    best_packing: Array
    totals: Record
    history: Array  # GENERATION


def new_search(problem: Problem, parameters: Mapping[str, Value]) -> Search:
    knobs = new_record(KNOBS)
    for setting in PARAMETERS:
        value = parameters[setting.name]
        knobs[setting.name] = setting.choices.index(str(value)) if setting.choices else value
    (constraints, items), size = problem.weights.shape, int(knobs.population)
    heft = problem.weights.sum(axis=0)
    relative_values = np.divide(problem.values, heft, out=np.full(items, np.inf), where=heft > 0)
    return Search(
        problem.values,
        problem.weights.T.copy(),
        problem.capacities * (1 + _ROUNDING),
        np.argsort(relative_values, kind="stable"),
        knobs,
        new_record(DICE),
        _new_herd(size, items),
        _new_herd(size, items),
        np.zeros(size),
        np.zeros(size),
        np.zeros(constraints),
        np.zeros(constraints),
        np.arange(items),
        np.zeros(items, bool),
        np.zeros(3, int),
        np.zeros(items, bool),
        new_record(TOTALS),
        np.zeros(generations(parameters), GENERATION),
    )


def _new_herd(size: int, items: int) -> Herd:
    members, children = np.zeros((2, size, items), bool)
    return Herd(
        members, children, np.zeros(size), np.zeros(size, int), np.zeros(size), np.arange(size)
    )
