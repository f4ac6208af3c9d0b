"""From the words of a world's fault to its line of Python, and to the move that caused it."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine.api import WorldError
from saga_gui.models.changes import Change
from saga_gui.models.work.questions import Failure

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

_PLACE = re.compile(
    r'File "(?P<traced>[^"<>\n]+)", line (?P<at>\d{1,9})'
    r"|(?:^|(?<=: error: ))(?P<named>[^\n]{1,300}?\.(?:py|rules)):(?P<line>\d{1,9})",
    re.MULTILINE,
)
_MOMENT = re.compile(r"(?:on move (?P<move>\d{1,9})|at the start) of case (?P<case>\d{1,18})")


class Link(NamedTuple):
    start: int  # in the text
    end: int
    title: str
    follow: Callable[[], object]


class Faults:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._known: dict[tuple[int, int], Failure] = {}  # by case and move
        bench.runner.erred.connect(self._note_error)
        bench.changed.connect(self._hear)

    def note(self, failure: Failure) -> None:
        """Remember a fault that no plan's own episode would show again."""
        self._known[failure.fault.case, max(failure.fault.move - 1, 0)] = failure

    def _hear(self, change: Change) -> None:
        if change & (Change.WORLD | Change.PROJECT):
            self._known.clear()

    def _note_error(self, error: Exception) -> None:
        run = self._bench.browser.run
        if isinstance(error, WorldError) and error.fault:
            where = (run.setup.world, run.setup.options) if run else self._bench.document.world()
            self.note(Failure(*where, error.fault, str(error)))

    def links_in(self, text: str) -> list[Link]:
        return sorted([*self._places(text), *self._moments(text)], key=lambda link: link.start)

    def ways_to(self, message: str) -> dict[str, Callable[[], object]]:
        """Give the buttons for a message."""
        return {link.title: link.follow for link in self.links_in(message)[:2]}

    def _places(self, text: str) -> Iterator[Link]:
        for found in _PLACE.finditer(text):
            path = self._bench.project.folder / (found["traced"] or found["named"])
            line = int(found["at"] or found["line"])
            if path.suffix in (".py", ".rules") and os.path.isfile(path):  # noqa: PTH113
                yield Link(
                    *found.span(), f"Go to {path.name}:{line}", partial(self._open, path, line)
                )

    def _moments(self, text: str) -> Iterator[Link]:
        for found in _MOMENT.finditer(text):
            show = partial(self._replay, int(found["case"]), max(int(found["move"] or 1) - 1, 0))
            yield Link(*found.span(), "Replay that move", show)

    def _open(self, path: Path, line: int) -> None:
        self._bench.reveal(self._bench.documents.load(path), line)

    def _replay(self, case: int, move: int) -> None:
        bench = self._bench
        bench.show("Timeline")
        source = "editor" if bench.inspected.is_editor else "plan"
        if failure := self._known.get((case, move)):
            bench.browser.select(move=move)
        else:
            bench.browser.select(source=source, case=case, move=move)
        bench.replayer.show_fault(failure)
