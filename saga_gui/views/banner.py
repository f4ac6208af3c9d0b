"""The strip that says what went wrong, without stopping the user's work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from saga_gui.views import theme
from saga_gui.views.widgets import label, row

MOST_LINES, MOST_CHARACTERS = 4, 700


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message, dismiss = label(wrap=True), QPushButton("Dismiss")
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(1)  # a long word must not widen the window
        dismiss.clicked.connect(self.hide)
        layout = row(self.message, dismiss, grow=0)
        layout.setContentsMargins(8, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    def tell(self, message: str) -> None:
        short = "\n".join(message.splitlines()[:MOST_LINES])[:MOST_CHARACTERS]
        self.message.setText(short if short == message else f"{short}…")
        edge = theme.ink("error")
        fill = theme.faded(edge, 0.14).name()
        self.setStyleSheet(f"#banner {{ background: {fill}; border: 1px solid {edge.name()} }}")
        self.show()
