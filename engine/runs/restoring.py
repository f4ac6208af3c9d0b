"""Bringing a run's learner back from its file, which may have come from anyone."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from saga.engine.catalogue import Trust, Untrusted, make_world, named_world
from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.settings import SettingError, settle
from saga.engine.common.versions import engine_version
from saga.engine.dice import check_seed
from saga.engine.history.description import Edit, Setup
from saga.engine.learners import find_learner
from saga.engine.learners.learner import Learning
from saga.engine.runs.file import RunFile
from saga.engine.runs.sessions import set_up, suited_world
from saga.engine.runs.sources import Where
from saga.engine.worlds.world import World


def revived(
    file: RunFile, episodes: int, given: Where | None, trust: Trust
) -> tuple[Learning, World]:
    """Bring a run's learner back, as it was at the last checkpoint at or before an episode.

    A checkpoint that another user saved counts only if `trust` is True.
    """
    check_engine(file)
    setup, world = file.setup(), None
    with suppress(SettingError):  # it has lost an option
        world = _world_of(file, setup, given, trust)
    if not world or (world.version, world.changed_options) != (setup.world_version, setup.options):
        raise departing(file, f"the world {setup.world} has changed since this run")
    world = suited_world(setup, world)
    saved_at, saved = file.checkpoint(episodes, trusted=trust is True) or (0, None)
    edits = [edit for edit in file.edits() if edit.episode < saved_at]
    try:
        _check_settings(setup)
        learning = set_up(setup.edited(edits), world)
        if saved:
            learning.restore(saved)
    except (UsageError, ValueError) as error:
        raise file.damaged(error) from None
    return learning, world


def check_engine(file: RunFile) -> None:
    if file.setup().engine_version != engine_version():
        raise departing(file, "another version of SAGA Workbench made this run")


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


def _world_of(file: RunFile, setup: Setup, given: Where | None, trust: Trust) -> World:
    if given is not None:
        if isinstance(given, World):
            return given.for_side(setup.sides[0])
        return make_world(given, setup.options)
    try:
        return named_world(setup.world, setup.options, Path(), trust)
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
