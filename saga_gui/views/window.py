"""The main window: the project's tree beside one of four workspaces, or else the start page."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import QByteArray, QEvent, QLocale, QSettings, QSize, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent, Qt
from PySide6.QtWidgets import QMainWindow, QProgressBar, QSplitter, QStackedWidget

from saga.engine.common.plurals import counted
from saga_gui.models.changes import EVERYTHING, NOTHING, Change
from saga_gui.models.notices import Matter
from saga_gui.models.wording import activity_text, queue_text
from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import START, Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import Dialogs
from saga_gui.views.figure import Figure
from saga_gui.views.frame.banner import Banner
from saga_gui.views.frame.file_menu import FileMenu
from saga_gui.views.frame.group_menu import GroupMenu
from saga_gui.views.frame.help_menu import HelpMenu
from saga_gui.views.frame.panel_stack import PanelStack
from saga_gui.views.frame.players_bar import PlayersBar
from saga_gui.views.frame.project_tree import ProjectTree
from saga_gui.views.frame.run_bar import RunBar
from saga_gui.views.frame.run_menu import RunMenu
from saga_gui.views.frame.start_page import StartPage
from saga_gui.views.frame.style import THEMES, style_sheet, use_theme
from saga_gui.views.frame.timeline import Timeline
from saga_gui.views.frame.top_bar import TopBar
from saga_gui.views.frame.workspaces import fit_to_front
from saga_gui.views.widgets import boxed, carried_file, column, line_label, split

POLL_MS, NEWS_MS = 30, 8000


class Window(QMainWindow):
    def __init__(self, bench: Workbench, settings: QSettings) -> None:
        super().__init__()
        self.bench, self._settings = bench, settings
        self.setLocale(QLocale(QLocale.Language.English))  # as are all the numbers in our words
        self.setWindowIcon(theme.icon("saga"))
        self.setAcceptDrops(True)
        self.setStyleSheet(style_sheet())
        bench.inspected.scores_live = bool(settings.value("live score", True, bool))
        self.commands = commands = Commands(self, bench, Dialogs(self, settings, bench.project))
        self.banner = Banner("error", commands.carry_out)
        self.notices = {m: Banner("warning", partial(self._decide, m)) for m in get_args(Matter)}
        commands.before = self._clear_messages
        self.files = FileMenu(self, bench, commands, settings)
        self.run_menu = RunMenu(bench, commands)
        GroupMenu(bench, commands, self.files)
        self.help = HelpMenu(self, bench, commands, self.files)
        self.stack = PanelStack(bench, commands)
        self.panels, self.panel = self.stack.panels, self.stack.panel
        self.top_bar, self.tree = TopBar(bench, commands), ProjectTree(bench, commands, self.files)
        self.run_bar, self.players_bar = RunBar(bench, commands), PlayersBar(bench, commands, self)
        self.timeline = Timeline(bench, commands)
        self.start_page = StartPage(bench, commands, self.files)
        for figure in (each for panel in self.panels for each in panel.findChildren(Figure)):
            figure.addAction(commands.action("Save plot…", partial(self.files.save_figure, figure)))
        self._add_view_commands()
        self._lay_out()

        bench.failed.connect(self._complain)
        bench.said.connect(lambda news: self.statusBar().showMessage(news, NEWS_MS))
        bench.changed.connect(self._draw)
        self.stack.turned.connect(self._draw_frame)
        bench.shown.connect(lambda _: self._draw(NOTHING))
        self.stack.begin()
        self._draw(EVERYTHING & ~Change.THEME)
        self._poller = QTimer(self, interval=POLL_MS)
        self._poller.timeout.connect(bench.poll)
        self._poller.start()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self.setStyleSheet(style_sheet())
            self.bench.changed.emit(Change.THEME)
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        (self.start_page if self.bench.workspace == START else self.stack).take_focus()
        self.commands.update()  # some need their panel to be in sight

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(carried_file(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := carried_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, its file would be deleted
            # Later, since the program that it came from waits, and opening may ask a question.
            QTimer.singleShot(0, partial(self.commands.carry_out, partial(self.files.open, path)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        self.stack.gather()
        self._settings.setValue("geometry", self.saveGeometry())
        for splitter in self._usual_sizes:
            self._settings.setValue(f"splits/{splitter.objectName()}", splitter.saveState())
        self._settings.setValue("fronts", self.stack.front_names())
        self._settings.setValue("live score", self.bench.inspected.scores_live)
        self._settings.setValue("tree", self._with_tree.isChecked())
        self._poller.stop()
        self.bench.session.keep()
        self.bench.close()

    def _add_view_commands(self) -> None:
        commands, menu = self.commands, self.commands.menus["View"]
        menu.addSeparator()
        self._with_tree = commands.add("View", "Project's &tree", self._toggle_tree, "Ctrl+0")
        self._with_tree.setCheckable(True)
        self._with_tree.setChecked(bool(self._settings.value("tree", True, bool)))
        live = commands.add("View", "Live &score", self._toggle_live_score)
        live.setCheckable(True)
        live.setChecked(self.bench.inspected.scores_live)
        themes, group = menu.addMenu("T&heme"), QActionGroup(self)
        for name in THEMES:
            action = group.addAction(commands.action(name, partial(self._choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == self._settings.value("theme", THEMES[0]))
        themes.addActions(group.actions())
        commands.add("View", "&Reset layout", self._reset_layout)

    def _choose_theme(self, name: str) -> None:
        self._settings.setValue("theme", name)
        use_theme(name)

    def _toggle_tree(self) -> None:
        self._draw_frame()
        self.tree.setFocus()

    def _toggle_live_score(self) -> None:
        self.bench.inspected.scores_live ^= True
        self.bench.changed.emit(Change.ANSWER)

    def _complain(self, message: str) -> None:
        self.banner.tell(message, self.bench.faults.ways_to(message) | {"Dismiss": lambda: None})

    def _clear_messages(self) -> None:
        self.banner.hide()
        self.statusBar().clearMessage()  # old news would cover what is going on

    def _decide(self, matter: Matter, choice: Callable[[], object]) -> None:
        self.bench.notices.withdraw(matter)
        self.commands.carry_out(choice)

    def _lay_out(self) -> None:
        self.addToolBar(self.top_bar)
        work = column(self.run_bar, self.players_bar, self.stack, self.timeline, grow=2)
        work.setSpacing(0)
        self._pages = QStackedWidget()
        self._pages.addWidget(split("project", {self.tree: 17, boxed(work): 83}))
        self._pages.addWidget(self.start_page)
        banners = [self.banner, *self.notices.values()]
        whole = column(*banners, self._pages, grow=len(banners))
        whole.setSpacing(0)
        self.setCentralWidget(boxed(whole))
        self.activity, self.progress = line_label(), QProgressBar()
        self.progress.setMaximumSize(220, 14)
        self.progress.setAccessibleName("Progress")
        self.activity.setIndent(8)
        self.statusBar().addWidget(self.activity, 1)
        self.statusBar().addPermanentWidget(self.progress)
        self._usual_sizes = {each: each.saveState() for each in self.findChildren(QSplitter)}
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 900)))
        self.restoreGeometry(self._stored("geometry"))
        for splitter in self._usual_sizes:
            splitter.restoreState(self._stored(f"splits/{splitter.objectName()}"))
        fronts = self._settings.value("fronts", [], list)
        self.stack.put_in_front(fronts if isinstance(fronts, list) else [])

    def _stored(self, key: str) -> QByteArray:
        stored = self._settings.value(key)
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def _reset_layout(self) -> None:
        self.stack.gather()
        for splitter, sizes in self._usual_sizes.items():
            splitter.restoreState(sizes)

    def _draw_frame(self) -> None:
        """Show the bars that have a use in this workspace."""
        bench, where = self.bench, self.bench.workspace
        self._pages.setCurrentIndex(where == START)
        fit_to_front(self._pages)
        self.top_bar.setVisible(where != START)
        self.top_bar.show_workspace(where)
        self.tree.setVisible(self._with_tree.isChecked())
        on_experiments = self.stack.is_in_sight("Experiments")
        self.run_bar.setVisible(where == "Evolve" or on_experiments)
        self.players_bar.setVisible(bench.players.world is not None)
        selection = bench.browser.selection
        is_past = selection.source == "history" or selection.episode is not None
        has_use = where == "Evolve" or (
            where == "Debug" and is_past and not bench.inspected.is_editor
        )
        self.timeline.setVisible(bench.browser.run is not None and has_use)

    def _state_text(self) -> str:
        bench = self.bench
        errors = sum(each.severity == "error" for each in bench.document.checked.problems)
        errors += len(bench.simulator.errors)
        if bench.runner.busy or (bench.browser.run and not (errors and bench.workspace == "Write")):
            return activity_text(bench.runner, bench.browser.run)
        if errors and bench.workspace != START:
            return f"{counted(errors, 'error')} to mend: see Problems, in Write."
        return activity_text(bench.runner, None) if bench.workspace != START else ""

    def _draw(self, change: Change) -> None:
        bench, runner = self.bench, self.bench.runner
        front, project = bench.documents.front, bench.project
        names = [front and front.name, not project.is_scratch and project.name, "SAGA Workbench[*]"]
        self.setWindowTitle(" — ".join(name for name in names if name))
        self.setWindowModified(any(file.modified for file in bench.documents.open))
        self._draw_frame()
        queue = None if runner.busy else bench.slow_queue
        busy, share = runner.busy or queue is not None, (queue or runner).share
        self.activity.setText(queue_text(queue) if queue else self._state_text())
        measurable = share > 0 or runner.activity is Activity.PAUSED
        self.progress.setVisible(busy)
        self.progress.setMaximum(100 if measurable or not busy else 0)
        self.progress.setValue(int(100 * share))
        for matter, banner in self.notices.items() if change & Change.NOTICE else ():
            if notice := bench.notices.open.get(matter):
                banner.tell(*notice)
            else:
                banner.hide()
