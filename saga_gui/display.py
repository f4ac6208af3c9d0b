"""Finding out whether a window can open. Qt aborts the process if it cannot, so it is not asked."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

# The system libraries that Qt needs, and their packages in Debian and Ubuntu.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
    "wayland": {
        "libwayland-client.so.0": "libwayland-client0",
        "libwayland-cursor.so.0": "libwayland-cursor0",
    },
}


def why_no_window() -> str | None:
    """Say plainly what keeps a window from opening, or None if nothing does."""
    spec = find_spec("PySide6")
    if spec is None or spec.origin is None:
        return "Qt is not installed. Install it with: pip install PySide6-Essentials"
    if sys.platform != "linux":
        return None
    platforms = _platforms()
    if not platforms:
        return "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set."
    reasons = []
    for platform in platforms:
        reason = _why_not_loaded(Path(spec.origin).parent, platform) or _why_no_server(platform)
        if reason is None:
            return None
        reasons.append(reason)
    return reasons[0]


def _platforms() -> list[str]:
    """Name the platform plugins that Qt will try, in order."""
    if asked := os.environ.get("QT_QPA_PLATFORM"):
        names = [each.partition(":")[0].lower() for each in asked.split(";") if each]
        return ["wayland" if name.startswith("wayland-") else name for name in names]
    variables = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    return [platform for platform, variable in variables.items() if os.environ.get(variable)]


def _load_error(library: str | Path) -> str | None:
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        return str(error)
    return None


def _why_not_loaded(pyside: Path, platform: str) -> str | None:
    folder = pyside / "Qt" / "plugins" / "platforms"
    own = folder / f"libq{platform}.so"
    # One plugin serves wayland, wayland-egl and the rest, and its file's name has varied.
    plugin = min(folder.glob("libqwayland*.so"), default=own) if platform == "wayland" else own
    if not plugin.parent.is_dir():
        return None  # a package manager's Qt, which brings its libraries with it
    if not plugin.exists():
        return f'Qt has no platform "{platform}". Unset QT_QPA_PLATFORM.'
    error = _load_error(plugin)
    if error is None:
        return None
    needed = _ALWAYS | _BY_PLATFORM.get(platform, {})
    missing = {name: package for name, package in needed.items() if _load_error(name)}
    if not missing:
        return f"Qt cannot load a system library: {error}"
    return (
        f"Qt needs system libraries that are missing: {', '.join(missing)}. On Debian or Ubuntu, "
        f"install them with: sudo apt install {' '.join(missing.values())}"
    )


def _why_no_server(platform: str) -> str | None:
    if platform == "wayland":
        name = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
        if not Path(os.environ.get("XDG_RUNTIME_DIR", ""), name).exists():
            return f'There is no display: WAYLAND_DISPLAY is "{name}", which does not exist.'
    if platform == "xcb":
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        # The connection stays open: a server that loses its last client resets, and refuses Qt.
        if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
            name = os.environ.get("DISPLAY", "")
            return f'There is no display: DISPLAY is "{name}", and no X server answers there.'
    return None
