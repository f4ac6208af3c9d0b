"""Checking a simulator, as `saga check` does."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from saga.engine import check_world
from saga.engine.api import worlds_named
from saga.engine.common.plurals import counted
from saga.engine.common.settings import Value
from saga_gui.models.changes import Change
from saga_gui.models.project.listing import is_simulator
from saga_gui.models.work.questions import Failure
from saga_gui.models.work.worker import Line
from saga_gui.models.write.document import Document

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

Report = tuple[str, list[str], list[Failure]]  # all its words, and its errors


class SimulatorCheck:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self.errors: list[str] = []  # of the last check, until the world is edited
        bench.changed.connect(self._hear)

    def check(self) -> None:
        """Check the simulator in front, once saved, or else the world of the editor's plan."""
        bench, front, options = self._bench, self._bench.documents.front, dict[str, Value]()
        code = front if front and not isinstance(front, Document) else None
        if code and code.modified and code.theirs is None and bench.workspace == "Write":
            bench.save(code, code.place)
        if code and is_simulator(code.place):
            world = str(code.place)
        else:
            world, stated = bench.require_plan().world()
            options |= stated
        bench.trust.require(world)
        bench.output.clear()
        bench.output.add("Checking the world…\n")
        bench.show("Output")
        bench.queries.request("Checking the world", self._tell, checked, world, options)

    def _tell(self, result: Report) -> None:
        report, self.errors, failures = result
        for failure in failures:
            self._bench.faults.note(failure)
        self._bench.output.poll()  # what it printed comes first
        self._bench.output.add(report)
        self._bench.changed.emit(Change.ANSWER)

    def _hear(self, change: Change) -> None:
        if change & (Change.WORLD | Change.PROJECT) and self.errors:
            self.errors = []
            self._bench.output.add("The world has been edited since. F4 checks it again.\n")
            self._bench.changed.emit(Change.ANSWER)


def checked(world: str, options: Mapping[str, Value], line: Line) -> Report:
    lines, errors, failures = list[str](), list[str](), list[Failure]()
    for name in worlds_named(world):
        found = check_world(name, options)
        played = f"{counted(found.episodes, 'episode')} and {counted(found.moves, 'move')}"
        verdict = counted(len(found.errors), "error") if found.errors else "No errors"
        lines += [*found.errors, *found.warnings, *found.hints, f"{verdict}, in {played}."]
        errors += found.errors
        for fault in found.faults:
            text = next((each for each in found.errors if f"of case {fault.case})" in each), "")
            failures.append(Failure(name, options, fault, text))
    return "".join(f"{line}\n" for line in lines), errors, failures
