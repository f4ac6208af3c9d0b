"""The Qt adapter for models.debug.lanes: lanes that share the moves, each with its own scale."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QWheelEvent,
)

from saga.engine.api import Row
from saga.engine.common.numbers import number_text
from saga_gui.models.charts import rule_colour
from saga_gui.models.debug.lanes import Lane, lane_rows
from saga_gui.views import theme
from saga_gui.views.figure import Figure

MOST_LANE = 64  # pixels high
FEWEST_MOVES = 8  # in sight, however far one zooms
_COLOURS = {"payoff": 2, "action": 1, "sensor": 0, "watched": 3, "rule": 0}
_STEPS = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Home: -(10**9),
    Qt.Key.Key_End: 10**9,
}
_Role, _Align = QPalette.ColorRole, Qt.AlignmentFlag


def paint_lane(
    painter: QPainter, box: QRectF, lane: Lane, seen: tuple[int, int], colour: QColor
) -> None:
    """Draw the moves from one up to another. Each takes an equal share of the box's width."""
    first, end = seen
    heights, wide = lane.heights[first:end], box.width() / max(end - first, 1)
    if lane.is_band:
        texts = np.array(lane.texts[first:end])
        starts = [0, *(np.flatnonzero(texts[1:] != texts[:-1]) + 1).tolist()]
        for start, stop in zip(starts, [*starts[1:], len(texts)], strict=True):
            part = QRectF(box.left() + start * wide, box.top(), (stop - start) * wide, box.height())
            _paint_stretch(painter, part, float(heights[start]), str(texts[start]))
        return
    low, high = lane.span
    shares = (heights - low) / (high - low) if high > low else heights * 0 + 0.5
    x = box.left() + wide * np.repeat(np.arange(len(heights) + 1), 2)[1:-1]
    y = box.bottom() - box.height() * np.repeat(shares, 2)
    if np.isfinite(y).any():
        floor = np.nan_to_num(np.pad(y, 1, constant_values=np.nan), nan=box.bottom())
        area = pg.arrayToQPath(np.pad(x, 1, "edge"), floor)
        painter.fillPath(area, theme.faded(colour, 0.14))
        painter.strokePath(pg.arrayToQPath(x, y, "finite"), QPen(colour, 1.5 if wide > 2 else 1))


def _paint_stretch(painter: QPainter, box: QRectF, place: float, text: str) -> None:
    is_gap = np.isnan(place)
    fill = theme.series(None) if is_gap else theme.series(rule_colour(int(place)))
    painter.fillRect(box, theme.faded(fill, 0.25 if is_gap else 0.55 if place % 12 < 6 else 0.3))
    if painter.fontMetrics().horizontalAdvance(text) + 4 < box.width():
        painter.setPen(theme.ink("comment") if is_gap else theme.colour(_Role.Text))
        painter.drawText(box, _Align.AlignCenter, text)


