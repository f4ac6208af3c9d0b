"""Tuning all of the champion's numbers together, and giving its sums more terms."""

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.editing import in_order, tidied
from saga.engine.learners.plus.numbers import Numbers
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.reshaping import normalised, plainer, widened, without_weak_rules
from saga.engine.learners.plus.state import State, Turn
from saga.engine.learners.plus.tuner import Tuner

FEWEST_GENERATIONS, MOST_NUMBERS = 2, 64
FAILURES_TO_RESTART = 2
LONG_EPISODE = 150  # moves
COMPILED_MOVES = 100_000  # that a turn's own work is worth
EPISODES_A_CASE = 400
# Start by start, as shares of the parameter `step`. Params are sought far and near by turns.
STEPS, PARAM_STEPS = (1.0, 1.0, 0.4), (1.5, 0.4)


class Tuning(Proposer):
    """It starts again when another proposer has changed the champion, or it has failed twice."""

    parameter = "numbers"
    cause = "Its numbers were off: tuning them together on shared cases found better ones."

    def __init__(self) -> None:
        self._tuner: Tuner | None = None
        self._champion = -1  # the last that it started from or made
        self._barren = -1  # one that has no numbers
        self._starts = self._rejections = self._defeats = 0

    def weight(self, state: State) -> float:
        is_barren = self._barren == state.champion.number or not state.champion.plan.rules
        if _has_params(state) and not self._starts:  # its author has said what to tune
            return 100 * state.parameters.tuning_weight
        # Where states are few, aimed changes set each bound of their own plans exactly.
        is_tabular = state.task.suits_search and not state.task.world.compiled
        is_barren |= is_tabular and state.champion.screened and not _has_params(state)
        # It learns one number from an episode, where the models learn one from each move.
        length = state.told * state.champion.episode_length / LONG_EPISODE
        doubt = max(length, 1) * (1 + self.failures / state.parameters.tuning_failures)
        # The models find the plan's shape first, unless its author has said what to tune.
        is_early = state.moves < state.parameters.settling and not _has_params(state)
        doubt *= 1 + state.parameters.tuning_delay * state.told * is_early
        return 0.0 if is_barren else state.parameters.tuning_weight / doubt

    def least_moves(self, state: State) -> float:
        return max(
            state.parameters.tuning_episodes * state.champion.episode_length,
            COMPILED_MOVES * state.task.world.compiled,
        )

    def _is_stale(self, state: State) -> bool:
        has_failed = self._defeats or (
            self._rejections and not self._rejections % FAILURES_TO_RESTART
        )
        return self._champion != state.champion.number or bool(has_failed)

    def _start(self, state: State) -> Tuner | None:
        plan, written = state.champion.plan, state.written
        only_params = state.task.only_params or (_has_params(state) and self._starts % 4 == 0)
        is_plain = self._starts % 4 == 1
        if not only_params:
            plan = in_order(plan, state.task.world.schema)
            # Now and then the precautions' numbers are tuned too. The race then asks for more.
            written = written if self._starts % 3 == 2 else precautions.written_now(state)
            if is_plain:
                plan = plainer(without_weak_rules(plan, state), state)
            elif self._starts % 4 == 3:
                plan = widened(plan, state)
        numbers = Numbers(plan, state.recent(plan), written, only_params, is_plain)
        if not 0 < numbers.count <= MOST_NUMBERS and not only_params:
            self._barren = state.champion.number
            return None
        # A search that ends plainly worse than it began has stepped over a cliff.
        steps = PARAM_STEPS if state.task.only_params else STEPS
        step = state.parameters.step * steps[self._starts % len(steps)] / 2 ** min(self._defeats, 3)
        cases = 0.7 * self._tuner.cases + 1 if self._tuner else 3
        return Tuner(numbers, step, cases, self._allowance(state) / state.champion.episode_length)

    def _allowance(self, state: State) -> float:
        return self.turn_moves(state, state.moves * state.parameters.tuning_turn)

    def turn(self, state: State) -> Turn[None]:
        champion = state.champion
        if not state.experience.rows:
            yield from state.play(state.batch(champion.plan, state.fresh_cases(2), PRACTICE))
        if not self._tuner or self._tuner.has_collapsed or self._is_stale(state):
            self._tuner = self._start(state) if state.experience.rows else None
            self._starts += 1
        if tuner := self._tuner:
            until, generations = state.moves + self._allowance(state), 0
            tuner.forget_means()
            fewest = FEWEST_GENERATIONS * (4 if state.task.only_params else 1 + _has_params(state))
            while generations < fewest or state.moves < until:
                if state.task.only_params:  # a gentle slope is crossed by many cheap generations
                    tuner.cases = min(tuner.cases, 2 + state.episodes / EPISODES_A_CASE)
                yield from tuner.generation(state)
                generations += 1
                if _has_leapt(state, tuner):
                    break
            plan = tuner.best[1] if tuner.best and _has_leapt(state, tuner) else tuner.plan
            plan = normalised(tidied(plan, state.written.lets, state.task.world.schema), state)
            gain = yield from challenge(state, Challenger(plan, self.cause))
            self._defeats = self._defeats + 1 if gain and gain.mean + gain.error < 0 else 0
        self._rejections = (self._rejections + 1) * (state.champion is champion)
        self._champion = state.champion.number


def _has_params(state: State) -> bool:
    return any(each.range for each in state.champion.plan.params.values())


def _has_leapt(state: State, tuner: Tuner) -> bool:
    """Say whether a candidate has solved the world outright, which the mean may not have."""
    goal = state.task.world.top_payoff or state.task.world.good_mean
    if not (goal and tuner.best):
        return False
    return bool(state.champion.payoffs.mean() < goal / 2 < goal <= tuner.best[0])
