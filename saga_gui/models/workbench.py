"""Everything that a window holds, and the things to do that span its parts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from saga.engine import Plan, Run, SagaError, UsageError, export_plan
from saga.engine.api import PlanState, Schema, parts, respelled
from saga_gui.models.changes import Change, Signal
from saga_gui.models.compare.comparison import Comparison
from saga_gui.models.compare.experiments import Experiments
from saga_gui.models.debug.faults import Faults
from saga_gui.models.debug.inspected import InspectedPlan
from saga_gui.models.debug.replayer import Replayer
from saga_gui.models.evolve.breakpoints import Breaks
from saga_gui.models.evolve.browser import Browser
from saga_gui.models.evolve.grouping import Grouping
from saga_gui.models.evolve.launch import Launch
from saga_gui.models.evolve.learning import Learning
from saga_gui.models.evolve.players import Players
from saga_gui.models.naming import as_shown, renumbered, style_of
from saga_gui.models.notices import Notices
from saga_gui.models.project.examples import needs_of
from saga_gui.models.project.exports import Exports
from saga_gui.models.project.file_scores import FileScores
from saga_gui.models.project.opening import Opener
from saga_gui.models.project.project import Project
from saga_gui.models.project.scores import Scores
from saga_gui.models.project.session import Session
from saga_gui.models.project.state import UserState
from saga_gui.models.project.trust import Trust
from saga_gui.models.project.world_watch import WorldWatch
from saga_gui.models.work import jobs
from saga_gui.models.work.output import Output
from saga_gui.models.work.queries import QueryQueue
from saga_gui.models.work.runner import Runner
from saga_gui.models.write.autosave import Autosave
from saga_gui.models.write.document import Document
from saga_gui.models.write.documents import Documents
from saga_gui.models.write.simulator import SimulatorCheck
from saga_gui.models.write.text_file import TextFile
from saga_gui.models.write.tuning import Tuning
from saga_gui.models.write.world_line import blank_text, with_world

START = "Start"  # the page that shows while there is nothing to work on


class Workbench:
    """`home` is the user's own folder: for what is remembered, and for work with no project."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.changed: Signal[Change] = Signal()
        self.failed: Signal[str] = Signal()
        self.said: Signal[str] = Signal()  # news of something that went well
        self.shown: Signal[str] = Signal()  # a panel or a workspace to bring forward
        self.revealed: Signal[tuple[int, int]] = Signal()  # a line and column of the front tab
        self.typed: Signal[str] = Signal()  # words to put in at the cursor there
        self.panel = self.workspace = START  # the last one brought forward, and where that is
        self.shown.connect(lambda name: setattr(self, "panel", name))
        changed, failed = self.changed, self.failed

        self.state, self.notices = UserState(home), Notices(changed)
        self.project, self.worlds = Project(changed, home), WorldWatch(changed)
        self.trust = Trust(changed, self.state, self.project, self.notices)
        self.output = Output(changed, self.project)
        # Each has a process of its own, so that neither checks nor questions wait for learning.
        self.runner = Runner(changed, failed, self.output.placed)
        self.checker = QueryQueue(changed, failed, self.output.placed)
        self.queries = QueryQueue(changed, failed, self.output.placed)
        self._compiler = QueryQueue(Signal(), Signal(), self.output.placed)
        self.documents = documents = Documents(
            changed, self.checker, self.trust.trusted, self.project, self.notices
        )
        self.browser, self.launch, self.breaks = Browser(changed), Launch(changed), Breaks(changed)
        self.players = Players(changed, documents, self.launch)
        self.inspected = InspectedPlan(self)
        self.replayer = Replayer(changed, self.said, self.browser, self.inspected)
        self.grouping = Grouping(changed, documents, self.browser, self.inspected)
        self.experiments = Experiments(changed, failed, self.queries, self.project, self.output)
        self.autosave = Autosave(home / "drafts", documents, self.notices, self.shown)
        self.learning, self.scores, self.exports = Learning(self), Scores(self), Exports(self)
        self.comparison, self.session, self.opener = Comparison(self), Session(self), Opener(self)
        self.faults, self.simulator = Faults(self), SimulatorCheck(self)
        self.tuning, self.file_scores = Tuning(self), FileScores(self)
        self.runner.noticed.connect(self.said.emit)
        changed.connect(self._hear)
        self.autosave.offer()

    @property
    def document(self) -> Document:
        """The editor's plan."""
        return self.documents.plan

    @property
    def slow_queue(self) -> QueryQueue | None:
        """A queue whose work has taken long enough to show."""
        return next((queue for queue in (self.queries, self.checker) if queue.doing), None)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show the user a mistake that they can mend."""
        try:
            yield
        except SagaError as error:
            self.failed.emit(str(error))

    def poll(self) -> None:
        """Catch up with the workers and the files. Call it several times a second."""
        workers = self.learning, self.checker, self.queries, self.experiments, self.output
        polled = *workers, self._compiler, self.browser, self.project, self.session
        chores: list[Callable[[], None]] = [each.poll for each in polled]
        chores += self.autosave.keep, partial(self.documents.watch, self.said), self.worlds.look
        for chore in chores:
            with self.reporting():
                chore()

    def stop(self) -> None:
        """Stop learning, or else an experiment, or else whatever is taking long."""
        if self.runner.busy:
            self.runner.stop()
        elif self.experiments.runner.busy:
            self.experiments.runner.stop()
        elif queue := self.slow_queue:
            queue.stop()

    def try_again(self) -> None:
        self.document.check(again=not self.document.is_checked)
        self.queries.retry()

    def close(self) -> None:
        workers = self._compiler, self.checker, self.queries, self.runner, self.experiments
        for part in (*workers, self.autosave, self.output):
            part.close()

    def warm_up(self) -> None:
        """Compile what a first score and a first run need, while the user is still reading."""
        self.runner.warm_up()
        self._compiler.request("Compiling", lambda _: self._compiler.close(), jobs.compile_ahead)

    def show(self, name: str) -> None:
        self.shown.emit(name)

    def reveal(self, file: TextFile, line: int, column: int = 1) -> None:
        self.documents.show(file)
        self.show("Editor")
        self.revealed.emit((line, column))

    def save(self, file: TextFile, path: Path) -> None:
        file.save(path)
        self.project.refresh()
        self.worlds.look(at_once=True)
        if not file.place.is_relative_to(self.project.folder):
            self.session.remember(path)

    def start_plan(self, name: str, plan: Plan, schema: Schema) -> Document:
        """Put a plan in a new tab of the editor, and turn to it. No open text is touched."""
        style = style_of(self.browser.run) if self.browser.run else None
        plan = renumbered(plan, "rule {}")  # in a file, a # would start a comment
        text = export_plan(respelled(plan, style), schema, folder=self.project.folder)
        document = self.documents.start(name, text, unsaved=True)
        self.browser.select(source="editor")
        return document

    def send_to_editor(self) -> None:
        run = self.require_run()
        self.start_plan(f"{run.path.stem}.rules", as_shown(run, self.require_shown()), run.schema)

    def adopt_setup(self) -> None:
        """Put the open run's seed in the editor, and take its settings for the next run."""
        run, folder = self.require_run(), self.project.folder
        world = parts(run.setup.world).written_in(folder)
        seeds = [with_world(text, world, run.setup.options) for text in run.setup.seeds[:1]]
        self.documents.start("seed.rules", next(iter(seeds), blank_text(world, run.setup.options)))
        self.launch.adopt(run)
        self.players.adopt(run)

    def require_plan(self) -> Document:
        if not self.documents.has_plan:
            raise UsageError("No rule file is open. Open one, or choose a world (Ctrl+Shift+W).")
        return self.document

    def require_run(self) -> Run:
        if self.browser.run is None:
            raise UsageError("No run is open. Press Run, or click one in the project's tree.")
        return self.browser.run

    def require_shown(self) -> PlanState:
        if self.browser.shown is None:
            raise UsageError("There is no plan at this episode. Move the slider to a later one.")
        return self.browser.shown

    def _hear(self, change: Change) -> None:
        run, document = self.browser.run, self.document
        if change & Change.DOCUMENT:
            self.browser.select(rules=())
            self.launch.suit(needs := needs_of(document.text))
            if needs:
                self.players.choose(None)
                self.said.emit(f"This example is for the learner {needs.learner}. Press Run (F5).")
        if change & Change.RUN:
            self.project.include(run.path if run else None)
        if change & Change.RUN and run:
            self.queries.forget(run.path)
            folder = Path(parts(run.setup.world).path or run.path).parent
            self.worlds.add(run.setup.world, [folder / name for name in run.setup.world_files])
        if change & Change.CHECK:
            self.worlds.add(document.world_name, document.checked.files)
        if change & (Change.WORLD | Change.TRUST) and self.documents.has_plan:
            document.check(again=True)
        if change & (Change.CHECK | Change.RUN | Change.TRUST):
            self.trust.look_at(run.setup.world if run else None, document.checked.untrusted)
