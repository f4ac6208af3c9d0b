"""The replay's moves as a list, which can be narrowed to those of one rule or action."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.moves import moves_by, moves_with, uncovered_moves
from saga.engine.api import Episode
from saga_gui.models.changes import Change
from saga_gui.models.debug.moves import moves_table
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, narrow_picker, offer

ALL, UNCOVERED, SELECTED = "All moves", "With no match", "By the selected rule"


class MovesPanel(Panel):
    name, areas, menu = "Moves", ("scene",), ""
    follows = REPLAY | Change.MOVE | Change.RULES | Change.LINE

    def build(self) -> QWidget:
        self.filter, self.table = narrow_picker("Which moves"), TableView("Moves")
        self.filter.activated.connect(lambda: self.hear(Change.MOVE))
        self.table.picked_one.connect(lambda number: self.browser.select(move=number))
        return boxed(column(self.filter, self.table, grow=1), 4)

    def draw(self, changed: Change) -> bool:
        replay, reason = self.answered(self.bench.replayer.ask)
        self.hint_label.setText(reason)
        if replay is None:
            return False
        choices: dict[str, object] = {text: text for text in (ALL, UNCOVERED, SELECTED)}
        choices |= {f"Doing {name}": f"={name}" for name in replay.schema.action}
        current, episode = self.filter.currentData(), replay.episode
        offer(self.filter, choices, current if current in choices.values() else ALL)
        self.table.show_table(moves_table(replay, self._listed(episode)))
        self.table.mark([min(self.bench.replayer.number(replay), len(episode.moves) - 1)])
        return True

    def _listed(self, episode: Episode) -> list[int]:
        choice, moves = self.filter.currentData(), episode.moves
        if choice == SELECTED and moves:
            own = next((move for move in moves if not move.seat), moves[0])
            places = self.bench.inspected.places(own.plan, ())
            rules = self.browser.selection.rules if own.identities else places
            return sorted({number for rule in rules for number in moves_by(episode, rule)})
        if choice == UNCOVERED:
            return uncovered_moves(episode)
        return moves_with(episode, choice[1:]) if choice[0] == "=" else list(range(len(moves)))
