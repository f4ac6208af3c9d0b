"""How some payoffs are spread, with one of them marked."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette

from saga.engine.api import Array, Row
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga_gui.views import theme
from saga_gui.views.figure import Figure

MOST_BARS = 24
_Align = Qt.AlignmentFlag


class Histogram(Figure):
    picked = Signal(int)  # the place of the lowest value in the bar that was clicked

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Payoffs")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_values(np.zeros(1), None)

    def show_values(self, values: Array, marked: int | None) -> None:
        self._values, self._marked = values, marked
        low, span = values.min(), np.ptp(values)
        bars = min(MOST_BARS, max(int(2 * len(values) ** 0.5), 5))
        shares = (values - low) / span if span else np.full(len(values), 0.5)
        self._bars = np.minimum((shares * bars).astype(int), bars - 1)
        self.counts, self._edges = (
            np.bincount(self._bars, minlength=bars),
            np.linspace(low, low + span, bars + 1),
        )
        self.update()

    def rows(self) -> Iterator[Row]:
        yield "from", "to", "episodes"
        yield from zip(
            self._edges.tolist(), self._edges[1:].tolist(), self.counts.tolist(), strict=False
        )

    def bar(self, place: int) -> QRectF:
        wide, floor = (
            self.width() / len(self.counts),
            self.height() - self.fontMetrics().height() - 2,
        )
        high = max(floor * self.counts[place] / self.counts.max(), 3)  # a rare loss must show
        return QRectF(place * wide, floor - high, wide - 1, high)

    def describe(self, at: QPointF) -> list[str]:
        place = self._bar_at(at)
        low, high = map(number_text, self._edges[place : place + 2].tolist())
        return [f"{counted(int(self.counts[place]), 'episode')} paid {low} to {high}."]

    def paintEvent(self, event: QPaintEvent) -> None:
        marked = None if self._marked is None else self._bars[self._marked]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(QPalette.ColorRole.Base))
            for place in np.flatnonzero(self.counts).tolist():
                colour = theme.series(1) if place == marked else theme.faded(theme.series(0), 0.7)
                painter.fillRect(self.bar(place), colour)
            painter.setPen(theme.ink("comment"))
            for side, value in (
                (_Align.AlignLeft, self._edges[0]),
                (_Align.AlignRight, self._edges[-1]),
            ):
                painter.drawText(self.rect(), side | _Align.AlignBottom, number_text(float(value)))
            painter.drawText(self.rect(), _Align.AlignHCenter | _Align.AlignBottom, "payoff")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = np.flatnonzero(self._bars == self._bar_at(event.position()))
        if len(inside) and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(int(inside[self._values[inside].argmin()]))

    def _bar_at(self, at: QPointF) -> int:
        return min(max(int(at.x() / self.width() * len(self.counts)), 0), len(self.counts) - 1)
