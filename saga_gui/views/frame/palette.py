"""The command palette: type a few letters of any command, example or file of the project."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.frame.file_menu import FileMenu
from saga_gui.views.widgets import column, note

MOST_LISTED = 100
_MOVING = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class Entry(NamedTuple):
    title: str
    place: str  # its menu, or its kind of file
    keys: str
    about: str
    do: Callable[[], object] | None  # None while it cannot be done


def matching(entries: list[Entry], typed: str) -> list[Entry]:
    """Keep those that hold every word. Those that have them in their titles come first."""
    words = typed.casefold().split()

    def rank(entry: Entry) -> tuple[bool, int, bool]:
        title = entry.title.casefold()
        is_start = title.startswith(" ".join(words))
        return entry.do is None, sum(word not in title for word in words), not is_start

    found = (e for e in entries if all(word in " ".join(e[:4]).casefold() for word in words))
    return sorted(found, key=rank)


class Palette(QDialog):
    def __init__(
        self, window: QWidget, bench: Workbench, commands: Commands, files: FileMenu
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Find a command")
        self._window, self._bench, self._commands, self._files = window, bench, commands, files
        self._entries: list[Entry] = []
        self.listed: list[Entry] = []
        self.typed = QLineEdit(placeholderText="Type a command, an example or a file")
        self.typed.setAccessibleName("Command")
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Commands")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.about = note()
        self.typed.textChanged.connect(self._list)
        self.typed.returnPressed.connect(self._take)
        self.list.itemClicked.connect(self._take)
        self.list.currentItemChanged.connect(self._describe)
        layout = column(self.typed, self.list, self.about, grow=1)
        layout.setContentsMargins(8, 8, 8, 8)
        self.setLayout(layout)
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setObjectName("palette")

    def begin(self) -> None:
        menus = self._commands.menus.items()
        self._entries = [e for name, menu in menus for e in _entries_of(menu, name)]
        self._entries += self._project_files()
        self.typed.clear()
        self._list()
        self.resize(min(640, self._window.width() - 40), min(420, self._window.height() - 80))
        corner = QPoint((self._window.width() - self.width()) // 2, 60)
        self.move(self._window.mapToGlobal(corner))
        self.show()
        self.typed.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVING:
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _project_files(self) -> Iterator[Entry]:
        listing = self._bench.project.listing
        for kind, paths in (
            ("Python", [*listing.simulators, *listing.scripts]),
            ("Rule file", listing.plans),
            ("Run", [run.path for run in listing.runs]),
        ):
            for path in paths:
                do = partial(self._commands.carry_out, partial(self._files.open, path))
                yield Entry(path.name, kind, "", "", do)

    def _list(self) -> None:
        self.listed = matching(self._entries, self.typed.text())[:MOST_LISTED]
        self.list.clear()
        for entry in self.listed:
            item = QTreeWidgetItem(self.list, list(entry[:3]))
            item.setDisabled(entry.do is None)
            for section in 1, 2:
                item.setForeground(section, theme.ink("comment"))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self._describe()

    def _current(self) -> Entry | None:
        row = self.list.currentIndex().row()
        return self.listed[row] if 0 <= row < len(self.listed) else None

    def _describe(self) -> None:
        entry = self._current()
        self.about.setText(entry.about if entry else "Nothing matches." * (not self.listed))

    def _take(self) -> None:
        if (entry := self._current()) and entry.do:
            self.accept()
            entry.do()


def _entries_of(menu: QMenu, place: str) -> Iterator[Entry]:
    menu.aboutToShow.emit()  # some are filled as they open
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        title = action.text().replace("&&", "\0").replace("&", "").replace("\0", "&")
        if action in submenus:
            yield from _entries_of(submenus[action], f"{place} > {title}")
        elif not action.isSeparator():
            do = action.trigger if action.isEnabled() else None
            yield Entry(title, place, action.shortcut().toString(), action.statusTip(), do)
