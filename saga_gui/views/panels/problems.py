"""What is wrong with the editor's text."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from saga_gui.models.changes import Change
from saga_gui.models.tables import Column, Table, numbers
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView


class ProblemsPanel(Panel):
    name, area, follows = "Problems", "bottom", Change.CHECK
    hint = "The editor's text has no problems. Press Run (F5) to learn from it."

    def build(self) -> QWidget:
        self.table = TableView("Problems")
        self.table.clicked.connect(self._reveal)
        self.table.activated.connect(self._reveal)
        return self.table

    def title(self) -> str:
        count = len(self.bench.document.checked.problems)
        return f"{self.name} ({count:,})" if count else self.name

    def draw(self, changed: Change) -> bool:
        self._problems = problems = self.bench.document.checked.problems
        columns = [
            numbers("Line", np.array([each.line for each in problems]), 7),
            numbers("Column", np.array([each.column for each in problems]), 8),
            Column("Kind", lambda key: problems[key].severity, 8),
            Column("Problem", lambda key: problems[key].message, 40, grows=True),
        ]
        self.table.show_table(Table(columns, np.arange(len(problems))))
        return bool(problems)

    def _reveal(self, index: QModelIndex) -> None:
        problem = self._problems[self.table.key(index)]
        self.bench.revealed.emit((problem.line, problem.column))
