"""Exploring, learning what moves are worth, and distilling that into rules."""

import math
from operator import itemgetter

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.disasters import note_disasters
from saga.engine.learners.plus.distilling.advice import Regrets, regrets_of
from saga.engine.learners.plus.distilling.students import Students
from saga.engine.learners.plus.experience import Moves, joined
from saga.engine.learners.plus.player import Batch
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge, plays_as
from saga.engine.learners.plus.state import State, Turn
from saga.engine.learners.plus.value_model import Features, Network, Training, ValueModel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import Reading
from saga.engine.rules.plan import Plan

FIRST_MOVES, FIRST_TURN, MOVES_A_LESSON = 800, 1500, 400
RESTART_AT, MOST_UPDATES = 8000, 6000
FIRST_HORIZON, GROWING_HORIZON = 10, 20  # moves: at first, and more with each `settling`
ACTING_WORK, UPDATE_WORK, FITTING_WORK = 2, 14, 35_000
LONGEST_TURN = 200  # episodes
WEIGHT, FAILURES_TO_HALVE = 8.0, 3
MOST_ROUNDS, SCREENING_CASES, KEPT_ROUNDS = 4, 4, 8
FIRST_RANDOMNESS = 0.6
MOST_SENSORS, MOST_WEIGHED_MOVES = 200, 60_000
CAUSE = "A model of what each move is worth found that the plan was losing payoff here."


class Explorer:
    """Follows the model or the plan, with runs of random moves (Dabney et al., 2021)."""

    def __init__(
        self,
        choices: Choices,
        model: tuple[Features, Network] | None,
        randomness: float,
        seed: int,
    ) -> None:
        self._choices, self._model, self._randomness, self._seed = choices, model, randomness, seed
        self._meanings = np.full((len(choices), len(choices.offers)), np.nan)
        for offer in choices.offers.values():
            self._meanings[offer.first :, offer.number][: len(offer.values)] = offer.values

    def start(self, case: int) -> None:
        self._rng, self._repeats = np.random.default_rng([self._seed, case]), 0

    def act(self, readings: Records[Reading], number: int, allowed: Array, done: Array) -> Array:
        if self._repeats <= 0 and self._rng.random() < self._randomness:
            self._whim = self._rng.random(len(allowed))
            self._repeats = min(int(self._rng.zipf(3.0)), 30)
        self._repeats -= 1
        if self._repeats >= 0:
            worth = self._whim
        elif self._model:
            features, network = self._model
            worth = network(features(readings["value"][None, :-1], np.array([number])))[0, 1:]
        else:
            return done
        worth, done[:] = np.where(allowed, worth, -np.inf), np.nan
        for span in self._choices.spans:
            np.fmax(done, self._meanings[span.start + worth[span].argmax()], out=done)
        return done


