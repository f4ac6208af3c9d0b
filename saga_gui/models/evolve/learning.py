"""Starting runs, and going on with the open one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saga.engine import Plan, Run, UsageError, export_plan
from saga.engine.api import LEARNER, Breakpoint
from saga.engine.common.sides import SIDE, A
from saga.engine.experiments.results import Cell
from saga_gui.models.changes import Change
from saga_gui.models.compare import experiment_jobs
from saga_gui.models.compare.experiment_form import Kind, Request
from saga_gui.models.compare.outcomes import world_of
from saga_gui.models.evolve.launch import Goal
from saga_gui.models.evolve.players import Chosen
from saga_gui.models.project import folders
from saga_gui.models.work import jobs
from saga_gui.models.work.questions import opened
from saga_gui.models.work.runner import Activity
from saga_gui.models.write.document import SHORT

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

CATCH_UP_SECONDS = 0.02  # spent waiting for a run's last save, so that its end shows at once


class Learning:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._runner, self._browser = bench, bench.runner, bench.browser
        self._runner.started.connect(self._follow)
        self._runner.halted.connect(self._show_halt)
        bench.changed.connect(self._hear)

    def poll(self) -> None:
        earlier = self._runner.activity
        self._runner.poll()
        if self._runner.activity in {Activity.IDLE, Activity.PAUSED} - {earlier}:
            self._browser.catch_up(CATCH_UP_SECONDS)
            self._bench.project.refresh()

    def start(self, part: Plan | None = None) -> None:
        """Start a run in the editor's world. A `part` of a plan, if given, is its seed."""
        # An edit noticed only later would pass for one made since the run, and hide its fault.
        self._bench.worlds.look(at_once=True)
        self._bench.require_plan().when_checked(partial(self._start, part))

    def start_from_shown(self) -> None:
        bench, run = self._bench, self._bench.require_run()
        opponent = self._browser.opponent
        bench.send_to_editor()
        if run.rival and opponent:
            bench.players.choose_seed(Chosen(f"its best of {run.path.stem}", opponent))
        self.start()

    def go_on(self) -> None:
        if self._runner.activity is Activity.PAUSED:
            self._runner.go_on()
        else:
            self._runner.submit(partial(jobs.continue_run, *self._onwards()))
        self._browser.select(episode=None, source="plan")

    def go_on_edited(self) -> None:
        """Go on with the open run, from the editor's rules."""
        self._bench.require_plan().when_checked(self._go_on_edited)

    def experiment(self, kind: Kind) -> Request:
        """Word an experiment on the next run's settings. It is only asked, so it moves nothing."""
        bench, document = self._bench, self._bench.require_plan()
        checked, form = document.checked, bench.experiments.form
        needs_seed = form.needs_seed(kind)
        from_editor = needs_seed or bench.launch.choices.from_editor
        if not (document.is_checked and checked.world and (checked.plan or not from_editor)):
            raise UsageError(f"This waits for {document.name} to be free of errors.")
        if needs_seed and not (checked.plan and checked.plan.rules):
            raise UsageError("The seed is the editor's rules. Write some, or open a rule file.")
        world, settings = self._next_run(from_editor)
        return form.request(kind, {"world": world, **settings, **bench.launch.goal().given})

    def open_cell(self, cell: Cell, seed: int) -> None:
        """Make a run of an experiment again, into the project."""
        self._bench.trust.require(world := world_of(cell))
        out = folders.next_run_path(self._bench.project.runs_folder, world)
        self._runner.submit(partial(experiment_jobs.rerun, cell, seed, out))

    def find_break(self) -> None:
        breaks = self._bench.breaks.for_open(self._playable_run())
        self._bench.replayer.next_episode(breaks, "meets a breakpoint")

    def resimulate(self) -> None:
        """Work out the selected plan at exactly the selected episode."""
        run, plan = self._playable_run(), self._browser.selection.plan
        job = partial(jobs.exact_plan, run.path, run.side, plan, self._browser.episode)
        self._runner.submit(job, partial(self._browser.show_exact, run, plan))

    def _start(self, part: Plan | None) -> None:
        self.submit(part, self._bench.launch.helpers())
        self._bench.show("Evolve")

    def submit(self, part: Plan | None, more: dict[str, Any]) -> Path:
        """Start the next run, with `more` in place of its settings, and give its file."""
        bench = self._bench
        world, settings = self._next_run(bench.launch.choices.from_editor and not part)
        settings["seeds"][:0] = [part] if part else []
        goal, out = bench.launch.goal(), folders.next_run_path(bench.project.runs_folder, world)
        written = settings["seeds"][0].rules if settings["seeds"] else ()
        breaks = bench.breaks.for_run(out, written, bench.players.side)
        self._runner.submit(
            partial(jobs.start_run, world, goal, breaks, out=out, **settings | more)
        )
        return out

    def _next_run(self, from_editor: bool) -> tuple[str, dict[str, Any]]:
        """Give the world, and the other arguments of `learn` but for the length."""
        bench, launch = self._bench, self._bench.launch
        world, options = bench.document.world()
        bench.trust.require(world)
        seeds = []
        if from_editor:
            plan = self._written_plan("Mend that, or start from nothing.")
            seeds = [plan] if plan.rules else []
        settings = {
            "options": options,
            "learner": launch.learner.name,
            "parameters": launch.parameters(bench.players.opponent == LEARNER),
            "seeds": seeds,
            "seed": launch.seed(),
        }
        return world, bench.players.joined_to(settings)

    def _go_on_edited(self) -> None:
        plan = self._written_plan("Mend that first.")
        self._browser.show_side(str(plan.options.get(SIDE.name, A)))
        run = self._bench.require_run()
        if (plan.world, plan.options) != (run.setup.world, run.setup.options):
            raise UsageError(
                "The editor's text is for another world than the open run's. "
                "Send to editor gives you the run's plan to edit."
            )
        text, source = export_plan(plan, run.schema), self._browser.selection.plan
        job = partial(jobs.continue_edited, text, source, run.side, *self._onwards())
        if self._runner.busy:
            self._runner.stop(then=lambda _: self._runner.submit(job))
        else:
            self._runner.submit(job)
        self._bench.show("Evolve")
        self._browser.select(episode=None, source="plan")

    def _onwards(self) -> tuple[Path, Goal, list[Breakpoint]]:
        run = self._playable_run()
        return run.path, self._bench.launch.further_goal(run), self._bench.breaks.for_open(run)

    def _playable_run(self) -> Run:
        self._bench.trust.require((run := self._bench.require_run()).setup.world)
        return run

    def _written_plan(self, advice: str) -> Plan:
        document = self._bench.document
        if document.checked.plan is None:
            first = next(each for each in document.checked.problems if each.severity == "error")
            self._bench.reveal(document, first.line, first.column)
            raise UsageError(f"{first.describe(document.name)}\n{advice}")
        return document.checked.plan

    def _hear(self, change: Change) -> None:
        run = self._browser.run
        if change & Change.BREAKS and run and run.path == self._runner.path:
            self._runner.watch(self._bench.breaks.for_open(run))

    def _show_halt(self, breakpoint: Breakpoint) -> None:
        if self._runner.path and self._browser.is_open(self._runner.path):
            self._browser.catch_up()
            self._browser.show_side(breakpoint.side)
            episode = self._bench.require_run().status.episodes
            self._bench.replayer.show_break(episode, [breakpoint])

    def _follow(self, path: Path) -> None:
        """Open the run that has started. A worker reads a long seed, which takes a while."""
        bench = self._bench
        bench.project.refresh()
        if self._browser.is_open(path):
            return
        if len(bench.document.text) > SHORT:
            bench.checker.request("Opening", self._take_started, opened, path)
        else:
            with bench.reporting():
                self._take_started(Run(path.absolute()))

    def _take_started(self, run: Run) -> None:
        is_writing = self._bench.workspace == "Write"  # the user has gone back while it started
        self._browser.take(run, examined=not is_writing)
        if not is_writing:
            self._bench.show("Evolve")
        if self._runner.halted_by:
            self._show_halt(self._runner.halted_by)
