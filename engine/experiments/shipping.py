"""A world's own files, for workers that do not share our disk."""

import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from saga.engine.catalogue import parts, runs_code
from saga.engine.common.errors import FileError
from saga.engine.experiments.jobs import FilesWanted
from saga.engine.worlds.user_code import sources_of

Files = Mapping[str, bytes]  # by their paths from the world's folder


@lru_cache(maxsize=8)
def packed(world: str, version: str) -> tuple[str, Files]:
    """Give a world's files and their digest. All the jobs of one version share one copy."""
    files = _files_of(world)
    return _digest_of(files), files


def _files_of(world: str) -> Files:
    """Read a table, or a Python file with the modules beside it that it imports."""
    if not parts(world).path:
        return {}
    path = Path(parts(world).path)
    contents = sources_of(path) if runs_code(world) else {path: path.read_bytes()}
    return {each.relative_to(path.parent).as_posix(): data for each, data in contents.items()}


def _digest_of(files: Files) -> str:
    digest = hashlib.sha256()
    for name, data in files.items():
        digest.update(f"{name}\0{len(data)}\0".encode())
        digest.update(data)
    return digest.hexdigest()[:24]


def name_here(world: str, digest: str, files: Files | None) -> str:
    """Give the name by which this process can build a world whose files have that digest."""
    name = parts(world)
    if not name.path or _is_in_place(world, digest):
        return world
    folder = Path(_shelf().name, digest)
    if not folder.exists():
        if files is None:
            raise FilesWanted
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
    return "".join(name._replace(path=str(folder / Path(name.path).name)))


def _is_in_place(world: str, digest: str) -> bool:
    """A world is best run where it lies, since it may open other files beside it."""
    try:
        return _digest_of(_files_of(world)) == digest
    except (OSError, FileError):
        return False


@cache
def _shelf() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="saga-worlds-")