class Values(Proposer):
    parameter, price = "value_model", 10.0

    def __init__(self) -> None:
        self._students, self._explored, self._lessons = Students(), 0, 0
        self._visited: list[Moves] = []  # by the plans that were last distilled
        self._models, self._trained = 0, 0.0

    def weight(self, state: State) -> float:
        world = state.task.world
        if not state.task.choices.complete or len(world.schema.sensors) > MOST_SENSORS:
            return 0.0
        if len(world.schema.sensors) == 1 and state.task.suits_search:  # a table is exact
            return 0.0
        return WEIGHT * state.told / (1 + self.failures / FAILURES_TO_HALVE) ** 2

    def least_moves(self, state: State) -> float:
        return FIRST_TURN

    def turn(self, state: State) -> Turn[None]:
        began, until = (
            state.moves,
            min(
                self.allowance(state, FIRST_TURN),
                state.moves + max(LONGEST_TURN * state.episode_length, 10 * FIRST_TURN),
            ),
        )
        while state.moves < until:
            yield from self._explore(state)
        champion = state.champion
        if state.model:
            note_disasters(state)
            for plan in (
                yield from self._distilled(state, state.moves + (state.moves - began) / 2)
            ):
                if state.champion is champion:
                    yield from challenge(state, Challenger(plan, CAUSE))
        self.failures *= self._explored > state.parameters.settling  # it needs time to learn

    def _explore(self, state: State) -> Turn[None]:
        parameters, model, began = state.parameters, state.model, state.moves
        age = self._explored / parameters.settling
        randomness = max(FIRST_RANDOMNESS * (1 - 2 * age), parameters.exploration) if model else 1
        lesson = max(MOVES_A_LESSON, self._explored / 100)
        count = 2 * math.ceil(lesson / 2 / state.episode_length)
        # One lesson in a few strays from the champion, since that is the plan to be improved.
        self._lessons += 1
        guide = (
            (model.features, model.network)
            if model and (self._lessons % 4 or not state.champion.plan.rules)
            else None
        )
        actor = Explorer(state.task.choices, guide, randomness, int(state.rng.integers(1 << 62)))
        cases = state.fresh_cases(count)
        yield from state.play(Batch(state.champion.plan, cases, PRACTICE, actor=actor))
        self._explored += state.moves - began
        if not state.experience.rows:
            return
        moves = state.experience.moves
        # Good play reaches other readings than random play, so the model once starts afresh.
        is_due = self._explored >= (RESTART_AT if model else FIRST_MOVES) and self._models < 2
        if is_due and moves.reward.any():
            latest = moves.at(slice(moves.rows // 2, None))
            latest = latest if latest.reward.any() else moves
            task, self._models, self._trained = state.task, self._models + 1, 0
            state.model = ValueModel(
                task.world.schema, task.choices, latest, parameters.width, state.rng
            )
        if state.model:
            # Others' moves are less varied than its own, so they are worth less training.
            worth = state.experience.total / 3 + self._explored
            each = parameters.updates * (1 / math.sqrt(max(age / 3, 1)) + 1 / (1 + 10 * age))
            updates = min(round(each * (worth - self._trained)), MOST_UPDATES)
            state.model.train(moves, updates, self._training(state, age), state.rng)
            self._trained = worth
            self.work += UPDATE_WORK * updates + ACTING_WORK * (state.moves - began)

    def _training(self, state: State, age: float) -> Training:
        """A short horizon is learned from fewer moves, so it starts short and grows."""
        parameters, length = state.parameters, state.episode_length
        horizon = FIRST_HORIZON + max(GROWING_HORIZON, length / 4) * age
        if not state.task.world.pays_along_the_way:
            horizon = max(horizon, 2 * length)
        discount = min(1 - 1 / horizon, parameters.discount)
        rate = parameters.learning_rate / (1 + 2 * age)
        return Training(
            discount, parameters.return_steps, parameters.batch, rate, parameters.target_rate
        )

    def _distilled(self, state: State, until: float) -> Turn[list[Plan]]:
        """Fit a plan, let it play, and fit it again where that took it. Give the best tries."""
        moves, champion = state.experience.moves, state.champion
        recent = moves.at(slice(max(moves.rows // 3, moves.rows - MOST_WEIGHED_MOVES), None))
        general, cases = self._drawn(state, recent), state.fresh_cases(SCREENING_CASES)
        tries: list[tuple[float, Plan]] = []
        for round_ in range(MOST_ROUNDS):
            own = [self._drawn(state, joined(self._visited))] if self._visited else []
            situations, regrets = zip(general, *own, strict=True)
            advice = Regrets(np.concatenate(regrets), state.task.choices)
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
        payoffs = champion.payoffs
        least = payoffs.mean() - 2 * payoffs.std() / math.sqrt(SCREENING_CASES)
        return [plan for payoff, plan in tries[:2] if payoff >= least]

    def _drawn(self, state: State, moves: Moves) -> tuple[Moves, Array]:
        """Draw situations and their regrets, more often where much is at stake."""
        assert state.model
        regrets = regrets_of(state.model.advantages(moves), moves.allowed, state.task.choices)
        if self._students.lessons % 3:  # at times a precaution is doubted, for the race to judge
            precautions.defer(state, moves, regrets)
        stakes, most = regrets.mean(axis=1), state.parameters.situations / 2
        chances = np.minimum(most * (stakes / (stakes.sum() or 1) + 1 / len(stakes)) / 2, 1)
        rows = np.flatnonzero(state.rng.random(len(chances)) < chances)
        pairs = np.column_stack([np.maximum(rows - 1, 0), rows]).ravel()
        return moves.at(pairs), regrets[rows] / chances[rows, None] / len(stakes)
