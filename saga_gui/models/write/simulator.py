"""Checking a simulator, as `saga check` does."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from saga.engine import check_world
from saga.engine.api import worlds_named
from saga.engine.common.plurals import counted
from saga.engine.common.settings import Value
from saga_gui.models.project.listing import is_simulator
from saga_gui.models.work.questions import Failure
from saga_gui.models.work.worker import Line
from saga_gui.models.write.document import Document

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench


class SimulatorCheck:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench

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

    def _tell(self, result: tuple[str, list[Failure]]) -> None:
        report, failures = result
        for failure in failures:
            self._bench.faults.note(failure)
        self._bench.output.poll()  # what it printed comes first
        self._bench.output.add(report)


def checked(world: str, options: Mapping[str, Value], line: Line) -> tuple[str, list[Failure]]:
    lines, failures = list[str](), list[Failure]()
    for name in worlds_named(world):
        found = check_world(name, options)
        played = f"{counted(found.episodes, 'episode')} and {counted(found.moves, 'move')}"
        verdict = counted(len(found.errors), "error") if found.errors else "No errors"
        lines += [*found.errors, *found.warnings, *found.hints, f"{verdict}, in {played}."]
        for fault in found.faults:
            text = next((each for each in found.errors if f"of case {fault.case})" in each), "")
            failures.append(Failure(name, options, fault, text))
    return "".join(f"{line}\n" for line in lines), failures
