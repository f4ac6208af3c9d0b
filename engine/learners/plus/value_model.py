"""A small neural network that learns what each choice is worth, from every recorded move.

It is deep Q-learning (Mnih et al., 2015) from returns of a few steps, with one advantage for
each choice of each group of actions (Wang et al., 2016; Tavakoli et al., 2018). Given a policy, it
is that policy's critic: it learns what a choice is worth if the policy makes the moves after it.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.linear_policy import LinearPolicy, Steps
from saga.engine.learners.plus.network import Adam, Network
from saga.engine.records import Array
from saga.engine.rules.schema import Cyclic, Linear, Pattern, Schema, named_codes

MOST_INDICATORS = 32  # of the values of one list
BATCHES_A_DRAW = 16  # their targets are worked out together
UPDATES_BEFORE_POLICY, POLICY_BATCH = 200, 512
LATEST = 10_000  # moves, on which a policy is improved
NEAR_THE_END = 10  # moves
MOST_ERROR = 10.0  # in rewards' deviations: a larger one pulls no harder


class Features:
    """Readings as the network's inputs, centred and scaled by the first moves seen."""

    def __init__(self, schema: Schema, moves: Moves) -> None:
        lines, spans, arcs, codes = [], [], [], []
        for number, sensor in enumerate(schema.sensors):
            if isinstance(sensor, Cyclic):
                turn = 2 * math.pi / (sensor.high - sensor.low)
                arcs += [(number, turn, phase) for phase in (0.0, math.pi / 2)]
            elif isinstance(sensor, Linear):
                lines.append(number)
                spans.append(sensor.high - sensor.low)
            elif not isinstance(sensor, Pattern):
                named = list(named_codes(sensor) or ())[:MOST_INDICATORS]
                codes += [(number, code) for code in named[len(named) == 2 :]]
        self.longest = int(moves.number.max())
        self._missing = [n for n, sensor in enumerate(schema.sensors) if sensor.may_be_missing]
        self._lines = np.array(lines, int)
        self._arcs, self._codes = np.array(arcs).reshape(-1, 3).T, np.array(codes).reshape(-1, 2).T
        self._arc_sensors, self._code_sensors = (
            a[0].astype(int) for a in (self._arcs, self._codes)
        )
        seen = np.ma.masked_invalid(self._raw(moves.values, moves.number))
        spread = seen.std(axis=0).filled(0.0)
        # A rare truth must stand out, but not without bound. A number may not have varied yet.
        spread[0] = 0.5
        spread[1:][: len(lines)] += np.where(np.isfinite(spans), np.array(spans) / 100, 0)
        spread[1 + len(lines) :] += 0.05
        self._centre, self._scale = seen.mean(axis=0).filled(0.0), np.where(spread, spread, 1.0)

    def __len__(self) -> int:
        return np.size(self._scale)

    def _raw(self, values: Array, number: Array) -> Array:
        # Rules cannot see a time limit, but the network must, or it would take the end for luck.
        parts = [
            np.exp(np.minimum(number - self.longest, 0) / NEAR_THE_END)[:, None],
            values[:, self._lines],
        ]
        if len(self._arc_sensors):
            parts.append(np.cos(values[:, self._arc_sensors] * self._arcs[1] + self._arcs[2]))
        if len(self._code_sensors):
            parts.append(values[:, self._code_sensors] == self._codes[1])
        if self._missing:
            parts.append(np.isnan(values[:, self._missing]))
        return np.concatenate(parts, axis=1)

    def __call__(self, values: Array, number: Array) -> Array:
        inputs: Array = ((self._raw(values, number) - self._centre) / self._scale).astype(
            np.float32
        )
        inputs[~np.isfinite(inputs)] = 0
        return inputs


class Training(NamedTuple):
    discount: float
    steps: int  # of reward in a target, before the model's own estimate takes over
    batch: int
    rate: float
    target_rate: float
    policy: Steps


