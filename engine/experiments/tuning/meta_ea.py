"""The incremental EA of thesis 4.3.2. Each step depends on the seed and the population alone."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeAlias

from saga.engine.experiments.tuning.genes import Gene, Genome

POPULATION, EVALUATIONS = 20, 420
CHANGES = 0.4  # genes of a child that mutate, on average: the thesis's 0.04 for each of ten bits
WORST_SHARE = 0.25  # of the population, from which one gives way: its five of 20

Fitness: TypeAlias = tuple[float, ...]  # compared in order


class Member(NamedTuple):
    number: int  # of its evaluation, from 0
    genome: Genome
    fitness: Fitness


Population: TypeAlias = tuple[Member, ...]  # the worst first


def weighted_rank(size: int, draw: float) -> int:
    """Turn a draw from [0, 1) into a rank from 1, the worst, by the formula of 4.2.3."""
    return 1 + math.floor(0.5 * math.sqrt(1 + 4 * size * (size - 1) * draw))


@dataclass(frozen=True)
class MetaEA:
    genes: Sequence[Gene]
    seed: int
    size: int = POPULATION
    evaluations: int = EVALUATIONS
    first: Genome | None = None  # a member to start with; the others are random

    def candidate(self, population: Population, number: int) -> Genome:
        dice, choices = Random(f"{self.seed} breeds {number}"), [len(g.values) for g in self.genes]
        if number < self.size:
            drawn = tuple(int(dice.random() * count) for count in choices)
            return self.first if self.first and not number else drawn
        # The parents are drawn alike, so the first child is as good as either of the two.
        one, other = (population[weighted_rank(self.size, dice.random()) - 1] for _ in range(2))
        cut = 1 + int(dice.random() * (len(choices) - 1))
        child = list(one.genome[:cut] + other.genome[cut:])
        for place, count in enumerate(choices):
            if dice.random() < CHANGES / len(choices):
                child[place] = (child[place] + 1 + int(dice.random() * (count - 1))) % count
        return tuple(child)

    def admit(self, population: Population, member: Member) -> Population:
        members = list(population)
        if len(members) == self.size:
            draw = Random(f"{self.seed} replaces {member.number}").random()
            del members[int(draw * math.ceil(self.size * WORST_SHARE))]
        return tuple(sorted([*members, member], key=lambda each: each.fitness))

    def evolve(
        self, evaluate: Callable[[Population, int, Genome], Fitness]
    ) -> Iterator[tuple[Member, Population]]:
        """Give each new member, and the population that it leaves."""
        population: Population = ()
        for number in range(self.evaluations):
            genome = self.candidate(population, number)
            member = Member(number, genome, evaluate(population, number, genome))
            population = self.admit(population, member)
            yield member, population
