"""Starting a run, continuing one, and living part of one again."""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from saga.engine.dice import check_seed
from saga.engine.errors import FileError, UsageError
from saga.engine.jit import announcing, engine_version
from saga.engine.learners import DEFAULT_LEARNER, find_learner
from saga.engine.learners.learner import Learning
from saga.engine.pacing import Pace
from saga.engine.rules.loading import read_plan
from saga.engine.runs.description import Setup, Status
from saga.engine.runs.file import BeingWritten, RunFile, sole_writer
from saga.engine.runs.log import drain
from saga.engine.runs.reader import PlanState, RuleState, Run
from saga.engine.runs.recorder import Watcher, record
from saga.engine.settings import SettingError, Value, settle
from saga.engine.sources import Source, Where, seed_texts
from saga.engine.worlds import Trust, Untrusted, make_world, named_world
from saga.engine.worlds.world import World

MOST_EPISODES = 10**15


def learn(
    world: Where,
    *,
    options: Mapping[str, Value] | None = None,
    learner: str = DEFAULT_LEARNER,
    parameters: Mapping[str, Value] | None = None,
    seeds: Sequence[Source] = (),
    seed: int = 1,
    episodes: int | None = None,
    seconds: float | None = None,
    out: str | Path | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> Run:
    """Learn in a world, from random rules or from `seeds` (plans, or paths of rule files).

    The run goes to `out`, by default a new name in this folder. It ends at `episodes` or after
    `seconds`; with neither, at the learner's own length.
    """
    check_seed(seed)
    chosen = find_learner(learner)
    values = settle(chosen.parameters, parameters or {}, chosen.name, "parameter")
    status = _with_goals(Status(goal_episodes=chosen.default_episodes), episodes, seconds)
    texts, world = seed_texts(seeds, world, options)
    setup = Setup(
        world=world.name,
        options=world.changed_options,
        learner=chosen.name,
        parameters=values,
        seed=seed,
        seeds=texts,
        schema=world.schema.to_json(),
        has_wins=world.has_wins,
        top_payoff=world.top_payoff,
        cases=world.cases,
        engine_version=engine_version(),
        world_version=world.version,
    )
    learning = set_up(setup, world)
    with sole_writer(Path(out)) if out else _claim_new_path(world.name) as path:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give the run a file name, such as run.saga.")
        if path.exists() and not force:
            raise UsageError(f"{path} exists. Choose another name, or replace it with --force.")
        record(learning, RunFile.create(path, setup, status), status, watcher or Watcher())
    return Run(path)


def resume(
    path: str | Path,
    *,
    episodes: int | None = None,
    seconds: float | None = None,
    world: Where | None = None,
    trust: Trust = False,
    watcher: Watcher | None = None,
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
        if not status.finished:
            learning = _revived(file, earlier.episodes, world, trust)
            file.commit(status, {}, None)
            record(learning, file, status, watcher or Watcher())
    return Run(path)


def resimulate(
    run: Run,
    plan: int,
    episode: int,
    world: World | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
    trust: Trust = False,
) -> PlanState:
    """Give a plan exactly as it was after an episode, where the history is too thin to say."""
    if not (0 <= plan < run.plans and 0 <= episode <= run.status.episodes):
        raise UsageError(f"{run.path} has no plan {plan + 1} at episode {episode:,}.")
    learning, pace = _revived(run.file, episode, world, trust), Pace()
    with announcing(lambda: on_progress(0.0)):
        learning.compile()
    start = learning.episodes
    learning.advance(start)
    while learning.episodes < episode:
        drain(learning.nursery.log)
        with pace as batch:
            learning.advance(min(learning.episodes + batch, episode))
        on_progress((learning.episodes - start) / (episode - start))

    rules, held = learning.nursery.game.rules, learning.nursery.game.plans[plan]
    states = []
    for slot, head in enumerate(rules.heads[held.first :][: held.count], held.first):
        rule = run.annotated(run.decoder.rule_at(rules, slot), head.origin)
        rule = replace(rule, strength=float(head.strength))
        states.append(
            RuleState(rule, int(head.origin.identity), int(head.version), int(head.fires))
        )
    whole = run.as_plan([state.rule for state in states], held.ordered, held.messages)
    return PlanState(episode, whole, tuple(states))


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
    learner, seeds = (
        find_learner(setup.learner),
        [read_plan(text, world)[0] for text in setup.seeds],
    )
    return learner.start(world, seeds, setup.parameters, setup.seed)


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
        return given if isinstance(given, World) else make_world(given, setup.options)
    try:
        return named_world(setup.world, setup.options, Path(), trust)
    except Untrusted as error:
        raise Untrusted(f"{file.path}: error: {error}") from None


def _revived(file: RunFile, episodes: int, given: Where | None, trust: Trust) -> Learning:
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
    learning = set_up(setup, world)
    if saved := file.checkpoint(episodes):
        try:
            learning.restore(saved)
        except ValueError as error:
            raise file.damaged(error) from None
    return learning
