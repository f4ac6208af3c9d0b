"""Choosing an experiment. Under each way to start one, it says how many runs that will make."""

from functools import partial

from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit, QToolButton, QWidget

from saga.engine.counting import counted
from saga.engine.errors import UsageError
from saga.engine.experiments.variants import QUESTIONS
from saga_gui.models.study import GOAL, LENGTH, PLANS, REPEATS, Axis, Kind, Study, axes, listed
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.form import Form
from saga_gui.views.widgets import (
    button,
    column,
    heading,
    label,
    note,
    offer,
    picker,
    row,
    show_problem,
    show_text,
)

_STARTS: dict[Kind, str] = {
    "seed": QUESTIONS["seed"][0],
    "operators": QUESTIONS["operators"][0],
    "sweep": "Start the sweep",
    "tuning": "Start tuning",
}
_TUNING = "Searches the parameters varied above or, with none, those left at their defaults."


class AxisRow(QWidget):
    """The values to try of one thing."""

    def __init__(self, axis: Axis, study: Study) -> None:
        super().__init__()
        self._axis, self._study = axis, study
        self.values, self.remove = QLineEdit(), QToolButton(autoRaise=True)
        self.values.setAccessibleName(axis.title)
        self.values.setToolTip("Commas go between values, and quotes round one that has a comma.")
        self.values.textEdited.connect(partial(study.vary, axis))
        self.remove.setText("✕")
        self.remove.setAccessibleName(f"Stop varying the {axis.title}")
        self.remove.clicked.connect(lambda: study.vary(axis, None))
        self.add_files = button("Add files…", self._add_files)
        top = row(label(axis.title, wrap=True), self.add_files, self.remove, grow=0)
        self.setLayout(column(top, self.values, note(axis.meaning)))
        self.add_files.setVisible(axis.key == PLANS)

    def _add_files(self) -> None:
        if paths := QFileDialog.getOpenFileNames(self, "Add seed plans", "", "*.rules")[0]:
            self._study.vary(self._axis, f"{self.values.text()}, {listed(*paths)}".lstrip(", "))


class SetupView(QWidget):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self._bench, self._study = bench, bench.lab.study
        self.base, self.add = note(), picker("Something to vary")
        self.add.setPlaceholderText("Vary…")
        self.add.setSizeAdjustPolicy(
            self.add.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.add.textActivated.connect(self._add_axis)
        self.repeats, self.tuning = (
            Form(self._study.value, self._study.set_value) for _ in range(2)
        )
        self.rows: dict[str, AxisRow] = {}  # by title
        self._rows = column()
        self.starts = {
            kind: button(text, partial(commands.carry_out, partial(self._start, kind)))
            for kind, text in _STARTS.items()
        }
        self.counts: dict[Kind, QLabel] = {kind: label(wrap=True) for kind in _STARTS}
        start = {kind: column(self.starts[kind], self.counts[kind]) for kind in _STARTS}
        layout = column(
            *(self.base, self.repeats),
            *(heading("Questions"), start["seed"], start["operators"]),
            *(heading("Sweep"), self._rows, self.add, start["sweep"]),
            *(heading("Tune"), note(_TUNING), self.tuning, start["tuning"]),
        )
        layout.addStretch()
        layout.setSpacing(6)
        layout.setContentsMargins(6, 6, 6, 6)
        self.setLayout(layout)

    def draw(self) -> None:
        bench, launch = self._bench, self._bench.launch
        world, written = bench.document.checked.world, bench.document.checked.plan
        rules = len(written.rules) if written and launch.choices.from_editor else 0
        self.base.setText(
            f"Runs are as in the toolbar: {launch.learner.name} on "
            f"{world.title if world else 'no world'}, from "
            f"{counted(rules, 'written rule') if rules else 'random rules'}."
        )
        self.repeats.show_settings([REPEATS])
        self.tuning.show_settings([GOAL, LENGTH])
        self._draw_rows()
        self._axes = {a.title: a for a in axes(launch.learner, world) if a.title not in self.rows}
        offer(self.add, {title: title for title in self._axes}, None)
        for kind in _STARTS:
            self._draw_count(kind)

    def _draw_rows(self) -> None:
        varied = {axis.title: (axis, text) for axis, text in self._study.varied.items()}
        for title in self.rows.keys() - varied.keys():
            gone = self.rows.pop(title)
            gone.hide()
            gone.deleteLater()
        for title, (axis, text) in varied.items():
            if title not in self.rows:
                self.rows[title] = AxisRow(axis, self._study)
                self._rows.addWidget(self.rows[title])
                self.rows[title].values.setFocus()
            show_text(self.rows[title].values, text)

    def _draw_count(self, kind: Kind) -> None:
        lab = self._bench.lab
        try:
            answer = lab.preview(self._bench.experiment(kind))
            count, problem = "" if answer.pending else answer.value, answer.failure
        except UsageError as error:
            count, problem = "", str(error)
        show_problem(self.counts[kind], problem, count or "Counting the runs…")
        self.starts[kind].setEnabled(bool(count) and not lab.foreman.busy)

    def _add_axis(self, title: str) -> None:
        self._study.vary(self._axes[title], self._axes[title].suggested)

    def _start(self, kind: Kind) -> None:
        self._bench.lab.start(self._bench.experiment(kind))
