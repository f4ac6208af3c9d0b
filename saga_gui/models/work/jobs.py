"""What the runner can be asked to do. Bind all but the `line` with functools.partial.

The window sends a job only once the user has agreed to run its world.
"""

from pathlib import Path
from typing import Any

from saga.engine import Run, learn, resume
from saga.engine.runs.breakpoints import Breakpoint
from saga.engine.runs.editing import edit_run
from saga.engine.runs.reader import PlanState
from saga.engine.runs.rerun import resimulate
from saga_gui.models.evolve.launch import Goal
from saga_gui.models.work.questions import world_of
from saga_gui.models.work.worker import Line


def start_run(
    world: str, goal: Goal, breaks: list[Breakpoint], line: Line, **settings: Any
) -> None:
    line.watched = breaks
    learn(world, episodes=goal.episodes, seconds=goal.seconds, watcher=line, **settings)


def continue_run(path: Path, goal: Goal, breaks: list[Breakpoint], line: Line) -> None:
    line.watched = breaks
    # The user has agreed to the world's code. True would vouch for the saved state as well.
    resume(path, episodes=goal.episodes, seconds=goal.seconds, trust=lambda _: True, watcher=line)


def continue_edited(
    text: str, source: int, side: str, path: Path, goal: Goal, breaks: list[Breakpoint], line: Line
) -> None:
    edit_run(path, text, source, side)
    continue_run(path, goal, breaks, line)


def exact_plan(path: Path, side: str, plan: int, episode: int, line: Line) -> PlanState:
    run = Run(path, side)
    return resimulate(run, plan, episode, world_of(run), line.progressed)
