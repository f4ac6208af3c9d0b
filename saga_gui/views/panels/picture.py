"""The world as it stood on the replay's move."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.moves import moves_at
from saga_gui.models.changes import Change
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.views.panel import Panel
from saga_gui.views.picture import PictureView
from saga_gui.views.widgets import boxed, column


class PicturePanel(Panel):
    name, areas, menu, follows = "Picture", ("scene",), "", REPLAY | Change.MOVE
    goes_before = "Moves"

    def build(self) -> QWidget:
        self.view, self._is_drawn = PictureView(), False
        self.view.spot_picked.connect(self._pick_spot)
        return boxed(column(self.view), 6)

    def is_offered(self) -> bool:
        return self._is_drawn

    def hear(self, change: Change) -> None:
        super().hear(change)
        if change & Change.ANSWER and (replay := self.bench.replayer.replay):
            self._is_drawn = replay.episode.picture is not None

    def draw(self, changed: Change) -> bool:
        replay, reason = self.answered(self.bench.replayer.ask)
        self.hint_label.setText(reason)
        if replay:
            self.view.show_move(replay.episode, self.bench.replayer.number(replay))
        return replay is not None

    def _pick_spot(self, x: float, y: float) -> None:
        """Go to the first move made at a spot or, on a second click, to the next."""
        replayer = self.bench.replayer
        if (replay := replayer.replay) and (here := moves_at(replay.episode, (x, y))):
            now = replayer.number(replay)
            self.browser.select(move=here[(here.index(now) + 1) % len(here) if now in here else 0])
