"""Randomness as a function of (seed, stream, counter), so that a run never depends on its past.

The generator is SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.jit import kernel
from saga.engine.records import Record


class Dice(Record):
    state: np.uint64


# Streams keep the cases that a learner chose on apart from those that its plan is judged on.
LEARNER, PRACTICE, TRIALS, EVALUATION, AUDIT, RIVAL = range(6)

MOST_SEED = 2**63 - 1
_GAMMA = np.uint64(0x9E3779B97F4A7C15)


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MOST_SEED:
        raise UsageError(f"The seed must be a whole number from 0 to {MOST_SEED}, not {seed}.")


@kernel
def scramble(word: np.uint64) -> np.uint64:
    """Spread every bit of a word over all the others."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def blend(digest: np.uint64, number: int) -> np.uint64:
    """Fold a whole number into a hash."""
    return scramble((digest ^ np.uint64(np.int64(number))) + _GAMMA)


@kernel
def reseed(dice: Dice, seed: int, stream: int, counter: int) -> None:
    dice.state = blend(blend(blend(_GAMMA, seed), stream), counter)


@kernel
def uniform(dice: Dice) -> float:
    """Draw from [0, 1)."""
    dice.state += _GAMMA
    return float(scramble(dice.state) >> np.uint64(11)) * 2.0**-53


@kernel
def below(dice: Dice, count: int) -> int:
    """Draw from 0 to `count` - 1."""
    return int(uniform(dice) * count)


@kernel
def chance(dice: Dice, probability: float) -> bool:
    return uniform(dice) < probability


@kernel
def coin(dice: Dice) -> bool:
    return uniform(dice) < 0.5
