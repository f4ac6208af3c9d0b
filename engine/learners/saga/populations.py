"""The `saga` learner at work, with one population or with predators A and B (thesis 5.2)."""

from collections.abc import Mapping, Sequence
from typing import Self

from saga.engine.common.settings import Value
from saga.engine.common.sides import B
from saga.engine.history.description import Edit
from saga.engine.jit import prepared
from saga.engine.learners.learner import Entrant, Learner, Learning, bytes_of, fill, fit_to_compile
from saga.engine.learners.saga.cycle import learn_until
from saga.engine.learners.saga.parameters import PARAMETERS
from saga.engine.learners.saga.state import Saga, new_saga
from saga.engine.learners.seeds import take_over
from saga.engine.learners.trials import Racing
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import in_world_of
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World


class Populations(Racing):
    """The kernel always takes a pair, so that one compiled entry serves both kinds of run."""

    def __init__(self, *sides: Saga) -> None:
        super().__init__(learn_until, (sides[0], sides[-1]), sides[0].workspace, sides[0].race)
        self._sides = sides

    @property
    def workspaces(self) -> Sequence[Workspace]:
        return [side.workspace for side in self._sides]

    def take_over(self, earlier: Self, edit: Edit) -> None:
        edited = self._sides[-1 if edit.side == B else 0]
        for side, before in zip(self._sides, earlier._sides, strict=True):
            if side is edited:
                take_over(side.workspace, before.workspace, edit)
            else:
                fill(side, bytes_of(before))
                side.trial.running, side.trial.wait = False, 0  # the two are tried together

    def compile(self) -> None:
        self._state = tuple(map(fit_to_compile, self._state))
        self._kernel = prepared(self._kernel, self._state, 0)

    @property
    def _saved(self) -> tuple[Saga, ...]:
        return self._sides


def _start(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Learning:
    return Populations(new_saga(world, seeds, values, seed)).naming_rules_of(seeds, world)


def _co_evolve(a: Entrant, b: Entrant, seed: int) -> Learning:
    first, second = new_saga(*a, seed), new_saga(*b, seed)
    game = in_world_of(second.workspace.game, first.workspace.game)
    sides = first, second._replace(workspace=second.workspace._replace(game=game))
    for side in sides:
        side.state.sides, side.trial.wait = len(sides), 0
        side.trial.seeds_tried = side.trial.seeds  # each trial must hold a plan of both sides
    return Populations(*sides)


SAGA = Learner(
    "saga",
    "Fairley's SAGA as published: classifier systems under a plan-level evolutionary algorithm.",
    PARAMETERS,
    10_000,
    _start,
    co_evolve=_co_evolve,
    shared=("trial_cases", "trial_gap"),
)
