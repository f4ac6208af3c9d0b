"""A policy of weighted sums, improved by policy gradients (Sutton et al., 2000).

A value model's own best moves are a patchwork that no short plan can follow. This policy is about
as simple as a plan, and its critic judges that very policy, so what it learns survives distilling.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.network import Adam
from saga.engine.records import Array
from saga.engine.rules.schema import Linear

RATE_STEPS, ENTROPY_STEPS = 350, 400  # after which each has halved
EARLY_SHRINKAGE, EARLY_STEPS = 0.4, 300  # more, while the critic is young, but not for a formula
RECENCY = 6  # its steady weights are a mean over about the last 1 / RECENCY of its steps
FIRST_PEAK = 3.0  # how much a numeric action at first prefers the middle of its range


class Steps(NamedTuple):
    """The parameters `actor_rate` and so on."""

    rate: float
    shrinkage: float
    entropy: float
    revival: float


class LinearPolicy:
    """Each choice has a score, and a chance by softmax. A number's choices share one sum."""

    def __init__(self, inputs: int, choices: Choices) -> None:
        self._spans, basis = choices.spans, np.eye(len(choices), dtype=np.float32)
        self._biases = np.zeros(len(choices), np.float32)
        for offer in choices.offers.values():
            if isinstance(offer.identifier, Linear):
                own, places = offer.places, np.linspace(-1, 1, len(offer.values))
                basis[own] = 0
                basis[offer.first, own], self._biases[own] = 2 * places, -FIRST_PEAK * places**2
        self._basis = basis[basis.any(axis=1)]  # [sum, choice]
        self._is_choice = (self._basis >= 0).all(axis=1).astype(np.float32)
        self._weights = np.zeros((inputs - 1, len(self._basis)), np.float32)
        self._adam = Adam(self._weights.size + len(choices), 0.01)
        self.steady: LinearPolicy = copy(self)  # much of the critic's noise cancels in it

    def __call__(self, inputs: Array) -> Array:
        """Give [situation, choice]. Like a rule, it cannot see the first input, which is time."""
        return np.asarray(inputs[:, 1:] @ self._weights @ self._basis + self._biases)

    def chances(self, inputs: Array, allowed: Array) -> Array:
        scores = np.where(allowed, self(inputs), -np.inf)
        for span in self._spans:
            odds = np.exp(scores[:, span] - scores[:, span].max(axis=1, keepdims=True))
            scores[:, span] = odds / odds.sum(axis=1, keepdims=True)
        return scores

    def improve(self, inputs: Array, allowed: Array, advantages: Array, how: Steps) -> None:
        chances = self.chances(inputs, allowed)
        worth = advantages / (advantages.std(axis=1).mean() + 1e-12)
        worth -= how.entropy / (1 + self._adam.steps / ENTROPY_STEPS) * np.log(chances + 1e-9)
        slope = np.zeros_like(worth)
        for span in self._spans:
            own = chances[:, span]
            lead = worth[:, span] - (worth[:, span] * own).sum(axis=1, keepdims=True)
            # A better choice that has lost all its chance would have no gradient to come back by.
            hope = how.revival * allowed[:, span] * lead.clip(0)
            slope[:, span] = (own * (lead - hope.sum(axis=1, keepdims=True)) + hope) / len(inputs)
        of_weights = inputs[:, 1:].T @ slope @ self._basis.T
        rate = how.rate / (1 + self._adam.steps / RATE_STEPS)
        step = self._adam.step(np.r_[of_weights.ravel(), slope.sum(axis=0)], rate)
        youth = 1 / (1 + (self._adam.steps / EARLY_STEPS) ** 2)
        shrinkage = how.shrinkage + EARLY_SHRINKAGE * youth * self._is_choice
        weights = self._weights + step[: of_weights.size].reshape(of_weights.shape)
        self._weights = np.sign(weights) * np.maximum(np.abs(weights) - rate * shrinkage, 0)
        self._biases = self._biases + step[of_weights.size :]
        steady, pull = self.steady, min(RECENCY / self._adam.steps, 1)
        steady._weights = steady._weights + pull * (self._weights - steady._weights)
        steady._biases = steady._biases + pull * (self._biases - steady._biases)
