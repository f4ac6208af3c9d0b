"""Exploring, learning what moves are worth, and distilling that into rules."""

import math
from operator import itemgetter

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.disasters import note_disasters
from saga.engine.learners.plus.distilling.advice import Regrets, regrets_of
from saga.engine.learners.plus.distilling.students import Students
from saga.engine.learners.plus.experience import Moves, joined
from saga.engine.learners.plus.explorer import Explorer, Guide
from saga.engine.learners.plus.player import Batch
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge, plays_as
from saga.engine.learners.plus.state import State, Turn
from saga.engine.learners.plus.value_model import Training, ValueModel
from saga.engine.records import Array
from saga.engine.rules.plan import Plan

FIRST_MOVES, FIRST_TURN, SHORTEST_TURN, MOVES_A_LESSON = 800, 3500, 2000, 300
RESTART_AT, MOST_UPDATES = 8000, 6000
FIRST_HORIZON, GROWING_HORIZON = 15, 20  # moves: at first, and more with each `settling`
ACTING_WORK, UPDATE_WORK, FITTING_WORK = 2, 14, 35_000
LONG_EPISODE, MOST_STRETCH = 80, 2.7  # longer episodes take more steps of reward in a target
LONGEST_TURN = 200  # episodes
WEIGHT, LEAST_SUITED, FAILURES_TO_HALVE, MOST_LAG = 8.0, 0.15, 3, 1.5
MOST_ROUNDS, SCREENING_CASES, KEPT_ROUNDS = 4, 4, 8
FIRST_RANDOMNESS = 0.6
MOST_SENSORS, MOST_WEIGHED_MOVES = 200, 60_000


