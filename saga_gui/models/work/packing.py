"""Pickling on a side thread without stalling the window's.

pickle holds the interpreter's lock until it is done, except while it waits for its file.
"""

import io
import pickle
import time
from typing import Any

REST_SECONDS = 0.003  # after each of pickle's frames, which are about as much work


class _Unhurried:
    def __init__(self, data: bytes = b"") -> None:
        self.file = io.BytesIO(data)
        self.readline = self.file.readline

    def read(self, size: int) -> bytes:
        self._rest(size)
        return self.file.read(size)

    def write(self, data: bytes) -> int:
        self._rest(len(data))
        return self.file.write(data)

    def _rest(self, size: int) -> None:
        if size > 10_000:
            time.sleep(REST_SECONDS)


def packed(value: object) -> bytes:
    pickle.dump(value, sink := _Unhurried())
    return sink.file.getvalue()


def unpacked(data: bytes) -> Any:
    return pickle.load(_Unhurried(data))
