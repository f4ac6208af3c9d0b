"""Finding and replacing in the editor. Letter case is ignored, as the rule language ignores it."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QLineEdit, QWidget

from saga_gui.views.editing.editor import Editor
from saga_gui.views.widgets import button, label, named, row


class FindBar(QWidget):
    def __init__(self, in_front: Callable[[], Editor]) -> None:
        super().__init__()
        self._in_front = in_front
        self.wanted = named(QLineEdit(placeholderText="Find"), "Find")
        self.replacement = named(QLineEdit(placeholderText="Replace with"), "Replacement")
        self.wanted.textEdited.connect(self._find_as_typed)
        self.wanted.returnPressed.connect(self.find_next)
        self.replacement.returnPressed.connect(self._replace)
        self.result = label()
        self.one, self.all = button("Replace", self._replace), button("All", self._replace_all)
        steps = button("Next", self.find_next), button("Close", self._leave)
        parts = self.wanted, steps[0], self.replacement, self.one, self.all, self.result, steps[1]
        self.setLayout(row(*parts))
        self.hide()

    @property
    def _editor(self) -> Editor:
        return self._in_front()

    def begin(self, replacing: bool) -> None:
        selected = self._editor.textCursor().selectedText()
        if selected and "\u2029" not in selected:
            self.wanted.setText(selected)
        for part in (self.replacement, self.one, self.all):
            part.setVisible(replacing)
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def find_next(self, backwards: bool = False) -> None:
        """Search on from the cursor, and then from the other end."""
        editor, wanted = self._editor, self.wanted.text()
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        ends = QTextCursor.MoveOperation
        round_again = QTextCursor(editor.document())
        round_again.movePosition(ends.End if backwards else ends.Start)
        for start in (editor.textCursor(), round_again):
            if not (found := editor.document().find(wanted, start, flags)).isNull():
                editor.setTextCursor(found)
                break
        self.result.setText("Not found" * bool(wanted and found.isNull()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:
            super().keyPressEvent(event)

    def _find_as_typed(self) -> None:
        cursor = self._editor.textCursor()
        cursor.setPosition(cursor.selectionStart())
        self._editor.setTextCursor(cursor)
        self.find_next()

    def _replace(self) -> None:
        cursor, wanted = self._editor.textCursor(), self.wanted.text()
        if wanted and cursor.selectedText().lower() == wanted.lower():
            cursor.insertText(self.replacement.text())
        self.find_next()

    def _replace_all(self) -> None:
        if wanted := re.escape(self.wanted.text()):
            new = self.replacement.text()
            text, count = re.subn(wanted, lambda _: new, self._editor.text(), flags=re.IGNORECASE)
            self._editor.rewrite(text)
            self.result.setText(f"{count:,} replaced")

    def _leave(self) -> None:
        self.hide()
        self._editor.setFocus()
