"""The meta-EA on many workers.

It needs each result before it can breed the next child. So spare workers run the children that
it will probably breed, and a wrong guess is dropped: the search is the same on any number.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from saga.engine.common.errors import UsageError
from saga.engine.experiments.batches import SweepWatcher, collected
from saga.engine.experiments.comparing import YARDSTICKS
from saga.engine.experiments.jobs import Job
from saga.engine.experiments.measures import Measure
from saga.engine.experiments.rule_runs import Runs
from saga.engine.experiments.store import Ledger
from saga.engine.experiments.tuning.genes import Genome, parameters_of
from saga.engine.experiments.tuning.meta_ea import Fitness, Member, MetaEA, Population
from saga.engine.experiments.variants import Settings, changed
from saga.engine.experiments.workers import Workers

UNFIT = (-math.inf, -math.inf)


class Stopped(Exception):
    """The watcher wants no more."""


def settings_with(base: Settings, parameters: Mapping[str, str]) -> Settings:
    return changed(base, {f"p.{name}": text for name, text in parameters.items()})


def fitness_of(figures: Mapping[str, Any], goal: str) -> Fitness:
    """More is better. Of two equal runs, the one that ended sooner is."""
    if figures.get(goal) is None or math.isnan(figures[goal]):
        return UNFIT
    return figures[goal] * (1 if YARDSTICKS[goal].more_is_better else -1), -figures["episodes"]


class Search:
    """Evaluation n is one run, on the random seed n after the EA's own."""

    def __init__(
        self,
        ea: MetaEA,
        base: Settings,
        goal: str,
        measures: tuple[Measure, ...],
        ledger: Ledger,
        workers: Workers,
        watcher: SweepWatcher,
    ) -> None:
        self._ea, self._base, self._goal, self._measures = ea, base, goal, measures
        self._ledger, self._workers, self._watcher = ledger, workers, watcher
        self._job = cache(self._checked)
        self._ended: dict[tuple[str, int], Fitness] = {}
        self._sent: set[tuple[str, int]] = set()
        self._errors: dict[tuple[str, int], str] = {}

    def _checked(self, genome: Genome) -> Job | None:
        settings = settings_with(self._base, parameters_of(self._ea.genes, genome))
        try:
            return Runs(**settings, measures=self._measures).checked()
        except UsageError:  # values that are legal alone, but not together
            return None

    def _known(self, genome: Genome, seed: int) -> Fitness | None:
        if not (job := self._job(genome)):
            return UNFIT
        key = job.fingerprint, seed
        if key not in self._sent and (figures := self._ledger.figures(*key)) is not None:
            return fitness_of(figures, self._goal)
        return self._ended.get(key)

    def send(self, genome: Genome, seed: int) -> None:
        job = self._job(genome)
        if job and self._known(genome, seed) is None and (job.fingerprint, seed) not in self._sent:
            self._sent.add((job.fingerprint, seed))
            self._workers.add(job, seed)

    def _wait(self) -> None:
        if self._watcher.wants_stop():
            raise Stopped
        for job, seed, figures, error in collected(self._workers, self._ledger, self._watcher):
            self._ended[job.fingerprint, seed] = fitness_of(figures, self._goal)
            if error:
                self._errors[job.fingerprint, seed] = error

    def result(self, genome: Genome, seed: int) -> Fitness:
        """Wait for a run that has been sent."""
        while (fitness := self._known(genome, seed)) is None:
            self._wait()
        return fitness

    def error_of(self, genome: Genome, seed: int) -> str | None:
        job = self._job(genome)
        return self._errors.get((job.fingerprint, seed)) if job else None

    def evaluate(self, population: Population, number: int, genome: Genome) -> Fitness:
        seed, width = self._ea.seed + number, self._workers.pool.width
        self.send(genome, seed)
        while (fitness := self._known(genome, seed)) is None:
            for ahead, likely in islice(self._foreseen(population, number), 2 * width):
                if self._workers.pending >= width:
                    break
                self.send(likely, self._ea.seed + ahead)
            self._wait()
        return fitness

    def _foreseen(self, population: Population, start: int) -> Iterator[tuple[int, Genome]]:
        """Breed on, supposing that a child will do as its like have done, or else middling."""
        for number in range(start, self._ea.evaluations):
            genome = self._ea.candidate(population, number)
            yield number, genome
            alike = [member for member in population if member.genome == genome] or population
            guess = alike[len(alike) // 2].fitness if alike else UNFIT
            fitness = self._known(genome, self._ea.seed + number) or guess
            population = self._ea.admit(population, Member(number, genome, fitness))
