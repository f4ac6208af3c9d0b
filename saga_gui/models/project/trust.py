"""The user's consent to run a world that is a program: for now, or for a whole folder for good."""

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from saga.engine import UsageError
from saga.engine.api import parts, runs_code
from saga_gui.models.changes import Change, Signal
from saga_gui.models.notices import Notices
from saga_gui.models.project.project import Project
from saga_gui.models.project.state import UserState


def trust_key(world: str) -> str:
    """Name the code that a world runs. To trust a file is to trust each world in it."""
    return parts(world).path or world


def is_permitted(world: str, trusted: Collection[str]) -> bool:
    """Say whether a world may run. `trusted` holds keys, and folders."""
    if not runs_code(world) or trust_key(world) in trusted:
        return True
    path = parts(world).path
    return bool(path) and any(str(each) in trusted for each in Path(os.path.realpath(path)).parents)


class Trust:
    def __init__(
        self, changed: Signal[Change], state: UserState, project: Project, notices: Notices
    ) -> None:
        self._changed, self._state, self._project, self._notices = changed, state, project, notices
        self.trusted = set(self._folders())
        self.wanted: str | None = None  # the world in view that awaits consent

    @property
    def covers_project(self) -> bool:
        return bool(self._covering())

    def permits(self, world: str) -> bool:
        return is_permitted(world, self.trusted)

    def give(self, world: str) -> None:
        if not self.permits(world):
            self.trusted.add(trust_key(world))
            self._changed.emit(Change.TRUST)

    def keep(self, folder: Path) -> None:
        """Trust every world in a folder, from now on."""
        self._state.put("trusted", sorted({*self._folders(), str(folder)}))
        self.trusted.add(str(folder))
        self._changed.emit(Change.TRUST)

    def take_back(self) -> None:
        """Trust nothing in the project any more, whether it was trusted for good or for now."""
        folder = self._project.folder
        gone = self._covering() | {key for key in self.trusted if Path(key).is_relative_to(folder)}
        self._state.put("trusted", sorted(set(self._folders()) - gone))
        self.trusted -= gone
        self._changed.emit(Change.TRUST)

    def look_at(self, *worlds: str | None) -> None:
        """Ask, once, about the first of the worlds in view that may not run."""
        wanted = next((name for name in worlds if name and not self.permits(name)), None)
        if wanted != self.wanted:
            self.wanted = wanted
            self._notices.withdraw("consent")
            self.ask()

    def ask(self, world: str | None = None) -> None:
        if not (name := world or self.wanted):
            return
        folder, path = self._project.folder, Path(parts(name).path)
        is_inside = path.is_relative_to(folder) and not self._project.is_scratch
        text = (
            f"{path.relative_to(folder) if is_inside else name} is a program, which could do "
            "anything on this computer. Nothing is played in it until you trust it."
        )
        choices: dict[str, Callable[[], object]] = {"Trust it": partial(self.give, name)}
        if is_inside:
            choices["Always trust this folder"] = partial(self.keep, folder)
        self._notices.post("consent", text, choices | {"Not now": lambda: None})

    def require(self, world: str) -> None:
        if not self.permits(world):
            self.ask(world)
            raise UsageError("Nothing was run, since you have not trusted this world.")

    def _folders(self) -> list[str]:
        return [each for each in self._state.get("trusted", []) if isinstance(each, str)]

    def _covering(self) -> set[str]:
        folder = self._project.folder
        return self.trusted & set(map(str, (folder, *folder.parents)))
