"""The Qt adapter for a models.group_graph.Diagram: boxes round an ellipse, and arrows between."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPalette,
    QPen,
    QPolygonF,
    QTransform,
)

from saga.engine.api import Row
from saga_gui.models.evolve.group_graph import Arrow, Diagram
from saga_gui.views import theme
from saga_gui.views.figure import Figure

THICKEST, BEND, LOOP = 6.0, 0.14, 34  # pixels, a share of an arrow's length, and pixels
NARROWEST = 64.0  # box, in pixels
LEAST_BEND = 30  # pixels, so that an arrow between neighbours shows
MOST_DETAILED = 8  # boxes. With more, each has just its title
MOST_NUMBERED = 14  # arrows. With more, only those of the chosen group have numbers
_Role = QPalette.ColorRole
_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


class GraphView(Figure):
    picked = Signal(str)  # a group's key

    def __init__(self) -> None:
        super().__init__()
        self.diagram = Diagram()
        self.setAccessibleName("Activations between groups")
        self.setMinimumSize(240, 160)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_diagram(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.update()

    def rows(self) -> Iterator[Row]:
        yield "from", "to", "times"
        boxes = self.diagram.boxes
        for arrow in self.diagram.arrows:
            yield boxes[arrow.source].title, boxes[arrow.target].title, arrow.times

    def places(self) -> list[QRectF]:
        """Space the boxes evenly, clockwise from the left, counting a box's width as its height."""
        metrics, boxes = self.fontMetrics(), self.diagram.boxes
        widths = [min(metrics.horizontalAdvance(box.title) + 18, self.width() / 5) for box in boxes]
        lines = 1 + (len(boxes) <= MOST_DETAILED)
        high, wide = lines * metrics.height() + 8, max([NARROWEST, *widths])
        across = max((self.width() - wide) / 2 - LOOP, 1)
        down = max((self.height() - high) / 2 - LOOP - 4, 1)
        ring = QPainterPath()
        ring.arcMoveTo(
            oval := QRectF(-across / wide, -down / high, 2 * across / wide, 2 * down / high), 180
        )
        ring.arcTo(oval, 180, -360)
        # Qt measures a path to the nearest hundredth, so it must not be tiny.
        ring = QTransform.fromScale(100, 100).map(ring)
        rects = []
        for number, width in enumerate(widths):
            at = ring.pointAtPercent(number / len(boxes)) / 100
            rect = QRectF(0, 0, max(width, NARROWEST), high)
            rect.moveCenter(QRectF(self.rect()).center() + QPointF(at.x() * wide, at.y() * high))
            rects.append(rect)
        return rects

    def paintEvent(self, event: QPaintEvent) -> None:
        rects, arrows, chosen = self.places(), self.diagram.arrows, self.diagram.chosen
        lit = {arrow.target for arrow in arrows if arrow.lit}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), theme.colour(_Role.Base))
            ordered = sorted(arrows, key=lambda a: (a.lit, chosen in (a.source, a.target), a.times))
            paths = [self._path(arrow, rects) for arrow in ordered]
            for arrow, path in zip(ordered, paths, strict=True):
                self._draw_arrow(painter, arrow, path)
            taken = list(rects)
            for arrow, path in reversed(list(zip(ordered, paths, strict=True))):
                if len(arrows) <= MOST_NUMBERED or chosen in (arrow.source, arrow.target):
                    self._draw_number(painter, arrow, path, taken)
            for number, rect in enumerate(rects):
                self._draw_box(painter, number, rect, number in lit)

    def _path(self, arrow: Arrow, rects: list[QRectF]) -> QPainterPath:
        """Bend inwards, clear of the boxes, and more so one way than the other."""
        start, end = rects[arrow.source], rects[arrow.target]
        if arrow.source == arrow.target:
            way = -1 if start.center().y() <= self.height() / 2 + 1 else 1
            edge = start.center() + QPointF(0, way * start.height() / 2)
            path, top = QPainterPath(edge - QPointF(10, 0)), way * 1.2 * LOOP
            path.cubicTo(edge + QPointF(-34, top), edge + QPointF(34, top), edge + QPointF(10, 0))
            return path
        line = QLineF(start.center(), end.center())
        bend = max(BEND, LEAST_BEND / max(line.length(), 1))
        right = QPointF(-line.dy(), line.dx())
        is_inwards = QPointF.dotProduct(right, QRectF(self.rect()).center() - line.center()) > -1
        via = line.center() + right * bend * (1.3 if is_inwards else -0.4)
        path = QPainterPath(_leaving(start, via))
        path.quadTo(via, _leaving(end, via))
        return path

    def _ink(self, arrow: Arrow) -> QColor:
        is_own = self.diagram.chosen in (arrow.source, arrow.target)
        usual = theme.faded(theme.colour(_Role.Text), 0.7 if is_own else 0.3)
        return theme.series(1) if arrow.lit else usual

    def _draw_arrow(self, painter: QPainter, arrow: Arrow, path: QPainterPath) -> None:
        boxes, arrows = self.diagram.boxes, self.diagram.arrows
        # All the other groups together would dwarf any one.
        most = max((a.times for a in arrows if boxes[a.target].key and a.times), default=1)
        width = max(THICKEST * math.sqrt(min(arrow.times / most, 1)), 1.2)
        length, head, ink = max(path.length(), 1.0), 7 + 1.3 * width, self._ink(arrow)
        neck = path.percentAtLength(max(length - head, 0))
        shaft = QPolygonF([path.pointAtPercent(neck * step / 20) for step in range(21)])
        pen = QPen(ink, width, c=Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([] if arrow.by_message else [7 / width, 4 / width])
        painter.setPen(pen)
        painter.drawPolyline(shaft)
        tip, base = path.pointAtPercent(1), path.pointAtPercent(neck)
        side = QPointF(base.y() - tip.y(), tip.x() - base.x()) * 0.45
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawPolygon(QPolygonF([tip, base + side, base - side]))

    def _draw_number(
        self, painter: QPainter, arrow: Arrow, path: QPainterPath, taken: list[QRectF]
    ) -> None:
        """Write it wherever along the arrow there is room, if anywhere."""
        text = f"{arrow.times:,}"
        rect = QRectF(self.fontMetrics().boundingRect(text)).adjusted(-3, 0, 3, 0)
        for share in 0.5, 0.35, 0.65, 0.2:
            rect.moveCenter(path.pointAtPercent(share))
            if arrow.times and not any(rect.intersects(other) for other in taken):
                painter.fillRect(rect, theme.colour(_Role.Base))
                painter.setPen(theme.colour(_Role.Text))
                painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
                taken.append(rect)
                return

    def _draw_box(self, painter: QPainter, number: int, rect: QRectF, lit: bool) -> None:
        box, text = self.diagram.boxes[number], theme.colour(_Role.Text)
        is_chosen = number == self.diagram.chosen
        rim = theme.series(0) if is_chosen else theme.faded(text, 0.5)
        painter.setPen(QPen(rim, 3 if is_chosen else 1))
        painter.setBrush(theme.faded(theme.series(1), 0.4) if lit else theme.faded(text, 0.07))
        corner = rect.height() / 2 if box.key is None else 5
        painter.drawRoundedRect(rect, corner, corner)
        room = int(rect.width()) - 8
        title = self.fontMetrics().elidedText(box.title, Qt.TextElideMode.ElideRight, room)
        painter.setPen(text)
        detail = box.detail * (len(self.diagram.boxes) <= MOST_DETAILED)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, f"{title}\n{detail}".strip())

    def _box_at(self, at: QPointF) -> int | None:
        return next((n for n, rect in enumerate(self.places()) if rect.contains(at)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self._box_at(event.position())
        if number is not None and (key := self.diagram.boxes[number].key):
            self.picked.emit(key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = [box.key for box in self.diagram.boxes if box.key]
        if keys and (step := _STEPS.get(Qt.Key(event.key()))):
            self.picked.emit(keys[((self.diagram.chosen or 1) - 1 + step) % len(keys)])
        else:
            super().keyPressEvent(event)

    def describe(self, at: QPointF) -> list[str]:
        number, boxes = self._box_at(at), self.diagram.boxes
        return [
            f"{boxes[arrow.source].title} → {boxes[arrow.target].title}: {arrow.times:,}"
            for arrow in self.diagram.arrows
            if number in (arrow.source, arrow.target)
        ]


def _leaving(rect: QRectF, towards: QPointF) -> QPointF:
    """Give the point just outside a box at which a line from its middle leaves it."""
    way = towards - rect.center()
    reach = max(abs(way.x()) / (rect.width() / 2 + 3), abs(way.y()) / (rect.height() / 2 + 3), 1)
    return rect.center() + way / reach
