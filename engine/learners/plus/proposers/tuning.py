"""Tuning all of a plan's numbers together, by CMA-ES (Hansen, 2016) on shared cases."""

import copy
import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.distilling.sums import significant
from saga.engine.learners.plus.editing import UNNAMED, in_order, lets_used, linear_form, tidied
from saga.engine.learners.plus.numbers import Numbers
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.state import State, Turn
from saga.engine.records import Array
from saga.engine.rules.derived import terms
from saga.engine.rules.domains import finite_span
from saga.engine.rules.formulas import Formula, weighted_sum
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import Linear

if TYPE_CHECKING:
    pass

FEWEST_GENERATIONS, MOST_NUMBERS = 2, 64
NOISY, CLEAR = 0.5, 0.85  # the share of the spread of candidates' means that is not luck
ROUNDING = 0.3  # of the search's present spread in a number
COLLAPSED = 0.02  # of its first step
MOST_SUM_TERMS, FIRST_SUMS_STEP, NEXT_TO_NOTHING = 20, 0.5, 1e-300


class Tuner:
    """One search. It plays more cases a generation as the differences sink into the noise."""

    def __init__(self, numbers: Numbers, step: float, cases: float) -> None:
        from cmaes import CMA  # which loads SciPy, if that is installed

        self.numbers, self.cases, self._step = numbers, cases, step
        self._search: CMA = CMA(np.zeros(max(numbers.count, 2)), step, seed=0)
        self._spread = np.full(self._search.dim, step)
        self.best: tuple[float, Plan] | None = None  # of the last generation

    @property
    def plan(self) -> Plan:
        return self.numbers.at(self._search.mean, ROUNDING * self._spread)

    @property
    def has_collapsed(self) -> bool:
        return bool(self._spread.max() < COLLAPSED * self._step or self._spread.max() > 1e3)

    def generation(self, state: State) -> Turn[None]:
        # A copy is what a checkpoint would give back, to the last bit.
        search = self._search = copy.copy(self._search)
        search.reseed_rng(int(state.rng.integers(1 << 32)))
        steps = np.array([search.ask() for _ in range(search.population_size)])
        cases = state.fresh_cases(min(round(self.cases), state.task.world.cases or 1 << 16))
        batches = [state.batch(self.numbers.at(each), cases, PRACTICE) for each in steps]
        payoffs = np.array([played.payoffs for played in (yield from state.play(*batches))])
        means, self._spread = payoffs.mean(axis=1), steps.std(axis=0)
        search.tell(list(zip(steps, -means, strict=True)))
        self.best = means.max(), self.numbers.at(steps[means.argmax()], self._spread * ROUNDING / 3)
        self._adapt(payoffs)

    def _adapt(self, payoffs: Array) -> None:
        means = payoffs.mean(axis=1)
        if payoffs.shape[1] < 2:
            self.cases = 2
            return
        luck = payoffs - means[:, None] - payoffs.mean(axis=0) + means.mean()
        noise = np.square(luck).sum() / (luck.size - sum(luck.shape) + 1) / luck.shape[1]
        clarity = 1 - noise / means.var(ddof=1) if means.var() else 0.0
        self.cases = max(
            self.cases * (1.25 if clarity < NOISY else 0.9 if clarity > CLEAR else 1), 2
        )


def normalised(plan: Plan, state: State) -> Plan:
    """Scale each learned sum that has no weight of 1, and its bounds, so that it has one."""
    seen = state.recent(plan)
    in_actions = lets_used([Rule(actions=rule.actions) for rule in plan.rules], dict(plan.lets))
    for name in [each for each in plan.lets if each not in {*state.written.lets, *in_actions}]:
        weights, _ = linear_form(plan.lets[name]) or ({}, 0.0)
        if weights and 1 not in map(abs, weights.values()):
            lead = abs(
                weights[max(weights, key=lambda n: abs(weights[n]) * np.nanstd(seen.columns[n]))]
            )

            def scaled(number: Any, lead: float = lead) -> Any:
                return significant(number / lead, 2) if isinstance(number, float) else number

            def rescaled(c: Condition, name: str = name) -> Condition:
                return (
                    replace(c, arguments=tuple(map(scaled, c.arguments))) if c.sensor == name else c
                )

            rules = tuple(
                replace(r, conditions=tuple(map(rescaled, r.conditions))) for r in plan.rules
            )
            formula = weighted_sum({each: scaled(weight) for each, weight in weights.items()})
            plan = replace(plan, rules=rules, lets={**plan.lets, name: formula})
    return plan


