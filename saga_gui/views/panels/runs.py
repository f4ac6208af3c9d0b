"""The runs in the user's folder, and the open one wherever it is."""

from PySide6.QtWidgets import QWidget

from saga_gui.models.changes import Change
from saga_gui.models.project.folders import stored_runs
from saga_gui.models.tables import runs_table
from saga_gui.models.wording import setup_text
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, note, row, tooltip


class RunsPanel(Panel):
    name, area, follows = "Runs", "left", Change.LIBRARY | Change.HISTORY
    hint = "Press Run (F5). Every run is kept, and listed here."

    def build(self) -> QWidget:
        self.table, self.setup = TableView("Runs"), note()
        self.table.picked_one.connect(self._pick)
        self.setup.setToolTip(tooltip(f"New runs are kept in {self.bench.runs_folder}"))
        buttons = row(*map(self.commands.button, ("Load setup", "Delete run")))
        return boxed(column(self.table, self.setup, buttons, grow=0), 4)

    def draw(self, changed: Change) -> bool:
        run, self._paths = self.browser.run, stored_runs(self.bench.runs_folder.absolute())
        if run and run.path not in self._paths:
            self._paths.insert(0, run.path)
        self.table.show_table(runs_table(self._paths, run))
        self.table.mark([self._paths.index(run.path)] if run else [])
        self.setup.setText(setup_text(run) if run else "Click a run to open it.")
        return bool(self._paths)

    def _pick(self, key: int) -> None:
        self.commands.carry_out(lambda: self.bench.open(self._paths[key]))
        self.hear(Change.LIBRARY)  # if it would not open, the mark goes back
