"""The score that stands beside each plan and run, and whether it is of today's world."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine import Run, SagaError, Score, make_world
from saga.engine.analysis.wording import score_text
from saga.engine.catalogue import WORLDS
from saga.engine.common.numbers import estimate_text, number_text
from saga.engine.common.settings import Value
from saga.engine.history.log import CHAMPION_PLAN
from saga_gui.models.changes import Change
from saga_gui.models.project.listing import StoredRun
from saga_gui.models.wording import best_result
from saga_gui.models.work import questions
from saga_gui.models.work.worker import Line

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

OLD = "This is its score in an older version of the world."
Interval = tuple[float, float] | None
_Named = tuple[str, Mapping[str, Value]]


class Standing(NamedTuple):
    """A mean payoff as far as it is known. `text` says all that is."""

    mean: float | None = None
    interval: Interval = None
    text: str = ""
    is_old: bool = False

    @classmethod
    def of(cls, score: Score, remark: str = "") -> "Standing":
        return cls(score.mean_payoff, score.payoff_interval, score_text(score) + remark)

    @property
    def figure(self) -> str:
        return "" if self.mean is None else number_text(self.mean, self.interval)

    @property
    def brief(self) -> str:
        if self.mean is None:
            return ""
        return (
            f"scores {estimate_text(self.mean, self.interval)}"
            + ", in an older world" * self.is_old
        )

    def aged(self) -> "Standing":
        return self._replace(is_old=self.mean is not None, text=f"{self.text}. {OLD}".lstrip(". "))


class Scores:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._of_files: dict[Path, tuple[Standing, int]] = {}  # with the worlds' revision
        self._versions: dict[str, str] = {}  # today's, of the worlds that are files
        self._renewed: dict[tuple[Path, str, int], tuple[str, questions.Renewal]] = {}
        bench.changed.connect(self._hear)

    def of_subject(self) -> Standing:
        browser, run = self._bench.browser, self._bench.browser.run
        if run is None or self._bench.inspected.is_editor:
            return self.of_editor()
        champion = browser.champion
        is_latest = champion is None or champion.episode == run.champions[-1].episode
        return (
            self.of_run(run)
            if browser.selection.plan == CHAMPION_PLAN and is_latest
            else Standing()
        )

    def of_editor(self) -> Standing:
        answer = self._bench.inspected.live_score()
        is_own = answer and answer.value and answer.arguments[0].title == self._bench.document.name
        return Standing.of(answer.value.score) if answer and answer.value and is_own else Standing()

    def of_file(self, path: Path) -> Standing:
        standing, revision = self._of_files.get(path, (Standing(), 0))
        return standing if revision == self._bench.worlds.revision else standing.aged()

    def of_run(self, run: Run) -> Standing:
        if renewal := self.renewal(run):
            return Standing.of(renewal.best, ", in today's world")
        standing = Standing()
        if run.score:
            standing = Standing.of(run.score)._replace(
                text=best_result(run, run.champions[-1])
                if len(run.champions)
                else score_text(run.score)
            )
        elif len(run.champions) and (trial := run.champions[-1]).cases:
            standing = Standing(float(trial.payoff / trial.cases), None, best_result(run, trial))
        return standing.aged() if self.is_old(run) else standing

    def of_stored(self, stored: StoredRun) -> Standing:
        summary, run = stored.summary, self._bench.browser.run
        if run and run.path == stored.path and len(run.sides) == 1:
            return self.of_run(run)
        if summary is None or summary.mean_payoff is None:
            return Standing()
        version = self._versions.get(stored.world, summary.world_version)
        for (path, _, episodes), (then, renewal) in self._renewed.items():
            if (path, episodes, then) == (stored.path, summary.episodes, version):
                return Standing.of(renewal.best, ", in today's world")
        mean, ends = summary.mean_payoff, summary.payoff_interval
        interval = (ends[0], ends[1]) if ends else None
        standing = Standing(mean, interval, f"mean payoff {estimate_text(mean, interval)}")
        return standing if version == summary.world_version else standing.aged()

    def is_old(self, run: Run) -> bool:
        """Say whether the run's world has been edited since."""
        then = run.setup.world_version
        return self._versions.get(run.setup.world, then) != then

    def renewal(self, run: Run) -> questions.Renewal | None:
        version, renewal = self._renewed.get((run.path, run.side, run.status.episodes), ("", None))
        return renewal if self.is_old(run) and version == self._versions[run.setup.world] else None

    def renew(self) -> None:
        """Score the open run's best plan, and its seed, in the world as it now is."""
        bench, run = self._bench, self._bench.require_run()
        bench.trust.require(run.setup.world)
        key, version = (
            (run.path, run.side, run.status.episodes),
            self._versions.get(run.setup.world, ""),
        )

        def take(renewal: questions.Renewal) -> None:
            self._renewed[key] = version, renewal
            bench.changed.emit(Change.SCORES)

        bench.queries.request("Scoring the run", take, questions.renewed, run.path, run.side)

    def _hear(self, change: Change) -> None:
        bench = self._bench
        if change & Change.ANSWER and (live := bench.inspected.fresh_score()):
            known = Standing.of(live.score), bench.worlds.revision
            if self._of_files.get(bench.document.place) != known:
                self._of_files[bench.document.place] = known
                bench.changed.emit(Change.SCORES)
        if change & (Change.LIBRARY | Change.RUN | Change.WORLD | Change.TRUST | Change.ANSWER):
            self._ask_versions()

    def _ask_versions(self) -> None:
        bench, run = self._bench, self._bench.browser.run
        stored = [(each.world, each.options) for each in bench.project.listing.runs]
        stored += [(run.setup.world, run.setup.options)] if run else []
        worlds = {name: options for name, options in stored if name and name not in WORLDS}
        asked = [(name, worlds[name]) for name in sorted(worlds) if bench.trust.permits(name)]
        if not asked:
            return
        answer = bench.checker.ask("Loading worlds", versions_of, asked, bench.worlds.revision)
        if answer.value and not answer.pending:
            for name, (_, files) in answer.value.items():
                bench.worlds.add(name, files)
            if (versions := {name: v for name, (v, _) in answer.value.items()}) != self._versions:
                self._versions = versions
                bench.changed.emit(Change.SCORES)


def versions_of(
    worlds: Sequence[_Named], revision: int, line: Line
) -> dict[str, tuple[str, list[Path]]]:
    """Give each world's version and files. One that no longer loads has changed too."""
    found: dict[str, tuple[str, list[Path]]] = {name: ("", []) for name, _ in worlds}
    for name, options in worlds:
        with suppress(SagaError):
            world = make_world(name, options)
            found[name] = world.version, list(world.files())
    return found
