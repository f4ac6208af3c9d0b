"""Choosing an action, and a form that adds a rule to the editor's text."""

from collections.abc import Mapping

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from saga.engine import UsageError
from saga.engine.analysis.writing import rule_for, typed_actions
from saga.engine.api import Argument, Move, Order, Schema
from saga_gui.models.naming import as_shown
from saga_gui.models.workbench import Workbench
from saga_gui.models.write.drafting import Draft, examples_of, typed_conditions
from saga_gui.views import theme
from saga_gui.views.widgets import (
    column,
    label,
    named,
    narrow_picker,
    note,
    offer,
    picker,
    row,
    scrolling,
)


class ActionChooser(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.value = narrow_picker("Action", 6), QComboBox(editable=True)
        self.value.setAccessibleName("Value of the action")
        self.value.setMinimumContentsLength(4)
        self.name.currentTextChanged.connect(self._offer_values)
        self._schema: Schema | None = None
        self.setLayout(row(self.name, self.value))

    def show_schema(self, schema: Schema) -> None:
        if schema != self._schema:
            self._schema = schema
            choices: dict[str, object] = {name: name for name in schema.action}
            offer(self.name, choices | {"(no action)": ""}, schema.actions[0].name)
            self._offer_values()

    def avoid(self, taken: Mapping[str, Argument]) -> None:
        """Move on from an order that was given anyway."""
        if taken.get(self.name.currentData()) is True:
            self.name.setCurrentIndex((self.name.currentIndex() + 1) % self.name.count())

    def typed(self) -> dict[str, str]:
        return {self.name.currentData(): self.value.currentText()}

    def actions_chosen(self) -> dict[str, Argument]:
        assert self._schema
        return typed_actions(self.typed(), self._schema) if self.name.currentData() else {}

    def _offer_values(self) -> None:
        if self._schema and (action := self._schema.action.get(self.name.currentText())):
            self.value.clear()
            self.value.addItems(examples_of(action))
            self.value.setHidden(isinstance(action, Order))
        else:
            self.value.hide()


class RuleForm(QDialog):
    """Given a move, the form starts from its state, and the rule goes above the one that acted."""

    def __init__(
        self, parent: QWidget, bench: Workbench, move: Move | None, typed: Mapping[str, str]
    ) -> None:
        self._bench, self._of_run = bench, move is not None and not bench.inspected.is_editor
        if self._of_run:
            run = bench.require_run()
            plan, schema = as_shown(run, bench.require_shown()), run.schema
        elif (
            (checked := bench.document.checked).plan and checked.world and bench.document.is_checked
        ):
            plan, schema = checked.plan, checked.world.schema
        else:
            raise UsageError("A rule is added to the editor's text. Mend that first.")
        super().__init__(parent)
        self._draft, self._stays = Draft(plan, schema, move), move is not None
        self.setWindowTitle("Here, do this" if move else "Add a rule")
        self.label, self.chooser = (
            named(QLineEdit(placeholderText="optional"), "Label"),
            ActionChooser(),
        )
        self.chooser.show_schema(schema)
        for name, value in typed.items():
            self.chooser.name.setCurrentIndex(self.chooser.name.findData(name))
            self.chooser.value.setCurrentText(value)
        self.place = picker("Place")
        offer(self.place, self._draft.places(), self._draft.usual_place)
        self.preview, self.tests = label(wrap=True), dict[str, tuple[QCheckBox, QLineEdit]]()
        self.preview.setFont(theme.fixed_font())
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add = self.buttons.addButton("Add rule", QDialogButtonBox.ButtonRole.AcceptRole)
        self.add.setDefault(True)
        self.buttons.accepted.connect(self._add)
        self.buttons.rejected.connect(self.reject)
        start = rule_for(move, {}, plan, self._draft.sensed) if move else None
        self._lay_out(self._conditions(typed_conditions(start, self._draft.sensed)))
        chooser = self.chooser
        for changed in (
            self.label.textChanged,
            chooser.name.activated,
            chooser.value.editTextChanged,
        ):
            changed.connect(self._show_rule)
        self._show_rule()

    def _conditions(self, typed: Mapping[str, str]) -> QWidget:
        form = QFormLayout()
        for name, example in self._draft.testable().items():
            box = QCheckBox(name.replace("&", "&&"))
            box.setChecked(name in typed)
            field = QLineEdit(typed.get(name, ""), placeholderText=example)
            field.setAccessibleName(name)
            field.textEdited.connect(lambda text, box=box: box.setChecked(bool(text)))
            field.textEdited.connect(self._show_rule)
            box.toggled.connect(self._show_rule)
            self.tests[name] = box, field
            form.addRow(box, field)
        sheet = QWidget()
        sheet.setLayout(form)
        return scrolling(sheet)

    def _lay_out(self, conditions: QWidget) -> None:
        rest = QFormLayout()
        for title, part in (("THEN", self.chooser), ("Label", self.label), ("Put it", self.place)):
            rest.addRow(title, part)
        heading = note(
            "IF all that is ticked holds. A number takes two ends, as 3, 8, or a test, as <= 5."
        )
        layout = column(heading, conditions, self.preview, self.buttons, grow=1)
        layout.insertLayout(2, rest)
        layout.setContentsMargins(10, 10, 10, 10)
        layout.setSpacing(8)
        self.setLayout(layout)
        self.resize(560, min(300 + 32 * len(self.tests), 520))

    def _show_rule(self) -> None:
        tests = {name: field.text() for name, (box, field) in self.tests.items() if box.isChecked()}
        try:
            self._rule, text = self._draft.rule(self.label.text(), tests, self.chooser.typed())
            self._ban = None if self.chooser.name.currentData() else self._draft.ban(tests)
            text, sound = self._ban[1] if self._ban else text, True
        except UsageError as error:
            text, sound = str(error), False
        self.preview.setText(text)
        self.add.setEnabled(sound)
        for part in self.label, self.place:
            part.setEnabled(not (sound and self._ban))

    def _add(self) -> None:
        """A run's plan goes to a new tab. After a move, the same episode is then played again."""
        self.accept()
        bench, draft, place = self._bench, self._draft, self.place.currentData()
        selection, figure = bench.browser.selection, bench.scores.of_subject().figure
        before = f" The score was {figure}." * bool(figure)
        with bench.reporting():
            if self._of_run:
                name = f"{bench.require_run().path.stem}-mended.rules"
                plan = self._ban[0] if self._ban else draft.plan_with(self._rule, place)
                bench.start_plan(name, plan, draft.schema)
            elif self._ban:
                bench.document.edit(f"{bench.document.text.rstrip()}\n{self._ban[1]}\n")
                bench.document.check()
            else:
                line = bench.document.add_rule(self._rule, place)
            if self._stays:
                bench.browser.select(source="editor", case=selection.case, move=selection.move)
                bench.said.emit(
                    f"Added it to {bench.document.name}, which is not saved yet.{before}"
                )
            else:
                bench.reveal(bench.document, line)


def ask_for_rule(
    parent: QWidget, bench: Workbench, move: Move | None = None, typed: Mapping[str, str] = {}
) -> None:
    form = RuleForm(parent, bench, move, typed)
    form.exec()
    form.deleteLater()
