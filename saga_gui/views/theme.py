"""Colours, fonts and icons, for whichever of light and dark the desktop is."""

from importlib.resources import files

from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPalette

# Okabe and Ito's palette, which stays distinct with each kind of colour blindness.
_SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_SERIES_IN_DARK = ("#56b4e9", "#e69f00", "#00b888", "#cc79a7", "#f0e442", "#d55e00", "#ffffff")

# Text needs more contrast than lines do. Each has a colour for light, and one for dark.
_INKS = {
    "keyword": ("#00569c", "#6cb8f0"),
    "label": ("#8a2b6b", "#e59cc6"),
    "name": ("#00674b", "#4fd1a5"),
    "value": ("#8f4a00", "#f0b557"),
    "number": ("#8f4a00", "#f0b557"),
    "string": ("#8f4a00", "#f0b557"),
    "annotation": ("#5b4ba8", "#b7aaf5"),
    "comment": ("#666c72", "#9da5ad"),
    "error": ("#c22f00", "#ff8f66"),
    "good": ("#00674b", "#4fd1a5"),
    "warning": ("#946800", "#f0d042"),
}
ALTERNATE = QPalette.ColorRole.AlternateBase


def colour(role: QPalette.ColorRole) -> QColor:
    return QGuiApplication.palette().color(role)


def is_dark() -> bool:
    return colour(QPalette.ColorRole.Base).lightness() < 128


def series(place: int | None) -> QColor:
    """Give a curve's colour. None is for one that should stay in the background."""
    if place is None:
        return faded(colour(QPalette.ColorRole.Text), 0.35)
    palette = _SERIES_IN_DARK if is_dark() else _SERIES
    return QColor(palette[place % len(palette)])


def ink(kind: str) -> QColor:
    return QColor(_INKS[kind][is_dark()])


def faded(strong: QColor, share: float) -> QColor:
    """Mix a colour into the background. The result is opaque, which draws faster."""
    base = colour(QPalette.ColorRole.Base)
    pairs = (strong.red(), base.red()), (strong.green(), base.green()), (strong.blue(), base.blue())
    red, green, blue = (round(one * share + other * (1 - share)) for one, other in pairs)
    return QColor(red, green, blue)


def line() -> QColor:
    """Give the colour of borders and grid lines."""
    return faded(colour(QPalette.ColorRole.Text), 0.16)


def scaled_font(times: float, bold: bool = False) -> QFont:
    font = QGuiApplication.font()
    font.setPointSizeF(font.pointSizeF() * times)
    font.setBold(bold)
    return font


def fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(max(font.pointSizeF(), QGuiApplication.font().pointSizeF()))
    return font


def icon(name: str) -> QIcon:
    return QIcon(str(files("saga.resources") / "icons" / f"{name}.svg"))
