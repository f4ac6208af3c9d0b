"""All that the user can ask for. A command is one menu entry, and any number of buttons."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QPushButton

from saga_gui.models.workbench import Workbench
from saga_gui.views.dialogs import Dialogs

MENUS = ("&File", "&Edit", "&Run", "E&xamine", "&Group", "&View", "&Help")


class Commands:
    def __init__(self, window: QMainWindow, bench: Workbench, dialogs: Dialogs) -> None:
        self._window, self._bench, self.dialogs = window, bench, dialogs
        self.menus = {name.replace("&", ""): window.menuBar().addMenu(name) for name in MENUS}
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.before: Callable[[], None] = lambda: None
        bench.changed.connect(lambda _: self.update())

    def add(
        self,
        menu: str,
        text: str,
        do: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
        when: Callable[[], object] = lambda: True,
        name: str = "",
    ) -> QAction:
        """Add a command, known from now on by `name`, or else by its text without & and …."""
        action = self.action(text, do)
        action.setIconText(name)
        action.setShortcut(QKeySequence(keys))
        action.setEnabled(bool(when()))
        self.menus[menu].addAction(action)
        self.actions[action.iconText().removesuffix("…")] = action
        self._conditions[action] = when
        return action

    def action(self, text: str, do: Callable[[], object]) -> QAction:
        """Make an action that shows the user's mistakes instead of raising them."""
        action = QAction(text, self._window)
        action.triggered.connect(lambda: self.carry_out(do))
        return action

    def carry_out(self, do: Callable[[], object]) -> None:
        self.before()
        with self._bench.reporting():
            do()

    def button(self, name: str) -> QPushButton:
        action = self.actions[name]
        button = QPushButton(action.iconText())
        button.setEnabled(action.isEnabled())
        button.setToolTip(action.statusTip())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(action.trigger)
        action.enabledChanged.connect(button.setEnabled)
        return button

    def update(self) -> None:
        for action, when in self._conditions.items():
            action.setEnabled(bool(when()))
