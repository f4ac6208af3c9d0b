"""The open experiment: how far it is, and what may be done with it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QProgressBar, QPushButton, QStackedWidget, QWidget

from saga_gui.models.changes import Change
from saga_gui.models.compare.experiment_form import REPEATS
from saga_gui.models.compare.outcome_tables import failure_text, state_text
from saga_gui.models.compare.outcomes import Overview, world_of
from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import Workbench
from saga_gui.views import widgets
from saga_gui.views.commands import Commands
from saga_gui.views.experiments.cells import CellsView
from saga_gui.views.panel import hint_label

ANOTHER = "Another folder…"
_HINT = (
    "One run proves little. Ask a question on the left, or choose what to vary, and each setting "
    "is run on the same random seeds. The results will show here as they come."
)


class ResultsView(QWidget):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self._bench, self._experiments, self.found = bench, bench.experiments, Overview()
        self._listed_for: object = None

        def command(text: str, do: Callable[[], object], tip: str) -> QPushButton:
            made = widgets.button(text, partial(commands.carry_out, do))
            made.setToolTip(tip)
            return made

        self.stop = command("Stop", self._experiments.runner.stop, "Keep the runs that have ended.")
        self.resume = command("Resume", self._go_on, "Make the runs that are missing or failed.")
        self.more = command("More repeats", self._add_seeds, "Add as many as `repeats` says.")
        self.use = command("Use these settings", self._use, "Give them to the next run.")
        self.report = command("Report", self._show_report, "Open it in your browser.")
        self.earlier = widgets.picker("Experiment")
        self.earlier.setPlaceholderText("Open an earlier one…")
        self.earlier.activated.connect(self._open)
        self.title, self.state = widgets.heading(), widgets.label(wrap=True)
        self.failure, self.progress = widgets.label(wrap=True), QProgressBar(textVisible=False)
        self.progress.setMaximumSize(160, 16)
        self.hint, self.cells = hint_label(_HINT), CellsView(bench, commands)
        self._body = QStackedWidget()
        for part in (self.hint, self.cells):
            self._body.addWidget(part)
        buttons = self.stop, self.resume, self.more, self.use, self.report
        layout = widgets.column(
            widgets.row(self.title, self.earlier, grow=0),
            widgets.row(self.state, self.progress, *buttons, grow=0),
            self.failure,
            self._body,
            grow=3,
        )
        layout.setContentsMargins(6, 4, 4, 4)
        self.setLayout(layout)

    def draw(self, changed: Change) -> None:
        experiments, runner = self._experiments, self._experiments.runner
        answer = experiments.overview() if experiments.folder else None
        is_known = answer and answer.value and answer.arguments[0] == experiments.folder
        found = self.found = answer.value if answer and answer.value and is_known else Overview()
        self.title.setText(found.title)
        self.state.setText(state_text(runner, found) if is_known or runner.busy else "")
        widgets.show_problem(self.failure, (answer and answer.failure) or failure_text(found))
        self.failure.setVisible(bool(self.failure.text()))
        self._draw_buttons(bool(answer and answer.pending))
        self._draw_earlier()
        self.hint.setText(_HINT * (experiments.folder is None))
        self._body.setCurrentWidget(self.cells if found.cells else self.hint)
        if found.cells:
            self.cells.show_overview(found, changed)

    def _draw_buttons(self, is_rereading: bool) -> None:
        runner, found = self._experiments.runner, self.found
        runs, done, _ = runner.progress or (0, 0, 0)
        self.progress.setRange(0, runs if done else 0)
        self.progress.setValue(done)
        is_idle = not (runner.busy or is_rereading)
        is_sweep = any(map(world_of, found.cells[:1])) and not found.is_tuning
        is_whole = sum(found.succeeded) == found.runs
        can_resume = self._experiments.is_unfinished or (is_sweep and not is_whole)
        self.progress.setVisible(runner.busy)
        self.stop.setVisible(runner.busy)
        self.stop.setEnabled(runner.activity is not Activity.STOPPING)
        self.resume.setVisible(is_idle and can_resume)
        self.more.setVisible(is_idle and is_sweep and is_whole)
        self.use.setVisible(is_idle and found.settings is not None)
        self.report.setVisible(is_idle and found.report is not None)
        self.earlier.setEnabled(not runner.busy)

    def _draw_earlier(self) -> None:
        folder = self._experiments.folder
        if self._listed_for != (folder, self._bench.project.listing):
            self._listed_for = folder, self._bench.project.listing
            paths = [*self._bench.project.listing.experiments, *filter(None, [folder])]
            choices = {path.name: str(path) for path in paths} | {ANOTHER: ""}
            widgets.offer(self.earlier, {**choices}, folder and str(folder))
            self.earlier.setToolTip(
                widgets.tooltip(str(folder or self._bench.project.experiments_folder))
            )

    def _open(self) -> None:
        chosen = self.earlier.currentData() or QFileDialog.getExistingDirectory(
            self, "Open the folder of a sweep or a tuning"
        )
        self._listed_for = None
        if chosen:
            self._experiments.open(Path(chosen))
        self._draw_earlier()

    def _go_on(self, more_seeds: int = 0) -> None:
        for cell in self.found.cells:
            self._bench.trust.require(world_of(cell))
        self._experiments.resume(more_seeds)

    def _add_seeds(self) -> None:
        self._go_on(int(REPEATS.read(self._experiments.form.value(REPEATS))))

    def _use(self) -> None:
        if path := self.found.settings:
            self._bench.launch.load(path)
            self._bench.said.emit(f"The next run takes the settings of {path}.")

    def _show_report(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.found.report)))
