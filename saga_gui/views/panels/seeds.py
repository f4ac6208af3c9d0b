"""What became of each seed rule."""

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.family import seed_fates
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.evolve.findings import fates_table
from saga_gui.models.wording import plan_name
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label

MOST_OVERRIDES = 4


class SeedsPanel(Panel):
    name, areas, menu = "Seed rules", ("plan",), "Examine"
    entry = "What became of the &seed?"
    follows = SHOWN_PLAN | Change.RULES
    hint = "Start a run from the editor's rules (F5), to see what learning makes of each."

    def build(self) -> QWidget:
        self.caption, self.table = label(wrap=True), TableView("Seed rules", wraps=True)
        self.table.picked_one.connect(lambda identity: self.browser.select(rules=(identity,)))
        return boxed(column(self.caption, self.table, grow=1), 4)

    def is_offered(self) -> bool:
        return self.is_asked_for or bool(self.browser.run and self.browser.run.seed_rules)

    def draw(self, changed: Change) -> bool:
        run, state = self.browser.run, self.browser.shown
        if not (run and state and run.seed_rules):
            return False
        if changed & SHOWN_PLAN:
            self.table.show_table(fates_table(run, seed_fates(run, state)))
            plan = plan_name(self.browser.selection.plan)
            when = f"{plan}, as of episode {state.episode:,}, against the seed."
            self.caption.setText(
                "\n".join(
                    [when, *(f"It overrode {each}." for each in run.overridden[:MOST_OVERRIDES])]
                )
            )
        self.table.mark(self.browser.selection.rules[:1], Change.RULES in changed)
        return True
