"""Loading the policy that a run is to imitate."""

import inspect
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from saga.engine.common.errors import FileError, UsageError
from saga.engine.worlds.user_code import blaming, shown_path
from saga.engine.worlds.user_files import digest
from saga.engine.worlds.user_modules import run_file
from saga.engine.worlds.world import World

AnyWorld = TypeVar("AnyWorld", bound=World)


class GivenTeacher(NamedTuple):
    name: str  # its file's, without folders, or else its own
    version: str  # a hash of that file, if it has one
    policy: Any  # a function of an observation, or an object with `act`. None if it is not at hand
    path: Path | None = None


def taught_by(world: AnyWorld, teacher: object) -> AnyWorld:
    """Give a world in which learning imitates a file, a function, a Policy or its class."""
    if teacher is None:
        return world
    taught = copy(world)
    taught.teacher = teacher if isinstance(teacher, GivenTeacher) else _loaded(teacher)
    return taught


def _loaded(teacher: object) -> GivenTeacher:
    if not isinstance(teacher, str | Path):
        if not (callable(teacher) or hasattr(teacher, "act")):
            raise UsageError("A teacher is a Python file, a function act(observation) or a Policy.")
        name = getattr(teacher, "__name__", type(teacher).__name__)
        return GivenTeacher(name, "", teacher() if inspect.isclass(teacher) else teacher)
    path = Path(teacher).absolute()
    if path.suffix != ".py" or not path.is_file():
        raise FileError(
            f"{teacher}: error: there is no such Python file. To start from rules, use --from."
        )
    loaded = run_file(path)
    if loaded.error:
        raise loaded.error
    policy = getattr(loaded.module, "Policy", None) or getattr(loaded.module, "act", None)
    if not callable(policy):
        raise FileError(
            f"{teacher}: error: a teacher defines a function act(observation), or a class Policy "
            "with such a method."
        )
    with blaming(shown_path(path)):
        made = policy() if inspect.isclass(policy) else policy
    return GivenTeacher(path.name, digest(path), made, path)
