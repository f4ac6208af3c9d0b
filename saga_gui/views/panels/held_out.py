"""How a table's held-out rows were answered: the confusion matrix."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.wording import held_out_text
from saga_gui.models.changes import Change
from saga_gui.models.evolve.findings import confusion_table
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label


class HeldOutPanel(Panel):
    name, area, menu, on_demand = "Held-out rows", "bottom", "Examine", True
    entry, follows = "How were a table's held-out &rows answered?", Change.HISTORY
    hint = "Learn from a table (at the end of the World list). It is tested when the run stops."

    def build(self) -> QWidget:
        self.summary, self.table = label(wrap=True), TableView("Confusion matrix")
        self._is_tested = False
        return boxed(column(self.summary, self.table, grow=1), 4)

    def hear(self, change: Change) -> None:
        """Come forward when a run is opened or first tested, and go away with that run."""
        super().hear(change)
        if change & (Change.RUN | Change.HISTORY):
            was_tested = self._is_tested
            self._is_tested = bool(self.browser.run and self.browser.run.held_out)
            if self._is_tested and (Change.RUN in change or not was_tested):
                self.wanted.emit()
            elif was_tested and not self._is_tested and Change.RUN in change:
                self.unwanted.emit()

    def draw(self, changed: Change) -> bool:
        run = self.browser.run
        if run is None or (confusion := run.held_out) is None:
            return False
        self.summary.setText(held_out_text(confusion.score, bool(run.status.refit_at)))
        self.table.show_table(confusion_table(confusion))
        return True
