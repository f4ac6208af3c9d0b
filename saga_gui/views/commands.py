"""All that the user can ask for. A command is one menu entry, and any number of buttons."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QPushButton

from saga_gui.models.workbench import Workbench
from saga_gui.views.dialogs import Dialogs
from saga_gui.views.widgets import button

MENUS = ("&File", "&Edit", "&Run", "E&xamine", "&Group", "&View", "&Help")


class Commands:
    def __init__(self, window: QMainWindow, bench: Workbench, dialogs: Dialogs) -> None:
        self._window, self._bench, self.dialogs = window, bench, dialogs
        self.menus = {name.replace("&", ""): window.menuBar().addMenu(name) for name in MENUS}
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.before: Callable[[], None] = lambda: None
        # Wraps what plays a world, so that it first offers to save its code. The File menu sets it.
        self.saving_code: Callable[[Callable[[], object]], Callable[[], object]] = lambda do: do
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

    def button(self, name: str, text: str = "") -> QPushButton:
        action = self.actions[name]
        made = button(text or action.iconText(), action.trigger)
        made.setEnabled(action.isEnabled())
        made.setToolTip(action.statusTip())
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        action.enabledChanged.connect(made.setEnabled)
        return made

    def link(self, text: str, name: str) -> QPushButton:
        """Make a button for a command that may not have been added yet."""
        return button(text, lambda: self.actions[name].trigger())

    def update(self) -> None:
        for action, when in self._conditions.items():
            action.setEnabled(bool(when()))
