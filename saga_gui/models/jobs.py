"""What the worker can be asked to do. Bind all but the `line` with functools.partial."""

from pathlib import Path
from typing import Any

from saga.engine import Run, learn, resume
from saga.engine.runs.reader import PlanState
from saga.engine.runs.rerun import resimulate
from saga_gui.models.launch import Goal
from saga_gui.models.worker import Line


def start_run(world: str, goal: Goal, line: Line, **settings: Any) -> None:
    learn(world, episodes=goal.episodes, seconds=goal.seconds, watcher=line, **settings)


def continue_run(path: Path, goal: Goal, line: Line) -> None:
    resume(path, episodes=goal.episodes, seconds=goal.seconds, watcher=line)


def exact_plan(path: Path, plan: int, episode: int, line: Line) -> PlanState:
    return resimulate(Run(path), plan, episode, on_progress=line.progressed)
