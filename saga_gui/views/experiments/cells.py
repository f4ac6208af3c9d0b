"""What an experiment found: in words, as a table of its cells, as curves, and run by run."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from saga.engine.experiments.comparing import meaning_of, title_of
from saga.engine.experiments.measures import STRENGTH
from saga_gui.models.changes import Change
from saga_gui.models.charts import Chart
from saga_gui.models.compare import outcomes
from saga_gui.models.compare.outcome_tables import cells_table, evidence_text, seeds_table
from saga_gui.models.compare.outcomes import Overview
from saga_gui.models.workbench import Workbench
from saga_gui.views import widgets
from saga_gui.views.commands import Commands
from saga_gui.views.plot import FreePlot
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label, offer, row, split

_BLANK = Chart("", (), 1, None)


class CellsView(QWidget):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self._bench, self._found, self._folder = bench, Overview(), bench.experiments.folder
        self.cell = self.run = 0  # the places of the chosen cell and of the chosen seed
        self._drawn: tuple[Overview, object] | None = None
        self.findings = widgets.page("Findings")
        self.meaning, self.settings = widgets.note(), widgets.note()
        self.evidence = label(wrap=True)
        self.findings.setMinimumHeight(2 * self.fontMetrics().height())
        self.figure, self.curve = widgets.picker("Figure"), widgets.picker("Curve")
        self.single = QCheckBox("Single runs")
        self.single.setToolTip("Lay the runs of the selected setting over each other.")
        self.table, self.runs = TableView("Settings"), TableView("Runs of the setting", wraps=True)
        self.plot = FreePlot(bench.browser)
        self.open = widgets.button("Open as a run", lambda: commands.carry_out(self._open))
        self.open.setToolTip("Make this run again, with its whole history, and browse it.")
        self.packed = widgets.page("Packed items")
        self.packed.setMaximumHeight(5 * self.fontMetrics().height())
        self.packed.hide()

        self.figure.activated.connect(self._redraw)
        self.curve.activated.connect(self._suit_curve)
        self.single.clicked.connect(self._redraw)
        self.table.picked_one.connect(self._pick_cell)
        self.runs.picked_one.connect(self._pick_run)
        self.plot.curve_picked.connect(self._pick_curve)
        for table in (self.table, self.runs):
            table.doubleClicked.connect(self.open.click)

        compare = row(label("Compare"), self.figure, self.meaning, grow=2)
        figures = column(compare, self.table, self.evidence, grow=1)
        curves = column(row(label("Draw"), self.curve, self.single, grow=2), self.plot, grow=1)
        runs = column(self.settings, self.runs, self.open, self.packed, grow=1)
        lower = split("experiment runs", {boxed(curves): 70, boxed(runs): 30})
        parts = {self.findings: 14, boxed(figures): 35, lower: 51}
        self.setLayout(column(split("experiment results", parts, Qt.Orientation.Vertical)))

    def show_overview(self, found: Overview, changed: Change) -> None:
        if self._folder != self._bench.experiments.folder:
            self._folder = self._bench.experiments.folder
            self.cell, self.run = 1, 0  # the first cell is only the baseline
            self.plot.show_chart(_BLANK)
            self.plot.show_all()
        if Change.THEME in changed:
            self.plot.chart = None
        self._found, self.cell = found, min(self.cell, len(found.cells) - 1)
        self._redraw()

    def _redraw(self) -> None:
        found = self._found
        for combo, choices in (
            (self.figure, {title_of(name): name for name in found.figures}),
            (self.curve, {outcomes.curve_title(name): name for name in found.curves}),
        ):
            names, chosen = list(choices.values()), combo.currentData()
            offer(combo, {**choices}, chosen if chosen in names else next(iter(names), None))
        figure = self.figure.currentData() or ""
        places = outcomes.drawn_cells(len(found.cells), self.cell)
        state = figure, places, self.single.isChecked()
        if not (self._drawn and self._drawn[0] is found and self._drawn[1] == state):
            self._drawn = found, state
            self._draw_figures(figure, [] if self.single.isChecked() else places)
        self.table.mark([self.cell])
        self.evidence.setText(evidence_text(found, figure, self.cell))
        is_a_learners = bool(outcomes.world_of(found.cells[self.cell]))
        self.open.setVisible(is_a_learners)
        self.open.setEnabled(is_a_learners and not self._bench.runner.busy)
        self._draw_runs(figure)
        self._draw_curves(places)

    def _draw_figures(self, figure: str, coloured: list[int]) -> None:
        found = self._found
        widgets.show_html(self.findings, "<br>".join(map(escape, found.findings)))
        self.findings.setVisible(len(found.cells) > 1)
        self.meaning.setText(meaning_of(figure))
        colours = {place: colour for colour, place in enumerate(coloured)}
        self.table.show_table(cells_table(found, figure, colours.get if colours else None))

    def _draw_runs(self, figure: str) -> None:
        cell, revision = self._found.cells[self.cell], self._bench.experiments.revision
        answer = self._bench.queries.ask("Reading runs", outcomes.detail, cell, figure, revision)
        if answer.value:
            self.settings.setText(answer.value.settings)
            self.runs.show_table(seeds_table(answer.value))
            self.runs.mark([self.run], reveal=False)
            items = answer.value.packed.get(self.run, "")
            self.packed.setPlainText(
                f"Random seed {cell.seeds.start + self.run} packed items: {items}"
            )
            self.packed.setVisible(bool(items))

    def _draw_curves(self, places: list[int]) -> None:
        cells, name = self._found.cells, self.curve.currentData() or ""
        ask, revision = self._bench.queries.ask, self._bench.experiments.revision
        if self.single.isChecked():
            cell, caption = cells[self.cell], f"Runs of “{cells[self.cell].name}”:"
            seed = cell.seeds.start + self.run
            answer = ask("Drawing", outcomes.runs_chart, cell, name, seed, revision)
        else:
            drawn, caption = {p: cells[p] for p in places}, "Median, and middle half of the runs:"
            answer = ask("Drawing", outcomes.medians_chart, drawn, name, revision)
        chart = _BLANK if answer.failure else answer.value
        if chart and chart is not self.plot.chart and not answer.pending:
            lack = answer.failure or "No run of this setting has such a curve."
            self.plot.show_chart(chart, caption if chart.curves else lack)

    def _suit_curve(self) -> None:
        self.single.setChecked(self.curve.currentData().startswith(STRENGTH))
        self._redraw()

    def _pick_cell(self, place: int) -> None:
        self.cell = place
        self._redraw()

    def _pick_run(self, place: int) -> None:
        self.run = place
        self.runs.mark([place])
        self._redraw()

    def _pick_curve(self, key: int) -> None:
        (self._pick_run if self.single.isChecked() else self._pick_cell)(key)

    def _open(self) -> None:
        cell = self._found.cells[self.cell]
        self._bench.learning.open_cell(cell, cell.seeds.start + self.run)
