"""Strips that say what went wrong, or what awaits a decision, while the user works on."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from saga_gui.views import theme
from saga_gui.views.widgets import button, label, row

MOST_LINES, MOST_CHARACTERS = 4, 700


class Banner(QFrame):
    """`ink` is its colour. `choose` carries out a choice, once the strip has gone."""

    def __init__(self, ink: str, choose: Callable[[Callable[[], object]], None]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._ink, self._choose = ink, choose
        self.message, self.buttons = label(wrap=True), dict[str, QPushButton]()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(1)  # a long word must not widen the window
        self._row = row(self.message, grow=0)
        self._row.setContentsMargins(8, 4, 4, 4)
        self.setLayout(self._row)
        self.hide()

    def tell(self, message: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        short = "\n".join(message.splitlines()[:MOST_LINES])[:MOST_CHARACTERS]
        self.message.setText(short if short == message else f"{short}…")
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        offered = (choices or {"Dismiss": self.hide}).items()
        self.buttons = {text: button(text, partial(self._choose, do)) for text, do in offered}
        for new in self.buttons.values():
            self._row.addWidget(new)
        edge = theme.ink(self._ink)
        fill = theme.faded(edge, 0.14).name()
        self.setStyleSheet(
            f"#banner {{ background: {fill}; border-left: 4px solid {edge.name()} }}"
        )
        self.show()
