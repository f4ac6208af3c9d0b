"""What each rule, or group of rules, adds to the score."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from saga.engine.analysis.wording import rule_name
from saga.engine.analysis.worth import Worth, rule_groups
from saga.engine.api import guard_sentence
from saga.engine.common.plurals import counted
from saga_gui.models.changes import Change
from saga_gui.models.debug.inspected import SUBJECT
from saga_gui.models.debug.subject import Subject
from saga_gui.models.evolve.findings import worth_table
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.views.panel import Panel
from saga_gui.views.table import TableView
from saga_gui.views.widgets import boxed, column, label, note, offer, picker, row

_WAYS: dict[str, object] = {
    "each rule": "rule",
    "each [group=]": "group",
    "each tag": "tag",
    "each action": "action",
    "the selected rules together": "selected",
}


class WorthPanel(Panel):
    name, areas, menu = "Worth", ("lanes", "plan"), "Examine"
    entry, keys = "What is each rule &worth?", "Ctrl+W"
    follows = SUBJECT | Change.ANSWER | Change.RULES | Change.LINE

    def build(self) -> QWidget:
        self.by, self.caption, self.table = picker("What to weigh"), note(), TableView("Worth")
        offer(self.by, _WAYS, "rule")
        self.by.activated.connect(lambda: self.hear(Change.ANSWER))
        self.table.picked_one.connect(self._pick)
        heading = row(label("Weigh"), self.by, self.caption, grow=2)
        return boxed(column(heading, self.table, grow=1), 4)

    def is_offered(self) -> bool:
        return self.bench.workspace != "Evolve" or self.browser.run is not None

    def draw(self, changed: Change) -> bool:
        worths, reason = self.answered(self._ask)
        if worths is None:
            self.hint_label.setText(reason)
            return False
        subject = self._subject
        guards = [
            guard_sentence(each, subject.plan, subject.schema) for each in subject.plan.guards
        ]
        self.table.show_table(worth_table([*self._sets, *guards], worths))
        chosen = set(self.bench.inspected.places(subject.plan, subject.identities))
        self.table.mark(
            [key for key, each in enumerate(worths) if chosen and chosen == set(each.rules)][:1]
        )
        episodes = counted(worths[0].episodes if worths else 0, "episode")
        method = f"The score with it, less the score without, on the same {episodes}."
        self.caption.setText(reason or method)
        return True

    def _ask(self) -> Answer[list[Worth]]:
        subject, way = self.bench.inspected.subject(), self.by.currentData()
        plan = subject.plan
        sets: Mapping[str, list[int]]
        if way == "rule":
            sets = {f"{n + 1}. {rule_name(plan, n)}": [n] for n in range(len(plan.rules))}
        elif way == "selected":
            places = self.bench.inspected.places(plan, subject.identities)
            sets = {", ".join(rule_name(plan, n) for n in places): places} if places else {}
        else:
            sets = rule_groups(plan, subject.schema, way)
        answer = self.bench.queries.ask("Weighing", questions.weighed, subject, sets)
        self._subject: Subject = answer.arguments[0] if answer.arguments else subject
        self._sets: Mapping[str, list[int]] = answer.arguments[1] if answer.arguments else sets
        return answer

    def asked_for(self) -> None:
        if len(self.browser.selection.rules) > 1:
            offer(self.by, _WAYS, "selected")
            self.hear(Change.ANSWER)

    def _pick(self, key: int) -> None:
        places = [*self._sets.values(), []][min(key, len(self._sets))]
        self.bench.inspected.select(self._subject.plan, self._subject.identities, places)
