"""Everything that happened to rules and plans, and each rule before and after."""

from html import escape
from typing import get_args

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from saga.engine import Run
from saga.engine.api import OPERATORS, Effect, Operator, effects
from saga.engine.common.plurals import counted
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.tables import events_table, matching_events, rule_body
from saga_gui.models.wording import plan_name, thinned_after
from saga_gui.views import widgets
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView

_EFFECTS = {
    "All events": get_args(Effect),
    "Repairs": ("repair",),
    "New rules": ("birth", "start"),
    "Changes": ("change", "check"),
    "Deletions": ("deletion",),
    "Whole plans": ("plan",),
}


class EventsPanel(Panel):
    name, areas, covers = "Events and repairs", ("history",), ("plan",)
    follows = SHOWN_PLAN | Change.RULES | Change.EVENT
    keys = "Ctrl+5"
    hint = "Press Run (F5). Each birth, change, repair and deletion of a rule will be listed here."

    def build(self) -> QWidget:
        self.kind = widgets.picker("Kind of event")
        self.operator = widgets.narrow_picker("Operator", 14)
        self.kind.addItems(list(_EFFECTS))
        self.this_plan, self.these_rules = QCheckBox("This plan"), QCheckBox("Selected rules")
        for changed in (
            self.kind.activated,
            self.operator.activated,
            self.this_plan.toggled,
            self.these_rules.toggled,
        ):
            changed.connect(lambda: self.hear(Change.HISTORY))
        self.tally, self.table, self.detail = (
            widgets.note(),
            TableView("Events", wraps=True),
            widgets.page("The event"),
        )
        self.table.picked_one.connect(self.browser.select_event)
        self.detail.anchorClicked.connect(self._replay)
        self._filtered_rules: tuple[int, ...] = ()
        choices = self.kind, self.operator, self.this_plan, self.these_rules
        filters = widgets.row(*choices, self.tally, grow=4)
        self.tally.setMinimumWidth(1)
        listing = widgets.boxed(widgets.column(filters, self.table, grow=1), 6)
        return widgets.split("events", {listing: 68, self.detail: 32}, Qt.Orientation.Vertical)

    def draw(self, changed: Change) -> bool:
        run, selection = self.browser.run, self.browser.selection
        if run is None or not len(run.events):
            return False
        # Picking an event narrows the selection to its rule, which must not narrow the list.
        if selection.event is None or not set(selection.rules) <= set(self._filtered_rules):
            self._filtered_rules = selection.rules
        operators = self._operators(run)
        self.this_plan.setVisible(run.plans > 1)
        plan = self.browser.followed_plan if self.this_plan.isChecked() else None
        rules = self._filtered_rules if self.these_rules.isChecked() else None
        rows = matching_events(run, operators, plan, rules)
        rows = rows[np.isin(effects(run.events[rows]), _EFFECTS[self.kind.currentText()])]
        self.table.show_table(events_table(run, rows))
        self.table.mark(
            [] if selection.event is None else [selection.event], Change.EVENT in changed
        )

        tally = f"{counted(len(rows), 'event')}." if len(rows) else "None. Widen the filter."
        if thinned := thinned_after(run):
            total = sum(run.status.events.get(operator.name, 0) for operator in operators)
            tally += f" Thinned after episode {thinned:,}; {total:,} tried in all."
        self.tally.setText(tally)
        widgets.show_html(self.detail, _detail(run, selection.event))
        return True

    def _operators(self, run: Run) -> list[Operator]:
        """Offer the thesis's names for the chosen kind that this run has, and give those wanted."""
        wanted, seen = (
            set(_EFFECTS[self.kind.currentText()]),
            set(np.unique(run.events["operator"])),
        )
        own = [each for each in OPERATORS if wanted & set(each.effects)]
        names = sorted(each.name for each in own if each in seen)
        chosen = self.operator.currentData() if self.operator.currentData() in names else ""
        widgets.offer(self.operator, {"by any operator": "", **{n: n for n in names}}, chosen)
        return [Operator[chosen]] if chosen else own

    def _replay(self) -> None:
        self.browser.select(source="history", move=self.browser.selection.move)
        self.bench.show("Timeline")


def _detail(run: Run, event: int | None) -> str:
    if event is None:
        return widgets.quiet_html("Click an event to see the rule before and after it, and why.")
    row = run.events[event]
    operator = OPERATORS[row.operator]
    subject = f" of {run.name(int(row.identity))}" if row.identity >= 0 else ""
    when = f"episode {row.episode:,}" + f", {plan_name(int(row.plan)).lower()}" * (run.plans > 1)
    html = f"<b>{operator.name}</b>{escape(subject)}, {when}"
    html += f"<p>{escape(run.why(event))} {widgets.link_html('Replay that episode', 'replay')}</p>"
    before, after = (rule and rule_body(run, rule) for rule in run.before_and_after(event))
    if before and after:
        old, new = widgets.diff_html(before, after)
        parent = run.name(int(run.events[row.before].identity))
        first = f"Its parent, {parent}" if effects(row) == "birth" else "Before"
        return html + widgets.quiet_html(first) + old + widgets.quiet_html("After") + new
    if text := before or after:
        html += widgets.quiet_html("Before" if before else "After")
        html += widgets.code_html(escape(text))
    return html
