"""How the inspected plan's episodes went, the worst first."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.episodes import Played
from saga_gui.models.changes import Change
from saga_gui.models.debug.episodes import episodes_caption, episodes_table, played_episodes
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.models.work.queries import Answer
from saga_gui.views.histogram import Histogram
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, note


class EpisodesPanel(Panel):
    name, areas, menu = "Episodes", ("episodes",), "Examine"
    entry, follows = "&Episodes, worst first", SUBJECT | Change.ANSWER | Change.CASE

    def build(self) -> QWidget:
        self.found: Played | None = None
        self._wants_worst = False
        self.caption, self.histogram, self.table = note(), Histogram(), TableView("Episodes")
        self.histogram.setFixedHeight(6 * self.fontMetrics().height())
        self.histogram.picked.connect(self._pick_key)
        self.table.picked_one.connect(self._pick_key)
        self.commands.add(
            "Examine", "W&orst episode", self._show_worst, "Ctrl+Shift+J"
        ).setStatusTip("Replay the episode in which the plan in view did worst.")
        top = boxed(column(self.caption, self.histogram), 6)
        return boxed(column(top, self.table, grow=1))

    def draw(self, changed: Change) -> bool:
        found, reason = self.answered(self._ask)
        self.hint_label.setText(reason)
        if found is None or (reason and self._wants_worst):
            return False
        if found is not self.found:
            self.found = found
            self.table.show_table(episodes_table(found))
        if self._wants_worst and not reason:
            self._wants_worst = False
            self._pick_key(found.worst_first[0])
        case, is_played = (
            self.browser.selection.case,
            self.bench.replayer.source in ("editor", "plan"),
        )
        marked = case if is_played and case < len(found.payoffs) else None
        self.caption.setText(reason or episodes_caption(found))
        self.histogram.setVisible(bool(found.payoffs.min() < found.payoffs.max()))
        self.histogram.show_values(found.payoffs, marked)
        self.table.mark([] if marked is None else [marked], bool(changed & Change.CASE))
        return True

    def _ask(self) -> Answer[Played]:
        return self.bench.queries.ask(
            "Playing episodes", played_episodes, self.bench.inspected.subject()
        )

    def _pick_key(self, case: int) -> None:
        self.bench.replayer.show_fault(None)
        self.browser.select(
            source="editor" if self.bench.inspected.is_editor else "plan", case=case
        )

    def _show_worst(self) -> None:
        self._wants_worst = True
        self.bench.show(self.name)
        self.hear(Change.CASE)
