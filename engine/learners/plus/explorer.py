"""An actor that strays from a model or a plan, so that other moves are tried."""

from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.linear_policy import LinearPolicy
from saga.engine.learners.plus.network import Network
from saga.engine.learners.plus.value_model import Features
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import Reading

NOISE = 0.7  # of the deviation of a policy's number


class Guide(NamedTuple):
    features: Features
    scores: Network | LinearPolicy  # the first's best choice is taken, and the second's drawn


class Explorer:
    """Follows a guide or the plan, with runs of random moves (Dabney et al., 2021)."""

    def __init__(
        self,
        choices: Choices,
        guide: Guide | None,
        randomness: float,
        seed: int,
    ) -> None:
        self._choices, self._guide, self._randomness, self._seed = choices, guide, randomness, seed
        self._meanings = np.full((len(choices), len(choices.offers)), np.nan)
        for offer in choices.offers.values():
            self._meanings[offer.places, offer.number] = offer.values

    def start(self, case: int) -> None:
        self._rng, self._repeats = np.random.default_rng([self._seed, case]), 0

    def act(self, readings: Records[Reading], number: int, allowed: Array, done: Array) -> Array:
        if self._repeats <= 0 and self._rng.random() < self._randomness:
            self._whim = self._rng.random(len(allowed))
            self._repeats = min(int(self._rng.zipf(3.0)), 30)
        self._repeats -= 1
        if self._repeats >= 0:
            worth = self._whim
        elif self._guide:
            features, scores = self._guide
            worth = scores(features(readings["value"][None, :-1], np.array([number])))[0]
            if isinstance(scores, LinearPolicy):
                return self._draw(worth, allowed, done)
        else:
            return done
        return self._take(worth[-len(allowed) :], allowed, done)

    def _take(self, worth: Array, allowed: Array, done: Array) -> Array:
        worth, done[:] = np.where(allowed, worth, -np.inf), np.nan
        for span in self._choices.spans:
            np.fmax(done, self._meanings[span.start + worth[span].argmax()], out=done)
        return done

    def _draw(self, scores: Array, allowed: Array, done: Array) -> Array:
        """Draw by softmax. A real number is drawn near its mean, between the choices too."""
        self._take(scores + self._rng.gumbel(size=len(scores)), allowed, done)
        for offer in self._choices.smooth:
            own = scores[offer.places]
            odds = np.exp(own - own.max())
            mean = offer.values @ odds / odds.sum()
            deviation = np.sqrt(np.square(offer.values - mean) @ odds / odds.sum())
            drawn = self._rng.normal(mean, NOISE * deviation)
            done[offer.number] = min(max(drawn, offer.values[0]), offer.values[-1])
        return done
