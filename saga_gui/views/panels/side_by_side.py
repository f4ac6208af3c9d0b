"""One case as two plans play it, from the move on which they part."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.move_words import action_text, actors
from saga_gui.models.changes import Change
from saga_gui.models.compare.contest import Pair
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.models.debug.lanes import lanes_of, share_scales
from saga_gui.models.debug.moves import outcome_text
from saga_gui.models.work.questions import Replay
from saga_gui.views import widgets
from saga_gui.views.lanes import LanesView
from saga_gui.views.panel import Panel
from saga_gui.views.picture import PictureView


class _Side(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.outcome, self.move_text = (
            widgets.heading(),
            widgets.note(),
            widgets.line_label(),
        )
        self.title.setMinimumWidth(1)
        self.picture, self.lanes = PictureView(), LanesView()
        scrolled = widgets.scrolling(self.lanes)
        layout = widgets.column(
            self.title, self.outcome, self.move_text, self.picture, scrolled, grow=4
        )
        layout.setStretch(3, 1)
        layout.setContentsMargins(8, 4, 8, 0)
        self.setLayout(layout)

    def show_replay(self, title: str, replay: Replay) -> None:
        self._replay, self.own_lanes = replay, lanes_of(replay.episode, replay.schema)
        self.title.setText(title)
        self.outcome.setText(replay.fault or outcome_text(replay))
        self.picture.setVisible(replay.episode.picture is not None)

    def show_move(self, number: int, longest: int) -> None:
        episode, text = self._replay.episode, "The episode is over."
        if number < len(episode.moves):
            move = episode.moves[number]
            text = f"{actors(move)}: {action_text(move, self._replay.schema)}"
        self.move_text.setText(f"Move {number + 1:,}. {text}")
        self.picture.show_move(episode, min(number, len(episode.moves)))
        self.lanes.show_lanes(self.own_lanes, number, longest)


class SideBySidePanel(Panel):
    name, areas, menu, on_demand = "Side by side", ("compare",), "", True
    follows = SUBJECT | Change.COMPARED | Change.ANSWER

    def build(self) -> QWidget:
        self.pair: Pair | None = None
        self.number, self.caption, self.sides = 0, widgets.label(wrap=True), (_Side(), _Side())
        for side in self.sides:
            side.lanes.move_picked.connect(self._go_to)
        self.setFocusProxy(self.sides[0].lanes)
        self.parting = widgets.button("Where they part", self._go_to_parting)
        top = widgets.boxed(widgets.row(self.caption, self.parting, grow=0), 8)
        both = widgets.split("side by side", dict.fromkeys(self.sides, 50))
        return widgets.boxed(widgets.column(top, both, grow=1))

    def draw(self, changed: Change) -> bool:
        pair, reason = self.answered(self.bench.comparison.pair)
        self.hint_label.setText(reason)
        if pair and pair is not self.pair:
            self.pair = pair
            for side, title, replay in zip(self.sides, pair.titles, pair.replays, strict=True):
                side.show_replay(title, replay)
            share_scales(*(side.own_lanes for side in self.sides))
            part = "never part" if pair.parting is None else f"part on move {pair.parting + 1:,}"
            self.caption.setText(f"Case {pair.replays[0].episode.case}: the two plans {part}.")
            self._go_to_parting()
        return pair is not None and not reason

    def _go_to_parting(self) -> None:
        self._go_to((self.pair and self.pair.parting) or 0)

    def _go_to(self, number: int) -> None:
        if self.pair:
            self.number, longest = (
                number,
                max(len(each.episode.moves) for each in self.pair.replays),
            )
            for side in self.sides:
                side.show_move(number, longest)
