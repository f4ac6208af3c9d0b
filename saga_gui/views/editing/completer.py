"""The list of words that may come next in the editor."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTreeView

from saga.engine.analysis.assist import Completion
from saga.grammar.problems import TextEdit

MOST_LISTED, WIDTH = 300, 520
KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Escape)  # that it takes


class Completer(QCompleter):
    def __init__(self, editor: QPlainTextEdit, apply: Callable[[TextEdit], None]) -> None:
        super().__init__(editor)
        self._editor, self._apply = editor, apply
        self.offered: list[Completion] = []
        self._words = QStandardItemModel(self)
        self.setModel(self._words)
        self.setWidget(editor)
        self.setCompletionMode(self.CompletionMode.UnfilteredPopupCompletion)
        self.list = QTreeView(rootIsDecorated=False, headerHidden=True, uniformRowHeights=True)
        self.setPopup(self.list)
        self.activated[QModelIndex].connect(self._take)  # type: ignore[index]

    def offer(self, completions: list[Completion]) -> None:
        self.offered = completions[:MOST_LISTED]
        self._words.clear()
        for each in self.offered:
            self._words.appendRow([QStandardItem(each.word), QStandardItem(each.meaning)])
        if not self.offered:
            self.list.hide()
            return
        place = self._editor.cursorRect().translated(self._editor.viewport().pos())
        place.setWidth(WIDTH)
        self.complete(place)
        self.list.resizeColumnToContents(0)
        self.list.setCurrentIndex(self.completionModel().index(0, 0))

    def _take(self, index: QModelIndex) -> None:
        self._apply(self.offered[index.row()].edit)
