"""What a choice costs in each situation, beside the best: its regret."""

from abc import ABC, abstractmethod

import numpy as np

from saga.engine.learners.plus.choices import Choices, Offer
from saga.engine.records import Array
from saga.engine.rules.schema import Numeric

NEAR = 0.25  # of an action's range: a number further off than this is plainly another move
LEAST_CHANCE = 0.02  # that a policy gives a move. A less likely one is no more regretted


class Advice(ABC):
    idle: Array  # [group, situation]: the regret of choosing nothing
    stakes: float  # the regret of choosing at random, over all the situations

    @abstractmethod
    def regret(self, offer: Offer, values: Array) -> Array:
        """Give the regret of an action that has these values."""

    @abstractmethod
    def wanted(self, offer: Offer) -> tuple[Array, Array]:
        """Give a numeric action's best values, and how much it matters to be near each."""


def regrets_of(advantages: Array, allowed: Array, choices: Choices) -> Array:
    """Turn [situation, choice] from advantages into regrets. An impossible choice has none."""
    regrets = np.zeros(advantages.shape)
    for span in choices.spans:
        own, possible = advantages[:, span], allowed[:, span]
        best = np.where(possible, own, -np.inf).max(axis=1, keepdims=True)
        regrets[:, span] = np.where(possible, best - own, 0)
    return regrets


class Regrets(Advice):
    """A value model's advice: a regret for each choice, and straight lines between numbers."""

    def __init__(self, regrets: Array, choices: Choices) -> None:
        self._table, self._each = regrets.T.copy(), np.arange(len(regrets))
        self.idle = np.array([self._at(np.full(len(regrets), idle)) for idle in choices.idle])
        self.stakes = sum(float(self._table[span].mean(axis=0).sum()) for span in choices.spans)

    def _at(self, positions: Array) -> Array:
        below = positions.astype(int)
        if (below == positions).all():
            return np.asarray(self._table[below, self._each])
        low, high = (
            self._table[each, self._each] for each in (below, np.int64(np.ceil(positions)))
        )
        return np.asarray(low + (positions - below) * (high - low))

    def regret(self, offer: Offer, values: Array) -> Array:
        return self._at(offer.position(np.nan_to_num(values)))

    def wanted(self, offer: Offer) -> tuple[Array, Array]:
        own = self._table[offer.places]
        own = own - own.min(axis=0)
        matters = own.mean(axis=0)
        nearness = np.exp(-5 * own / (matters + 1e-12))
        return offer.values @ nearness / nearness.sum(axis=0), matters


class Preferences(Regrets):
    """A policy's advice. A real number is regretted by its distance from the policy's mean."""

    def __init__(self, regrets: Array, choices: Choices) -> None:
        super().__init__(regrets, choices)
        self._means = {offer.number: self._mean(offer) for offer in choices.smooth}
        for offer in choices.smooth:
            idle = np.interp(choices.idle[offer.group], np.r_[offer.places], offer.values)
            has_none = choices.idle[offer.group] < offer.first
            self.idle[offer.group] = (
                self.idle[offer.group] if has_none else self.regret(offer, np.array(idle))
            )

    def _mean(self, offer: Offer) -> tuple[Array, Array]:
        own = self._table[offer.places]
        matters = own.max(axis=0) + 1e-300
        chances = np.exp(own / matters * np.log(LEAST_CHANCE)) - LEAST_CHANCE + 1e-9
        return offer.values @ chances / chances.sum(axis=0), matters

    def regret(self, offer: Offer, values: Array) -> Array:
        if offer.number not in self._means:
            return super().regret(offer, values)
        mean, matters = self._means[offer.number]
        apart = np.abs(values - mean) / (NEAR * np.ptp(offer.values))
        return np.asarray(matters * np.fmin(apart, 1))

    def wanted(self, offer: Offer) -> tuple[Array, Array]:
        return self._means.get(offer.number) or super().wanted(offer)


class Demonstrations(Advice):
    """A teacher's advice: each move other than its own costs 1, and a near number less."""

    def __init__(self, done: Array, choices: Choices) -> None:
        self._done, positions = done.T.copy(), choices.positions(done).T
        self.idle = np.minimum(np.abs(positions - np.array(choices.idle)[:, None]), 1)
        self.stakes = self.idle.size / 2

    def regret(self, offer: Offer, values: Array) -> Array:
        taught = self._done[offer.number]
        if not isinstance(offer.identifier, Numeric):
            return np.asarray(values != taught, float)
        apart = np.abs(values - taught) / (NEAR * np.ptp(offer.values))
        return np.asarray(np.fmin(np.sqrt(apart), 1))

    def wanted(self, offer: Offer) -> tuple[Array, Array]:
        taught = self._done[offer.number]
        return np.nan_to_num(taught), np.asarray(~np.isnan(taught), float)


class Anchored(Advice):
    """Advice that also charges, in each situation, for any move other than a plan's own."""

    def __init__(self, advice: Advice, done: Array, charges: Array, choices: Choices) -> None:
        self._advice, self._own, self._charges = advice, Demonstrations(done, choices), charges
        self.idle, self.stakes = advice.idle + charges * self._own.idle, advice.stakes

    def regret(self, offer: Offer, values: Array) -> Array:
        charged = self._charges * self._own.regret(offer, values)
        return np.asarray(self._advice.regret(offer, values) + charged)

    def wanted(self, offer: Offer) -> tuple[Array, Array]:
        (best, matters), (own, acts) = (each.wanted(offer) for each in (self._advice, self._own))
        held = 2 * self._charges * acts
        return (best * matters + own * held) / (matters + held + 1e-300), matters + held
