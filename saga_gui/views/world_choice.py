"""Asking for a world that is not built in."""

from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

# The entries of the World list, and how the name of each such world starts.
OTHER_WORLDS = {"A Python file…": "", "A table…": "table:", "Gymnasium…": "gym:"}
_FILES = {"": "Python files (*.py)", "table:": "Tables (*.csv *.tsv *.txt);;All files (*)"}


def ask_for_world(parent: QWidget, entry: str) -> str | None:
    prefix = OTHER_WORLDS[entry]
    if prefix in _FILES:
        rest = QFileDialog.getOpenFileName(parent, "Choose a world", "", _FILES[prefix])[0]
    else:
        question = "The environment's id, or module:id for one of your own:"
        typed, accepted = QInputDialog.getText(parent, "Gymnasium", question, text="CartPole-v1")
        rest = typed.strip().removeprefix(prefix) * accepted
    return prefix + rest if rest else None
