"""Small pieces that many views use. Users' text goes in only as plain text, or escaped."""

from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from saga_gui.models.wording import differences
from saga_gui.views import theme

Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", wrap: bool = False) -> QLabel:
    plain = QLabel(text)
    plain.setTextFormat(Qt.TextFormat.PlainText)
    plain.setWordWrap(wrap)
    return plain


def note(text: str = "") -> QLabel:
    """Make a label for what matters less."""
    quiet = label(text, wrap=True)
    quiet.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return quiet


def heading(text: str = "") -> QLabel:
    strong = label(text)
    font = strong.font()
    font.setBold(True)
    strong.setFont(font)
    return strong


def show_problem(place: QLabel, problem: str, otherwise: str = "") -> None:
    """Show what is wrong in the colour of errors or, if nothing is, other words."""
    colours, role = place.palette(), QPalette.ColorRole.WindowText
    colours.setColor(role, theme.ink("error") if problem else theme.colour(role))
    place.setPalette(colours)
    place.setText(problem or otherwise)


def button(text: str, do: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.clicked.connect(lambda: do())
    return made


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def row(*parts: QWidget | QLayout, grow: int | None = None) -> QHBoxLayout:
    """Lay parts side by side. The part at `grow` takes the spare room."""
    return _filled(QHBoxLayout(), parts, grow)


def column(*parts: QWidget | QLayout, grow: int | None = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, grow)


def _filled(box: Box, parts: Iterable[QWidget | QLayout], grow: int | None) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(4)
    for place, part in enumerate(parts):
        if isinstance(part, QWidget):
            box.addWidget(part, place == grow)
        else:
            box.addLayout(part, place == grow)
    return box


def boxed(layout: QBoxLayout, margin: int = 0) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    widget.setLayout(layout)
    return widget


def split(
    name: str, shares: dict[QWidget, int], way: Qt.Orientation = Qt.Orientation.Horizontal
) -> QSplitter:
    """Make a splitter, which the window remembers by its name."""
    splitter = QSplitter(way, childrenCollapsible=False)
    splitter.setObjectName(name)
    for part in shares:
        splitter.addWidget(part)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    return area


class Picker(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change a setting


def picker(name: str) -> QComboBox:
    return Picker(name)


def offer(combo: QComboBox, choices: dict[str, object], current: object) -> None:
    """Fill a combo box with texts and their values, leaving it be if it has them."""
    held = [(combo.itemText(place), combo.itemData(place)) for place in range(combo.count())]
    if held != list(choices.items()):
        combo.clear()
        for text, value in choices.items():
            combo.addItem(text, value)
    combo.setCurrentIndex(combo.findData(current))


def show_text(field: QLineEdit, text: str) -> None:
    """Set a field's text without moving the cursor of someone who is typing it."""
    if field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)  # of a long number, the first digits matter


def carried_file(data: QMimeData) -> Path | None:
    """Give the file that is being dragged, if it is one."""
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


def page() -> QTextBrowser:
    view = QTextBrowser(openLinks=False)
    view.setFrameShape(QFrame.Shape.NoFrame)
    return view


def show_html(view: QTextBrowser, html: str) -> None:
    """Set a page's text, keeping the reader's place."""
    place = view.verticalScrollBar().value()
    view.setHtml(html)
    view.verticalScrollBar().setValue(place)


def code_html(html: str) -> str:
    return f"<p style=\"font-family: '{theme.fixed_font().family()}'; margin: 2px 0\">{html}</p>"


def quiet_html(text: str) -> str:
    return f"<span style='color: {theme.ink('comment').name()}'>{escape(text)}</span>"


def link_html(text: str, target: str) -> str:
    colour = theme.ink("keyword").name()
    return f"<a href='#{escape(target)}' style='color: {colour}'>{escape(text)}</a>"


def _marked(text: str, tag: str, colour: int) -> str:
    style = f"background-color: {theme.faded(theme.series(colour), 0.3).name()}"
    return f"<{tag} style='{style}'>{escape(text)}</{tag}>" if text else ""


def _marked_pairs(before: str, after: str) -> list[tuple[str, str]]:
    """Mark what went, and what came, by shape as well as by colour."""
    return [
        (escape(old), escape(new)) if old == new else (_marked(old, "s", 1), _marked(new, "b", 0))
        for old, new in differences(before, after)
    ]


def diff_html(before: str, after: str) -> tuple[str, str]:
    old, new = zip(*_marked_pairs(before, after), strict=True)
    return code_html(" ".join(old)), code_html(" ".join(new))


def merged_diff_html(before: str, after: str) -> str:
    pairs = _marked_pairs(before, after)
    return code_html(" ".join(new if old == new else f"{old} {new}" for old, new in pairs))
