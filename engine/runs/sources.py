"""Plans as callers give them, and the world that they are meant for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path

from saga.engine.catalogue import Trust, Untrusted, make_world, named_world, parts, same_world
from saga.engine.catalogue.tables.options import carried_over
from saga.engine.catalogue.tables.typed import FRAME, is_frame
from saga.engine.catalogue.tables.world import is_table
from saga.engine.catalogue.user_world import WorldClass, name_of_class
from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.names import fold
from saga.engine.common.settings import Value
from saga.engine.common.sides import SIDE, A, B, other_side
from saga.engine.export.rules import plan_text
from saga.engine.rules.loading import (
    PlanFile,
    RuleErrors,
    stated_world,
)
from saga.engine.rules.mentions import Mention, mentions_in_plan, mentions_in_text
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Identifier, List, Schema, Tree
from saga.engine.runs.header import is_run_file
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import CODING, World
from saga.grammar import parse
from saga.grammar.parser import collector_paused

Source = Plan | PlanFile | Run | str | Path  # a plan, a run's best, or the path of either
BUILT_IN, LEARNER = "built-in", "learner"  # opponents: the world's own, and one that learns too
Where = str | World | WorldClass  # a world, its name or its class
Options = Mapping[str, Value] | None


@dataclass(frozen=True)
class _BestPlan(PlanFile):
    """A run's best plan. Its text is ours, so a mistake in it has no line to point at."""

    opponent: Plan | None = None
    schema: Schema | None = None


def run_in(source: Source, side: str | None = None) -> Run | None:
    """Open a source that is a run, at `side` if that side learns in it."""
    if isinstance(source, str | Path) and is_run_file(Path(source)):
        source = Run(source)
    if not isinstance(source, Run):
        return None
    return source.of_side(side) if side in source.sides else source


def files_in(sources: Iterable[Source | None]) -> list[Path]:
    """List the files from which plans are read."""
    paths = (each.path if isinstance(each, Run) else each for each in sources)
    names = (each.name if isinstance(each, PlanFile) else each for each in paths)
    return [Path(name) for name in names if isinstance(name, str | Path)]


def opened(source: Source, side: str | None = None) -> Plan | PlanFile:
    if run := run_in(source, side):
        text = plan_text(run.best_plan(), run.schema)
        return _BestPlan(
            f"{run.path} (best plan)", text, opponent=run.opponent(), schema=run.schema
        )
    return source if isinstance(source, Plan | PlanFile) else PlanFile.open(str(source))


def side_in(options: Options) -> str | None:
    """Give the side that some world options name, however they spell it."""
    named = [fold(str(value)) for key, value in (options or {}).items() if fold(key) == SIDE.name]
    return named[-1] if named else None


def stated_side(source: Source, side: str | None = None) -> tuple[Plan | PlanFile, str]:
    """Open a plan, and give the side that its `world` line names."""
    plan = opened(source, side)
    return plan, B if side_in(stated_in(plan)[1]) == B else A


def facing(world: World, opponent: Source | None) -> World:
    """Give a world in which the other side is a plan, BUILT_IN, or a strategy that it names."""
    if opponent is None:
        return world
    if world.seats == 1:
        raise UsageError(f"{world.title} has one player, so it takes no opponent.")
    if opponent == BUILT_IN:
        return world.against(None)
    if isinstance(opponent, str) and opponent in built_in_opponents(world):
        return make_world(world.name, {**world.changed_options, world.opponent_option: opponent})
    if isinstance(opponent, str) and not (Path(opponent).suffix or Path(opponent).exists()):
        names = ", ".join([BUILT_IN, *built_in_opponents(world)])
        raise UsageError(f'There is no opponent "{opponent}". Give a rule file, or: {names}.')
    plan = opened(opponent, other_side(world.side))
    try:
        return world.against(plan_for(plan, world))
    except (RuleErrors, UsageError):
        _check_coding(plan, world)
        raise


def _check_coding(opponent: Plan | PlanFile, world: World) -> None:
    """A learner may have chosen the coding, and then every tuple of the opponent is wrong."""
    name, stated = stated_in(opponent)
    written = {fold(key): value for key, value in stated.items()}.get(CODING.name, CODING.default)
    if name and (played := world.options.get(CODING.name, written)) != written:
        raise UsageError(
            f"The opponent is written for coding={written}, but {world.title} is played here with "
            f"coding={played}, which both sides share. Give an opponent written for that."
        ) from None


def built_in_opponents(world: World) -> tuple[str, ...]:
    """Name the strategies by which a world can play the other side."""
    named = [each.choices for each in world.option_table if each.name == world.opponent_option]
    return named[0] if named else ()


def mentions_in(source: Plan | PlanFile) -> Iterator[Mention]:
    if isinstance(source, Plan):
        yield from mentions_in_plan(source)
    else:
        yield from mentions_in_text(parse(source.text).statements)


def _mentions_in_all(sources: Sequence[Plan | PlanFile]) -> Iterator[Mention]:
    return (mention for source in sources for mention in mentions_in(source))


def stated_in(source: Plan | PlanFile) -> tuple[str | None, Mapping[str, Value]]:
    """Give the world that a plan names, and its options."""
    if isinstance(source, Plan):
        return source.world, source.options
    name, options = stated_world(source.text)
    return name and parts(name).read_in(source.folder), options


def world_named_in(source: Source) -> str:
    """Give the world that a plan or a run names, if any, without building it."""
    return source.setup.world if isinstance(source, Run) else stated_in(opened(source))[0] or ""


