"""Plans that are fitted to advice again and again, as the advice and the situations improve."""

from dataclasses import replace

from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.distilling.advice import Advice
from saga.engine.learners.plus.distilling.rules import Distiller, Limits
from saga.engine.learners.plus.editing import in_order, tidied
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.state import State
from saga.engine.records import Array
from saga.engine.rules.derived import terms
from saga.engine.rules.plan import Plan

PRICES = 1.0, 3.0, 0.5, 2.0, 0.3  # lesson by lesson, so that plans of several sizes are tried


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
        self, state: State, moves: Moves, rows: Array, advice: Advice, is_thorough: bool = True
    ) -> list[Plan]:
        """Give the plans, the best fit first. Unless it is thorough, it only mends its own."""
        schema, written = state.task.world.schema, precautions.written_now(state)
        champion, bare = in_order(state.champion.plan, schema), _bare(state)
        self.lessons += is_thorough
        limits = limits_for(state, PRICES[self.lessons % len(PRICES)])

        def fitted(plan: Plan, new_rules: int) -> tuple[float, Plan]:
            plan = precautions.restored(state, plan, lead=True)
            distiller = Distiller(
                plan, state.situations(plan, moves, rows), advice, limits, written
            )
            plan = distiller.improve(new_rules)
            return distiller.loss, plan

        own = [fitted(self._own, 2)] if self._own else []
        is_fresh = not self._own or (is_thorough and self.lessons % 2)
        own += [fitted(bare, limits.rules)] if is_fresh else []
        fits = [min(own, key=lambda fit: fit[0])]
        self._own = fits[0][1]
        if is_thorough and champion != bare and len(champion.rules) <= limits.rules:
            other = fitted(champion, 2)
            fits += [other] * (other[0] != fits[0][0])
        return [plan for _, plan in sorted(fits, key=lambda fit: fit[0])]
