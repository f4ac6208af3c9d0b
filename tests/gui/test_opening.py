"""Opening the window, and files that must not open."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from saga.engine import FileError
from saga_gui import display
from saga_gui.app import open_window

linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")


def bad_files(run):
    whole = run.read_bytes()
    return {
        "cut.saga": whole[: len(whole) // 2],
        "foreign.saga": b"hello",
        "newer.saga": whole[:60] + (99).to_bytes(4) + whole[64:],
        "binary.rules": b"\xff\xfe\x00",
    }


def test_a_bad_file_is_refused_by_name_and_left_untouched(user, stored_run, tmp_path):
    text = user.start(stored_run).editor.text()
    for name, content in bad_files(stored_run).items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(FileError, match=name):
            open_window(tmp_path / name)
        user.will_name(tmp_path / name)
        user.shortcut("Ctrl+O")
        assert name in user.complaint
        assert (tmp_path / name).read_bytes() == content
        assert (user.run.path, user.editor.text()) == (stored_run, text)


SHOW_AND_CLOSE = """
import sys
import saga_gui.app, saga_gui.display
assert "PySide6.QtCore" not in sys.modules
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
app = QApplication([])
QTimer.singleShot(200, app.closeAllWindows)
print(saga_gui.app.open_window(), "numba" in sys.modules)
"""


def test_the_window_opens_without_numba_and_closes_cleanly(tmp_path):
    command = [sys.executable, "-c", SHOW_AND_CLOSE, tmp_path]
    how = {"env": os.environ | {"XDG_DATA_HOME": str(tmp_path)}, "text": True, "timeout": 120}
    ended = subprocess.run(command, capture_output=True, check=True, **how)
    assert ended.stdout == "0 False\n"
    assert (tmp_path / "saga-workbench" / "window.ini").exists()
    assert "Traceback" not in ended.stderr


@pytest.fixture
def bare(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    return monkeypatch


@linux
def test_no_display_is_explained(bare):
    assert "There is no display" in display.why_no_window()
    bare.setenv("QT_QPA_PLATFORM", "nonesuch")
    assert 'no platform "nonesuch"' in display.why_no_window()
    for name in "wayland", "wayland-egl", "Wayland-brcm:option":
        bare.setenv("QT_QPA_PLATFORM", name)
        assert "no platform" not in display.why_no_window()
    bare.setenv("QT_QPA_PLATFORM", "nonesuch;offscreen")
    assert display.why_no_window() is None


@linux
def test_a_display_that_is_not_there_is_explained(bare, tmp_path):
    bare.setattr(display, "_load_error", lambda library: None)
    bare.setenv("WAYLAND_DISPLAY", str(tmp_path / "none"))
    assert "does not exist" in display.why_no_window()
    bare.delenv("WAYLAND_DISPLAY")
    bare.setenv("DISPLAY", "not a display")
    assert "no X server answers" in display.why_no_window()


@linux
def test_a_missing_library_is_named_with_its_package(bare):
    def load_error(library):
        return "missing" if str(library).endswith(("libqxcb.so", "libxcb-cursor.so.0")) else None

    bare.setattr(display, "_load_error", load_error)
    bare.setenv("DISPLAY", "not a display")
    assert display.why_no_window().endswith("sudo apt install libxcb-cursor0")


@pytest.mark.filterwarnings("ignore:Function. .QDrag")  # Qt 6.12 would rather have a QPointF
def test_a_file_dropped_on_the_editor_is_opened_and_a_table_becomes_the_world(user):
    def drop(name, text):
        (path := user.folder / name).write_text(text)
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
        at = user.editor.mapTo(user.window, user.editor.rect().center())
        for event in QDragEnterEvent(at, *how), QDragMoveEvent(at, *how), QDropEvent(at, *how):
            QApplication.sendEvent(user.window.windowHandle(), event)
        user.settle()

    user.start()
    drop("dropped.rules", "world cp1\n")
    assert (user.bench.document.name, user.editor.text()) == ("dropped.rules", "world cp1\n")
    drop("data.csv", "size,kind\n1,small\n")
    assert user.editor.text().startswith("world table:data.csv\n")
