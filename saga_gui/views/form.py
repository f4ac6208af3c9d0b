"""A form for any table of settings: each with its meaning, its range and its default."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from saga.engine.common.settings import Setting, SettingError, Value, as_text
from saga_gui.views.widgets import (
    boxed,
    column,
    label,
    note,
    offer,
    picker,
    row,
    show_problem,
    show_text,
    tooltip,
)

Setter = Callable[[Setting, Value], None]


class Field(QWidget):
    """One setting. What is typed goes to `put` at once, right or wrong."""

    def __init__(self, setting: Setting, put: Setter) -> None:
        super().__init__()
        self.setting, self.name = setting, label(setting.name)
        self.input: QCheckBox | QComboBox | QLineEdit
        if isinstance(setting.default, bool):
            self.input = QCheckBox()
            self.input.clicked.connect(lambda on: put(setting, on))
        elif setting.choices:
            self.input = picker(setting.name)
            self.input.textActivated.connect(lambda text: put(setting, text))
        else:
            self.input = QLineEdit()
            self.input.textEdited.connect(lambda text: put(setting, text))
        self.input.setAccessibleName(setting.name)
        is_text = isinstance(setting.default, str) and not setting.choices
        if isinstance(self.input, QLineEdit) and not is_text:
            self.input.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 9))
        is_number = not isinstance(setting.default, bool | str)
        limits = f" {setting.allowed.capitalize()}." * is_number
        self.setToolTip(tooltip(f"Default: {as_text(setting.default) or 'empty'}"))
        self.problem = label(wrap=True)
        heading = QFormLayout()  # so that a long name goes above its field
        heading.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        heading.addRow(self.name, self.input if is_text else row(QWidget(), self.input, grow=0))
        self.setLayout(column(heading, self.problem, note(setting.meaning + limits)))

    def show_value(self, given: Value) -> None:
        try:
            value, problem = self.setting.read(given), ""
        except SettingError as error:
            value, problem = given, str(error)
        if isinstance(self.input, QCheckBox):
            self.input.setChecked(value is True)
        elif isinstance(self.input, QComboBox):
            offer(self.input, {choice: choice for choice in self.setting.choices}, value)
        else:
            show_text(self.input, as_text(given))
        font = self.name.font()
        font.setBold(value != self.setting.default)
        self.name.setFont(font)
        show_problem(self.problem, problem)
        self.problem.setVisible(bool(problem))


class Form(QWidget):
    def __init__(self, get: Callable[[Setting], Value], put: Setter) -> None:
        super().__init__()
        self._get, self._put = get, put
        self.fields: dict[str, Field] = {}
        self.shows_fine = QCheckBox("Show the fine settings, for experiments")
        self.shows_fine.clicked.connect(self._show_values)
        self._layout, self._sheet = column(self.shows_fine), QWidget(self)
        self.shows_fine.hide()
        self.setLayout(self._layout)

    def show_settings(self, table: Sequence[Setting]) -> None:
        if [field.setting for field in self.fields.values()] != list(table):
            self.fields = {setting.name: Field(setting, self._put) for setting in table}
            fields = column(*self.fields.values())
            fields.setSpacing(10)
            self._sheet.hide()
            self._sheet.deleteLater()
            self._sheet = boxed(fields)
            self._layout.addWidget(self._sheet)
            self.shows_fine.setVisible(any(setting.fine for setting in table))
        self._show_values()

    def _show_values(self) -> None:
        for field in self.fields.values():
            setting, value = field.setting, self._get(field.setting)
            field.show_value(value)
            is_changed = as_text(value) != as_text(setting.default)  # so it must not be hidden
            field.setVisible(
                self.shows_fine.isChecked()
                or is_changed
                or not setting.fine
                or field.input.hasFocus()
            )
