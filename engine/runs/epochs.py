"""Which lets, params and guards held at each point of a run."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from saga.engine.history.events import Operator
from saga.engine.records import Array
from saga.engine.rules.decoding import Decoder


@dataclass
class Epoch:
    """A stretch of a run with one set of definitions, which are read when first needed."""

    episode: int
    read: Callable[[], Decoder]
    version: int | None = None  # its first. None for an edit, which waits until the run goes on

    @cached_property
    def decoder(self) -> Decoder:
        return self.read()


class Epochs:
    """The epochs of a run's seeds, its edits and its learner's own changes, in order."""

    def __init__(self, epochs: Sequence[Epoch], events: Array) -> None:
        def start(epoch: Epoch) -> tuple[int, int, bool]:
            if epoch.version is not None:
                return epoch.version, epoch.episode, True
            later = events["episode"] + (events["operator"] == Operator.EDIT) > epoch.episode
            return int(later.argmax()) if later.any() else len(events), epoch.episode, False

        starts = sorted((start(epoch), place) for place, epoch in enumerate(epochs))
        self.all = [epochs[place] for _, place in starts]
        self._versions = [version for (version, _, _), _ in starts]
        self._episodes = np.array([each.episode + (each.version is None) for each in self.all])

    def numbers(self, versions: Array) -> Array:
        """Give the place in `all` of the epoch in which each of some versions was stored."""
        return np.searchsorted(self._versions, versions, side="right") - 1

    def of_version(self, version: int) -> Decoder:
        return self.all[bisect_right(self._versions, version) - 1].decoder

    def of_plan(self, episode: int, newest_version: int = 0) -> Decoder:
        """A plan may keep its rules' versions while its params and lets change."""
        by_episode = int(np.flatnonzero(self._episodes <= episode).max(initial=0))
        return self.all[max(by_episode, bisect_right(self._versions, newest_version) - 1)].decoder
