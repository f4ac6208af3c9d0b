"""What is wrong with the editor's text, and the ways to mend it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from saga.grammar import Problem
from saga_gui.models.changes import Change
from saga_gui.models.tables import Column, Table
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, button, column, row

MOST_FIXES = 3


class ProblemsPanel(Panel):
    name, areas, follows = "Problems", ("messages",), Change.CHECK | Change.ANSWER
    keys = "Ctrl+7"
    hint = "The rules have no problems. Press Run (F5) to learn from them."

    def build(self) -> QWidget:
        self.table, self._problems = TableView("Problems", wraps=True), list[Problem]()
        self._chosen: Problem | None = None
        self.table.clicked.connect(self._reveal)
        self.table.activated.connect(self._reveal)
        self.fixes = [button("", partial(self._mend, place)) for place in range(MOST_FIXES)]
        self.replay = button("Replay that move", self._replay)
        return boxed(
            column(self.table, row(*self.fixes, self.replay, QWidget(), grow=4), grow=0), 4
        )

    def title(self) -> str:
        count = len(self._all())
        return f"{self.name} ({count:,})" if count else self.name

    def _all(self) -> list[Problem]:
        """List the simulator's errors, which have no line in the rules, and then the rules'."""
        own = self.bench.inspected.problems()
        theirs = [
            each for each in self.bench.simulator.errors if all(each not in p.message for p in own)
        ]
        return [Problem(0, 0, 0, 0, "error", text) for text in theirs] + own

    def draw(self, changed: Change) -> bool:
        self._problems = problems = self._all()
        columns = [
            Column("Line", lambda key: str(problems[key].line or ""), 5, np.asarray, numeric=True),
            Column("Kind", lambda key: problems[key].severity, 8),
            Column("Problem", lambda key: problems[key].message, 20, grows=True),
        ]
        self.table.show_table(Table(columns, np.arange(len(problems))))
        self.table.mark([key for key, each in enumerate(problems) if each == self._chosen][:1])
        self._offer_fixes(next((problems[key] for key in self.table.marked), None))
        return bool(problems)

    def _offer_fixes(self, problem: Problem | None) -> None:
        self._chosen, trial = problem, self.bench.inspected.fresh_score()
        titles = [fix.title for fix in problem.fixes] if problem else []
        for place, fix in enumerate(self.fixes):
            fix.setVisible(place < len(titles))
            fix.setText("".join(titles[place : place + 1]).replace("&", "&&"))
        self.replay.setVisible(trial is not None and problem in trial.gaps)

    def _reveal(self, index: QModelIndex) -> None:
        problem = self._problems[self.table.key(index)]
        self._offer_fixes(problem)
        if links := self.bench.faults.links_in(problem.message)[: ": error: " in problem.message]:
            self.commands.carry_out(links[0].follow)
        elif problem.line:
            self.bench.reveal(self.bench.document, problem.line, problem.column)

    def _mend(self, place: int) -> None:
        if problem := self._chosen:
            self.commands.carry_out(lambda: self.bench.document.mend(problem.fixes[place]))

    def _replay(self) -> None:
        trial = self.bench.inspected.fresh_score()
        if trial and self._chosen and (gap := trial.gaps.get(self._chosen)):
            self.browser.select(source="editor", case=gap.case, move=gap.move)
            self.bench.show("Timeline")
