"""Changing a plan, one rule at a time, so that it regrets least in some situations.

The best new rule is put in, and then each rule is refitted while the others are held. Every term
has a price, so a rule, a condition or a sum stays only while it saves more than it costs.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from saga.engine.learners.plus.distilling import sums
from saga.engine.learners.plus.distilling.advice import Advice
from saga.engine.learners.plus.distilling.cuts import (
    GAP,
    SECOND_BOUND,
    Axis,
    best_of_names,
    roundest,
)
from saga.engine.learners.plus.editing import (
    UNNAMED,
    Written,
    first_open_place,
    identity_of,
    is_free,
    lets_used,
    linear_form,
    tidied,
)
from saga.engine.learners.plus.situations import Situations
from saga.engine.records import Array
from saga.engine.rules.derived import terms
from saga.engine.rules.formulas import Formula, sensors_in, weighted_sum
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Linear, Numeric, Pattern

MOST_CONDITIONS = 3
FEWEST_SITUATIONS = 30  # to which a sum is fitted
LENIENCE = 0.25  # a rule may also be begun as if its losses were this much smaller
SATURATED = 0.2  # the share of best values near an end of their range that hides a steeper slope
LEAST_OVERLAP = 0.4
MOST_RAISES = 14  # of the price, until the plan fits its limits
FINALISTS = 3  # of the new rules found without sums, those that are tried with them


class Limits(NamedTuple):
    price: float  # of a term, as a share of the advice's stakes
    rules: int
    terms: int
    sum_terms: int  # the most in one sum. Below 2, no sum is made


class Draft(NamedTuple):
    worth: float
    rule: Rule
    place: int


class Distiller:
    """Works on a `select first` plan. Rules that are locked, or precautions, stay as they are."""

    def __init__(
        self, plan: Plan, seen: Situations, advice: Advice, limits: Limits, written: Written
    ) -> None:
        self._plan, self._seen, self._advice, self._limits = plan, seen, advice, limits
        self._rules, self._lets, self._written = list(plan.rules), dict(plan.lets), written
        self._price, self._offers = limits.price * advice.stakes, seen.choices.offers
        self._axes: dict[str, Axis] = {}
        self._named = [
            (sensor, np.nan_to_num(seen.columns[sensor.name], nan=-1).astype(int) + 1)
            for sensor in seen.schema.sensors
            if not isinstance(sensor, Numeric | Pattern)
        ]
        self._numbers = [each.name for each in seen.schema.sensors if isinstance(each, Linear)]
        self._regret_of, self._length_of = cache(self._regret), cache(self._length)
        uses_messages = any(c.sensor == INTERNAL for rule in plan.rules for c in rule.conditions)
        self._message = "#" * plan.bits if uses_messages else None  # a new rule hands them on

    @property
    def plan(self) -> Plan:
        return self._plan_of(self._rules)

    def _plan_of(self, rules: Sequence[Rule]) -> Plan:
        plan = replace(self._plan, rules=tuple(rules), lets=self._lets)
        return tidied(plan, self._written.lets, self._seen.schema)

    @property
    def loss(self) -> float:
        """The plan's regret and price, as a share of the stakes."""
        price = self._price * (len(self._rules) + terms(self.plan))
        return float((self._follow(self._rules)[0].sum() + price) / self._advice.stakes)

    def improve(self, new_rules: int) -> Plan:
        self._refit_all()
        for _ in range(new_rules):
            draft = self._best_new_rule()
            if draft is None:
                break
            self._rules.insert(draft.place, draft.rule)
            self._refit_all()
        for _ in range(MOST_RAISES):
            if len(self._rules) <= self._limits.rules and terms(self.plan) <= self._limits.terms:
                break
            self._price *= 1.5
            self._refit_all()
        self._price = self._limits.price * self._advice.stakes
        return self.plan

    def _regret(self, action: Action) -> tuple[Array, Array]:
        values = self._seen.amounts(action)
        return self._advice.regret(self._offers[action.name], values), ~np.isnan(values)

    def _follow(self, rules: Sequence[Rule]) -> tuple[Array, Array]:
        """Give each group's regret under some rules, and where they choose nothing in it."""
        regrets, free = self._advice.idle.copy(), np.ones(self._advice.idle.shape, bool)
        for rule in rules:
            acts = self._seen.holds(rule.conditions) & (not rule.off)
            for action in rule.actions:
                acts &= free[self._offers[action.name].group] & self._regret_of(action)[1]
            for action in rule.actions:
                group = self._offers[action.name].group
                np.copyto(regrets[group], self._regret_of(action)[0], where=acts)
                free[group] &= ~acts
        return regrets, free

    def _gains(self, actions: Sequence[Action], regrets: Array, free: Array) -> Array:
        """Give what some actions would save in each situation that reaches their rule."""
        gains, reached = np.zeros(self._seen.count), np.ones(self._seen.count, bool)
        for action in actions:
            group, (own, possible) = self._offers[action.name].group, self._regret_of(action)
            gains += regrets[group] - own
            reached &= free[group] & possible
        return gains * reached

    def _cost(self, rule: Rule, shared: Collection[str]) -> float:
        """Price a rule. A let that no other rule uses is part of it."""
        named = [condition.sensor for condition in rule.conditions]
        named += [name for action in rule.actions for name in sensors_in(action.value)]
        own = set(named) & self._lets.keys() - set(shared)
        summed = [self._lets[name] for name in own] + [each.value for each in rule.actions]
        lengths = *map(self._length_of, rule.conditions), *map(length_of_sum, summed)
        return self._price * (1 + sum(lengths))

    def _length(self, condition: Condition) -> float:
        sensor = self._seen.schema.sensor.get(condition.sensor) or Linear(condition.sensor)
        if not (isinstance(sensor, Linear) and len(condition.arguments) == 2):
            return 1
        is_closed = condition.arguments[0] != sensor.low and condition.arguments[1] != sensor.high
        return 1 + is_closed * SECOND_BOUND * (GAP if condition.negated else 1)

    def _shared(self, rules: Sequence[Rule]) -> list[str]:
        """List the lets that cost nothing more: the author's, and those that some rules use."""
        used = lets_used(rules, self._lets)
        return [name for name in self._lets if name in used or name in self._written.lets]

    def _best_new_rule(self) -> Draft | None:
        regrets, rules, shared = (
            self._follow(self._rules)[0],
            self._rules,
            self._shared(self._rules),
        )
        first = first_open_place(rules, self._written.precautions)
        last = len(rules) - bool(rules and not rules[-1].conditions)
        drafts = []
        for place in sorted({first, max(first, (first + last) // 2), max(first, last), len(rules)}):
            free = self._follow(rules[:place])[1]
            for action in filter(None, self._seen.choices.actions):
                gains = self._gains([action], regrets, free)
                if gains.clip(0).sum() > self._price:
                    rule = Rule((), (action,), self._message)
                    begun = self._refit(rule, np.maximum(gains, LENIENCE * gains), shared, False)[1]
                    drafts += [
                        Draft(*self._refit(r, gains, shared, False), place) for r in {rule, begun}
                    ]
        drafts.sort(key=lambda draft: (-draft.worth, draft.place, repr(draft.rule)))
        distinct = {draft.rule.actions: draft for draft in reversed(drafts)}
        finalists = sorted(distinct.values(), key=lambda draft: -draft.worth)[:FINALISTS]
        # No constant need gain anywhere that a formula does.
        finalists += [
            Draft(
                0,
                Rule(
                    (), (Action(offer.identifier.name, float(offer.values.mean())),), self._message
                ),
                len(rules),
            )
            for offer in self._seen.choices.smooth
            if self._follow(rules)[1][offer.group].any()
        ]
        finished = [
            Draft(*self._finish(rule, regrets, self._follow(rules[:place])[1], shared), place)
            for _, rule, place in finalists
        ]
        return max((d for d in finished if d.worth > 0), key=lambda d: d.worth, default=None)

    def _refit_all(self) -> None:
        place = 0
        while place < len(self._rules):
            rule, others = self._rules[place], self._rules[:place] + self._rules[place + 1 :]
            if is_free(rule) and rule.actions and rule not in self._written.precautions:
                regrets, free = self._follow(others)[0], self._follow(others[:place])[1]
                worth, self._rules[place] = self._finish(rule, regrets, free, self._shared(others))
                # An author's rule goes only if it does harm, and not merely for its length.
                least = -self._cost(rule, ()) - self._price if self._written.has(rule) else 0
                if worth <= least and not rule.message:
                    del self._rules[place]
                    continue
            place += 1

    def _finish(
        self, rule: Rule, regrets: Array, free: Array, shared: Sequence[str]
    ) -> tuple[float, Rule]:
        """Refit a rule's action, and then its conditions."""
        held, options = self._seen.holds(rule.conditions), [rule]
        for slot, action in enumerate(rule.actions):
            before, after = rule.actions[:slot], rule.actions[slot + 1 :]
            reached = held & free[self._offers[action.name].group]
            may_switch = len(rule.actions) == 1 and not self._written.has(rule)
            others = self._other_actions(action, reached, shared, may_switch)
            options += [replace(rule, actions=(*before, other, *after)) for other in others]

        def worth(each: Rule) -> float:
            return float(self._gains(each.actions, regrets, free) @ held - self._cost(each, shared))

        best = max(options, key=worth)
        best = best if worth(best) > worth(rule) + self._price / 2 else rule
        return self._refit(best, self._gains(best.actions, regrets, free), shared, True)

    def _other_actions(
        self, action: Action, reached: Array, shared: Sequence[str], may_switch: bool
    ) -> Iterator[Action]:
        offer, choices = self._offers[action.name], self._seen.choices
        rivals = filter(None, choices.actions[choices.spans[offer.group]])
        yield from (each for each in rivals if may_switch or each.name == action.name)
        if not isinstance(owner := offer.identifier, Linear):
            return
        wanted, matters = self._advice.wanted(offer)
        rows = np.flatnonzero(reached & (matters > 0))
        if len(rows) < FEWEST_SITUATIONS:
            return
        wanted, matters, step = wanted[rows], matters[rows], np.ptp(offer.values) / 100
        at_ends = np.mean(np.abs(wanted - offer.values.mean()) > 0.4 * np.ptp(offer.values))
        found: list[sums.Weights] = [{}]
        for names in (self._numbers, *([name] for name in shared)) * (self._limits.sum_terms > 1):
            columns = {name: self._seen.columns[name][rows] for name in names}
            found += (
                sums.fits(columns, wanted, matters, 2 * self._limits.sum_terms, False)
                if names
                else ()
            )
        for weights in found:
            # Where the best value is often at an end of its range, the slope between is steeper.
            for steeper in (1, 2.5) if weights and at_ends > SATURATED else (1,):
                for rounded in sums.roundings({n: w * steeper for n, w in weights.items()}):
                    rest = np.nan_to_num(wanted - self._seen.value(weighted_sum(rounded))[rows])
                    middle = float(
                        np.median(rest) if steeper == 1 else np.average(rest, weights=matters)
                    )
                    constant = (
                        round(middle) if owner.whole else roundest(middle - step, middle + step)
                    )
                    yield Action(action.name, weighted_sum(rounded, constant))

    def _refit(
        self, rule: Rule, gains: Array, shared: Sequence[str], with_sums: bool
    ) -> tuple[float, Rule]:
        """Replace, drop or add each condition in turn, given the others."""

        def judged(conditions: Sequence[Condition]) -> tuple[float, Rule]:
            changed = replace(rule, conditions=tuple(conditions))
            return float(
                gains @ self._seen.holds(conditions) - self._cost(changed, shared)
            ), changed

        best, slot = judged(rule.conditions), 0
        while slot < max(len(best[1].conditions), MOST_CONDITIONS):
            before, after = best[1].conditions[:slot], best[1].conditions[slot + 1 :]
            present = best[1].conditions[slot : slot + 1]
            slot += 1
            if present and present[0].sensor == INTERNAL:
                continue
            decided = gains * self._seen.holds((*before, *after))
            found = self._best_conditions(decided, shared, present, with_sums)
            choices: list[Sequence[Condition]] = [(), *([each] for each in found)]
            if present and self._written.has(rule):  # so that its author would still know it
                about = self._sensors_of(present[0])
                choices = [new for new in choices[1:] if about <= self._sensors_of(new[0])]
            known = (new for new in choices if self._is_known(rule, (*before, *new, *after)))
            choices = [present, *known]
            options = [judged((*before, *new, *after)) for new in choices]
            worth, changed = max(options, key=lambda option: option[0])
            if worth > best[0] + self._price / 4 * bool(present):
                slot -= len(changed.conditions) < len(best[1].conditions)
                best = worth, changed
            elif not present:
                break
        return best

    def _is_known(self, rule: Rule, conditions: Sequence[Condition]) -> bool:
        """A written rule must still hold in a good part of the situations that it was meant for."""
        if not (original := self._written.originals.get(identity_of(rule))):
            return True
        meant, now = self._seen.holds(original.conditions), self._seen.holds(conditions)
        return bool((meant & now).sum() >= LEAST_OVERLAP * meant.sum())

    def _sensors_of(self, condition: Condition) -> set[str]:
        formula = self._lets.get(condition.sensor, condition.formula)
        return set(sensors_in(formula)) or {condition.sensor}

    def _axis(self, name: str) -> Axis:
        if name not in self._axes:
            sensor = self._seen.schema.sensor.get(name) or _as_sensor(
                name, self._seen.columns[name]
            )
            assert isinstance(sensor, Numeric)
            self._axes[name] = Axis(sensor, self._seen.columns[name])
        return self._axes[name]

    def _best_conditions(
        self, gains: Array, shared: Sequence[str], present: Sequence[Condition], with_sums: bool
    ) -> Iterator[Condition]:
        """Yield the best test of a name, the best of a number, and the best of a new sum."""
        price, sensors = self._price, self._seen.schema.sensors
        if -gains.clip(max=0).sum() <= price:
            return
        named = [best_of_names(sensor, codes, gains, price) for sensor, codes in self._named]
        if named:
            yield max(named, key=lambda found: found[0])[1]
        numeric = [*(each.name for each in sensors if isinstance(each, Numeric)), *shared]
        own = [each.sensor for each in present if each.sensor in (*self._lets, *numeric)]
        for names in (numeric, own):
            cuts = {self._axis(name): self._axis(name).best(gains, price) for name in names}
            if cuts and (axis := max(cuts, key=lambda each: cuts[each].worth)):
                yield from filter(None, [axis.condition(cuts[axis], gains, price)])
        rows = np.flatnonzero(gains)
        may_sum = with_sums and min(len(self._numbers), self._limits.sum_terms) > 1
        if may_sum and len(rows) >= FEWEST_SITUATIONS and gains.clip(0).sum() > 4 * price:
            yield from self._best_sum(rows, gains[rows])

    def _best_sum(self, rows: Array, gains: Array) -> Iterator[Condition]:
        columns = {name: self._seen.columns[name][rows] for name in self._numbers}
        found = []
        for fit in sums.fits(columns, gains > 0, np.abs(gains), self._limits.sum_terms, True):
            lead = next(iter(fit.values()))
            for weights in sums.roundings({name: w / lead for name, w in fit.items()}):
                if len(weights) > 1:
                    values = sum(weight * columns[name] for name, weight in weights.items())
                    saved = gains[np.argsort(values)].cumsum()
                    worth = max(saved.max(), saved[-1] - saved.min())
                    found.append((worth - self._price * sums.cost_of(weights), weights))
        if found:
            weights = max(found, key=lambda each: each[0])[1]
            axis = self._axis(self._let({n: weights[n] for n in self._numbers if n in weights}))
            everywhere = np.bincount(rows, gains, self._seen.count)
            cut = axis.best(everywhere, self._price)
            yield from filter(None, [axis.condition(cut, everywhere, self._price)])

    def _let(self, weights: sums.Weights) -> str:
        formula: Formula = weighted_sum(weights)
        name = next((name for name, known in self._lets.items() if known == formula), None)
        if name is None:
            name = f"{UNNAMED}{len(self._lets)}"
            self._lets[name] = formula
            self._seen.define(name, formula)
        return name


@lru_cache(maxsize=1024)
def length_of_sum(formula: object) -> float:
    return sums.cost_of(form[0]) if (form := linear_form(formula)) else 0.0


def _as_sensor(name: str, values: Array) -> Linear:
    return Linear(name, whole=bool((np.nan_to_num(values) % 1 == 0).all()))
