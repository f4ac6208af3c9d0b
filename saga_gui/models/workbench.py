"""Everything that a window holds, and the things to do that span its parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from saga.engine.errors import SagaError, UsageError
from saga.engine.export import export
from saga.engine.files import write_text
from saga.engine.rules.loading import stated_world
from saga.engine.rules.plan import Plan
from saga.engine.runs.file import is_run_file
from saga.engine.runs.reader import Run
from saga.engine.worlds import WORLDS
from saga.resources import examples
from saga_gui.models import jobs, library
from saga_gui.models.browser import Browser
from saga_gui.models.changes import Change, Signal
from saga_gui.models.document import Document, blank_text
from saga_gui.models.launch import Launch
from saga_gui.models.runner import Activity, Runner

FIRST_EXAMPLE = "clp1-half-right"
UNTITLED = "untitled.rules"


class Workbench:
    def __init__(self, runs_folder: Path) -> None:
        self.runs_folder = runs_folder
        self.changed: Signal[Change] = Signal()
        self.failed: Signal[str] = Signal()
        self.said: Signal[str] = Signal()  # news of something that went well
        self.revealed: Signal[tuple[int, int]] = Signal()  # a line and column to go to
        self.document, self.launch = Document(self.changed), Launch(self.changed)
        self.browser, self.runner = Browser(self.changed), Runner(self.changed, self.failed)
        self.runner.started.connect(self._follow)
        self.open_example(FIRST_EXAMPLE)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show the user a mistake that they can mend."""
        try:
            yield
        except SagaError as error:
            self.failed.emit(str(error))

    def poll(self) -> None:
        """Catch up with the worker and the run file. Call it several times a second."""
        with self.reporting():
            was_busy = self.runner.busy
            self.runner.poll()
            ended = was_busy and not self.runner.busy
            self.browser.refresh(force=ended)
            if ended:
                self.changed.emit(Change.LIBRARY)

    def open(self, path: Path) -> None:
        """Open a rule file or a run. A run brings its seed, if that costs the user no text."""
        if not is_run_file(path):
            self.document.open(path)
            self.launch.choose(from_editor=True)
            return
        self.browser.open(path)
        if self.document.disposable:
            self.adopt_setup()

    def open_example(self, name: str) -> None:
        self.document.start(f"{name}.rules", examples()[name])
        self.launch.choose(from_editor=True)

    def new_document(self) -> None:
        world = self.document.check().world
        name, options = (world.name, world.changed_options) if world else (next(iter(WORLDS)), {})
        self.document.start(UNTITLED, blank_text(name, options))

    def choose_world(self, name: str) -> None:
        """Name a world in the user's text or, if the text is ours, show one that suits it."""
        if self.document.disposable:
            suited = [each for each, text in examples().items() if stated_world(text)[0] == name]
            if suited:
                self.document.start(f"{suited[0]}.rules", examples()[suited[0]])
            else:
                self.document.start(UNTITLED, blank_text(name, {}))
        elif stated_world(self.document.text)[0] != name:
            self.document.set_world(name, {})

    def adopt_setup(self) -> None:
        """Put the open run's seed in the editor, and its settings in the toolbar."""
        run = self._run()
        text = next(iter(run.setup.seeds), blank_text(run.setup.world, run.setup.options))
        self.document.start("seed.rules", text)
        self.launch.adopt(run)

    def start_run(self) -> None:
        launch, seeds = self.launch, self._seeds()
        world, goal = self.document.world(), launch.goal()
        settings: dict[str, Any] = {
            "options": world.changed_options,
            "learner": launch.learner.name,
            "parameters": launch.parameters(),
            "seeds": seeds,
            "seed": launch.seed(),
            "out": library.next_run_path(self.runs_folder, world.name),
        }
        self.runner.submit(partial(jobs.start_run, world.name, goal, **settings))

    def continue_run(self) -> None:
        if self.runner.activity is Activity.PAUSED:
            self.runner.go_on()
        else:
            run = self._run()
            self.runner.submit(partial(jobs.continue_run, run.path, self.launch.further_goal(run)))
        self.browser.select(episode=None)

    def resimulate(self) -> None:
        """Work out the selected plan at exactly the selected episode."""
        run, plan = self._run(), self.browser.selection.plan
        job = partial(jobs.exact_plan, run.path, plan, self.browser.episode)
        self.runner.submit(job, partial(self.browser.show_exact, run, plan))

    def plan_text(self, format: str = "rules", folder: Path = Path()) -> str:
        """Write out the plan that is shown."""
        run, shown = self._run(), self.browser.shown
        if shown is None:
            raise UsageError("There is no plan at this episode. Move the slider to a later one.")
        return export(shown.plan, run.schema, format, folder=folder)

    def export_plan(self, path: Path, format: str) -> None:
        write_text(path, self.plan_text(format, path.parent))

    def send_to_editor(self) -> None:
        self.document.start(f"{self._run().path.stem}.rules", self.plan_text(), unsaved=True)
        self.launch.choose(from_editor=True)

    def save_run(self, path: Path) -> None:
        library.copy_run(self._run().path, path)
        self.changed.emit(Change.LIBRARY)

    def delete_run(self) -> None:
        library.delete_run(self._run().path)
        self.browser.open(None)
        self.changed.emit(Change.LIBRARY)

    def _run(self) -> Run:
        if self.browser.run is None:
            raise UsageError("No run is open. Press Run, or open one from the Runs panel.")
        return self.browser.run

    def _seeds(self) -> list[Plan]:
        checked = self.document.check()
        if not self.launch.choices.from_editor:
            return []
        if checked.plan is None:
            first = next(problem for problem in checked.problems if problem.severity == "error")
            self.revealed.emit((first.line, first.column))
            raise UsageError(
                f"{first.describe(self.document.name)}\n"
                "Mend the editor's text, or start from random rules."
            )
        return [checked.plan] if checked.plan.rules else []

    def _follow(self, path: Path) -> None:
        if not self.browser.is_open(path):
            with self.reporting():
                self.browser.open(path)
        self.changed.emit(Change.LIBRARY)
