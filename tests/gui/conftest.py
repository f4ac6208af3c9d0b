"""A window on temporary folders, and a user who works it with clicks and keys.

pytest-qt fails a test in which a slot raises.
"""

import multiprocessing
import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from PySide6.QtCore import QEvent, QPointF, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from saga.engine import learn, read_plan
from saga.resources import examples
from saga_gui.models.workbench import Workbench
from saga_gui.views.panels.source import SourcePanel
from saga_gui.views.window import Window

PATIENCE_MS = 120_000  # the first run compiles the engine
WORKING_PARTS = "runner", "checker", "queries"
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, folder, spares):
        self.qtbot, self.folder, self.window, self._spares = qtbot, folder, None, spares
        self._answers, self._answered = [], None
        self._answering = QTimer(interval=10)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    def start(self, path=None, asking=False):
        """Unless `asking`, nothing that the window shows at first needs the analyst."""
        self.leave()
        self.bench = Workbench(self.folder / "runs")
        for name in WORKING_PARTS:
            part = getattr(self.bench, name)
            part.worker = part.worker or self._spares.pop(name, None)
        if path:
            self.bench.open(path)
        settings = QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat)
        settings.setValue("live score", asking)
        if not (asking or settings.contains("tabs/bottom")):
            settings.setValue("tabs/bottom", "Progress")
        self.window = Window(self.bench, settings)
        self.window.resize(1280, 720)
        self.window.show()
        self.bar, self.timeline = self.window.run_bar, self.window.timeline
        self.editor = self.window.panel(SourcePanel).editor
        self.settle()
        return self

    def leave(self):
        if self.window:
            if self.window.isVisible() and self.bench.document.modified:
                self.will_press("Discard")
            for name in WORKING_PARTS:
                part = getattr(self.bench, name)
                if part.worker and not part.busy and name not in self._spares:
                    self._spares[name], part.worker = part.worker, None
            self.window.close()
            self.window.deleteLater()
            self.window = None
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def finish(self):
        self.leave()
        self._answering.stop()
        assert not self._answers, "a dialog that was expected never showed"

    @property
    def run(self):
        return self.bench.browser.run

    @property
    def selection(self):
        return self.bench.browser.selection

    @property
    def complaint(self):
        banner = self.window.banner
        return banner.message.text() if banner.isVisible() else ""

    def settle(self):
        """Let the panels redraw. On a busy machine a wait can end before their turn comes."""
        self.qtbot.wait(5)
        self.qtbot.waitUntil(lambda: not self.is_redrawing, timeout=PATIENCE_MS)

    @property
    def is_redrawing(self):
        return any(panel._soon.isActive() for panel in self.window.panels)

    def wait(self, until):
        self.qtbot.waitUntil(lambda: bool(until()), timeout=PATIENCE_MS)
        self.settle()

    def wait_until_idle(self):
        """Wait for the editor's text to be checked, and for every worker and panel."""
        bench = self.bench

        def is_idle():
            parts = bench.runner, bench.checker, bench.analyst, bench.browser, bench.lab.foreman
            return not (self.is_redrawing or any(part.busy for part in parts))

        bench.document.check()
        self.wait(is_idle)
        while not is_idle():
            self.wait(is_idle)

    def decide(self, matter, choice):
        self.wait(self.window.notices[matter].isVisible)
        self.click(self.window.notices[matter].buttons[choice])

    def click(self, widget, at=None, modifier=PLAIN):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, modifier, at or widget.rect().center())
        self.settle()

    def tick(self, box):
        self.click(box, box.rect().center() - QPointF(box.width() / 2 - 8, 0).toPoint())

    def press(self, name):
        self.click(self.bar.widgetForAction(self.window.commands.actions[name]))

    def shortcut(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.qtbot.keySequence(QApplication.focusWidget() or self.window, keys)
        self.settle()

    def menu(self, title, name):
        menu, action = self.window.commands.menus[title], self.window.commands.actions[name]
        self.pick_entry(menu, action)

    def pick_entry(self, menu, action):
        """Click an entry or, in a menu that is filled as it opens, the one with some text."""
        menu.popup(self.window.pos())
        action = next(each for each in menu.actions() if action in (each, each.text()))
        self.click(menu, menu.actionGeometry(action).center())

    def look_at(self, kind):
        panel = self.window.panel(kind)
        tabs = self.window.areas[panel.area]
        if kind.on_demand or tabs.isHidden():
            self.menu(kind.menu, kind.name)
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(tabs.indexOf(panel)).center())
        return panel

    def fill(self, field, text):
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        self.settle()

    def choose(self, combo, text):
        combo.showPopup()
        view = combo.view()
        view.setCurrentIndex(combo.model().index(combo.findText(text), 0))
        self.qtbot.keyClick(view, Qt.Key.Key_Return)
        self.settle()
        assert combo.currentText() == text

    def retype(self, old, new):
        """Type over the first `old` in the editor."""
        self.look_at(SourcePanel)
        self.editor.go_to(1, 1)
        assert self.editor.find(old)
        self.qtbot.keyClicks(self.editor, new)

    def cells(self, table, title):
        column = [each.title for each in table.rows.table.columns].index(title)
        return [table.rows.index(row, column).data() for row in range(table.rows.rowCount())]

    def click_named(self, table, title, text):
        self.click_row(table, self.cells(table, title).index(text))

    def click_link(self, page, text):
        cursor = page.document().find(text)
        assert not cursor.isNull(), page.toPlainText()
        cursor.setPosition(cursor.selectionStart() + 2)
        page.setTextCursor(cursor)
        self.click(page.viewport(), page.cursorRect(cursor).center())

    def click_row(self, table, row, modifier=PLAIN):
        index = table.rows.index(row, 0)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center(), modifier)

    def sort_by(self, table, title):
        header = table.horizontalHeader()
        column = [each.title for each in table.rows.table.columns].index(title)
        middle = header.sectionViewportPosition(column) + header.sectionSize(column) / 2
        self.click(header.viewport(), QPointF(middle, 5).toPoint())

    def click_plot(self, plot, x, y):
        place = plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))
        self.click(plot.canvas.viewport(), place)

    def will_press(self, button):
        self._answers.append(button)

    def will_fill(self, work):
        self._answers.append(work)

    def will_name(self, path):
        self._answers.append(path)

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog is self._answered:
            return
        self._answered = dialog
        if not self._answers:
            dialog.reject()
            raise AssertionError(f"unexpected dialog: {dialog.windowTitle()}")
        answer = self._answers.pop(0)
        if callable(answer):
            answer(dialog)
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            QTimer.singleShot(0, dialog.accept)
        else:
            QTimer.singleShot(0, dialog.button(QMessageBox.StandardButton[answer]).click)


@pytest.fixture(scope="session")
def spares():
    """Idle workers, which each window hands on to the next, since starting one takes seconds."""
    workers = {}
    yield workers
    for worker in workers.values():
        worker.end()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch, spares):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    widgets, processes = set(QApplication.allWidgets()), set(multiprocessing.active_children())
    user = User(qtbot, tmp_path, spares)
    yield user
    user.finish()
    processes |= {worker.process for worker in spares.values()}
    assert not set(multiprocessing.active_children()) - processes, "a process was left behind"
    left = set(QApplication.allWidgets()) - widgets
    assert not [each for each in left if not each.window().inherits("QTipLabel")], "widgets leaked"


@pytest.fixture(scope="session")
def stored_run(tmp_path_factory):
    """A seeded run whose history is whole for its first half, and thinned after."""
    seed, _ = read_plan(examples()["clp1-half-right"])
    out = tmp_path_factory.mktemp("run") / "stored.saga"
    return learn("clp1", learner="saga", seeds=[seed], episodes=20_000, out=out).path
