"""What every panel is: a tab that redraws when something that it follows changes, if in sight."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QLabel, QStackedWidget, QWidget

from saga.engine import SagaError
from saga_gui.models.changes import EVERYTHING, NOTHING, Change
from saga_gui.models.wording import activity_text, queue_text
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.widgets import note

Value = TypeVar("Value")


def hint_label(text: str) -> QLabel:
    """Make the words that stand in for what there is not yet to show."""
    made = note(text)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    made.setMargin(12)
    made.setMinimumSize(1, 1)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class Panel(QStackedWidget):
    """A subclass says where it goes and what it follows, and gives `build` and `draw`."""

    name: ClassVar[str]
    areas: ClassVar[tuple[str, ...]]  # at most one in each workspace. The first is its home
    follows: ClassVar[Change]
    hint: ClassVar[str] = ""  # what to do next, while there is nothing to draw
    menu: ClassVar[str] = "View"  # or empty, for no entry
    entry: ClassVar[str] = ""  # its words in the menu, if not its name
    keys: ClassVar[str] = ""
    on_demand: ClassVar[bool] = False  # it has a tab only from when it is asked for until closed
    goes_before: ClassVar[str] = ""  # the panel whose place in front it takes, once offered
    covers: ClassVar[tuple[str, ...]] = ()  # the areas whose room it takes while in front

    def __init__(self, bench: Workbench, commands: Commands, rank: int = 0) -> None:
        super().__init__()
        self.setObjectName(self.name)
        self.setAccessibleName(self.name)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.bench, self.browser, self.commands = bench, bench.browser, commands
        self.rank, self.is_asked_for = rank, False
        self._stale = EVERYTHING
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._redraw)
        self.hint_label = hint_label(self.hint)
        self.addWidget(self.hint_label)
        self.addWidget(self.build())
        bench.changed.connect(self.hear)

    def build(self) -> QWidget:
        """Make the widgets, once."""
        raise NotImplementedError

    def draw(self, changed: Change) -> bool:
        """Catch up with what has changed, and say whether there is anything to show."""
        raise NotImplementedError

    def title(self) -> str:
        return self.name

    def is_offered(self) -> bool:
        """Say whether it should have a tab now."""
        return self.is_asked_for or not self.on_demand

    def asked_for(self) -> None:
        """Hear that the user has asked for it by its command."""

    def put_away(self) -> None:
        self.is_asked_for = False

    def answered(self, ask: Callable[[], Answer[Value]]) -> tuple[Value | None, str]:
        """Give the newest answer that there is, and the reason if it is missing or out of date."""
        try:
            answer = ask()
        except SagaError as error:
            return None, str(error)
        waiting = queue_text(self.bench.queries) if self.bench.queries.doing else "Working…"
        return answer.value, answer.failure or waiting * answer.pending

    def hear(self, change: Change) -> None:
        """Note a change. Unlike `draw`, this is called at once, even out of sight."""
        if change & Change.ACTIVITY and Change.HISTORY in self.follows and self.hint:
            runner = self.bench.runner
            waiting = runner.activity in (Activity.STARTING, Activity.COMPILING)
            self.hint_label.setText(activity_text(runner, None) if waiting else self.hint)
        if change & Change.ACTIVITY and Change.ANSWER in self.follows and not self.currentIndex():
            change |= Change.ANSWER  # so that its hint says what it waits for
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
