"""The editor, tied to the document."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from saga.engine.analysis.assist import completions, hover
from saga.engine.analysis.wording import score_text
from saga.engine.rules.schema import Schema
from saga_gui.models.changes import Change
from saga_gui.views.edit_menu import EditMenu
from saga_gui.views.editor import Editor
from saga_gui.views.find_bar import FindBar
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, button, column, label, row, show_problem

PAUSE_MS = 250  # in typing, before the text is checked
MOST_MARKED = 50


class SourcePanel(Panel):
    name, area, examines, keys = "Editor", "centre", "editor", "Ctrl+1"
    follows = Change.CHECK | Change.RULES | Change.LINE | Change.ANSWER

    def build(self) -> QWidget:
        document = self.bench.document
        self.editor = Editor(
            lambda line, column: completions(document.text, line, column, self._schema()),
            lambda line, column: hover(document.text, line, column, self._schema()),
        )
        self.problem, self.score = label(wrap=True), label(wrap=True)
        self.finder = FindBar(self.editor)
        for line in (self.problem, self.score):
            line.setMargin(3)
            line.setMinimumWidth(1)
        self._typed = document.text  # the editor's text, as the document last heard it
        self.editor.setPlainText(self._typed)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._settle)
        self.editor.textChanged.connect(self._take_text)
        self.editor.cursorPositionChanged.connect(self._pause.start)
        self.bench.revealed.connect(self._reveal)
        self.setFocusProxy(self.editor)
        self.edit_menu = EditMenu(self.bench, self.commands, self.editor, self.finder)
        self.simplify = button("Simplify", lambda: self.commands.actions["Simplify"].trigger())
        footer = row(self.score, self.simplify, grow=0)
        layout = column(self.editor, self.finder, self.problem, footer, grow=0)
        layout.setSpacing(0)
        return boxed(layout)

    def title(self) -> str:
        return self.bench.document.name + "*" * self.bench.document.modified

    def hear(self, change: Change) -> None:
        super().hear(change)
        text = self.bench.document.text
        if change & Change.DOCUMENT:
            self._typed = text
            self.editor.setPlainText(text)
            self._pause.stop()
            self.wanted.emit()
        elif change & Change.TEXT and text != self._typed:
            self.editor.rewrite(text)
        elif change & Change.CHECK:
            self._select_rule()
        if change & Change.THEME:
            self.editor.highlighter.restyle()

    def draw(self, changed: Change) -> bool:
        inspected, plan = self.bench.inspected, self.bench.document.checked.plan
        if changed & (Change.CHECK | Change.ANSWER):
            self.simplify.setEnabled(bool(plan and plan.rules))
            self._draw_problems()
            self._draw_score()
        places = inspected.places(plan, ())[:MOST_MARKED] if plan else []
        self.editor.mark_lines([plan.rules[place].line or 1 for place in places] if plan else [])
        return True

    def _draw_problems(self) -> None:
        trial, problems = self.bench.inspected.fresh_score(), self.bench.document.checked.problems
        if self.bench.document.is_checked:
            found = self.bench.inspected.problems()
            self.editor.show_problems([p for p in found if not (trial and p in trial.gaps)])
        self.problem.setVisible(bool(problems))
        if problems:
            first = min(problems, key=lambda problem: problem.severity != "error")
            advice = " Alt+Enter offers a fix." * bool(first.fixes)
            text = f"Line {first.line}: {first.message}{advice}"
            show_problem(self.problem, text * (first.severity == "error"), text)

    def _draw_score(self) -> None:
        answer = self.bench.inspected.live_score()
        self.score.clear()
        if answer:
            self.score.setEnabled(not answer.pending)
            text = f"Score: {score_text(answer.value.score)}." if answer.value else "Scoring…"
            self.score.setText(answer.failure or text)

    def _schema(self) -> Schema | None:
        world = self.bench.document.checked.world
        return world.schema if world else None

    def _take_text(self) -> None:
        self._typed = self.editor.text()
        self.bench.document.edit(self._typed)
        self._pause.start()

    def _settle(self) -> None:
        self.bench.document.check()
        self._select_rule()

    def _select_rule(self) -> None:
        """Select the rule under the cursor, if that is where the user is."""
        document = self.bench.document
        if self.editor.hasFocus() and document.is_checked:
            if rule := document.rule_at(self.editor.place()[0]):
                self.browser.select_written(rule)
            else:
                self.browser.select(line=None)

    def _reveal(self, place: tuple[int, int]) -> None:
        self.wanted.emit()
        self.editor.go_to(*place)
        self.editor.setFocus()
