"""Where a run's world is, in files that people pass on, and so must hold no absolute path.

Such a file names the world from its own folder. The whole path goes into a note in the user's
state folder, by which the world is still found after the run has been moved without it.
"""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from saga.engine.catalogue import parts
from saga.engine.catalogue.gym import NUMBERED
from saga.engine.common.errors import FileError
from saga.engine.common.files import write_bytes
from saga.engine.common.sides import B
from saga.engine.history.description import Setup
from saga.engine.runs.checkpoints import seal, state_folder
from saga.engine.runs.soundness import well_typed
from saga.grammar.spelling import spell_value

_NOTE = re.compile(r"[0-9a-f]{24}")
_noted: dict[str, str] = {}  # by this process, in case the state folder cannot be written


def bare_name(world: str) -> str:
    """Give a world's name without the folders in it."""
    name = parts(world)
    return "".join(name._replace(path=Path(name.path).name))


def with_world_named(text: str, old: str, new: str) -> str:
    """Change the name on the `world` line of a plan that we wrote."""
    line = re.compile(rf"^world {re.escape(spell_value(old))}(?!\S)", re.MULTILINE)
    return line.sub(lambda _: f"world {spell_value(new)}", text, count=1)


def stored_setup(setup: Setup, folder: Path) -> dict[str, Any]:
    """Give a setup as JSON for a file in `folder`, and note where its world is."""
    if not parts(setup.world).path:
        return asdict(setup)
    is_near = _is_near(Path(parts(setup.world).path), folder)
    return asdict(renamed(setup, bare_name(setup.world))) | {
        "world_from_run": parts(setup.world).written_in(folder) if is_near else "",
        "world_note": _note(setup.world),
    }


def found_setup(stored: Mapping[str, Any], folder: Path) -> Setup:
    """Read that back. A world that has moved with the run comes before the one in the note."""
    fields = dict(stored)
    near, note = (str(fields.pop(name, "")) for name in ("world_from_run", "world_note"))
    setup = well_typed(Setup(**fields))
    well_typed(setup.of_side(B))
    if setup.world.startswith("gym:") and "spaces" not in setup.schema:  # from before names
        setup = replace(setup, options={**setup.options, NUMBERED.name: True})
    if not parts(setup.world).path:
        return setup
    names = [parts(name).read_in(folder) for name in (near, _recalled(note), setup.world) if name]
    found = (name for name in names if os.path.isfile(parts(name).path))  # noqa: PTH113
    return renamed(setup, next(found, names[0]))


def _is_near(world: Path, folder: Path) -> bool:
    """A way that climbs to the root, or above the user's home, spells out the whole path."""
    shared = next((each for each in world.parents if folder.is_relative_to(each)), None)
    if shared is None or shared == shared.parent:
        return False
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 - it may have none
    return shared.is_relative_to(home) or not world.is_relative_to(home)


def renamed(setup: Setup, name: str) -> Setup:
    """Give a setup's world another name, in its plans too."""

    def text(plan: str) -> str:
        return with_world_named(plan, setup.world, name)

    b = {**setup.b, "seeds": list(map(text, setup.b["seeds"]))} if "seeds" in setup.b else setup.b
    opponent = setup.opponent and text(setup.opponent)
    return replace(setup, world=name, seeds=list(map(text, setup.seeds)), opponent=opponent, b=b)


def _note(world: str) -> str:
    """Keep a world's whole name, under a key from which nobody else can guess it."""
    key = seal(os.fsencode(world), "world").hex()[:24]
    if _recalled(key) != world:
        _noted[key] = world
        with suppress(OSError, RuntimeError, FileError):
            (state_folder() / "worlds").mkdir(parents=True, exist_ok=True)
            write_bytes(state_folder() / "worlds" / key, os.fsencode(world))
    return key


def _recalled(key: str) -> str:
    if key not in _noted and _NOTE.fullmatch(key):
        with suppress(OSError, RuntimeError):
            return os.fsdecode((state_folder() / "worlds" / key).read_bytes())
    return _noted.get(key, "")
