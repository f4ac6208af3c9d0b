"""A `random.Random` that can start again for every episode."""

from collections.abc import Iterator
from itertools import chain
from math import floor
from random import Random
from typing import Any

from saga.engine.records import Array

_WORD_BITS = 32
_WORDS = 1 << _WORD_BITS


class EpisodeRandom(Random):
    """Takes all its chance from `random`, for which a RandomSource can stand in."""

    gauss_next: float | None  # the spare of a pair that `gauss` drew

    def _randbelow(self, n: int) -> int:
        """Serves `choice`, `randrange`, `shuffle` and the like, in one draw."""
        if n <= _WORDS:
            return floor(self.random() * n)
        return self.getrandbits(n.bit_length() + _WORD_BITS) % n

    def getrandbits(self, k: int, /) -> int:
        if k <= _WORD_BITS:
            return int(self.random() * (1 << k))
        words = -(-k // _WORD_BITS)
        data = b"".join(self.getrandbits(_WORD_BITS).to_bytes(4) for _ in range(words))
        return int.from_bytes(data) >> (words * _WORD_BITS - k)

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.__dict__.pop("random", None)
        super().seed(a, version)

    def getstate(self) -> tuple[Any, ...]:
        if "random" in self.__dict__:
            self.seed(self.random())
        return super().getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.__dict__.pop("random", None)
        super().setstate(state)


class RandomSource:
    """Seeding Python's generator takes as long as several moves. So the first numbers of an
    episode are ones that a kernel drew, and only an episode that needs more seeds it.

    `cells` is where the kernel puts a seed, and then those numbers.
    """

    def __init__(self, cells: Array) -> None:
        self._rng, self._seed, self._draws = EpisodeRandom(0), cells[:1].data, cells[1:].data

    def restart(self) -> Random:
        """Give the generator of the episode that is starting."""
        rng = self._rng
        rng.gauss_next = None
        rng.random = chain(self._draws, self).__next__  # type: ignore[method-assign]
        return rng

    def __iter__(self) -> Iterator[float]:
        """Give the numbers that follow the kernel's."""
        self._rng.seed(self._seed[0])
        return iter(self._rng.random, None)
