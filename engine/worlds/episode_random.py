"""A `random.Random` that can start again for every episode."""

from collections.abc import Iterable, Iterator
from itertools import chain
from random import Random
from typing import Any

_WORD_BITS = 32


class EpisodeRandom(Random):
    """Seeding Python's generator takes as long as several moves. So the first numbers of an
    episode are ones that a kernel drew, and only an episode that needs more seeds it.
    """

    def restart(self, draws: Iterable[float], seed: float) -> None:
        self.gauss_next = None
        self.__dict__["random"] = chain(draws, self._seeded(seed)).__next__

    def _seeded(self, seed: float) -> Iterator[float]:
        self.seed(seed)
        yield from iter(self.random, None)

    def _randbelow(self, n: int) -> int:
        """Serves `choice`, `randrange`, `shuffle` and the like, in one draw."""
        if n <= 1 << _WORD_BITS:
            return int(self.random() * n)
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
