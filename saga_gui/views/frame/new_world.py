"""Asking for the name and the place of a new simulator, and what to start it from."""

import re
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from saga.resources import EXAMPLE_WORLDS
from saga_gui.models.project.gallery import example_world_summary
from saga_gui.models.workbench import Workbench
from saga_gui.views.dialogs import Dialogs
from saga_gui.views.widgets import (
    button,
    label,
    named,
    narrow_picker,
    note,
    offer,
    row,
    show_problem,
)

_ABOUT = (
    "A simulator is one Python file: what can be sensed, what can be done, and what an episode "
    "pays. You get a small one that works, and a first plan for it, to change into your own."
)


class NewWorldDialog(QDialog):
    def __init__(self, parent: QWidget, bench: Workbench, dialogs: Dialogs) -> None:
        super().__init__(parent)
        self.setWindowTitle("My own simulator")
        self._dialogs, self._has_project = dialogs, not bench.project.is_scratch
        self.name = named(QLineEdit("my_world"), "Name")
        self.folder = named(QLineEdit(), "Folder")
        self.folder.setText(str(bench.project.folder) if self._has_project else "")
        self.template = narrow_picker("Start from", 40)
        summaries: dict[str, object] = {example_world_summary(e): e for e in EXAMPLE_WORLDS}
        offer(self.template, summaries, EXAMPLE_WORLDS[0])
        self.result_text = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_button = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(note(_ABOUT))
        form.addRow("Name", self.name)
        form.addRow("Folder", row(self.folder, button("Browse…", self._browse), grow=0))
        form.addRow("Start from", self.template)
        form.addRow(self.result_text)
        form.addRow(buttons)
        form.setSpacing(10)
        self.result_text.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.resize(560, self.sizeHint().height())
        self.create_button.setDefault(True)
        self.name.selectAll()
        for field in self.name, self.folder:
            field.textChanged.connect(self._draw)
        self._draw()

    @property
    def example(self) -> str:
        return str(self.template.currentData())

    @property
    def path(self) -> Path:
        stem, typed = self._stem, self.folder.text().strip()
        folder = Path.home() / re.sub(r"^~(?=[\\/]|$)", ".", typed or stem)
        return folder.resolve() / f"{stem}.py"

    @property
    def _stem(self) -> str:
        return self.name.text().strip().removesuffix(".py").replace(" ", "_")

    def _browse(self) -> None:
        if folder := self._dialogs.folder("Choose the simulator's folder"):
            self.folder.setText(str(folder))

    def _draw(self) -> None:
        problem, news = "Give it a name of letters, digits and underscores.", ""
        if re.fullmatch(r"[\w-]{1,100}", self._stem):
            path, seed = self.path, self.path.with_suffix(".rules")
            self.folder.setPlaceholderText(str(path.parent))
            taken = [each.name for each in (path, seed) if each.exists()]
            problem = f"{taken[0]} exists there. Choose another name." if taken else ""
            news = f"This writes {path.name} and {seed.name} in {path.parent}."
        show_problem(self.result_text, problem, news)
        self.create_button.setEnabled(not problem)
