"""An episode as a timeline, with the controls that choose it and step through it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QSpinBox, QToolButton, QWidget

from saga_gui.models.changes import Change
from saga_gui.models.debug.lanes import Lane, lanes_of
from saga_gui.models.debug.moves import outcome_text
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.models.work.questions import Replay
from saga_gui.views import theme, widgets
from saga_gui.views.lanes import LanesView
from saga_gui.views.panel import Panel

SLOWEST_MS, FASTEST_MS, WHOLE_MS = 350, 30, 10_000  # for a move, and for an episode


class ReplayPanel(Panel):
    name, areas, menu, keys = "Timeline", ("lanes",), "Examine", "Ctrl+R"
    entry, follows = "&Replay", REPLAY | Change.MOVE

    def build(self) -> QWidget:
        self.replayer = self.bench.replayer
        self.replay: Replay | None = None
        self._lanes: list[Lane] = []
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self.lanes = LanesView()
        self.lanes.move_picked.connect(lambda number: self.browser.select(move=number))
        self.setFocusProxy(self.lanes)
        layout = widgets.column(self._controls(), widgets.scrolling(self.lanes), grow=1)
        layout.setSpacing(0)
        return widgets.boxed(layout)

    def _controls(self) -> QWidget:
        replayer, select = self.replayer, self.browser.select
        self.source, self.case = (
            widgets.narrow_picker("What to replay", 9),
            QSpinBox(prefix="case "),
        )
        self.source.activated.connect(lambda: select(source=self.source.currentData()))
        self.case.setAccessibleName("Case")
        self.case.setToolTip("The same case is the same episode, whichever plan plays it.")
        self.case.setKeyboardTracking(False)
        self.case.setFixedWidth(self.fontMetrics().horizontalAdvance("case 00000") + 24)
        self.case.valueChanged.connect(lambda case: select(case=case))
        self.outcome = widgets.Linked(self.bench.faults, self.commands.carry_out)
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
        self.undo = self.commands.link("Undo what-ifs", "Undo what-ifs")
        parts = self.back, self.play, self.step, self.case, self.outcome, self.undo, self.source
        return widgets.boxed(widgets.row(*parts, grow=4), 4)

    def _tool(self, text: str, icon: str, do: Callable[[], None], keys: str) -> QToolButton:
        action = self.commands.add("Examine", text, partial(self._in_front, do), keys)
        action.setIcon(theme.icon(icon))
        action.setToolTip(f"{action.iconText()} ({keys})")
        tool = widgets.named(QToolButton(autoRaise=True), action.iconText())
        tool.setDefaultAction(action)
        return tool

    def _in_front(self, do: Callable[[], None]) -> None:
        self.bench.show(self.name)
        do()

    def hear(self, change: Change) -> None:
        super().hear(change)
        selection = self.browser.selection
        is_paired = change & Change.AGAINST and selection.against is not None
        if is_paired or (change & Change.SOURCE and selection.source == "history"):
            self.bench.show(self.name)

    def draw(self, changed: Change) -> bool:
        self._draw_choice()
        replay, reason = self.answered(self.replayer.ask)
        if replay is not self.replay:
            self.replay, self._lanes = (
                replay,
                lanes_of(replay.episode, replay.schema) if replay else [],
            )
        self.lanes.show_lanes(self._lanes, self.replayer.number(replay) if replay else 0)
        self.undo.setVisible(bool(self.replayer.forced or self.replayer.supposed))
        with QSignalBlocker(self.case):
            self.case.setMaximum(min((replay and replay.cases) or 10**9, 10**9) - 1)
            self.case.setValue(self.browser.selection.case)
        if replay and not reason:
            self.outcome.show_text(
                replay.fault or outcome_text(replay), "error" * bool(replay.fault)
            )
        elif replay and replay.episode.case != (case := self.browser.selection.case):
            self.lanes.show_lanes([], 0)  # the last episode must not pass for this one
            self.outcome.show_text(f"Playing case {case:,}…" if reason == "Working…" else reason)
        else:
            self.outcome.show_text(reason, "error" * (": error: " in reason))
        return True

    def _draw_choice(self) -> None:
        browser, source = self.browser, self.replayer.source
        choices: dict[str, object] = {}
        if self.bench.inspected.run_is_permitted:
            against = browser.selection.against
            pairing = "" if against is None else f", against that of episode {against:,}"
            choices[f"Played now{pairing}"] = "plan"
            choices[f"Episode {max(browser.episode, 1):,} of the run"] = "history"
        widgets.offer(self.source, choices | {"The run's stored traces": "stored"}, source)
        self.source.setVisible(source != "editor")
        self.case.setVisible(source != "history")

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
        is_over = not replay or self.replayer.number(replay) == len(replay.episode.moves)
        if is_over or not self.isVisible():
            self._toggle_play()
