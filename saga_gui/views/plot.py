"""The one Qt adapter for every models.charts.Chart."""

import math
from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from saga.engine.api import Array, Row
from saga_gui.models.charts import Chart, Curve, Marks, outline
from saga_gui.models.evolve.browser import Browser
from saga_gui.views import theme
from saga_gui.views.figure import Figure
from saga_gui.views.widgets import column, row

EVENTFUL_MARGIN = 1.5  # times the part of a run in which things happened
_PART = " &nbsp; <i>Double-click for the whole run.</i>"
REACH = 6  # how many pixels from a curve or a mark a click may be
# For each effect: pyqtgraph's symbol, the same as a character, its colour and its size.
_SYMBOLS = {
    "birth": ("t1", "▲", 2, 11),
    "change": ("o", "●", None, 6),
    "repair": ("d", "◆", 1, 10),
    "deletion": ("x", "✖", 6, 10),
}


class _Axis(pg.AxisItem):  # type: ignore[misc]
    is_whole = False

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        places = 0 if self.is_whole else max(math.ceil(-math.log10(spacing)), 0)
        return ["" if self.is_whole and v % 1 else f"{v + 0.0:,.{places}f}" for v in values]


class Plot(Figure):
    """Curves over episodes. A click picks a mark's event, or else a curve, or else an episode."""

    curve_picked = Signal(int)
    point_picked = Signal(int)

    def __init__(self, browser: Browser, *controls: QWidget) -> None:
        super().__init__()
        self._browser, self._run = browser, browser.run
        self.chart: Chart | None = None
        self._caption = ""
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.canvas = pg.PlotWidget(
            axisItems={side: _Axis(side, maxTickLength=3) for side in ("bottom", "left")},
            enableMenu=False,
        )
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # ours serves
        self.canvas.setMinimumSize(120, 70)
        self.canvas.setAccessibleName("Plot")
        self.legend.setMinimumWidth(1)
        self.canvas.setToolTip(
            "Click to select. Scroll to zoom, drag to pan, double-click for all."
        )
        self.box = self.canvas.getViewBox()
        self.box.setMouseEnabled(x=True, y=False)
        self._zoomed = self._shows_all = False
        self.box.sigRangeChangedManually.connect(self._note_zoom)
        self.canvas.hideButtons()
        # pyqtgraph makes this menu though it is off, and with no parent it would outlive us.
        self.canvas.getPlotItem().ctrlMenu.setParent(self, Qt.WindowType.Popup)
        self.canvas.showGrid(y=True, alpha=0.25)
        self.canvas.getAxis("left").setStyle(maxTickLevel=1)
        self._drawn: list[Any] = []
        self._thinned = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._thinned.setZValue(-10)
        self._cursor = pg.InfiniteLine()
        for item in (self._thinned, self._cursor):
            self.box.addItem(item, ignoreBounds=True)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.setLayout(column(row(self.legend, *controls, grow=0), self.canvas, grow=1))

    def show_chart(self, chart: Chart, caption: str = "") -> None:
        if self._run is not self._browser.run:
            self._run, self._zoomed, self._shows_all = self._browser.run, False, False
        self.chart = chart
        self.setAccessibleName(chart.y_label)
        self._draw_frame(chart)
        self._caption = caption
        self._draw_data()
        self.show_episode()

    def show_episode(self) -> None:
        self._cursor.setVisible(self._browser.selection.episode is not None)
        self._cursor.setValue(self._browser.episode)

    def show_all(self) -> None:
        self._zoomed, self._shows_all = False, True
        self._draw_data()

    def rows(self) -> Iterable[Row]:
        return self.chart.rows() if self.chart else ()

    def _pick_time(self, episode: float) -> None:
        self._browser.select_episode(episode)

    def _draw_frame(self, chart: Chart) -> None:
        text = theme.ink("comment")
        self.canvas.getAxis("bottom").is_whole = chart.x_range is None or chart.x_label == "Rules"
        self.canvas.getAxis("left").is_whole = chart.y_label.startswith("Rules")
        self.canvas.setBackground(theme.colour(QPalette.ColorRole.Base))
        for side, title in (("left", chart.y_label), ("bottom", chart.x_label)):
            axis = self.canvas.getAxis(side)
            if (axis.labelText, axis.textPen().color()) != (title, text):
                axis.enableAutoSIPrefix(False)
                axis.setPen(theme.faded(text, 0.3))
                axis.setTextPen(text)
                axis.setLabel(title, color=text.name())
        self._cursor.setPen(pg.mkPen(text, style=Qt.PenStyle.DashLine))
        self._thinned.setBrush(QColor(128, 128, 128, 28))
        self._thinned.setVisible(chart.thinned_after is not None)
        self._thinned.setRegion((chart.thinned_after or 0, chart.last_episode))

    def _draw_data(self) -> None:
        if self.chart is None:
            return
        self._fit(self.chart)
        for item in self._drawn:
            self.box.removeItem(item)
        span = self.box.viewRange()[0]
        is_part = self.chart.x_range is None and span[1] < self.chart.last_episode
        is_part |= bool(self.chart.eventful_from) and not self._shows_all
        self.legend.setText(_legend(self.chart, self._caption) + _PART * is_part)
        self._drawn = [_band_item(curve, *curve.band) for curve in self.chart.curves if curve.band]
        self._drawn += [_curve_item(curve, span) for curve in self.chart.curves]
        self._drawn += [_dots_item(curve) for curve in self.chart.curves if curve.dotted]
        self._drawn += map(_marks_item, self.chart.marks)
        for item in self._drawn:
            self.box.addItem(item)

    def _fit(self, chart: Chart) -> None:
        after = -math.inf if self._shows_all else chart.eventful_from or -math.inf
        lines = (y[c.x > after] for c in chart.curves for y in (c.y, *(c.band or ())))
        heights = np.concatenate([[], *lines, *(marks.y for marks in chart.marks)])
        heights = heights[np.isfinite(heights)]
        low, high = chart.y_range or ((heights.min(), heights.max()) if len(heights) else (0, 1))
        self.box.setYRange(*((low, high) if high > low else (low - 1, low + 1)), padding=0.1)
        if not self._zoomed:
            quiet_from = chart.eventful_until if not self._shows_all else None
            end = min(chart.last_episode, EVENTFUL_MARGIN * (quiet_from or chart.last_episode))
            self.box.setXRange(*chart.x_range or (0, max(end, 1)), padding=0.03)

    def _note_zoom(self) -> None:
        self._zoomed = True
        self._draw_data()

    def _click(self, click: Any) -> None:
        if self.chart is None or click.button() != Qt.MouseButton.LeftButton:
            return
        if click.double():
            self.show_all()
            return
        at = self.box.mapSceneToView(click.scenePos())
        for marks in reversed(self.chart.marks):
            gaps = self._gaps(marks.x, marks.y, at)
            if gaps.min(initial=np.inf) <= REACH:
                self._browser.select_event(int(marks.events[gaps.argmin()]))
                return
        for curve in self.chart.curves:
            if (
                curve.dotted
                and (gaps := self._gaps(curve.x, curve.y, at)).min(initial=np.inf) <= 4 * REACH
            ):
                self.point_picked.emit(int(gaps.argmin()))
                return
        self._pick_time(at.x())
        near = [(self._gap_to(c, at), c.key) for c in self.chart.curves if c.key is not None]
        if near and min(near)[0] <= REACH:
            self.curve_picked.emit(min(near)[1])

    def _gaps(self, x: Array, y: Array, at: QPointF) -> Array:
        wide, high = self.box.viewPixelSize()
        return np.asarray(
            np.nan_to_num(np.hypot((x - at.x()) / wide, (y - at.y()) / high), nan=1e9)
        )

    def _gap_to(self, curve: Curve, at: QPointF) -> float:
        if not len(curve.x):
            return np.inf
        between = np.interp(at.x(), curve.x, curve.y, left=np.nan, right=np.nan)
        return float(self._gaps(np.append(curve.x, at.x()), np.append(curve.y, between), at).min())


