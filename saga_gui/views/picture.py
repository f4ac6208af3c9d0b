"""A world's picture, with the route taken through it."""

from collections.abc import Iterator

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QPolygonF,
    QTransform,
)

from saga.engine.api import Episode, Picture, Row, Shape
from saga_gui.views import theme
from saga_gui.views.figure import Figure

# Each role's place in the palette, and how strongly it is drawn.
_ROLES = {
    "self": (0, 1.0),
    "enemy": (1, 1.0),
    "goal": (4, 1.0),
    "danger": (3, 0.55),
    "obstacle": (2, 0.6),
    "water": (None, 1.0),
    "guide": (6, 0.55),
}
_ARROW = ((0, 0.5), (0.42, -0.5), (0, -0.25), (-0.42, -0.5))


class PictureView(Figure):
    spot_picked = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Route")
        self.setMinimumSize(120, 90)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._episode, self._number = Episode((), 0, False), 0
        self.picture: Picture | None = None

    def show_move(self, episode: Episode, number: int) -> None:
        """Show the world before a move or, one past the last, at the end."""
        moves = episode.moves
        self._episode, self._number = episode, number
        self.picture = moves[number].picture if number < len(moves) else episode.picture
        self.update()

    def rows(self) -> Iterator[Row]:
        yield "moves made", "x", "y"
        yield from ((number, *spot) for number, spot in enumerate(self._episode.route))

    def to_screen(self) -> QTransform:
        left, bottom, right, top = self.picture.bounds if self.picture else (0, 0, 1, 1)
        wide, high = max(right - left, 1e-9), max(top - bottom, 1e-9)
        scale = min((self.width() - 4) / wide, (self.height() - 4) / high)
        centred = QTransform.fromTranslate(self.width() / 2, self.height() / 2)
        return centred.scale(scale, -scale).translate(-(left + right) / 2, -(bottom + top) / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), theme.colour(QPalette.ColorRole.Base))
            self._paint_shapes(painter, [s for s in self.picture.shapes if s.role != "self"])
            self._paint_route(painter)
            self._paint_shapes(painter, [s for s in self.picture.shapes if s.role == "self"])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            spot = self.to_screen().inverted()[0].map(event.position())
            self.spot_picked.emit(spot.x(), spot.y())

    def describe(self, at: QPointF) -> list[str]:
        shapes = self.picture.shapes if self.picture else ()
        here = [shape.label for shape in shapes if self._box(shape).contains(at)]
        return [*filter(None, here[-1:]), "Click to go to a move made here."]

    def _box(self, shape: Shape) -> QRectF:
        box = QRectF(0, 0, shape.width, shape.height)
        box.moveCenter(QPointF(shape.x, shape.y))
        return self.to_screen().mapRect(box)

    def _paint_shapes(self, painter: QPainter, shapes: list[Shape]) -> None:
        for shape in shapes:
            box, colour = self._box(shape), _colour(shape.role)
            outlined = shape.kind in ("ring", "text")
            painter.setPen(QPen(colour, 1.5) if outlined else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(Qt.GlobalColor.transparent) if outlined else colour)
            if shape.kind == "box":
                painter.drawRect(box)
            elif shape.kind == "image":
                png = QByteArray.fromBase64(shape.png.encode())
                painter.drawImage(box, QImage.fromData(png, "PNG"))  # type: ignore[arg-type]
            elif shape.kind == "text":
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
                painter.drawText(box, flags, shape.label)
            elif shape.kind == "arrow":
                middle = QTransform.fromTranslate(box.center().x(), box.center().y())
                placed = middle.rotate(shape.heading).scale(box.width(), -box.height())
                painter.drawPolygon(placed.map(QPolygonF([QPointF(*at) for at in _ARROW])))
            else:
                painter.drawEllipse(box)
            size = self.fontMetrics().size(0, shape.label)
            fits = size.width() < box.width() and size.height() < box.height()
            if shape.kind in ("box", "disc") and fits:
                painter.setPen(theme.colour(QPalette.ColorRole.Text))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, shape.label)

    def _paint_route(self, painter: QPainter) -> None:
        route = [self.to_screen().map(QPointF(*spot)) for spot in self._episode.route]
        painter.setPen(QPen(theme.faded(_colour("self"), 0.6), 1.5, Qt.PenStyle.DotLine))
        painter.drawPolyline(route[self._number :])
        painter.setPen(QPen(_colour("self"), 2))
        painter.drawPolyline(route[: self._number + 1])


def _colour(role: str) -> QColor:
    place, share = _ROLES[role]
    return theme.faded(theme.series(place), share)
