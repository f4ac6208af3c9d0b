"""The Help menu."""

from PySide6.QtWidgets import QWidget

from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.frame.file_menu import FileMenu
from saga_gui.views.frame.manual import Manual
from saga_gui.views.frame.palette import Palette


class HelpMenu:
    def __init__(
        self, window: QWidget, bench: Workbench, commands: Commands, files: FileMenu
    ) -> None:
        self.manual, self.palette = Manual(window), Palette(window, bench, commands, files)
        commands.add("Help", "&Manual", self.manual.begin, "F1")
        find = commands.add("Help", "&Find a command…", self.palette.begin, "Ctrl+Shift+P")
        find.setIcon(theme.icon("search"))
        find.setToolTip("Find a command or a file (Ctrl+Shift+P)")
