"""The editor, tied to the document."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from saga_gui.models.browser import same_rule
from saga_gui.models.changes import Change
from saga_gui.views.editor import Editor
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, label

PAUSE_MS = 250  # in typing, before the text is checked
MOST_MARKED = 50


class SourcePanel(Panel):
    name, area = "Editor", "centre"
    follows = Change.CHECK | Change.RULES | Change.LINE

    def build(self) -> QWidget:
        self.editor, self.problem = Editor(), label(wrap=True)
        self.problem.setMargin(3)
        self.problem.setMinimumWidth(1)
        self._typed = self.bench.document.text  # the editor's text, as the document last heard it
        self.editor.setPlainText(self._typed)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._settle)
        self.editor.textChanged.connect(self._take_text)
        self.editor.cursorPositionChanged.connect(self._pause.start)
        self.bench.revealed.connect(self._reveal)
        self.setFocusProxy(self.editor)
        self._add_commands()
        return boxed(column(self.editor, self.problem, grow=0))

    def _add_commands(self) -> None:
        editor, keys = self.editor, QKeySequence.StandardKey
        for text, do, shortcut in (
            ("&Undo", editor.undo, keys.Undo),
            ("&Redo", editor.redo, keys.Redo),
            ("Cu&t", editor.cut, keys.Cut),
            ("&Copy", editor.copy, keys.Copy),
            ("&Paste", editor.paste, keys.Paste),
            ("Select &all", editor.selectAll, keys.SelectAll),
        ):
            self.commands.add("Edit", text, do, shortcut, self.isVisible)
        self.commands.menus["Edit"].addSeparator()
        tidy = self.bench.document.format
        self.commands.add("Edit", "&Format", tidy, "Ctrl+Shift+F", self.isVisible)

    def title(self) -> str:
        return self.bench.document.name + "*" * self.bench.document.modified

    def hear(self, change: Change) -> None:
        super().hear(change)
        text = self.bench.document.text
        if change & Change.DOCUMENT:
            self._typed = text
            self.editor.setPlainText(text)
            self._pause.stop()
            self.browser.select(line=None)
            self.wanted.emit()
        elif change & Change.TEXT and text != self._typed:
            self.editor.rewrite(text)
        if change & Change.THEME:
            self.editor.highlighter.restyle()

    def draw(self, changed: Change) -> bool:
        if changed & Change.CHECK:
            problems = self.bench.document.check().problems
            self.editor.show_problems(problems)
            self.problem.setVisible(bool(problems))
            if problems:
                self.problem.setText(f"Line {problems[0].line}: {problems[0].message}")
        self.editor.mark_lines(self._selected_lines())
        return True

    def _selected_lines(self) -> list[int]:
        selection, run = self.browser.selection, self.browser.run
        plan = self.bench.document.checked.plan
        if plan is None:
            return []
        if selection.line:
            return [selection.line]
        seeds = run.seed_rules if run else []
        chosen = [seeds[each] for each in selection.rules[:MOST_MARKED] if each < len(seeds)]
        return [r.line for r in plan.rules if r.line and any(same_rule(r, seed) for seed in chosen)]

    def _take_text(self) -> None:
        self._typed = self.editor.text()
        self.bench.document.edit(self._typed)
        self._pause.start()

    def _settle(self) -> None:
        """Check the text, and select the rule under the cursor."""
        self.bench.document.check()
        if self.editor.hasFocus():
            if rule := self.bench.document.rule_at(self.editor.textCursor().blockNumber() + 1):
                self.browser.select_written(rule)
            else:
                self.browser.select(line=None)

    def _reveal(self, place: tuple[int, int]) -> None:
        self.wanted.emit()
        self.editor.go_to(*place)
        self.editor.setFocus()
