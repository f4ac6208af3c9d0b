"""What the proposers that learn a value model share: exploring, training, and screening plans."""

import math
from abc import abstractmethod

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.disasters import expected_loss
from saga.engine.learners.plus.distilling.advice import regrets_of
from saga.engine.learners.plus.experience import Experience, Moves
from saga.engine.learners.plus.explorer import Explorer
from saga.engine.learners.plus.linear_policy import Steps
from saga.engine.learners.plus.player import Batch, Played
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.state import State, Turn
from saga.engine.learners.plus.value_model import Training, ValueModel
from saga.engine.records import Array
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Linear

SHORTEST_TURN = 2000  # moves
LONGEST_TURN, LONGEST_TURN_MOVES = 200, 50_000  # episodes, or these moves if they are more
TRIAL_EPISODES = 300
LONG_EPISODE, MOST_STRETCH = 80, 2.7  # longer episodes take more steps of reward in a target
ACTING_WORK, UPDATE_WORK, FITTING_WORK = 2, 14, 25_000
MOST_LAG = 1.5
FEW_CASES, MOST_CASES = 4, 2000
MOST_SENSORS = 200
FEWEST_VALUES = 20  # of a reading that may be shifted a little

Try = tuple[Array, Plan]  # a plan, after its payoffs in the screening


