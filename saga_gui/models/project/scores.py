"""The score that stands beside each plan and run, and whether it is of today's world."""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine import Run, SagaError, Score, make_world
from saga.engine.analysis.story import is_still_the_seed
from saga.engine.api import CHAMPION_PLAN, DEFAULT_LEARNER, Setup, parts, world_has_changed
from saga.engine.common.numbers import estimate_text, number_text
from saga.engine.common.settings import Value
from saga.engine.common.sides import A
from saga_gui.models.changes import Change
from saga_gui.models.project.listing import StoredRun
from saga_gui.models.project.measurements import Measurements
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
        if self.is_old:
            return f"{self.figure}, in an older world"
        return f"scores {estimate_text(self.mean, self.interval)}"

    def aged(self) -> "Standing":
        return self._replace(is_old=self.mean is not None, text=f"{self.text}. {OLD}".lstrip(". "))


class Scores:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._versions: dict[str, str] = {}  # today's, of the worlds that are files
        self._renewed: dict[_Scored, questions.Renewal] = {}
        self._measured = defaultdict[tuple[Path, str], dict[int, questions.Renewal]](dict)
        self._kept = Measurements(bench.state)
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
        standing, best = Standing(), self.of_best(run)
        trial = run.champions[-1] if len(run.champions) else None
        if best:
            standing = Standing.of(best)
            if best == run.score and trial is not None:
                standing = standing._replace(text=best_result(run, trial))
        elif trial is not None and trial.cases and not self._is_measured_live(run):
            standing = Standing(float(trial.payoff / trial.cases), None, best_result(run, trial))
        return standing.aged() if self.is_old(run) else standing

    def of_stored(self, stored: StoredRun) -> Standing:
        summary, run = stored.summary, self._bench.browser.run
        if run and run.path == stored.path and len(run.sides) == 1:
            return self.of_run(run)
        if summary is None or summary.mean_payoff is None:
            return Standing()
        now = _Scored(stored.path, A, summary.episodes, self._bench.worlds.revision)
        if renewal := self._renewed.get(now):
            return Standing.of(renewal.best, ", in today's world")
        mean, ends = summary.mean_payoff, summary.payoff_interval
        interval = (ends[0], ends[1]) if ends else None
        if surer := self.kept_for(stored):
            mean, interval = surer.best.mean_payoff, surer.best.payoff_interval
        standing = Standing(mean, interval, f"mean payoff {estimate_text(mean, interval)}")
        return standing.aged() if self.has_aged(stored) else standing

    def kept_for(self, stored: StoredRun) -> questions.Renewal | None:
        """Give what was once measured of a run whose own score is vague."""
        summary, setup = stored.summary, stored.setup
        return self._kept.get(stored.path, setup, summary.episodes) if summary and setup else None

    def is_old(self, run: Run) -> bool:
        """Say whether the run's world has been edited since."""
        return any(
            self.has_aged(each)
            for each in self._bench.project.listing.runs
            if each.path == run.path
        )

    def renewal(self, run: Run) -> questions.Renewal | None:
        return self._renewed.get(self._key(run)) if self.is_old(run) else None

    def of_best(self, run: Run) -> Score | None:
        """Give the run's own score or, where that is vague, the one measured here.

        While it learns, a new best plan is not shown until it has been measured.
        """
        found, own = self.against_seed(run), run.score
        if self._is_measured_live(run):
            measured = self.measured(run)
            return measured[max(measured)] if measured else self._first_score(run)
        if found and not (own and SURER * _width(own) <= _width(found.best)):
            if not self._kept.get(run.path, run.setup, run.status.episodes):
                self._kept.keep(run.path, run.setup, run.status.episodes, found)
            return found.best
        return own

    def measured(self, run: Run) -> dict[int, Score]:
        """Give the best plans' scores on the editor's cases, by the episodes of their finding."""
        return {at: each.best for at, each in self._measured[run.path, run.side].items()}

    def curve(self, run: Run) -> dict[int, Score]:
        """Give such scores for the whole of a run, playing its plans once it has stopped."""
        own, watched = (run.path, run.setup, run.status.episodes), self.measured(run)
        is_vague = run.setup.learner == DEFAULT_LEARNER and not (run.score and run.score.alike)
        if self._bench.runner.path == run.path or not (is_vague and len(run.champions) > 1):
            return watched
        if (kept := self._kept.curve(*own)) or not self._can_play(run):
            return kept or watched
        ask, at = self._bench.queries.ask, questions.found_at(run)
        answer = ask("Scoring earlier plans", questions.earlier_scores, run.path, run.side, at)
        if answer.pending or not answer.value:
            return watched
        self._kept.keep_curve(*own, answer.value)
        return answer.value

    def kept_curve(self, stored: StoredRun) -> dict[int, Score]:
        summary, setup = stored.summary, stored.setup
        return self._kept.curve(stored.path, setup, summary.episodes) if summary and setup else {}

    def of_seed(self, run: Run) -> Score | None:
        """Give the seed's score in the run's own world, if that is known or can still be played."""
        if is_still_the_seed(run) and (best := self.of_best(run)):
            return best
        known = [each.seed for each in self._measured[run.path, run.side].values()]
        return known[-1] if known else self._first_score(run)

    def against_seed(self, run: Run) -> questions.Renewal | None:
        """Play a run's best plan, and any seed, on the editor's cases in the run's own world."""
        bench, at = self._bench, questions.found_at(run)
        measured, is_live = self._measured[run.path, run.side], bench.runner.path == run.path
        if kept := self._kept.get(run.path, run.setup, run.status.episodes):
            measured.setdefault(kept.found_at, kept)
        is_wanted = run.seed_rules or not run.score or _width(run.score) > 0
        is_wanted = self._is_measured_live(run) if is_live else is_wanted
        if at not in measured and is_wanted and len(run.champions) and self._can_play(run):
            answer = bench.queries.ask(
                "Scoring the gain", questions.renewed, run.path, run.side, at
            )
            if (found := answer.value) and not answer.pending and found.found_at not in measured:
                measured[found.found_at] = found
                bench.changed.emit(Change.SCORES)
        return measured.get(at)

    def _is_measured_live(self, run: Run) -> bool:
        """The default learner judges by pairs of few episodes, whose own mean says little."""
        is_live = self._bench.runner.path == run.path and run.setup.learner == DEFAULT_LEARNER
        return is_live and len(run.sides) == 1 and run.setup.held_out is None

    def _first_score(self, run: Run) -> Score | None:
        if not (run.seed_rules and self._can_play(run)):
            return None
        ask, seeds = self._bench.queries.ask, run.setup.seeds
        answer = ask("Scoring the seed", questions.seed_score, run.path, seeds)
        return None if answer.pending else answer.value

    def _can_play(self, run: Run) -> bool:
        bench, setup = self._bench, run.setup
        is_alone = len(run.sides) == 1 and not run.plays_a_mix and setup.held_out is None
        is_listed = any(
            each.path == run.path and each.is_read for each in bench.project.listing.runs
        )
        if not (is_alone and is_listed and bench.inspected.run_is_permitted):
            return False
        return not (self.is_old(run) or world_has_changed(setup, run.path.parent))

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

    def has_aged(self, stored: StoredRun) -> bool:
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
            self._setups, self._renewed = {run.path: run.setup}, {}  # a new file
            self._measured.clear()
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


def _width(score: Score) -> float:
    interval = score.payoff_interval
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
