"""How a table's held-out rows were answered: the confusion matrix."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.accuracy import accuracy_rows
from saga_gui.models.changes import Change
from saga_gui.models.evolve.findings import confusion_table
from saga_gui.models.wording import held_out_text
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label


class HeldOutPanel(Panel):
    name, areas, menu = "Held-out rows", ("history",), "Examine"
    goes_before = "Progress"
    entry, follows = "How were a table's held-out &rows answered?", Change.HISTORY
    hint = "Learn from a table (File > Choose a world). It is tested when the run stops."

    def build(self) -> QWidget:
        self.summary, self.table = label(wrap=True), TableView("Confusion matrix")
        return boxed(column(self.summary, self.table, grow=1), 4)

    def is_offered(self) -> bool:
        return self.is_asked_for or bool(self.browser.run and self.browser.run.held_out)

    def hear(self, change: Change) -> None:
        super().hear(change)
        self.is_asked_for &= Change.RUN not in change

    def draw(self, changed: Change) -> bool:
        run = self.browser.run
        if run is None or (confusion := run.held_out) is None:
            return False
        rows = (f"{title}: {text.removesuffix('.')}." for title, text in accuracy_rows(confusion))
        self.summary.setText(
            " ".join([held_out_text(confusion.score, bool(run.status.refit_at)), *rows])
        )
        self.table.show_table(confusion_table(confusion))
        return True
