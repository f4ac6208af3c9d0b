"""Chance that a world in Python takes from elsewhere than the generator that it is given.

Such generators are seeded for each episode, and then put back as they were for their other users.
"""

import pickle
import random
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import mtrand

from saga.engine.worlds.attributes import Attribute
from saga.engine.worlds.episode_random import EpisodeRandom

TRIAL_EPISODES = 20  # after which a shared generator that nothing has drawn from is left alone
MOST_HISTORIES = 200_000


class Generator(NamedTuple):
    """The same calls for each of the kinds that Python and NumPy have."""

    seed: Callable[[int], object]
    state: Callable[[], Any]
    save: Callable[[], Any]  # gives what `restore` takes
    restore: Callable[[Any], object]

    def mark(self) -> int:
        """Give a number that changes with every draw."""
        return hash(pickle.dumps(self.state()))


def _wrapped(own: Any) -> Generator:
    if isinstance(own, np.random.Generator):
        bits = own.bit_generator
        get, put = partial(getattr, bits, "state"), partial(setattr, bits, "state")
        return Generator(lambda number: put(type(bits)(number).state), get, get, put)
    if isinstance(own, np.random.RandomState):
        get = partial(own.get_state, legacy=False)
        return Generator(lambda number: own.seed(number % 2**32), get, get, own.set_state)
    return Generator(own.seed, own.getstate, own.getstate, own.setstate)


def _shared() -> list[Generator]:
    """Give the generators of `random` and `numpy.random`, whose own is quickest to swap out."""
    spare = np.random.MT19937(0)

    def seed(number: int) -> None:
        mtrand.set_bit_generator(spare)
        np.random.seed(number % 2**32)

    swapped = mtrand.get_bit_generator, mtrand.set_bit_generator
    return [_wrapped(random), Generator(seed, partial(np.random.get_state, False), *swapped)]


# For each of those, the signs that a text draws on it.
_SIGNS = (
    re.compile(rb"(?<![\w.])random\.(?!Random\b)\w|from random import (?!Random\s)|random as"),
    re.compile(rb"\b(np|numpy)\.random(?!\.default_rng)|numpy import.*random|\.rvs\(|sample\(n="),
)


@contextmanager
def shared_generators_seeded() -> Iterator[None]:
    saved = [(generator, generator.save()) for generator in _shared()]
    for generator, _ in saved:
        generator.seed(0)
    try:
        yield
    finally:
        for generator, state in saved:
            generator.restore(state)


def generators_among(found: Iterable[Attribute]) -> list[Any]:
    kinds = random.Random, np.random.Generator, np.random.RandomState
    own = {id(each.value): each.value for each in found if isinstance(each.value, kinds)}
    return [
        each for each in own.values() if not isinstance(each, random.SystemRandom | EpisodeRandom)
    ]


class Chance:
    """Seeds a world's generators, and watches for the first sign that its episodes can differ.

    `sources` are the world's code, and are empty if that was typed at a prompt. `held` are the
    generators that it made for itself.
    """

    def __init__(self, sources: list[bytes], held: Iterable[Any]) -> None:
        text, shared, own = b"\n".join(sources), _shared(), list(map(_wrapped, held))
        signs = zip(shared, _SIGNS, strict=True)
        self.seeded = [each for each, sign in signs if not sources or sign.search(text)] + own
        self._on_trial = [generator for generator in shared if generator not in self.seeded]
        self._offsets = {each: place * 0x9E3779B9 for place, each in enumerate([*shared, *own])}
        self.episodes, self.varies = 0, False
        self._before: list[tuple[Generator, Any]] = []
        self._marks: list[int] = []
        self._outcomes: dict[int, int] = {}
        self._history = 0

    @property
    def is_idle(self) -> bool:
        """Whether nothing is left to do on any episode or move."""
        return self.varies and not (self.seeded or self._on_trial or self._before)

    def begin(self, seed: int) -> None:
        self.end()
        self.episodes, self._history = self.episodes + 1, 0
        if self.episodes > TRIAL_EPISODES:
            self._on_trial = []
        for generator in (*self.seeded, *self._on_trial):
            self._before.append((generator, generator.save()))
            generator.seed(seed + self._offsets[generator])
        self._marks = [generator.mark() for generator in self._on_trial]

    def end(self) -> None:
        if self._before:
            marked = list(zip(self._on_trial, self._marks, strict=True))
            self.seeded += [generator for generator, mark in marked if generator.mark() != mark]
            self._on_trial = [each for each in self._on_trial if each not in self.seeded]
            for generator, state in reversed(self._before):
                generator.restore(state)
            self._before = []

    def note(self, actions: bytes, outcome: bytes) -> None:
        """Take in a move. Episodes can differ if the same actions ever had another outcome."""
        self._history = hash((self._history, actions))
        self.varies = self._outcomes.setdefault(self._history, hash(outcome)) != hash(outcome)
        if self.varies or len(self._outcomes) > MOST_HISTORIES:
            self._outcomes.clear()
