"""The main window: four areas of panels, between the run bar and the timeline."""

from functools import partial
from typing import TypeVar, get_args

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QSplitter, QTabWidget

from saga_gui.models.changes import EVERYTHING, Change
from saga_gui.models.runner import Activity
from saga_gui.models.wording import activity_text
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.banner import Banner
from saga_gui.views.commands import Commands
from saga_gui.views.file_menu import FileMenu
from saga_gui.views.help_menu import add_help
from saga_gui.views.panel import Area, Panel
from saga_gui.views.panels import PANELS
from saga_gui.views.run_bar import RunBar
from saga_gui.views.timeline import Timeline
from saga_gui.views.widgets import boxed, column, label, split

POLL_MS, NEWS_MS = 60, 6000
SomePanel = TypeVar("SomePanel", bound=Panel)


class Window(QMainWindow):
    def __init__(self, bench: Workbench, settings: QSettings) -> None:
        super().__init__()
        self.bench, self._settings = bench, settings
        self.setWindowIcon(theme.icon("saga"))
        self.banner, self.commands = Banner(), Commands(self, bench)
        self.commands.before = self.banner.hide
        self.files = FileMenu(self, bench, self.commands, settings)
        self.run_bar = RunBar(bench, self.commands)
        self.addToolBar(self.run_bar)
        self.areas = {area: QTabWidget() for area in get_args(Area)}
        self.panels = [kind(bench, self.commands) for kind in PANELS]
        self._place_panels()
        self.timeline = Timeline(bench, self.commands)
        self._lay_out()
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
        self.areas[panel.area].setCurrentWidget(panel)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self.bench.changed.emit(Change.THEME)
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.areas["centre"].currentWidget().setFocus()
        self.commands.update()  # some need their panel to be in sight

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_lose_text():
            event.ignore()
            return
        self._settings.setValue("geometry", self.saveGeometry())
        for splitter in self._usual_sizes:
            self._settings.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        for area, tabs in self.areas.items():
            self._settings.setValue(f"tabs/{area}", tabs.currentWidget().objectName())
        self._poller.stop()
        self.bench.runner.close()

    def _place_panels(self) -> None:
        for number, panel in enumerate(self.panels, 1):
            self.areas[panel.area].addTab(panel, panel.name)
            show = partial(self.bring_forward, panel)
            panel.wanted.connect(show)
            self.commands.add("View", panel.name, show, f"Ctrl+{number}" if number < 10 else "")
        self.commands.menus["View"].addSeparator()
        for tabs in self.areas.values():
            tabs.currentChanged.connect(self.commands.update)
        self.commands.add("View", "&Reset layout", self._reset_layout)

    def _lay_out(self) -> None:
        areas = self.areas
        top = split("top", {areas["left"]: 19, areas["centre"]: 58, areas["right"]: 23})
        whole = split("whole", {top: 56, areas["bottom"]: 44}, Qt.Orientation.Vertical)
        self.setCentralWidget(boxed(column(self.banner, whole, self.timeline, grow=1), 4))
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
            if panel.area != "centre" and self._settings.value(f"tabs/{panel.area}") == panel.name:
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
            tabs, title = self.areas[panel.area], panel.title().replace("&", "&&")
            if tabs.tabText(tabs.indexOf(panel)) != title:
                tabs.setTabText(tabs.indexOf(panel), title)
        names = [f"{document.name}[*]", run.path.name if run else "", "SAGA Workbench"]
        self.setWindowTitle(" — ".join(filter(None, names)))
        self.setWindowModified(document.modified)
        self.activity.setText(activity_text(runner, run))
        measurable = runner.share > 0 or runner.activity is Activity.PAUSED
        self.progress.setVisible(runner.busy)
        self.progress.setMaximum(100 if measurable or not runner.busy else 0)
        self.progress.setValue(int(100 * runner.share))