def world_for(
    sources: Sequence[Plan | PlanFile], world: Where | None, options: Options, trust: Trust
) -> World:
    """Build the world that is asked for, or else the one that the first plan names.

    A plan written for that world brings its options with it, under those that are given.
    """
    if isinstance(world, World):
        if options:
            raise UsageError("Give options to a world's constructor, or with its name.")
        return world
    built, merged = None, dict[str, Value]()
    for source in sources:
        name, stated = stated_in(source)
        if world is None:
            built = _own_world(source, name, stated, trust)
            world, merged = built.name, dict(stated)
        elif name and stated and same_world(name, _name_of(world)):
            merged, built = dict(stated) | merged, None
            if isinstance(world, str):
                checked = _own_world(source, world, stated, trust=True)
                built = checked if merged == stated else None
        elif name and _are_two_tables(name, _name_of(world)):
            merged, built = carried_over(stated) | merged, None
    if built and not options:
        return built
    return make_world(
        "" if world is None else world, merged | dict(options or {}), _mentions_in_all(sources)
    )


def _are_two_tables(one: str, other: str) -> bool:
    return is_table(one) and is_table(other) and not same_world(one, other)


def _name_of(world: str | WorldClass) -> str:
    if is_frame(world):
        return FRAME
    return world if isinstance(world, str) else name_of_class(world)


def _own_world(
    source: Plan | PlanFile, name: str | None, options: Mapping[str, Value], trust: Trust
) -> World:
    """Build the world that a plan names. A wrong `world` line is the file's mistake."""
    if name is None and isinstance(source, Plan):
        raise UsageError("This plan names no world, so give one.")
    try:
        return named_world(name or "", options, Path(), trust, mentions_in(source))
    except (UsageError, Untrusted) as error:
        if isinstance(source, Plan):
            raise
        if isinstance(source, _BestPlan):
            raise FileError(f"{source.name}: error: {error}") from None
        checked = source.check(trust=isinstance(error, UsageError))
        raise (RuleErrors(source.name, checked.problems) if checked.problems else error) from None


def with_preferred(
    preferred: Mapping[str, Value], sources: Sequence[Source], world: Where, options: Options
) -> Options:
    """Add the options that a learner prefers, where the world has them and nobody says otherwise.

    A plan that names a world and has rules says which options those were written for.
    """
    if not preferred or isinstance(world, World):
        return options
    plans, given = [opened(source) for source in sources], dict(options or {})
    offered = world_for(plans, world, given, trust=False).options
    for key in (preferred.keys() & offered.keys()) - set(map(fold, given)):
        given[key] = preferred[key]
        for plan in reversed(plans):
            name, stated = stated_in(plan)
            written_for = offered[key] if name and any(mentions_in(plan)) else given[key]
            given[key] = {fold(k): value for k, value in stated.items()}.get(key, written_for)
    return given


def plan_for(source: Plan | PlanFile, world: World) -> Plan:
    """Read a plan as one for `world`, with an error for whatever does not fit it."""
    if isinstance(source, Plan):
        try:
            source = PlanFile("<plan>", plan_text(source, world.schema))
        except KeyError as error:
            raise UsageError(f"The plan uses {error}, which {world.title} does not have.") from None
    return source.read(world)[0]


@collector_paused()
def read_plans(
    sources: Sequence[Source], world: Where | None, options: Options, trust: Trust = False
) -> tuple[list[Plan], World]:
    """Give plans that all fit one world, and that world. A run's own comes with its opponent."""
    side = world.side if isinstance(world, World) and world.side == B else side_in(options)
    plans = [opened(source, side) for source in sources]
    built = world_for(plans, world, options, trust).suited_to(_mentions_in_all(plans))
    if len(plans) == 1 and not isinstance(world, str):
        built = _named_as_in(getattr(plans[0], "schema", None), built)
    if world is None and isinstance(plans[0], _BestPlan) and plans[0].opponent:
        is_replaced = fold(built.opponent_option) in map(fold, options or ())
        built = built if is_replaced else built.against(plan_for(plans[0].opponent, built))
    return [plan_for(plan, built) for plan in plans], built


def _named_as_in(schema: Schema | None, world: World) -> World:
    """Let an environment that has been given names since a run use the run's numbered ones."""
    if not (schema and world.name.startswith("gym:") and reads_alike(schema, world.schema)):
        return world
    numbered = copy(world)
    numbered.schema = replace(world.schema, sensors=schema.sensors, actions=schema.actions)
    return world if numbered.schema == world.schema else numbered


def reads_alike(old: Schema, new: Schema) -> bool:
    """Say whether a history's numbers mean the same by both. Only names may have been added."""
    if (len(old.sensors), len(old.actions)) != (len(new.sensors), len(new.actions)):
        return False
    pairs = zip((*old.sensors, *old.actions), (*new.sensors, *new.actions), strict=True)
    return all(was.kind == now.kind and _names(was) <= _names(now) for was, now in pairs)


def _names(identifier: Identifier) -> set[tuple[int, str]]:
    """Give each name of a sensor or an action, and of its values, with the place that it names."""
    values = identifier.values if isinstance(identifier, List | Tree) else ()
    aliases = identifier.aliases if isinstance(identifier, List) else ()
    own = {(-1, name) for name in (identifier.name, identifier.alias) if name}
    return {*own, *enumerate(values), *enumerate(aliases)}
