"""`python -m saga_gui` is the `saga` command. `launch` opens the window without a console."""

import os
import sys
from pathlib import Path

from saga_gui.cli import main
from saga_gui.display import why_no_window


def launch() -> int | str:
    """Open the window, which shows any fault of the file itself, since nothing printed is seen."""
    if sys.stdout is None or sys.stderr is None:  # Windows gives such a program neither
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    if reason := why_no_window():
        return reason

    from saga_gui.app import open_window

    return open_window(Path(sys.argv[1]) if sys.argv[1:] else None)


if __name__ == "__main__":  # a spawned worker imports this module too
    sys.exit(main())
