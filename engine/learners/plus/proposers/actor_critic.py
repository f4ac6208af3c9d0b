"""Learning a policy of weighted sums from a critic of its moves, and distilling that into rules."""

import numpy as np

from saga.engine.learners.plus.distilling.advice import LEAST_CHANCE, Preferences
from saga.engine.learners.plus.distilling.students import LEAST_EFFORT, Effort
from saga.engine.learners.plus.experience import Experience, Moves
from saga.engine.learners.plus.explorer import Explorer, Guide
from saga.engine.learners.plus.player import Played
from saga.engine.learners.plus.proposers.modelling import LONG_EPISODE
from saga.engine.learners.plus.proposers.values import Values
from saga.engine.learners.plus.state import State, Turn
from saga.engine.records import Array


class ActorCritic(Values):
    parameter = "actor_critic"
    cause = "A policy of weighted sums, learned from every move, played better than the plan."
    has_policy, advice = True, Preferences
    _screening = 0.25

    _own: Experience | None = None

    def _experience(self, state: State) -> Experience:
        """Others' moves would mislead its critic, whose targets hold several moves' rewards."""
        self._own = self._own or Experience(state.varied.most_rows // 3)
        return self._own

    def _explore(self, state: State, actor: Explorer, moves: float) -> Turn[Played]:
        played = yield from super()._explore(state, actor, moves)
        if played.moves and played.moves.rows:
            self._experience(state).add(played.moves)
        return played

    def _suits(self, state: State) -> float:
        stretch = min(max(self._length / LONG_EPISODE, 1), 4)
        return 0.1 + 1.5 * self._suits_a_policy(state) ** 2 * stretch

    def _explorer(self, state: State) -> Explorer:
        model = self._model
        guide = Guide(model.features, model.policy) if model and model.policy else None
        randomness = state.parameters.actor_exploration if guide else 1
        return Explorer(state.task.choices, guide, randomness, state.new_seed())

    def _effort(self, state: State, allowance: float) -> Effort:
        """A policy of sums needs few rules, and more terms would only fit its noise."""
        return LEAST_EFFORT

    def _worths(self, moves: Moves) -> Array:
        assert self._model
        assert self._model.policy
        inputs = self._model.features(moves.values, moves.number)
        chances = self._model.policy.steady.chances(inputs, moves.allowed)
        return np.asarray(np.log(chances + LEAST_CHANCE))
