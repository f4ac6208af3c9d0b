"""Telling a person who waits how the work is going, on standard error."""

import sys
from functools import cache
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

_WITH_END = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}<{remaining}]"
_OPEN_ENDED = "{desc} [{elapsed}]"


def say(message: object) -> None:
    print(message, file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Say whether this is a terminal or a notebook, and not a log."""
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


@cache
def say_compiling() -> None:
    """Explain the wait, once however many kernels follow."""
    say("Compiling the engine. This can take a minute; later runs start at once.")


class Bar:
    """A progress bar that appears at the first news, and only if somebody is watching."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    def show(self, share: float | None, text: str = "") -> None:
        """`share` runs from 0 to 1, or is None if nobody knows when the work will end."""
        if not is_watched():
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=text,
                total=1.0,
                initial=share or 0.0,
                bar_format=_OPEN_ENDED if share is None else _WITH_END,
                leave=False,
                dynamic_ncols=True,
                miniters=0,
            )
        self._bar.set_description_str(text, refresh=False)
        self._bar.update((share or 0.0) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