class LanesView(Figure):
    """A click, a drag or an arrow key picks a move. Ctrl and the wheel zoom."""

    move_picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.lanes: Sequence[Lane] = ()
        self.number, self.seen = 0, (0, 1)
        self._count = 0

    def show_lanes(self, lanes: Sequence[Lane], number: int, count: int = 0) -> None:
        """Show lanes with a move marked. `count` makes room for a longer episode beside them."""
        count = max(count, len(lanes[0].heights) if lanes else 0)
        first, end = self.seen if count == self._count else (0, max(count, 1))
        shift = min(number - first, 0) + max(min(number, count - 1) - end + 1, 0)
        self.lanes, self.number, self._count = lanes, number, count
        self.seen = first + shift, end + shift
        self.setMinimumHeight((len(lanes) + 1) * (self.fontMetrics().height() + 5))
        self.update()

    def rows(self) -> Iterable[Row]:
        return lane_rows(self.lanes)

    def describe(self, at: QPointF) -> list[str]:
        lane = next((e for n, e in enumerate(self.lanes) if self.box(n).bottom() >= at.y()), None)
        if lane is None or not 0 <= (number := self._move_at(at)) < len(lane.texts):
            return []
        return [f"Move {number + 1}: {lane.name} {lane.texts[number]}", "Ctrl and the wheel zoom."]

    def box(self, place: int) -> QRectF:
        axis = self.fontMetrics().height() + 4
        high = min((self.height() - axis) / max(len(self.lanes), 1), MOST_LANE)
        digit = self.fontMetrics().horizontalAdvance("0")
        left, right = min(24 * digit, self.width() * 0.42), 8 * digit * (self.width() > 500) + 6
        return QRectF(left, axis + place * high, self.width() - left - right, high)

    def x_of(self, number: float) -> float:
        (first, end), box = self.seen, self.box(0)
        return box.left() + (number + 0.5 - first) * box.width() / (end - first)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour(_Role.Base))
            for place, lane in enumerate(self.lanes):
                if (box := self.box(place)).intersects(event.rect().adjusted(-9999, 0, 9999, 0)):
                    self._paint_one(painter, box, lane)
            if self.lanes:
                self._paint_axis(painter)

    def _paint_one(self, painter: QPainter, box: QRectF, lane: Lane) -> None:
        painter.setPen(theme.faded(theme.line(), 0.6))
        painter.drawLine(QLineF(0, box.bottom(), self.width(), box.bottom()))
        first, end = self.seen
        if (last := min(end, len(lane.heights))) > first:
            drawn = box.adjusted(0, 3, -box.width() * (end - last) / (end - first), -2)
            paint_lane(painter, drawn, lane, (first, last), theme.series(_COLOURS[lane.kind]))
        words, elided = QRectF(6, box.top(), box.left() - 12, box.height()), self._elided
        value = elided(lane.texts[min(self.number, len(lane.texts) - 1)], words.width() * 0.62)
        painter.setPen(theme.colour(_Role.Text))
        painter.drawText(words, _Align.AlignRight | _Align.AlignVCenter, value)
        painter.setPen(theme.ink("comment"))
        room = words.width() - self.fontMetrics().horizontalAdvance(value) - 6
        painter.drawText(words, _Align.AlignVCenter, elided(lane.name, room))
        if not lane.is_band and self.width() > 500 and lane.texts[0] not in ("TRUE", "FALSE"):
            scale = QRectF(box.right() + 4, box.top(), self.width() - box.right(), box.height())
            painter.setFont(theme.scaled_font(0.72))
            painter.drawText(scale, _Align.AlignBottom, number_text(lane.span[0]))
            painter.drawText(scale, _Align.AlignTop, number_text(lane.span[1]))
            painter.setFont(self.font())

    def _paint_axis(self, painter: QPainter) -> None:
        (first, end), box = self.seen, self.box(0)
        steps = (step * 10**power for power in range(9) for step in (1, 2, 5))
        step = next(each for each in steps if each * box.width() / (end - first) > 45)
        painter.setPen(theme.ink("comment"))
        painter.drawText(QRectF(6, 0, box.left(), box.top()), _Align.AlignVCenter, "move")
        for move in range((first // step + 1) * step, end + 1, step):
            place = QRectF(self.x_of(move - 1) - 30, 0, 60, box.top())
            painter.drawText(place, _Align.AlignCenter, f"{move:,}")
        x = self.x_of(min(self.number, self._count - 0.5))
        painter.setPen(QPen(theme.colour(_Role.Text), 2 if self.hasFocus() else 1))
        painter.drawLine(QLineF(x, box.top(), x, self.box(len(self.lanes) - 1).bottom()))

    def _elided(self, text: str, room: float) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room))

    def _move_at(self, at: QPointF) -> int:
        (first, end), box = self.seen, self.box(0)
        return first + int((at.x() - box.left()) / max(box.width(), 1) * (end - first) // 1)

    def _pick(self, number: int) -> None:
        self.move_picked.emit(min(max(number, 0), max(self._count - 1, 0)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.buttons() & Qt.MouseButton.LeftButton
            and event.position().x() >= self.box(0).left()
        ):
            self._pick(self._move_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._pick(self.number + step)
        elif event.text() in ("+", "=", "-"):
            self._zoom(1.5 if event.text() == "-" else 1 / 1.5, self.number)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(1.3 ** (-event.angleDelta().y() / 120), self._move_at(event.position()))
        else:
            event.ignore()

    def _zoom(self, times: float, round_move: int) -> None:
        first, end = self.seen
        length = max(min(max(round((end - first) * times), FEWEST_MOVES), self._count), 1)
        start = round(round_move - (round_move - first) * length / (end - first))
        start = max(min(start, self._count - length), 0)
        self.seen = start, start + length
        self.update()
