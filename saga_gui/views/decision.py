"""One move: its sensors and messages, each rule's verdict, and the ways to ask "what if?"."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from saga.engine.analysis.wording import rule_name
from saga.engine.analysis.writing import typed_reading
from saga.engine.rules.plan import TAG_BITS
from saga.engine.rules.schema import INTERNAL
from saga.engine.tracing.traces import Move, Poster
from saga_gui.models.debug.moves import sensors_table, verdicts_table
from saga_gui.models.work.questions import Replay
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.rule_form import ActionChooser, ask_for_rule
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label, link_html, quiet_html, row, scrolling

MOST_MESSAGES, MOST_CYCLES, MOST_BITS = 8, 4, 16
MOST_LINES = 6  # of messages in sight, so that the sensors keep some room


class DecisionView:
    """Its two halves, `sensed` and `decided`, are laid out by the Replay panel."""

    def __init__(self, bench: Workbench, commands: Commands) -> None:
        self._bench, self._commands, replayer = bench, commands, bench.replayer
        self._replay: Replay | None = None
        self._move: Move | None = None
        self.sensors = TableView("Sensors", several=True, editable=True)
        self.rules = TableView("Rules on this move")
        self.sensors.setStatusTip("Double-click a value and change it, to see what would fire.")
        self.rules.picked.connect(self._pick_rules)
        self.messages = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.messages.linkActivated.connect(self._follow)
        self._heard = scrolling(self.messages)
        for part in (self.messages, self._heard.viewport()):
            part.setAutoFillBackground(False)
        self.chooser = ActionChooser()

        def can_force() -> object:
            return self._move and replayer.source != "stored"

        add = commands.add
        forcing = add("Examine", "&Force the chosen action", self._force, "", can_force, "Force it")
        forcing.setStatusTip("Take this action on this move, and see how the episode ends.")
        writing = add("Examine", "&Here, do this…", self._write, "Ctrl+Shift+N", lambda: self._move)
        writing.setStatusTip(
            "Add a rule to the editor's text that takes this action in this state."
        )
        add(
            "Examine",
            "&Undo what-ifs",
            replayer.undo_what_ifs,
            when=lambda: replayer.forced or replayer.supposed,
        )
        commands.menus["Examine"].addSeparator()
        names = "Force it", "Here, do this", "Undo what-ifs"
        self.force, self.write, self.undo = map(commands.button, names)
        instead = row(label("Instead:"), self.chooser, self.force, self.write, self.undo)
        instead.addStretch()
        self.sensed = boxed(column(self.sensors, self._heard, grow=0))
        self.decided = boxed(column(self.rules, instead, grow=0))

    def show_move(self, replay: Replay) -> None:
        replayer = self._bench.replayer
        self._replay, self._move = replay, replayer.move(replay)
        self.chooser.show_schema(replay.schema)
        self.undo.setVisible(bool(replayer.forced or replayer.supposed))
        self._commands.update()
        if move := self._move:
            self.sensors.show_table(sensors_table(move, list(replayer.supposed), self._suppose))
            self.rules.show_table(verdicts_table(move, replay.schema))
            self.rules.mark(
                [] if move.seat else self._bench.inspected.places(move.plan, move.identities)
            )
            tested = (each.sensor for rule in move.plan.rules for each in rule.conditions)
            self._heard.setVisible(INTERNAL in tested)  # or else messages have no part in play
            lines = [
                (f"Cycle {number}: " if move.later else "Messages: ")
                + _heard(replay, cycle, number)
                for number, cycle in enumerate(move.cycles[:MOST_CYCLES], 1)
            ]
            self.messages.setText("<br>".join(lines) + "<br>…" * (len(move.cycles) > MOST_CYCLES))
            most = MOST_LINES * self.messages.fontMetrics().lineSpacing()
            self._heard.setFixedHeight(min(self.messages.heightForWidth(self._heard.width()), most))

    def _pick_rules(self, places: list[int]) -> None:
        if self._move and not self._move.seat:
            self._bench.inspected.select(self._move.plan, self._move.identities, places)

    def _follow(self, link: str) -> None:
        """Go to the move on which a message was posted, and to the rule that posted it."""
        number, place = map(int, link.removeprefix("#").split("/"))
        if self._replay:
            self._bench.browser.select(move=number)
            self._move = self._replay.episode.moves[number]
            self._pick_rules([place])

    def _suppose(self, name: str, typed: str) -> None:
        if replay := self._replay:
            replayer, sensor = self._bench.replayer, replay.schema.sensor[name]
            self._commands.carry_out(lambda: replayer.suppose(name, typed_reading(sensor, typed)))

    def _force(self) -> None:
        self._bench.replayer.force(self.chooser.action())

    def _write(self) -> None:
        ask_for_rule(self.decided, self._bench, self._move, self.chooser.typed())


def _heard(replay: Replay, cycle: Move, number: int) -> str:
    source = "from the sensors" if cycle.plan.wired else "at the start"
    source = "from the cycle before" if number > 1 else source  # as in a what-if
    heard = list(zip(cycle.messages, cycle.posters, strict=True))[:MOST_MESSAGES]
    words = ", ".join(_message(replay, source, *each) for each in heard)
    return words + "…" * (len(cycle.messages) > MOST_MESSAGES)


def _message(replay: Replay, source: str, message: str, poster: Poster | None) -> str:
    if len(message) > MOST_BITS:  # its tag, and the end from which an action is read
        message = f"{message[:TAG_BITS]}…{message[TAG_BITS - MOST_BITS :]}"
    if poster is None:
        return f"{escape(message)} {quiet_html(source)}"
    name = rule_name(replay.episode.moves[poster.move].plan, poster.rule)
    return f"{escape(message)} from {link_html(name, f'{poster.move}/{poster.rule}')}"
