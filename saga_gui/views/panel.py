"""What every panel is: a tab that redraws when something that it follows changes, if in sight."""

from collections.abc import Callable
from typing import ClassVar, Literal, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QStackedWidget, QWidget

from saga.engine.common.errors import UsageError
from saga_gui.models.changes import EVERYTHING, NOTHING, Change
from saga_gui.models.evolve.browser import Source
from saga_gui.models.wording import activity_text
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.widgets import note

Area = Literal["left", "centre", "right", "bottom"]
Value = TypeVar("Value")


def hint_label(text: str) -> QLabel:
    """Make the words that stand in for what there is not yet to show."""
    made = note(text)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(12)
    made.setMinimumWidth(1)
    return made


class Panel(QStackedWidget):
    """A subclass says where it goes and what it follows, and gives `build` and `draw`."""

    name: ClassVar[str]
    area: ClassVar[Area]
    follows: ClassVar[Change]
    hint: ClassVar[str] = ""  # what to do next, while there is nothing to draw
    menu: ClassVar[str] = "View"
    entry: ClassVar[str] = ""  # its words in the menu, if not its name
    keys: ClassVar[str] = ""
    on_demand: ClassVar[bool] = False  # it has a tab only from when it is asked for until closed
    wide: ClassVar[bool] = False  # in front, it takes the room of the right and bottom areas
    examines: ClassVar[Source | None] = None  # the plan that questions are about while it shows

    wanted = Signal()  # asks to be brought to the front
    unwanted = Signal()  # asks for its tab to go, if it is on demand

    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self.setObjectName(self.name)
        self.bench, self.browser, self.commands = bench, bench.browser, commands
        self._stale = EVERYTHING
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._redraw)
        self.hint_label = hint_label(self.hint)
        self.addWidget(self.hint_label)
        self.addWidget(self.build())
        if self.wide:  # or, even from behind, it would take its height from the bottom area
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        bench.changed.connect(self.hear)

    def build(self) -> QWidget:
        """Make the widgets, once."""
        raise NotImplementedError

    def draw(self, changed: Change) -> bool:
        """Catch up with what has changed, and say whether there is anything to show."""
        raise NotImplementedError

    def title(self) -> str:
        return self.name

    def answered(self, ask: Callable[[], Answer[Value]]) -> tuple[Value | None, str]:
        """Give the newest answer that there is, and the reason if it is missing or out of date."""
        try:
            answer = ask()
        except UsageError as error:
            return None, str(error)
        return answer.value, answer.failure or "Working…" * answer.pending

    def hear(self, change: Change) -> None:
        """Note a change. Unlike `draw`, this is called at once, even out of sight."""
        if change & Change.ACTIVITY and Change.HISTORY in self.follows and self.hint:
            runner = self.bench.runner
            waiting = runner.activity in (Activity.STARTING, Activity.COMPILING)
            self.hint_label.setText(activity_text(runner, None) if waiting else self.hint)
        if change & (self.follows | Change.THEME):
            self._stale |= EVERYTHING if change & Change.THEME else change
            self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._redraw()

    def _redraw(self) -> None:
        if self._stale and self.isVisible():
            changed, self._stale = self._stale, NOTHING
            was_empty = self.currentIndex() == 0
            self.setCurrentIndex(self.draw(EVERYTHING if was_empty else changed))
