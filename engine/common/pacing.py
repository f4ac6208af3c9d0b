"""Sizing batches of episodes by the clock, so that a kernel returns often enough to be stopped."""

import time

BATCH_SECONDS = 0.05
_MOST_GROWTH = 8


class Pace:
    """`with pace as episodes:` times a batch, and sizes the next one to last `seconds`."""

    def __init__(self, seconds: float = BATCH_SECONDS) -> None:
        self._seconds = seconds
        self._episodes = 1
        self._started = 0.0

    def __enter__(self) -> int:
        self._started = time.perf_counter()
        return self._episodes

    def __exit__(self, *exception: object) -> None:
        took = max(time.perf_counter() - self._started, self._seconds / _MOST_GROWTH)
        # A kernel may return early, so speed alone must not let the size grow without end.
        self._episodes = min(max(int(self._episodes * self._seconds / took), 1), 1 << 16)
