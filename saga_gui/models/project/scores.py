"""The score that stands beside each plan and run, and whether it is of today's world."""

import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine import Run, SagaError, Score, make_world
from saga.engine.analysis.story import is_still_the_seed
from saga.engine.api import CHAMPION_PLAN, Setup, parts, world_has_changed
from saga.engine.common.numbers import estimate_text, number_text
from saga.engine.common.settings import Value
from saga.engine.common.sides import A
from saga_gui.models.changes import Change
from saga_gui.models.project.listing import StoredRun
from saga_gui.models.wording import best_result, score_text
from saga_gui.models.work import questions
from saga_gui.models.work.worker import Line

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

SURER = 0.7  # of the width of a run's own interval, below which ours takes its place
OLD = "This is its score in an older version of the world."
Interval = tuple[float, float] | None
_Named = tuple[str, Mapping[str, Value]]


class _Scored(NamedTuple):
    path: Path
    side: str
    episodes: int
    revision: int  # of the worlds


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
        self._versions: dict[str, str] = {}  # today's, of the worlds that are files
        self._renewed: dict[_Scored, questions.Renewal] = {}
        self._gains: dict[tuple[Path, str, int], questions.Renewal] = {}  # in runs' own worlds
        self._setups: dict[Path, Setup] = {}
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

    def of_run(self, run: Run) -> Standing:
        if renewal := self.renewal(run):
            return Standing.of(renewal.best, ", in today's world")
        standing = Standing()
        if (best := self.of_best(run)) is not run.score and best:
            standing = Standing.of(best)
        elif run.score:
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
        for key, renewal in self._renewed.items():
            if (key.path, key.episodes, key.revision) == (
                stored.path,
                summary.episodes,
                self._bench.worlds.revision,
            ):
                return Standing.of(renewal.best, ", in today's world")
        mean, ends = summary.mean_payoff, summary.payoff_interval
        interval = (ends[0], ends[1]) if ends else None
        found = self._gains.get((stored.path, A, summary.episodes))
        if found and _width(found.best.payoff_interval) < SURER * _width(interval):
            mean, interval = found.best.mean_payoff, found.best.payoff_interval
        standing = Standing(mean, interval, f"mean payoff {estimate_text(mean, interval)}")
        return standing.aged() if self._is_old(stored) else standing

    def is_old(self, run: Run) -> bool:
        """Say whether the run's world has been edited since."""
        return any(
            self._is_old(each) for each in self._bench.project.listing.runs if each.path == run.path
        )

    def renewal(self, run: Run) -> questions.Renewal | None:
        return self._renewed.get(self._key(run)) if self.is_old(run) else None

    def of_best(self, run: Run) -> Score | None:
        """Give the run's own score or, if a tight budget left that vague, the one measured here."""
        found = self._gains.get(self._key(run)[:3])
        own = run.score.payoff_interval if run.score else None
        is_surer = found and (
            not run.score or _width(found.best.payoff_interval) < SURER * _width(own)
        )
        return found.best if found and is_surer else run.score

    def of_seed(self, run: Run) -> Score | None:
        """Give the seed's score in the run's own world, if that is known or can still be played."""
        found = self.against_seed(run)
        if is_still_the_seed(run) and self.of_best(run):
            return self.of_best(run)
        if found:
            return found.seed
        if not self._can_play_seed(run):
            return None
        ask, seeds = self._bench.queries.ask, run.setup.seeds
        answer = ask("Scoring the seed", questions.seed_score, run.path, seeds)
        return None if answer.pending else answer.value

    def against_seed(self, run: Run) -> questions.Renewal | None:
        """Hold a stopped run's best plan against its seed, in its own world."""
        key, bench = self._key(run)[:3], self._bench
        is_live = bench.runner.path == run.path
        if key not in self._gains and not is_live and self._can_play_seed(run):
            answer = bench.queries.ask("Scoring the gain", questions.renewed, *key)
            if answer.value and not answer.pending:
                self._gains[key] = answer.value
                bench.changed.emit(Change.SCORES)
        return self._gains.get(key)

    def _can_play_seed(self, run: Run) -> bool:
        has_one = run.seed_rules and len(run.sides) == 1 and not run.plays_a_mix
        is_listed = any(
            each.path == run.path and each.is_read for each in self._bench.project.listing.runs
        )
        is_current = is_listed and not (
            self.is_old(run) or world_has_changed(run.setup, run.path.parent)
        )
        may_play = self._bench.inspected.run_is_permitted and run.setup.held_out is None
        return bool(has_one and is_current and may_play)

    def renew(self) -> None:
        """Score the open run's best plan, and its seed, in the world as it now is."""
        bench, key = self._bench, self._key(run := self._bench.require_run())
        bench.trust.require(run.setup.world)

        def take(renewal: questions.Renewal) -> None:
            self._renewed[key] = renewal
            bench.changed.emit(Change.SCORES)

        bench.queries.request("Scoring the run", take, questions.renewed, *key[:3])

    def _key(self, run: Run) -> _Scored:
        return _Scored(run.path, run.side, run.status.episodes, self._bench.worlds.revision)

    def _is_old(self, stored: StoredRun) -> bool:
        then = stored.setup.world_version if stored.setup else ""
        return stored.is_old or self._versions.get(_world_key(stored), then) != then

    def _hear(self, change: Change) -> None:
        bench = self._bench
        run = bench.browser.run
        if (
            change & Change.RUN
            and run
            and self._setups.setdefault(run.path, run.setup) != run.setup
        ):
            self._setups, self._gains, self._renewed = {run.path: run.setup}, {}, {}  # a new file
        if change & Change.WORLD:
            bench.project.refresh()
        if change & (Change.LIBRARY | Change.WORLD | Change.TRUST | Change.ANSWER):
            self._ask_versions(bool(change & (Change.LIBRARY | Change.WORLD)))

    def _ask_versions(self, has_news: bool) -> None:
        """A table's run, or one of an older format, names no files. So its world is loaded."""
        bench, versions = self._bench, self._versions
        asked = {
            _world_key(each): (each.setup.world, each.setup.options)
            for each in bench.project.listing.runs
            if each.setup and parts(each.world).path and not each.setup.world_files
        }
        if asked := {key: own for key, own in asked.items() if bench.trust.permits(own[0])}:
            for name, _ in asked.values():
                bench.worlds.add(name)
            answer = bench.checker.ask("Loading worlds", versions_of, asked, bench.worlds.revision)
            self._versions = answer.value or versions
        if has_news or versions != self._versions:
            bench.changed.emit(Change.SCORES)


def _width(interval: Interval) -> float:
    return interval[1] - interval[0] if interval else math.inf


def _world_key(run: StoredRun) -> str:
    return f"{run.world} {run.setup and run.setup.options}"


def versions_of(worlds: Mapping[str, _Named], revision: int, line: Line) -> dict[str, str]:
    """Give each world's version. One that no longer loads has changed too."""
    found = dict.fromkeys(worlds, "")
    for key, (name, options) in worlds.items():
        with suppress(SagaError):
            found[key] = make_world(name, options).version
    return found
