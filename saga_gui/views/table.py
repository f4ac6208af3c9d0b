"""The one Qt adapter for every models.tables.Table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from saga_gui.models.charts import outline
from saga_gui.models.tables import Column, Table
from saga_gui.views import theme
from saga_gui.views.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
MOST_WRAPPED = 60  # rows. To fit a row to its text, the text must be worded
MOST_FITTED, WIDEST_FITTED, SWATCH = 20, 32, 22  # rows, characters and pixels
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TableModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = Table()
        self.keys = self.table.keys  # in the order shown
        self._order = -1, False

    def show_table(self, table: Table) -> None:
        keys = table.sorted_keys(*self._order)
        if table.titles == self.table.titles and np.array_equal(keys, self.keys):
            self.table = table
            return
        self.beginResetModel()
        self.table, self.keys = table, keys
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order == Qt.SortOrder.DescendingOrder
        self.show_table(self.table)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and section < len(self.table.columns):
            column = self.table.columns[section]
            if role == Role.DisplayRole:
                return column.title
            if role == Role.TextAlignmentRole:
                return _RIGHT if column.numeric else _LEFT
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        column, key = self.table.columns[index.column()], int(self.keys[index.row()])
        if role in (Role.DisplayRole, Role.EditRole):
            return column.text(key)
        if role == Role.FontRole and key in self.table.strong:
            bold = QFont()
            bold.setBold(True)
            return bold
        if role == Role.ToolTipRole:
            return tooltip(column.text(key))
        if role == Role.TextAlignmentRole:
            return _RIGHT if column.numeric else _LEFT
        if role == Role.DecorationRole and column.colour:
            place = column.colour(key)
            return theme.faded(theme.series(None), 0.2) if place is None else theme.series(place)
        return None


class _EditableModel(TableModel):
    """It stands apart, since Qt asks for the flags of every cell that is selected."""

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.table.columns[index.column()].edit
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag(0))

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        column, key = self.table.columns[index.column()], int(self.keys[index.row()])
        if column.edit and value != column.text(key):
            column.edit(key, value)
        return True


def _headings(table: Table) -> list[tuple[str, int]]:
    return [(column.title, column.width) for column in table.columns]


class _Sparklines(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, TableModel)
        history = model.table.columns[index.column()].sparkline
        values = history(int(model.keys[index.row()])) if history else np.zeros(0)
        alive = np.flatnonzero(np.isfinite(values))
        if len(alive) < 2:
            return
        box = option.rect.adjusted(3, 3, -3, -3)
        x, y = outline(alive, values[alive], box.width())
        x = np.interp(x, (x[0], x[-1]), (box.left(), box.right()))
        y = np.interp(y, (min(y.min(), 0), y.max()), (box.bottom(), box.top()))
        chosen = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        highlighted = theme.colour(QPalette.ColorRole.HighlightedText)
        painter.setPen(highlighted if chosen else theme.series(0))
        painter.drawPath(pg.arrayToQPath(x, y))
        painter.restore()


class TableView(QTableView):
    """A sortable table. `picked` gives the keys of the rows that the user selects."""

    picked = Signal(list)
    picked_one = Signal(int)  # the first of them, if there is any

    def __init__(
        self, name: str, several: bool = False, wraps: bool = False, editable: bool = False
    ) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self._wraps = wraps
        self.setAccessibleName(name)
        self.rows = (_EditableModel if editable else TableModel)(self)
        self.marked: list[int] = []
        self._marking = False
        self._fitted: list[int] = []  # the widths that the columns were last given
        self.setModel(self.rows)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        modes = self.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        # With the table's selection, the header would ask about every selected cell as it paints.
        header.setSelectionModel(QItemSelectionModel(self.rows, self))
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._tell)
        self.rows.modelReset.connect(lambda: self.mark(self.marked, reveal=False))

    def show_table(self, table: Table) -> None:
        first = _headings(table) != _headings(self.rows.table)
        place = self.verticalScrollBar().value()
        self.rows.show_table(table)
        self.verticalScrollBar().setValue(place)
        self.viewport().update()
        if first:
            for section, column in enumerate(table.columns):
                self.setColumnWidth(section, self._pixels(column))
                if column.sparkline:
                    self.setItemDelegateForColumn(section, _Sparklines(self))
            self._fitted = [self._pixels(column) for column in table.columns]
        if self._widen_columns() or first:
            self._share_room()
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()
        self._fit_rows()
        # A row marked while the table was out of sight was scrolled to at another size.
        if self.marked and event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def fit_height(self, most_rows: int = 10) -> None:
        """Take just the room that its rows need."""
        bar = self.horizontalScrollBar().sizeHint().height()
        rows = min(len(self.rows.keys), most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar)

    def key(self, index: QModelIndex) -> int:
        return int(self.rows.keys[index.row()])

    def mark(self, keys: Sequence[int], reveal: bool = True) -> None:
        """Select rows on the models' behalf, so with no `picked`."""
        self.marked = list(keys)
        rows = np.flatnonzero(np.isin(self.rows.keys, self.marked)).tolist()
        if rows == sorted(self._selected_rows()):
            return
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for stretch in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if rows else ():
            first, last = int(stretch[0]), int(stretch[-1])
            selection.select(self.rows.index(first, 0), self.rows.index(last, 0))
        self._marking = True
        self.setAutoScroll(reveal)
        if rows:
            self.selectionModel().setCurrentIndex(self.rows.index(rows[0], 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)
        self.setAutoScroll(True)
        self._marking = False

    def _pixels(self, column: Column) -> int:
        return self.fontMetrics().horizontalAdvance("0" * column.width) + 13

    def _widen_columns(self) -> bool:
        """Make room for the first rows and the last, since a number cut short reads as another."""
        before, width = list(self._fitted), self.fontMetrics().horizontalAdvance
        keys = {*self.rows.keys[:MOST_FITTED].tolist(), *self.rows.keys[-1:].tolist()}
        for section, column in enumerate(self.rows.table.columns):
            texts = {column.text(key)[:WIDEST_FITTED] for key in keys if not column.grows}
            needed = max(map(width, texts), default=0) + 13 + SWATCH * bool(column.colour)
            if needed > before[section]:
                self._fitted[section] = needed
                self.setColumnWidth(section, needed)
        return self._fitted != before

    def _share_room(self) -> None:
        spare = self.viewport().width() - self.horizontalHeader().length()
        for section, column in enumerate(self.rows.table.columns):
            if column.grows:
                width = max(self.columnWidth(section) + spare, self._pixels(column))
                self.setColumnWidth(section, width)

    def _fit_rows(self) -> None:
        self.setWordWrap(self._wraps and len(self.rows.keys) <= MOST_WRAPPED)
        usual = self.verticalHeader().defaultSectionSize()
        growing = [n for n, column in enumerate(self.rows.table.columns) if column.grows]
        for row in range(min(len(self.rows.keys), MOST_WRAPPED) if self._wraps else 0):
            needed = usual
            for section in growing if self.wordWrap() else ():
                room = QRect(0, 0, self.columnWidth(section) - 14, 0)
                text = self.rows.index(row, section).data()
                box = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text)
                needed = min(box.height() + 6, 4 * usual)
            self.setRowHeight(row, max(needed, usual))

    def _selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = [selection.at(place) for place in range(selection.count())]
        return [row for span in spans for row in range(span.top(), span.bottom() + 1)]

    def _tell(self) -> None:
        if not self._marking:
            self.marked = self.rows.keys[self._selected_rows()].tolist()
            self.picked.emit(self.marked)
            if self.marked:
                self.picked_one.emit(self.marked[0])
