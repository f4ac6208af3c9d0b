"""The editor's params: tuning them, and the score against each."""

from html import escape

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.sensitivity import ParamScore
from saga_gui.models.changes import Change
from saga_gui.models.evolve.progress import gain_text
from saga_gui.models.work.queries import Answer
from saga_gui.models.write.tuning import param_chart, params_table, scores_by_param
from saga_gui.views.panel import Panel
from saga_gui.views.plot import FreePlot
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, button, column, label, primary, row

_FOLLOWS = Change.CHECK | Change.ANSWER | Change.HISTORY | Change.ACTIVITY | Change.WORLD


class NumbersPanel(Panel):
    name, areas, follows = "Numbers", ("reference",), _FOLLOWS
    hint = (
        "Give a number a name and a range, and it can be tuned for you:\n\n"
        "param low = 20 [0, 100]\nIF stock <= low THEN …\n\nIts score then shows here."
    )

    def build(self) -> QWidget:
        bench = self.bench
        self._name, self._scores = "", list[ParamScore]()
        self.commands.add(
            "Run",
            "T&une my numbers",
            self.commands.saving_code(bench.tuning.start),
            "Ctrl+T",
            lambda: bench.documents.has_plan and not bench.runner.busy,
        ).setStatusTip(
            "Find the best values of the editor's params, and leave all else as written."
        )
        self.table, self.news, self.plot = (
            TableView("Params"),
            label(wrap=True),
            FreePlot(self.browser),
        )
        self.table.picked_one.connect(self._pick)
        self.plot.point_picked.connect(self._take_point)
        self.tune = self.commands.button("Tune my numbers")
        self.take = primary(button("Take the tuned", self._take_tuned))
        return boxed(column(self.table, self.news, row(self.tune, self.take), self.plot, grow=3), 6)

    def draw(self, changed: Change) -> bool:
        bench, plan = self.bench, self.bench.document.checked.plan
        if not (plan and plan.params):
            return False
        self._names, result, run = list(plan.params), bench.tuning.result, self.browser.run
        self._name = self._name if self._name in self._names else self._names[0]
        self.table.show_table(params_table(plan, result))
        self.table.mark([self._names.index(self._name)])
        self.table.fit_height(most_rows=6)
        is_over = result is not None and not bench.runner.busy
        self.take.setVisible(
            bool(is_over and result and result[1].param_values != plan.param_values)
        )
        news = (
            (gain_text(bench, run) or "No values were shown to be better.")
            if is_over and run
            else ""
        )
        self.news.setText(
            "Tuning…" if result and not is_over else news.replace("That", "Tuning", 1)
        )
        self.news.setVisible(bool(self.news.text()))
        scores, reason = self.answered(self._ask)
        if scores and not reason and (scores is not self._scores or changed & Change.THEME):
            self._scores = scores
            chart = param_chart(self._name, plan.params[self._name].value, scores)
            self.plot.show_chart(chart, "Click a point to take its value.")
        self.plot.setEnabled(not reason)
        if reason:
            self.plot.legend.setText(escape(reason))
            self._scores = []
        return True

    def _ask(self) -> Answer[list[ParamScore]]:
        subject = self.bench.inspected.written()
        return self.bench.queries.ask("Trying values", scores_by_param, subject, self._name)

    def _pick(self, key: int) -> None:
        self._name = self._names[key]
        self.hear(Change.ANSWER)

    def _take_point(self, place: int) -> None:
        if self._scores:
            self.bench.tuning.take({self._name: self._scores[place].value})

    def _take_tuned(self) -> None:
        if result := self.bench.tuning.result:
            self.bench.tuning.take(dict(result[1].param_values))
