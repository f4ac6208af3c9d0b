"""Plans as callers give them, and the world that they are meant for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from saga.engine.errors import UsageError
from saga.engine.export import export
from saga.engine.files import read_text
from saga.engine.names import fold
from saga.engine.rules.loading import Checked, RuleErrors, check_text, read_plan, stated_world
from saga.engine.rules.plan import Plan
from saga.engine.runs.file import is_run_file
from saga.engine.runs.reader import Run
from saga.engine.settings import Value
from saga.engine.worlds import make_world
from saga.engine.worlds.world import World

Source = Plan | str | Path  # a plan, or the path of a rule file or of a run
Options = Mapping[str, Value] | None


class _File(NamedTuple):
    """A file is read only once, since it may be a pipe."""

    name: str
    text: str


def _opened(source: Source) -> Plan | _File:
    if isinstance(source, Plan):
        return source
    if is_run_file(Path(source)):
        run = Run(source)
        return _File(f"{source} (best plan)", export(run.best_plan(), run.schema))
    return _File(str(source), read_text(source))


def _stated(source: Plan | _File) -> tuple[str | None, Mapping[str, Value]]:
    return (source.world, source.options) if isinstance(source, Plan) else stated_world(source.text)


def _world_for(
    sources: Sequence[Plan | _File], world: str | World | None, options: Options
) -> World:
    """Build the world that is asked for, or else the one that the first plan names.

    A plan written for that world brings its options with it, under those that are given.
    """
    if isinstance(world, World):
        if options:
            raise UsageError("Give options to a world's constructor, or with its name.")
        return world
    merged: dict[str, Value] = {}
    for source in sources:
        name, stated = _stated(source)
        if world is None or (name and fold(name) == fold(world)):
            world = _own_world(source, name, stated).name
            merged = dict(stated) | merged
    return make_world(world or "", merged | dict(options or {}))


def _own_world(source: Plan | _File, name: str | None, options: Options) -> World:
    """Build the world that a plan names. A wrong `world` line is the file's mistake."""
    if name is None and isinstance(source, Plan):
        raise UsageError("This plan names no world, so give one.")
    try:
        return make_world(name or "", options)
    except UsageError:
        if isinstance(source, Plan):
            raise
        raise RuleErrors(source.name, check_text(source.text).problems) from None


def _plan_for(source: Plan | _File, world: World) -> Plan:
    """Read a plan as one for `world`, with an error for whatever does not fit it."""
    if isinstance(source, Plan):
        try:
            source = _File("<plan>", export(source, world.schema))
        except KeyError as error:
            raise UsageError(f"The plan uses {error}, which {world.name} does not have.") from None
    return read_plan(source.text, world, source.name)[0]


def read_plans(
    sources: Sequence[Source], world: str | World | None, options: Options
) -> tuple[list[Plan], World]:
    """Give plans that all fit one world, and that world."""
    opened = [_opened(source) for source in sources]
    built = _world_for(opened, world, options)
    return [_plan_for(source, built) for source in opened], built


def seed_texts(
    sources: Sequence[Source], world: str | World, options: Options
) -> tuple[list[str], World]:
    """Give seeds in the form that a run file keeps, and their world."""
    plans, built = read_plans(sources, world, options)
    return [export(plan, built.schema) for plan in plans], built


def check_file(path: Path, world: str | None = None, options: Options = None) -> Checked:
    """Find every problem of a rule file, in its own world unless another is given."""
    file = _File(str(path), read_text(path))
    overridden = world is not None or options
    return check_text(file.text, _world_for([file], world, options) if overridden else None)
