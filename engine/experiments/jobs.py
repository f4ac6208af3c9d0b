"""What an experiment repeats: a function from a random seed to named figures."""

import hashlib
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from saga.engine.common.errors import SagaError
from saga.engine.common.versions import module_version
from saga.engine.records import Array

CURVE_POINTS = 100


class Curve(NamedTuple):
    """A figure over time, at about CURVE_POINTS rising values of `x`."""

    x: Array
    y: Array


# None is a figure that this run lacks, and infinity one that it never reached.
# Bytes are a file to keep, whose name ends with the figure's.
Figure: TypeAlias = float | str | Curve | bytes | None
Figures: TypeAlias = Mapping[str, Figure]


class Job(ABC):
    """Checked work that another process can do. The same seed gives the same figures."""

    inputs: Sequence[Path] = ()  # the user's files from which it was made

    @abstractmethod
    def __call__(self, seed: int) -> Figures: ...

    @abstractmethod
    def description(self) -> Mapping[str, Any]:
        """Give all that decides the figures, as JSON or functions."""

    @cached_property
    def fingerprint(self) -> str:
        """What is equal for two jobs only if they give the same figures."""
        modules = [*self.modules]

        def noting(thing: Any) -> object:
            modules.append(module := getattr(thing, "__module__", ""))
            if inspect.isfunction(thing) and not module.startswith("saga."):
                with suppress(OSError):  # it was typed at a prompt
                    return spelled(thing), inspect.getsource(thing)
            return spelled(thing)

        text = json.dumps(self.description(), default=noting, sort_keys=True)
        return hashlib.sha256((module_version(*modules) + text).encode()).hexdigest()[:24]

    @property
    def modules(self) -> Sequence[str]:
        """The code that decides the figures, beside the functions in the description."""
        return [type(self).__module__]

    @property
    def may_hang(self) -> bool:
        """Whether it plays a world whose code is not ours."""
        return False

    def without_files(self) -> "Job":
        """Give the job as it is first sent. It gets them if it raises FilesWanted."""
        return self


class Recipe(Protocol):
    """A job as it is written down, which costs nothing until it is checked."""

    def checked(self) -> Job: ...


class Call(Job):
    """Any top-level function, called as `function(*arguments, seed=seed, **keywords)`."""

    def __init__(self, function: Callable[..., Figures], *arguments: Any, **keywords: Any) -> None:
        self._call = partial(function, *arguments, **keywords)

    def __call__(self, seed: int) -> Figures:
        return self._call(seed=seed)

    def description(self) -> Mapping[str, Any]:
        return {"call": self._call}

    @property
    def modules(self) -> Sequence[str]:
        return ["saga.engine.runs.sessions"]  # a function that is not ours may learn in any way

    def checked(self) -> Job:
        return self


def checked_figures(figures: Figures) -> Figures:
    """Refuse what a store could not keep, since a measure may be anybody's."""
    for name, value in figures.items():
        if isinstance(value, Curve):
            is_legal = np.ndim(value.x) == np.ndim(value.y) == 1 and 0 < len(value.x) == len(
                value.y
            )
        else:
            is_legal = isinstance(value, int | float | str | bytes | np.generic | None)
        if not is_legal:
            raise SagaError(f'The figure "{name}" must be a number, text, or a Curve with points.')
    return figures


def spelled(thing: Any) -> object:
    """Describe what JSON cannot, alike in every process."""
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if hasattr(thing, "__qualname__"):
        return f"{thing.__module__}.{thing.__qualname__}"
    return thing.tolist() if hasattr(thing, "tolist") else repr(thing)
