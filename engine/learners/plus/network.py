"""A small neural network, and the optimiser that trains it."""

import math
from itertools import pairwise

import numpy as np

from saga.engine.records import Array

ROWS_AT_ONCE = 256  # more would not stay in the cache


class Network:
    """Two hidden layers, as views of one array of weights. The first output is a state's value."""

    def __init__(self, sizes: tuple[int, ...], weights: Array) -> None:
        self._sizes, self.weights, self.layers = sizes, weights, []
        for inputs, outputs in pairwise(sizes):
            layer, weights = np.split(weights, [(inputs + 1) * outputs])
            self.layers.append((layer[outputs:].reshape(inputs, outputs), layer[:outputs]))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Network, (self._sizes, self.weights)

    def activations(self, inputs: Array) -> list[Array]:
        found = [inputs]
        for depth, (weights, biases) in enumerate(self.layers, 1):
            sums = found[-1] @ weights
            sums += biases
            found.append(np.maximum(sums, 0, out=sums) if depth < len(self.layers) else sums)
        return found

    def __call__(self, inputs: Array) -> Array:
        if len(inputs) <= ROWS_AT_ONCE:
            return self.activations(inputs)[-1]
        return np.concatenate(
            [self(inputs[at:][:ROWS_AT_ONCE]) for at in range(0, len(inputs), ROWS_AT_ONCE)]
        )


class Adam:
    """Kingma and Ba (2015). `forgetting` is how fast it forgets the sizes of past gradients."""

    def __init__(self, count: int, forgetting: float) -> None:
        self._moments, self._forgetting, self.steps = (
            np.zeros((2, count), np.float32),
            forgetting,
            0,
        )

    def step(self, gradient: Array, rate: float) -> Array:
        (mean, square), self.steps = self._moments, self.steps + 1
        if not self.steps % 16:
            self._moments[np.abs(self._moments) < 1e-20] = 0  # subnormal numbers are very slow
        mean += 0.1 * (gradient - mean)
        square += self._forgetting * (gradient * gradient - square)
        rate *= math.sqrt(1 - (1 - self._forgetting) ** self.steps)
        return np.asarray(rate * mean / (np.sqrt(square) + 1e-7))
