"""Whether the user's files that a run's world loaded have been edited since."""

from pathlib import Path

from saga.engine.catalogue import parts
from saga.engine.history.description import Setup
from saga.engine.worlds.user_files import UserFiles, digest
from saga.engine.worlds.world import World


def digests_of(world: World) -> dict[str, str]:
    """Give a `Setup.world_files`."""
    return world.origin.by_name() if isinstance(world.origin, UserFiles) else {}


def is_world_of(setup: Setup, world: World) -> bool:
    """Say whether a world that has been built is the one that a run had."""
    folder = world.origin.folder if isinstance(world.origin, UserFiles) else None
    return world.version == setup.world_version and not (folder and _differs(setup, folder))


def world_has_changed(setup: Setup, run_folder: Path) -> bool:
    """Say the same without running any code, as far as the files that the run names can tell."""
    if path := parts(setup.world).path:
        return _differs(setup, Path(path).parent)
    return _differs(setup, run_folder) and _differs(setup, Path())


def _differs(setup: Setup, folder: Path) -> bool:
    return any(digest(folder / name) != found for name, found in setup.world_files.items())
