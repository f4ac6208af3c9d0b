"""Sets of up to 64 places, as the bits of a signed word."""

import numpy as np

from saga.engine.dice import Dice, below
from saga.engine.jit import kernel


@kernel
def bit(place: int) -> int:
    return int(np.int64(1) << np.int64(place))


@kernel
def all_bits(count: int) -> int:
    return -1 if count >= 64 else ~(-1 << count)


@kernel
def count_bits(word: int) -> int:
    rest, count = np.uint64(np.int64(word)), 0
    while rest:
        rest &= rest - np.uint64(1)
        count += 1
    return count


@kernel
def random_bit(dice: Dice, word: int) -> int:
    """Keep one of a word's set bits, or give 0 if it has none."""
    rest = np.uint64(np.int64(word))
    for _ in range(below(dice, count_bits(word))):
        rest &= rest - np.uint64(1)
    return int(np.int64(rest & ~(rest - np.uint64(1)))) if rest else 0


@kernel
def random_bits(dice: Dice, count: int) -> int:
    high, low = np.int64(below(dice, 1 << 32)), np.int64(below(dice, 1 << 32))
    return int((high << np.int64(32) | low) & all_bits(count))
