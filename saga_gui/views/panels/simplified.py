"""A plan with whatever it plays as well without taken out, ready to go into the editor."""

from html import escape

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.wording import score_text
from saga.engine.api.simplifying import Simplified
from saga.engine.common.errors import UsageError
from saga.engine.common.plurals import counted
from saga.engine.export import export
from saga.engine.rules.plan import Plan
from saga_gui.models.changes import Change
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.views import widgets
from saga_gui.views.diff import plan_diff_html
from saga_gui.views.panel import Panel


class SimplifiedPanel(Panel):
    """Unlike other panels it keeps to the plan that it was asked about, until asked again."""

    name, area, menu, on_demand = "Simplify", "centre", "Examine", True
    entry, keys, follows = "Simplif&y", "Ctrl+Shift+Y", Change.ANSWER

    def build(self) -> QWidget:
        self._plan: Plan | None = None
        self._lack = ""  # why there is none
        self.result: Simplified | None = None
        self.wanted.connect(self._begin)
        self.commands.add(
            "Examine",
            "Take into ed&itor",
            self._take,
            when=lambda: self.result and self.result.changes,
        ).setStatusTip("Put the simpler plan in place of the editor's text. Undo brings that back.")
        self.page, self.take = widgets.page(), self.commands.button("Take into editor")
        self.about = widgets.note()
        layout = widgets.column(self.page, widgets.row(self.about, self.take, grow=0), grow=0)
        return widgets.boxed(layout, 4)

    def draw(self, changed: Change) -> bool:
        found, reason = self.answered(self._ask) if self._plan else (None, self._lack)
        self.result = None if reason else found
        self.commands.update()
        self.hint_label.setText(reason)
        if result := self.result:
            widgets.show_html(self.page, _report(result))
        return self.result is not None

    def _begin(self) -> None:
        self._plan = None
        self.hear(Change.ANSWER)
        try:
            subject, shown = self.bench.inspected.subject(), self.browser.shown
        except UsageError as error:
            self._lack = str(error)
            return
        self._plan = shown.plan if subject.identities and shown else subject.plan  # with no names
        self._opponent, run = subject.opponent, self.browser.run
        self._is_fixed = not (subject.identities and run and run.rival)
        self.about.setText(f"Of {subject.title}, for {subject.world_name}, as it was when asked.")

    def _ask(self) -> Answer[Simplified]:
        return self.bench.queries.ask(
            "Simplifying", questions.simplified, self._plan, self._opponent, self._is_fixed
        )

    def _take(self) -> None:
        if result := self.result:
            document = self.bench.document
            document.edit(export(result.plan, result.schema, folder=document.folder))
            self.bench.revealed.emit((1, 1))


def _report(result: Simplified) -> str:
    def line(when: str, plan: Plan, score: str) -> str:
        return f"<b>{when}</b> {counted(len(plan.rules), 'rule')}; {escape(score)}.<br>"

    if not result.changes:
        return line("Nothing could go.", result.plan, score_text(result.before)) + escape(
            result.note
        )
    return (
        line("Before:", result.original, score_text(result.before))
        + f"{escape(result.note)}<br>" * bool(result.note)
        + line("After:", result.plan, score_text(result.after))
        + plan_diff_html(result.original, result.plan, result.schema)
    )
