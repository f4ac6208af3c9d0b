"""A text editor for rules, with line numbers, underlined problems and completion."""

import re
from collections.abc import Callable, Iterator, Sequence
from heapq import nsmallest
from os.path import commonprefix

from PySide6.QtCore import QEvent, QMimeData, QRectF, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from saga.engine.analysis.assist import Completion
from saga.grammar import Problem
from saga.grammar.problems import TextEdit
from saga_gui.views import theme
from saga_gui.views.editing.completer import KEYS, Completer
from saga_gui.views.editing.highlighter import Highlighter, qt_length
from saga_gui.views.editing.python import INDENT, highlight_python, indent_after
from saga_gui.views.widgets import carried_file, tooltip

MOST_UNDERLINED = 100  # the nearest, since each slows every repaint. The Problems panel has all


class Editor(QPlainTextEdit):
    """`completions` and `meaning` take a line and a column."""

    def __init__(
        self,
        completions: Callable[[int, int], list[Completion]],
        meaning: Callable[[int, int], str | None],
    ) -> None:
        super().__init__(lineWrapMode=self.LineWrapMode.NoWrap)
        self._completions, self._meaning = completions, meaning
        self.completer = Completer(self, self._apply)
        self.setAccessibleName("Rules")
        self.setTabChangesFocus(True)
        self.setFont(theme.fixed_font())
        self.highlighter = Highlighter(self.document())
        self.underlined: list[tuple[Problem, QTextCursor]] = []
        self._marked_lines: Sequence[int] = ()
        self._gutter = _Gutter(self)
        self.blockCountChanged.connect(self._fit_gutter)
        self.updateRequest.connect(lambda: self._gutter.update())
        self._fit_gutter()

    def text(self) -> str:
        # toPlainText would turn no-break spaces into spaces.
        return self.document().toRawText().replace("\u2029", "\n")

    def rewrite(self, text: str) -> None:
        """Change only what differs, as one step that can be undone."""
        old = self.text()
        if old == text:
            return
        head = len(commonprefix([old, text]))  # noqa: RUF071
        tail = len(commonprefix([old[head:][::-1], text[head:][::-1]]))  # noqa: RUF071
        cursor = QTextCursor(self.document())
        cursor.setPosition(qt_length(old[:head]))
        cursor.setPosition(qt_length(old[: len(old) - tail]), QTextCursor.MoveMode.KeepAnchor)
        cursor.beginEditBlock()
        cursor.insertText(text[head : len(text) - tail])
        cursor.endEditBlock()

    def place(self, cursor: QTextCursor | None = None) -> tuple[int, int]:
        """Give a cursor's line and column as the grammar counts them."""
        cursor = cursor or self.textCursor()
        units = cursor.block().text().encode("utf-16-le", "surrogatepass")
        before = units[: 2 * cursor.positionInBlock()].decode("utf-16-le", "surrogatepass")
        return cursor.blockNumber() + 1, len(before) + 1

    def selected_lines(self) -> tuple[int, int]:
        cursor = self.textCursor()
        ends = cursor.selectionStart(), cursor.selectionEnd() - cursor.hasSelection()
        first, last = (self.document().findBlock(end).blockNumber() + 1 for end in ends)
        return first, last

    def complete(self) -> None:
        self.completer.offer(self._completions(*self.place()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        listing = self.completer.list.isVisible()
        if listing and event.key() in KEYS:
            event.ignore()
            return
        if event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText("\n")  # Qt's own looks like a new line, but would not end one
        else:
            super().keyPressEvent(event)
        before = self.textCursor().block().text()[: self.place()[1] - 1]
        in_tuple, typed = before.rfind("(") > before.rfind(")"), event.text()
        narrowing = typed.isidentifier() or (listing and event.key() == Qt.Key.Key_Backspace)
        if typed == "(" or (narrowing and (in_tuple or listing or before[-2:].isidentifier())):
            offered, word = self._completions(*self.place()), re.split(r"\W", before)[-1].casefold()
            # After a whole word, Enter must mean a new line.
            is_whole = not in_tuple and any(each.word.casefold() == word for each in offered)
            self.completer.offer([] if is_whole else offered)
        elif event.key() != Qt.Key.Key_Shift:
            self.completer.offer([])

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A file that is dropped here is the window's to open."""
        return carried_file(source) is None and super().canInsertFromMimeData(source)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.highlighter.colour([block for block, _ in self._in_sight()])
        super().paintEvent(event)

    def go_to(self, line: int, column: int) -> None:
        self.setTextCursor(self._cursor_at(line, column))
        self.ensureCursorVisible()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self.underlined = []
        top = self.firstVisibleBlock().blockNumber()
        for problem in sorted(nsmallest(MOST_UNDERLINED, problems, lambda p: abs(p.line - top))):
            cursor = self._cursor_at(problem.line, problem.column)
            end = self._cursor_at(problem.end_line, problem.end_column).position()
            if end == cursor.position() and not cursor.atBlockStart():
                cursor.movePosition(QTextCursor.MoveOperation.Left)  # a missing last word
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            self.underlined.append((problem, cursor))
        self._decorate()

    def mark_lines(self, lines: Sequence[int]) -> None:
        self._marked_lines = lines
        self._decorate()

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        cursor = self.cursorForPosition(event.pos())
        at = cursor.position()
        here = [
            p.message for p, c in self.underlined if c.selectionStart() <= at <= c.selectionEnd()
        ]
        here += filter(None, [self._meaning(*self.place(cursor))])
        QToolTip.showText(event.globalPos(), tooltip("\n".join(here)), self)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()
        if event.size().height() <= self.cursorRect().bottom() < event.oldSize().height():
            self.ensureCursorVisible()  # a message has just taken the room where it was

    def paint_line_numbers(self, painter: QPainter, width: int) -> None:
        faults = {cursor.blockNumber(): problem.severity for problem, cursor in self.underlined}
        for block, box in self._in_sight():
            number = block.blockNumber()
            painter.setPen(theme.ink(faults.get(number, "comment")))
            place = QRectF(0, box.top(), width - 5, box.height())
            text = f"{'●' * (number in faults)}{number + 1}"
            painter.drawText(place, Qt.AlignmentFlag.AlignRight, text)

    def _in_sight(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block = self.firstVisibleBlock()
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset())
            if box.top() > self.height():
                break
            yield block, box
            block = block.next()

    def _apply(self, edit: TextEdit) -> None:
        cursor = self._cursor_at(edit.line, edit.column)
        end = self._cursor_at(edit.end_line, edit.end_column).position()
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(edit.text)
        self.setTextCursor(cursor)

    def _cursor_at(self, line: int, column: int) -> QTextCursor:
        block = self.document().findBlockByNumber(min(line, self.blockCount()) - 1)
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + qt_length(block.text()[: column - 1]))
        return cursor

    def _decorate(self) -> None:
        decorations = []
        for line in self._marked_lines:
            looks = QTextCharFormat()
            looks.setBackground(theme.faded(theme.colour(QPalette.ColorRole.Highlight), 0.16))
            looks.setProperty(QTextFormat.Property.FullWidthSelection, True)
            decorations.append(_decoration(self._cursor_at(line, 1), looks))
        for problem, cursor in self.underlined:
            looks = QTextCharFormat()
            looks.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            looks.setUnderlineColor(theme.ink(problem.severity))
            looks.setBackground(theme.faded(theme.ink(problem.severity), 0.14))
            decorations.append(_decoration(cursor, looks))
        self.setExtraSelections(decorations)
        self._gutter.update()

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance(f"●{self.blockCount():02}") + 8
        if width != self.viewportMargins().left():
            self.setViewportMargins(width, 0, 0, 0)
        inside = self.contentsRect()
        self._gutter.setGeometry(inside.left(), inside.top(), width, inside.height())


class PythonEditor(Editor):
    def __init__(self) -> None:
        super().__init__(lambda line, column: [], lambda line, column: None)
        self.setAccessibleName("Python")
        self.setTabChangesFocus(False)
        self.highlighter = Highlighter(self.document(), highlight_python)
        self.highlighter.look_back = 900  # a long string's start and its end look alike

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        before = cursor.block().text()[: self.place()[1] - 1]
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.insertPlainText("\n" + indent_after(before))
            self.ensureCursorVisible()
        elif key == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(INDENT)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._shift(inwards=key == Qt.Key.Key_Tab)
        elif key == Qt.Key.Key_Backspace and before.isspace() and not cursor.hasSelection():
            for _ in range((len(before) - 1) % len(INDENT) + 1 if before.endswith(" ") else 1):
                cursor.deletePreviousChar()
        else:
            super().keyPressEvent(event)

    def _shift(self, inwards: bool) -> None:
        (first, last), step = self.selected_lines(), self.textCursor()
        step.beginEditBlock()
        for line in range(first, last + 1):
            cursor = self._cursor_at(line, 1)
            text = cursor.block().text()
            cursor.insertText(INDENT * (inwards and bool(text)))
            for _ in range(0 if inwards else min(len(text) - len(text.lstrip(" ")), len(INDENT))):
                cursor.deleteChar()
        step.endEditBlock()


def _decoration(cursor: QTextCursor, looks: QTextCharFormat) -> QTextEdit.ExtraSelection:
    decoration = QTextEdit.ExtraSelection()
    decoration.cursor, decoration.format = cursor, looks
    return decoration


class _Gutter(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self.parent()
        assert isinstance(editor, Editor)
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour(theme.ALTERNATE))
            editor.paint_line_numbers(painter, self.width())
