"""A decision list that is being fitted, and the space to work on it."""

from typing import Annotated, NamedTuple

import numpy as np

from saga.engine.dice import Dice
from saga.engine.jit import by_reference
from saga.engine.learners.plus.induction.fitting.experience import Experience
from saga.engine.records import Array, Grid, Record, Records, new_record, new_records, unsaved

MOST_TESTS = 12  # in a rule
MOST_BINS = 1024
SPARE_RULES = 2  # one that is forced into a full list, and one to move rules through
WANTED, UNWANTED = range(2)  # the cases that a rule would mend, and those that it would spoil
BEST, BUILT, SPARE = range(3)  # clauses
# Lists: the one in hand, annealing's last and best, one set aside, and the champion.
WORKING, ACCEPTED, FITTEST, ASIDE, PROMOTED = range(5)


class Test(NamedTuple):
    """A feature's bins from `low` to `high`: all if it is ordered, and else those in `members`."""

    feature: int
    low: int  # above `high` if the range wraps round
    high: int
    members: int


class Clause(Record):
    """Tests that must all hold, each of another feature."""

    count: int
    tests: Annotated[Array, ("i8", (MOST_TESTS, len(Test._fields)))]
    gain: float  # in errors, less its price


class Learned(Record):
    """A rule of a list. The last has no tests, and gives the default answer."""

    answer: int
    clause: Clause
    earlier: Clause  # as it was before its last change
    identity: int  # in the run's history, or NOTHING
    written: bool  # it is a seed's, and never changes
    spared: bool  # from the next round of mending


class Stake(Record):
    """Some cases of one word, and the errors that each mends or makes."""

    word: int
    cases: int
    weight: float


class Side(Record):
    """The stakes of the wanted or the unwanted cases, and those within a clause."""

    stakes: int
    listed: int  # of those within the clause, perhaps only a sample
    cases: int  # in the listed ones
    few: int  # as many of them as are worth going through case by case
    total: float  # weights: of all within the clause, of the listed and of the few
    listed_weight: float
    few_weight: float


class FitState(Record):
    dice: Dice
    answers: int  # that a rule can give. The default may also be to do nothing
    written: int  # how many rules are. The first features say which cases each matches
    leaders: int  # how many of those no learned rule may come before
    most_rules: int  # in a list
    thrift: float  # scales every price
    strict: bool  # a wrong answer counts double, which keeps rules exact while others are missing
    errors: float  # of the working list, when stock was last taken
    cost: float  # its errors and its price
    rule: int  # where a pass is
    failures: int
    changed: bool
    accepted_cost: float
    least_cost: float
    work: int  # about a nanosecond each


@unsaved
@by_reference
class Scratch(NamedTuple):
    covers: Array  # [rule of the working list]: the cases that it matches
    holds: Array  # [test]: likewise
    cover: Array
    left: Array
    stakes: Grid[Stake]  # [side]
    listed: Grid[Stake]
    sides: Records[Side]
    histogram: Array  # [side, bin]
    sums: Array
    clauses: Records[Clause]


@by_reference
class Fit(NamedTuple):
    state: FitState
    lists: Grid[Learned]
    lengths: Array  # [list]
    prices: Array  # [answer]: of a plain test in one of its rules, in errors
    experience: Experience
    scratch: Scratch


def new_fit(experience: Experience, most_rules: int) -> Fit:
    answers, words = experience.right.shape
    room, stakes = most_rules + SPARE_RULES, max(experience.regrets.shape[1], words)
    scratch = Scratch(
        np.zeros((room, words), np.int64),
        np.zeros((MOST_TESTS, words), np.int64),
        np.zeros(words, np.int64),
        np.zeros(words, np.int64),
        new_records(Stake, (2, stakes)),
        new_records(Stake, (2, stakes)),
        new_records(Side, 2),
        np.zeros((2, MOST_BINS + 1)),
        np.zeros(max(MOST_BINS + 1, room, answers)),
        new_records(Clause, 3),
    )
    state, lists = new_record(FitState), new_records(Learned, (PROMOTED + 1, room))
    state.most_rules, state.answers, state.thrift = most_rules, answers - 1, 1.0
    return Fit(state, lists, np.zeros(len(lists), np.int64), np.zeros(answers), experience, scratch)
