"""The File menu, and the questions that keep edits from being lost."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from saga.engine.export import FORMATS
from saga.engine.rules.plan import Plan
from saga.engine.runs.file import is_run_file
from saga.engine.worlds import parts
from saga.resources import examples
from saga_gui.models.wording import plan_name
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.figure import KINDS, Figure

MOST_RECENT = 10
_Button = QMessageBox.StandardButton
_Keys = QKeySequence.StandardKey
_RULES, _RUNS = "Rule files (*.rules)", "Runs (*.saga)"
_SETTINGS, _TABLES, _ANY = "Settings (*.toml)", "Tables (*.csv)", "All files (*)"
_FORMATS = {each.suffix: name for name, each in FORMATS.items()}


class FileMenu:
    def __init__(
        self, window: QWidget, bench: Workbench, commands: Commands, settings: QSettings
    ) -> None:
        self._window, self._bench, self._settings = window, bench, settings
        self._commands, menu, browser = commands, commands.menus["File"], bench.browser
        add = partial(commands.add, "File")

        add("&New", self._replacing(bench.new_document), _Keys.New)
        add("&Open…", self._choose_and_open, _Keys.Open)
        self.recent_menu = menu.addMenu("Open &recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.examples_menu = menu.addMenu("&Examples")
        for name in examples():
            show = self._replacing(partial(bench.open_example, name))
            self.examples_menu.addAction(commands.action(name, show))
        menu.addSeparator()
        add("&Save", self.save, _Keys.Save)
        add("Save &as…", self.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        export = add("E&xport plan…", self._export, "Ctrl+E", self._plan_in_front)
        export.setStatusTip("Write the plan in front, the editor's or a run's, to a file.")
        label = add("La&bel a table…", self._label_table, when=self._answers_rows)
        label.setStatusTip("Add the answers of a table's plan to the rows of a CSV file.")
        send = self._replacing(bench.send_to_editor)
        seed = add("Send to e&ditor", send, "Ctrl+D", lambda: browser.shown)
        seed.setStatusTip("Put the plan that is shown in the editor, as the next seed.")
        rerun = self._replacing(bench.run_from_shown)
        again = add(
            "Run from this plan", rerun, "Ctrl+F5", lambda: browser.shown and not bench.runner.busy
        )
        again.setStatusTip("Start a new run, with the plan that is shown as its seed.")
        self.plots_menu = menu.addMenu("Save &plot")
        self.plots_menu.aboutToShow.connect(self._list_plots)
        menu.addSeparator()
        add("Save r&un as…", self._save_run, when=lambda: browser.run)
        adopt = self._replacing(bench.adopt_setup)
        setup = add("Load se&tup", adopt, when=lambda: browser.run)
        setup.setStatusTip("Put the run's seed in the editor, and its settings in the toolbar.")
        tuned = add("Load settin&gs…", self._load_settings)
        tuned.setStatusTip("Take a learner and its parameters from a file, as `saga tune` writes.")
        add("Save sett&ings…", self._save_settings)
        add("De&lete run…", self._delete_run, when=lambda: browser.run and not bench.runner.busy)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q")

    def open(self, path: Path) -> None:
        if is_run_file(path) or self.may_lose_text():
            self._bench.open(path)
            self.remember(path)

    def may_lose_text(self) -> bool:
        """Offer to save any edits, and say whether the text may now go."""
        document = self._bench.document
        if not document.modified:
            return True
        question = f"{document.name} has changes that are not saved. Save them?"
        answer = self._ask(question, _Button.Save | _Button.Discard | _Button.Cancel, _Button.Save)
        if answer == _Button.Save:
            with self._bench.reporting():
                self.save()
        return answer == _Button.Discard or not document.modified

    def may_close(self) -> bool:
        """Ask before an export is dropped, and then about the text."""
        topics = self._bench.analyst.unfinished
        if topics and not self._agrees(f"{topics[0]} has not finished. Close without it?"):
            return False
        return self.may_lose_text()

    def save(self) -> None:
        document = self._bench.document
        question = f"Another program has changed {document.name}. Replace its text with yours?"
        if document.path is None:
            self.save_as()
        elif not self._bench.file_watch.in_conflict or self._agrees(question):
            document.save(document.path)

    def save_as(self) -> None:
        document = self._bench.document
        if chosen := self._choose_new("Save the rules", document.path or document.name, [_RULES]):
            document.save(chosen[0])
            self.remember(chosen[0])

    def save_figure(self, figure: Figure) -> None:
        name = re.sub(r"\W+", "-", figure.accessibleName().lower()).strip("-")
        if chosen := self._choose_new("Save the plot", name, KINDS):
            figure.save(chosen[0])
            self._bench.said.emit(f"Saved the plot as {chosen[0]}.")

    def _load_settings(self) -> None:
        if path := self._choose_existing("Load settings", [_SETTINGS]):
            self._bench.launch.load(path)
            self._bench.said.emit(f"The next run takes the settings of {path.name}.")

    def _save_settings(self) -> None:
        if chosen := self._choose_new("Save the settings", "settings", [_SETTINGS]):
            self._bench.launch.save(chosen[0])

    def _list_plots(self) -> None:
        self.plots_menu.clear()
        for figure in filter(Figure.isVisible, self._window.findChildren(Figure)):
            self.plots_menu.addAction(f"{figure.accessibleName()}…", figure.actions()[0].trigger)
        if self.plots_menu.isEmpty():
            self.plots_menu.addAction("No plot is in sight").setEnabled(False)

    def remember(self, path: Path) -> None:
        recent = dict.fromkeys([str(path.absolute()), *self._recent()])
        self._settings.setValue("recent", list(recent)[:MOST_RECENT])

    def _recent(self) -> list[str]:
        stored = self._settings.value("recent", [], list)
        return [str(each) for each in stored] if isinstance(stored, list) else []

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for name in self._recent():
            entry = self._commands.action(name.replace("&", "&&"), partial(self.open, Path(name)))
            entry.setParent(self.recent_menu)
            self.recent_menu.addAction(entry)
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("No files yet").setEnabled(False)

    def _replacing(self, replace_text: Callable[[], object]) -> Callable[[], object]:
        return lambda: replace_text() if self.may_lose_text() else None

    def _choose_and_open(self) -> None:
        kinds = ["Plans and runs (*.rules *.saga *.json *.csv)", _RULES, _RUNS, _ANY]
        if path := self._choose_existing("Open", kinds):
            self.open(path)

    def _choose_existing(self, title: str, kinds: list[str]) -> Path | None:
        dialog = self._dialog(title, kinds)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        return chosen[0] if (chosen := self._choice(dialog)) else None

    def _plan_in_front(self) -> Plan | None:
        browser = self._bench.browser
        if browser.selection.source == "editor":
            return self._bench.document.checked.plan
        return browser.shown.plan if browser.shown else None

    def _export(self) -> None:
        selection, run = self._bench.browser.selection, self._bench.browser.run
        title, stem = "Export the editor's rules", Path(self._bench.document.name).stem
        if run and selection.source != "editor":
            title, stem = f"Export {plan_name(selection.plan).lower()}", run.path.stem
        self.export_as(title, stem, self._bench.export_plan)

    def export_as(self, title: str, stem: str, write: Callable[[Path, str], None]) -> None:
        """Ask for a file and a format, and have `write` write it."""
        kinds = {f"{name.capitalize()} (*{suffix})": name for suffix, name in _FORMATS.items()}
        if chosen := self._choose_new(title, stem, list(kinds)):
            path, kind = chosen
            write(path, _FORMATS.get(path.suffix.lower(), kinds[kind]))
            if path.suffix == ".rules":
                self.remember(path)

    def _answers_rows(self) -> bool:
        plan = self._plan_in_front()
        return bool(plan and parts(plan.world or "").start == "table:")

    def _label_table(self) -> None:
        if table := self._choose_existing("Choose the rows to label", [_TABLES, _ANY]):
            name = f"{table.stem}-labelled.csv"
            if chosen := self._choose_new("Save the labelled table", name, [_TABLES]):
                self._bench.label_table(table, chosen[0])

    def _save_run(self) -> None:
        if (run := self._bench.browser.run) and (
            chosen := self._choose_new("Save a copy of the run", run.path.name, [_RUNS])
        ):
            self._bench.save_run(chosen[0])
            self._bench.said.emit(f"Saved the run as {chosen[0]}.")
            self.remember(chosen[0])

    def _delete_run(self) -> None:
        run = self._bench.browser.run
        if run and self._agrees(f"Delete {run.path}? This cannot be undone."):
            self._bench.delete_run()

    def _agrees(self, question: str) -> bool:
        return self._ask(question, _Button.Yes | _Button.Cancel, _Button.Cancel) == _Button.Yes

    def _ask(self, question: str, buttons: _Button, default: _Button) -> int:
        title = "SAGA Workbench"
        box = QMessageBox(QMessageBox.Icon.Question, title, question, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(default)
        answer = box.exec()
        box.deleteLater()
        return answer

    def _dialog(self, title: str, kinds: list[str]) -> QFileDialog:
        dialog = QFileDialog(self._window, title, str(self._settings.value("folder", "")))
        dialog.setNameFilters(kinds)
        return dialog

    def _choose_new(
        self, title: str, name: str | Path, kinds: list[str]
    ) -> tuple[Path, str] | None:
        dialog = self._dialog(title, kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

        def use_suffix(kind: str) -> None:
            dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")"))

        use_suffix(kinds[0])
        dialog.filterSelected.connect(use_suffix)
        dialog.selectFile(str(name))
        return self._choice(dialog)

    def _choice(self, dialog: QFileDialog) -> tuple[Path, str] | None:
        """Show a dialog, and give the file and the kind that were chosen."""
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        self._settings.setValue("folder", str(path.parent))
        return path, dialog.selectedNameFilter()
