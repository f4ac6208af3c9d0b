"""Plans that are fitted to advice again and again, as the advice and the situations improve."""

from dataclasses import replace
from typing import NamedTuple

from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.distilling.advice import Advice
from saga.engine.learners.plus.distilling.annealer import Annealer
from saga.engine.learners.plus.distilling.rules import Limits
from saga.engine.learners.plus.editing import in_order, tidied
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.state import State
from saga.engine.records import Array
from saga.engine.rules.derived import terms
from saga.engine.rules.plan import Plan

PRICES = 1.0, 3.0, 0.5, 2.0, 0.3  # lesson by lesson, so that plans of several sizes are tried


class Effort(NamedTuple):
    doubt: float = 1.0  # of the advice, up to 1. The surer it is, the cheaper terms are
    steps: int = 0  # of annealing


LEAST_EFFORT = Effort()


def _bare(state: State) -> Plan:
    """Give the champion's written rules alone."""
    champion = in_order(state.champion.plan, state.task.world.schema)
    bare = replace(champion, rules=tuple(filter(state.written.has, champion.rules)))
    return tidied(bare, state.written.lets, state.task.world.schema)


def limits_for(state: State, price: float) -> Limits:
    """`price` scales `term_price`. The card grows to hold the written rules and a little more."""
    parameters, bare = state.parameters, _bare(state)
    rules = max(parameters.card_rules, len(bare.rules) + 2)
    return Limits(
        parameters.term_price * price,
        min(rules, max(parameters.max_rules, len(bare.rules))),
        max(parameters.card_terms, terms(bare) + parameters.sum_terms),
        parameters.sum_terms,
    )


class Students:
    """One goes on from the champion. Another began from just the written rules, and may restart."""

    def __init__(self) -> None:
        self._own: Plan | None = None
        self.lessons = -1

    def fit(
        self,
        state: State,
        moves: Moves,
        rows: Array,
        advice: Advice,
        is_thorough: bool = True,
        effort: Effort = LEAST_EFFORT,
    ) -> list[Plan]:
        """Give the plans, the best fit first. Unless it is thorough, it only mends its own."""
        schema, written = state.task.world.schema, precautions.written_now(state)
        champion, bare = in_order(state.champion.plan, schema), _bare(state)
        self.lessons += is_thorough
        price = PRICES[self.lessons % len(PRICES)] ** effort.doubt * effort.doubt
        limits = limits_for(state, price)

        def fitted(plan: Plan, new_rules: int, limits: Limits = limits) -> tuple[float, Plan]:
            plan = precautions.restored(state, plan, lead=True)
            annealer = Annealer(plan, state.situations(plan, moves, rows), advice, limits, written)
            annealer.improve(new_rules)
            annealer.anneal(effort.steps, state.rng)
            return annealer.loss, annealer.plan

        new_rules = 1 if effort.steps and not is_thorough else 2  # annealing adds some too
        own = [fitted(self._own, new_rules)] if self._own else []
        if not self._own or (is_thorough and self.lessons % 2):
            own.append(fitted(bare, limits.rules))
        elif is_thorough and effort.steps:  # a sum, once shared by rules, is seldom annealed away
            own.append(fitted(bare, limits.rules, limits._replace(sum_terms=1)))
        fits = [min(own, key=lambda fit: fit[0])]
        self._own = fits[0][1]
        if is_thorough and champion != bare and len(champion.rules) <= limits.rules:
            other = fitted(champion, 2)
            fits += [other] * (other[0] != fits[0][0])
        return [plan for _, plan in sorted(fits, key=lambda fit: fit[0])]
