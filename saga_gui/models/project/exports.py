"""Writing out the inspected plan."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine import Plan, UsageError, export_from, predict
from saga.engine.api import World
from saga.engine.common.plurals import counted
from saga_gui.models.debug.subject import Subject
from saga_gui.models.naming import style_of
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.worker import Line

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

WRITING = "Exporting", "Labelling"  # how the topics of jobs that write a file begin


class Outgoing(NamedTuple):
    """A plan to export. Its world is played, to count firings, only if that is trusted."""

    title: str
    stem: str  # of its file's name
    source: Plan | Path
    world: Subject | World | None
    style: str | None = None  # its spelling, if not each rule's own


class Exports:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench

    def outgoing(self, part: Plan | None = None) -> Outgoing:
        bench, inspected = self._bench, self._bench.inspected
        if inspected.is_editor:
            written = inspected.written()
            stem = bench.document.place.stem
            return Outgoing(written.title, stem, part or written.plan, written)
        run, plan = bench.require_run(), part or bench.require_shown().plan
        own = Outgoing(inspected.title, run.path.stem, plan, run.described_world, style_of(run))
        if inspected.run_is_permitted and not bench.scores.is_old(run):
            return own._replace(world=inspected.learned())
        if plan == run.best_plan() and len(run.sides) == 1:  # the run has noted its firings
            return own._replace(source=run.path, world=None)
        return own._replace(world=inspected.learned()) if inspected.run_is_permitted else own

    def preview(self, outgoing: Outgoing, format: str) -> Answer[str]:
        return self._bench.queries.ask("Wording the plan", exported, outgoing, format, None)

    def write(self, outgoing: Outgoing, format: str, path: Path) -> None:
        bench = self._bench
        if bench.documents.find(path):
            raise UsageError(f"{path.name} is open in the editor. Export to another name.")

        def done(_: object) -> None:
            bench.project.refresh()
            bench.said.emit(f"Exported {outgoing.title} to {path}.")

        bench.queries.request(f"Exporting to {path}", done, exported, outgoing, format, path)

    def label_table(self, table: Path, out: Path) -> None:
        """Write a table with the answers of the inspected plan as a last column."""
        bench, plan = self._bench, self._bench.inspected.subject().plan
        bench.queries.request(f"Labelling into {out}", bench.said.emit, labelled, plan, table, out)


def exported(outgoing: Outgoing, format: str, out: Path | None, line: Line) -> str:
    world = outgoing.world.world() if isinstance(outgoing.world, Subject) else outgoing.world
    return export_from(
        outgoing.source,
        format,
        style=outgoing.style,
        out=out,
        world=world,
        on_compile=line.compiling,
    )


def labelled(plan: Plan, table: Path, out: Path, line: Line) -> str:
    """Label a table's rows into a new file, and give the news."""
    prediction = predict(plan, table, out=out, on_compile=line.compiling)
    news = f"Labelled {counted(len(prediction.labels), 'row')} in {out}. {prediction.warning}"
    return news.strip()
