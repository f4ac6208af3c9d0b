"""Choosing saga-plus's method for a world."""

from collections.abc import Mapping, Sequence

from saga.engine.common.settings import Value
from saga.engine.learners.learner import Learner, Learning
from saga.engine.learners.plus.coevolution.eras import Eras
from saga.engine.learners.plus.induction.learning import Inducing, can_induce
from saga.engine.learners.plus.learning import Racing
from saga.engine.learners.plus.parameters import PARAMETERS, parameters_of
from saga.engine.learners.plus.task import new_task
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World


def _start(world: World, seeds: Sequence[Plan], values: Mapping[str, Value], seed: int) -> Learning:
    if can_induce(world, seeds) and not (values["only_params"] or world.teacher):
        return Inducing(world, seeds, values, seed)
    return Racing(new_task(world.without_held_out(), seeds, parameters_of(values)), seed)


SAGA_PLUS = Learner(
    "saga-plus",
    "Finds a short, ordered plan, needs no shaped critic, and stops by itself.",
    PARAMETERS,
    None,
    _start,
    refits=True,
    co_evolve=Eras,
    shared=("eras", "quiet_eras"),
)
