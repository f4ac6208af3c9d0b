"""One move: its sensors and messages, each rule's verdict, and the ways to ask "what if?"."""

from html import escape
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QToolButton, QWidget

from saga.engine import UsageError
from saga.engine.analysis.move_words import Heard, action_text, heard
from saga.engine.analysis.writing import typed_reading
from saga.engine.api import INTERNAL, Move, with_derived
from saga_gui.models.changes import Change
from saga_gui.models.debug.moves import sensors_table, verdicts_table
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.models.work.questions import Replay
from saga_gui.views import theme
from saga_gui.views.editing.rule_form import ActionChooser, ask_for_rule
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import (
    boxed,
    column,
    label,
    line_label,
    link_html,
    quiet_html,
    row,
    scrolling,
)

MOST_MESSAGES = 30
MOST_LINES = 3  # of messages in sight, so that the sensors keep some room


class DecisionPanel(Panel):
    name, areas, menu = "Why", ("move",), "Examine"
    entry, follows = "Wh&y this move?", REPLAY | Change.MOVE | Change.RULES | Change.LINE

    def build(self) -> QWidget:
        commands, replayer = self.commands, self.bench.replayer
        self._replay: Replay | None = None
        self._move: Move | None = None
        self._offered_at = -1, -1  # the case and the move
        self.sensors = TableView("Sensors", several=True, editable=True)
        self.rules = TableView("Rules on this move", wraps=True)
        self.sensors.setToolTip("Double-click a value and change it, to see what would fire.")
        self.rules.picked.connect(self._pick_rules)
        self.messages = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.messages.linkActivated.connect(self._follow)
        self._heard = scrolling(self.messages)
        for part in (self.messages, self._heard.viewport()):
            part.setAutoFillBackground(False)
        self.chooser = ActionChooser()

        def can_force() -> object:
            return self._move and replayer.source != "stored" and not replayer.fault

        add = commands.add
        forcing = add("Examine", "&Force the chosen action", self._force, "", can_force, "Force it")
        forcing.setStatusTip("Take this action on this move, and see how the episode ends.")
        writing = add("Examine", "&Here, do this…", self._write, "Ctrl+Shift+N", lambda: self._move)
        writing.setStatusTip("Add a rule to the plan in view that takes this action in this state.")
        add(
            "Examine",
            "&Undo what-ifs",
            replayer.undo_what_ifs,
            when=lambda: replayer.forced or replayer.supposed,
        )
        commands.menus["Examine"].addSeparator()
        self.force, self.write = map(commands.button, ("Force it", "Here, do this"))
        self.caption, self.sensing = line_label(), QToolButton(autoRaise=True)
        self.sensing.setCheckable(True)
        self.caption.setFont(theme.scaled_font(1, bold=True))
        self.sensing.setText("What if…")
        self.sensing.setToolTip("Show the sensors. Change a value to see what would fire.")
        self.sensing.toggled.connect(self.sensors.setVisible)
        self.sensors.hide()
        instead = column(row(label("Instead"), self.chooser, grow=1), row(self.force, self.write))
        body = column(
            row(self.caption, self.sensing, grow=0), self.sensors, self.rules, self._heard, instead
        )
        for place in 1, 2:
            body.setStretch(place, 1)
        return boxed(body, 6)

    def draw(self, changed: Change) -> bool:
        replay, reason = self.answered(self.bench.replayer.ask)
        self.hint_label.setText(reason)
        if replay:
            self.show_move(replay)
        return replay is not None and self._move is not None

    def show_move(self, replay: Replay) -> None:
        replayer = self.bench.replayer
        self._replay, self._move = replay, replayer.move(replay)
        self.chooser.show_schema(replay.schema)
        self.commands.update()
        if move := self._move:
            if (
                replay.episode.case,
                replayer.number(replay),
            ) != self._offered_at and not move.forced:
                self._offered_at = replay.episode.case, replayer.number(replay)
                self.chooser.avoid(move.actions)
            number = min(replayer.number(replay) + 1, len(replay.episode.moves))
            self.caption.setText(f"Move {number:,}: {action_text(move, replay.schema)}")
            self.sensors.show_table(
                sensors_table(move, replay.schema, list(replayer.supposed), self._suppose)
            )
            self.rules.show_table(verdicts_table(move, replay.schema))
            self.rules.mark(
                [] if move.seat else self.bench.inspected.places(move.plan, move.identities)
            )
            tested = (each.sensor for rule in move.plan.rules for each in rule.conditions)
            self._heard.setVisible(INTERNAL in tested)  # or else messages have no part in play
            lines = [
                _heard_html(each, move)
                for each in islice(heard(move, replay.episode, replay.schema), MOST_MESSAGES)
            ]
            self.messages.setText("<br>".join(lines))
            most = MOST_LINES * self.messages.fontMetrics().lineSpacing()
            self._heard.setFixedHeight(min(self.messages.heightForWidth(self._heard.width()), most))

    def _pick_rules(self, places: list[int]) -> None:
        if self._move and not self._move.seat:
            self.bench.inspected.select(self._move.plan, self._move.identities, places)

    def _follow(self, link: str) -> None:
        """Go to the move on which a message was posted, and to the rule that posted it."""
        number, place = map(int, link.removeprefix("#").split("/"))
        if self._replay:
            self.bench.browser.select(move=number)
            self._move = self._replay.episode.moves[number]
            self._pick_rules([place])

    def _suppose(self, name: str, typed: str) -> None:
        def suppose() -> None:
            assert self._replay
            assert self._move
            if not (sensor := with_derived(self._replay.schema, self._move.plan).sensor.get(name)):
                raise UsageError(
                    "No rule can read a watched value, so changing it would do nothing."
                )
            self.bench.replayer.suppose(name, typed_reading(sensor, typed))

        self.commands.carry_out(suppose)

    def _force(self) -> None:
        self.bench.replayer.force(self.chooser.actions_chosen())

    def _write(self) -> None:
        ask_for_rule(self, self.bench, self._move, self.chooser.typed())


def _heard_html(each: Heard, move: Move) -> str:
    start = f"Cycle {each.cycle} heard" if move.later else "Heard"
    poster = each.poster
    source = (
        link_html(each.source, f"{poster.move}/{poster.rule}") if poster else escape(each.source)
    )
    return f"{quiet_html(start)} {escape(each.message)} {quiet_html('from')} {source}"
