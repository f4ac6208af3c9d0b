"""The rules of the selected plan at the selected episode."""

from dataclasses import replace

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QWidget

from saga.engine import Run
from saga.engine.analysis.wording import mix_text
from saga.engine.api import CHAMPION_PLAN, MIX_NOTE, PlanState, definition_lines, has_bit_rules
from saga.engine.common.plurals import counted
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.tables import plan_table
from saga_gui.models.wording import plan_name, side_name
from saga_gui.views import theme
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, line_label, row, tooltip


class PlanPanel(Panel):
    name, areas = "Rules", ("plan",)
    follows = SHOWN_PLAN | Change.RULES
    hint = "No plan yet. Press Run (F5) or, in a run, move the slider to a later episode."

    def build(self) -> QWidget:
        self.table = TableView("Rules of the plan", several=True, wraps=True)
        self.summary = line_label()
        self.summary.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.table.picked.connect(self._pick)
        self.commands.add(
            "Run",
            "Show e&xactly",
            self.bench.learning.resimulate,
            when=lambda: self.browser.shown_is_stale and not self.bench.runner.busy,
        ).setStatusTip("Simulate the run again up to this episode, where its history is thinned.")
        self.definitions = line_label()
        self.definitions.setFont(theme.fixed_font())
        self.definitions.setMargin(4)
        self.raw = QCheckBox("Raw bits")
        self.raw.toggled.connect(lambda: self.hear(Change.HISTORY))
        button = self.commands.button
        self.exactly, self.export = button("Show exactly"), button("Export plan", "Export…")
        self.again, self.send = (
            button("Run from this plan", "Run from it"),
            button("Send to editor"),
        )
        self.simplify = self.commands.link("Simplify", "Simplify")
        buttons = self.raw, self.exactly, self.again, self.simplify, self.send, self.export
        return boxed(
            column(
                self.definitions, self.table, boxed(row(self.summary, *buttons, grow=0), 4), grow=1
            )
        )

    def title(self) -> str:
        name, run = plan_name(self.browser.selection.plan), self.browser.run
        return (side_name(run) + name.lower()).capitalize() if run else name

    def is_offered(self) -> bool:
        return self.browser.run is not None

    def draw(self, changed: Change) -> bool:
        run, state = self.browser.run, self.browser.shown
        if run is None or state is None:
            is_reading = self.browser.is_reading_plan
            self.hint_label.setText("Reading the plan…" if is_reading else self.hint)
            return False
        if changed & SHOWN_PLAN:
            self._identities = [each.identity for each in state.rules]
            self.table.show_table(
                plan_table(run, state, self.browser.followed_plan, self.raw.isChecked())
            )
            lines = list(definition_lines(replace(state.plan, comments={}), run.schema))
            self.definitions.setText(";  ".join(lines))
            self.definitions.setToolTip(tooltip("\n".join(lines)))
            self.definitions.setVisible(bool(lines))
            self.raw.setVisible(has_bit_rules(state.plan, run.schema))
            self.summary.setText(self._summary(run, state))
            self.exactly.setVisible(self.browser.shown_is_stale)
            self.summary.setToolTip(tooltip(self.summary.text()))
        chosen = set(self.browser.selection.rules)
        places = [place for place, each in enumerate(self._identities) if each in chosen]
        self.table.mark(places, reveal=Change.RULES in changed)
        return True

    def _summary(self, run: Run, state: PlanState) -> str:
        by_bid = "the highest total of bids acts" if state.plan.votes else "the highest bid acts"
        order = "the first match acts" if state.plan.select == "first" else by_bid
        rules, champion = counted(len(state.rules), "rule"), self.browser.champion
        what = rules
        text = f"{what}; {order}."
        if run.plays_a_mix:
            text = f"{what}. On-line: {mix_text(run, state)}. {MIX_NOTE}"
        if self.browser.selection.plan == CHAMPION_PLAN and champion is not None:
            unbeaten = list(state.plan.rules) == run.seed_rules
            unbeaten = unbeaten and all(
                state.plan.param_values == seed.param_values for seed in run.seeds[:1]
            )
            found = "Still the seed" if unbeaten else f"Found at episode {champion.episode:,}"
            return f"{text} {found}."
        if self.browser.shown_is_stale:
            return f"{text} History is thinned here: this is the plan at episode {state.episode:,}."
        return f"{text} As it was after episode {state.episode:,}."

    def _pick(self, places: list[int]) -> None:
        self.browser.select(rules=tuple(dict.fromkeys(self._identities[each] for each in places)))
