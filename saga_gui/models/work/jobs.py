"""What the runner can be asked to do. Bind all but the `line` with functools.partial.

The window sends a job only once the user has agreed to run its world.
"""

from importlib.resources import as_file, files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from saga.engine import Run, learn, load_plan, resume
from saga.engine.analysis.episodes import play_cases
from saga.engine.analysis.survey import survey
from saga.engine.api import Breakpoint, PlanState, edit_run, resimulate
from saga.resources import EXAMPLE_WORLDS
from saga_gui.models.evolve.launch import Goal
from saga_gui.models.work.questions import world_of
from saga_gui.models.work.worker import Line

WARMING_EPISODES = 300


def start_run(
    world: str, goal: Goal, breaks: list[Breakpoint], line: Line, **settings: Any
) -> None:
    line.watched = breaks
    learn(world, watcher=line, **goal.given, **settings)


def continue_run(path: Path, goal: Goal, breaks: list[Breakpoint], line: Line) -> None:
    line.watched = breaks
    # The user has agreed to the world's code. True would vouch for the saved state as well.
    resume(path, trust=lambda _: True, watcher=line, **goal.given)


def continue_edited(
    text: str, source: int, side: str, path: Path, goal: Goal, breaks: list[Breakpoint], line: Line
) -> None:
    edit_run(path, text, source, side)
    continue_run(path, goal, breaks, line)


def exact_plan(path: Path, side: str, plan: int, episode: int, line: Line) -> PlanState:
    run = Run(path, side)
    return resimulate(run, plan, episode, world_of(run), line.progressed)


def compile_ahead(line: Line) -> None:
    """Play a little in a small world. What that compiles serves every world, in every process."""
    with (
        as_file(files("saga.resources") / "worlds" / f"{EXAMPLE_WORLDS[0]}.rules") as path,
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        plan, world = load_plan(path, trust=True)
        survey(plan, world, 1)
        learn(world, seeds=[plan], episodes=WARMING_EPISODES, out=Path(folder, "run"), traced=False)
        play_cases(plan, world, 1)
