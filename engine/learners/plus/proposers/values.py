"""Exploring, learning what moves are worth if the best ones follow, and distilling that."""

import numpy as np

from saga.engine.learners.plus.disasters import note_disasters
from saga.engine.learners.plus.distilling.advice import Regrets
from saga.engine.learners.plus.distilling.students import Effort, Students
from saga.engine.learners.plus.experience import Moves, joined
from saga.engine.learners.plus.explorer import Explorer, Guide
from saga.engine.learners.plus.proposers.modelling import Modelling, Try
from saga.engine.learners.plus.race import plays_as
from saga.engine.learners.plus.state import State, Turn
from saga.engine.records import Array

FIRST_MOVES, MOVES_A_LESSON = 800, 200
FREE_JUDGING = 5000  # moves, besides the share `judging`
CHEAP_EPISODE = 150  # moves. Shorter ones allow more than a move of judging for each of exploring
MOST_STRAYING = 0.3  # of the moves
KEPT_ROUNDS, MOST_WEIGHED_MOVES = 8, 60_000


class Values(Modelling):
    parameter = "value_model"
    cause = "A model of what each move is worth found that the plan was losing payoff here."
    advice, _screening = Regrets, 0.5  # moves for each of exploring

    def __init__(self) -> None:
        super().__init__()
        self._students, self._lessons = Students(), 0
        self._best_play = -np.inf  # its highest mean payoff in a turn of exploring
        self._visited: list[Moves] = []  # by the plans that were last distilled

    def _suits(self, state: State) -> float:
        return 1.1 - 0.75 * self._suits_a_policy(state)  # some smooth worlds need more than sums

    def _suits_a_policy(self, state: State) -> float:
        """A policy's gradient is next to nothing where only a rare goal pays."""
        return 0.0 if state.pays_only_for_time else state.task.smoothness

    def turn(self, state: State) -> Turn[None]:
        began, moves, payoffs = state.moves, self._moves_to_explore(state), list[float]()
        told = state.told
        while state.moves < began + moves:
            if state.told < told / 4:  # its first moves have shown that rewards tell little here
                return
            before, self._lessons = self._explored, self._lessons + 1
            lesson = max(MOVES_A_LESSON, self._explored / 100)
            played = yield from self._explore(state, self._explorer(state), lesson)
            payoffs += played.payoffs.tolist()
            if self._experience(state).rows and self._needs_a_model(state, before):
                self._start_model(state)
            self._train(state)
        if self._model:
            state.model = state.model if self.has_policy else self._model
            note_disasters(state)
            # Judging plans takes some tens of episodes, which long ones make dear.
            judged = self.moves + state.moves - began - self._explored
            share = max(CHEAP_EPISODE / self._length, state.parameters.judging)
            if judged > share * self._explored + FREE_JUDGING:
                self.failures -= 1  # it has not been tried
                return
            allowance = (state.moves - began) * self._screening
            yield from self._distil(state, allowance * (1 + min(state.lateness, 2)))
        # It has not failed while it is young and not far behind, or its play is plainly improving.
        error = np.std(payoffs) / np.sqrt(len(payoffs))
        is_judged = self._trial(state) > 1 or self._lag > 1
        self.failures *= bool(is_judged and np.mean(payoffs) - error < self._best_play)
        self._best_play = max(self._best_play, float(np.mean(payoffs)))

    def _needs_a_model(self, state: State, explored_before: int) -> bool:
        is_first = not self._model and self._explored >= FIRST_MOVES
        # Good play reaches other readings than random play, so the model once starts afresh.
        restarts = explored_before < state.parameters.model_restart <= self._explored
        return is_first or (restarts and not self.has_policy)

    def _explorer(self, state: State) -> Explorer:
        model, guide = self._model, None
        # One lesson in a few strays from the champion, since that is the plan to be improved.
        if model and (self._lessons % 4 or not state.champion.plan.rules):
            guide = Guide(model.features, model.network)
        randomness = state.parameters.first_exploration * (1 - 2 * self._age(state))
        straying = min(state.parameters.strays / max(self._length, 1), MOST_STRAYING)
        randomness = max(randomness, straying, state.parameters.exploration) if model else 1
        return Explorer(state.task.choices, guide, randomness, state.new_seed())

    def _effort(self, state: State, allowance: float) -> Effort:
        doubt = max(1 / (1 + 2 * self._trial(state)), state.parameters.late_term_price)
        return Effort(doubt, self._annealing_steps(state, allowance))

    def _distil(self, state: State, allowance: float) -> Turn[None]:
        """Fit a plan, let it play, and fit it again where that took it. Race the best tries."""

        def drawn(moves: Moves) -> tuple[Moves, Array]:
            # At times a precaution is doubted, for the race to judge.
            most, defers = state.parameters.situations / 2, bool(self._students.lessons % 3)
            return self._drawn(state, moves, most, defers)[:2]

        moves, until = self._experience(state).moves, state.moves + allowance
        general = drawn(
            moves.at(slice(max(moves.rows // 3, moves.rows - MOST_WEIGHED_MOVES), None))
        )
        cases, tries = self._screening_cases(state, allowance), list[Try]()
        effort = self._effort(state, allowance)
        for round_ in range(state.parameters.refits):
            own = [drawn(joined(self._visited))] if self._visited else []
            situations, regrets = zip(general, *own, strict=True)
            advice = self.advice(np.concatenate(regrets), state.task.choices)
            if not advice.stakes > 0:
                break
            seen = joined(situations)
            fit = self._students.fit(
                state, seen, np.arange(1, seen.rows, 2), advice, round_ == 0, effort
            )
            plans = [plan for plan in fit if not any(plays_as(plan, each) for _, each in tries)]
            if not plans:
                break
            began = state.moves
            results = yield from self._screen(state, plans, cases)
            tries += zip((each.payoffs for each in results), plans, strict=True)
            visited = [each.moves for each in results if each.moves and each.moves.rows]
            self._visited = [*self._visited, *visited][-KEPT_ROUNDS:]
            if state.moves + (state.moves - began) / len(plans) / 2 > until:
                break
        yield from self._race_the_best(state, tries, cases)
