"""An episode, move by move: the world, what was sensed, and why each rule fired or did not."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider, QSpinBox, QToolButton, QWidget

from saga.engine.analysis.moves import moves_at, moves_by, moves_with, uncovered_moves
from saga.engine.tracing.traces import Episode
from saga_gui.models.changes import Change
from saga_gui.models.charts import MOST_CURVES
from saga_gui.models.debug.moves import moves_table, outcome_text, sensors_chart
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.models.wording import plan_name
from saga_gui.models.work.questions import Replay
from saga_gui.views import theme, widgets
from saga_gui.views.decision import DecisionView
from saga_gui.views.panel import Panel
from saga_gui.views.picture import PictureView
from saga_gui.views.plot import MovePlot
from saga_gui.views.table import TableView

SLOWEST_MS, FASTEST_MS, WHOLE_MS = 350, 30, 10_000  # for a move, and for an episode
ALL, HERE, UNCOVERED, SELECTED = (
    "All moves",
    "At the spot clicked",
    "With no match",
    "By the selected rule",
)


class ReplayPanel(Panel):
    name, area, menu, keys = "Replay", "bottom", "Examine", "Ctrl+R"
    follows = REPLAY | Change.MOVE | Change.RULES | Change.LINE

    def build(self) -> QWidget:
        self.replayer = self.bench.replayer
        self.replay: Replay | None = None
        self._spot = 0.0, 0.0
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self.picture, self.plot = PictureView(), MovePlot(self.browser)
        self.picture.spot_picked.connect(self._pick_spot)
        self.filter, self.moves = widgets.picker("Which moves"), TableView("Moves")
        self.filter.activated.connect(lambda: self.hear(Change.MOVE))
        self.moves.picked_one.connect(lambda number: self.browser.select(move=number))
        controls = self._controls()
        self.decision = DecisionView(self.bench, self.commands)
        self.decision.sensors.picked.connect(lambda _: self.hear(Change.MOVE))
        self._world = widgets.boxed(widgets.row(self.picture, self.plot))
        listing = widgets.boxed(widgets.column(self.filter, self.moves, grow=1))
        parts = {self._world: 21, listing: 22, self.decision.sensed: 18, self.decision.decided: 39}
        self._body, self.absence = widgets.split("replay", parts), widgets.note()
        self.absence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = widgets.column(controls, self._body, self.absence, grow=1)
        layout.setStretch(2, 1)
        return widgets.boxed(layout, 4)

    def _controls(self) -> QWidget:
        replayer, select = self.replayer, self.browser.select
        self.source, self.case = widgets.picker("What to replay"), QSpinBox(prefix="case ")
        self.source.activated.connect(lambda: select(source=self.source.currentData()))
        self.case.setAccessibleName("Case")
        self.case.setToolTip("The same case is the same episode, whichever plan plays it.")
        self.case.setKeyboardTracking(False)
        self.case.valueChanged.connect(lambda case: select(case=case))
        self.slider, self.outcome = QSlider(Qt.Orientation.Horizontal), widgets.label()
        self.slider.setAccessibleName("Move")
        self.slider.valueChanged.connect(lambda number: select(move=number))
        self.outcome.setMinimumWidth(1)
        self.commands.menus["Examine"].addSeparator()
        self.back = self._tool("Step &back", "back", lambda: replayer.step(-1), "Shift+F10")
        self.play = self._tool("&Play", "run", self._toggle_play, "Ctrl+P")
        self.step = self._tool("S&tep", "step", lambda: replayer.step(1), "F10")
        self.commands.add(
            "Examine",
            "&Next lost episode",
            partial(self._in_front, replayer.next_lost),
            "Ctrl+J",
            lambda: replayer.source != "stored",
        )
        self.next_lost = self.commands.button("Next lost episode")
        choice, transport = (self.source, self.case), (self.back, self.play, self.step, self.slider)
        layout = widgets.row(*choice, *transport, self.outcome, self.next_lost, grow=5)
        layout.setStretch(6, 1)
        return widgets.boxed(layout)

    def _tool(self, text: str, icon: str, do: Callable[[], None], keys: str) -> QToolButton:
        action = self.commands.add("Examine", text, partial(self._in_front, do), keys)
        action.setIcon(theme.icon(icon))
        action.setToolTip(f"{action.iconText()} ({keys})")
        tool = QToolButton(autoRaise=True)
        tool.setDefaultAction(action)
        return tool

    def _in_front(self, do: Callable[[], None]) -> None:
        self.wanted.emit()
        do()

    def hear(self, change: Change) -> None:
        super().hear(change)
        selection = self.browser.selection
        is_paired = change & Change.AGAINST and selection.against is not None
        if is_paired or (change & Change.SOURCE and selection.source == "history"):
            self.wanted.emit()

    def draw(self, changed: Change) -> bool:
        self._draw_choice()
        self.replay, reason = self.answered(self.replayer.ask)
        self._body.setVisible(self.replay is not None)
        self.absence.setVisible(self.replay is None)
        self.absence.setText(reason)
        self.outcome.setText(reason if self.replay else "")
        if replay := self.replay:
            self._draw_replay(replay)
            self.outcome.setText(reason or outcome_text(replay))
        self.outcome.setToolTip(widgets.tooltip(self.outcome.text()))
        return True

    def _draw_choice(self) -> None:
        browser, source = self.browser, self.replayer.source
        choices: dict[str, object] = {"The editor's rules": "editor"}
        if self.bench.inspected.run_is_permitted:
            against = browser.selection.against
            pairing = "" if against is None else f", against that of episode {against:,}"
            choices[plan_name(browser.selection.plan) + pairing] = "plan"
            choices[f"Episode {max(browser.episode, 1):,} of the run"] = "history"
        if browser.run:
            choices["The run's stored traces"] = "stored"
        widgets.offer(self.source, choices, source)
        self.case.setVisible(source != "history")

    def _draw_replay(self, replay: Replay) -> None:
        episode, number = replay.episode, self.replayer.number(replay)
        with QSignalBlocker(self.slider), QSignalBlocker(self.case):
            self.slider.setMaximum(len(episode.moves))
            self.slider.setValue(number)
            self.case.setMaximum(min(replay.cases or 10**9, 10**9) - 1)
            self.case.setValue(self.browser.selection.case)
        self.decision.show_move(replay)
        self.picture.show_move(episode, number)
        drawn = episode.picture is not None
        self.picture.setVisible(drawn)
        self.plot.setVisible(not drawn)
        self._world.setVisible(drawn or len(episode.moves) > 1)
        if self.plot.isVisible():
            chosen = self.decision.sensors.marked or range(len(replay.schema.sensors))
            sensors = [
                replay.schema.sensors[key] for key in chosen if key < len(replay.schema.sensors)
            ]
            self.plot.show_chart(sensors_chart(replay, sensors[:MOST_CURVES]))
        filters = [ALL, UNCOVERED, SELECTED, *[HERE] * drawn]
        choices: dict[str, object] = {text: text for text in filters}
        choices |= {f"Doing {name}": f"={name}" for name in replay.schema.action}
        current = self.filter.currentData()
        widgets.offer(self.filter, choices, current if current in choices.values() else ALL)
        self.moves.show_table(moves_table(replay, self._listed(episode)))
        self.moves.mark([min(number, len(episode.moves) - 1)])

    def _listed(self, episode: Episode) -> list[int]:
        choice, moves = self.filter.currentData(), episode.moves
        if choice == SELECTED and moves:
            own = next((move for move in moves if not move.seat), moves[0])
            places = self.bench.inspected.places(own.plan, ())
            rules = self.browser.selection.rules if own.identities else places
            return sorted({number for rule in rules for number in moves_by(episode, rule)})
        if choice == HERE:
            return moves_at(episode, self._spot)
        if choice == UNCOVERED:
            return uncovered_moves(episode)
        return moves_with(episode, choice[1:]) if choice[0] == "=" else list(range(len(moves)))

    def _pick_spot(self, x: float, y: float) -> None:
        """List the moves made at a spot and go to the first. Where there are none, list all."""
        self._spot = x, y
        here = moves_at(self.replay.episode, self._spot) if self.replay else []
        self.filter.setCurrentText(HERE if here else ALL)
        self.hear(Change.MOVE)
        if here:
            self.browser.select(move=here[0])

    def _toggle_play(self) -> None:
        if self._clock.isActive() or not (self.replay and self.replay.episode.moves):
            self._clock.stop()
        else:
            count = len(self.replay.episode.moves)
            if self.replayer.number(self.replay) == count:
                self.browser.select(move=0)
            self._clock.start(min(max(WHOLE_MS // count, FASTEST_MS), SLOWEST_MS))
        self.play.defaultAction().setIcon(theme.icon("pause" if self._clock.isActive() else "run"))

    def _tick(self) -> None:
        self.replayer.step(1)
        replay = self.replay
        if not (replay and self.isVisible()) or self.replayer.number(replay) == len(
            replay.episode.moves
        ):
            self._toggle_play()
