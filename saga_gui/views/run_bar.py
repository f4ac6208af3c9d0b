"""The toolbar that sets up a run, and the Run menu."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QInputDialog, QLineEdit, QToolBar, QWidget

from saga.engine.catalogue import WORLDS
from saga.engine.learners import LEARNERS
from saga_gui.models.changes import EVERYTHING, Change
from saga_gui.models.evolve.launch import UNITS
from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.break_menu import BreakMenu
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import ANY_FILE
from saga_gui.views.widgets import label, offer, picker, show_text, tooltip

_STARTS: dict[str, object] = {"the editor": True, "random rules": False}
# The last entries of the World list, and how the name of each such world starts.
_OTHER_WORLDS = {"A Python file…": "", "A table…": "table:", "Gymnasium…": "gym:"}
_FILES = {"": "Python files (*.py)", "table:": "Tables (*.csv *.tsv *.txt)"}


class RunBar(QToolBar):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__("Run", movable=False)
        self._bench, self._commands, choose = bench, commands, bench.launch.choose
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self._add_commands(commands)
        self.addSeparator()

        self.world = self._combo("World", self._choose_world)
        self.world.setMaximumWidth(170)
        self.world.view().setMinimumWidth(220)
        self.world.setPlaceholderText("none")
        self.start = self._combo("Start from", lambda text: choose(from_editor=_STARTS[text]))
        self.start.setToolTip("The rules with which the next run begins.")
        self.learner = self._combo("Learner", lambda name: choose(learner=name))
        self.seed = self._field("Random seed", 5, lambda text: choose(seed=text))
        self.seed.setToolTip("The same number, with the same settings, gives the same run.")
        self.length = self._field("Length", 11, lambda text: choose(length=text))
        self.length.setToolTip("How long to learn. Continue adds as much to a finished run.")
        self.unit = self._combo("", lambda unit: choose(unit=unit))
        self.unit.setAccessibleName("Unit of length")
        bench.changed.connect(self._draw)
        self._draw(EVERYTHING)

    def _add_commands(self, commands: Commands) -> None:
        bench, runner = self._bench, self._bench.runner

        def can_pause() -> object:
            return runner.activity is Activity.LEARNING

        def can_continue() -> object:
            run = bench.browser.run
            stopped = run and not (runner.busy or run.status.ending)
            return runner.activity is Activity.PAUSED or stopped

        def can_stop() -> object:
            going = runner if runner.busy else bench.experiments.runner
            return going.activity is not Activity.STOPPING and (going.busy or bench.slow_queue)

        for text, do, keys, when, tip in (
            ("&Run", bench.start_run, "F5", lambda: not runner.busy, "Start a new run"),
            ("&Pause", runner.pause, "F6", can_pause, "Hold the run"),
            ("&Continue", bench.continue_run, "F7", can_continue, "Learn on in the open run"),
            ("&Stop", bench.stop, "F8", can_stop, "Save and stop the run, or whatever takes long"),
        ):
            action = commands.add("Run", text, do, keys, when)
            action.setIcon(theme.icon(action.iconText().lower()))
            action.setToolTip(f"{tip} ({keys})")
            self.addAction(action)
        commands.add(
            "Run",
            "Continue from the &editor's rules",
            bench.continue_edited,
            "Shift+F7",
            lambda: bench.browser.shown and runner.activity in (Activity.IDLE, Activity.PAUSED),
        ).setStatusTip("Go on with the open run from the editor's rules. The run records the edit.")
        commands.menus["Run"].addSeparator()
        self.breaks = BreakMenu(bench, commands)
        commands.menus["Run"].addSeparator()
        commands.add("Run", "&Trust world…", bench.trust.ask, when=lambda: bench.trust.wanted)
        commands.add("Run", "Try &again", bench.try_again).setStatusTip(
            "Ask again the questions that failed or were stopped."
        )

    def _choose_world(self, text: str) -> None:
        if name := self._worlds.get(text) or self._ask_for_world(_OTHER_WORLDS[text]):
            self._commands.carry_out(lambda: self._bench.choose_world(name))
        self._draw(Change.CHECK)

    def _ask_for_world(self, prefix: str) -> str | None:
        if prefix in _FILES:
            path = self._commands.dialogs.existing_file("Choose a world", _FILES[prefix], ANY_FILE)
            return f"{prefix}{path}" if path else None
        question = "The environment's id, or module:id for one of your own:"
        typed, accepted = QInputDialog.getText(self, "Gymnasium", question, text="CartPole-v1")
        name = typed.strip().removeprefix(prefix)
        return prefix + name if accepted and name else None

    def _place(self, title: str, widget: QWidget) -> None:
        self.addWidget(label(f"   {title} " if title else " "))
        widget.setAccessibleName(title)
        self.addWidget(widget)

    def _combo(self, title: str, put: Callable[[str], None]) -> QComboBox:
        combo = picker(title)
        combo.textActivated.connect(put)
        self._place(title, combo)
        return combo

    def _field(self, title: str, digits: int, put: Callable[[str], None]) -> QLineEdit:
        field = QLineEdit()
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits) + 10)
        field.textEdited.connect(put)
        self._place(title, field)
        return field

    def _draw(self, change: Change) -> None:
        if not change & (Change.CHECK | Change.LAUNCH):
            return
        world, launch = self._bench.document.checked.world, self._bench.launch
        choices, usual = launch.choices, launch.learner.default_episodes
        self._worlds = {name: name for name in WORLDS}
        self._worlds |= {world.title: world.name} if world else {}
        offer(self.world, {**self._worlds, **_OTHER_WORLDS}, world.name if world else None)
        self.world.setToolTip(tooltip(world.summary if world else "Pick a world."))
        offer(self.start, _STARTS, choices.from_editor)
        offer(self.learner, {name: name for name in LEARNERS}, choices.learner)
        self.learner.setToolTip(tooltip(launch.learner.summary))
        offer(self.unit, {unit: unit for unit in UNITS}, choices.unit)
        show_text(self.seed, choices.seed)
        show_text(self.length, choices.length)
        own_length = f"{usual:,}" if usual else "until done"
        self.length.setPlaceholderText(own_length if choices.unit == "episodes" else "")
