from collections.abc import Callable
from typing import TypeVar
F = TypeVar("F", bound=Callable[..., object])
def kernel(function: F) -> F:
    return function