class ValueModel:
    def __init__(
        self,
        schema: Schema,
        choices: Choices,
        moves: Moves,
        width: int,
        rng: np.random.Generator,
        is_critic: bool = False,
    ) -> None:
        self.features, self._choices = Features(schema, moves), choices
        sizes = (len(self.features), width, width, 1 + len(choices))
        count = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
        self._online, self._gradient = (Network(sizes, np.zeros(count, np.float32)) for _ in "ab")
        for weights, _ in self._online.layers:
            weights[:] = rng.normal(0, math.sqrt(2 / len(weights)), weights.shape)
        weights *= 0.1
        self.network = Network(sizes, self._online.weights.copy())  # follows it slowly
        self._adam = Adam(count, 0.001)
        self.policy = LinearPolicy(len(self.features), choices) if is_critic else None
        sizes_seen = np.abs(moves.reward[moves.reward != 0])
        usual = np.minimum(sizes_seen, np.quantile(sizes_seen, 0.98))
        self._unit = 3 * math.sqrt(np.square(usual).sum() / moves.rows)
        self._means = np.zeros(1 + len(choices), np.float32)  # takes each group's mean advantage
        for span in choices.spans:
            self._means[1:][span] = 1 / (span.stop - span.start)

    def advantages(self, moves: Moves) -> Array:
        """Give [move, choice], in the payoff's units."""
        return self.network(self.features(moves.values, moves.number))[:, 1:] * self._unit

    def _readout(self, positions: Array) -> Array:
        """Give the weights by which the outputs add up to the value of some moves."""
        places = np.arange(-1, len(self._choices), dtype=np.float32)
        near = np.maximum(1 - np.abs(positions[:, :, None] - places), 0).sum(axis=1) - self._means
        near[:, 0] = 1
        return np.asarray(near)

    def _targets(self, moves: Moves, rows: Array, how: Training, planned: Array | None) -> Array:
        ahead = np.minimum(rows[:, None] + np.arange(how.steps + 1), moves.rows - 1)
        goes_on = np.cumprod(~moves.last[ahead[:, :-1]], axis=1)
        rewards = moves.reward[ahead[:, :-1]]
        rewards[:, 1:] *= goes_on[:, :-1]
        later = ahead[:, -1]
        inputs = self.features(moves.values[later], moves.number[later])
        slow = self.network(inputs)
        if planned is not None:
            rest = (slow * self._readout(planned[later])).sum(axis=1)
        elif self.policy:
            chances = self.policy.chances(inputs, moves.allowed[later])
            rest = slow[:, 0] + (slow[:, 1:] * (chances - self._means[1:])).sum(axis=1)
        else:
            worth = np.where(moves.allowed[later], slow[:, 1:], -np.inf)
            best = [span.start + worth[:, span].argmax(axis=1) for span in self._choices.spans]
            rest = (slow * self._readout(np.array(best, np.float32).T)).sum(axis=1)
        returns = rewards @ how.discount ** np.arange(how.steps) / self._unit
        return np.asarray(returns + how.discount**how.steps * goes_on[:, -1] * rest, np.float32)

    def train(
        self,
        moves: Moves,
        updates: int,
        how: Training,
        rng: np.random.Generator,
        planned: Array | None = None,
    ) -> None:
        """With `planned`, a plan's positions on every move, it is the critic of that plan."""
        self.features.longest = max(self.features.longest, int(moves.number[-LATEST:].max()))
        for _ in range(math.ceil(updates / BATCHES_A_DRAW)):
            rows = rng.integers(moves.rows, size=BATCHES_A_DRAW * how.batch)
            drawn = (
                self.features(moves.values[rows], moves.number[rows]),
                self._readout(self._choices.positions(moves.done[rows])),
                self._targets(moves, rows, how, planned),
            )
            for first in range(0, len(rows), how.batch):
                inputs, readout, targets = (each[first : first + how.batch] for each in drawn)
                self._descend(inputs, readout, targets, how.rate)
            pull = 1 - (1 - how.target_rate) ** BATCHES_A_DRAW
            self.network.weights += pull * (self._online.weights - self.network.weights)
            if self.policy and self._adam.steps > UPDATES_BEFORE_POLICY:
                rows = rng.integers(max(moves.rows - LATEST, 0), moves.rows, POLICY_BATCH)
                inputs = self.features(moves.values[rows], moves.number[rows])
                advantages = self.network(inputs)[:, 1:]
                self.policy.improve(inputs, moves.allowed[rows], advantages, how.policy)

    def _descend(self, inputs: Array, readout: Array, targets: Array, rate: float) -> None:
        *hidden, outputs = self._online.activations(inputs)
        errors = (outputs * readout).sum(axis=1) - targets
        slope = readout * (errors.clip(-MOST_ERROR, MOST_ERROR) / len(errors))[:, None]
        for depth in reversed(range(len(hidden))):
            of_weights, of_biases = self._gradient.layers[depth]
            np.matmul(hidden[depth].T, slope, out=of_weights)
            slope.sum(axis=0, out=of_biases)
            if depth:
                slope = slope @ self._online.layers[depth][0].T
                slope *= hidden[depth] > 0
        self._online.weights -= self._adam.step(self._gradient.weights, rate)
