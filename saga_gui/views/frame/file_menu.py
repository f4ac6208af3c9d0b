"""The File menu, and the questions that keep edits from being lost."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from saga.engine import Plan, UsageError
from saga.engine.api import SUFFIXES, parts
from saga.engine.experiments.store import STORE
from saga.resources import examples, first_sentence
from saga_gui.models.project.exports import WRITING
from saga_gui.models.workbench import START, Workbench
from saga_gui.models.write.document import Document
from saga_gui.models.write.text_file import TextFile
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import ANY_FILE, PLANS_AND_RUNS, Button
from saga_gui.views.figure import KINDS, Figure
from saga_gui.views.frame.export_dialog import ExportDialog
from saga_gui.views.frame.new_world import NewWorldDialog

_Keys = QKeySequence.StandardKey
_TABLE_FILES = " ".join(f"*{suffix}" for suffix in SUFFIXES)
_RULES, _RUNS, PYTHON = "Rule files (*.rules)", "Runs (*.saga)", "Python files (*.py)"
_SETTINGS, TABLES = "Settings (*.toml)", f"Tables ({_TABLE_FILES} *.txt)"
_OURS = f"Rules, runs, simulators and tables (*.rules *.saga *.py *.json {_TABLE_FILES})"


class FileMenu:
    def __init__(
        self, window: QWidget, bench: Workbench, commands: Commands, settings: QSettings
    ) -> None:
        self._window, self._bench = window, bench
        self._commands, self._dialogs = commands, commands.dialogs
        self.export_dialog = ExportDialog(window, bench, commands)
        earlier = settings.value("recent", [], list)  # where version 0.3 kept them
        if isinstance(earlier, list) and earlier:
            bench.session.remember(*map(Path, earlier))
            settings.remove("recent")
        commands.saving_code = self._saving_code
        self._add_opening()
        self._add_saving()

    def _add_opening(self) -> None:
        bench, commands = self._bench, self._commands
        add, menu = partial(commands.add, "File"), commands.menus["File"]
        add("&New rule file", bench.opener.new_plan, _Keys.New)
        add("New si&mulator…", self.new_world).setStatusTip("Write a world of your own, in Python.")
        add("Choose a &world…", partial(bench.show, START), "Ctrl+Shift+W").setStatusTip(
            "Show the start page: recent work, and a gallery of worlds."
        )
        add("&Open…", self.choose_and_open, _Keys.Open)
        add("Open &folder…", self.choose_folder, "Ctrl+Alt+O").setStatusTip(
            "Work in a folder as a project: its simulators, rule files, runs and sweeps."
        )
        self.recent_menu = menu.addMenu("Open &recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.examples_menu = menu.addMenu("&Examples")
        for name, text in examples().items():
            entry = commands.action(name, partial(bench.opener.example, name))
            entry.setStatusTip(first_sentence(text))
            self.examples_menu.addAction(entry)
        menu.addSeparator()

    def _add_saving(self) -> None:
        bench, browser, documents = self._bench, self._bench.browser, self._bench.documents
        add, menu = partial(self._commands.add, "File"), self._commands.menus["File"]
        add("&Save", self._on_front(self.save), _Keys.Save, lambda: documents.front)
        add("Save &as…", self._on_front(self.save_as), "Ctrl+Shift+S", lambda: documents.front)
        add("&Close tab", self._on_front(self.close), "Ctrl+F4", lambda: documents.front)
        leave = self.leaving(partial(bench.opener.project, None))
        add("Close pro&ject", leave, when=lambda: not bench.project.is_scratch)
        menu.addSeparator()
        export = add("E&xport plan…", self.export, "Ctrl+E", self._plan_in_view)
        export.setStatusTip("See the plan in view in each format, and copy or save it.")
        label = add("La&bel a table…", self._label_table, when=self._answers_rows)
        label.setStatusTip("Add the answers of a table's plan to the rows of a CSV file.")
        send = add("Send to e&ditor", bench.send_to_editor, "Ctrl+D", lambda: browser.shown)
        send.setStatusTip("Open the run's plan in a new tab of the editor.")
        self.plots_menu = menu.addMenu("Save &plot")
        self.plots_menu.aboutToShow.connect(self._list_plots)
        menu.addSeparator()
        add("Save r&un as…", self._save_run, when=lambda: browser.run)
        setup = add("Load se&tup", bench.adopt_setup, when=lambda: browser.run)
        setup.setStatusTip("Open the run's seed in the editor, and take its settings for the next.")
        tuned = add("Load settin&gs…", self._load_settings)
        tuned.setStatusTip("Take a learner and its parameters from a file, as `saga tune` writes.")
        add("Save sett&ings…", self._save_settings)
        menu.addSeparator()
        add("&Quit", self._window.close, "Ctrl+Q")

    def open(self, path: Path) -> None:
        """Open anything. A folder becomes the project and so, if there is none, does a file's."""
        bench = self._bench
        if path.is_dir() and not (path / STORE).is_file():
            self.leaving(partial(bench.opener.open, path))()
        elif bench.opener.would_move_to(path):
            bench.opener.open_in_its_folder(path)
        else:
            bench.opener.open(path)

    def choose_and_open(self) -> None:
        kinds = _OURS, PLANS_AND_RUNS, PYTHON, TABLES, ANY_FILE
        if path := self._dialogs.existing_file("Open", *kinds):
            self.open(path)

    def choose_folder(self) -> None:
        if path := self._dialogs.folder("Open a folder as a project"):
            self.open(path)

    def new_world(self) -> None:
        bench, dialog = self._bench, NewWorldDialog(self._window, self._bench, self._dialogs)
        accepted = dialog.exec()
        dialog.deleteLater()
        if accepted:
            make = partial(bench.opener.new_world, dialog.path, dialog.example)
            is_here = (
                dialog.path.is_relative_to(bench.project.folder) and not bench.project.is_scratch
            )
            (make if is_here else self.leaving(make))()

    def leaving(self, do: Callable[[], object]) -> Callable[[], object]:
        """Wrap what closes every tab, so that it first asks about their edits."""
        return lambda: do() if self.may_lose(self._bench.documents.open) else None

    def _saving_code(self, do: Callable[[], object]) -> Callable[[], None]:
        """Wrap what plays a world, which would not see edits that are only in the editor."""

        def ask_first() -> None:
            for file in self._bench.documents.open:
                if file.modified and not isinstance(file, Document):
                    question = f"{file.name} has changes that are not saved. Save them and go on?"
                    if (
                        self._dialogs.ask(question, Button.Save | Button.Cancel, Button.Save)
                        != Button.Save
                    ):
                        return
                    self.save(file)
            do()

        return ask_first

    def may_lose(self, files: Iterable[TextFile]) -> bool:
        """Offer to save any edits, and say whether the texts may now go."""
        for file in [each for each in files if each.modified]:
            question = f"{file.name} has changes that are not saved. Save them?"
            buttons = Button.Save | Button.Discard | Button.Cancel
            if (answer := self._dialogs.ask(question, buttons, Button.Save)) == Button.Save:
                with self._bench.reporting():
                    self.save(file)
            if answer != Button.Discard and file.modified:
                return False
        return True

    def may_close(self) -> bool:
        """Ask before an export is dropped, and then about the texts."""
        topics = [each for each in self._bench.queries.unfinished if each.startswith(WRITING)]
        if topics and not self._dialogs.agrees(f"{topics[0]} has not finished. Close without it?"):
            return False
        return self.may_lose(self._bench.documents.open)

    def close(self, file: TextFile) -> None:
        if self.may_lose([file]):
            self._bench.documents.close(file)

    def save(self, file: TextFile) -> None:
        question = f"Another program has changed {file.name}. Replace its text with yours?"
        file.look()
        if file.path is None:
            self.save_as(file)
        elif file.theirs is None or self._dialogs.agrees(question):
            self._bench.save(file, file.path)

    def save_as(self, file: TextFile) -> None:
        kind = _RULES if isinstance(file, Document) else PYTHON
        has_place = file.path or not self._bench.project.is_scratch
        if path := self._dialogs.new_file("Save as", file.place if has_place else file.name, kind):
            if self._bench.documents.find(path) not in (None, file):
                raise UsageError(f"{path.name} is open in another tab. Close that first.")
            self._bench.save(file, path)

    def export(self, part: Plan | None = None) -> None:
        self.export_dialog.offer(self._bench.exports.outgoing(part))

    def save_figure(self, figure: Figure) -> None:
        name = re.sub(r"\W+", "-", figure.accessibleName().lower()).strip("-")
        if path := self._dialogs.new_file("Save the plot", name, *KINDS):
            figure.save(path)
            self._bench.said.emit(f"Saved the plot as {path}.")

    def _on_front(self, do: Callable[[TextFile], None]) -> Callable[[], None]:
        def on_front() -> None:
            documents = self._bench.documents
            is_plans = self._bench.workspace != "Write" and documents.has_plan
            if file := documents.plan if is_plans else documents.front:
                do(file)

        return on_front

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
            for save in figure.actions()[:1]:
                self.plots_menu.addAction(f"{figure.accessibleName()}…", save.trigger)
        if self.plots_menu.isEmpty():
            self.plots_menu.addAction("No plot is in sight").setEnabled(False)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self._bench.session.recent:
            entry = self._commands.action(str(path).replace("&", "&&"), partial(self.open, path))
            entry.setParent(self.recent_menu)
            self.recent_menu.addAction(entry)
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("Nothing yet").setEnabled(False)

    def _plan_in_view(self) -> Plan | None:
        if self._bench.inspected.is_editor:
            return self._bench.document.checked.plan
        shown = self._bench.browser.shown
        return shown.plan if shown else None

    def _answers_rows(self) -> bool:
        plan = self._plan_in_view()
        return bool(plan and parts(plan.world or "").start == "table:")

    def _label_table(self) -> None:
        if table := self._dialogs.existing_file("Choose the rows to label", TABLES, ANY_FILE):
            name = f"{table.stem}-labelled.csv"
            if path := self._dialogs.new_file("Save the labelled table", name, "Tables (*.csv)"):
                self._bench.exports.label_table(table, path)

    def _save_run(self) -> None:
        run = self._bench.require_run()
        if path := self._dialogs.new_file("Save a copy of the run", run.path.name, _RUNS):
            run.file.copy_to(path)
            self._bench.said.emit(f"Saved the run as {path}.")
            self._bench.session.remember(path)
            self._bench.project.refresh()
