"""Learning what other moves would be worth if the champion played on, and mending it a little.

That is a step of conservative policy iteration (Kakade and Langford, 2002). The advice holds only
near the champion, so each move that differs from the champion's pays a margin.
"""

import numpy as np

from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.distilling.advice import Anchored, Regrets
from saga.engine.learners.plus.distilling.annealer import Annealer
from saga.engine.learners.plus.distilling.students import limits_for
from saga.engine.learners.plus.editing import in_order
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.explorer import Explorer
from saga.engine.learners.plus.proposers.modelling import SHORTEST_TURN, Modelling
from saga.engine.learners.plus.race import plays_as
from saga.engine.learners.plus.state import State, Turn
from saga.engine.rules.plan import Plan

MARGIN_STEP = 2.5
LEAST_MARGIN, MOST_MARGIN = 0.1, 8.0
LONG_EPISODE = 100  # moves. In a longer one, more of the model's errors add up
LATE_MOVES, LATE_EPISODES = 200_000, 1000  # by which a learned plan is worth mending


class Mending(Modelling):
    parameter = "mending"
    cause = "A model of how this very plan plays on found moves on which another did better."

    def __init__(self) -> None:
        super().__init__()
        self._margin, self._turns = 0.0, 0

    def _suits(self, state: State) -> float:
        if not state.champion.plan.rules:
            return 0.0
        late = state.moves / max(LATE_MOVES, LATE_EPISODES * state.champion.episode_length)
        return max(
            state.parameters.mending_late * min(late, 1) ** 2,
            state.parameters.mending_seeded * bool(state.task.seeds),
        )

    def least_moves(self, state: State) -> float:
        return max(2 * SHORTEST_TURN, super().least_moves(state))

    def turn(self, state: State) -> Turn[None]:
        task, began, before = state.task, state.moves, state.varied.total
        self._length, self._turns = state.champion.episode_length, self._turns + 1
        parameters, stretch = state.parameters, max(self._length / LONG_EPISODE, 1)
        self._margin = self._margin or parameters.mending_margin * stretch
        randomness = min(parameters.mending_exploration, parameters.mending_strays / self._length)
        actor = Explorer(task.choices, None, randomness, state.new_seed())
        yield from self._explore(state, actor, self._moves_to_explore(state))
        if state.varied.total > before and not self._model:
            self._start_model(state)
        if state.varied.total == before or not self._model:
            return
        plan, moves = in_order(state.champion.plan, task.world.schema), state.varied.moves
        done = state.situations(plan, moves).decisions(plan.rules).done
        self._train(state, task.choices.positions(done.T))
        mended = self._mended(state, plan, moves.at(slice(before - state.varied.total, None)))
        if not mended:
            self._margin = max(self._margin / MARGIN_STEP, LEAST_MARGIN)
            return
        cases = self._screening_cases(state, state.moves - began)
        results = yield from self._screen(state, list(mended.values()), cases)
        payoffs = [each.payoffs for each in results]
        tries = list(zip(payoffs, mended.values(), strict=True))
        best = list(mended)[int(np.argmax(np.mean(payoffs, axis=1)))]
        self._margin = min(max((self._margin * best) ** 0.5, LEAST_MARGIN), MOST_MARGIN)
        yield from self._race_the_best(state, tries, cases)

    def _mended(self, state: State, plan: Plan, latest: Moves) -> dict[float, Plan]:
        """Give the different plans that come of a few margins."""
        most = state.parameters.situations
        # At times a precaution is doubted, for the race to judge.
        seen, regrets, weights = self._drawn(state, latest, most, bool(self._turns % 3))
        rows, choices = np.arange(1, seen.rows, 2), state.task.choices
        done = state.situations(plan, seen, rows).decisions(plan.rules).done
        free, written = Regrets(regrets, choices), precautions.written_now(state)
        mended: dict[float, Plan] = {}
        for margin in (self._margin * MARGIN_STEP**n for n in (1, 0, -1) if free.stakes > 0):
            advice = Anchored(free, done.T, margin * free.stakes * weights, choices)
            situations = state.situations(plan, seen, rows)
            cheaper = min(state.parameters.mending_margin / margin, 1)
            limits = limits_for(state, state.parameters.mending_price * cheaper)
            distiller = Annealer(plan, situations, advice, limits, written)
            distiller.improve(1 + (margin < 1))
            distiller.anneal(self._annealing_steps(state, latest.rows), state.rng)
            new = distiller.plan
            if not any(plays_as(new, each) for each in (plan, *mended.values())):
                mended[margin] = new
        return mended
