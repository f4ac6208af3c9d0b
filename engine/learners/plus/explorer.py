"""An actor that strays from a model or a plan, so that other moves are tried."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.value_model import Features
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import Reading


class Guide(NamedTuple):
    features: Features
    scores: Callable[[Array], Array]  # its last columns are the choices'
    is_drawn: bool  # by softmax. Otherwise the best is taken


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
            self._meanings[offer.first :, offer.number][: len(offer.values)] = offer.values

    def start(self, case: int) -> None:
        self._rng, self._repeats = np.random.default_rng([self._seed, case]), 0

    def act(self, readings: Records[Reading], number: int, allowed: Array, done: Array) -> Array:
        if self._repeats <= 0 and self._rng.random() < self._randomness:
            self._whim = self._rng.random(len(allowed))
            self._repeats = min(int(self._rng.zipf(3.0)), 30)
        self._repeats -= 1
        if self._repeats >= 0:
            worth = self._whim
        elif guide := self._guide:
            inputs = guide.features(readings["value"][None, :-1], np.array([number]))
            worth = guide.scores(inputs)[0, -len(allowed) :]
            if guide.is_drawn:
                worth = worth + self._rng.gumbel(size=len(allowed))
        else:
            return done
        worth, done[:] = np.where(allowed, worth, -np.inf), np.nan
        for span in self._choices.spans:
            np.fmax(done, self._meanings[span.start + worth[span].argmax()], out=done)
        return done
