"""Running the knapsack EA once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.dice import check_seed
from saga.engine.experiments.knapsack.cycle import evolve
from saga.engine.experiments.knapsack.parameters import settled
from saga.engine.experiments.knapsack.problems import Problem, petersen
from saga.engine.experiments.knapsack.state import Search, new_search
from saga.engine.jit import prepared
from saga.engine.records import Array


@dataclass(frozen=True)
class Trial:
    """What one trial found. An overloaded packing counts as 0 in all three measures."""

    best: float  # the best-so-far at the end
    online: float  # the mean of all evaluations
    offline: float  # the mean of the best-so-far at each evaluation
    items: tuple[int, ...]  # of the best packing, counted from 0
    found_at: int  # the evaluation that found it, or 0 if nothing of value ever fitted
    history: Array  # a row a generation: evaluations, best, online, offline, mutation_rate


def solve(problem: Problem, *, seed: int = 1, **parameters: Value) -> Trial:
    """Run one trial. The keywords are the PARAMETERS."""
    check_seed(seed)
    return run_trial(problem, settled(parameters)[0], seed)


def run_trial(problem: Problem, parameters: Mapping[str, Value], seed: int) -> Trial:
    """Run one trial with parameters that are `settled` already."""
    search = new_search(problem, parameters)
    _compiled()(search, seed)
    last, items = search.history[-1], np.flatnonzero(search.best_packing).tolist()
    measures = float(last.best), float(last.online), float(last.offline)
    return Trial(*measures, tuple(items), int(search.totals.found_at), search.history)


@cache
def _compiled() -> Callable[[Search, int], None]:
    return prepared(evolve, new_search(petersen()[0], settled({})[0]), 1)
