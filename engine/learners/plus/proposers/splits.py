"""Trying each plan that splits one reading at its middle, with one action on either side."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from saga.engine.dice import PRACTICE
from saga.engine.learners.plus.distilling.cuts import roundest
from saga.engine.learners.plus.explorer import Explorer
from saga.engine.learners.plus.player import Batch
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.state import FEWEST_MOVES_TO_TELL, State, Turn
from saga.engine.records import Array
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import Linear

WEIGHT, RANDOM_EPISODES, AT_ONCE = 200.0, 2, 6
NEAR_THE_MIDDLE = 0.35, 0.65  # quantiles
CAUSE = "Rewards told little, so each reading was tried alone, and this split of one did best."


class Splits(Proposer):
    """It has one turn, where the models are of no help and a goal may take many like moves."""

    parameter = "splits"

    def weight(self, state: State) -> float:
        task = state.task
        if self.moves or task.seeds or task.suits_search or not task.choices.complete:
            return 0.0
        if state.moves < FEWEST_MOVES_TO_TELL:
            return 0.0
        return WEIGHT * task.smoothness**2 * (1 - state.told) ** 4

    def least_moves(self, state: State) -> float:
        return state.parameters.split_plans / 2 * state.episode_length

    def turn(self, state: State) -> Turn[None]:
        plans = yield from _plans(state)
        totals, count = np.zeros(len(plans)), 1
        while len(plans) > 1:
            cases = state.fresh_cases(count)
            for first in range(0, len(plans), AT_ONCE):
                totals[first:][:AT_ONCE] += yield from _try(state, plans[first:][:AT_ONCE], cases)
            room = max(int(state.parameters.splits_kept * len(plans)), 1)
            kept = np.argsort(-totals, kind="stable")[:room]
            plans, totals, count = [plans[each] for each in kept], totals[kept], 2 * count
        for plan in plans:
            yield from challenge(state, Challenger(plan, CAUSE))


def _try(state: State, plans: list[Plan], cases: Array) -> Turn[list[float]]:
    """The first that beats having no rules is raced at once, in case the run is stopped."""
    results = yield from state.play(*(state.batch(each, cases, PRACTICE) for each in plans))
    totals, champion = [float(each.payoffs.sum()) for each in results], state.champion
    if not champion.plan.rules and max(totals) > len(cases) * champion.payoffs.max():
        yield from challenge(state, Challenger(plans[np.argmax(totals)], CAUSE))
    return totals


def _plans(state: State) -> Turn[list[Plan]]:
    blank, choices = replace(state.champion.plan, rules=(), lets={}), state.task.choices
    actor = Explorer(choices, None, 1, state.new_seed())
    cases = state.fresh_cases(RANDOM_EPISODES)
    (played,) = yield from state.play(Batch(blank, cases, PRACTICE, actor=actor))
    if not played.moves:
        return []
    seen, halves = state.situations(blank, played.moves), []
    for sensor in state.task.world.schema.sensors:
        column = seen.columns[sensor.name]
        known = column[np.isfinite(column)]
        if isinstance(sensor, Linear) and len(known) and np.ptp(known):
            middle = roundest(*np.quantile(known, NEAR_THE_MIDDLE))
            halves.append(Condition(sensor.name, (middle, float(sensor.high))))
    plans = [
        replace(blank, rules=(Rule((half,), (one,)), *([Rule((), (other,))] if other else [])))
        for half in halves
        for group in range(len(choices.spans))
        for one, other in permutations(_plain_actions(state, group), 2)
        if one
    ]
    drawn = state.rng.permutation(len(plans))[: state.parameters.split_plans]
    return [plans[each] for each in drawn]


def _plain_actions(state: State, group: int) -> list[Action | None]:
    """List a group's choices, but of an amount only the least and the most."""
    choices = state.task.choices
    between = {
        place
        for offer in choices.offers.values()
        if isinstance(offer.identifier, Linear)
        for place in range(offer.first + 1, offer.places.stop - 1)
    }
    span = choices.spans[group]
    return [choices.actions[n] for n in range(span.start, span.stop) if n not in between]
