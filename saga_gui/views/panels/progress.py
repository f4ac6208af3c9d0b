"""Payoff, wins and each plan's form, over the run."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.operators import exploit
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.charts import form_chart, payoff_chart, wins_chart
from saga_gui.views.panel import Panel
from saga_gui.views.plot import Plot
from saga_gui.views.widgets import boxed, column, label, note, row

_TRIALS = "“While learning” includes all the trial and error, so it can be far from the best plan."


class ProgressPanel(Panel):
    name, area, follows = "Progress", "bottom", SHOWN_PLAN
    keys = "Ctrl+3"
    hint = "Press Run (F5) to learn. Payoff, wins and each plan's form will be drawn here."

    def build(self) -> QWidget:
        self.payoff, self.wins, self.form = (Plot(self.browser) for _ in range(3))
        self.form.curve_picked.connect(lambda plan: self.browser.select(plan=plan))
        plots = row()
        for plot in (self.payoff, self.wins, self.form):
            plots.addWidget(plot, 1)
        self.exploit = label(wrap=True)
        self.trials = note(_TRIALS)
        self.bench.runner.started.connect(self._introduce)
        return boxed(column(self.exploit, plots, self.trials, grow=1), 4)

    def _introduce(self, path: Path) -> None:
        """Show a newcomer the curves. After that, the tab in front is the user's choice."""
        if self.currentWidget() is self.hint_label:
            self.wanted.emit()

    def draw(self, changed: Change) -> bool:
        run = self.browser.run
        if run is None or not run.status.episodes:
            return False
        if changed & Change.HISTORY:
            self.payoff.show_chart(payoff_chart(run))
            self.wins.show_chart(wins_chart(run))
            self.wins.setVisible(run.setup.has_wins)
            self.trials.setVisible(run.plans == len(run.sides) == 1 and len(run.champions) > 0)
            found = exploit(run)
            self.exploit.setText(f"⚠ {found}" if found else "")
            self.exploit.setVisible(found is not None)
        self.form.setVisible(run.plans > 1)
        self.form.show_chart(form_chart(run, self.browser.followed_plan))
        self.payoff.show_episode()
        self.wins.show_episode()
        return True
