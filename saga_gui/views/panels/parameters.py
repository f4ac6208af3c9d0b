"""The parameters of the chosen learner."""

from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from saga.engine.api import DEFAULT_LEARNER, LEARNER
from saga.engine.common.sides import A, B
from saga_gui.models.changes import Change
from saga_gui.models.evolve.launch import JOBS
from saga_gui.views.form import Form
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import (
    boxed,
    column,
    label,
    narrow_picker,
    note,
    offer,
    picker,
    row,
    scrolling,
)

A_FILE = "A Python file…"
_TEACHER = (
    "A program that already plays: act(observation), or a Policy. It is run, and turned into rules."
)
_WHOSE: dict[str, object] = {"For both sides": "", "For side A alone": A, "For side B alone": B}


class ParametersPanel(Panel):
    name, areas, menu, on_demand = "Learner's settings", ("rule",), "Run", True
    follows = Change.LAUNCH | Change.CHECK

    def build(self) -> QWidget:
        launch = self.bench.launch
        self.summary, self.reset = label(wrap=True), QPushButton("Restore defaults")
        self.reset.clicked.connect(lambda: launch.reset_parameters())
        self.tuned = picker("Whose parameters")
        self.tuned.activated.connect(lambda: launch.choose(tuned=self.tuned.currentData()))
        self.teacher = narrow_picker("Teacher")
        self.teacher.activated.connect(self._choose_teacher)
        self.jobs = Form(lambda _: launch.choices.jobs, lambda _, text: launch.choose(jobs=text))
        teaching = row(label("teacher"), self.teacher, grow=1)
        self._helpers = boxed(column(teaching, note(_TEACHER), self.jobs))
        self.form = Form(launch.parameter, launch.set_parameter)
        return scrolling(
            boxed(
                column(
                    self.summary,
                    self._helpers,
                    self.tuned,
                    self.form,
                    self.reset,
                    QWidget(),
                    grow=5,
                ),
                6,
            )
        )

    def draw(self, changed: Change) -> bool:
        launch, learner = self.bench.launch, self.bench.launch.learner
        both_learn = self.bench.players.opponent == LEARNER
        if launch.choices.tuned and not both_learn:
            launch.choose(tuned="")
        self.tuned.setVisible(both_learn)
        offer(self.tuned, _WHOSE, launch.choices.tuned)
        self.summary.setText(learner.summary)
        self.form.show_settings(learner.parameters)
        self._helpers.setVisible(learner.name == DEFAULT_LEARNER)
        own = {Path(path).name: path for path in [launch.choices.teacher] if path}
        offer(self.teacher, {"none": "", **own, A_FILE: A_FILE}, launch.choices.teacher)
        self.jobs.show_settings([JOBS])
        return True

    def _choose_teacher(self) -> None:
        launch, chosen = self.bench.launch, self.teacher.currentData()
        if chosen == A_FILE:
            path = self.commands.dialogs.existing_file("Choose a teacher", "Python files (*.py)")
            chosen = str(path) if path else launch.choices.teacher
        launch.choose(teacher=chosen)
