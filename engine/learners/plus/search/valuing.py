"""What the atlas says that each choice is worth, and where a plan would spend its moves."""

import numpy as np

from saga.engine.learners.plus.search.atlas import Atlas
from saga.engine.records import Array

DISCOUNT, SETTLED = 0.995, 1e-9


class Model:
    """The atlas as a Markov decision process, whose episodes last as long as the longest seen."""

    def __init__(self, atlas: Atlas) -> None:
        survey = atlas.survey
        places, roads = atlas.places[: survey.places], atlas.roads[: survey.places]
        links, tries = atlas.links[1 : survey.links + 1], np.maximum(roads["tries"], 1)
        self.allowed = places["allowed"][:, None] >> np.arange(len(atlas.choices)) & 1 == 1
        self._starts, self._moves = places["starts"] / places["starts"].sum(), int(survey.longest)
        self._road, self._to = links["road"].astype(np.intp), links["place"].astype(np.intp)
        self._odds = DISCOUNT * links["count"] / tries.ravel()[self._road]
        known = roads["tries"] > 0
        if 2 * roads["tries"][roads["doubtful"]].sum() < survey.timeouts:
            known &= ~roads["doubtful"]  # most such roads went on, so the clock ended these too
        self.regret = self._regret(np.where(known, roads["reward"] / tries, -np.inf))

    def _regret(self, rewards: Array) -> Array:
        """Give what each choice loses against the best at its place, by value iteration."""
        values, tried = np.zeros(len(rewards)), np.isfinite(rewards)
        charted = tried.any(axis=1)
        for _ in range(self._moves):
            ahead = np.bincount(self._road, self._odds * values[self._to], rewards.size)
            worth, before = rewards + ahead.reshape(rewards.shape), values
            values = worth.max(axis=1)
            values[~charted] = values[charted].min(initial=0.0)
            if np.abs(values - before).max() <= SETTLED * np.abs(values).max():
                break
        regret = values[:, None] - worth
        return np.where(tried, regret, regret[tried].max(initial=0.0))

    def visits(self, shares: Array) -> Array:
        """Count an episode's moves at each place, if `shares[place, choice]` says how it acts."""
        flows = self._odds * shares.ravel()[self._road]
        used = flows > 0
        flows, origin, to = flows[used], self._road[used] // shares.shape[1], self._to[used]
        here, total = self._starts, np.zeros(len(shares))
        for _ in range(self._moves):
            total += here
            here = np.bincount(to, flows * here[origin], len(shares))
            if here.max() < SETTLED:
                break
        return total
