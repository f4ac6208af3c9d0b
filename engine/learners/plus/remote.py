"""Having other processes play a run's batches. Who plays an episode changes nothing in it."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from saga.engine.catalogue.recipes import FilesWanted, WorldRecipe
from saga.engine.common.errors import SagaError
from saga.engine.learners.plus.player import Batch, Played, Player, all_played, episodes_of
from saga.engine.rules.plan import Plan
from saga.engine.workers.pools import Pool

PIECES_A_WORKER = 3  # of a request, so that all finish at about the same time
NO_LIMIT = 1 << 62
_local = threading.local()  # a Dask worker may have several threads


class Setting(NamedTuple):
    """All that makes a Player."""

    key: str
    recipe: WorldRecipe
    seeds: Sequence[Plan]
    max_rules: int
    seed: int


def _play(setting: Setting, batch: Batch) -> Played:
    if getattr(_local, "key", None) != setting.key:
        player = Player(setting.recipe.build(), *setting[2:])
        player.compile()
        _local.key, _local.player = setting.key, player
    parts = [_local.player.play(batch, NO_LIMIT)]
    while (done := sum(len(part.outcomes) for part in parts)) < len(batch.cases):
        parts.append(_local.player.play(batch._replace(cases=batch.cases[done:]), NO_LIMIT))
    return all_played(parts)


class Remote:
    """Sends a whole request ahead, and hands its episodes out in order as they are asked for."""

    def __init__(self, pool: Pool, setting: Setting) -> None:
        self._pool, self._setting = pool, setting
        self._slim = setting._replace(recipe=setting.recipe.without_files())
        self._sent: deque[tuple[Batch, Future[Played]]] = deque()
        self._ready: Played | None = None
        # The workers start and load their code while this process loads its own.
        self._starting = [self._submit(self._slim, Batch(Plan(), ())) for _ in range(pool.width)]

    def await_start(self) -> None:
        """Whatever fails here will fail again, and be told, when episodes are asked for."""
        for future in self._starting:
            with suppress(Exception):
                future.result()

    @property
    def is_idle(self) -> bool:
        return not (self._sent or self._ready)

    def send(self, batches: Sequence[Batch], most_episodes: int) -> None:
        total = min(sum(len(batch.cases) for batch in batches), most_episodes)
        size = max(total // (PIECES_A_WORKER * self._pool.width), 1)
        for batch in batches:
            cases, total = batch.cases[:total], total - min(len(batch.cases), total)
            for first in range(0, len(cases), size):
                piece = batch._replace(cases=cases[first : first + size])
                self._sent.append((piece, self._submit(self._slim, piece)))

    def _submit(self, setting: Setting, batch: Batch) -> Future[Played]:
        return self._pool.submit(partial(_play, setting, batch), may_hang=True)

    def _next(self) -> Played:
        batch, future = self._sent.popleft()
        try:
            try:
                return future.result()
            except FilesWanted:
                self._slim = self._setting
                return self._submit(self._setting, batch).result()
        except self._pool.deaths:
            raise SagaError("A worker's process ended while it was playing the world.") from None

    def play_all(self, batches: Sequence[Batch], most_moves: int) -> Iterator[Played]:
        """Give the first episodes of the first of the batches that were sent."""
        played = self._ready or self._next()
        before = played.outcomes["moves"].cumsum() - played.outcomes["moves"]
        count = min(len(batches[0].cases), int((before < most_moves).sum()))
        self._ready = episodes_of(played, count, None) if count < len(played.outcomes) else None
        yield episodes_of(played, 0, count)
