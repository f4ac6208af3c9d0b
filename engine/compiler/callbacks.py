"""Calling Python from a kernel, through a handle that fits in an array of floats."""

import ctypes
from collections.abc import Callable

Callback = Callable[[int], object]


def handle_of(callback: Callback) -> float:
    """Give a function's address. The caller must keep the function alive while that is in use."""
    return float(id(callback))


def call_python(handle: float, number: int) -> bool:
    """Call a function with a number, and say whether it gave True. Its exceptions pass through."""
    return ctypes.cast(int(handle), ctypes.py_object).value(int(number)) is True