class Values(Proposer):
    parameter, price = "value_model", 10.0
    cause = "A model of what each move is worth found that the plan was losing payoff here."
    has_policy, advice = False, Regrets

    def __init__(self) -> None:
        self._students, self._explored, self._lessons = Students(), 0, 0
        self._visited: list[Moves] = []  # by the plans that were last distilled
        self._model: ValueModel | None = None
        self._models, self._trained, self._length = 0, 0.0, 0.0
        self._lag = 0.0  # how far its plans have lately been behind the champion, in deviations

    def weight(self, state: State) -> float:
        world = state.task.world
        if not state.task.choices.complete or len(world.schema.sensors) > MOST_SENSORS:
            return 0.0
        if len(world.schema.sensors) == 1 and state.task.suits_search:  # a table is exact
            return 0.0
        # Sums suit readings that vary smoothly, and the model's own best moves suit the others.
        suits = state.task.smoothness if self.has_policy else 1 - state.task.smoothness
        age = min(self._explored / state.parameters.settling, 1)
        doubt = (1 + self.failures / FAILURES_TO_HALVE) * (1 + self._lag * age)
        return WEIGHT * state.told * (LEAST_SUITED + suits) * (2 - age) / doubt**2

    def least_moves(self, state: State) -> float:
        return SHORTEST_TURN if self._explored else FIRST_TURN

    def turn(self, state: State) -> Turn[None]:
        began, self._length = state.moves, self._length or state.episode_length
        longest = max(LONGEST_TURN * state.episode_length, 10 * SHORTEST_TURN)
        until = min(self.allowance(state, self.least_moves(state)), began + longest)
        while state.moves < until:
            yield from self._explore(state)
        champion = state.champion
        if self._model:
            note_disasters(state)
            for plan in (yield from self._distilled(state, (state.moves - began) / 2)):
                if state.champion is champion:
                    yield from challenge(state, Challenger(plan, self.cause))
        self.failures *= self._explored > state.parameters.settling  # it needs time to learn

    def _explorer(self, state: State, age: float) -> Explorer:
        model, guide = self._model, None
        # One lesson in a few strays from the champion, since that is the plan to be improved.
        if model and (self._lessons % 4 or not state.champion.plan.rules):
            guide = Guide(model.features, model.network)
        randomness = max(FIRST_RANDOMNESS * (1 - 2 * age), state.parameters.exploration)
        return Explorer(state.task.choices, guide, randomness if model else 1, state.new_seed())

    def _explore(self, state: State) -> Turn[None]:
        began, age = state.moves, self._explored / state.parameters.settling
        count = math.ceil(max(MOVES_A_LESSON, self._explored / 100) / self._length)
        count += count % 2 * (count > 1 or age > 1 / 2)  # so that two workers are both busy
        self._lessons += 1
        actor = self._explorer(state, age)
        yield from state.play(
            Batch(state.champion.plan, state.fresh_cases(count), PRACTICE, actor=actor)
        )
        self._explored += state.moves - began
        self._length += ((state.moves - began) / count - self._length) / 2
        self.work += ACTING_WORK * (state.moves - began)
        if state.experience.rows:
            self._train(state, age)

    def _train(self, state: State, age: float) -> None:
        task, parameters, moves = state.task, state.parameters, state.experience.moves
        # Good play reaches other readings than random play, so the model once starts afresh.
        restarts = self._models == 1 and not self.has_policy and self._explored >= RESTART_AT
        if (restarts or (not self._model and self._explored >= FIRST_MOVES)) and moves.reward.any():
            latest = moves.at(slice(moves.rows // 2, None))
            latest = latest if latest.reward.any() else moves
            self._models, self._trained = self._models + 1, 0
            self._model = ValueModel(
                task.world.schema, task.choices, latest, parameters.width, state.rng, self.has_policy
            )
            state.model = state.model if self.has_policy else self._model
        if self._model:
            # Others' moves are less varied than its own, so they are worth less training.
            worth = (state.experience.total - self._explored) / 4 + self._explored
            each = parameters.updates * (1 / math.sqrt(max(age / 3, 1)) + 1 / (1 + 10 * age))
            updates = min(round(each * (worth - self._trained)), MOST_UPDATES)
            self._model.train(moves, updates, self._training(state, age), state.rng)
            self._trained = worth
            self.work += UPDATE_WORK * updates

    def _training(self, state: State, age: float) -> Training:
        """A short horizon is learned from fewer moves, so it starts short and grows."""
        parameters, length = state.parameters, self._length
        horizon = FIRST_HORIZON + max(GROWING_HORIZON, length / 2) * age
        if not state.task.world.pays_along_the_way:
            horizon = max(horizon, 2 * length)
        discount = min(1 - 1 / horizon, parameters.discount)
        rate = parameters.learning_rate / (1 + 2 * age)
        steps = round(parameters.return_steps * min(max(length / LONG_EPISODE, 1), MOST_STRETCH))
        return Training(discount, steps, parameters.batch, rate, parameters.target_rate)

    def _distilled(self, state: State, allowance: float) -> Turn[list[Plan]]:
        """Fit a plan, let it play, and fit it again where that took it. Give the best tries."""
        moves, champion = state.experience.moves, state.champion
        recent = moves.at(slice(max(moves.rows // 3, moves.rows - MOST_WEIGHED_MOVES), None))
        count = min(max(round(allowance / 2 / self._length), 1), SCREENING_CASES)
        general, cases = self._drawn(state, recent), state.fresh_cases(count)
        until = state.moves + allowance
        tries: list[tuple[float, Plan]] = []
        for round_ in range(MOST_ROUNDS):
            own = [self._drawn(state, joined(self._visited))] if self._visited else []
            situations, regrets = zip(general, *own, strict=True)
            advice = self.advice(np.concatenate(regrets), state.task.choices)
            if not advice.stakes > 0:
                return []
            seen = joined(situations)
            # Each situation follows the move before it, which a `previous` may read.
            fit = self._students.fit(state, seen, np.arange(1, seen.rows, 2), advice, round_ == 0)
            self.work += FITTING_WORK * len(fit)
            plans = [plan for plan in fit if not any(plays_as(plan, each) for _, each in tries)]
            if not plans:
                break
            results = yield from state.play(*(Batch(plan, cases, PRACTICE) for plan in plans))
            tries += zip((float(each.payoffs.mean()) for each in results), plans, strict=True)
            visited = [each.moves for each in results if each.moves and each.moves.rows]
            self._visited = [*self._visited, *visited][-KEPT_ROUNDS:]
            if state.moves > until:
                break
        tries.sort(key=itemgetter(0), reverse=True)
        payoffs, spread = champion.payoffs, champion.payoffs.std() or math.inf
        if tries:
            lag = min(max((payoffs.mean() - tries[0][0]) / spread, 0), MOST_LAG)
            self._lag += (lag - self._lag) / 3
        least = payoffs.mean() - 2 * payoffs.std() / math.sqrt(count)
        return [plan for payoff, plan in tries[:2] if payoff >= least]

    def _worths(self, moves: Moves) -> Array:
        assert self._model
        return self._model.advantages(moves)

    def _drawn(self, state: State, moves: Moves) -> tuple[Moves, Array]:
        """Draw situations and their regrets, more often where much is at stake."""
        regrets = regrets_of(self._worths(moves), moves.allowed, state.task.choices)
        if self._students.lessons % 3:  # at times a precaution is doubted, for the race to judge
            precautions.defer(state, moves, regrets)
        stakes, most = regrets.mean(axis=1), state.parameters.situations / 2
        chances = np.minimum(most * (stakes / (stakes.sum() or 1) + 1 / len(stakes)) / 2, 1)
        rows = np.flatnonzero(state.rng.random(len(chances)) < chances)
        pairs = np.column_stack([np.maximum(rows - 1, 0), rows]).ravel()
        return moves.at(pairs), regrets[rows] / chances[rows, None] / len(stakes)
