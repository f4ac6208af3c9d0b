"""Continuing a run."""

from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from saga.engine.catalogue import Trust, parts, runs_code
from saga.engine.common.errors import UsageError
from saga.engine.common.settings import SettingError, Value, settle
from saga.engine.history.description import RESTART, Attachment, Setup, Status
from saga.engine.jit import announcing
from saga.engine.learners import find_learner
from saga.engine.learners.learner import Learner, Learning
from saga.engine.runs.editing import edit_of
from saga.engine.runs.file import RunFile
from saga.engine.runs.locks import sole_writer
from saga.engine.runs.privacy import withheld
from saga.engine.runs.progress import or_progress
from saga.engine.runs.reader import Run
from saga.engine.runs.recorder import Watcher, record
from saga.engine.runs.rerun import Rerun
from saga.engine.runs.restoring import after_edits, is_outdated, revived, world_changed, world_of
from saga.engine.runs.sessions import closed, run_version, set_up, spread, suited_world, with_goals
from saga.engine.runs.sources import Where, reads_alike
from saga.engine.runs.staleness import digests_of, is_world_of
from saga.engine.worlds.world import World

UPGRADED = (
    "Another version of SAGA Workbench began this run, so it cannot go on exactly as it would "
    "have. It goes on from its best plan, and keeps its history."
)


class _Stopped(Exception):
    pass


def resume(
    path: str | Path,
    *,
    episodes: int | None = None,
    seconds: float | None = None,
    moves: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    teacher: object = None,
    world: Where | None = None,
    trust: Trust = False,
    watcher: Watcher | None = None,
    traced: bool = True,
) -> Run:
    """Continue a run to the end that it was given, or to a new total of episodes, seconds or moves.

    A world that is a user's code needs `trust`, or else to be given as `world`. A run that
    another user saved is first played again, unless `trust` is True. One that another version
    began goes on from its best plan. A `teacher` that is not beside the run must be given again.
    """
    file = RunFile(Path(path))
    with sole_writer(file.path), or_progress(watcher) as watcher:
        file.verify()
        run = Run(file)
        earlier = file.status()
        status = with_goals(earlier, episodes, seconds, moves)
        if episodes is not None and episodes < earlier.episodes:
            raise UsageError(
                f"{path} already has {earlier.episodes:,} episodes. Give the new total, not the "
                "number to add."
            )
        is_untested = file.setup().held_out and not status.held_out  # killed at the very end
        if status.finished and not is_untested:
            return run
        world = world_of(file, world, trust, teacher)
        if is_outdated(file.setup(), world):
            status = _restart(run, world, status)
            watcher.upgraded(UPGRADED)
            run = Run(file)
        learning, world = revived(file, earlier.episodes, world, trust)
        if learning.episodes < earlier.episodes:
            try:
                learning = _replayed(run, world, watcher, trust)
            except _Stopped:
                return run
        file.private_schema = None if run.setup.held_out is None else world.schema
        learning = after_edits(learning, file.setup(), world, file.edits())
        file.save_status(status)
        with spread(learning, world, jobs, scheduler):
            record(learning, file, status, watcher)
        return closed(file, world, traced)


def _restart(run: Run, world: World, status: Status) -> Status:
    """Make a run's best plans the seeds of today's learner. The file changes only if that works."""
    file, setup = run.file, run.file.setup()
    learner, world = find_learner(setup.learner), suited_world(setup, world)
    # Runs made before format 3 hashed several files otherwise, so an edit to those cannot be told.
    can_tell = setup.hashes_imports or len(world.files()) == 1
    is_users = parts(setup.world).path or runs_code(setup.world)
    is_edited = is_users and can_tell and not is_world_of(setup, world)
    schema = withheld(world.schema, like=run.schema)
    if is_edited or not reads_alike(run.schema, schema):
        raise world_changed(file)
    sides, status = list(map(run.of_side, run.sides)), replace(status, audit={})
    edits = [
        edit_of(own, own.best_plan())
        for own in sides
        if status.episodes and status.episodes not in (edit.episode for edit in own.edits)
    ]
    b = {**setup.b, "parameters": _carried_over(learner, sides[-1].setup)} if setup.b else {}
    setup = replace(
        setup,
        options=world.changed_options,
        parameters=_carried_over(learner, setup),
        schema=schema.to_json(),
        engine_version=run_version(learner, world),
        world_version=world.version,
        world_files=digests_of(world),
        hashes_imports=True,
        b=b,
        restart=asdict(status),
    )
    set_up(setup.edited([*file.edits(), *edits]), world)
    marks = [Attachment(RESTART, status.episodes, {"events": len(o.events)}, o.side) for o in sides]
    file.restart(setup, edits, status, marks)
    return status


def _carried_over(learner: Learner, setup: Setup) -> dict[str, Value]:
    """Keep each parameter that the learner still takes."""
    kept = {}
    for setting in learner.parameters:
        with suppress(KeyError, SettingError):
            kept[setting.name] = setting.read(setup.parameters[setting.name])
    return settle(learner.parameters, kept, learner.name, "parameter")


def _replayed(run: Run, world: World, watcher: Watcher, trust: Trust) -> Learning:
    """Work the learner's state out again, if the file lacks it or it cannot be trusted."""

    def on_progress(share: float) -> None:
        watcher.replaying(share)
        if watcher.wants_stop():
            raise _Stopped

    with announcing(watcher.compiling):
        rerun = Rerun(run, run.status.episodes, world, on_progress, trust)
    return rerun.finished()
