"""What we write in place of numba's own code does what Python does."""

import itertools
import math

import numpy as np
import pytest

from saga.engine.jit import kernel, prepared


@kernel
def _checked(number):
    if number == 13:
        raise ValueError("unlucky")
    return number


@kernel
def _passed_on(number):
    return _checked(number)


@kernel
def _if_even(number):
    return None if number % 2 else number


def _mixed(start, stop, real, small):
    total = 2 ** abs(stop)  # numba's own function, called only by the entry
    for outer in range(start, stop):
        for inner in range(outer):
            total = 3 * total % 1009 + _passed_on(inner)
        for inner in range(stop, outer, -2):
            total += inner + (_if_even(inner) is None)
    for place in range(small[0]):
        total += place
    return total, max(real, start), min(stop, real), max(small[0], start), int(start / 2)


def test_loops_calls_and_builtins_give_what_python_does():
    small = np.int8([3])
    mixed = prepared(_mixed, 0, 0, 0.0, small)
    for arguments in itertools.product(range(-3, 6), range(-3, 9), (-1.5, 4.5, math.nan)):
        np.testing.assert_equal(mixed(*arguments, small), _mixed(*arguments, [3]))
    with pytest.raises(ValueError, match="unlucky"):
        mixed(0, 20, 0.0, small)
