"""One search for a plan's numbers, by CMA-ES (Hansen, 2016) on shared cases."""

import copy
import math

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus.numbers import Numbers
from saga.engine.learners.plus.player import Batch
from saga.engine.learners.plus.state import State, Turn
from saga.engine.records import Array
from saga.engine.rules.plan import Plan

NOISY, CLEAR = 0.5, 0.85  # the share of the spread of candidates' means that is not luck
ROUNDING = 0.2  # of the search's present spread in a number
LEAST_HEAT, MOST_HEATS, EPISODES_A_HEAT = 10, 12, 250
COLLAPSED = 0.02  # of its first step


class Tuner:
    """It plays more cases a generation as the differences sink into the noise.

    Given many episodes, it has several *heats* of candidates, each on cases of its own. A large
    population finds the middle of a noisy optimum better than a small one that plays longer.
    """

    def __init__(self, numbers: Numbers, step: float, cases: float, episodes: float = 0) -> None:
        from cmaes import CMA  # which loads SciPy, if that is installed

        self._heats = int(min(max(episodes // EPISODES_A_HEAT, 1), MOST_HEATS))
        step /= self._heats**0.25  # so late in a run, the plan is near its best
        self.numbers, self.cases, self._step = numbers, cases, step
        heat = max(4 + int(3 * math.log(max(numbers.count, 2))), LEAST_HEAT)
        self._search: CMA = CMA(
            np.zeros(max(numbers.count, 2)), step, seed=0, population_size=heat * self._heats
        )
        self.forget_means()
        self._spread = np.full(self._search.dim, step)
        self.best: tuple[float, Plan] | None = None  # of the last generation

    @property
    def plan(self) -> Plan:
        """The mean of its later means, in which much of the noise cancels."""
        later = self._means[len(self._means) // 2 :] or [self._search.mean]
        return self.numbers.at(np.mean(later, axis=0), ROUNDING * self._spread)

    def forget_means(self) -> None:
        self._means: list[Array] = []

    @property
    def has_collapsed(self) -> bool:
        return bool(self._spread.max() < COLLAPSED * self._step or self._spread.max() > 1e3)

    def generation(self, state: State) -> Turn[None]:
        # A copy is what a checkpoint would give back, to the last bit.
        search = self._search = copy.copy(self._search)
        search.reseed_rng(int(state.rng.integers(1 << 32)))
        steps = np.array([search.ask() for _ in range(search.population_size)])
        count, batches = min(round(self.cases), state.task.world.cases or 1 << 16), list[Batch]()
        for heat in np.split(steps, self._heats):
            cases = state.fresh_cases(count)
            batches += [state.batch(self.numbers.at(each), cases, PRACTICE) for each in heat]
        payoffs = np.array([played.payoffs for played in (yield from state.play(*batches))])
        heats = payoffs.reshape(self._heats, -1, count)
        leads = (heats - heats.mean(axis=1, keepdims=True)).reshape(payoffs.shape)
        means, self._spread = leads.mean(axis=1), steps.std(axis=0)
        search.tell(list(zip(steps, -means, strict=True)))
        self._means.append(search.mean.copy())
        best = self.numbers.at(steps[means.argmax()], self._spread * ROUNDING / 3)
        self.best = payoffs[means.argmax()].mean(), best
        self._adapt(leads)

    def _adapt(self, leads: Array) -> None:
        """`leads` are the candidates' payoffs, less the mean of their heat in each case."""
        if leads.shape[1] < 2:
            self.cases = 2
            return
        spread = np.square(leads.mean(axis=1)).mean()
        noise = leads.var(axis=1, ddof=1).mean() / leads.shape[1]
        clarity = (1 - noise / spread) * math.sqrt(self._heats) if spread else 0.0
        self.cases = max(
            self.cases * (1.25 if clarity < NOISY else 0.9 if clarity > CLEAR else 1), 2
        )
