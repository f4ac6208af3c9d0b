"""Coding a distiller's rules as sets of situations, annealing them, and reading them back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from saga.engine.jit import prepared
from saga.engine.learners.plus.distilling.annealing import (
    MOST_TESTS,
    SCALE,
    Annealing,
    CodedAction,
    CodedRule,
    Scale,
    Schedule,
    anneal,
)
from saga.engine.learners.plus.distilling.cuts import SECOND_BOUND, Cut
from saga.engine.learners.plus.distilling.rules import Distiller, length_of_sum
from saga.engine.learners.plus.editing import first_open_place, is_free
from saga.engine.records import Array, Records, new_record, new_records
from saga.engine.rules.arrays import NOTHING, WORD_BITS
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.derived import terms
from saga.engine.rules.formulas import sensors_in
from saga.engine.rules.plan import Action, Condition, Rule
from saga.engine.rules.schema import Boolean, Cyclic, Numeric, named_codes

FEWEST_RULES, MOST_RULES = 3, 24  # one change at a time does as well on fewer
MOST_VALUES = 32  # of a list or tree, that new tests are drawn from
NUMBER_DRAWS = 3  # for each draw of a named value
FIRST_TEMPERATURE, LAST_TEMPERATURE = 0.003, 0.0002  # as shares of the advice's stakes

Subject = str | tuple[Condition, ...]  # of a scale: a number's name, or conditions that all hold


def _as_sets(truths: Array) -> Array:
    padding = np.zeros((len(truths), -truths.shape[1] % WORD_BITS), bool)
    return np.packbits(np.hstack([truths, padding]), axis=1, bitorder="little").view("<i8")


class Annealer(Distiller):
    """Learned rules of one action may change in any way. The others are held as they are."""

    def anneal(self, steps: int, rng: np.random.Generator) -> None:
        """Keep the result only if it is better."""
        first = first_open_place(self._rules, self._written.precautions)
        head, tail = self._rules[:first], self._rules[first:]
        is_plain = all(len(rule.actions) == 1 and not rule.message for rule in tail)
        if not (steps and is_plain and not self._message):
            return
        if not FEWEST_RULES <= len(tail) <= MOST_RULES:
            return
        before = self.loss, self._rules
        held = [rule for rule in tail if not self._may_change(rule)]
        subjects, drawn = self._subjects(tail)
        known = filter(None, self._seen.choices.actions)
        actions = list(dict.fromkeys([*known, *(rule.actions[0] for rule in tail)]))
        scales, below = self._scales(subjects, self._shared([*head, *held]))
        regrets, free = self._follow(head)
        gains = np.array([self._gains([each], regrets, free) for each in actions])

        limits = new_record(Schedule)
        limits.dice.state, limits.price = np.uint64(rng.integers(1 << 62)), self._price
        limits.first_temperature = FIRST_TEMPERATURE * self._advice.stakes
        limits.last_temperature = LAST_TEMPERATURE * self._advice.stakes
        limits.most_rules = max(self._limits.rules - first, len(tail))
        limits.most_terms = self._limits.terms - terms(self._plan_of([*head, *held]))
        lists = new_records(CodedRule, (2, limits.most_rules + 1))
        for rule, coded in zip(tail, lists[0], strict=False):
            self._code(rule, coded, subjects, actions)
        annealing = Annealing(
            limits,
            scales,
            np.array(drawn),
            below,
            self._coded_actions(actions),
            _as_sets(np.array([self._regret_of(each)[1] for each in actions])),
            gains,
            _as_sets(free),
            lists,
            np.array([len(tail), 0]),
            np.zeros((2, len(actions), below.shape[1]), np.int64),
            np.zeros((len(free) + 1, below.shape[1]), np.int64),
        )
        which = prepared(anneal, annealing, steps)(annealing, steps) if drawn else 0
        result, kept = lists[which][: annealing.lengths[which]], iter(held)
        self._rules = head + [
            next(kept) if each.held else self._read(each, subjects, actions) for each in result
        ]
        for place, coded in enumerate(result, first):
            if not coded.held:
                self._round(place, coded, subjects)
        if self.loss > before[0]:
            self._rules = before[1]

    def _may_change(self, rule: Rule) -> bool:
        return is_free(rule) and not self._written.has(rule)

    def _is_a_number(self, name: str) -> bool:
        is_numeric = name in self._lets or isinstance(self._seen.schema.sensor.get(name), Numeric)
        return is_numeric and self._axis(name).levels > 1

    def _subjects(self, rules: Sequence[Rule]) -> tuple[list[Subject], list[int]]:
        """List what is tested or may be, and the places from which to draw a new test."""
        sensors = self._seen.schema.sensors
        names = *(each.name for each in sensors), *self._shared(self._rules)[: WORD_BITS - 1]
        drawn: list[Subject] = [*filter(self._is_a_number, names)] * NUMBER_DRAWS
        for sensor in sensors:
            codes = (named_codes(sensor) or ())[isinstance(sensor, Boolean) : MOST_VALUES]
            drawn += [(Condition(sensor.name, (plain_value(sensor, n, 0),)),) for n in codes]
        places = {subject: place for place, subject in enumerate(dict.fromkeys(drawn))}
        for rule in rules:
            for subject, _ in self._tests(rule):
                places.setdefault(subject, len(places))
        return list(places), [places[each] for each in drawn]

    def _tests(self, rule: Rule) -> list[tuple[Subject, Cut]]:
        true = Cut(0, 1, 2)
        if not self._may_change(rule):
            return [(rule.conditions, Cut(0, 0, 0) if rule.off else true)]
        tests: list[tuple[Subject, Cut]] = []
        for condition in rule.conditions[:MOST_TESTS]:
            if condition.negated or not self._is_a_number(condition.sensor):
                tests.append(((condition,), true))
                continue
            cut = self._axis(condition.sensor).best(self._seen.holds([condition]) - 0.5, 1e-3)
            tests += [(condition.sensor, cut)] * (cut.start < cut.stop)
        return tests

    def _scales(
        self, subjects: Sequence[Subject], paid: Sequence[str]
    ) -> tuple[Records[Scale], Array]:
        scales, below, lets = new_records(Scale, len(subjects)), list[Array](), 0
        for scale, subject in zip(scales, subjects, strict=True):
            if isinstance(subject, str):
                axis = self._axis(subject)
                levels, scale.levels = axis.level_of, axis.levels
                scale.is_cyclic = isinstance(axis.sensor, Cyclic)
                scale.second_bound = SECOND_BOUND * self._price * (not scale.is_cyclic)
                if subject in self._lets and subject not in paid:
                    scale.let, lets = 1 << lets, lets + 1
                    scale.let_terms = len(sensors_in(self._lets[subject]))
                    scale.let_price = self._price * length_of_sum(self._lets[subject])
            else:
                levels, scale.levels = self._seen.holds(subject).astype(int), 2
                if len(subject) == 1:
                    levels[~(levels.astype(bool) | self._seen.holds([self._not(*subject)]))] = 2
            scale.first = sum(map(len, below))
            below.append(_as_sets(levels < np.arange(scale.levels + 1)[:, None]))
        return scales, np.concatenate(below)

    def _coded_actions(self, actions: Sequence[Action]) -> Records[CodedAction]:
        coded = new_records(CodedAction, len(actions))
        for each, action in zip(coded, actions, strict=True):
            each.group, each.terms = self._offers[action.name].group, len(sensors_in(action.value))
            each.price = self._cost(Rule(actions=(action,)), self._lets)
        return coded

    def _code(
        self, rule: Rule, coded: CodedRule, subjects: Sequence[Subject], actions: Sequence[Action]
    ) -> None:
        coded.action, coded.held = actions.index(rule.actions[0]), not self._may_change(rule)
        coded.tests[:, SCALE] = NOTHING
        for slot, (subject, cut) in enumerate(self._tests(rule)):
            ends = (cut.stop, cut.start) if cut.outside else (cut.start, cut.stop)
            coded.tests[slot] = subjects.index(subject), *ends

    def _not(self, condition: Condition) -> Condition:
        sensor = self._seen.schema.sensor.get(condition.sensor)
        if isinstance(sensor, Boolean) and condition.arguments:
            return replace(condition, arguments=(not condition.arguments[0],))
        return replace(condition, negated=not condition.negated)

    def _condition(self, subject: Subject, low: int, high: int, gains: Array) -> Condition | None:
        if not isinstance(subject, str):
            return subject[0] if low else self._not(subject[0])
        cut = Cut(0, min(low, high), max(low, high), low > high)
        return self._axis(subject).condition(cut, gains, self._price)

    def _conditions(
        self, coded: CodedRule, subjects: Sequence[Subject], gains: Sequence[Array]
    ) -> list[Condition | None]:
        return [
            None if scale == NOTHING else self._condition(subjects[scale], low, high, own)
            for (scale, low, high), own in zip(coded.tests.tolist(), gains, strict=True)
        ]

    def _exact(self, coded: CodedRule, subjects: Sequence[Subject]) -> list[Condition | None]:
        """Give conditions whose bounds move no situation to the other side."""
        dear = [np.full(self._seen.count, self._price)] * MOST_TESTS
        return self._conditions(coded, subjects, dear)

    def _read(
        self, coded: CodedRule, subjects: Sequence[Subject], actions: Sequence[Action]
    ) -> Rule:
        return Rule(tuple(filter(None, self._exact(coded, subjects))), (actions[coded.action],))

    def _round(self, place: int, coded: CodedRule, subjects: Sequence[Subject]) -> None:
        """Round a rule's bounds as far as that costs next to nothing."""
        rule, others = self._rules[place], self._rules[:place] + self._rules[place + 1 :]
        gains = self._gains(rule.actions, self._follow(others)[0], self._follow(others[:place])[1])
        exact = self._exact(coded, subjects)
        decided = [
            gains * self._seen.holds([*filter(None, exact[:slot] + exact[slot + 1 :])])
            for slot in range(MOST_TESTS)
        ]
        rounded = filter(None, self._conditions(coded, subjects, decided))
        self._rules[place] = replace(rule, conditions=tuple(dict.fromkeys(rounded)))
