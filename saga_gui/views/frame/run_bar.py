"""The bar that sets up the next run."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QToolBar, QWidget

from saga.engine.api import DEFAULT_LEARNER, LEARNERS
from saga_gui.models.changes import EVERYTHING, Change
from saga_gui.models.evolve.launch import UNITS
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.widgets import named, narrow_picker, note, offer, picker, show_text, tooltip

NOTHING = "nothing"


class RunBar(QToolBar):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__("Next run", movable=False)
        self._bench, choose = bench, bench.launch.choose
        self.start = narrow_picker("Start from", 12)
        self.start.activated.connect(lambda: choose(from_editor=self.start.currentData()))
        self._place("Next run: from", self.start)
        self.learner = self._combo("Learner", "by", lambda name: choose(learner=name))
        self.length = self._field("Length", "for", 9, lambda text: choose(length=text))
        self.length.setToolTip("How long to learn. Continue adds as much to a finished run.")
        self.unit = self._combo("Unit of length", "", lambda unit: choose(unit=unit))
        self.seed = self._field("Random seed", "random seed", 3, lambda text: choose(seed=text))
        self.seed.setToolTip("The same number, with the same settings, gives the same run.")
        self.more = commands.link("Settings…", "Learner's settings")
        self._place("", self.more)
        bench.changed.connect(self._draw)
        self._draw(EVERYTHING)

    def _place(self, words: str, widget: QWidget) -> None:
        if words:
            caption = note(f" {words}")
            caption.setWordWrap(False)
            self.addWidget(caption)
        self.addWidget(widget)

    def _combo(self, name: str, words: str, put: Callable[[str], None]) -> QComboBox:
        combo = picker(name)
        combo.textActivated.connect(put)
        self._place(words, combo)
        return combo

    def _field(self, name: str, words: str, digits: int, put: Callable[[str], None]) -> QLineEdit:
        field = named(QLineEdit(), name)
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits) + 14)
        field.textEdited.connect(put)
        self._place(words, field)
        return field

    def _draw(self, change: Change) -> None:
        if not change & (Change.CHECK | Change.LAUNCH | Change.FILES):
            return
        document, launch = self._bench.document, self._bench.launch
        choices, usual, world = (
            launch.choices,
            launch.learner.default_episodes,
            document.checked.world,
        )
        offer(
            self.start, {document.name or "no rule file": True, NOTHING: False}, choices.from_editor
        )
        where = f", in {world.title}" if world else ""
        self.start.setToolTip(tooltip(f"The rules with which the next run begins{where}."))
        offer(self.learner, {name: name for name in LEARNERS}, choices.learner)
        self.learner.setToolTip(tooltip(launch.learner.summary))
        offer(self.unit, {unit: unit for unit in UNITS}, choices.unit)
        is_taught = choices.teacher and choices.learner == DEFAULT_LEARNER
        self.more.setText("With a teacher…" if is_taught else "Settings…")
        show_text(self.seed, choices.seed)
        show_text(self.length, choices.length)
        own_length = f"{usual:,}" if usual else "until done"
        self.length.setPlaceholderText(own_length if choices.unit != "seconds" else "")
