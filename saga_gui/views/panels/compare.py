"""How any two plans differ."""

from PySide6.QtWidgets import QComboBox, QWidget

from saga.engine.common.errors import SagaError
from saga_gui.models.changes import Change
from saga_gui.models.compare.plans import PlanChoices
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.views import widgets
from saga_gui.views.dialogs import PLANS_AND_RUNS
from saga_gui.views.diff import plan_diff_html
from saga_gui.views.panel import Panel

_A_FILE = "A file…"


class ComparePanel(Panel):
    name, area, menu, on_demand = "Compare", "centre", "Examine", True
    entry, keys = "&Compare two plans", "Ctrl+K"
    follows = SUBJECT | Change.LIBRARY

    def build(self) -> QWidget:
        self._choices = PlanChoices(self.bench)
        self.before, self.after = widgets.picker("First plan"), widgets.picker("Second plan")
        for side in (self.before, self.after):
            side.textActivated.connect(lambda text, side=side: self._choose(side, text))
        self.keep = widgets.button("Keep", self._keep)
        self.keep.setToolTip("Keep the plan that is shown, to compare it with another of this run.")
        self.page = widgets.page()
        sides = widgets.label("From"), self.before, widgets.label("to"), self.after
        heading = widgets.row(*sides, QWidget(), self.keep, grow=4)
        return widgets.boxed(widgets.column(heading, self.page, grow=1), 4)

    def draw(self, changed: Change) -> bool:
        names = self._choices.names()
        for side, usual in zip((self.before, self.after), self._choices.usual_pair(), strict=True):
            chosen = side.currentText()
            self._offer(side, chosen if chosen in names and Change.RUN not in changed else usual)
        self.keep.setEnabled(self.browser.shown is not None)
        try:
            pair = self._choices.pair(self.before.currentText(), self.after.currentText())
            html = plan_diff_html(*pair)
        except SagaError as error:
            html = widgets.quiet_html(str(error))
        widgets.show_html(self.page, html)
        return True

    def _offer(self, side: QComboBox, chosen: str) -> None:
        widgets.offer(side, {name: name for name in [*self._choices.names(), _A_FILE]}, chosen)

    def _choose(self, side: QComboBox, text: str) -> None:
        dialogs = self.commands.dialogs
        if text == _A_FILE and (path := dialogs.existing_file("Compare with", PLANS_AND_RUNS)):
            self._offer(side, self._choices.add_file(path))
        self.hear(Change.LIBRARY)

    def _keep(self) -> None:
        self._offer(self.before, self._choices.keep_shown())
        self.hear(Change.LIBRARY)
