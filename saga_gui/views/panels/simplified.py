"""A plan with whatever it plays as well without taken out, ready to go into the editor."""

from html import escape

from PySide6.QtWidgets import QWidget

from saga.engine import Plan, UsageError, export_plan
from saga.engine.api import Simplified
from saga.engine.common.plurals import counted
from saga_gui.models.changes import Change
from saga_gui.models.wording import score_text
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.models.write.document import Document
from saga_gui.views import widgets
from saga_gui.views.diff import plan_diff_html
from saga_gui.views.panel import Panel


class SimplifiedPanel(Panel):
    """Unlike other panels it keeps to the plan that it was asked about, until asked again."""

    name, areas, menu, on_demand = "Simplify", ("compare",), "Examine", True
    entry, keys, follows = "Simplif&y", "Ctrl+Shift+Y", Change.ANSWER

    def build(self) -> QWidget:
        self._plan: Plan | None = None
        self._lack = "Press Simplify beside a plan, to see what it plays as well without."
        self.result: Simplified | None = None
        self._from: tuple[Document, str] | None = None  # the tab and the text that held it
        self.commands.add(
            "Examine",
            "Take into ed&itor",
            self._take,
            when=lambda: self.result and self.result.changes,
        ).setStatusTip(
            "Put the simpler plan in place of the text that it came from, or in a new tab."
        )
        self.page, self.take = (
            widgets.page("The simpler plan"),
            self.commands.button("Take into editor"),
        )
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

    def asked_for(self) -> None:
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
        document, self._stem = (
            self.bench.document,
            run.path.stem if run and subject.identities else "plan",
        )
        self._from = (document, document.text) if self.bench.inspected.is_editor else None
        self.about.setText(f"Of {subject.title}, as it was when asked.")

    def _ask(self) -> Answer[Simplified]:
        return self.bench.queries.ask(
            "Simplifying", questions.simplified, self._plan, self._opponent, self._is_fixed
        )

    def _take(self) -> None:
        bench, result = self.bench, self.result
        assert result
        document, text = self._from or (None, "")
        if document in bench.documents.open and document and document.text == text:
            document.edit(export_plan(result.plan, result.schema, folder=document.folder))
        else:
            document = bench.start_plan(f"{self._stem}-simpler.rules", result.plan, result.schema)
        bench.reveal(document, 1)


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
