"""A description of a world, from which another process or machine can build the same one."""

import hashlib
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from saga.engine.catalogue import WORLDS, make_world, parts
from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.settings import Value
from saga.engine.rules.plan import Plan
from saga.engine.worlds.user_code import search_beside
from saga.engine.worlds.user_files import UserFiles, digest
from saga.engine.worlds.user_modules import naming_from
from saga.engine.worlds.world import World


class FilesWanted(Exception):
    """A worker cannot see a file that its world needs."""


@dataclass(frozen=True)
class WorldRecipe:
    """It can be pickled. Building runs the user's code, so it must come from the user."""

    name: str
    options: Mapping[str, Value]
    opponent: Plan | None
    cases: int | None  # which vetting may have found
    folder: Path
    digests: Mapping[str, str]  # of the user's files, by their paths from the folder
    contents: Mapping[str, bytes] | None
    maker: bytes | None  # a pickle of the class, function or object that a script gave

    @classmethod
    def of(cls, world: World) -> Self:
        files = world.origin if isinstance(world.origin, UserFiles) else None
        if not files:
            path = Path(parts(world.name).path)
            files = UserFiles(path.parent)
            files.digests = {path: digest(path)} if path.is_file() else {}
        is_named = type(world) is WORLDS.get(world.name) or ":" in world.name or files.digests
        maker = world.maker if is_named or world.maker else world.against(None)
        if world.compiled and parts(world.name).path:  # compiling needs its file
            maker = None
        digests = files.by_name()
        return cls(
            world.name,
            world.changed_options,
            world.opponent,
            world.cases,
            files.folder,
            digests,
            _contents(files.folder, tuple(digests.items()), strict=maker is None),
            None if maker is None else _pickled(maker, files, world.title),
        )

    @property
    def key(self) -> str:
        """What is equal for two recipes only if they give the same world."""
        facts = replace(self, contents=None, options=sorted(self.options.items()))  # type: ignore[arg-type]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]

    def without_files(self) -> Self:
        """Give a smaller recipe, which raises FilesWanted where the files are not in place."""
        return replace(self, contents=None)

    def build(self) -> World:
        folder, name = self._folder_here(), parts(self.name)
        if self.maker:
            search_beside(folder)
            maker = pickle.loads(self.maker)
            world = maker if isinstance(maker, World) else make_world(maker, self.options)
            world.name = self.name
        else:
            path = name.path and str(folder / Path(name.path).name)
            with naming_from(folder):
                world = make_world("".join(name._replace(path=path)), self.options)
        if not world.compiled:
            world.cases = self.cases
        return world.against(self.opponent)

    def _folder_here(self) -> Path:
        """A world is best run where it lies, since it may open other files beside it."""
        if all(digest(self.folder / name) == found for name, found in self.digests.items()):
            return self.folder
        own = hashlib.sha256(repr(self.digests).encode()).hexdigest()[:24]
        folder = Path(_shelf().name, own)
        if not folder.exists():
            if self.contents is None:
                raise FilesWanted
            for name, content in self.contents.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        return folder


@lru_cache(maxsize=8)  # so that all the jobs of a sweep share one copy
def _contents(folder: Path, digests: tuple[tuple[str, str], ...], strict: bool) -> dict[str, bytes]:
    contents = {}
    for name, found in digests:
        if strict and digest(folder / name) != found:
            raise FileError(f"{name} has changed since its world was loaded. Start again.")
        with suppress(OSError):
            contents[name] = (folder / name).read_bytes()
    return contents


def _pickled(maker: object, files: UserFiles, title: str) -> bytes:
    import cloudpickle

    try:
        with _by_value(files):
            return bytes(cloudpickle.dumps(maker))
    except Exception as error:
        raise UsageError(
            f"Other processes cannot build {title}, since it cannot be pickled ({error}). "
            "Put it in a file, and give that file's name."
        ) from None


@contextmanager
def _by_value(files: UserFiles) -> Iterator[None]:
    """Send the code that the script holds, which its files may no longer say."""
    import cloudpickle

    modules = [each for name, each in files.modules.items() if sys.modules.get(name) is each]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


@cache
def _shelf() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="saga-worlds-")
