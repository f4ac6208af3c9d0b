"""Colouring rule text."""

from PySide6.QtGui import QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from saga.grammar import highlight
from saga_gui.views import theme


def qt_length(text: str) -> int:
    """Count as Qt does, in UTF-16 units. The grammar counts code points."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._formats: dict[str, QTextCharFormat] = {}

    def highlightBlock(self, text: str) -> None:
        highlights, state = highlight(text, self.previousBlockState())
        self.setCurrentBlockState(state)
        narrow = qt_length(text) == len(text)
        for start, length, kind in highlights:
            if not narrow:
                start, length = qt_length(text[:start]), qt_length(text[start : start + length])
            self.setFormat(start, length, self._looks(kind))

    def restyle(self) -> None:
        """Take up the theme's present colours."""
        self._formats = {}
        self.rehighlight()

    def _looks(self, kind: str) -> QTextCharFormat:
        if kind not in self._formats:
            looks = self._formats[kind] = QTextCharFormat()
            looks.setForeground(theme.ink(kind))
            looks.setFontItalic(kind == "comment")
            if kind in ("keyword", "label"):
                looks.setFontWeight(QFont.Weight.Bold)
        return self._formats[kind]
