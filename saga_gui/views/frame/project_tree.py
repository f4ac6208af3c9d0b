"""The project's simulators, rule files, runs and sweeps, always in view."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import (
    QFile,
    QItemSelectionModel,
    QPoint,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from saga.engine.api import set_note
from saga_gui.models.changes import Change
from saga_gui.models.project import tree
from saga_gui.models.project.tree import ORDERS, PLANS, RUNS, TreeRow
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.frame.file_menu import FileMenu
from saga_gui.views.table import Index
from saga_gui.views.widgets import column, heading, row, tool, tooltip

_FOLLOWS = Change.LIBRARY | Change.FILES | Change.RUN | Change.SOURCE | Change.SCORES | Change.THEME
_FOLLOWS |= Change.HISTORY | Change.CHECK
_ICONS = {tree.SIMULATORS: "code", PLANS: "rules", tree.TABLES: "table"}
_Align = Qt.AlignmentFlag


class _Item(QTreeWidgetItem):
    section: str
    row: TreeRow


class _RowPainter(QStyledItemDelegate):
    """Draws a name with its score on the right and, under a run, its facts and its note."""

    def __init__(self, view: QTreeWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        item, high = self._view.itemFromIndex(index), option.fontMetrics.height()
        lines = 1 + bool(item.row.detail) + bool(item.row.note) if isinstance(item, _Item) else 1.3
        return QSize(60, int(lines * high) + 7)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, box = self._view.itemFromIndex(index), option.rect.adjusted(8, 3, -6, -3)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.faded(theme.series(0), 0.22))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(
                QRect(option.rect.topLeft(), QSize(3, option.rect.height())), theme.series(0)
            )
        if isinstance(item, _Item):
            self._paint_row(painter, box, item)
        else:
            painter.setFont(theme.scaled_font(0.9, bold=True))
            painter.setPen(theme.ink("comment"))
            folded = " ▸" * (item.childCount() > 0 and not item.isExpanded())
            painter.drawText(box, _Align.AlignBottom, item.text(0).upper() + folded)
        painter.restore()

    def _paint_row(self, painter: QPainter, box: QRect, item: _Item) -> None:
        own, metrics = item.row, painter.fontMetrics()
        line = QRect(box.left() + 21, box.top(), box.width() - 21, metrics.height())
        item.icon(0).paint(painter, QRect(box.left(), box.top(), 16, metrics.height()))
        score = "⟳ " * own.standing.is_old + own.standing.figure
        painter.setPen(
            theme.ink("warning") if own.standing.is_old else theme.colour(QPalette.ColorRole.Text)
        )
        painter.drawText(line, _Align.AlignRight, score)
        room = line.width() - metrics.horizontalAdvance(score) - 8
        painter.setPen(theme.colour(QPalette.ColorRole.Text))
        painter.drawText(line, 0, metrics.elidedText(own.name, Qt.TextElideMode.ElideMiddle, room))
        painter.setFont(theme.scaled_font(0.88))
        for text, ink in (own.detail, "comment"), (own.note.partition("\n")[0], "annotation"):
            line.translate(0, metrics.height() * bool(text))
            painter.setPen(theme.ink(ink))
            short = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, line.width()
            )
            painter.drawText(line, 0, short)


class ProjectTree(QWidget):
    def __init__(self, bench: Workbench, commands: Commands, files: FileMenu) -> None:
        super().__init__()
        self._bench, self._commands, self._files = bench, commands, files
        self.order, self._rows = ORDERS[0], dict[str, list[TreeRow]]()
        self.items: dict[Path, _Item] = {}
        self._marked = Path()
        self.title, self.add = heading(), tool("add", "Add to the project, or open another")
        self.title.setMinimumWidth(1)
        self.view = view = QTreeWidget()
        view.setObjectName("project")
        view.setHeaderHidden(True)
        view.setIndentation(0)
        view.setAccessibleName("Project")
        view.setItemDelegate(_RowPainter(view))
        view.setMinimumWidth(140)
        view.setExpandsOnDoubleClick(False)
        view.setSelectionMode(view.SelectionMode.ExtendedSelection)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._offer)
        view.itemClicked.connect(self._open)
        view.itemActivated.connect(self._open)
        view.itemSelectionChanged.connect(commands.update)
        self.setFocusProxy(view)
        self._add_commands()
        top = row(self.title, self.add, grow=0)
        top.setContentsMargins(8, 4, 2, 0)
        self.setLayout(column(top, view, grow=1))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw)
        self._soon.start()
        bench.shown.connect(lambda _: self._soon.start())
        bench.changed.connect(lambda change: change & _FOLLOWS and self._soon.start())

    def _add_commands(self) -> None:
        commands, adding = self._commands, QMenu(self.add)
        for name in "New rule file", "New simulator", "Choose a world", "Open", "Open folder":
            adding.addAction(commands.actions[name])
        self.add.setMenu(adding)
        self.add.setPopupMode(self.add.ToolButtonPopupMode.InstantPopup)
        self.add.setStyleSheet("::menu-indicator { image: none }")
        self.popup, runs = QMenu(self), commands.menus["Run"]
        runs.addSeparator()
        compare = commands.add("Examine", "Compare the selected", self._compare, when=self._plans)
        compare.setStatusTip("Play the rule files and runs selected in the tree on the same cases.")
        self.popup.addAction(compare)
        for text, do, keys in (
            ("Rena&me run…", self._rename, "F2"),
            ("Note on run…", self._note, ""),
            ("&Delete run…", self._delete, "Del"),
        ):
            action = commands.add("Run", text, do, keys, self._runs)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.view.addAction(action)
            self.popup.addAction(action)
        self.orders = runs.addMenu("Sort runs")
        for order in ORDERS:
            self.orders.addAction(order, partial(self._sort, order))
        self.popup.addMenu(self.orders)

    def _selected(self, *sections: str) -> list[Path]:
        items = self.view.selectedItems()
        return [
            item.row.path for item in items if isinstance(item, _Item) and item.section in sections
        ]

    def _plans(self) -> list[Path]:
        return self._selected(PLANS, RUNS)

    def _runs(self) -> list[Path]:
        run = self._bench.browser.run
        return self._selected(RUNS) or ([run.path] if run and not self.view.hasFocus() else [])

    def _draw(self) -> None:
        bench = self._bench
        self.title.setText(bench.project.name)
        self.title.setToolTip(tooltip(f"New runs are kept in {bench.project.runs_folder}"))
        rows = tree.sections(bench, self.order)
        with QSignalBlocker(self.view):
            if _shape(rows) != _shape(self._rows):
                self._fill(rows)
            for own in (each for section in rows.values() for each in section):
                self._describe(self.items[own.path], own)
            self._rows = rows
            is_new, self._marked = self._in_view() != self._marked, self._in_view()
            is_free = is_new or len(self.view.selectedItems()) < 2
            if is_free and (item := self.items.get(self._marked)):
                self.view.setCurrentItem(item, 0, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.view.viewport().update()

    def _in_view(self) -> Path:
        bench, front = self._bench, self._bench.documents.front
        if bench.workspace == "Write" and front:
            return front.place
        is_run = bench.browser.run and not bench.inspected.is_editor
        return bench.browser.run.path if bench.browser.run and is_run else bench.document.place

    def _fill(self, rows: dict[str, list[TreeRow]]) -> None:
        view, chosen = self.view, self._selected(*self._rows)
        tops = filter(None, map(view.topLevelItem, range(view.topLevelItemCount())))
        folded = {top.text(0) for top in tops if top.childCount() and not top.isExpanded()}
        place, self.items = view.verticalScrollBar().value(), {}
        view.clear()
        for section, own in rows.items():
            top, icon = QTreeWidgetItem(view, [section]), theme.icon(_ICONS.get(section, "curve"))
            top.setFlags(Qt.ItemFlag.ItemIsEnabled)
            for each in own:
                item = self.items[each.path] = _Item(top)
                item.section, item.row = section, each._replace(name="")
                item.setIcon(0, icon)
                item.setSelected(each.path in chosen)
            top.setExpanded(section not in folded)
        view.verticalScrollBar().setValue(place)

    def _describe(self, item: _Item, own: TreeRow) -> None:
        if item.row != own:
            item.row = own
            words = "\n".join(filter(None, [own.name, own.standing.text, own.detail, own.note]))
            item.setText(0, own.name)
            item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, words)
            item.setToolTip(0, tooltip(words))

    def _open(self, item: QTreeWidgetItem) -> None:
        if not isinstance(item, _Item):
            item.setExpanded(not item.isExpanded())
        elif len(self.view.selectedItems()) < 2 and not QApplication.keyboardModifiers():
            self._commands.carry_out(partial(self._bench.opener.pick, item.row.path))
            self._soon.start()  # if it would not open, the mark goes back

    def _offer(self, at: QPoint) -> None:
        self._commands.update()
        self.popup.popup(self.view.viewport().mapToGlobal(at))

    def _sort(self, order: str) -> None:
        self.order = order
        self._draw()

    def _compare(self) -> None:
        self._bench.comparison.pick_paths(self._plans())
        self._bench.show("Plans")

    def _rename(self) -> None:
        path = self._runs()[0]
        if name := self._commands.dialogs.text("Rename the run", "Name:", path.stem):
            tree.rename_run(self._bench, path, name)

    def _note(self) -> None:
        path = self._runs()[0]
        old = self.items[path].row.note if path in self.items else ""
        if (note := self._commands.dialogs.text(f"Note on {path.stem}", "Note:", old)) is not None:
            set_note(path, note)
            self._bench.project.refresh()

    def _delete(self) -> None:
        paths, agrees = self._runs(), self._commands.dialogs.agrees
        which = paths[0].name if len(paths) == 1 else f"{len(paths)} runs"
        for path in paths if agrees(f"Move {which} to the trash?") else ():
            no_trash = f"There is no trash for {path.name}. Delete it? That cannot be undone."
            if not tree.remove_run(self._bench, path, to_trash) and agrees(no_trash):
                tree.remove_run(self._bench, path, None)


def to_trash(path: Path) -> bool:
    return QFile(str(path)).moveToTrash()


def _shape(rows: dict[str, list[TreeRow]]) -> object:
    return {
        title: [(r.path, bool(r.detail), bool(r.note)) for r in own] for title, own in rows.items()
    }
