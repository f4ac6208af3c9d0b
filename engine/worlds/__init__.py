"""The built-in worlds, by name."""

from collections.abc import Mapping

from saga.engine.errors import UsageError
from saga.engine.names import spellings, suggestion
from saga.engine.settings import Value
from saga.engine.worlds.clp1 import Clp1
from saga.engine.worlds.collision import Collision1, Collision2, Collision3
from saga.engine.worlds.hide_and_seek import HideAndSeek
from saga.engine.worlds.multiplexer import MULTIPLEXERS
from saga.engine.worlds.world import World

_BUILT_IN: tuple[type[World], ...] = (
    Clp1,
    Collision1,
    Collision2,
    Collision3,
    HideAndSeek,
    *MULTIPLEXERS,
)
WORLDS = {world.name: world for world in _BUILT_IN}


def make_world(name: str, options: Mapping[str, Value] | None = None) -> World:
    """Build a world from its name and options."""
    found = spellings(name, WORLDS)
    if not found:
        raise UsageError(f'There is no world "{name}". {suggestion(name, WORLDS)}')
    return WORLDS[found[0]](options)
