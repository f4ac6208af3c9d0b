"""Tuning: a search, a play-off between its best, and a check of the winner on fresh seeds."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from saga.engine.common.errors import SagaError, UsageError
from saga.engine.common.names import suggestion
from saga.engine.common.settings import Value
from saga.engine.experiments.batches import Progress, SweepWatcher, claimed, ledger_in, or_progress
from saga.engine.experiments.comparing import YARDSTICKS
from saga.engine.experiments.jobs import spelled
from saga.engine.experiments.measures import Measure
from saga.engine.experiments.reports.markup import REPORT
from saga.engine.experiments.reports.tuning_report import SEARCH, SETTINGS, write_tuning_files
from saga.engine.experiments.rule_runs import RunJob, Runs
from saga.engine.experiments.store import design_in
from saga.engine.experiments.sweeping import (
    DEFAULT_REPEATS,
    Sweep,
    check_seeds,
    checked_sweep,
    frozen_score,
    seed_range,
    taken_for_running,
)
from saga.engine.experiments.tuning.genes import Genome, genes_for, genome_of, parameters_of
from saga.engine.experiments.tuning.meta_ea import EVALUATIONS, POPULATION, MetaEA, Population
from saga.engine.experiments.tuning.outcome import Step, Tuning
from saga.engine.experiments.tuning.searching import Search, Stopped, settings_with
from saga.engine.experiments.variants import Settings, Variant
from saga.engine.experiments.workers import Workers, workers_at
from saga.engine.history.description import Setup
from saga.engine.learners import find_learner
from saga.engine.runs.sources import Where

CONFIRMATION = "confirmation"
FINALISTS, PLAY_OFF_SEEDS = 4, 5
MOST_POPULATION, MOST_EVALUATIONS = 1000, 100_000
OUTPUTS = REPORT, SETTINGS, SEARCH, CONFIRMATION


@dataclass(frozen=True)
class Tuner:
    """A tuning whose every value has been checked. `run` carries it out."""

    base: Settings
    start: RunJob  # of those settings
    ea: MetaEA
    goal: str
    scoring: tuple[Measure, ...]
    play_off: range  # seeds
    fresh: range

    @property
    def runs(self) -> int:
        """The most that it will need. Spare workers make more, on guesses."""
        return self.ea.evaluations + FINALISTS * len(self.play_off) + 2 * len(self.fresh)

    def run(
        self,
        out: str | Path,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        executor: Executor | None = None,
        timeout: float | None = None,
        force: bool = False,
        watcher: SweepWatcher | None = None,
    ) -> Tuning | None:
        """Tune into a folder, as a sweep runs into one. It gives None if it is stopped."""
        folder = Path(out)
        with (
            or_progress(watcher) as watcher,
            workers_at(jobs, scheduler, executor, timeout) as workers,
            claimed(folder, OUTPUTS, force, "tune", self.start.inputs),
        ):
            count = _Count(watcher, self.runs)
            try:
                steps, population, winner = self._search(folder, workers, count)
            except Stopped:
                return None
            setup, check = self._confirmation(winner)
            count.skip_to(check.runs)
            inner = folder / CONFIRMATION
            results = check.run_on(workers, inner, force or not check.extends(inner), count)
            if count.wants_stop():
                return None
            genes = self.ea.genes
            found = Tuning(folder, setup, winner, self.goal, genes, steps, population, results)
            write_tuning_files(found)
        return found

    def _search(
        self, folder: Path, workers: Workers, count: "_Count"
    ) -> tuple[list[Step], Population, dict[str, str]]:
        ea, measures = self.ea, self.scoring * self.goal.startswith("frozen")
        what = [self.start.fingerprint, ea.genes, ea.size, ea.seed, self.goal, measures]
        design = {"command": "tune", "search": json.dumps(what, default=spelled)}
        if design_in(folder) not in ({}, design):
            raise UsageError(
                f"{folder} holds another search. Choose another folder, or replace it by --force."
            )
        count.begin()
        with ledger_in(folder) as ledger:
            ledger.set_design(design)
            search = Search(ea, self.base, self.goal, measures, ledger, workers, count)
            steps, population = _evolved(ea, search, count)
            winner = _play_off(population, self.play_off, search, count)
        return steps, population, parameters_of(ea.genes, winner)

    def _confirmation(self, winner: Mapping[str, str]) -> tuple[Setup, Sweep]:
        tuned = settings_with(self.base, winner)
        job, variants = Runs(**tuned).checked(), [Variant("as given", {"tuned": "no"}, self.base)]
        if job.fingerprint != self.start.fingerprint:
            variants.append(Variant("tuned", {"tuned": "yes"}, tuned))
        title, compared = "The winner on fresh random seeds", [self.goal, "episodes"]
        return job.setup, checked_sweep(title, variants, self.fresh, compared, self.scoring)


def plan_tune(
    world: Where,
    *,
    over: Sequence[str] = (),
    vary: Mapping[str, Sequence[Value]] | None = None,
    goal: str | None = None,
    evaluations: int = EVALUATIONS,
    population: int = POPULATION,
    repeats: int = DEFAULT_REPEATS,
    seed: int = 1,
    eval_episodes: int | None = None,
    **settings: Any,
) -> Tuner:
    """Check a search for the parameters that do best on `goal`.

    `settings` are those of `learn`. The winner meets them on `repeats` fresh random seeds.
    """
    check_seeds(settings.get("seeds"))
    base = {"world": world, **settings}
    start = Runs(**base).checked()
    learner = find_learner(start.setup.learner)
    genes = genes_for(
        learner, start.setup.parameters, settings.get("parameters") or {}, over, vary or {}
    )
    goal = goal or ("online_payoff" if learner.default_episodes else "frozen_payoff")
    _check(goal, start.setup, eval_episodes, population, evaluations)
    ea = MetaEA(genes, seed, population, evaluations, genome_of(genes, start.setup.parameters))
    play_off = seed_range(seed, evaluations + PLAY_OFF_SEEDS, 1)[evaluations:]
    fresh = seed_range(play_off.stop, repeats, 2)
    return Tuner(base, start, ea, goal, frozen_score(eval_episodes), play_off, fresh)


def tune(world: Where, *, out: str | Path, **arguments: Any) -> Tuning | None:
    """Plan a tuning and run it, with the arguments of `plan_tune` and of `Tuner.run`."""
    running = taken_for_running(arguments)
    return plan_tune(world, **arguments).run(out, **running)


def _check(goal: str, setup: Setup, eval_episodes: int | None, size: int, evaluations: int) -> None:
    if setup.b:
        raise UsageError(
            "Both sides would learn, so a gain could be the other's loss. Fix one with --opponent."
        )
    if goal not in YARDSTICKS:
        raise UsageError(f'There is no goal "{goal}". {suggestion(goal, YARDSTICKS)}')
    if "win" in goal and not setup.has_wins:
        raise UsageError(f"{Path(setup.world).name} cannot be won, so choose another goal.")
    if goal.startswith("frozen") and find_learner(setup.learner).plays_a_mix:
        raise UsageError(f"{setup.learner} is judged on-line, so choose the goal online_payoff.")
    if goal.startswith("frozen") and eval_episodes == 0:
        raise UsageError(f"The goal {goal} needs a frozen score of at least one episode.")
    if not 2 <= size <= MOST_POPULATION:
        raise UsageError(f"The population must be from 2 to {MOST_POPULATION:,}, not {size}.")
    if not size <= evaluations <= MOST_EVALUATIONS:
        raise UsageError(
            f"The evaluations must be from {size}, the population, to {MOST_EVALUATIONS:,}, not "
            f"{evaluations}."
        )


class _Count(SweepWatcher):
    """Tells a watcher of all three stages as one."""

    def __init__(self, watcher: SweepWatcher, runs: int) -> None:
        self._watcher, self._progress = watcher, Progress(runs, 0)

    def begin(self) -> None:
        self._watcher.planned(self._progress)

    def one_more(self, failed: bool) -> None:
        runs, done, failures = self._progress
        self._progress = Progress(runs, done + 1, failures + failed)
        self._watcher.advanced(self._progress)

    def skip_to(self, left: int) -> None:
        self._progress = self._progress._replace(done=self._progress.runs - left)

    def advanced(self, progress: Progress) -> None:
        runs, done, failed = self._progress
        self._watcher.advanced(Progress(runs, done + progress.done, failed + progress.failed))

    def compiling(self) -> None:
        self._watcher.compiling()

    def wants_stop(self) -> bool:
        return self._watcher.wants_stop()


def _evolved(ea: MetaEA, search: Search, count: _Count) -> tuple[list[Step], Population]:
    steps: list[Step] = []
    for member, population in ea.evolve(search.evaluate):
        seed = ea.seed + member.number
        error = search.error_of(member.genome, seed)
        steps.append(Step(member, seed, population[-1], population[len(population) // 2], error))
        count.one_more(bool(error))
        if len(steps) == ea.size and all(step.error for step in steps):
            raise SagaError(f"Every run of the first population failed. The last said:\n{error}")
    return steps, population


def _play_off(population: Population, seeds: range, search: Search, count: _Count) -> Genome:
    """The top of a population got there partly by luck, so its best few meet on equal seeds."""
    finalists = list(dict.fromkeys(member.genome for member in reversed(population)))[:FINALISTS]
    for genome in finalists:
        for seed in seeds:
            search.send(genome, seed)
    totals = {}
    for genome in finalists:
        scores = []
        for seed in seeds:
            scores.append(search.result(genome, seed))
            count.one_more(bool(search.error_of(genome, seed)))
        totals[genome] = tuple(map(sum, zip(*scores, strict=True)))
    return max(finalists, key=totals.__getitem__)
