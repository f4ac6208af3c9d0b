"""Learning a policy of weighted sums from a critic of its moves, and distilling that into rules."""

import numpy as np

from saga.engine.learners.plus.distilling.advice import LEAST_CHANCE, Preferences
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.explorer import Explorer, Guide
from saga.engine.learners.plus.proposers.values import Values
from saga.engine.learners.plus.state import State
from saga.engine.records import Array

RANDOMNESS = 0.03  # besides that of the policy itself


class ActorCritic(Values):
    parameter = "actor_critic"
    cause = "A policy of weighted sums, learned from every move, played better than the plan."
    has_policy, advice = True, Preferences

    def _suits(self, state: State) -> float:
        return 0.1 + state.task.smoothness

    def _explorer(self, state: State) -> Explorer:
        model = self._model
        guide = Guide(model.features, model.policy) if model and model.policy else None
        return Explorer(state.task.choices, guide, RANDOMNESS if guide else 1, state.new_seed())

    def _worths(self, moves: Moves) -> Array:
        assert self._model
        assert self._model.policy
        inputs = self._model.features(moves.values, moves.number)
        return np.asarray(np.log(self._model.policy.chances(inputs, moves.allowed) + LEAST_CHANCE))
