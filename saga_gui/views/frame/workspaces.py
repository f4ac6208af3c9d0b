"""The four workspaces: how each is divided into areas, and the tabs of panels in an area."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QTabWidget, QWidget

from saga_gui.views.panel import Panel
from saga_gui.views.widgets import boxed, column, row, split, tool

WIDEST_TAB = 200  # pixels
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Split(NamedTuple):
    way: Qt.Orientation
    parts: tuple[tuple["Split | str", int], ...]  # each area or split, and its share


def _across(*parts: tuple[Split | str, int]) -> Split:
    return Split(_ACROSS, parts)


def _down(*parts: tuple[Split | str, int]) -> Split:
    return Split(_DOWN, parts)


LAYOUTS = {
    "Write": _across((_down(("editor", 72), ("messages", 28)), 68), ("reference", 32)),
    "Evolve": _across((_down(("history", 54), ("plan", 46)), 73), ("rule", 27)),
    "Debug": _across(
        ("episodes", 26), (_down((_across(("scene", 50), ("move", 50)), 56), ("lanes", 44)), 74)
    ),
    "Compare": _across(("compare", 100)),
}
HEADLINE = "headline"  # the strip above Evolve's areas
_BARE = "editor", HEADLINE  # areas of one panel, which needs no tab


def fit_to_front(stack: QStackedWidget | QTabWidget) -> None:
    """Keep the pages behind from setting the least size of the one in front."""
    for place in range(stack.count()):
        if page := stack.widget(place):
            is_front = place == stack.currentIndex()
            policy = QSizePolicy.Policy.Preferred if is_front else QSizePolicy.Policy.Ignored
            page.setSizePolicy(policy, policy)


class Area(QTabWidget):
    def __init__(self, name: str) -> None:
        super().__init__(usesScrollButtons=True, elideMode=Qt.TextElideMode.ElideNone)
        self.name = name
        self.tabBar().setAccessibleName(f"Panels: {name}")
        self.enlarge = tool("enlarge", "Enlarge this panel, or restore it")
        self.detach = tool("detach", "Move this panel to a window of its own")
        self.enlarge.setCheckable(True)
        self.setCornerWidget(corner := boxed(row(self.enlarge, self.detach)))
        for part in (corner, self.tabBar()) if name in _BARE else ():
            part.hide()
        self.currentChanged.connect(lambda: fit_to_front(self))

    @property
    def panels(self) -> list[Panel]:
        return [page for n in range(self.count()) if isinstance(page := self.widget(n), Panel)]

    @property
    def front(self) -> Panel | None:
        page = self.currentWidget()
        return page if isinstance(page, Panel) and self.isTabVisible(self.currentIndex()) else None

    def hold(self, panel: Panel) -> None:
        if self.indexOf(panel) < 0:
            self.insertTab(sum(each.rank < panel.rank for each in self.panels), panel, panel.name)
            fit_to_front(self)

    def refresh(self) -> None:
        """Give a tab to each panel that has something to offer, under its present title."""
        for place, panel in enumerate(self.panels):
            if self.isTabVisible(place) != (offered := panel.is_offered()):
                self.setTabVisible(place, offered)
                if offered and self.front and self.front.name == panel.goes_before:
                    self.setCurrentIndex(place)
            middle = Qt.TextElideMode.ElideMiddle
            title = self.fontMetrics().elidedText(panel.title(), middle, WIDEST_TAB)
            if self.tabText(place) != (title := title.replace("&", "&&")):
                self.setTabText(place, title)
        if self.front is None:
            self.setCurrentIndex(next(filter(self.isTabVisible, range(self.count())), 0))


class Workspace(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.areas = name, dict[str, Area]()
        self.enlarged: Area | None = None
        self._body = self._built(LAYOUTS[name], name)
        layout = column(self._body, grow=0)
        layout.setSpacing(0)
        if name == "Evolve":
            self.areas[HEADLINE] = Area(HEADLINE)
            self.areas[HEADLINE].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            layout.insertWidget(0, self.areas[HEADLINE])
        self.setLayout(layout)

    def fronts(self) -> Iterator[Panel]:
        """Give the panel in front of each area that shows."""
        return (a.front for a in self.areas.values() if a.front and a.isVisibleTo(self))

    def toggle_enlarged(self, area: Area) -> None:
        self.enlarged = None if self.enlarged is area else area
        self.arrange()

    def arrange(self) -> None:
        """Show each area that has a tab, unless another is enlarged or covers it."""
        for area in self.areas.values():
            area.refresh()
        if self.enlarged and not self.enlarged.front:
            self.enlarged = None
        covered = {name for a in self.areas.values() if a.front for name in a.front.covers}
        for name, area in self.areas.items():
            area.enlarge.setChecked(area is self.enlarged)
            has_room = area is self.enlarged if self.enlarged else name not in covered
            _show(area, has_room and area.front is not None)
        self._fold(self._body)

    def _fold(self, part: QWidget | None) -> bool:
        """Hide the splitters that have nothing left in them, and say whether a part shows."""
        if isinstance(part, QSplitter):
            _show(part, sum(self._fold(part.widget(place)) for place in range(part.count())) > 0)
        return part is not None and not part.isHidden()

    def _built(self, part: Split | str, name: str) -> QWidget:
        if isinstance(part, str):
            return self.areas.setdefault(part, Area(part))
        inside = enumerate(part.parts)
        shares = {self._built(each, f"{name} {n}"): share for n, (each, share) in inside}
        return split(name, shares, part.way)


def _show(widget: QWidget, wanted: bool) -> None:
    if widget.isHidden() == wanted:
        widget.setVisible(wanted)


class Floating(QWidget):
    """A panel in a window of its own, as for a second screen. Closing it puts the panel back."""

    closed = Signal()

    def __init__(self, parent: QWidget, panel: Panel) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"{panel.name} — SAGA Workbench")
        self.resize(panel.size().expandedTo(parent.size() * 0.6))
        self.setLayout(column(panel))
        panel.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        panel.show()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
