"""Matters that wait for the user's decision, without stopping their work."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from saga_gui.models.changes import Change, Signal

Matter = Literal["consent", "draft", "file"]


class Notice(NamedTuple):
    text: str
    choices: Mapping[str, Callable[[], object]]  # by the words on each button


class Notices:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.open: dict[Matter, Notice] = {}

    def post(self, matter: Matter, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        self.open[matter] = Notice(text, choices)
        self._changed.emit(Change.NOTICE)

    def withdraw(self, matter: Matter) -> None:
        if self.open.pop(matter, None):
            self._changed.emit(Change.NOTICE)
