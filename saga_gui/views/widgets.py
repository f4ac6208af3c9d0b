"""Small pieces that many views use. Users' text goes in only as plain text, or escaped."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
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
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from saga_gui.models.debug.faults import Faults, Link
from saga_gui.models.wording import differences
from saga_gui.views import theme

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Button = TypeVar("Button", bound=QAbstractButton)


def named(widget: Widget, name: str) -> Widget:
    """Give a widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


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
    set_ink(place, "error" if problem else None)
    place.setText(problem or otherwise)


def button(text: str, do: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: do())
    return made


def primary(made: Button) -> Button:
    """Mark the button that a newcomer should press next."""
    made.setObjectName("primary")
    return made


def tool(icon: str, name: str) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setIcon(theme.icon(icon))
    made.setAccessibleName(name)
    made.setToolTip(name)
    return made


def line_label() -> QLabel:
    """Make a label of one line, which is cut short sooner than widen the window."""
    made = label()
    made.setMinimumWidth(1)
    return made


def set_ink(place: QWidget, ink: str | None) -> None:
    colours, role = place.palette(), place.foregroundRole()
    colours.setColor(role, theme.ink(ink) if ink else theme.colour(role))
    place.setPalette(colours)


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
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=1)
    splitter.setObjectName(name)
    for part in shares:
        splitter.addWidget(part)
    for place, share in enumerate(shares.values()):
        splitter.setStretchFactor(place, share)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(content)
    area.setBackgroundRole(QPalette.ColorRole.Base)
    content.setBackgroundRole(QPalette.ColorRole.Base)
    return area


class Picker(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change a setting


def picker(name: str) -> QComboBox:
    return Picker(name)


def narrow_picker(name: str, characters: int = 0) -> QComboBox:
    """Make one that a long entry does not widen."""
    made = Picker(name)
    made.setSizeAdjustPolicy(made.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(characters)
    return made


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


def page(name: str) -> QTextBrowser:
    view = QTextBrowser(openLinks=False)
    view.setAccessibleName(name)
    view.document().setDocumentMargin(8)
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


def linked_html(text: str, links: Sequence[Link]) -> str:
    """Escape a text, and make some stretches of it links, each named by its place among them."""
    pieces, at = list[str](), 0
    for place, link in enumerate(links):
        pieces += escape(text[at : link.start]), link_html(text[link.start : link.end], str(place))
        at = link.end
    return "".join([*pieces, escape(text[at:])])


class Linked(QLabel):
    """Words in which a fault's line of Python, and its move, can be clicked."""

    def __init__(self, faults: Faults, carry_out: Callable[[Callable[[], object]], None]) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._faults, self.links, self.plain = faults, list[Link](), ""
        self.setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.linkActivated.connect(lambda link: carry_out(self.links[int(link[1:])].follow))

    def show_text(self, text: str, ink: str | None = None) -> None:
        self.plain, self.links = text, self._faults.links_in(text[:1000]) if ink == "error" else []
        html = linked_html(text[:1000], self.links).replace("\n", "<br>")
        self.setText(f"<span style='color: {theme.ink(ink).name()}'>{html}</span>" if ink else html)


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
