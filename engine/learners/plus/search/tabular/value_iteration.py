"""What the model says that each choice is worth, and where a plan would spend its moves."""

import numpy as np

from saga.engine.learners.plus.search.tabular.model import TabularModel
from saga.engine.records import Array

SETTLED = 1e-9


class SolvedModel:
    """The model as a Markov decision process, whose episodes last as long as the longest seen."""

    def __init__(self, model: TabularModel, discount: float) -> None:
        exploration = model.exploration
        states, pairs = model.states[: exploration.states], model.pairs[: exploration.states]
        transitions = model.transitions[1 : exploration.transitions + 1]
        self.allowed = states["allowed"][:, None] >> np.arange(len(model.choices)) & 1 == 1
        self._starts = states["starts"] / states["starts"].sum()
        self._moves, tries = int(exploration.longest), np.maximum(pairs["tries"], 1)
        self._pair, self._to = (transitions[name].astype(np.intp) for name in ("pair", "state"))
        self._chances = discount * transitions["count"] / tries.ravel()[self._pair]
        known, in_doubt = pairs["tries"] > 0, pairs["may_be_truncated"]
        if 2 * pairs["tries"][in_doubt].sum() < exploration.timeouts:
            known &= ~in_doubt  # most such moves went on, so a time limit ended these too
        self.regret = self._regret(np.where(known, pairs["reward"] / tries, -np.inf))

    def _regret(self, rewards: Array) -> Array:
        """Give what each choice loses against the best at its state, by value iteration."""
        values, tried = np.zeros(len(rewards)), np.isfinite(rewards)
        has_value = tried.any(axis=1)
        for _ in range(self._moves):
            ahead = np.bincount(self._pair, self._chances * values[self._to], rewards.size)
            worth, before = rewards + ahead.reshape(rewards.shape), values
            values = worth.max(axis=1)
            values[~has_value] = values[has_value].min(initial=0.0)
            if np.abs(values - before).max() <= SETTLED * np.abs(values).max():
                break
        regret = values[:, None] - worth
        return np.where(tried, regret, regret[tried].max(initial=0.0))

    def visits(self, shares: Array) -> Array:
        """Count an episode's moves at each state, if `shares[state, choice]` says how it acts."""
        flows = self._chances * shares.ravel()[self._pair]
        used = flows > 0
        flows, origin, to = flows[used], self._pair[used] // shares.shape[1], self._to[used]
        here, total = self._starts, np.zeros(len(shares))
        for _ in range(self._moves):
            total += here
            here = np.bincount(to, flows * here[origin], len(shares))
            if here.max() < SETTLED:
                break
        return total
