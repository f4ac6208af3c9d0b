"""The main window: four areas of panels, between the run bar and the timeline."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar, get_args

from PySide6.QtCore import QByteArray, QEvent, QLocale, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QSplitter, QTabBar, QTabWidget, QToolButton

from saga_gui.models.changes import EVERYTHING, Change
from saga_gui.models.notices import Matter
from saga_gui.models.wording import activity_text, queue_text
from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.banner import Banner
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import Dialogs
from saga_gui.views.figure import Figure
from saga_gui.views.file_menu import FileMenu
from saga_gui.views.group_menu import GroupMenu
from saga_gui.views.help_menu import add_help
from saga_gui.views.panel import Area, Panel
from saga_gui.views.panels import PANELS
from saga_gui.views.players_bar import PlayersBar
from saga_gui.views.run_bar import RunBar
from saga_gui.views.timeline import Timeline
from saga_gui.views.widgets import boxed, carried_file, column, label, split

POLL_MS, NEWS_MS = 30, 6000
WIDEST_TAB = 200  # pixels
SomePanel = TypeVar("SomePanel", bound=Panel)


class Window(QMainWindow):
    def __init__(self, bench: Workbench, settings: QSettings) -> None:
        super().__init__()
        self.bench, self._settings = bench, settings
        self.setLocale(QLocale(QLocale.Language.English))  # as are all the numbers in our words
        self.setWindowIcon(theme.icon("saga"))
        self.setAcceptDrops(True)
        bench.inspected.scores_live = bool(settings.value("live score", True, bool))
        self.commands = Commands(self, bench, Dialogs(self, settings))
        self.banner = Banner("error", self.commands.carry_out)
        self.notices = {m: Banner("warning", partial(self._decide, m)) for m in get_args(Matter)}
        self.commands.before = self._clear_messages
        self.files = FileMenu(self, bench, self.commands, settings)
        GroupMenu(self, bench, self.commands, self.files)
        self.run_bar = RunBar(bench, self.commands)
        self.addToolBar(self.run_bar)
        self.addToolBarBreak()
        self.players_bar = PlayersBar(bench, self.commands, self)
        self.addToolBar(self.players_bar)
        self.areas = {area: QTabWidget(usesScrollButtons=True) for area in get_args(Area)}
        self.panels: list[Panel] = []
        self._place_panels()
        self.timeline = Timeline(bench, self.commands)
        self._lay_out()
        self.areas["centre"].currentChanged.connect(self._make_room)
        add_help(self, self.commands)

        bench.failed.connect(self.banner.tell)
        bench.said.connect(lambda news: self.statusBar().showMessage(news, NEWS_MS))
        bench.changed.connect(self._draw)
        self._draw(EVERYTHING)
        self._poller = QTimer(self, interval=POLL_MS)
        self._poller.timeout.connect(bench.poll)
        self._poller.start()
        if bench.document.path:
            self.files.remember(bench.document.path)
        if bench.browser.run:
            self.files.remember(bench.browser.run.path)
            bench.changed.emit(Change.RUN)

    def panel(self, kind: type[SomePanel]) -> SomePanel:
        return next(panel for panel in self.panels if isinstance(panel, kind))

    def bring_forward(self, panel: Panel) -> None:
        tabs = self.areas[panel.area]
        tabs.setTabVisible(tabs.indexOf(panel), True)
        tabs.setCurrentWidget(panel)
        if tabs.isHidden() and self.isVisible():  # a wide panel has its room
            self.areas["centre"].setCurrentIndex(0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self.bench.changed.emit(Change.THEME)
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.areas["centre"].currentWidget().setFocus()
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
        self._settings.setValue("geometry", self.saveGeometry())
        for splitter in self._usual_sizes:
            self._settings.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        for area, tabs in self.areas.items():
            self._settings.setValue(f"tabs/{area}", tabs.currentWidget().objectName())
        self._settings.setValue("live score", self.bench.inspected.scores_live)
        self._poller.stop()
        self.bench.close()

    def _place_panels(self) -> None:
        commands = self.commands
        for kind in PANELS:
            # Its entry comes first, so that it stands above the commands that the panel adds.
            show = partial(self._ask_for, kind)
            commands.add(kind.menu, kind.entry or kind.name, show, kind.keys, name=kind.name)
            panel, tabs = kind(self.bench, commands), self.areas[kind.area]
            self.panels.append(panel)
            panel.wanted.connect(partial(self.bring_forward, panel))
            panel.unwanted.connect(partial(self._put_away, panel))
            place = tabs.addTab(panel, panel.name)
            if kind.on_demand:
                close = QToolButton(autoRaise=True)
                close.setText("✕")
                close.setAccessibleName(f"Close {panel.name}")
                close.clicked.connect(panel.unwanted)
                close.setFixedSize(18, 18)
                tabs.tabBar().setTabButton(place, QTabBar.ButtonPosition.RightSide, close)
                tabs.setTabVisible(place, False)
        for figure in (each for panel in self.panels for each in panel.findChildren(Figure)):
            figure.addAction(commands.action("Save plot…", partial(self.files.save_figure, figure)))
        commands.menus["View"].addSeparator()
        for tabs in self.areas.values():
            tabs.currentChanged.connect(commands.update)
        self.areas["centre"].currentChanged.connect(self._examine_centre)
        live = commands.add("View", "Live &score", self._toggle_live_score)
        live.setCheckable(True)
        live.setChecked(self.bench.inspected.scores_live)
        commands.add("View", "&Reset layout", self._reset_layout)

    def _clear_messages(self) -> None:
        self.banner.hide()
        self.statusBar().clearMessage()  # old news would cover what is going on

    def _ask_for(self, kind: type[Panel]) -> None:
        self.panel(kind).wanted.emit()

    def _put_away(self, panel: Panel) -> None:
        tabs = self.areas[panel.area]
        if tabs.currentWidget() is panel:
            tabs.setCurrentIndex(0)
        tabs.setTabVisible(tabs.indexOf(panel), False)

    def _examine_centre(self) -> None:
        """Let the questions be about the plan that the user has turned to."""
        browser, front = self.bench.browser, self.areas["centre"].currentWidget()
        source = front.examines if isinstance(front, Panel) else None
        if source == "editor" or (source and browser.run and browser.selection.source == "editor"):
            browser.select(source=source)

    def _make_room(self) -> None:
        front = self.areas["centre"].currentWidget()
        for part in (self.areas["right"], self.areas["bottom"], self.timeline):
            part.setHidden(isinstance(front, Panel) and front.wide)

    def _toggle_live_score(self) -> None:
        self.bench.inspected.scores_live ^= True
        self.bench.changed.emit(Change.ANSWER)

    def _decide(self, matter: Matter, choice: Callable[[], object]) -> None:
        self.bench.notices.withdraw(matter)
        self.commands.carry_out(choice)

    def _lay_out(self) -> None:
        areas, banners = self.areas, [self.banner, *self.notices.values()]
        top = split("top", {areas["left"]: 19, areas["centre"]: 58, areas["right"]: 23})
        whole = split("whole", {top: 56, areas["bottom"]: 44}, Qt.Orientation.Vertical)
        self.setCentralWidget(boxed(column(*banners, whole, self.timeline, grow=len(banners)), 4))
        self.activity, self.progress = label(), QProgressBar()
        self.progress.setMaximumSize(220, 16)
        self.activity.setMinimumWidth(1)
        self.statusBar().addWidget(self.activity, 1)
        self.statusBar().addPermanentWidget(self.progress)

        self._usual_sizes = {each: each.saveState() for each in self.findChildren(QSplitter)}
        self.resize(self.screen().availableSize().boundedTo(QSize(1500, 900)))
        self.restoreGeometry(self._stored("geometry"))
        for splitter in self._usual_sizes:
            splitter.restoreState(self._stored(f"splitters/{splitter.objectName()}"))
        for panel in self.panels:
            # The centre shows whatever is being opened.
            stays = panel.area != "centre" and not panel.on_demand
            if stays and self._settings.value(f"tabs/{panel.area}") == panel.name:
                self.bring_forward(panel)

    def _stored(self, key: str) -> QByteArray:
        stored = self._settings.value(key)
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def _reset_layout(self) -> None:
        for splitter, sizes in self._usual_sizes.items():
            splitter.restoreState(sizes)

    def _draw(self, change: Change) -> None:
        document, runner, run = self.bench.document, self.bench.runner, self.bench.browser.run
        for panel in self.panels:
            tabs, middle = self.areas[panel.area], Qt.TextElideMode.ElideMiddle
            title = tabs.fontMetrics().elidedText(panel.title(), middle, WIDEST_TAB)
            title = title.replace("&", "&&")
            if tabs.tabText(tabs.indexOf(panel)) != title:
                tabs.setTabText(tabs.indexOf(panel), title)
        names = [f"{document.name}[*]", run.path.name if run else "", "SAGA Workbench"]
        self.setWindowTitle(" — ".join(filter(None, names)))
        self.setWindowModified(document.modified)
        queries = None if runner.busy else self.bench.slow_queue
        busy, share = runner.busy or queries is not None, (queries or runner).share
        self.activity.setText(queue_text(queries) if queries else activity_text(runner, run))
        measurable = share > 0 or runner.activity is Activity.PAUSED
        self.progress.setVisible(busy)
        self.progress.setMaximum(100 if measurable or not busy else 0)
        self.progress.setValue(int(100 * share))
        for matter, banner in self.notices.items() if change & Change.NOTICE else ():
            if notice := self.bench.notices.open.get(matter):
                banner.tell(*notice)
            else:
                banner.hide()
