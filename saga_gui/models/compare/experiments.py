"""The experiment under way, and the one whose results are open."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from saga.engine.experiments.batches import Progress
from saga_gui.models.changes import Change, Signal
from saga_gui.models.compare import experiment_jobs
from saga_gui.models.compare.experiment_form import ExperimentForm, KnapsackForm, Request
from saga_gui.models.compare.outcomes import Overview, overview
from saga_gui.models.project import folders
from saga_gui.models.project.project import Project
from saga_gui.models.work.output import Output
from saga_gui.models.work.queries import Answer, QueryQueue
from saga_gui.models.work.runner import Activity, Runner
from saga_gui.models.work.worker import GRACE_SECONDS, Job, Report, Worker

REREAD_SECONDS = 1.0  # between two readings of results that are still coming in


class ExperimentRunner(Runner):
    """Its worker starts processes, so it cannot be a daemon, and lasts for only one job."""

    progress: Progress | None = None

    def warm_up(self) -> Worker:
        self.worker = self.worker or Worker()
        return self.worker

    def submit(self, job: Job, on_done: Callable[[Any], object] | None = None) -> None:
        self.progress = None
        super().submit(job, on_done)

    def poll(self) -> None:
        super().poll()
        if self.worker and not self.busy:
            self.close()

    def close(self) -> None:
        if self.worker:
            self.worker.end(GRACE_SECONDS if self.busy and self.progress else 0.0)
        self.worker, self.activity = None, Activity.IDLE

    def _hear(self, report: Report, detail: Any) -> None:
        if report is Report.COUNTED:
            self.progress = detail
        super()._hear(report, detail)


class Experiments:
    def __init__(
        self,
        changed: Signal[Change],
        failed: Signal[str],
        queries: QueryQueue,
        project: Project,
        output: Output,
    ) -> None:
        self._changed, self._queries, self._project = changed, queries, project
        self.form, self.knapsack = ExperimentForm(changed), KnapsackForm(changed)
        self.runner = ExperimentRunner(Signal(), failed, output.placed)
        self.folder: Path | None = None  # the open experiment's
        self.revision = 0  # of its results, so that a question about them is asked again
        self._unfinished: dict[Path, Job] = {}  # those that their folders alone cannot resume
        self._told: tuple[Activity, Progress | None] = Activity.IDLE, None
        self._is_stale, self._read_at, self._told_at = False, 0.0, 0.0

    @property
    def is_unfinished(self) -> bool:
        return self.folder in self._unfinished

    def preview(self, request: Request) -> Answer[str]:
        """Check every value, and say how many runs there will be."""
        return self._queries.ask(
            f"Checking the {request.kind} runs", experiment_jobs.preview, request
        )

    def overview(self) -> Answer[Overview]:
        return self._queries.ask("Reading results", overview, self.folder, self.revision)

    def start(self, request: Request) -> None:
        subject = request.arguments.get("world") or request.arguments["file"] or "thesis"
        folder = folders.new_experiment(
            self._project.experiments_folder, str(subject), request.kind
        )
        job = partial(experiment_jobs.carry_out, request, folder)
        if request.kind in ("tuning", "knapsack"):
            self._unfinished[folder] = job
        self.open(folder)
        self._submit(job)

    def resume(self, more_seeds: int = 0) -> None:
        """Make the open experiment's missing and failed runs. Its worlds must be trusted."""
        assert self.folder
        go_on = partial(experiment_jobs.go_on, self.folder, more_seeds)
        self._submit(self._unfinished.get(self.folder, go_on))

    def open(self, folder: Path | None) -> None:
        self.folder, self.revision = folder, self.revision + 1
        self._changed.emit(Change.EXPERIMENT)

    def poll(self) -> None:
        self.runner.poll()
        if (news := (self.runner.activity, self.runner.progress)) != self._told:
            self._told, self._is_stale, self._told_at = news, True, time.monotonic()
            self._changed.emit(Change.EXPERIMENT)
        # A queue drops an answer that a newer question has overtaken, so wait for the last.
        is_due = time.monotonic() > self._read_at + REREAD_SECONDS and not self._queries.busy
        if self._is_stale and (is_due or not self.runner.busy):
            self._read_at = time.monotonic()
            # A run is counted a moment before it is saved, so a reading this soon may miss it.
            self._is_stale = self.runner.busy and self._read_at < self._told_at + REREAD_SECONDS
            self.revision += 1
            self._changed.emit(Change.EXPERIMENT)

    def close(self) -> None:
        self.runner.close()

    def _submit(self, job: Job) -> None:
        folder = self.folder
        self.runner.submit(job, lambda _: folder and self._unfinished.pop(folder, None))
        self.poll()
