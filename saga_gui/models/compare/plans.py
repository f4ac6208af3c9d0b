"""The plans that can be compared, by the names that they are offered under."""

from functools import lru_cache
from pathlib import Path

from saga.engine import Run, UsageError, load_plan
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.runs.file import is_run_file
from saga.engine.worlds.world import World
from saga_gui.models.project.folders import Stamp, stamp, stored_runs
from saga_gui.models.wording import plan_name
from saga_gui.models.workbench import Workbench

EDITOR, SEED, SHOWN = "The editor's rules", "The run's seed", "The plan that is shown"
MOST_RUNS = 20
Held = tuple[Plan, Schema]


class PlanChoices:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._kept: dict[str, Held] = {}
        self._chosen_files: list[Path] = []

    def names(self) -> list[str]:
        run = self._bench.browser.run
        own = [SEED] * bool(run and run.seed_rules) + [SHOWN] * bool(run)
        return [EDITOR, *own, *self._kept, *self._files()]

    def usual_pair(self) -> tuple[str, str]:
        names = self.names()
        return SEED if SEED in names else EDITOR, SHOWN if SHOWN in names else names[:2][-1]

    def add_file(self, path: Path) -> str:
        self._chosen_files.append(path)
        return next(title for title, each in self._files().items() if each == path)

    def keep_shown(self) -> str:
        browser = self._bench.browser
        assert browser.run
        which = f"{plan_name(browser.selection.plan)} at {browser.episode:,}"
        self._kept[name := f"{which} of {browser.run.path.stem}"] = self._held(SHOWN)
        return name

    def pair(self, first: str, second: str) -> tuple[Plan, Plan, Schema]:
        (before, schema), (after, other) = self._held(first), self._held(second)
        if _names(schema) != _names(other):
            raise UsageError("These two plans are for worlds with different sensors or actions.")
        return before, after, schema

    def _files(self) -> dict[str, Path]:
        """A file goes by its whole path if an earlier one has its name."""
        files: dict[str, Path] = {}
        for path in (*self._chosen_files, *stored_runs(self._bench.runs_folder)[:MOST_RUNS]):
            if files.setdefault(_title(path), path) != path:
                files[str(path)] = path
        return files

    def _held(self, name: str) -> Held:
        run, shown = self._bench.browser.run, self._bench.browser.shown
        if name == EDITOR:
            written = self._bench.inspected.written()
            return written.plan, written.schema
        if name == SEED and run:
            first = run.seeds[0]
            return run.as_plan(run.seed_rules, first.select == "first", first.messages), run.schema
        if name == SHOWN:
            if not (run and shown):
                raise UsageError("There is no plan at this episode.")
            return shown.plan, run.schema
        if name in self._kept:
            return self._kept[name]
        path = self._files()[name]
        if is_run_file(path):
            return _best_of(path, stamp(path))
        # A rule file is read for a world that is open, so that none of its code is run.
        world: World | None = run.described_world if run else self._bench.document.checked.world
        plan, world = load_plan(path, world)
        return plan, world.schema


def _title(path: Path) -> str:
    return f"Best plan of {path.stem}" if is_run_file(path) else path.name


def _names(schema: Schema) -> list[tuple[str, str]]:
    return [(each.name, each.kind) for each in (*schema.sensors, *schema.actions)]


@lru_cache(maxsize=2)
def _best_of(path: Path, stamp: Stamp) -> Held:
    run = Run(path)
    return run.best_plan(), run.schema
