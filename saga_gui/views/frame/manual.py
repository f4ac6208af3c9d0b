"""The manual, from the pages that are installed with the program."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

import saga.resources
from saga_gui.views import theme
from saga_gui.views.widgets import boxed, button, column, named, row, split

FOLDER = Path(saga.resources.__file__).resolve().parents[1] / "docs"
INDEX = FOLDER / "README.md"
_PAGE = Qt.ItemDataRole.UserRole


def pages() -> dict[Path, str]:
    """Give each page's text: the index, then those that it names, in its order, then any others."""
    named = re.findall(r"\]\(([^)#]+\.md)", INDEX.read_text("utf-8"))
    paths = [INDEX, *((FOLDER / each).resolve() for each in named), *sorted(FOLDER.rglob("*.md"))]
    inside = (path for path in paths if path.is_relative_to(FOLDER) and path.is_file())
    return {path: path.read_text("utf-8") for path in inside}


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Shrink a picture to the page's width."""
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        image = QImage.fromData(found)
        image.setDevicePixelRatio(max(image.width() / max(self.viewport().width() - 60, 200), 1))
        return image


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window, windowTitle="Manual — SAGA Workbench")
        self._pages: dict[Path, str] = {}
        self.search = named(QLineEdit(placeholderText="Search the manual"), "Search")
        self.search.setClearButtonEnabled(True)
        self.contents = named(QListWidget(), "Pages")
        self.contents.setWordWrap(True)
        self.page = named(_Page(openLinks=False), "Page")
        self.page.document().setDocumentMargin(20)
        self.back = button("Back", self.page.backward)
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.anchorClicked.connect(self._follow)
        self.page.sourceChanged.connect(self._dress)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._find_next)
        self.contents.currentItemChanged.connect(self._pick)
        side = boxed(column(row(self.search, self.back, grow=0), self.contents, grow=1), 6)
        self.setLayout(column(split("manual", {side: 26, self.page: 74})))

    def begin(self) -> None:
        if not self._pages:
            self._pages = pages()
            self.resize(self.screen().availableSize().boundedTo(QSize(1100, 800)))
            self.show()
            self._list()
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.setFocus()

    def _list(self) -> None:
        """List the pages that hold what is sought, those that say most of it first."""
        sought = self.search.text().strip().casefold()
        counts = {path: text.casefold().count(sought) for path, text in self._pages.items()}
        self.contents.clear()
        for path in sorted(filter(counts.get, counts), key=lambda p: -counts[p] * bool(sought)):
            title = self._pages[path].partition("\n")[0].lstrip("# ").replace("`", "")
            QListWidgetItem(title, self.contents).setData(_PAGE, str(path))
        self.contents.setCurrentRow(0)

    def _pick(self, item: QListWidgetItem | None) -> None:
        if item:
            self._turn_to(QUrl.fromLocalFile(item.data(_PAGE)))
            self._find_next()

    def _find_next(self) -> None:
        if (sought := self.search.text().strip()) and not self.page.find(sought):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(sought)

    def _follow(self, link: QUrl) -> None:
        target = self.page.source().resolved(link)
        if target.scheme() in ("http", "https"):
            QDesktopServices.openUrl(target)
        elif Path(target.toLocalFile()).resolve() in self._pages:
            self._turn_to(target)

    def _turn_to(self, url: QUrl) -> None:
        self.page.setSource(url, QTextDocument.ResourceType.MarkdownResource)

    def _dress(self, url: QUrl) -> None:
        """Give the page some air, and go to the heading that its address names."""
        block, top = self.page.document().begin(), None
        while block.isValid():
            cursor, looks = QTextCursor(block), block.blockFormat()
            if looks.headingLevel():
                looks.setTopMargin(18)
                looks.setBottomMargin(8)
                top = block if _anchor(block.text()) == url.fragment() else top
            elif looks.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                looks.setBackground(theme.faded(theme.series(None), 0.15))
            cursor.setBlockFormat(looks)
            block = block.next()
        if top is not None:
            height = self.page.document().documentLayout().blockBoundingRect(top).top()
            self.page.verticalScrollBar().setValue(int(height))
