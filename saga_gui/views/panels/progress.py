"""The best plan's score over the run, against the seed's."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.evolve.progress import TITLES, form_chart, progress_chart
from saga_gui.views.panel import Panel
from saga_gui.views.plot import Plot
from saga_gui.views.widgets import boxed, column, offer, picker

FORM = "form"


class ProgressPanel(Panel):
    name, areas = "Progress", ("history",)
    follows = SHOWN_PLAN | Change.ANSWER | Change.SCORES | Change.LIBRARY
    hint = (
        "Press Run (F5) to learn, as set out in the bar above.\n"
        "The best plan's score will be drawn here, against that of the rules that you wrote."
    )

    def build(self) -> QWidget:
        self.measure, self.trials = picker("What to plot"), QCheckBox("Trial and error")
        self.trials.setToolTip("Also draw the mean of all that was tried, most of which failed.")
        for changed in self.measure.activated, self.trials.toggled:
            changed.connect(lambda: self.hear(Change.HISTORY))
        self.plot = Plot(self.browser, self.trials, self.measure)
        self.plot.curve_picked.connect(lambda plan: self.browser.select(plan=plan))
        self._known: object = None
        return boxed(column(self.plot), 6)

    def draw(self, changed: Change) -> bool:
        run = self.browser.run
        if run is None or not run.status.episodes:
            return False
        measures: dict[str, object] = {TITLES["payoff"]: "payoff"}
        measures |= {"Wins": "wins"} if run.setup.has_wins else {}
        measures |= {"Each plan's form": FORM} if run.plans > 1 else {}
        chosen = self.measure.currentData()
        offer(self.measure, measures, chosen if chosen in measures.values() else "payoff")
        chosen = self.measure.currentData()
        self.measure.setVisible(len(measures) > 1)
        self.trials.setVisible(chosen != FORM and len(run.sides) == 1 and len(run.champions) > 0)
        scores = self.bench.scores
        is_live = self.bench.runner.path == run.path  # then it is its growth that one watches
        seed, best, measured = scores.of_seed(run), scores.of_best(run), scores.curve(run)
        earlier, self._known = self._known, (seed, measured)
        if chosen == FORM:
            self.plot.show_chart(form_chart(run, self.browser.followed_plan))
        elif changed & (Change.HISTORY | Change.SCORES | Change.LIBRARY) or self._known != earlier:
            caption = "In the older world:" * self.bench.scores.is_old(run)
            chart = progress_chart(run, chosen, seed, self.trials.isChecked(), best, measured)
            self.plot.show_chart(replace(chart, eventful_until=None) if is_live else chart, caption)
        self.plot.show_episode()
        return True
