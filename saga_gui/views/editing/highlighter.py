"""Colouring text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from PySide6.QtGui import QFont, QTextBlock, QTextCharFormat, QTextDocument, QTextLayout

from saga.grammar import Highlight, highlight
from saga_gui.views import theme

LOOK_BACK = 20  # lines, to find out how the first in sight begins
Lexer = Callable[[str, int], tuple[Sequence[Highlight], int]]


def qt_length(text: str) -> int:
    """Count as Qt does, in UTF-16 units. The grammar counts code points."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Highlighter:
    """Colours lines as they come into sight, since all of a long file would take a second."""

    def __init__(self, document: QTextDocument, lexer: Lexer = highlight) -> None:
        self._document, self._highlight = document, lru_cache(maxsize=1000)(lexer)
        self._coloured: dict[int, tuple[str, int]] = {}  # by line: its text and first state
        document.contentsChange.connect(lambda *_: self._coloured.clear())
        self._formats: dict[str, QTextCharFormat] = {}
        self.look_back = LOOK_BACK

    def colour(self, blocks: list[QTextBlock]) -> None:
        """Colour some lines that follow one another."""
        first, state = blocks[0].blockNumber() if blocks else 0, -1
        for number in range(max(first - self.look_back, 0), first):
            state = self._highlight(self._document.findBlockByNumber(number).text(), state)[1]
        for block in blocks:
            start = block.text(), state
            highlights, state = self._highlight(*start)
            if self._coloured.get(block.blockNumber()) != start:
                self._coloured[block.blockNumber()] = start
                block.layout().setFormats(list(self._ranges(block.text(), highlights)))
                self._document.markContentsDirty(block.position(), block.length())

    def restyle(self) -> None:
        """Take up the theme's present colours."""
        self._formats, self._coloured = {}, {}

    def _ranges(self, text: str, found: Iterable[Highlight]) -> Iterator[QTextLayout.FormatRange]:
        for start, length, kind in found:
            span = QTextLayout.FormatRange()
            span.start, span.length = qt_length(text[:start]), qt_length(text[start:][:length])
            span.format = self._looks(kind)
            yield span

    def _looks(self, kind: str) -> QTextCharFormat:
        if kind not in self._formats:
            looks = self._formats[kind] = QTextCharFormat()
            looks.setForeground(theme.ink(kind))
            looks.setFontItalic(kind == "comment")
            if kind in ("keyword", "label"):
                looks.setFontWeight(QFont.Weight.Bold)
        return self._formats[kind]
