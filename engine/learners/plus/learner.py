"""Choosing saga-plus's method for a world."""

from collections.abc import Mapping, Sequence

from saga.engine.common.settings import Value
from saga.engine.jit import interpreted
from saga.engine.learners.learner import Learner, Learning
from saga.engine.learners.plus.eras import Eras
from saga.engine.learners.plus.induction.learning import Inducing, can_induce
from saga.engine.learners.plus.parameters import PARAMETERS
from saga.engine.learners.plus.search.charting import chart
from saga.engine.learners.plus.search.cycle import search_until
from saga.engine.learners.plus.search.state import CHART, CHARTED, new_search
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World


class Searching(Learning):
    """The search, whose kernel returns whenever it wants a plan charted from its atlas."""

    def advance(self, episodes: int) -> None:
        clock = self._state.clock
        super().advance(episodes)
        while clock.job == CHART:
            with interpreted():
                chart(self._state)
            clock.job = CHARTED
            super().advance(episodes)


def _start(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Learning:
    if can_induce(world, seeds):
        return Inducing(world, seeds, values, seed)
    return Searching(search_until, new_search(world.without_held_out(), seeds, values, seed))


SAGA_PLUS = Learner(
    "saga-plus",
    "Finds a short, ordered plan, needs no shaped critic, and stops by itself.",
    PARAMETERS,
    None,
    _start,
    refits=True,
    co_evolve=Eras,
    shared=("eras",),
)
