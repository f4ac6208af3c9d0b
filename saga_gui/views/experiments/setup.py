"""Choosing an experiment. Under each way to start one, it says how many runs that will make."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QFileDialog, QLineEdit, QToolButton, QWidget

from saga.engine import UsageError
from saga_gui.models.compare.experiment_form import (
    PLANS,
    Axis,
    ExperimentForm,
    Kind,
    Request,
    listed,
)
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.form import Form
from saga_gui.views.widgets import (
    button,
    column,
    label,
    narrow_picker,
    note,
    offer,
    row,
    show_problem,
    show_text,
)


class AxisRow(QWidget):
    """The values to try of one thing."""

    def __init__(self, axis: Axis, form: ExperimentForm) -> None:
        super().__init__()
        self._axis, self._form = axis, form
        self.values, self.remove = QLineEdit(), QToolButton(autoRaise=True)
        self.values.setAccessibleName(axis.title)
        self.values.setToolTip("Commas go between values, and quotes round one that has a comma.")
        self.values.textEdited.connect(partial(form.vary, axis))
        self.remove.setText("✕")
        self.remove.setAccessibleName(f"Stop varying the {axis.title}")
        self.remove.clicked.connect(lambda: form.vary(axis, None))
        self.add_files = button("Add files…", self._add_files)
        top = row(label(axis.title, wrap=True), self.add_files, self.remove, grow=0)
        self.setLayout(column(top, self.values, note(axis.meaning)))
        self.add_files.setVisible(axis.key == PLANS)

    def _add_files(self) -> None:
        if paths := QFileDialog.getOpenFileNames(self, "Add seed plans", "", "*.rules")[0]:
            self._form.vary(self._axis, f"{self.values.text()}, {listed(*paths)}".lstrip(", "))


class SetupView(QWidget):
    """A subclass lays out these parts, and gives `request` and `draw`."""

    def __init__(
        self, bench: Workbench, commands: Commands, form: ExperimentForm, starts: Mapping[Kind, str]
    ) -> None:
        super().__init__()
        self._bench, self._form = bench, form
        self.repeats = Form(form.value, form.set_value)
        self.add = narrow_picker("Something to vary")
        self.add.setPlaceholderText("Vary…")
        self.add.textActivated.connect(self._add_axis)
        self.rows: dict[str, AxisRow] = {}  # by title
        self._rows = column()
        self.varied = column(self._rows, self.add)
        self.starts = {
            kind: button(text, partial(commands.carry_out, partial(self._start, kind)))
            for kind, text in starts.items()
        }
        self.counts = {kind: label(wrap=True) for kind in starts}
        self.start = {kind: column(self.starts[kind], self.counts[kind]) for kind in starts}

    def request(self, kind: Kind) -> Request:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def lay_out(self, *parts: QWidget | QBoxLayout) -> None:
        layout = column(*parts)
        layout.addStretch()
        layout.setSpacing(6)
        layout.setContentsMargins(6, 6, 6, 6)
        self.setLayout(layout)

    def draw_choices(self, axes: Sequence[Axis]) -> None:
        self._draw_rows()
        self._axes = {axis.title: axis for axis in axes if axis.title not in self.rows}
        offer(self.add, {title: title for title in self._axes}, None)
        for kind in self.starts:
            self._draw_count(kind)

    def _draw_rows(self) -> None:
        varied = {axis.title: (axis, text) for axis, text in self._form.varied.items()}
        for title in self.rows.keys() - varied.keys():
            gone = self.rows.pop(title)
            gone.hide()
            gone.deleteLater()
        for title, (axis, text) in varied.items():
            if title not in self.rows:
                self.rows[title] = AxisRow(axis, self._form)
                self._rows.addWidget(self.rows[title])
                self.rows[title].values.setFocus()
            show_text(self.rows[title].values, text)

    def _draw_count(self, kind: Kind) -> None:
        experiments = self._bench.experiments
        try:
            answer = experiments.preview(self.request(kind))
            count, problem = "" if answer.pending else answer.value, answer.failure
        except UsageError as error:
            count, problem = "", str(error)
        show_problem(self.counts[kind], problem, count or "Counting the runs…")
        self.starts[kind].setEnabled(bool(count) and not experiments.runner.busy)

    def _add_axis(self, title: str) -> None:
        self._form.vary(self._axes[title], self._axes[title].suggested)

    def _start(self, kind: Kind) -> None:
        self._bench.experiments.start(self.request(kind))
