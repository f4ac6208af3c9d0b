"""How often each operator ran, and how often it helped."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.operators import operator_records
from saga_gui.models.changes import Change
from saga_gui.models.evolve.findings import operators_table
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, note

_MEANING = (
    "An event helped if the rule that it made, or a descendant, was in a plan that became the "
    "best. Only the events on file can be traced; a long run thins them."
)
_NO_TRIALS = "This run has played no trial to find a best plan, so it cannot say what helped."


class OperatorsPanel(Panel):
    name, areas, menu, on_demand = "Operators", ("history",), "Examine", True
    entry, follows = "Which &operators helped?", Change.HISTORY
    hint = "Press Run (F5), to see how often each operator runs and helps."

    def build(self) -> QWidget:
        self.meaning, self.table = note(), TableView("Operators")
        return boxed(column(self.meaning, self.table, grow=1), 4)

    def draw(self, changed: Change) -> bool:
        if run := self.browser.run:
            self.meaning.setText(_MEANING if len(run.champions) else _NO_TRIALS)
            self.table.show_table(operators_table(operator_records(run)))
        return run is not None
