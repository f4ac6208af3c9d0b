"""Whatever is plotted or drawn, and saving it."""

import io
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QToolTip, QWidget

from saga.engine import UsageError
from saga.engine.api import Row
from saga.engine.common.files import write_bytes
from saga.engine.common.spreadsheets import write_csv
from saga_gui.views import theme
from saga_gui.views.widgets import tooltip

KINDS = ["Picture (*.png)", "Drawing (*.svg)", "Table (*.csv)"]
SHARPNESS = 2  # pixels of a saved picture to each of the screen's


class Figure(QWidget):
    """The window gives each a menu to save it by. Its accessible name is its title."""

    def __init__(self) -> None:
        super().__init__()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def rows(self) -> Iterable[Row]:
        """Give what is drawn as a table, its heading first."""
        raise NotImplementedError

    def describe(self, at: QPointF) -> list[str]:
        """Give the lines of the tooltip for a point."""
        return []

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        lines = self.describe(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
        return True

    def save(self, path: Path) -> None:
        makers = {".png": self._png, ".svg": self._svg, ".csv": self._csv}
        if path.suffix.lower() not in makers:
            raise UsageError(f"{path.name} must end in .png, .svg or .csv.")
        write_bytes(path, makers[path.suffix.lower()]())

    def _png(self) -> bytes:
        image, buffer = QPixmap(self.size() * SHARPNESS), QBuffer()
        image.setDevicePixelRatio(SHARPNESS)
        image.fill(theme.colour(QPalette.ColorRole.Base))
        self.render(image)
        image.save(buffer, "PNG")
        return bytes(buffer.data().data())

    def _svg(self) -> bytes:
        drawing, buffer = QSvgGenerator(), QBuffer()
        drawing.setOutputDevice(buffer)
        drawing.setSize(self.size())
        drawing.setViewBox(self.rect())
        drawing.setResolution(self.logicalDpiX())
        drawing.setTitle(self.accessibleName())
        with QPainter(drawing) as painter:
            self.render(painter, QPoint())
        return bytes(buffer.data().data())

    def _csv(self) -> bytes:
        text = io.StringIO()
        write_csv(self.rows(), text)
        return text.getvalue().encode()
