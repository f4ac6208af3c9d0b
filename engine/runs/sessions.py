"""Starting a run, and continuing one."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from saga.engine.dice import check_seed
from saga.engine.errors import FileError, UsageError
from saga.engine.learners import DEFAULT_LEARNER, find_learner
from saga.engine.learners.learner import Entrant, Learning
from saga.engine.play.seating import check_seating
from saga.engine.rules.grouping import with_others_locked
from saga.engine.rules.loading import read_plan
from saga.engine.rules.mixes import MIX_NOTE
from saga.engine.rules.plan import Plan
from saga.engine.runs.description import Edit, Setup, Status
from saga.engine.runs.file import BeingWritten, RunFile, sole_writer
from saga.engine.runs.holding_out import store_held_out
from saga.engine.runs.lineup import line_up
from saga.engine.runs.memory import MemoryFile
from saga.engine.runs.reader import Run
from saga.engine.runs.recorder import Watcher, record
from saga.engine.runs.stored_traces import store_traces
from saga.engine.settings import SettingError, Value
from saga.engine.sources import Source, Where, with_preferred
from saga.engine.versions import engine_version
from saga.engine.worlds import Trust, Untrusted, make_world, named_world
from saga.engine.worlds.tables.world import Table
from saga.engine.worlds.world import World

MOST_EPISODES = 10**15


def learn(
    world: Where,
    *,
    options: Mapping[str, Value] | None = None,
    learner: str = DEFAULT_LEARNER,
    parameters: Mapping[str, Value] | None = None,
    seeds: Sequence[Source] = (),
    seeds_b: Sequence[Source] = (),
    opponent: Source | None = None,
    seed: int = 1,
    episodes: int | None = None,
    seconds: float | None = None,
    out: str | Path | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
    traced: bool = True,
) -> Run:
    """Learn in a world, from nothing or from `seeds` (plans, or paths of rule files).

    The run goes to `out`, by default a new name in this folder. It ends at `episodes` or after
    `seconds`; with neither, at the learner's own length. If `traced`, a few episodes of its best
    plans are then played, and kept in the file.

    In a world of two, both sides learn, B from `seeds_b`; a parameter named as `b.plans` is one
    side's alone. Or `opponent` is a plan, "built-in", or a strategy that the world names.
    """
    setup, status, world = describe_run(
        world,
        options=options,
        learner=learner,
        parameters=parameters,
        seeds=seeds,
        seeds_b=seeds_b,
        opponent=opponent,
        seed=seed,
        episodes=episodes,
        seconds=seconds,
    )
    return learn_into_file(setup, status, world, out, force, watcher, traced)


def describe_run(
    world: Where,
    *,
    options: Mapping[str, Value] | None = None,
    learner: str = DEFAULT_LEARNER,
    parameters: Mapping[str, Value] | None = None,
    seeds: Sequence[Source] = (),
    seeds_b: Sequence[Source] = (),
    opponent: Source | None = None,
    seed: int = 1,
    episodes: int | None = None,
    seconds: float | None = None,
) -> tuple[Setup, Status, World]:
    """Check the settings of `learn`, and give all that decides its run."""
    check_seed(seed)
    chosen = find_learner(learner)
    options = with_preferred(chosen.world_options, seeds, world, options)
    status = _with_goals(Status(goal_episodes=chosen.default_episodes), episodes, seconds)
    sides, world = line_up(world, options, chosen, parameters or {}, seeds, seeds_b, opponent)
    setup = Setup(
        world=world.name,
        learner=chosen.name,
        seed=seed,
        schema=world.schema.to_json(),
        has_wins=world.has_wins,
        cases=world.cases,
        engine_version=engine_version(),
        world_version=world.version,
        held_out=world.held_out,
        notes=[*world.notes, *[MIX_NOTE] * chosen.plays_a_mix],
        seats=world.seats,
        **sides,
    )
    return setup, status, world


def learn_into_file(
    setup: Setup,
    status: Status,
    world: World,
    out: str | Path | None,
    force: bool = False,
    watcher: Watcher | None = None,
    traced: bool = True,
) -> Run:
    learning = set_up(setup, world)
    with sole_writer(Path(out)) if out else _claim_new_path(world.name) as path:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give the run a file name, such as run.saga.")
        if path.exists() and not force:
            raise UsageError(f"{path} exists. Choose another name, or replace it with --force.")
        file = RunFile.create(path, setup, status)
        record(learning, file, status, watcher or Watcher())
        return _closed(file, world, traced)


def learn_in_memory(setup: Setup, status: Status, world: World) -> Run:
    """Make the same run as `learn_into_file`, without a file or stored traces."""
    file = MemoryFile(setup, status)
    record(set_up(setup, world), file, status, Watcher())
    return _closed(file, world, traced=False)


def resume(
    path: str | Path,
    *,
    episodes: int | None = None,
    seconds: float | None = None,
    world: Where | None = None,
    trust: Trust = False,
    watcher: Watcher | None = None,
    traced: bool = True,
) -> Run:
    """Continue a run to the end that it was given, or to a new total of episodes or seconds.

    A world that is a user's code needs `trust`, or else to be given as `world`.
    """
    file = RunFile(Path(path))
    with sole_writer(file.path):
        file.verify()
        earlier, _ = file.read()
        status = _with_goals(earlier, episodes, seconds)
        if episodes is not None and episodes < earlier.episodes:
            raise UsageError(
                f"{path} already has {earlier.episodes:,} episodes. Give the new total, not the "
                "number to add."
            )
        is_untested = file.setup().held_out and not status.held_out  # killed at the very end
        if status.finished and not is_untested:
            return Run(path)
        learning, world = revived(file, earlier.episodes, world, trust)
        learning = after_edits(learning, file.setup(), world, file.edits())
        file.commit(status, {}, None)
        record(learning, file, status, watcher or Watcher())
        return _closed(file, world, traced)


def _closed(file: RunFile, world: World, traced: bool) -> Run:
    run = Run(file)
    if isinstance(world, Table):
        store_held_out(run, world)
    if traced:
        store_traces(run, world)
    return run


def new_run_path(folder: Path, world: str) -> Path:
    """Give a name in `folder` that no file has yet."""
    return next(_unused_paths(folder, world))


def _unused_paths(folder: Path, world: str) -> Iterator[Path]:
    stem = re.sub(r"[^\w-]+", "-", Path(world).name.replace(".py", ""))
    paths = (folder / f"{stem}-run{number}.saga" for number in itertools.count(1))
    return (path for path in paths if not path.exists())


@contextmanager
def _claim_new_path(world: str) -> Iterator[Path]:
    """Lock a new name in this folder. Runs that start together each get their own."""
    for path in _unused_paths(Path(), world):
        with suppress(BeingWritten), sole_writer(path):
            if not path.exists():
                yield path
                return


def set_up(setup: Setup, world: World) -> Learning:
    """Make a learner that has not yet begun."""
    learner = find_learner(setup.learner)
    fixed = read_plan(setup.opponent, world)[0] if setup.opponent else None

    def entrant(side: str) -> Entrant:
        own, played = setup.of_side(side), world.for_side(side).against(fixed)
        seeds = with_others_locked([read_plan(text, played)[0] for text in own.seeds], world.schema)
        return Entrant(
            played if learner.refits else played.without_held_out(), seeds, own.parameters
        )

    first, *second = map(entrant, setup.sides)
    if second and learner.co_evolve:
        check_seating(world, *(next(iter(each.seeds), Plan()) for each in (first, *second)))
        learning = learner.co_evolve(first, second[0], setup.seed)
    else:
        learning = learner.start(*first, setup.seed)
    learning.may_fail = not world.compiled
    return learning


def after_edits(learning: Learning, setup: Setup, world: World, edits: Sequence[Edit]) -> Learning:
    """Make the learner that goes on from those of a run's edits that were made just now."""
    for count, edit in enumerate(edits, 1):
        if edit.episode == learning.episodes:
            earlier, learning = learning, set_up(setup.edited(edits[:count]), world)
            learning.take_over(earlier, edit)
    return learning