class Tuning(Proposer):
    """Tunes the champion, and starts again whenever another proposer has changed that."""

    parameter = "numbers"
    cause = "Its numbers were off: tuning them together on shared cases found better ones."

    def __init__(self) -> None:
        self._tuner: Tuner | None = None
        self._champion = (
            self._barren
        ) = -1  # the last that it started from or made; one with no numbers
        self._starts = self._defeats = 0

    def weight(self, state: State) -> float:
        return 3.0 * (self._barren != state.champion.number)

    def _start(self, state: State) -> Tuner | None:
        plan, written = state.champion.plan, precautions.written_now(state)
        # Now and then the precautions' numbers are tuned too. The race then asks for more.
        written = state.written if self._starts % 3 == 2 else written
        plan = plan if state.task.only_params else in_order(plan, state.task.world.schema)
        numbers = Numbers(plan, state.recent(plan), written, state.task.only_params)
        if not 0 < numbers.count <= MOST_NUMBERS and not state.task.only_params:
            self._barren = state.champion.number
            return None
        return Tuner(
            numbers, state.parameters.step, self._tuner.cases * 0.7 + 1 if self._tuner else 3
        )

    def _is_stale(self, state: State) -> bool:
        return self._champion != state.champion.number

    def turn(self, state: State) -> Turn[None]:
        if not state.experience.rows:
            yield from state.play(state.batch(state.champion.plan, state.fresh_cases(2), PRACTICE))
        if not self._tuner or self._tuner.has_collapsed or self._is_stale(state):
            self._tuner, self._starts = (
                (state.experience.rows and self._start(state)) or None,
                self._starts + 1,
            )
        if tuner := self._tuner:
            until, generations = self.allowance(state, 0), 0
            while generations < FEWEST_GENERATIONS or state.moves < until:
                yield from tuner.generation(state)
                generations += 1
                if self._has_leapt(state, tuner):
                    break
            yield from self._offer(state, tuner)
        self._champion = state.champion.number

    def _has_leapt(self, state: State, tuner: Tuner) -> bool:
        """Say whether a candidate has solved the world outright, which the mean may not have."""
        goal = state.task.world.top_payoff or state.task.world.good_mean
        is_new = goal is not None and state.champion.payoffs.mean() < goal / 2
        return bool(is_new and goal and tuner.best and tuner.best[0] >= goal)

    def _offer(self, state: State, tuner: Tuner) -> Turn[None]:
        plan = tuner.best[1] if tuner.best and self._has_leapt(state, tuner) else tuner.plan
        plan = tidied(plan, state.written.lets, state.task.world.schema)
        gain = yield from challenge(state, Challenger(normalised(plan, state), self.cause))
        self._defeats = self._defeats + 1 if gain and gain.mean + gain.error < 0 else 0


class Sums(Tuning):
    """Tunes a plan in which every choice follows a weighted sum of all the numeric sensors."""

    parameter = "sums"
    cause = "No single sensor told the moves apart as well as a weighted sum of several."
    _fits: bool | None = None

    def weight(self, state: State) -> float:
        """It loses heart with each race in which it is plainly behind."""
        if self._fits is None:
            self._fits = (
                bool(_summed(state) and not state.task.seeds)
                and terms(_template(state)) <= MOST_SUM_TERMS
            )
        return 2.0 * self._fits / (1 + self._defeats)

    def _is_stale(self, state: State) -> bool:
        return False

    def _start(self, state: State) -> Tuner | None:
        plan = _template(state)
        return Tuner(Numbers(plan, state.recent(plan), state.written, False), FIRST_SUMS_STEP, 1)


def _summed(state: State) -> list[str]:
    sensors = [each.name for each in state.task.world.schema.sensors if isinstance(each, Linear)]
    can_sum = len(sensors) > 1 and state.task.choices.complete and state.parameters.sum_terms > 1
    return sensors if can_sum else []


def _template(state: State) -> Plan:
    """Give a plan of sums whose weights are all next to nothing."""
    schema, choices = state.task.world.schema, state.task.choices
    flat, rules, lets = dict.fromkeys(_summed(state), NEXT_TO_NOTHING), [], dict[str, Formula]()
    for span in choices.spans:
        first, *others = choices.actions[span]
        owner, *rivals = {
            each.name: schema.action[each.name] for each in others if each
        }.values() or [None]
        if isinstance(owner, Linear) and not rivals:
            middle = sum(finite_span(owner)) / 2
            rules.append(Rule(actions=(Action(owner.name, weighted_sum(flat, middle)),)))
            continue
        for action in filter(None, others):
            lets[name := f"{UNNAMED}{len(lets)}"] = weighted_sum(flat)
            rules.append(Rule((Condition(name, (0.0, math.inf)),), (action,)))
        rules += [Rule(actions=(first,))] if first else []
    return replace(state.champion.plan, rules=tuple(rules), lets=lets)
