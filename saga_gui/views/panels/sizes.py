"""A run's best plan of each size: score against size, where a click takes one."""

from dataclasses import replace
from html import escape

import numpy as np
from PySide6.QtWidgets import QWidget

from saga.engine.api import CHAMPION_PLAN, definition_lines
from saga.engine.common.numbers import estimate_text
from saga.engine.common.plurals import counted
from saga_gui.models.changes import Change
from saga_gui.models.charts import Chart, Curve
from saga_gui.models.naming import as_shown
from saga_gui.models.tables import rule_body
from saga_gui.views import widgets
from saga_gui.views.panel import Panel
from saga_gui.views.plot import FreePlot

MOST_SHOWN = 60  # rules


class SizesPanel(Panel):
    name, areas, follows, covers = "Sizes", ("history",), Change.HISTORY, ("plan",)
    entry = "Score against si&ze"
    hint = "A run of saga-plus keeps its best plan of each size. Their scores will be drawn here."

    def build(self) -> QWidget:
        self._rules: int | None = None  # the size that is chosen
        self.plot, self.page = FreePlot(self.browser), widgets.page("The plan of that size")
        self.size_picker = widgets.picker("Size")
        self.size_picker.activated.connect(self._choose)
        self.plot.point_picked.connect(self._choose)
        self.take = widgets.primary(widgets.button("Take this plan", self._take))
        self.take.setToolTip("Open it in a new tab of the editor, to debug, compare or export.")
        chosen = widgets.column(widgets.row(self.size_picker, self.take, grow=0), self.page, grow=1)
        parts = {widgets.boxed(widgets.column(self.plot), 6): 45, widgets.boxed(chosen, 6): 55}
        return widgets.split("sizes", parts)

    def is_offered(self) -> bool:
        run = self.browser.run
        if self.is_asked_for or not (run and len(run.latest("sizes") or ()) > 1):
            return self.is_asked_for
        sizes = run.snapshots["count"][run.snapshots["plan"] == CHAMPION_PLAN]
        return bool((sizes[-1:] > 1).any())  # one rule leaves nothing to choose

    def draw(self, changed: Change) -> bool:
        run = self.browser.run
        if not (run and (sized := run.best_by_size())):
            return False
        x, y = np.array([each.rules for each in sized]), np.array([each.payoff for each in sized])
        error = np.array([each.error or 0.0 for each in sized])
        place = next((n for n, each in enumerate(sized) if each.rules == self._rules), len(x) - 1)
        self._sized, self._chosen = sized, sized[place]
        curves = [
            Curve(
                "best of each size",
                x,
                y,
                0,
                band=(y - error, y + error),
                band_name="95% interval",
                dotted=True,
            ),
            Curve("chosen", x[place:][:1], y[place:][:1], 1, dotted=True),
        ]
        title = "Right (%)" if run.setup.held_out is not None else "Mean payoff"
        span = x.min() - 0.5, x.max() + 0.5
        self.plot.show_chart(
            Chart(title, curves, 0, None, x_label="Rules", x_range=span), "Click a point."
        )
        scores = (
            estimate_text(mean, (mean - half, mean + half))
            for mean, half in zip(y, error, strict=True)
        )
        titles = (
            f"{counted(int(size), 'rule')}, scoring {score}"
            for size, score in zip(x, scores, strict=True)
        )
        widgets.offer(self.size_picker, {text: n for n, text in enumerate(titles)}, place)
        plan = self._chosen.plan
        lines = [
            *definition_lines(plan, run.schema),
            *(rule_body(run, r, plan=plan) for r in plan.rules[:MOST_SHOWN]),
        ]
        widgets.show_html(self.page, "".join(widgets.code_html(escape(line)) for line in lines))
        return True

    def _choose(self, place: int) -> None:
        self._rules = self._sized[place].rules
        self.hear(Change.HISTORY)

    def _take(self) -> None:
        run, chosen = self.bench.require_run(), self._chosen
        best = run.best()
        names = {rule.says: rule.label for rule in as_shown(run, best).rules} if best else {}
        rules = (replace(r, label=r.label or names.get(r.says)) for r in chosen.plan.rules)
        plan = replace(chosen.plan, rules=tuple(rules))
        self.bench.start_plan(f"{run.path.stem}-{chosen.rules}.rules", plan, run.schema)
