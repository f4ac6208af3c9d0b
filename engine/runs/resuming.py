"""Continuing a run."""

from pathlib import Path

from saga.engine.catalogue import Trust
from saga.engine.common.errors import UsageError
from saga.engine.jit import announcing
from saga.engine.learners.learner import Learning
from saga.engine.runs.file import RunFile, sole_writer
from saga.engine.runs.reader import Run
from saga.engine.runs.recorder import Watcher, record
from saga.engine.runs.rerun import Rerun
from saga.engine.runs.restoring import after_edits, revived
from saga.engine.runs.sessions import closed, with_goals
from saga.engine.runs.sources import Where
from saga.engine.worlds.world import World


class _Stopped(Exception):
    pass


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

    A world that is a user's code needs `trust`, or else to be given as `world`. A run that
    another user saved is first played again, unless `trust` is True.
    """
    file, watcher = RunFile(Path(path)), watcher or Watcher()
    with sole_writer(file.path):
        file.verify()
        run = Run(file)
        earlier, _ = file.read()
        status = with_goals(earlier, episodes, seconds)
        if episodes is not None and episodes < earlier.episodes:
            raise UsageError(
                f"{path} already has {earlier.episodes:,} episodes. Give the new total, not the "
                "number to add."
            )
        is_untested = file.setup().held_out and not status.held_out  # killed at the very end
        if status.finished and not is_untested:
            return run
        learning, world = revived(file, earlier.episodes, world, trust)
        if learning.episodes < earlier.episodes:
            try:
                learning = _replayed(run, world, watcher)
            except _Stopped:
                return run
        learning = after_edits(learning, file.setup(), world, file.edits())
        file.save_status(status)
        record(learning, file, status, watcher)
        return closed(file, world, traced)


def _replayed(run: Run, world: World, watcher: Watcher) -> Learning:
    """Work the learner's state out again, in place of one that cannot be trusted."""

    def on_progress(share: float) -> None:
        watcher.replaying(share)
        if watcher.wants_stop():
            raise _Stopped

    with announcing(watcher.compiling):
        rerun = Rerun(run, run.status.episodes, world, on_progress, trust=False)
    return rerun.finished()
