"""Opening the window."""

import signal
from contextlib import ExitStack
from pathlib import Path

from saga_gui.models.project.folders import default_home
from saga_gui.models.work.worker import calm_collector
from saga_gui.models.workbench import Workbench


def open_window(path: Path | None = None) -> int:
    """Show the window, on a folder or a file if one is given, and give the exit code.

    A file that cannot be opened raises FileError before anything shows.
    """
    bench = Workbench(default_home())
    with ExitStack() as on_failure:
        on_failure.callback(bench.close)
        bench.opener.begin(path)
        on_failure.pop_all()

    # Imported late, so that a bad file is refused at once, and so that this module loads anywhere.
    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication

    from saga_gui.views.frame.style import use_theme
    from saga_gui.views.window import Window

    app = QApplication.instance() or QApplication(["saga"])
    where = QSettings.Format.IniFormat, QSettings.Scope.UserScope
    settings = QSettings(*where, "saga-workbench", "window")

    def take_theme() -> None:
        use_theme(str(settings.value("theme", "")))

    QApplication.setStyle("Fusion")
    take_theme()
    QApplication.styleHints().colorSchemeChanged.connect(take_theme)
    window = Window(bench, settings)
    window.show()
    calm_collector()
    QTimer.singleShot(0, bench.warm_up)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    try:
        return app.exec()
    finally:
        bench.close()
