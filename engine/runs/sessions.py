"""Starting a run, and closing it."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

from saga.engine.catalogue.tables.world import Table
from saga.engine.common.errors import UsageError
from saga.engine.common.files import refuse_overwriting
from saga.engine.common.settings import Value
from saga.engine.common.versions import module_version
from saga.engine.dice import check_seed
from saga.engine.history.description import Setup, Status
from saga.engine.learners import DEFAULT_LEARNER, find_learner
from saga.engine.learners.learner import Entrant, Learner, Learning
from saga.engine.play.by_hand import careful_player
from saga.engine.play.seating import check_seating
from saga.engine.rules.grouping import with_others_locked
from saga.engine.rules.loading import read_plan
from saga.engine.rules.mixes import MIX_NOTE
from saga.engine.rules.plan import Plan
from saga.engine.runs.file import RunFile
from saga.engine.runs.header import is_run_file
from saga.engine.runs.holding_out import store_held_out, store_score
from saga.engine.runs.lineup import line_up
from saga.engine.runs.locks import BeingWritten, sole_writer
from saga.engine.runs.memory import MemoryFile
from saga.engine.runs.progress import or_progress
from saga.engine.runs.reader import Run
from saga.engine.runs.recorder import Watcher, record
from saga.engine.runs.sources import Source, Where, files_in, with_preferred
from saga.engine.runs.staleness import digests_of
from saga.engine.runs.stored_traces import store_traces
from saga.engine.runs.summary import store_summary
from saga.engine.workers.pools import pool_at
from saga.engine.worlds.teachers import taught_by
from saga.engine.worlds.vetting import EPISODES, MOST_MOVES, note_files_of_reset, vet
from saga.engine.worlds.world import World

MOST_EPISODES = 10**15
VETTING_SHARE, VETTED_EPISODES = 10, 3  # it takes a tenth of the moves at most; and about so many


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
    moves: int | None = None,
    teacher: object = None,
    only_params: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | Path | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
    traced: bool = True,
) -> Run:
    """Learn in a world, from nothing or from `seeds` (plans, or paths of rule files).

    The run goes to `out`, by default a new name in this folder. It ends at the first of
    `episodes`, `seconds` and `moves`; with none, at the learner's own length. If `traced`, a few
    episodes of its best plans are then played, and kept in the file.

    `teacher` is a policy to imitate first: a Python file, a function or a Policy. `only_params`
    tunes the seed's params and nothing else. `jobs` processes, or the Dask cluster at `scheduler`,
    play the episodes of a world in Python, with the same result.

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
        moves=moves,
        teacher=teacher,
        only_params=only_params,
    )
    refuse_overwriting(out, files_in([*seeds, *seeds_b, opponent]))
    return learn_into_file(setup, status, world, out, force, watcher, traced, jobs, scheduler)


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
    moves: int | None = None,
    teacher: object = None,
    only_params: bool = False,
) -> tuple[Setup, Status, World]:
    """Check the settings of `learn`, and give all that decides its run."""
    check_seed(seed)
    if any(isinstance(each, Source | int) for each in (seeds, seeds_b)):
        raise UsageError('Give seeds as a list, such as ["plan.rules"]. The random one is seed=.')
    chosen = find_learner(learner)
    options = with_preferred(chosen.world_options, seeds, world, options)
    status = with_goals(Status(goal_episodes=chosen.default_episodes), episodes, seconds, moves)
    if (teacher is not None or only_params) and chosen.name != DEFAULT_LEARNER:
        raise UsageError(f"Only {DEFAULT_LEARNER} takes a teacher, or tunes only params.")
    parameters = {**(parameters or {}), "only_params": True} if only_params else parameters
    sides, world = line_up(world, options, chosen, parameters or {}, seeds, seeds_b, opponent)
    world = taught_by(world, teacher)
    if sides.get("b") and (world.teacher or sides["parameters"].get("only_params")):
        raise UsageError("To learn from a teacher or tune only params, give a fixed --opponent.")
    note_files_of_reset(world)
    setup = Setup(
        world=world.name,
        learner=chosen.name,
        seed=int(seed),
        schema=world.schema.to_json(),
        has_wins=world.has_wins,
        cases=world.cases,
        engine_version=run_version(chosen, world),
        world_version=world.version,
        world_files=digests_of(world),
        hashes_imports=True,
        held_out=world.held_out,
        notes=[*world.notes, *[MIX_NOTE] * chosen.plays_a_mix],
        seats=world.seats,
        teacher=list(world.teacher[:2]) if world.teacher else [],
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
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    setup, status, world = vetted(setup, status, world)
    learning = set_up(setup, world)
    claim = sole_writer(Path(out)) if out else _claim_new_path(world.name)
    with spread(learning, world, jobs, scheduler), claim as path:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give the run a file name, such as run.saga.")
        if path.is_file() and path.stat().st_size and not is_run_file(path):
            raise UsageError(f"{path} is not a run, so no run replaces it. Choose another name.")
        refuse_overwriting(path, world.files())
        if path.exists() and not force:
            raise UsageError(f"{path} exists. Choose another name, or replace it with --force.")
        file = RunFile.create(path, setup, status)
        with or_progress(watcher) as watcher:
            record(learning, file, status, watcher)
        return closed(file, world, traced)


def learn_in_memory(setup: Setup, status: Status, world: World) -> Run:
    """Make the same run as `learn_into_file`, without a file or stored traces."""
    setup, status, world = vetted(setup, status, world)
    file = MemoryFile(setup, status)
    record(set_up(setup, world), file, status, Watcher())
    return closed(file, world, traced=False)


@contextmanager
def spread(
    learning: Learning, world: World, jobs: int | None, scheduler: str | None
) -> Iterator[None]:
    """Let workers play a Python world's episodes. A compiled world is quicker without them."""
    if jobs in (None, 1) and not scheduler:
        yield
        return
    with pool_at(jobs, scheduler) as pool:
        if not world.compiled:
            learning.spread(pool)
        yield


def vetted(setup: Setup, status: Status, world: World) -> tuple[Setup, Status, World]:
    """Add what a world's first episodes show. It may hang, so a sweep's workers do this."""
    texts = [setup.of_side(side).seeds for side in setup.sides]
    texts += [[setup.opponent]] if setup.opponent else []
    sides = ([read_plan(text, world)[0] for text in own] for own in texts)
    most_moves = status.goal_moves // VETTING_SHARE if status.goal_moves else MOST_MOVES
    found = vet(world, most_moves, careful_player(world.for_side(setup.sides[0]), *sides))
    status = replace(status, other_moves=found.moves + found.moves // VETTED_EPISODES)
    notes, files = [*setup.notes, *found.notes], digests_of(world)
    setup = replace(setup, cases=found.cases, notes=notes, world_files=files)
    return setup, status, _with_cases(setup, world)


def _with_cases(setup: Setup, world: World) -> World:
    if setup.cases == 1 and not (world.compiled or world.cases):
        world = copy(world)
        world.cases = 1
    return world


def closed(file: RunFile, world: World, traced: bool) -> Run:
    """Add what a run holds once learning has stopped, and read it."""
    run = Run(file)
    if isinstance(world, Table):
        store_held_out(run, world)
    # A trace is a step of the world too, so it must begin within the run's moves.
    is_spent = run.status.moves + run.status.other_moves * 3 // 4 > (
        run.status.goal_moves or math.inf
    )
    if traced and (world.compiled or not is_spent):
        store_score(run, world)
        store_traces(run, world)
    _note_if_alike(run, world)
    if file.on_disk:
        store_summary(run)
    return run


def _note_if_alike(run: Run, world: World) -> None:
    """Other processes may have played the audit, so it is enough that none of ours differed."""
    audit = run.status.audit
    count = min(int(audit.get("episodes", 0)), EPISODES + 1)
    if count > 1 and not (world.cases or run.rival) and world.played_alike(count):
        run.file.save_status(replace(run.status, audit={**audit, "alike": 1}))
        run.refresh()


def run_version(learner: Learner, world: World) -> str:
    """Hash the part of the engine that decides a run: what its learner and its world reach."""
    starts = (getattr(each, "func", each) for each in (learner.start, learner.co_evolve) if each)
    return module_version(*(each.__module__ for each in (*starts, *type(world).__mro__)))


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


def with_goals(
    status: Status, episodes: int | None, seconds: float | None, moves: int | None = None
) -> Status:
    for name, count in ("episodes", episodes), ("moves", moves):
        if count is not None and not (1 <= count <= MOST_EPISODES and count % 1 == 0):
            raise UsageError(f"{name} must be from 1 to {MOST_EPISODES:,} and whole, not {count}.")
    if seconds is not None and not 0 < seconds < math.inf:
        raise UsageError(f"seconds must be a number above 0, not {seconds}.")
    if episodes is None and seconds is None and moves is None:
        return status
    # The file takes only Python's own numbers, and a caller may write 1e6 or use NumPy's.
    return replace(
        status,
        goal_episodes=episodes and int(episodes),
        goal_seconds=seconds and float(seconds),
        goal_moves=moves and int(moves),
    )


def suited_world(setup: Setup, world: World) -> World:
    """Give a world, built again from its name and options, as the run's seeds mean it."""
    world = _with_cases(setup, world)
    for text in setup.seeds:
        world = read_plan(text, world)[1]
    return world
