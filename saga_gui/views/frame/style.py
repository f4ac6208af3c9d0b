"""The window's look: a light and a dark palette, and flat tabs, tables and bars."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from saga_gui.views import theme

THEMES = "As the desktop", "Light", "Dark"
_Role = QPalette.ColorRole
_COLOURS = {  # for light, and for dark
    _Role.Window: ("#f2f4f7", "#23272f"),
    _Role.Base: ("#ffffff", "#181b21"),
    _Role.AlternateBase: ("#f7f8fa", "#1e2229"),
    _Role.Button: ("#fbfcfd", "#30353f"),
    _Role.ToolTipBase: ("#ffffff", "#30353f"),
    _Role.PlaceholderText: ("#5f6b7c", "#9aa4b2"),
    _Role.Highlight: ("#0b6bb0", "#2a72ad"),
    _Role.Accent: ("#0b6bb0", "#56b4e9"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#00569c", "#6cb8f0"),
} | dict.fromkeys(
    (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText), ("#1b2330", "#e4e7ec")
)
_SHEET = """
QToolBar {{ border: 0; border-bottom: 1px solid {line}; padding: 3px 6px; spacing: 4px }}
QSplitter::handle {{ background: {line} }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {line} }}
QTabBar {{ qproperty-drawBase: 0 }}
QTabBar::tab {{
    padding: 5px 9px; border: 0; border-bottom: 2px solid transparent; color: {quiet};
    background: transparent
}}
QTabBar::tab:hover {{ color: {text} }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent} }}
QTabBar::tab:selected:focus {{ background: {tint} }}
QTabBar#workspaces::tab {{ padding: 6px 13px; font-weight: bold }}
QTableView, QPlainTextEdit, QTreeWidget, QListWidget {{ border: 0 }}
QHeaderView {{ background: {base} }}
QTreeWidget#project, QListWidget#bare {{ background: {window} }}
QHeaderView::section {{
    background: {base}; color: {quiet}; border: 0; border-bottom: 1px solid {line}; padding: 3px 6px
}}
QPushButton#primary, QToolButton#primary {{
    background: {strong}; color: white; border: 1px solid {strong}; border-radius: 4px;
    padding: 3px 10px; font-weight: bold
}}
QPushButton#primary:hover, QToolButton#primary:hover {{ background: {hover} }}
QPushButton#primary:focus, QToolButton#primary:focus {{ border-color: {text} }}
QPushButton#primary:disabled, QToolButton#primary:disabled {{
    background: {line}; border-color: {line}; color: {quiet}
}}
TableView::item {{ padding: 0 3px; border: 0 }}
TableView::item:selected {{ background: {strong}; color: white }}
QLineEdit {{ border: 1px solid {edge}; border-radius: 3px; padding: 2px; background: {base} }}
QLineEdit:focus {{ border-color: {accent} }}
QComboBox QLineEdit, QAbstractSpinBox QLineEdit {{ border: 0; padding: 0 }}
QCheckBox::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {edge}; border-radius: 2px; background: {base}
}}
QCheckBox::indicator:unchecked:focus {{ border-color: {accent} }}
QDialog#palette {{ border: 1px solid {accent} }}
QStatusBar {{ border-top: 1px solid {line} }}
QStatusBar::item {{ border: 0 }}
"""


def use_theme(name: str) -> None:
    """Give the whole program one of the THEMES."""
    desktop = QApplication.styleHints().colorScheme()
    dark = name == "Dark" or (name != "Light" and desktop == Qt.ColorScheme.Dark)
    palette = QPalette(QColor(_COLOURS[_Role.Button][dark]), QColor(_COLOURS[_Role.Window][dark]))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in _Role.Text, _Role.WindowText, _Role.ButtonText:
        palette.setColor(
            QPalette.ColorGroup.Disabled, role, QColor("#6b7380" if dark else "#a0a8b4")
        )
    QApplication.setPalette(palette)


def style_sheet() -> str:
    """Word the look in the colours of the present palette."""
    strong = theme.colour(_Role.Highlight)
    colours = {
        "line": theme.line(),
        "edge": theme.series(None),
        "text": theme.colour(_Role.Text),
        "quiet": theme.ink("comment"),
        "base": theme.colour(_Role.Base),
        "window": theme.colour(_Role.Window),
        "accent": theme.series(0),
        "tint": theme.faded(theme.series(0), 0.15),
        "strong": strong,
        "hover": strong.lighter(115),
    }
    return _SHEET.format_map({key: colour.name() for key, colour in colours.items()})
