"""Many runs at once: what to try on the left, and what came of it on the right."""

from PySide6.QtWidgets import QTabWidget, QWidget

from saga_gui.models.changes import Change
from saga_gui.views.experiments.knapsack import KnapsackSetup
from saga_gui.views.experiments.learners import LearnerSetup
from saga_gui.views.experiments.results import ResultsView
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import scrolling, split

_SETTINGS = Change.EXPERIMENT_FORM | Change.LAUNCH | Change.CHECK


class ExperimentsPanel(Panel):
    name, areas, keys = "Experiments", ("compare",), "Ctrl+8"
    follows = _SETTINGS | Change.EXPERIMENT | Change.ANSWER | Change.ACTIVITY | Change.LIBRARY

    def build(self) -> QWidget:
        self.setup = LearnerSetup(self.bench, self.commands)
        self.knapsack = KnapsackSetup(self.bench, self.commands)
        self.subjects = QTabWidget(documentMode=True)
        self.subjects.addTab(scrolling(self.setup), "Learners")
        self.subjects.addTab(scrolling(self.knapsack), "Knapsack")
        self.subjects.currentChanged.connect(lambda: self.hear(Change.EXPERIMENT_FORM))
        self.results = ResultsView(self.bench, self.commands)
        return split("experiments", {self.subjects: 34, self.results: 66})

    def title(self) -> str:
        runner = self.bench.experiments.runner
        progress = runner.progress if runner.busy else None
        return f"{self.name} ({100 * progress.done // progress.runs}%)" if progress else self.name

    def draw(self, changed: Change) -> bool:
        self.results.draw(changed)
        (self.setup, self.knapsack)[self.subjects.currentIndex()].draw()
        return True
