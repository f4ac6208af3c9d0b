"""Asking the user a question, or for a file. A file dialog starts in the project's folder."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from saga_gui.models.project.project import Project

ANY_FILE, PLANS_AND_RUNS = "All files (*)", "Plans and runs (*.rules *.saga *.json *.csv)"
Button = QMessageBox.StandardButton


class Dialogs:
    """A `kind` of file is its words and then its patterns, such as ANY_FILE."""

    def __init__(self, window: QWidget, settings: QSettings, project: Project) -> None:
        self._window, self._settings, self._project = window, settings, project

    def ask(self, question: str, buttons: Button, default: Button) -> int:
        title = "SAGA Workbench"
        box = QMessageBox(QMessageBox.Icon.Question, title, question, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(default)
        answer = box.exec()
        box.deleteLater()
        return answer

    def agrees(self, question: str) -> bool:
        return self.ask(question, Button.Yes | Button.Cancel, Button.Cancel) == Button.Yes

    def existing_file(self, title: str, *kinds: str) -> Path | None:
        dialog = self._dialog(title, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        return self._choice(dialog)

    def new_file(self, title: str, name: str | Path, *kinds: str) -> Path | None:
        return self.new_file_and_kind(title, name, *kinds)[0]

    def new_file_and_kind(
        self, title: str, name: str | Path, *kinds: str
    ) -> tuple[Path | None, str]:
        dialog = self._dialog(title, kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

        def use_suffix(kind: str) -> None:
            dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))

        use_suffix(kinds[0])
        dialog.filterSelected.connect(use_suffix)
        dialog.selectFile(str(name))
        return self._choice(dialog), dialog.selectedNameFilter()

    def folder(self, title: str) -> Path | None:
        dialog = self._dialog(title, ())
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        return self._choice(dialog)

    def text(self, title: str, question: str, text: str = "") -> str | None:
        typed, accepted = QInputDialog.getText(self._window, title, question, text=text)
        return typed.strip() if accepted else None

    def _dialog(self, title: str, kinds: tuple[str, ...]) -> QFileDialog:
        start = (
            self._settings.value("folder", "") if self._project.is_scratch else self._project.folder
        )
        dialog = QFileDialog(self._window, title, str(start))
        dialog.setNameFilters(kinds)
        return dialog

    def _choice(self, dialog: QFileDialog) -> Path | None:
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        self._settings.setValue("folder", str(path.parent))
        return path
