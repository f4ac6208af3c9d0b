"""A policy map: a cell's colour is its action, lines part the rules, and dots are visits."""

from collections.abc import Collection, Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QWheelEvent,
)

from saga.engine import Plan
from saga.engine.analysis.policy import Axis, PolicyMap
from saga.engine.analysis.wording import rule_name, value_text
from saga.engine.api import Row
from saga_gui.views import theme
from saga_gui.views.figure import Figure

ZOOM = 0.7  # of its range that an axis keeps at each step
LEFT, BOTTOM, KEY = 78, 40, 200  # margins in pixels. The key stands on the right
COLOURS = 6  # before they come round again, paler
NO_RULE = "no rule matches"
_Align = Qt.AlignmentFlag


class PolicyView(Figure):
    rule_picked = Signal(int)
    zoomed = Signal(dict)  # the range to show of each numeric axis, by its sensor

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Policy map")
        self.setMinimumSize(400, 90)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.map: PolicyMap | None = None

    def show_map(self, shown: PolicyMap, plan: Plan, chosen: Collection[int]) -> None:
        self.map, self._plan, self._chosen = shown, plan, chosen
        self._actions = sorted(set(shown.actions.values()))
        self.update()

    def rows(self) -> Iterator[Row]:
        if shown := self.map:
            yield *(axis.sensor for axis in (shown.x, shown.y) if axis), "rule", "action", "visits"
            for row, column in np.ndindex(shown.rules.shape):
                yield self._facts(shown, row, column)

    def cell(self, row: float, column: float, columns: int = 1) -> QRectF:
        assert self.map
        frame, (down, across) = self._frame(), self.map.rules.shape
        wide, high = frame.width() / across, frame.height() / down
        corner = frame.left() + column * wide, frame.bottom() - (row + 1) * high
        return QRectF(*corner, columns * wide, high)

    def paintEvent(self, event: QPaintEvent) -> None:
        if shown := self.map:
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), theme.colour(QPalette.ColorRole.Base))
                self._paint_cells(painter, shown)
                self._paint_axes(painter, shown)
                self._paint_visits(painter, shown)
                self._paint_key(painter, shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._cell_at(event.position())
        if self.map and at and event.button() == Qt.MouseButton.LeftButton:
            self.rule_picked.emit(int(self.map.rules[at]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self._zoom(ZOOM if event.angleDelta().y() > 0 else 1 / ZOOM, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            self._zoom(1 / ZOOM if event.text() == "-" else ZOOM, self._frame().center())
        else:
            super().keyPressEvent(event)

    def _zoom(self, times: float, at: QPointF) -> None:
        """Keep the point under the pointer where it is."""
        if self.map and (cell := self._cell_at(at)):
            ranges = {}
            for axis, place in (self.map.x, cell[1]), (self.map.y, cell[0]):
                values = [each for each in axis.values if isinstance(each, float)] if axis else []
                if axis and len(values) > (times < 1) * 3:
                    step, middle = (
                        (values[-1] - values[0]) / max(len(values) - 1, 1) or 1,
                        values[place],
                    )
                    ends = values[0] - step / 2, values[-1] + step / 2
                    low, high = (middle + (end - middle) * times for end in ends)
                    ranges[axis.sensor] = (low - step, high + step) if times > 1 else (low, high)
            self.zoomed.emit(ranges)

    def describe(self, at: QPointF) -> list[str]:
        if not (self.map and (cell := self._cell_at(at))):
            return []
        pairs = zip(next(self.rows()), self._facts(self.map, *cell), strict=True)
        return [f"{name}: {value}" for name, value in pairs]

    def _facts(self, shown: PolicyMap, row: int, column: int) -> Row:
        rule = int(shown.rules[row, column])
        values = [axis.values[n] for axis, n in ((shown.x, column), (shown.y, row)) if axis]
        place = (value if isinstance(value, float) else value_text(value) for value in values)
        name = rule_name(self._plan, rule) if rule >= 0 else ""
        return *place, name, shown.actions.get(rule, NO_RULE), int(shown.visits[row, column])

    def _frame(self) -> QRectF:
        return QRectF(self.rect()).adjusted(LEFT, 8, -KEY, -BOTTOM)

    def _cell_at(self, at: QPointF) -> tuple[int, int] | None:
        frame = self._frame()
        if not (self.map and frame.contains(at)):
            return None
        down, across = self.map.rules.shape
        row = int((frame.bottom() - at.y()) / frame.height() * down)
        column = int((at.x() - frame.left()) / frame.width() * across)
        return min(row, down - 1), min(column, across - 1)

    def _colour(self, action: str | None, chosen: bool = False) -> QColor:
        if action is None:
            return theme.colour(QPalette.ColorRole.Base)
        rounds, place = divmod(self._actions.index(action), COLOURS)
        return theme.faded(theme.series(place), 0.85 if chosen else 0.5 / (1 + rounds % 3))

    def _paint_cells(self, painter: QPainter, shown: PolicyMap) -> None:
        for row, rules in enumerate(shown.rules):
            starts = np.flatnonzero(np.diff(rules, prepend=-2)).tolist()
            for start, end in zip(starts, [*starts[1:], len(rules)], strict=True):
                rule = int(rules[start])
                colour = self._colour(shown.actions.get(rule), rule in self._chosen)
                painter.fillRect(self.cell(row, start, end - start).toAlignedRect(), colour)
        upright = (self.cell(*at) for at in np.argwhere(np.diff(shown.rules, axis=1)).tolist())
        level = (self.cell(*at) for at in np.argwhere(np.diff(shown.rules, axis=0)).tolist())
        borders = [QLineF(box.topRight(), box.bottomRight()) for box in upright]
        borders += [QLineF(box.topLeft(), box.topRight()) for box in level]
        painter.setPen(theme.faded(theme.colour(QPalette.ColorRole.Text), 0.6))
        painter.drawLines(borders)
        painter.drawRect(self._frame())

    def _paint_visits(self, painter: QPainter, shown: PolicyMap) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(QPalette.ColorRole.Text))
        most, cell = shown.visits.max(), self.cell(0, 0)
        largest = min(0.4 * (cell.width() * cell.height()) ** 0.5, 5)  # the colours must show
        for row, column in np.argwhere(shown.visits).tolist():
            radius = largest * (0.4 + 0.6 * float(shown.visits[row, column] / most) ** 0.5)
            painter.drawEllipse(self.cell(row, column).center(), radius, radius)

    def _paint_axes(self, painter: QPainter, shown: PolicyMap) -> None:
        frame, high = self._frame(), self.fontMetrics().height()
        centred = _Align.AlignCenter | Qt.TextFlag.TextDontClip
        painter.setPen(theme.colour(QPalette.ColorRole.Text))
        for column, text in _ticks(shown.x, frame.width() / 80):
            x = self.cell(0, column).center().x()
            painter.drawLine(QLineF(x, frame.bottom(), x, frame.bottom() + 3))
            painter.drawText(QRectF(x, frame.bottom() + 3, 0, high), centred, text)
        below = QRectF(frame.left(), self.height() - high - 2, frame.width(), high)
        painter.drawText(below, centred, shown.x.sensor)
        if shown.y:
            for row, text in _ticks(shown.y, frame.height() / (1.6 * high)):
                y = self.cell(row, 0).center().y()
                painter.drawLine(QLineF(LEFT - 3, y, LEFT, y))
                painter.drawText(
                    QRectF(high, y - high / 2, LEFT - high - 5, high), _Align.AlignRight, text
                )
            painter.rotate(-90)
            painter.drawText(
                QRectF(-frame.bottom(), 1, frame.height(), high), centred, shown.y.sensor
            )
            painter.rotate(90)

    def _paint_key(self, painter: QPainter, shown: PolicyMap) -> None:
        high, left = self.fontMetrics().height() + 3, self.width() - KEY + 20
        entries = [None] * bool((shown.rules < 0).any()) + list(self._actions)
        text = theme.colour(QPalette.ColorRole.Text)
        painter.setPen(text)
        painter.drawEllipse(QPointF(left + 6, 8 + high / 2), 3, 3)
        painter.drawText(QRectF(left + 18, 8, KEY, high), _Align.AlignVCenter, "states visited")
        top = 8.0 + high
        for action in entries:
            painter.setPen(theme.faded(text, 0.6))
            painter.setBrush(self._colour(action))
            painter.drawRect(QRectF(left, top + high / 2 - 6, 12, 12))
            painter.setPen(text)
            room = QRectF(left + 18, top + 1, self.width() - left - 20, 3 * high)
            words = painter.drawText(room, Qt.TextFlag.TextWordWrap, action or NO_RULE)
            top += words.height() + 3


def _ticks(axis: Axis, room: float) -> list[tuple[float, str]]:
    """Give places among the cells, with their words: round numbers, if not every cell has room."""
    values, room = axis.values, max(room, 2)
    numbers = np.array([each for each in values if isinstance(each, float) and np.isfinite(each)])
    if len(numbers) < len(values) or len(values) <= room:
        stride = int(np.ceil(len(values) / room))
        return [(place, value_text(values[place])) for place in range(0, len(values), stride)]
    least = (numbers[-1] - numbers[0]) / room
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
    step = steps[steps >= least][0]
    ticks = step * np.arange(np.ceil(numbers[0] / step), np.floor(numbers[-1] / step) + 1)
    places = np.interp(ticks, numbers, np.arange(len(numbers)))
    digits = max(-int(np.floor(np.log10(step))), 0)
    return [(at, f"{tick + 0.0:,.{digits}f}") for at, tick in zip(places, ticks, strict=True)]
