"""The File menu, and the questions that keep edits from being lost."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from saga.engine.catalogue import parts
from saga.engine.export import FORMATS
from saga.engine.rules.plan import Plan
from saga.engine.runs.file import is_run_file
from saga.resources import examples, first_sentence
from saga_gui.models.wording import plan_name
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import ANY_FILE, PLANS_AND_RUNS, Button
from saga_gui.views.figure import KINDS, Figure

MOST_RECENT = 10
_Keys = QKeySequence.StandardKey
_RULES, _RUNS = "Rule files (*.rules)", "Runs (*.saga)"
_SETTINGS, _TABLES = "Settings (*.toml)", "Tables (*.csv)"
_FORMATS = {each.suffix: name for name, each in FORMATS.items()}


class FileMenu:
    def __init__(
        self, window: QWidget, bench: Workbench, commands: Commands, settings: QSettings
    ) -> None:
        self._window, self._bench, self._settings = window, bench, settings
        self._commands, self._dialogs = commands, commands.dialogs
        add, menu, browser = partial(commands.add, "File"), commands.menus["File"], bench.browser

        add("&New", self._replacing(bench.new_document), _Keys.New)
        add("&Open…", self._choose_and_open, _Keys.Open)
        self.recent_menu = menu.addMenu("Open &recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.examples_menu = menu.addMenu("&Examples")
        for name, text in examples().items():
            entry = commands.action(name, self._replacing(partial(bench.open_example, name)))
            entry.setStatusTip(first_sentence(text))
            self.examples_menu.addAction(entry)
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
        answer = self._dialogs.ask(
            question, Button.Save | Button.Discard | Button.Cancel, Button.Save
        )
        if answer == Button.Save:
            with self._bench.reporting():
                self.save()
        return answer == Button.Discard or not document.modified

    def may_close(self) -> bool:
        """Ask before an export is dropped, and then about the text."""
        topics = self._bench.queries.unfinished
        if topics and not self._dialogs.agrees(f"{topics[0]} has not finished. Close without it?"):
            return False
        return self.may_lose_text()

    def save(self) -> None:
        document = self._bench.document
        question = f"Another program has changed {document.name}. Replace its text with yours?"
        if document.path is None:
            self.save_as()
        elif not self._bench.file_watch.in_conflict or self._dialogs.agrees(question):
            document.save(document.path)

    def save_as(self) -> None:
        document = self._bench.document
        if path := self._dialogs.new_file("Save the rules", document.path or document.name, _RULES):
            document.save(path)
            self.remember(path)

    def save_figure(self, figure: Figure) -> None:
        name = re.sub(r"\W+", "-", figure.accessibleName().lower()).strip("-")
        if path := self._dialogs.new_file("Save the plot", name, *KINDS):
            figure.save(path)
            self._bench.said.emit(f"Saved the plot as {path}.")

    def _load_settings(self) -> None:
        if path := self._dialogs.existing_file("Load settings", _SETTINGS):
            self._bench.launch.load(path)
            self._bench.said.emit(f"The next run takes the settings of {path.name}.")

    def _save_settings(self) -> None:
        if path := self._dialogs.new_file("Save the settings", "settings", _SETTINGS):
            self._bench.launch.save(path)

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
        if path := self._dialogs.existing_file("Open", PLANS_AND_RUNS, _RULES, _RUNS, ANY_FILE):
            self.open(path)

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
        path, kind = self._dialogs.new_file_and_kind(title, stem, *kinds)
        if path:
            write(path, _FORMATS.get(path.suffix.lower(), kinds[kind]))
            if path.suffix == ".rules":
                self.remember(path)

    def _answers_rows(self) -> bool:
        plan = self._plan_in_front()
        return bool(plan and parts(plan.world or "").start == "table:")

    def _label_table(self) -> None:
        if table := self._dialogs.existing_file("Choose the rows to label", _TABLES, ANY_FILE):
            name = f"{table.stem}-labelled.csv"
            if path := self._dialogs.new_file("Save the labelled table", name, _TABLES):
                self._bench.label_table(table, path)

    def _save_run(self) -> None:
        run = self._bench.browser.run
        if run and (path := self._dialogs.new_file("Save a copy of the run", run.path.name, _RUNS)):
            self._bench.save_run(path)
            self._bench.said.emit(f"Saved the run as {path}.")
            self.remember(path)

    def _delete_run(self) -> None:
        run = self._bench.browser.run
        if run and self._dialogs.agrees(f"Delete {run.path}? This cannot be undone."):
            self._bench.delete_run()
