"""Where an episode went wrong: its moves, ranked by what another action would have gained."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from saga.engine import UsageError
from saga.engine.analysis.mistakes import CostlyMove
from saga.engine.analysis.wording import value_text
from saga_gui.models.changes import Change
from saga_gui.models.debug.episodes import mistakes, mistakes_table
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.questions import Replay
from saga_gui.views.editing.rule_form import ask_for_rule
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, button, column, note, row

_HINDSIGHT = "With hindsight, and the same luck. Click a move to go to it."
_FAULTLESS = (
    "No other action on any one move would have paid more in this episode.\n\n"
    "It may be bad luck, or a rule that errs again on the next move. Worth, beside the Timeline, "
    "shows which rules do harm, and on the Why tab you can force several moves in turn."
)


class MistakesPanel(Panel):
    name, areas, menu, keys = "Mistakes", ("move",), "Examine", "Ctrl+G"
    entry, follows = "Where did it &go wrong?", SUBJECT | Change.ANSWER | Change.CASE

    def build(self) -> QWidget:
        self.found: list[CostlyMove] = []
        self.table = TableView("Costly moves", wraps=True)
        self.table.picked_one.connect(self._go_to)
        self.force = button("Try it", lambda: self.commands.carry_out(self._force))
        self.force.setToolTip("Take the better action on that move, and see how the episode ends.")
        self.write = button("Make it a rule…", lambda: self.commands.carry_out(self._write))
        return boxed(column(note(_HINDSIGHT), self.table, row(self.force, self.write), grow=1), 6)

    def title(self) -> str:
        return "Where did it go wrong?"

    def draw(self, changed: Change) -> bool:
        found, reason = self.answered(self._ask)
        self.hint_label.setText(reason or _FAULTLESS)
        if found and not reason and found is not self.found:
            self.found = found
            self.table.show_table(mistakes_table(found, self.bench.inspected.subject().schema))
            self.table.mark([0])
            if self.browser.selection.move is None:
                self.browser.select(move=found[0].move)
        return bool(found) and not reason

    def _ask(self) -> Answer[list[CostlyMove]]:
        if self.bench.replayer.source not in ("editor", "plan") or self.bench.replayer.fault:
            raise UsageError("This is for the plan as it plays now. Click one of its episodes.")
        subject, case = self.bench.inspected.subject(), self.browser.selection.case
        return self.bench.queries.ask("Trying other actions", mistakes, subject, case)

    def _go_to(self, key: int) -> CostlyMove:
        self.bench.replayer.undo_what_ifs()
        self.browser.select(move=self.found[key].move)
        return self.found[key]

    def _chosen(self) -> CostlyMove:
        return self._go_to(next(iter(self.table.marked), 0))

    def _force(self) -> None:
        self.bench.replayer.force(self._chosen().better)

    def _write(self) -> None:
        chosen, replayer = self._chosen(), self.bench.replayer

        def ask(replay: Replay) -> None:
            new = {k: v for k, v in chosen.better.items() if chosen.played.get(k) != v}
            typed = {name: value_text(value) for name, value in new.items()} or {"": ""}
            ask_for_rule(self, self.bench, replay.episode.moves[chosen.move], typed)

        replayer.when_traced(
            lambda replay: QTimer.singleShot(
                0, partial(self.commands.carry_out, partial(ask, replay))
            )
        )
