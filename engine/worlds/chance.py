"""Chance that a world in Python takes from elsewhere than the generator that it is given.

Such generators are seeded for each episode, and then put back as they were for their other users.
"""

import pickle
import random
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from saga.engine.worlds.attributes import Attribute
from saga.engine.worlds.episode_random import EpisodeRandom

TRIAL_EPISODES = 20  # after which a shared generator that nothing has drawn from is left alone
MOST_HISTORIES = 200_000


class Generator:
    """One of the kinds that Python and NumPy have, with the same three calls for all."""

    def __init__(self, generator: Any) -> None:
        self.inner = (
            generator.bit_generator if isinstance(generator, np.random.Generator) else generator
        )

    def state(self) -> Any:
        if isinstance(self.inner, np.random.BitGenerator):
            return self.inner.state
        return self.inner.getstate() if self._is_pythons else self.inner.get_state(legacy=False)

    def restore(self, state: Any) -> None:
        if isinstance(self.inner, np.random.BitGenerator):
            self.inner.state = state
        else:
            (self.inner.setstate if self._is_pythons else self.inner.set_state)(state)

    def seed(self, number: int) -> None:
        if isinstance(self.inner, np.random.BitGenerator):
            self.inner.state = type(self.inner)(number).state
        else:
            self.inner.seed(number % 2**32)

    def mark(self) -> int:
        """Give a number that changes with every draw."""
        return hash(pickle.dumps(self.state()))

    @property
    def _is_pythons(self) -> bool:
        return hasattr(self.inner, "getstate")


@cache
def _shared() -> dict[Generator, re.Pattern[bytes]]:
    """Give the generators of `random` and `numpy.random`, each with its signs in a text."""
    return {
        Generator(random): re.compile(
            rb"(?<![\w.])random\.(?!Random\b)\w|from random import (?!Random\s)|import random as"
        ),
        Generator(np.random): re.compile(
            rb"\b(np|numpy)\.random(?!\.default_rng)|numpy import.*random|\.rvs\(|\.sample\(n="
        ),
    }


@contextmanager
def shared_generators_seeded() -> Iterator[None]:
    states = {generator: generator.state() for generator in _shared()}
    for generator in states:
        generator.seed(0)
    try:
        yield
    finally:
        for generator, state in states.items():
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
        text = b"\n".join(sources)
        self.seeded = [
            generator for generator, sign in _shared().items() if not sources or sign.search(text)
        ]
        self._on_trial = [generator for generator in _shared() if generator not in self.seeded]
        self.seeded += map(Generator, held)
        everyone = dict.fromkeys([*_shared(), *self.seeded])
        self._offsets = {each: place * 0x9E3779B9 for place, each in enumerate(everyone)}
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
            self._before.append((generator, generator.state()))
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
