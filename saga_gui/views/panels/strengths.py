"""The strength of the chosen rules over the run, and what happened to them."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from saga.engine.api import DEFAULT_LEARNER
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.charts import MOST_CURVES, dropped_rules, strengths_chart, with_ancestry
from saga_gui.models.evolve.lineage import subject
from saga_gui.models.wording import followed_plan_name
from saga_gui.views.panel import Panel
from saga_gui.views.plot import Plot
from saga_gui.views.widgets import boxed, column


class StrengthsPanel(Panel):
    name, areas, follows = "Strengths", ("history",), SHOWN_PLAN | Change.RULES
    hint = "Press Run (F5), then select rules in the plan to see how their strengths moved."

    def build(self) -> QWidget:
        self.plot = Plot(self.browser)
        self.plot.curve_picked.connect(lambda identity: self.browser.select(rules=(identity,)))
        return boxed(column(self.plot), 4)

    def draw(self, changed: Change) -> bool:
        run, state = self.browser.run, self.browser.shown
        if run is None or state is None:
            return False
        chosen, which = self.browser.selection.rules, "Selected rules"
        held, is_worth = (
            [each.identity for each in state.rules],
            run.setup.learner == DEFAULT_LEARNER,
        )
        if not chosen:
            ranked = sorted(state.rules, key=lambda each: -each.rule.strength)
            former = dropped_rules(run) if is_worth else []  # to show which took over from which
            chosen = tuple(dict.fromkeys([*(each.identity for each in ranked), *former]))
            which = "Strongest rules"
        elif len(chosen) > MOST_CURVES:
            which = f"{MOST_CURVES} of {len(chosen):,} selected rules"
        chart = strengths_chart(run, chosen[:MOST_CURVES], self.browser.followed_plan, held)
        caption = f"{which} in {followed_plan_name(self.browser)}."
        if is_worth and run.setup.held_out is None:
            caption = "What each rule adds to an episode's payoff."
        if any(curve.faint for curve in chart.curves):
            caption += " The faint ones are not in this plan."
        if not self.browser.selection.rules:
            chart, caption = replace(chart, marks=()), f"{caption} Click one to see its events."
        elif len(chosen) == 1 and (version := subject(self.browser, chosen[0])[0]) is not None:
            chart = with_ancestry(chart, run, version)
        self.plot.show_chart(chart, caption)
        return True
