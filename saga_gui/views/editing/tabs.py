"""The open texts, each in an editor of its own, so that each keeps its place and its undoing."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from saga.engine.analysis.assist import completions, hover
from saga.engine.api import Schema
from saga.grammar.completion import cursor_at
from saga_gui.models.write.document import Document
from saga_gui.models.write.documents import Documents
from saga_gui.models.write.text_file import TextFile
from saga_gui.views import theme
from saga_gui.views.editing.editor import Editor, PythonEditor
from saga_gui.views.widgets import column, named, tool, tooltip


class EditorTabs(QWidget):
    made = Signal(Editor)
    touched = Signal()  # the user has typed, or moved the cursor
    closing = Signal(TextFile)

    def __init__(self, documents: Documents, turn_to: Callable[[TextFile], None]) -> None:
        super().__init__()
        self._documents, self._files = documents, list[TextFile]()
        self.editors: dict[TextFile, Editor] = {}
        self._typed: dict[TextFile, str] = {}  # each editor's text, as its file last heard it
        self.bar = named(QTabBar(expanding=False), "Open files")
        self.bar.currentChanged.connect(lambda place: turn_to(self._files[place]))
        self._stack, self._none = QStackedWidget(), PythonEditor()
        self._stack.addWidget(self._none)
        layout = column(self.bar, self._stack, grow=1)
        layout.setSpacing(0)
        self.setLayout(layout)
        # The parser is built now, or the first keystroke would wait for it.
        QTimer.singleShot(0, self, lambda: cursor_at("IF ", 1, 4))

    @property
    def editor(self) -> Editor:
        """The one in front."""
        front = self._documents.front
        return self.editors.get(front, self._none) if front else self._none

    def catch_up(self) -> None:
        files = self._documents.open
        for file in self.editors.keys() - files:
            self._stack.removeWidget(editor := self.editors.pop(file))
            editor.deleteLater()
            del self._typed[file]
        for file in files:
            if file not in self.editors:
                self._add(file)
            elif file.text != self._typed[file]:
                self.editors[file].rewrite(file.text)
        with QSignalBlocker(self.bar):
            self._draw_bar(files)
        self._stack.setCurrentWidget(self.editor)
        self.setFocusProxy(self.editor)

    def _add(self, file: TextFile) -> None:
        editor = self.editors[file] = _editor_for(file)
        editor.setPlainText(self._typed.setdefault(file, file.text))
        editor.textChanged.connect(lambda: self._take_text(file))
        editor.cursorPositionChanged.connect(self.touched)
        self._stack.addWidget(editor)
        self.made.emit(editor)

    def _take_text(self, file: TextFile) -> None:
        self._typed[file] = self.editors[file].text()
        file.edit(self._typed[file])
        self.touched.emit()

    def _draw_bar(self, files: list[TextFile]) -> None:
        if files != self._files:
            self._files = list(files)
            while self.bar.count():
                self.bar.removeTab(0)
            for file in files:
                place = self.bar.addTab(
                    theme.icon("rules" if isinstance(file, Document) else "code"), ""
                )
                close = tool("close", f"Close {file.name}")
                close.setFixedSize(18, 18)
                close.clicked.connect(lambda _=False, file=file: self.closing.emit(file))
                self.bar.setTabButton(place, QTabBar.ButtonPosition.RightSide, close)
        self.bar.updateGeometry()  # out of sight, it would keep the height of no tabs
        for place, file in enumerate(files):
            if self.bar.tabText(place) != (
                text := file.name.replace("&", "&&") + "*" * file.modified
            ):
                self.bar.setTabText(place, text)
                self.bar.setTabToolTip(place, tooltip(str(file.path or "Not saved yet")))
            if file is self._documents.front:
                self.bar.setCurrentIndex(place)


def _editor_for(file: TextFile) -> Editor:
    if not isinstance(file, Document):
        return PythonEditor()

    def schema() -> Schema | None:
        return file.checked.world.schema if file.checked.world else None

    return Editor(
        lambda line, column: completions(file.text, line, column, schema()),
        lambda line, column: hover(file.text, line, column, schema()),
    )
