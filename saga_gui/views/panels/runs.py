"""All the project's runs, and the curves of those that are selected."""

from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from saga_gui.models.changes import Change
from saga_gui.models.charts import MOST_CURVES
from saga_gui.models.compare.runs import Drawn, overlaid, runs_table
from saga_gui.views.panel import Panel
from saga_gui.views.plot import FreePlot
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, button, column, note, row, split

_HOW = "Select runs, with Ctrl or Shift, to lay their curves over each other. A heading sorts them."


class RunsPanel(Panel):
    name, areas = "Runs", ("compare",)
    follows = Change.LIBRARY | Change.SCORES | Change.ANSWER | Change.RUN
    hint = "Press Run (F5). Every run is kept, and listed here with its curve."

    def build(self) -> QWidget:
        self._chosen: list[Path] = []
        self.table, self.plot = TableView("Runs", several=True), FreePlot(self.browser)
        self.table.picked.connect(self._pick)
        self.table.activated.connect(lambda index: self._open(self.table.key(index)))
        self.compare = button("Play them on the same cases", self._compare)
        listing = column(self.table, boxed(row(note(_HOW), self.compare, grow=0), 6), grow=0)
        parts = {boxed(column(self.plot), 6): 55, boxed(listing): 45}
        return split("runs", parts, Qt.Orientation.Vertical)

    def draw(self, changed: Change) -> bool:
        self._runs = runs = self.bench.project.listing.runs
        chosen = [key for key, run in enumerate(runs) if run.path in self._chosen]
        readable = [key for key, run in enumerate(runs) if run.summary and run.summary.episodes]
        alike = [key for key in readable if runs[key].world == runs[readable[0]].world]
        self._drawn = ([key for key in chosen if key in readable] or alike)[:MOST_CURVES]
        self.table.show_table(runs_table(self.bench, runs, self._drawn))
        self.table.mark(chosen, reveal=False)
        self.compare.setEnabled(len(self._drawn) > 1)
        scores, drawn = self.bench.scores, (runs[key] for key in self._drawn)
        asked = [
            Drawn(r.path, r.stamp, scores.has_aged(r), scores.kept_for(r), scores.kept_curve(r))
            for r in drawn
        ]
        chart, reason = self.answered(
            lambda: self.bench.queries.ask("Reading runs' curves", overlaid, asked)
        )
        if chart and (chart is not self.plot.chart or changed & Change.THEME):
            self.plot.show_chart(chart, "Best plan of")
        elif chart is None:
            self.plot.legend.setText(escape(reason))
        return bool(runs)

    def _pick(self, keys: list[int]) -> None:
        self._chosen = [self._runs[key].path for key in keys]
        self.hear(Change.LIBRARY)

    def _open(self, key: int) -> None:
        self.commands.carry_out(lambda: self.bench.opener.pick(self._runs[key].path))

    def _compare(self) -> None:
        self.bench.comparison.pick_paths([self._runs[key].path for key in self._drawn[::-1]])
        self.bench.show("Plans")
