"""Every era's champion of side A against every one of side B, as a matrix."""

from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from saga.engine import UsageError
from saga.engine.analysis.tournament import Tournament
from saga.engine.api import CHAMPION_PLAN
from saga.engine.common.numbers import number_text
from saga.engine.common.sides import A
from saga_gui.models.changes import Change
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.runner import Activity
from saga_gui.views import theme
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, label, note

DEEPEST_SHADE = 0.55
_KEY = "A leads in blue and B in orange. Click a cell to replay that game."


class ErasPanel(Panel):
    name, areas, menu = "Eras", ("history",), "Examine"
    covers = ("plan",)
    entry = "Champions of every er&a"
    follows = Change.HISTORY | Change.ANSWER | Change.ACTIVITY | Change.TRUST

    def build(self) -> QWidget:
        self._played: Tournament | None = None
        self.caption, self.matrix = label(wrap=True), QTableWidget()
        self.matrix.setAccessibleName("Champions of A against champions of B")
        self.matrix.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.matrix.setSelectionMode(QTableWidget.SelectionMode.NoSelection)  # it hides a shade
        for header in (self.matrix.horizontalHeader(), self.matrix.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setMinimumSectionSize(self.fontMetrics().height())
        self.matrix.cellClicked.connect(self._replay)
        self.matrix.cellActivated.connect(self._replay)
        return boxed(column(self.caption, self.matrix, note(_KEY), grow=1), 4)

    def is_offered(self) -> bool:
        return self.is_asked_for or bool(self.browser.run and len(self.browser.run.sides) > 1)

    def draw(self, changed: Change) -> bool:
        played, reason = self.answered(self._ask)
        self.hint_label.setText(reason)
        if played and not reason and (played is not self._played or Change.THEME in changed):
            self._show(played)
        return played is not None and not reason

    def _ask(self) -> Answer[Tournament]:
        run, runner = self.browser.run, self.bench.runner
        if run is None or len(run.sides) == 1:
            raise UsageError("Let both sides learn in a world of two, such as tanks-duel.")
        if runner.activity is Activity.LEARNING and runner.path == run.path:
            raise UsageError("The champions play once the run stops or pauses.")
        self.bench.inspected.require_run_world()
        return self.bench.queries.ask("Playing eras", questions.eras, run.path, run.status.episodes)

    def _show(self, played: Tournament) -> None:
        self._played, count = played, len(played.eras)
        self.caption.setText(played.caption)
        self.matrix.setRowCount(count)
        self.matrix.setColumnCount(count)
        self.matrix.setVerticalHeaderLabels([f"A{era}" for era in played.eras])
        self.matrix.setHorizontalHeaderLabels([f"B{era}" for era in played.eras])
        widest = max(abs(each.lead) for row in played.results for each in row) or 1.0
        for a, b in product(range(count), repeat=2):
            result = played.results[a][b]
            cell, shade = QTableWidgetItem(result.text), DEEPEST_SHADE * abs(result.lead) / widest
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            cell.setBackground(theme.faded(theme.series(int(result.lead < 0)), shade))
            cell.setToolTip(
                f"A at episode {played.episodes[a]:,} earns {number_text(result.a_payoff)}, "
                f"and B at episode {played.episodes[b]:,} earns {number_text(result.b_payoff)}."
            )
            self.matrix.setItem(a, b, cell)

    def _replay(self, row: int, column: int) -> None:
        if self._played and (run := self.browser.run):
            pair = (row, column) if run.side == A else (column, row)
            own, other = (self._played.episodes[era] for era in pair)
            self.browser.select(source="plan", plan=CHAMPION_PLAN, episode=own, against=other)
