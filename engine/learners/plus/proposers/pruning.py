"""Shortening the champion, and bringing back a plan that later episodes favour."""

import math
from collections.abc import Iterator
from dataclasses import replace

from saga.engine.learners.plus.distilling.cuts import roundest
from saga.engine.learners.plus.editing import identity_of, in_order, is_free, linear_form, tidied
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.reshaping import learned_sums, with_sum
from saga.engine.learners.plus.situations import Situations
from saga.engine.learners.plus.state import State, Turn
from saga.engine.rules.formulas import weighted_sum
from saga.engine.rules.plan import Action, Plan, Rule

FEWEST_AUDITS, RACE_LENGTH = 6, 0.5
SHORTER = "The plan was longer than it needed to be."
UNDONE = "Episodes played since had favoured an earlier plan, so that was raced again."


class Pruning(Proposer):
    parameter = "pruning"

    def __init__(self) -> None:
        self._tried: set[str] = set()
        self._done = -1  # a champion that has no edit left

    def weight(self, state: State) -> float:
        champion = state.champion
        # Where aimed changes have the moves for it, they tidy their own plans.
        is_tidy = champion.screened and state.task.suits_search
        is_open = not (is_tidy or champion.is_seed or self._done == champion.number)
        return 0.7 * (bool(is_open and state.experience.rows) or bool(self._regretted(state)))

    def least_moves(self, state: State) -> float:
        return state.parameters.shortest_race * RACE_LENGTH * 2 * state.champion.episode_length

    def _regretted(self, state: State) -> list[tuple[str, Challenger]]:
        """List the former champions that did better in the same audits."""
        found, own = [], state.champion.audit
        for former in state.former:
            count = min(len(each.outcomes) if each else 0 for each in (own, former.audit))
            name = f"{former.number} {state.champion.number} {count.bit_length()}"
            if own and former.audit and count >= FEWEST_AUDITS and name not in self._tried:
                gains = former.audit.payoffs[:count] - own.payoffs[:count]
                if gains.mean() > 1.5 * gains.std() / math.sqrt(count):
                    found.append((name, Challenger(former.plan, UNDONE, is_seed=former.is_seed)))
        return found

    def turn(self, state: State) -> Turn[None]:
        for name, challenger in self._regretted(state)[:1]:
            self._tried.add(name)
            yield from challenge(state, challenger)
            return
        plan = in_order(state.champion.plan, state.task.world.schema)
        seen = state.recent(plan)
        untried = (each for each in _edits(state, plan, seen) if each[0] not in self._tried)
        ranked = [(_changed(state, plan, each), name, each) for name, each in untried]
        ranked = [each for each in ranked if each[0] < state.parameters.pruned_moves]
        if not ranked:
            self._done = state.champion.number
            return
        _, name, shorter = min(ranked, key=lambda each: each[:2])
        self._tried.add(name)
        yield from challenge(state, Challenger(shorter, SHORTER, length=RACE_LENGTH))


def _changed(state: State, plan: Plan, other: Plan) -> float:
    """Give the share of the latest moves that an edit changes. A near number is a small change."""
    dropped = [rule for rule in plan.rules if rule not in other.rules]
    if (
        len(other.rules) < len(plan.rules)
        and not state.strengths.get(identity_of((dropped or plan.rules)[0]), (1,))[0]
    ):
        return 0.0  # whatever it does, the audits have found it worth nothing
    moves = state.experience.moves
    moves = moves.at(slice(-state.parameters.situations, None))
    old, new = (state.situations(each, moves).decisions(each.rules) for each in (plan, other))
    if not state.task.choices.complete:  # its moves have no positions
        return float(old.differs(new).any(axis=0).mean())
    before, after = (state.task.choices.positions(each.done.T) for each in (old, new))
    return float(abs(before - after).clip(max=1).max(axis=1).mean())


def _edits(state: State, plan: Plan, seen: Situations) -> Iterator[tuple[str, Plan]]:
    """Yield the plan less a learned rule, condition or term, under a name for that edit."""
    size, era = len(plan.rules), state.moves.bit_length()  # a longer race may decide otherwise

    def with_rule(place: int, *rules: Rule) -> Plan:
        changed = replace(plan, rules=(*plan.rules[:place], *rules, *plan.rules[place + 1 :]))
        return tidied(changed, state.written.lets, seen.schema)

    for place, rule in enumerate(plan.rules):
        if is_free(rule) and (not state.written.has(rule) or rule.identity in state.overridden):
            for number, shorter in enumerate(_shorter(rule, seen)):
                yield f"{era} {size} {rule.identity} {number}", with_rule(place, *shorter)
    for name, weights in learned_sums(plan, state).items():
        for term in weights if len(weights) > 2 else ():
            rest = {each: weight for each, weight in weights.items() if each != term}
            yield f"{era} {name} {term}", with_sum(plan, name, rest, seen)


def _shorter(rule: Rule, seen: Situations) -> Iterator[tuple[Rule, ...]]:
    yield ()
    for slot in range(len(rule.conditions)):
        yield (replace(rule, conditions=rule.conditions[:slot] + rule.conditions[slot + 1 :]),)
    for action in rule.actions[: len(rule.actions) == 1]:
        weights, constant = linear_form(action.value) or ({}, 0.0)
        for term in weights:
            rest, shift = _without(weights, term, seen)
            value = weighted_sum(rest, _plus(constant, shift))
            yield (replace(rule, actions=(Action(action.name, value),)),) if rest else (rule,)


def _without(
    weights: dict[str, float], term: str, seen: Situations
) -> tuple[dict[str, float], float]:
    """Give a sum less one term, and the mean that went with it."""
    column = seen.columns[term]
    known = column[column == column]
    mean = weights[term] * float(known.mean()) if len(known) else 0.0
    return {name: weight for name, weight in weights.items() if name != term}, mean


def _plus(number: float, shift: float) -> float:
    if math.isinf(number) or not shift:
        return number
    return roundest(number + shift - abs(shift) / 4, number + shift + abs(shift) / 4)