class Modelling(Proposer):
    price = 10.0
    cause: str
    has_policy = False

    def __init__(self) -> None:
        self._model: ValueModel | None = None
        self._explored, self._trained = 0, 0.0  # moves
        self._length = self._first_length = 0.0  # of its latest episodes, and as its model began
        self._lag = 0.0  # how far its plans have lately been behind the champion, in deviations

    @abstractmethod
    def _suits(self, state: State) -> float:
        """Say how well it suits the world, from 0 to about 1."""

    def weight(self, state: State) -> float:
        world = state.task.world
        if not state.task.choices.complete or len(world.schema.sensors) > MOST_SENSORS:
            return 0.0
        if len(world.schema.sensors) == 1 and state.task.suits_search:  # a table is exact
            return 0.0
        age = min(self._trial(state), 1)
        doubt = (1 + self.failures / state.parameters.model_failures) * (1 + self._lag * age)
        weight = state.parameters.model_weight * state.told * self._suits(state)
        return weight * (2 - age) / doubt**2

    def least_moves(self, state: State) -> float:
        if not self._explored:
            return state.parameters.first_exploring
        return max(SHORTEST_TURN, state.parameters.late_exploring * state.moves)

    def _age(self, state: State) -> float:
        return self._explored / state.parameters.settling

    def _trial(self, state: State) -> float:
        """Give its age as a share of that at which it can be judged. Long episodes teach slowly."""
        return self._explored / max(state.parameters.settling, TRIAL_EPISODES * self._length)

    def _moves_to_explore(self, state: State) -> float:
        longest = max(LONGEST_TURN * state.episode_length, LONGEST_TURN_MOVES)
        return min(self.turn_moves(state), longest)

    def _explore(self, state: State, actor: Explorer, moves: float) -> Turn[Played]:
        began, self._length = state.moves, self._length or state.episode_length
        count = math.ceil(moves / self._length)
        # An even number keeps two workers busy.
        count += count % 2 * (count > 1 or self._age(state) > 1 / 2)
        cases = state.fresh_cases(count)
        (played,) = yield from state.play(Batch(state.champion.plan, cases, PRACTICE, actor=actor))
        self._explored += state.moves - began
        self._length += ((state.moves - began) / count - self._length) / 2
        self.work += ACTING_WORK * (state.moves - began)
        return played

    def _experience(self, state: State) -> Experience:
        """Give the moves that it learns from."""
        return state.varied

    def _start_model(self, state: State) -> None:
        """Make a new model, unless nothing has yet been paid."""
        task, moves = state.task, self._experience(state).moves
        latest = moves.at(slice(moves.rows // 2, None))
        if paid := next((each for each in (latest, moves) if each.reward.any()), None):
            sizes = task.world.schema, task.choices, paid, state.parameters.width
            self._model, self._trained = ValueModel(*sizes, state.rng, self.has_policy), 0
            self._first_length = self._length

    def _train(self, state: State, planned: Array | None = None) -> None:
        if not self._model:
            return
        parameters, age, length = state.parameters, self._age(state), self._length
        # Others' moves are less varied than its own, so they are worth less training.
        others = max(self._experience(state).total - self._explored, 0) / 4
        worth = self._explored + min(others, self._explored + state.parameters.settling / 2)
        each = 1 / math.sqrt(max(age / 3, 1)) + 1 / (1 + 10 * age)
        if self.has_policy and self._first_length < LONG_EPISODE / 2:
            each += parameters.early_updates * state.task.smoothness / (1 + (12 * age) ** 2)
        updates = round(parameters.updates * each * (worth - self._trained))
        updates = min(updates, parameters.most_updates)
        # Better moves are found sooner with a short horizon, so that starts short and grows.
        horizon = parameters.horizon + max(parameters.horizon_growth, length / 2) * age
        if planned is not None:
            horizon = length
        if not state.task.world.pays_along_the_way:
            horizon = 2 * length
        steps = parameters.return_steps * min(max(length / LONG_EPISODE, 1), MOST_STRETCH)
        how = Training(
            min(
                1 - 1 / max(horizon, parameters.horizon + parameters.horizon_growth * age),
                parameters.discount,
            ),
            max(round(min(steps, length * parameters.return_share)), 1),
            parameters.batch,
            parameters.learning_rate / (1 + 2 * age),
            parameters.target_rate,
            Steps(
                parameters.actor_rate,
                parameters.actor_shrinkage,
                parameters.actor_entropy,
                parameters.actor_revival,
            ),
        )
        self._model.train(self._experience(state).moves, updates, how, state.rng, planned)
        self._trained, self.work = worth, self.work + UPDATE_WORK * updates

    def _worths(self, moves: Moves) -> Array:
        assert self._model
        return self._model.advantages(moves)

    def _drawn(
        self, state: State, moves: Moves, most: float, defers: bool
    ) -> tuple[Moves, Array, Array]:
        """Draw situations, more often where much is at stake. Give their regrets and weights.

        Each situation follows the move before it, which a `previous` may read.
        """

        def regrets_in(each: Moves) -> Array:
            regrets = regrets_of(self._worths(each), each.allowed, state.task.choices)
            if defers:
                precautions.defer(state, each, regrets)
            return regrets

        stakes = regrets_in(moves).mean(axis=1)
        chances = np.minimum(most * (stakes / (stakes.sum() or 1) + 1 / len(stakes)) / 2, 1)
        rows = np.flatnonzero(state.rng.random(len(chances)) < chances)
        pairs = moves.at(np.column_stack([np.maximum(rows - 1, 0), rows]).ravel())
        if self.has_policy:
            pairs = _scattered(state, pairs)
        weights = 1 / chances[rows] / len(stakes)
        return pairs, regrets_in(pairs)[1::2] * weights[:, None], weights

    def _annealing_steps(self, state: State, moves: float) -> int:
        """It is too dear where moves are very cheap. Long episodes add up a model's errors."""
        pays = not state.task.suits_search and self._length < state.parameters.annealed_episode
        return int(min(state.parameters.annealing * moves, state.parameters.most_annealing)) * pays

    def _screening_cases(self, state: State, moves: float) -> Array:
        episodes = moves / self._length
        share = int(episodes / state.parameters.screened_plans)
        count = max(min(round(episodes / 2), FEW_CASES), share, 1)
        return state.fresh_cases(min(count, MOST_CASES, state.task.world.cases or count))

    def _screen(self, state: State, plans: list[Plan], cases: Array) -> Turn[list[Played]]:
        self.work += FITTING_WORK * len(plans)
        return (yield from state.play(*(Batch(plan, cases, PRACTICE) for plan in plans)))

    def _race_the_best(self, state: State, tries: list[Try], cases: Array) -> Turn[None]:
        champion, feared = state.champion, expected_loss(state, state.champion.plan)
        # So few cases would not show a rare loss that a plan avoids.
        tries = [(payoffs + feared - expected_loss(state, plan), plan) for payoffs, plan in tries]
        distinct = {payoffs.tobytes(): (payoffs, plan) for payoffs, plan in reversed(tries)}
        tries = sorted(distinct.values(), key=lambda each: -each[0].mean())[:2]
        spread, usual = champion.payoffs.std(), champion.payoffs.mean()
        if tries and len(cases) >= FEW_CASES:  # enough for shared luck to cancel
            usual = (yield from state.play(state.batch(champion.plan, cases, PRACTICE)))[0].payoffs
        for place, (payoffs, plan) in enumerate(tries):
            gains = payoffs - usual
            error = (gains.std(ddof=1) if np.ndim(usual) else spread) / math.sqrt(len(cases))
            if spread and not place:
                self._lag += (min(max(-gains.mean() / spread, 0), MOST_LAG) - self._lag) / 3
            # A race against written rules is long, so it takes more to begin one.
            least = (place + champion.is_seed - 1) * error
            if state.champion is champion and gains.mean() >= least:
                yield from challenge(state, Challenger(plan, self.cause))


def _scattered(state: State, pairs: Moves) -> Moves:
    """Shift the real readings of each pair of moves at random, some pairs more than others.

    In good play readings move together, so a plan could fit it by the wrong ones, and then not
    know how to recover. This shows it the advice off that track too, at no cost in moves.
    """
    values = pairs.values.copy()
    sizes = state.parameters.scatter * state.rng.random(pairs.rows // 2)
    for sensor, column in zip(state.task.world.schema.sensors, values.T, strict=True):
        known = column[np.isfinite(column)]
        if (
            isinstance(sensor, Linear)
            and not sensor.whole
            and len(np.unique(known)) > FEWEST_VALUES
        ):
            column += np.repeat(state.rng.normal(0, sizes * known.std()), 2)
            column.clip(known.min(), known.max(), out=column)
    return pairs._replace(values=values)
