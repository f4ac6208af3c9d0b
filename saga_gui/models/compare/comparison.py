"""The plans that are picked to be compared, and the case on which two of them are replayed."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from saga.engine import Plan, UsageError
from saga.engine.api import CHAMPION_PLAN, RunFile, is_run_file, parts
from saga.engine.common.files import read_text
from saga_gui.models.changes import Change
from saga_gui.models.compare.contest import Contest, Entrant, Outcome, Pair, held, paired
from saga_gui.models.project.folders import stamp
from saga_gui.models.work.queries import Answer
from saga_gui.models.work.runner import Activity
from saga_gui.models.write.world_line import stated

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

MOST_PLANS, MOST_TIMES = 6, 1000


class Pick(NamedTuple):
    """A rule file, open or not, or a run's best plan; or else some other `plan` of that run."""

    title: str
    path: Path
    plan: Plan | None = None


class Comparison:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._picked: list[Pick] = []
        self._others: list[Pick] = []  # all that the user has picked, so that they stay on offer
        self.challenger = 1  # the place of the plan that is held against the first in detail
        self.case: int | None = None
        self._times = 1
        bench.changed.connect(self._hear)

    @property
    def picks(self) -> list[Pick]:
        """The user's or, until there are any, the plan in view against its likeliest rival."""
        if self._picked:
            return self._picked
        choices, bench, run = self.choices(), self._bench, self._bench.browser.run
        own = run.path if run and not bench.inspected.is_editor else bench.document.place
        last = next((each for each in choices if each.path == own and each.plan is None), None)
        rivals = [each for each in choices if each is not last]
        rivals.sort(key=lambda each: (each.plan is None, not (run and each.path == run.path)))
        rivals.sort(key=lambda each: bench.inspected.is_editor and each.plan is not None)
        return [*rivals[:1], last] if last else rivals[:2]

    def choices(self) -> list[Pick]:
        bench, run, shown = self._bench, self._bench.browser.run, self._bench.browser.shown
        files = [*(each.place for each in bench.documents.plans), *bench.project.listing.plans]
        found = [
            _of_file(path) for path in (*files, *(each.path for each in bench.project.listing.runs))
        ]
        if run and run.seed_rules:
            found.append(Pick(f"seed of {run.path.stem}", run.path, run.seeds[0]))
        selection = bench.browser.selection
        if run and shown and (selection.plan != CHAMPION_PLAN or selection.episode is not None):
            found.append(Pick(bench.inspected.run_title, run.path, shown.plan))
        titled: dict[str, Pick] = {}
        for each in *found, *self._others:  # one goes by its whole path if another has its name
            if titled.setdefault(each.title, each).path != each.path:
                titled[str(each.path)] = each._replace(title=str(each.path))
        return list(titled.values())

    def pick(self, picks: list[Pick]) -> None:
        self._picked, self.case, self._times = picks[:MOST_PLANS], None, 1
        self._others += [each for each in picks if each not in self._others]
        self.challenger = min(self.challenger, max(len(self._picked) - 1, 1))
        self._bench.changed.emit(Change.COMPARED)

    def pick_paths(self, paths: list[Path]) -> None:
        """Compare some files or, given one, hold it against the plan in view."""
        picks = [self.of_file(path) for path in paths]
        rivals = [each for each in self.picks[::-1] if each not in picks]
        self.pick(picks if len(picks) > 1 else rivals[:1] + picks)

    def of_file(self, path: Path) -> Pick:
        self._others.append(_of_file(path))
        return next(each for each in self.choices() if each.path == path and each.plan is None)

    def pick_seed_and_best(self) -> None:
        run = self._bench.require_run()
        self.pick(
            [Pick(f"seed of {run.path.stem}", run.path, run.seeds[0]), self.of_file(run.path)]
        )
        self._bench.show("Plans")

    def look_at(self, challenger: int, case: int | None = None) -> None:
        self.challenger, self.case = max(challenger, 1), case
        self._bench.changed.emit(Change.COMPARED)

    def play_more(self) -> None:
        self._times = min(10 * self._times, MOST_TIMES)
        self._bench.changed.emit(Change.COMPARED)

    def outcome(self) -> Answer[Outcome]:
        return self._bench.queries.ask("Comparing", held, self._contest(self.picks))

    def pair(self) -> Answer[Pair]:
        if self.case is None:
            raise UsageError("Click one of the cases that differ most, on the Plans tab.")
        contest = self._contest(self.picks)
        return self._bench.queries.ask(
            "Replaying both", paired, contest, self.challenger, self.case
        )

    def _contest(self, picks: list[Pick]) -> Contest:
        """They play in the world of the first, as it is today."""
        if len(picks) < 2:
            raise UsageError(
                "It takes two plans to compare. Press Run (F5), or open another rule file."
            )
        bench, entrants = self._bench, [self._entrant(each) for each in picks]
        first, opponent = entrants[0], bench.players.fixed
        if first.text is None:
            setup = RunFile(first.path).setup()
            world, options = setup.world, dict(setup.options)
        elif name := stated(first.text).name:
            world, options = parts(name).read_in(first.path.parent), {**stated(first.text).options}
        else:
            raise UsageError(f"{first.title} names no world, so put another plan first.")
        bench.worlds.add(world)
        may_play = bench.trust.permits(world)
        if not may_play and first.text is not None:
            raise UsageError("This needs the world, which is a program: Run > Trust world.")
        if bench.browser.run and not bench.inspected.is_editor:
            opponent = bench.browser.opponent
        opponent = opponent if opponent and opponent.world == world else None
        return Contest(
            entrants, world, options, may_play, opponent, bench.worlds.revision, self._times
        )

    def _entrant(self, pick: Pick) -> Entrant:
        bench, run = self._bench, self._bench.browser.run
        if pick.plan or is_run_file(pick.path):
            if (
                pick.plan is None
                and bench.runner.path == pick.path
                and bench.runner.activity is Activity.LEARNING
            ):
                raise UsageError(f"{pick.title} is compared once it stops or pauses.")
            side = run.side if run and run.path == pick.path else None
            return Entrant(pick.title, pick.path, None, pick.plan, side, stamp(pick.path))
        text = next((each.text for each in bench.documents.plans if each.place == pick.path), None)
        return Entrant(pick.title, pick.path, read_text(pick.path) if text is None else text)

    def _hear(self, change: Change) -> None:
        if change & Change.PROJECT:
            self._picked, self._others, self.case = [], [], None


def _of_file(path: Path) -> Pick:
    return Pick(path.stem if path.suffix == ".saga" else path.name, path)