def _with_goals(status: Status, episodes: int | None, seconds: float | None) -> Status:
    if episodes is not None and not 1 <= episodes <= MOST_EPISODES:
        raise UsageError(f"episodes must be from 1 to {MOST_EPISODES:,}, not {episodes}.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise UsageError(f"seconds must be a number above 0, not {seconds}.")
    if episodes is None and seconds is None:
        return status
    return replace(status, goal_episodes=episodes, goal_seconds=seconds)


def _world_of(file: RunFile, setup: Setup, given: Where | None, trust: Trust) -> World:
    if given is not None:
        if isinstance(given, World):
            return given.for_side(setup.sides[0])
        return make_world(given, setup.options)
    try:
        return named_world(setup.world, setup.options, Path(), trust)
    except Untrusted as error:
        raise Untrusted(f"{file.path}: error: {error}") from None


def suited_world(setup: Setup, world: World) -> World:
    """Give a world, built again from its name and options, as the run's seeds mean it."""
    for text in setup.seeds:
        world = read_plan(text, world)[1]
    return world


def revived(
    file: RunFile, episodes: int, given: Where | None, trust: Trust
) -> tuple[Learning, World]:
    """Bring a run's learner back, as it was at the last checkpoint at or before an episode."""
    setup, changed, world = file.setup(), None, None
    if setup.engine_version != engine_version():
        changed = "another version of SAGA Workbench made this run"
    else:
        with suppress(SettingError):  # it has lost an option
            world = _world_of(file, setup, given, trust)
        then = setup.world_version, setup.options
        if not world or (world.version, world.changed_options) != then:
            changed = f"the world {setup.world} has changed since this run"
    if changed or world is None:
        raise FileError(
            f"{file.path}: {changed}, so it would not go on as it began. Its best plan can seed "
            "a new run: `saga export` it, and give that to `saga run --from`."
        )
    world = suited_world(setup, world)
    saved_at, saved = file.checkpoint(episodes) or (0, None)
    edits = [edit for edit in file.edits() if edit.episode < saved_at]
    learning = set_up(setup.edited(edits), world)
    if saved:
        try:
            learning.restore(saved)
        except ValueError as error:
            raise file.damaged(error) from None
    return learning, world
