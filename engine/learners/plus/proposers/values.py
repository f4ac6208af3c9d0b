"""Exploring, learning what moves are worth, and distilling that into rules."""

import math

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.disasters import note_disasters
from saga.engine.learners.plus.distilling.advice import Regrets, regrets_of
from saga.engine.learners.plus.distilling.students import Students
from saga.engine.learners.plus.player import Batch
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.state import State, Turn
from saga.engine.learners.plus.value_model import Features, Network, Training, ValueModel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import Reading
from saga.engine.rules.plan import Plan

FIRST_MOVES, FIRST_TURN, MOVES_A_LESSON = 800, 1500, 400
RESTART_AT, MOST_UPDATES = 8000, 6000
FIRST_HORIZON, GROWING_HORIZON = 10, 20  # moves: at first, and more with each `settling`
FIRST_RANDOMNESS = 0.6
SHORT_EPISODE = 15  # moves. With the payoff only at the end, longer episodes tell the model less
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
    parameter, work = "value_model", 10.0

    def __init__(self) -> None:
        self._students, self._explored, self._lessons = Students(), 0, 0
        self._models, self._trained = 0, 0.0

    def weight(self, state: State) -> float:
        world = state.task.world
        if not state.task.choices.complete or len(world.schema.sensors) > MOST_SENSORS:
            return 0.0
        if world.pays_along_the_way:
            return 8.0
        length = state.moves / max(state.episodes, 1)
        return 6.0 * min(SHORT_EPISODE / max(length, 1), 1) ** 2

    def turn(self, state: State) -> Turn[None]:
        until = self.allowance(state, FIRST_TURN)
        while state.moves < until:
            yield from self._explore(state)
        if state.model:
            note_disasters(state)
            champion = state.champion
            for plan in self._distilled(state):
                if state.champion is champion:
                    yield from challenge(state, Challenger(plan, CAUSE))

    def _explore(self, state: State) -> Turn[None]:
        parameters, model, began = state.parameters, state.model, state.moves
        age = self._explored / parameters.settling
        randomness = max(FIRST_RANDOMNESS * (1 - 2 * age), parameters.exploration) if model else 1
        lesson = max(MOVES_A_LESSON, self._explored / 100)
        count = 2 * math.ceil(lesson / 2 / max(state.moves / max(state.episodes, 1), 1))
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
            each = parameters.updates * (1 / math.sqrt(max(age, 1)) + 1 / (1 + 10 * age))
            updates = min(round(each * (worth - self._trained)), MOST_UPDATES)
            state.model.train(moves, updates, self._training(state, age), state.rng)
            self._trained = worth

    def _training(self, state: State, age: float) -> Training:
        """A short horizon is learned from fewer moves, so it starts short and grows."""
        parameters, horizon = state.parameters, FIRST_HORIZON + GROWING_HORIZON * age
        if not state.task.world.pays_along_the_way:
            horizon = max(horizon, 2 * state.moves / state.episodes)
        discount = min(1 - 1 / horizon, parameters.discount)
        rate = parameters.learning_rate / (1 + 2 * age)
        return Training(
            discount, parameters.return_steps, parameters.batch, rate, parameters.target_rate
        )

    def _distilled(self, state: State) -> list[Plan]:
        """Fit plans to recent situations. Those in which much is at stake are drawn more often."""
        assert state.model
        moves, choices, most = (
            state.experience.moves,
            state.task.choices,
            state.parameters.situations,
        )
        first = max(moves.rows // 3, moves.rows - MOST_WEIGHED_MOVES)
        recent = moves.at(slice(first, None))
        regrets = regrets_of(state.model.advantages(recent), recent.allowed, choices)
        precautions.defer(state, recent, regrets)
        stakes = regrets.mean(axis=1)
        if not stakes.any():
            return []
        chances = np.minimum(most * (stakes / stakes.sum() + 1 / len(stakes)) / 2, 1)
        rows = np.flatnonzero(state.rng.random(len(chances)) < chances)
        advice = Regrets(regrets[rows] / chances[rows, None], choices)
        return self._students.fit(state, moves, first + rows, advice)
