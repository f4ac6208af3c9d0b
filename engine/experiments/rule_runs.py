"""A learner's run as a job."""

import json
import threading
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from saga.engine.catalogue import parts, runs_code
from saga.engine.catalogue.recipes import WorldRecipe
from saga.engine.experiments.jobs import Figures, Job
from saga.engine.experiments.measures import Measure, learning_curves, totals
from saga.engine.history.description import Setup, Status
from saga.engine.runs.reader import Run
from saga.engine.runs.sessions import (
    describe_run,
    learn_in_memory,
    learn_into_file,
    set_up,
    suited_world,
)
from saga.engine.runs.sources import files_in
from saga.engine.runs.whereabouts import bare_name, renamed
from saga.engine.worlds.teachers import taught_by
from saga.engine.worlds.world import World

KEPT_WORLDS = 16
RUN_FILE = "run.saga"

_worlds: dict[str, World] = {}
# A Dask worker has threads, and a world written in Python keeps one state for all of them.
_python_world = threading.Lock()


@dataclass(frozen=True)
class RunJob(Job):
    """`learn`, without its checks and its file. The setup's own seed does not count."""

    setup: Setup
    goal: Status
    measures: tuple[Measure, ...]
    keeps_file: bool
    recipe: WorldRecipe
    teacher: object = None
    inputs: Sequence[Path] = ()

    def __call__(self, seed: int) -> Figures:
        setup, world = replace(self.setup, seed=seed), taught_by(self._world(), self.teacher)
        with nullcontext() if world.compiled else _python_world:
            if not self.keeps_file:
                return self._measured(learn_in_memory(setup, self.goal, world), world)
            with TemporaryDirectory() as folder:
                run = learn_into_file(setup, self.goal, world, Path(folder, RUN_FILE))
                return {**self._measured(run, world), RUN_FILE: run.path.read_bytes()}

    def _measured(self, run: Run, world: World) -> Figures:
        return {name: value for each in self.measures for name, value in each(run, world).items()}

    def _world(self) -> World:
        setup = self.setup
        key = json.dumps([self.recipe.key, setup.schema])
        with _python_world:
            if key not in _worlds:
                _worlds[key] = suited_world(setup, self.recipe.build())
                if len(_worlds) > KEPT_WORLDS:
                    del _worlds[next(iter(_worlds))]
            return _worlds[key]

    def description(self) -> Mapping[str, Any]:
        is_unnamed = self.recipe.maker and not parts(self.setup.world).path  # no file tells of it
        return ({"world": self.recipe.key} if is_unnamed else {}) | {
            "setup": asdict(renamed(replace(self.setup, seed=0), bare_name(self.setup.world))),
            "episodes": self.goal.goal_episodes,
            "seconds": self.goal.goal_seconds,
            **({"moves": self.goal.goal_moves} if self.goal.goal_moves else {}),
            "measures": self.measures,
            "keeps_file": self.keeps_file,
        }

    @property
    def modules(self) -> Sequence[str]:
        return ()  # the setup has the hashes of its learner and its world

    @property
    def may_hang(self) -> bool:
        name = self.setup.world
        return bool(self.recipe.maker) or runs_code(name) or name.startswith("gym:")

    def without_files(self) -> Job:
        return replace(self, recipe=self.recipe.without_files())


def recipe_for(setup: Setup, world: World) -> WorldRecipe:
    """The setup brings the opponent, and the options for which its seeds were written."""
    return replace(WorldRecipe.of(world.against(None)), options=setup.options)


class Runs:
    """Runs with the arguments of `learn`, but for the random seed.

    Each gives its `totals` and `learning_curves`, and then the figures of `measures`.
    """

    def __init__(
        self, world: Any, *, measures: Sequence[Measure] = (), keep: bool = False, **settings: Any
    ) -> None:
        self._world, self._settings = world, settings
        self._measures, self._keep = (totals, learning_curves, *measures), keep

    def checked(self) -> RunJob:
        setup, goal, world = describe_run(self._world, **self._settings)
        set_up(setup, world)  # a learner may refuse a world, or a mix of values
        teacher = world.teacher and (world.teacher.path or world.teacher.policy)
        plans = [*self._settings.get("seeds", ()), *self._settings.get("seeds_b", ())]
        inputs = [*world.files(), *files_in([*plans, self._settings.get("opponent")])]
        recipe = recipe_for(setup, world)
        return RunJob(setup, goal, self._measures, self._keep, recipe, teacher, inputs)
