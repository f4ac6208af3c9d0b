"""Bringing a run's learner back from its file, which may have come from anyone."""

from collections.abc import Sequence
from pathlib import Path

from saga.engine.catalogue import Trust, Untrusted, make_world, named_world, parts
from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.settings import SettingError, settle
from saga.engine.dice import check_seed
from saga.engine.history.description import RESTART, Edit, Setup, Status
from saga.engine.history.events import OPERATORS
from saga.engine.learners import find_learner
from saga.engine.learners.learner import Learning
from saga.engine.runs.file import RunFile
from saga.engine.runs.reader import Run
from saga.engine.runs.sessions import run_version, set_up, suited_world
from saga.engine.runs.soundness import well_typed
from saga.engine.runs.sources import Where
from saga.engine.runs.staleness import is_world_of
from saga.engine.runs.whereabouts import bare_name
from saga.engine.worlds.teachers import GivenTeacher, taught_by
from saga.engine.worlds.user_files import digest
from saga.engine.worlds.world import World


def revived(
    file: RunFile, episodes: int, given: Where | None, trust: Trust
) -> tuple[Learning, World]:
    """Bring a run's learner back, as it was at the last checkpoint at or before an episode.

    A checkpoint that another user saved counts only if `trust` is True.
    """
    setup = file.setup()
    world = world_of(file, given, trust)
    if is_outdated(setup, world) or episodes < setup.restart.get("episodes", 0):
        raise departing(file, "another version of SAGA Workbench played this part of the run")
    if not is_world_of(setup, world) or world.changed_options != setup.options:
        raise world_changed(file)
    world = suited_world(setup, world)
    checkpoint = file.checkpoint(episodes, trusted=trust is True)
    saved_at, saved = checkpoint or (setup.restart.get("episodes", 0), None)
    edits = [edit for edit in file.edits() if edit.episode < saved_at]
    try:
        _check_settings(setup)
        learning = set_up(setup.edited(edits), world)
        if saved:
            learning.restore(saved)
        elif setup.restart:
            _count_from(learning, well_typed(Status(**setup.restart)), file)
    except (UsageError, OverflowError, TypeError, ValueError) as error:
        raise file.damaged(error) from None
    return learning, world


def is_outdated(setup: Setup, world: World) -> bool:
    """Say whether the code that began a run has changed."""
    return setup.engine_version != run_version(find_learner(setup.learner), world)


def _count_from(learning: Learning, status: Status, file: RunFile) -> None:
    """Let a learner that has not begun carry on the totals that another version left."""
    for side, workspace in zip(file.setup().sides, learning.workspaces, strict=True):
        own, counters = status.of_side(side), workspace.log.counters
        for name in "episodes", "trial_episodes", "moves", "wins", "whole_until", "refit_at":
            setattr(counters, name, getattr(own, name))
        counters.counts[:] = [own.events.get(operator.name, 0) for operator in OPERATORS]
        counters.now, counters.versions = own.episodes, Run(file, side).latest(RESTART)["events"]


def world_changed(file: RunFile) -> FileError:
    return departing(file, f"the world {bare_name(file.setup().world)} has changed since this run")


def departing(file: RunFile, cause: str) -> FileError:
    return FileError(
        f"{file.path}: {cause}, so it would not go on as it began. Its best plan can seed a new "
        "run: `saga export` it, and give that to `saga run --from`."
    )


def after_edits(learning: Learning, setup: Setup, world: World, edits: Sequence[Edit]) -> Learning:
    """Make the learner that goes on from those of a run's edits that were made just now."""
    for count, edit in enumerate(edits, 1):
        if edit.episode == learning.episodes:
            earlier, learning = learning, set_up(setup.edited(edits[:count]), world)
            learning.take_over(earlier, edit)
    return learning


def world_of(file: RunFile, given: Where | None, trust: Trust, teacher: object = None) -> World:
    """Build a run's world as it is today, with its teacher if it had one."""
    setup, world = file.setup(), _built(file, given, trust)
    if not setup.teacher or (world.teacher and teacher is None):
        return world
    name, version = setup.teacher
    folders = file.path.parent, Path(parts(world.name).path).parent, Path()
    path = next(
        (each / name for each in folders if version and digest(each / name) == version), None
    )
    if teacher is None and path and (trust(str(path)) if callable(trust) else trust):
        teacher = path
    # Most of a run comes after its lessons, and goes on without the teacher.
    world = taught_by(world, teacher or GivenTeacher(name, version, None))
    if world.teacher.version != version:
        raise departing(file, f"the teacher {name} has changed since this run")
    return world


def _built(file: RunFile, given: Where | None, trust: Trust) -> World:
    setup = file.setup()
    if isinstance(given, World):
        return given.for_side(setup.sides[0])
    try:
        if given is not None:
            return make_world(given, setup.options)
        return named_world(setup.world, setup.options, Path(), trust)
    except SettingError:  # it has lost an option
        raise world_changed(file) from None
    except Untrusted as error:
        raise Untrusted(f"{file.path}: error: {error}") from None


def _check_settings(setup: Setup) -> None:
    """Kernels count on every parameter lying in its range."""
    check_seed(setup.seed)
    learner = find_learner(setup.learner)
    for side in setup.sides:
        stored = setup.of_side(side).parameters
        if settle(learner.parameters, stored, learner.name, "parameter") != stored:
            raise ValueError("its parameters are not as they were written")
