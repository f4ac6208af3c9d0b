"""The parameters of the chosen learner."""

from PySide6.QtWidgets import QPushButton, QWidget

from saga.engine.common.sides import A, B
from saga.engine.runs.sources import LEARNER
from saga_gui.models.changes import Change
from saga_gui.views.form import Form
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, label, offer, picker, scrolling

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
        self.form = Form(launch.parameter, launch.set_parameter)
        return scrolling(
            boxed(column(self.summary, self.reset, self.tuned, self.form, QWidget(), grow=4), 6)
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
        return True
