"""The scores of the project's rule files: the editor's own, and in idle moments the others'."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine import SagaError, Score, load_plan
from saga.engine.analysis.episodes import play_cases
from saga.engine.api import facing
from saga_gui.models.changes import Change
from saga_gui.models.debug.subject import Subject
from saga_gui.models.project.folders import Stamp, stamp
from saga_gui.models.project.scores import Standing
from saga_gui.models.work import questions
from saga_gui.models.work.worker import Line

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

MOST_SCORED = 12  # files that are not open


class _Known(NamedTuple):
    score: Score | None
    world_revision: int
    stamp: Stamp | None = None  # of the file, if that and not the editor's text was scored


class FileScores:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._known: dict[Path, _Known] = {}
        bench.changed.connect(self._hear)

    def of(self, path: Path) -> Standing:
        known = self._known.get(path)
        if known is None or known.score is None:
            return Standing()
        standing = Standing.of(known.score)
        return standing if known.world_revision == self._bench.worlds.revision else standing.aged()

    def _hear(self, change: Change) -> None:
        bench, document = self._bench, self._bench.document
        if change & Change.CHECK and document.is_checked and not document.checked.plan:
            self._note(document.place, _Known(None, bench.worlds.revision))
        if change & (Change.ANSWER | Change.LIBRARY) and (live := bench.inspected.fresh_score()):
            self._note(document.place, _Known(live.score, bench.worlds.revision))
            self._score_another()

    def _note(self, path: Path, known: _Known) -> None:
        if self._known.get(path) != known:
            self._known[path] = known
            self._bench.changed.emit(Change.SCORES)

    def _score_another(self) -> None:
        """Only a file for the editor's world is played, since that is trusted and known to work."""
        bench, revision = self._bench, self._bench.worlds.revision
        if bench.queries.busy or bench.runner.busy or not bench.inspected.fresh_score():
            return
        for path in bench.project.listing.plans[:MOST_SCORED]:
            known, now = self._known.get(path), stamp(path)
            file = bench.documents.find(path)
            is_current = known and known.world_revision == revision and (file or known.stamp == now)
            if not (is_current or (file and (file.modified or file is bench.document))):
                take = partial(self._take, path, revision, now)
                bench.queries.request(
                    "Scoring files", take, scored, path, bench.inspected.written()
                )
                return

    def _take(self, path: Path, revision: int, then: Stamp, score: Score | None) -> None:
        self._note(path, _Known(score, revision, then))
        self._score_another()


def scored(path: Path, like: Subject, line: Line) -> Score | None:
    with suppress(SagaError):
        plan, world = load_plan(path, trust=lambda name: name == like.world_name)
        if world.name == like.world_name and plan.rules:
            world = facing(world, like.opponent)
            return play_cases(plan, world, questions.affordable(plan, world)).score
    return None
