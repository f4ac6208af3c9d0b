"""The editor: rule files with their live score, and simulators with their check."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from saga_gui.models.changes import Change
from saga_gui.models.wording import queue_text
from saga_gui.models.write.document import Document
from saga_gui.models.write.text_file import TextFile
from saga_gui.views import theme
from saga_gui.views.editing.edit_menu import EditMenu
from saga_gui.views.editing.editor import PythonEditor
from saga_gui.views.editing.find_bar import FindBar
from saga_gui.views.editing.python import syntax_problems
from saga_gui.views.editing.tabs import EditorTabs
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import Linked, boxed, column, label, primary, row, show_problem

PAUSE_MS = 250  # in typing, before the text is checked
MOST_MARKED = 50
_CODE_NEWS = "Saving it plays the rules again. Check plays it in many ways, to find its mistakes."


class SourcePanel(Panel):
    name, areas, menu = "Editor", ("editor",), ""
    follows = Change.CHECK | Change.RULES | Change.LINE | Change.ANSWER | Change.FILES
    follows |= Change.ACTIVITY
    hint = "Click a file in the project's tree, or start one with the + above it."

    def build(self) -> QWidget:
        bench, commands = self.bench, self.commands
        self.tabs = EditorTabs(bench.documents, self._turn_to)
        self.tabs.closing.connect(self._close)
        self.finder = FindBar(lambda: self.tabs.editor)
        self.edit_menu = EditMenu(bench, commands, self.tabs, self.finder)
        self.currentChanged.connect(lambda _: commands.update())  # they need the tabs in sight
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._settle)
        self.tabs.touched.connect(self._pause.start)
        bench.revealed.connect(self._reveal)
        bench.typed.connect(self._type)
        self.setFocusProxy(self.tabs)

        self.figure, self.problem = label(), label(wrap=True)
        self.figure.setFont(theme.scaled_font(1.4, bold=True))
        self.score = Linked(bench.faults, commands.carry_out)
        self.simplify = commands.link("Simplify", "Simplify")
        self.debug = commands.link("Worst episode", "Worst episode")
        self.check = primary(commands.link("Save and check", "Check the simulator"))
        footer = row(self.figure, self.score, self.simplify, self.debug, self.check, grow=1)
        footer.setSpacing(8)
        below = boxed(column(self.problem, footer), 6)
        below.setAutoFillBackground(True)
        below.setBackgroundRole(theme.ALTERNATE)
        layout = column(self.tabs, self.finder, below, grow=0)
        layout.setSpacing(0)
        self.tabs.catch_up()
        return boxed(layout)

    def hear(self, change: Change) -> None:
        super().hear(change)
        if change & (Change.FILES | Change.TEXT):
            self.tabs.catch_up()
        elif change & Change.CHECK:
            self._select_rule()
        for editor in self.tabs.editors.values() if change & Change.THEME else ():
            editor.highlighter.restyle()

    def draw(self, changed: Change) -> bool:
        front = self.bench.documents.front
        plan = front.checked.plan if isinstance(front, Document) else None
        for part in self.simplify, self.debug:
            part.setVisible(bool(plan and plan.rules))
        self.check.setVisible(not isinstance(front, Document))
        self._draw_score(isinstance(front, Document))
        if changed == Change.ACTIVITY:
            return front is not None
        if changed & (Change.CHECK | Change.ANSWER | Change.FILES):
            self._draw_problems(front if isinstance(front, Document) else None)
        if plan:
            places = self.bench.inspected.places(plan, ())[:MOST_MARKED]
            self.tabs.editor.mark_lines([plan.rules[place].line or 1 for place in places])
        return front is not None

    def _draw_problems(self, document: Document | None) -> None:
        inspected, problems = self.bench.inspected, document.checked.problems if document else []
        if document and document.is_checked:
            gaps = live.gaps if (live := inspected.fresh_score()) else {}
            self.tabs.editor.show_problems([p for p in inspected.problems() if p not in gaps])
        self.problem.setVisible(bool(problems))
        if problems:
            first = min(problems, key=lambda problem: problem.severity != "error")
            advice = " Alt+Enter offers a fix." * bool(first.fixes)
            text = f"Line {first.line}: {first.message}{advice}"
            show_problem(self.problem, text * (first.severity == "error"), text)

    def _draw_score(self, is_plan: bool) -> None:
        document, answer = self.bench.document, self.bench.inspected.live_score()
        standing = self.bench.scores.of_editor()
        self.figure.setText(standing.figure)
        self.figure.setVisible(bool(standing.figure))
        self.figure.setEnabled(not (answer and answer.pending))
        errors = [each.message for each in document.checked.problems if each.severity == "error"]
        if answer and answer.failure:
            self.score.show_text(answer.failure, "error")
        elif answer:
            whose = "Score" if is_plan else f"Score of {document.name}"
            text = answer.value and f"{whose}: {standing.text}. {answer.value.remark}".strip()
            waiting = queue_text(self.bench.queries) if self.bench.queries.doing else "Scoring…"
            self.score.show_text(text if text and standing.text else waiting)
        elif is_plan:
            has_none = document.checked.plan and not document.checked.plan.rules
            self.score.show_text(
                "Write a rule, or press Run to learn from nothing." * bool(has_none)
            )
        elif errors:
            whose = "" if ": error: " in errors[0] else f"{document.name} does not fit it yet: "
            self.score.show_text(whose + errors[0], "warning" if whose else "error")
        else:
            self.score.show_text(_CODE_NEWS)

    def _turn_to(self, file: TextFile) -> None:
        self.bench.documents.show(file)
        self.bench.show(self.name)

    def _close(self, file: TextFile) -> None:
        self._turn_to(file)
        self.commands.actions["Close tab"].trigger()

    def _settle(self) -> None:
        if self.bench.documents.has_plan:
            self.bench.document.check()
        if isinstance(editor := self.tabs.editor, PythonEditor):
            editor.show_problems(syntax_problems(editor.text()))
        self._select_rule()

    def _select_rule(self) -> None:
        """Select the rule under the cursor, if that is where the user is."""
        document, editor = self.bench.document, self.tabs.editor
        if editor.hasFocus() and self.bench.documents.front is document and document.is_checked:
            if rule := document.rule_at(editor.place()[0]):
                self.browser.select_written(rule)
            else:
                self.browser.select(line=None)

    def _type(self, words: str) -> None:
        editor = self.tabs.editor
        before = editor.textCursor().block().text()[: editor.place()[1] - 1]
        editor.insertPlainText(" " * bool(before[-1:].strip()) + words)
        editor.setFocus()

    def _reveal(self, place: tuple[int, int]) -> None:
        self.tabs.editor.go_to(*place)
        self.tabs.editor.setFocus()
