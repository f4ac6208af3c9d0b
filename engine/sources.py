"""Plans as callers give them, and the world that they are meant for."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from saga.engine.errors import UsageError
from saga.engine.export import export
from saga.engine.files import read_text
from saga.engine.names import fold
from saga.engine.rules.loading import check_text, read_plan, stated_world
from saga.engine.rules.plan import Plan
from saga.engine.settings import Value
from saga.engine.worlds import make_world
from saga.engine.worlds.world import World

Source = Plan | str | Path  # a plan, or the path of a rule file


def _stated(source: Source) -> tuple[str | None, Mapping[str, Value]]:
    if isinstance(source, Plan):
        return source.world, source.options
    text = read_text(source)
    name, options = stated_world(text)
    return (name, options) if check_text(text).world else (None, {})


def world_for(
    sources: Sequence[Source], world: str | World | None, options: Mapping[str, Value] | None
) -> World | None:
    """Build the world that is asked for, or else the one that the first plan names.

    A plan written for that world brings its options with it, under those that are given.
    """
    if isinstance(world, World):
        if options:
            raise UsageError("Give options to a world's constructor, or with its name.")
        return world
    merged: dict[str, Value] = {}
    for name, stated in map(_stated, sources):
        world = world or name
        if name and world and fold(name) == fold(world):
            merged = dict(stated) | merged
    return make_world(world, merged | dict(options or {})) if world else None


def plan_for(source: Source, world: World | None) -> tuple[Plan, World]:
    """Read a plan as one for `world`, with an error for whatever does not fit it."""
    if not isinstance(source, Plan):
        return read_plan(read_text(source), world, str(source))
    if world is None:
        raise UsageError("This plan names no world, so give one.")
    try:
        text = export(source, world.schema)
    except KeyError as error:
        raise UsageError(f"The plan uses {error}, which {world.name} does not have.") from None
    return read_plan(text, world, "<plan>")


def seed_texts(
    sources: Sequence[Source], world: str | World, options: Mapping[str, Value] | None
) -> tuple[list[str], World]:
    """Give seeds in the form that a run file keeps, and their world."""
    built = world_for(sources, world, options) or make_world(str(world))
    return [export(plan_for(source, built)[0], built.schema) for source in sources], built
