"""What rules in arrays point to by number, and how plans whose rules will mix come to share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

from saga.engine.common.names import fold
from saga.engine.rules.derived import derived_formulas, formulas_of
from saga.engine.rules.formulas import (
    Computed,
    Formula,
    ParamName,
    Variable,
    formula_text,
    mapped,
)
from saga.engine.rules.plan import Argument, Condition, Guard, Param, Plan, Rule


@dataclass(frozen=True)
class Definitions:
    """A plan's lets, params and guards, with every formula that its rules need, in order."""

    lets: Mapping[str, Formula] = field(default_factory=dict)
    params: Mapping[str, Param] = field(default_factory=dict)
    guards: tuple[Guard, ...] = ()
    derived: Mapping[str, Formula] = field(default_factory=dict)  # the lets come first
    formulas: tuple[Formula, ...] = ()  # the bounds and values that are more than a Variable

    @classmethod
    def of(cls, *plans: Plan) -> Self:
        """Take them from one plan, or from several that `harmonised` has given."""
        if not plans:
            return cls()
        plan = plans[0]
        if len(plans) > 1:
            plan = replace(plan, rules=tuple(rule for each in plans for rule in each.rules))
        owners: tuple[Rule | Guard, ...] = (*plan.guards, *plan.rules)
        found = (formula for owner in owners for formula in formulas_of(owner))
        formulas = dict.fromkeys(each for each in found if not isinstance(each, Variable))
        return cls(plan.lets, plan.params, plan.guards, derived_formulas(plan), tuple(formulas))

    def __bool__(self) -> bool:
        return bool(self.params or self.guards or self.derived or self.formulas)

    @property
    def param_values(self) -> dict[str, float]:
        return {name: param.value for name, param in self.params.items()}

    def given_to(self, plan: Plan) -> Plan:
        return replace(plan, lets=self.lets, params=self.params, guards=self.guards)


def harmonised(plans: Sequence[Plan]) -> list[Plan]:
    """Give every plan the lets, params and guards of all.

    Where a name has two meanings, the later plan's is numbered: `low` becomes `low_2`.
    """
    if len(plans) < 2 or not any(plan.lets or plan.params or plan.guards for plan in plans):
        return list(plans)
    shared: dict[str, Formula | Param] = {}
    every_name = {fold(name) for plan in plans for name in (*plan.lets, *plan.params)}
    agreed = []
    for plan in plans:
        names: dict[str, str] = {}
        own: dict[str, Formula | Param] = {**plan.params, **plan.lets}
        for name, meaning in own.items():
            if not isinstance(meaning, Param):
                meaning = _with_names(meaning, names)
            if shared.setdefault(name, meaning) != meaning:
                numbered = (f"{name}_{number}" for number in count(2))
                names[name] = next(
                    each
                    for each in numbered
                    if shared.get(each) == meaning or fold(each) not in every_name
                )
                shared[names[name]] = meaning
                every_name.add(fold(names[name]))
        agreed.append(renamed(plan, names))
    lets = {name: each for name, each in shared.items() if not isinstance(each, Param)}
    params = {name: each for name, each in shared.items() if isinstance(each, Param)}
    guards = tuple(dict.fromkeys(guard for plan in agreed for guard in plan.guards))
    return [replace(plan, lets=lets, params=params, guards=guards) for plan in agreed]


def renamed(plan: Plan, names: Mapping[str, str]) -> Plan:
    """Give some of a plan's lets and params other names, wherever they stand."""
    if not names:
        return plan

    def argument(old: Argument) -> Argument:
        return _with_names(old, names) if isinstance(old, Computed) else old

    def condition(old: Condition) -> Condition:
        formula = None if old.formula is None else _with_names(old.formula, names)
        sensor = names.get(old.sensor, old.sensor) if formula is None else formula_text(formula)
        return Condition(sensor, tuple(map(argument, old.arguments)), old.negated, formula)

    def rule(old: Rule) -> Rule:
        actions = tuple(replace(each, value=argument(each.value)) for each in old.actions)
        return replace(old, conditions=tuple(map(condition, old.conditions)), actions=actions)

    def guard(old: Guard) -> Guard:
        value = None if old.value is None else argument(old.value)
        return replace(old, conditions=tuple(map(condition, old.conditions)), value=value)

    return replace(
        plan,
        rules=tuple(map(rule, plan.rules)),
        guards=tuple(map(guard, plan.guards)),
        lets={names.get(name, name): _with_names(each, names) for name, each in plan.lets.items()},
        params={names.get(name, name): param for name, param in plan.params.items()},
        seen={names.get(name, name): ends for name, ends in plan.seen.items()},
    )


def _with_names(formula: Formula, names: Mapping[str, str]) -> Formula:
    def leaf(part: Formula) -> Formula:
        if isinstance(part, Variable):
            return Variable(names.get(part.sensor, part.sensor), part.offset)
        return ParamName(names.get(part.name, part.name)) if isinstance(part, ParamName) else part

    return mapped(formula, leaf)
