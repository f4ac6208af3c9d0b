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
from saga_gui.views.frame.workspaces import LAYOUTS
from saga_gui.views.panels.source import SourcePanel
from saga_gui.views.window import Window

PATIENCE_MS = int(os.environ.get("SAGA_PATIENCE", 120)) * 1000  # the first run compiles the engine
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
        """Open a file or a folder, or else an example. Unless `asking`, there is no live score."""
        if path:
            return self.launch(path, asking)
        self.launch(None, asking).bench.opener.example("clp1-half-right")
        self.settle()
        return self

    def launch(self, path=None, asking=True):
        """Do as `saga [PATH]` does."""
        self.leave()
        self.bench = Workbench(self.folder / "home")
        for name in WORKING_PARTS:
            part = getattr(self.bench, name)
            part.worker = part.worker or self._spares.pop(name, None)
        self.bench.opener.begin(path)
        settings = QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat)
        settings.setValue("live score", asking)
        self.window = Window(self.bench, settings)
        self.window.resize(1280, 720)
        self.window.show()
        self.timeline = self.window.timeline
        self.settle()
        return self

    @property
    def editor(self):
        return self.window.panel(SourcePanel).tabs.editor

    @property
    def bar(self):
        """The next run's settings, which show in Evolve."""
        if not self.window.run_bar.isVisible():
            self.go("Evolve")
        return self.window.run_bar

    def leave(self):
        if self.window:
            for file in self.bench.documents.open if self.window.isVisible() else ():
                self._answers += ["Discard"] * file.modified
            self.qtbot.waitUntil(
                lambda: not self.bench.checker.busy or not self.window.isVisible(),
                timeout=PATIENCE_MS,
            )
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
        return any(each._soon.isActive() for each in (*self.window.panels, self.window.tree))

    def wait(self, until):
        self.qtbot.waitUntil(lambda: bool(until()), timeout=PATIENCE_MS)
        self.settle()

    def wait_until_idle(self):
        """Wait for the editor's text to be checked, and for every worker and panel."""
        bench = self.bench

        def is_idle():
            parts = (
                bench.runner,
                bench.checker,
                bench.queries,
                bench.browser,
                bench.experiments.runner,
            )
            return not (self.is_redrawing or any(part.busy for part in (*parts, bench.project)))

        if bench.documents.has_plan:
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
        self.click(self.window.top_bar.buttons[name])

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

    def go(self, workspace):
        tabs = self.window.top_bar.tabs
        self.click(tabs, tabs.tabRect(list(LAYOUTS).index(workspace)).center())

    def look_at(self, kind):
        """Turn to a panel's workspace, unless it has a place in this one, and click its tab."""
        panel, stack = self.window.panel(kind), self.window.stack
        if not stack.workspace.areas.keys() & kind.areas:
            self.go(next(w.name for w in stack.workspaces.values() if kind.areas[0] in w.areas))
        area = next(stack.areas[name] for name in kind.areas if name in stack.workspace.areas)
        tabs = area.tabBar()
        if tabs.isVisible() and area.isTabVisible(area.indexOf(panel)):
            self.click(tabs, tabs.tabRect(area.indexOf(panel)).center())
        if not panel.isVisible() and kind.menu:
            self.menu(kind.menu, kind.name)
        return panel

    def open_tab(self, name):
        tabs = self.look_at(SourcePanel).tabs.bar
        place = [file.name for file in self.bench.documents.open].index(name)
        self.click(tabs, tabs.tabRect(place).center() - QPointF(12, 0).toPoint())

    def click_in_tree(self, name, modifier=PLAIN):
        tree = self.window.tree
        self.wait(lambda: any(item.row.name == name for item in tree.items.values()))
        item = next(item for item in tree.items.values() if item.row.name == name)
        tree.view.scrollToItem(item)
        self.click(tree.view.viewport(), tree.view.visualItemRect(item).center(), modifier)
        return item

    def choose_world(self, name):
        """Click its card in the gallery."""
        page = self.window.start_page
        if not page.isVisible():
            self.menu("File", "Choose a world")
        item = page.gallery.item([card.name for card in page.cards].index(name))
        page.gallery.scrollToItem(item)
        self.click(page.gallery.viewport(), page.gallery.visualItemRect(item).center())

    def export(self, path, format="Rules"):
        self.shortcut("Ctrl+E")
        dialog = self.window.files.export_dialog
        place = [dialog.formats.tabText(n) for n in range(dialog.formats.count())].index(format)
        self.click(dialog.formats, dialog.formats.tabRect(place).center())
        self.will_name(path)
        self.click(dialog.save)
        self.wait_until_idle()

    def will_type(self, text):
        def fill(dialog):
            dialog.setTextValue(text)
            QTimer.singleShot(0, dialog.accept)

        self.will_fill(fill)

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
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))  # with the trash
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
