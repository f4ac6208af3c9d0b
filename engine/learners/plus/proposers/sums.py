"""Tuning a plan of weighted sums from nothing, which suits tasks of balancing and steering."""

import math
from dataclasses import replace

from saga.engine.learners.plus.editing import UNNAMED
from saga.engine.learners.plus.numbers import NEXT_TO_NOTHING, Numbers
from saga.engine.learners.plus.proposers.tuning import Tuning
from saga.engine.learners.plus.state import State
from saga.engine.learners.plus.tuner import Tuner
from saga.engine.rules.derived import terms
from saga.engine.rules.domains import finite_span
from saga.engine.rules.formulas import Formula, weighted_sum
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import Linear

MOST_SUM_TERMS, FIRST_SUMS_STEP = 20, 0.5


class Sums(Tuning):
    """Tunes a plan in which every choice follows a weighted sum of all the numeric sensors."""

    parameter = "sums"
    cause = "No single sensor told the moves apart as well as a weighted sum of several."
    _fits: bool | None = None

    def weight(self, state: State) -> float:
        """It loses heart with each race in which it is plainly behind."""
        if self._fits is None:
            self._fits = (
                bool(_summed(state) and not (state.task.seeds or state.task.suits_search))
                and terms(_template(state)) <= MOST_SUM_TERMS
            )
        return float(2.0 * self._fits / (1 + self._defeats) ** 1.5)

    def least_moves(self, state: State) -> float:
        return super().least_moves(state) / 3  # it cannot show its worth until it has had a turn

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
