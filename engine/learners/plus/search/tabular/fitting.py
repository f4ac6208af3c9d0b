"""Fitting a few ordered rules to a model, so that little is lost where the plan really goes.

A plan falls short of the best by its visits to each state times its regret there (Kakade and
Langford, 2002). So a rule's gain is in the payoff's own units, and can be set against its price.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.search.tabular.axes import Axis
from saga.engine.learners.plus.search.tabular.value_iteration import SolvedModel
from saga.engine.records import Array

REFITS, STARTS, PASSES = 6, 3, 2
TOLL = 0.1  # for a condition, as a share of a rule's price
ROUNDING = 1e-9


class Sketch(NamedTuple):
    """A rule, as the states at which each of its conditions holds, and those where it acts."""

    choice: int
    held: Array  # bool[axis, state]
    acts: Array


class Fitter:
    def __init__(self, model: SolvedModel, axes: Sequence[Axis], price: float, room: int) -> None:
        self._model, self._axes, self._room = model, axes, room
        self._worst = model.regret.max() + 2 * price + ROUNDING  # what no rule is taken to lose
        self._price = max(price, ROUNDING * self._worst)

    def fit(self) -> list[Sketch]:
        """Start where the best choices lead, and heed more and more where the rules do."""
        model, rules, tried = self._model, list[Sketch](), []
        is_best = model.allowed & (model.regret <= ROUNDING * self._worst)
        weights = model.visits(is_best / np.maximum(is_best.sum(axis=1, keepdims=True), 1))
        for done in range(1, REFITS + 1):
            rules = self._improved(rules, weights)
            shares = np.zeros(model.regret.shape)
            for rule in reversed(rules):
                shares[rule.acts] = np.arange(model.regret.shape[1]) == rule.choice
            visits = model.visits(shares)
            loss = (visits * self._regrets(rules)[0]).sum()
            tried.append((loss + self._price * len(rules), rules))
            if loss < self._price:
                break
            weights += (visits - weights) / (done + 1)
        return min(tried, key=lambda pair: pair[0])[1]

    def _regrets(self, rules: Sequence[Sketch]) -> list[Array]:
        """Give the regret at each state of the rules from each one on, and last of none."""
        regrets = [np.full(len(self._model.regret), self._worst)]
        for rule in reversed(rules):
            regrets.append(np.where(rule.acts, self._model.regret[:, rule.choice], regrets[-1]))
        return regrets[::-1]

    def _improved(self, rules: list[Sketch], weights: Array) -> list[Sketch]:
        """Put new rules first for as long as they pay, and refit the rest to suit."""
        for _ in range(2 * self._room):
            rules = self._refitted(rules, weights)
            regret = self._regrets(rules)[0]
            drafts = [
                self._shaped(choice, held, gains)
                for choice in range(self._model.regret.shape[1])
                for gains in [self._gains(choice, regret, weights)]
                for held in self._beginnings(gains)
            ]
            gain, rule = max(drafts, key=lambda pair: pair[0])
            if gain <= self._price or len(rules) == self._room:
                break
            rules = [rule, *rules]
        return rules

    def _refitted(self, rules: Sequence[Sketch], weights: Array) -> list[Sketch]:
        kept = []
        for old, regret in zip(rules, self._regrets(rules)[1:], strict=True):
            gain, rule = self._shaped(
                old.choice, old.held, self._gains(old.choice, regret, weights)
            )
            if gain > self._price:
                kept.append(rule)
                weights = weights * ~rule.acts
        return kept

    def _gains(self, choice: int, regret: Array, weights: Array) -> Array:
        model = self._model
        return np.asarray(weights * model.allowed[:, choice] * (regret - model.regret[:, choice]))

    def _beginnings(self, gains: Array) -> list[Array]:
        """Begin with no condition or, where axes interact, at just a state that gains most."""
        starts = np.argsort(-gains, kind="stable")[: STARTS * (len(self._axes) > 1)]
        points = [np.array([a.levels == a.levels[start] for a in self._axes]) for start in starts]
        return [np.ones((len(self._axes), len(gains)), bool), *points]

    def _shaped(self, choice: int, held: Array, gains: Array) -> tuple[float, Sketch]:
        """Choose each axis's condition in turn, given the others. Give the gain and the rule."""
        held = held.copy()
        for _ in range(min(PASSES, len(self._axes))):
            for row, axis in zip(held, self._axes, strict=True):
                row[:] = True
                row[:] = axis.best(gains * held.all(axis=0), TOLL * self._price)
        acts = held.all(axis=0) & self._model.allowed[:, choice]
        return float(gains[acts].sum()), Sketch(choice, held, acts)
