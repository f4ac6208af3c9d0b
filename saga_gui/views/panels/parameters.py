"""The parameters of the chosen learner."""

from PySide6.QtWidgets import QPushButton, QWidget

from saga_gui.models.changes import Change
from saga_gui.views.form import Form
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, label, scrolling


class ParametersPanel(Panel):
    name, area, follows = "Parameters", "left", Change.LAUNCH

    def build(self) -> QWidget:
        launch = self.bench.launch
        self.summary, self.reset = label(wrap=True), QPushButton("Restore defaults")
        self.reset.clicked.connect(lambda: launch.reset_parameters())
        self.form = Form(launch.parameter, launch.set_parameter)
        return scrolling(boxed(column(self.summary, self.reset, self.form, QWidget(), grow=3), 6))

    def draw(self, changed: Change) -> bool:
        learner = self.bench.launch.learner
        self.summary.setText(learner.summary)
        self.form.show_settings(learner.parameters)
        return True
