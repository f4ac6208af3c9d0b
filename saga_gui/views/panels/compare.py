"""Any plans or runs, on the same cases of today's world."""

from functools import partial

from PySide6.QtWidgets import QWidget

from saga_gui.models.changes import Change
from saga_gui.models.compare.comparison import MOST_PLANS
from saga_gui.models.compare.contest import Outcome, cases_table, plans_table
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.views import theme, widgets
from saga_gui.views.dialogs import PLANS_AND_RUNS
from saga_gui.views.diff import plan_diff_html
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView

_WAYS: dict[str, object] = {
    "Cases that differ most": 0,
    "Cases in which it is worse": -1,
    "Cases in which it is better": 1,
}
A_FILE, NO_MORE = "A file…", "(leave out)"


class ComparePanel(Panel):
    name, areas, menu = "Plans", ("compare",), "Examine"
    entry, keys = "&Compare plans", "Ctrl+K"
    follows = SUBJECT | Change.LIBRARY | Change.COMPARED | Change.ANSWER | Change.FILES

    def build(self) -> QWidget:
        self.comparison = comparison = self.bench.comparison
        self._shown: tuple[Outcome, int] | None = None
        self.commands.add(
            "Examine",
            "Compare with the seed",
            comparison.pick_seed_and_best,
            when=lambda: self.browser.run and self.browser.run.seed_rules,
        )
        self.pickers = [widgets.narrow_picker(f"Plan {n + 1}", 6) for n in range(MOST_PLANS)]
        for place, picker in enumerate(self.pickers):
            picker.setMaximumWidth(260)
            picker.textActivated.connect(partial(self._choose, place))
        self.add = widgets.tool("add", "Compare one more")
        self.add.clicked.connect(self._add)
        first, *others = self.pickers
        choice = widgets.row(
            widgets.label("Compare"), first, widgets.label("with"), *others, self.add
        )
        for place in range(choice.count() - 1):
            choice.setStretch(place, 5 * (place not in (0, 2)))
        choice.addStretch(1)
        self.more = widgets.button("More cases", comparison.play_more)
        self.more.setToolTip("Play ten times as many, to narrow the intervals.")
        choice.addWidget(self.more)
        self.verdict = widgets.Linked(self.bench.faults, self.commands.carry_out)
        self.verdict.setFont(theme.scaled_font(1.2))
        self.plans, self.cases = TableView("Plans"), TableView("Cases that differ most")
        for opened in self.cases.clicked, self.cases.activated:
            opened.connect(lambda index: self._replay(self.cases.key(index)))
        self.page, self.diff_title = widgets.page("How the rules differ"), widgets.heading()
        self.diff_title.setMinimumWidth(1)
        self.way, self.whose = (
            widgets.narrow_picker("Which cases"),
            widgets.narrow_picker("Whose cases"),
        )
        widgets.offer(self.way, _WAYS, 0)
        self.way.activated.connect(lambda: self.hear(Change.COMPARED))
        self.whose.activated.connect(lambda: comparison.look_at(self.whose.currentData()))
        about = widgets.note("Click one to replay both plans from where they part.")
        cases = widgets.column(
            self.plans, widgets.row(self.way, self.whose), about, self.cases, grow=3
        )
        text = widgets.column(self.diff_title, self.page, grow=1)
        self._cases = widgets.boxed(cases, 8)
        self._detail = widgets.split("comparison", {self._cases: 55, widgets.boxed(text, 8): 45})
        top = widgets.column(choice, self.verdict)
        top.setSpacing(10)
        layout = widgets.column(widgets.boxed(top, 10), self._detail, grow=1)
        layout.addStretch()
        return widgets.boxed(layout)

    def draw(self, changed: Change) -> bool:
        self._draw_choice()
        outcome, reason = self.answered(self.comparison.outcome)
        outcome = None if reason else outcome
        self._detail.setVisible(outcome is not None)
        self._cases.setVisible(bool(outcome and outcome.played))
        if outcome is None:
            self.verdict.show_text(reason, "error" if ": error: " in reason else "comment")
            return True
        place = min(self.comparison.challenger, len(outcome.plans) - 1)
        if (
            not self._shown
            or self._shown[0] is not outcome
            or self._shown[1] != place
            or changed & (Change.THEME | Change.COMPARED)
        ):
            self._shown = outcome, place
            self._draw_outcome(outcome, place)
        self.verdict.show_text(outcome.verdict(place))
        return True

    def _draw_choice(self) -> None:
        picks, choices = self.comparison.picks, self.comparison.choices()
        self._choices = {each.title: each for each in (*choices, *picks)}
        for place, picker in enumerate(self.pickers):
            picker.setVisible(place < max(len(picks), 2))
            if place < max(len(picks), 2):
                titles = [*self._choices, A_FILE, *[NO_MORE] * (len(picks) > 2)]
                current = picks[place].title if place < len(picks) else None
                widgets.offer(picker, {title: title for title in titles}, current)
        self.add.setEnabled(2 <= len(picks) < min(MOST_PLANS, len(choices)))

    def _draw_outcome(self, outcome: Outcome, place: int) -> None:
        if outcome.played:
            self.plans.show_table(plans_table(outcome.played))
            self.plans.fit_height(most_rows=max(self.height() // 75, 3))
            others: dict[str, object] = {t: n for n, t in enumerate(outcome.titles) if n}
            widgets.offer(self.whose, others, place)
            self.whose.setVisible(len(outcome.titles) > 2)
            self.cases.show_table(cases_table(outcome.played, place, self.way.currentData()))
        self.diff_title.setText(f"From {outcome.titles[0]} to {outcome.titles[place]}")
        widgets.show_html(
            self.page, plan_diff_html(outcome.plans[0], outcome.plans[place], outcome.schema)
        )

    def _choose(self, place: int, text: str) -> None:
        picks, chosen = list(self.comparison.picks), self._choices.get(text)
        if text == A_FILE and (
            path := self.commands.dialogs.existing_file("Compare", PLANS_AND_RUNS)
        ):
            chosen = self.comparison.of_file(path)
        if chosen or text == NO_MORE:
            picks[place : place + 1] = [chosen] if chosen else []
        self.comparison.pick(picks)

    def _add(self) -> None:
        picks = self.comparison.picks
        self.comparison.pick([*picks, *[e for e in self._choices.values() if e not in picks][:1]])

    def _replay(self, case: int) -> None:
        self.comparison.look_at(self.comparison.challenger, case)
        self.bench.show("Side by side")
