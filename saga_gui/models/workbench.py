"""Everything that a window holds, and the things to do that span its parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from saga.engine.catalogue import WORLDS, parts
from saga.engine.common.errors import FileError, SagaError, UsageError
from saga.engine.common.sides import SIDE, A
from saga.engine.experiments.results import Cell
from saga.engine.export import export
from saga.engine.rules.plan import Plan
from saga.engine.runs.breakpoints import Breakpoint
from saga.engine.runs.file import RunFile, delete_run, is_run_file
from saga.engine.runs.reader import PlanState, Run
from saga.engine.runs.sources import LEARNER
from saga.resources import examples
from saga_gui.models.changes import Change, Signal
from saga_gui.models.compare import experiment_jobs
from saga_gui.models.compare.experiment_form import Kind, Request
from saga_gui.models.compare.experiments import Experiments
from saga_gui.models.compare.outcomes import world_of
from saga_gui.models.debug.inspected import InspectedPlan
from saga_gui.models.debug.replayer import Replayer
from saga_gui.models.evolve.breakpoints import Breaks
from saga_gui.models.evolve.browser import Browser
from saga_gui.models.evolve.grouping import Grouping
from saga_gui.models.evolve.launch import Goal, Launch
from saga_gui.models.evolve.players import Chosen, Players
from saga_gui.models.notices import Notices
from saga_gui.models.project import folders
from saga_gui.models.project.examples import FIRST_EXAMPLE, example_for, needs_of
from saga_gui.models.project.trust import Trust
from saga_gui.models.work import jobs
from saga_gui.models.work.queries import QueryQueue
from saga_gui.models.work.questions import Outgoing, exported, labelled, opened
from saga_gui.models.work.runner import Activity, Runner
from saga_gui.models.write.autosave import Drafts, FileWatch
from saga_gui.models.write.document import SHORT, Document
from saga_gui.models.write.world_line import blank_text, stated

UNTITLED = "untitled.rules"
CATCH_UP_SECONDS = 0.02  # spent waiting for a run's last save, so that its end shows at once


class Workbench:
    def __init__(self, runs_folder: Path) -> None:
        self.runs_folder = runs_folder
        self.changed: Signal[Change] = Signal()
        self.failed: Signal[str] = Signal()
        self.said: Signal[str] = Signal()  # news of something that went well
        self.revealed: Signal[tuple[int, int]] = Signal()  # a line and column to go to
        changed, trusted = self.changed, set[str]()
        # Each has a process of its own, so that neither checks nor questions wait for learning.
        self.runner = Runner(changed, self.failed)
        self.checker, self.queries = (
            QueryQueue(changed, self.failed),
            QueryQueue(changed, self.failed),
        )
        self.document, self.browser = Document(changed, self.checker, trusted), Browser(changed)
        self.launch, self.breaks, self.notices = Launch(changed), Breaks(changed), Notices(changed)
        self.players = Players(changed, self.document, self.launch)
        self.inspected = InspectedPlan(
            changed, self.document, self.browser, self.queries, trusted, self.players
        )
        self.replayer = Replayer(changed, self.said, self.browser, self.inspected)
        self.grouping = Grouping(
            changed, self.revealed, self.document, self.browser, self.inspected
        )
        self.trust = Trust(changed, trusted, self.document, self.browser, self.notices)
        self.drafts = Drafts(runs_folder.with_name("drafts"), self.document, self.notices)
        self.file_watch = FileWatch(self.document, self.notices, changed, self.said)
        self.experiments = Experiments(
            changed, self.failed, self.queries, runs_folder.with_name("experiments")
        )
        self.runner.started.connect(self._follow)
        self.runner.halted.connect(self._show_halt)
        changed.connect(self._hear)
        self.open_example(FIRST_EXAMPLE)
        self.drafts.offer()

    @property
    def slow_queue(self) -> QueryQueue | None:
        """A queue whose work has taken long enough to show."""
        return next((queries for queries in (self.queries, self.checker) if queries.doing), None)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show the user a mistake that they can mend."""
        try:
            yield
        except SagaError as error:
            self.failed.emit(str(error))

    def poll(self) -> None:
        """Catch up with the workers and the files. Call it several times a second."""
        workers = self._poll_runner, self.checker.poll, self.queries.poll, self.experiments.poll
        files = self.drafts.keep, self.file_watch.look, self.document.watch_world
        for chore in (*workers, self.browser.poll, *files):
            with self.reporting():
                chore()

    def _poll_runner(self) -> None:
        earlier = self.runner.activity
        self.runner.poll()
        if self.runner.activity in {Activity.IDLE, Activity.PAUSED} - {earlier}:
            self.browser.catch_up(CATCH_UP_SECONDS)
            self.changed.emit(Change.LIBRARY)

    def stop(self) -> None:
        """Stop learning, or else an experiment, or else whatever is taking long."""
        if self.runner.busy:
            self.runner.stop()
        elif self.experiments.runner.busy:
            self.experiments.runner.stop()
        elif queries := self.slow_queue:
            queries.stop()

    def try_again(self) -> None:
        self.document.check(again=not self.document.is_checked)
        self.queries.retry()

    def close(self) -> None:
        for part in (self.checker, self.queries, self.runner, self.experiments, self.drafts):
            part.close()

    def open(self, path: Path) -> None:
        """Open a rule file or a run. A run brings its seed, if that costs the user no text."""
        if not is_run_file(path):
            self._open_plan(path)
            return
        self.browser.open(path)
        if self.document.disposable:
            self.adopt_setup()
            self.changed.emit(Change.RUN)  # it is the run that should be in front, not its seed

    def _open_plan(self, path: Path) -> None:
        try:
            self.document.open(path)
        except FileError as error:
            if path.suffix.lower() != ".csv":
                raise
            advice = "To learn from a table of data, choose “A table…” in the World list."
            raise FileError(f"{error}\n{advice}") from None
        self._suit_document()

    def open_example(self, name: str) -> None:
        self.document.start(f"{name}.rules", examples()[name])
        self._suit_document()

    def _suit_document(self) -> None:
        self.launch.suit(needs := needs_of(self.document.text))
        if needs:
            self.players.choose(None)
            self.said.emit(f"This example is for the learner {needs.learner}. Press Run (F5).")

    def new_document(self) -> None:
        world = self.document.checked.world
        name, options = (world.name, world.changed_options) if world else (next(iter(WORLDS)), {})
        self.document.start(UNTITLED, blank_text(name, options))

    def choose_world(self, name: str) -> None:
        """Name a world in the user's text or, if the text is ours, show one that suits it."""
        self.trust.give(name)  # the user named it, not a file
        spelled = parts(name).written_in(self.document.folder)
        if self.document.disposable:
            from_editor = self.launch.choices.from_editor
            if example := example_for(name):
                self.open_example(example)
            else:
                self.document.start(UNTITLED, blank_text(spelled, {}))
                self.launch.suit(None)
            self.launch.choose(from_editor=from_editor)
        elif stated(self.document.text).name != spelled:
            self.document.set_world(spelled, {})

    def adopt_setup(self) -> None:
        """Put the open run's seed in the editor, and its settings in the toolbar."""
        run = self._run()
        text = next(iter(run.setup.seeds), blank_text(run.setup.world, run.setup.options))
        self.document.start("seed.rules", text)
        self.launch.adopt(run)
        self.players.adopt(run)

    def start_run(self, part: Plan | None = None) -> None:
        """Start a run in the editor's world. A `part` of a plan, if given, is its seed."""
        self.document.when_checked(partial(self._start_run, part))

    def _start_run(self, part: Plan | None) -> None:
        world, settings = self._next_run(self.launch.choices.from_editor and not part)
        settings["seeds"][:0] = [part] if part else []
        goal, out = self.launch.goal(), folders.next_run_path(self.runs_folder, world)
        written = settings["seeds"][0].rules if settings["seeds"] else ()
        breaks = self.breaks.for_run(out, written, self.players.side)
        self.runner.submit(partial(jobs.start_run, world, goal, breaks, out=out, **settings))

    def _next_run(self, from_editor: bool) -> tuple[str, dict[str, Any]]:
        """Give the world, and the other arguments of `learn` but for the length."""
        launch, (world, options) = self.launch, self.document.world()
        self.trust.require(world)
        seeds = []
        if from_editor:
            plan = self._written_plan("Mend the editor's text, or start from random rules.")
            seeds = [plan] if plan.rules else []
        settings = {
            "options": options,
            "learner": launch.learner.name,
            "parameters": launch.parameters(self.players.opponent == LEARNER),
            "seeds": seeds,
            "seed": launch.seed(),
        }
        return world, self.players.joined_to(settings)

    def experiment(self, kind: Kind) -> Request:
        """Word an experiment on the next run's settings. It is only asked, so it moves nothing."""
        checked, form = self.document.checked, self.experiments.form
        needs_seed = form.needs_seed(kind)
        from_editor = needs_seed or self.launch.choices.from_editor
        if not (self.document.is_checked and checked.world and (checked.plan or not from_editor)):
            raise UsageError("This waits for the editor's text to be free of errors.")
        if needs_seed and not (checked.plan and checked.plan.rules):
            raise UsageError("The seed is the editor's rules. Write some, or open a rule file.")
        world, settings = self._next_run(from_editor)
        return form.request(kind, {"world": world, **settings, **self.launch.goal()._asdict()})

    def open_cell(self, cell: Cell, seed: int) -> None:
        """Make a run of an experiment again, into the library."""
        self.trust.require(world := world_of(cell))
        out = folders.next_run_path(self.runs_folder, world)
        self.runner.submit(partial(experiment_jobs.rerun, cell, seed, out))

    def continue_run(self) -> None:
        if self.runner.activity is Activity.PAUSED:
            self.runner.go_on()
        else:
            self.runner.submit(partial(jobs.continue_run, *self._onwards()))
        self.browser.select(episode=None, source="plan")

    def continue_edited(self) -> None:
        """Go on with the open run, from the editor's rules."""
        self.document.when_checked(self._continue_edited)

    def _continue_edited(self) -> None:
        plan = self._written_plan("Mend the editor's text first.")
        self.browser.show_side(str(plan.options.get(SIDE.name, A)))
        run = self._run()
        if (plan.world, plan.options) != (run.setup.world, run.setup.options):
            raise UsageError(
                "The editor's text is for another world than the open run's. "
                "Send to editor gives you the run's plan to edit."
            )
        text, source = export(plan, run.schema), self.browser.selection.plan
        job = partial(jobs.continue_edited, text, source, run.side, *self._onwards())
        if self.runner.busy:
            self.runner.stop(then=lambda _: self.runner.submit(job))
        else:
            self.runner.submit(job)
        self.browser.select(episode=None, source="plan")

    def _onwards(self) -> tuple[Path, Goal, list[Breakpoint]]:
        run = self._playable_run()
        return run.path, self.launch.further_goal(run), self.breaks.for_open(run)

    def find_break(self) -> None:
        run = self._playable_run()
        breaks = self.breaks.for_open(run)
        self.replayer.next_episode(breaks, "meets a breakpoint")

    def resimulate(self) -> None:
        """Work out the selected plan at exactly the selected episode."""
        run, plan = self._playable_run(), self.browser.selection.plan
        job = partial(jobs.exact_plan, run.path, run.side, plan, self.browser.episode)
        self.runner.submit(job, partial(self.browser.show_exact, run, plan))

    def export_plan(self, path: Path, format: str, part: Plan | None = None) -> None:
        """Write out the plan under examination. A format may count firings, so a worker does it."""
        browser, inspected = self.browser, self.inspected
        if browser.selection.source == "editor":
            written = inspected.written()
            outgoing = Outgoing(
                written.plan, written.schema, self.document.path, None, written.opponent
            )
        else:
            run, shown = self._run(), self._shown()
            noted = None if inspected.run_is_permitted else [each.fires for each in shown.rules]
            outgoing = Outgoing(shown.plan, run.schema, run.path, noted, browser.opponent)
        if part:
            outgoing = outgoing._replace(plan=part, fires=None if outgoing.fires is None else [])
        news = f"Exported the {'group' if part else 'plan'} to {path}."
        self.queries.request(
            f"Exporting to {path}", lambda _: self.said.emit(news), exported, outgoing, format, path
        )

    def label_table(self, table: Path, out: Path) -> None:
        """Write a table with the answers of the plan under examination as a last column."""
        plan = self.inspected.subject().plan
        self.queries.request(f"Labelling into {out}", self.said.emit, labelled, plan, table, out)

    def send_to_editor(self) -> None:
        run = self._run()
        text = export(self._shown().plan, run.schema)
        self.document.start(f"{run.path.stem}.rules", text, unsaved=True)
        self.launch.choose(from_editor=True)

    def run_from_shown(self) -> None:
        run = self._run()
        self.send_to_editor()
        if run.rival and (opponent := self.browser.opponent):
            self.players.choose_seed(Chosen(f"its best of {run.path.stem}", opponent))
        self.start_run()

    def save_run(self, path: Path) -> None:
        RunFile(self._run().path).copy_to(path)
        self.changed.emit(Change.LIBRARY)

    def delete_run(self) -> None:
        delete_run(self._run().path)
        self.browser.open(None)
        self.changed.emit(Change.LIBRARY)

    def _run(self) -> Run:
        if self.browser.run is None:
            raise UsageError("No run is open. Press Run, or open one from the Runs panel.")
        return self.browser.run

    def _shown(self) -> PlanState:
        if self.browser.shown is None:
            raise UsageError("There is no plan at this episode. Move the slider to a later one.")
        return self.browser.shown

    def _playable_run(self) -> Run:
        self.trust.require(self._run().setup.world)
        return self._run()

    def _written_plan(self, advice: str) -> Plan:
        checked = self.document.checked
        if checked.plan is None:
            first = next(problem for problem in checked.problems if problem.severity == "error")
            self.revealed.emit((first.line, first.column))
            raise UsageError(f"{first.describe(self.document.name)}\n{advice}")
        return checked.plan

    def _hear(self, change: Change) -> None:
        run = self.browser.run
        if change & Change.DOCUMENT:
            self.browser.select(rules=())
        if change & Change.RUN and run:
            self.queries.forget(run.path)
        if change & Change.BREAKS and run and run.path == self.runner.path:
            self.runner.watch(self.breaks.for_open(run))

    def _show_halt(self, breakpoint: Breakpoint) -> None:
        if self.runner.path and self.browser.is_open(self.runner.path):
            self.browser.catch_up()
            self.browser.show_side(breakpoint.side)
            self.replayer.show_break(self._run().status.episodes, [breakpoint])

    def _follow(self, path: Path) -> None:
        """Open the run that has started. A worker reads a long seed, which takes a while."""
        self.changed.emit(Change.LIBRARY)
        if self.browser.is_open(path):
            return
        if len(self.document.text) > SHORT:
            self.checker.request("Opening", self._take_started, opened, path)
        else:
            with self.reporting():
                self.browser.open(path)

    def _take_started(self, run: Run) -> None:
        self.browser.take(run)
        if self.runner.halted_by:
            self._show_halt(self.runner.halted_by)