class FreePlot(Plot):
    """Curves that are not the open run's, so that the selected episode has no place in them."""

    def show_episode(self) -> None:
        self._cursor.hide()

    def _pick_time(self, episode: float) -> None:
        pass


def _band_item(curve: Curve, low: Array, high: Array) -> Any:
    colour = theme.series(curve.colour)
    colour.setAlphaF(0.18)  # bands overlap
    return pg.FillBetweenItem(*(pg.PlotCurveItem(curve.x, y) for y in (low, high)), brush=colour)


def _curve_item(curve: Curve, span: list[float]) -> Any:
    """Draw as much detail of a span of episodes as the screen can show."""
    first, last = np.searchsorted(curve.x, span)
    seen = slice(max(first - 1, 0), last + 1)
    x, y = outline(curve.x[seen], curve.y[seen])
    known = np.pad(np.isfinite(y), 1)
    copies = 1 + (known[1:-1] & ~known[:-2] & ~known[2:])  # a lone point becomes a short dash
    x, y = np.repeat(x.astype(float), copies), np.repeat(y, copies)
    x[np.cumsum(copies)[copies > 1] - 1] += (span[1] - span[0]) / 300
    colour = theme.faded(theme.series(curve.colour), 0.45 if curve.faint else 1)
    style = Qt.PenStyle.DashLine if curve.dashed else Qt.PenStyle.SolidLine
    pen = pg.mkPen(colour, width=1 if curve.faint or curve.colour is None else 2, style=style)
    item = pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
    item.setSegmentedLineMode("on")  # Qt takes far longer to stroke one long, thick path
    return item


def _dots_item(curve: Curve) -> Any:
    rim = pg.mkPen(theme.colour(QPalette.ColorRole.Base))
    return pg.ScatterPlotItem(curve.x, curve.y, size=11, brush=theme.series(curve.colour), pen=rim)


def _marks_item(marks: Marks) -> Any:
    symbol, _, colour, size = _SYMBOLS[marks.effect]
    rim = pg.mkPen(theme.colour(QPalette.ColorRole.Base))
    brush = theme.series(colour)
    return pg.ScatterPlotItem(marks.x, marks.y, symbol=symbol, size=size, brush=brush, pen=rim)


def _legend(chart: Chart, caption: str) -> str:
    def entry(sign: str, colour: int | None, name: str) -> str:
        words = escape(name).replace(" ", "&nbsp;")
        return f"<b style='color: {theme.series(colour).name()}'>{sign}</b>&nbsp;{words}"

    entries = [escape(caption)] if caption else []
    entries += [entry("╍" if c.dashed else "━", c.colour, c.name) for c in chart.curves if c.name]
    entries += [
        entry(*_SYMBOLS[marks.effect][1:3], marks.effect) for marks in chart.marks if len(marks.x)
    ]
    if chart.thinned_after is not None:
        entries.append(entry("░", None, "thinned"))
    return " &nbsp; ".join(entries)
