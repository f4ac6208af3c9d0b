"""One line for each group: when it acts, what it does, whom it calls and what it is worth."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from saga.engine.analysis.activations import Activity
from saga.engine.analysis.worth import Worth
from saga.engine.common.numbers import estimate_text, percent_text
from saga.engine.common.plurals import counted, listed
from saga.engine.export.sentences import rule_words
from saga.engine.export.tidying import may_be_refused
from saga.engine.rules.derived import with_derived
from saga.engine.rules.grouping import Group
from saga.engine.rules.plan import Plan, Rule
from saga.engine.rules.schema import Schema

MOST_CASES, MOST_NAMED = 2, 3


@dataclass(frozen=True)
class GroupLine:
    """All but `group` is empty for one that is idle."""

    group: Group
    share: float = 0.0  # of the moves, on which it acted or posted
    used: int = 0  # how many of its rules ever did
    when: str = ""
    does: str = ""
    calls: str = ""
    worth: Worth | None = None

    @property
    def is_idle(self) -> bool:
        return not self.used

    @property
    def worth_text(self) -> str:
        """The payoff that an episode would lose without it."""
        gain = self.worth and self.worth.payoff
        return estimate_text(gain.mean, gain.interval) if gain else ""

    @property
    def text(self) -> str:
        if self.is_idle:
            return "It never acted."
        calls = f" It hands over to {self.calls}." * bool(self.calls)
        return f"On {percent_text(self.share)} of moves, {self.when}: {self.does}.{calls}"


def group_lines(
    groups: Sequence[Group],
    activity: Activity,
    plan: Plan,
    schema: Schema,
    title: Callable[[str], str],
) -> list[GroupLine]:
    """Describe groups by the rules of theirs that play used. `title` names one by its key."""
    schema = with_derived(schema, plan)

    def line(group: Group) -> GroupLine:
        uses = {place: activity.uses[place] for place in group.places if activity.uses[place]}
        if not uses:
            return GroupLine(group)
        cases, deeds = Counter[str](), Counter[str]()
        for place, times in uses.items():
            cases[_case(plan.rules[place], group, plan, schema)] += times
            deeds[_deed(plan.rules[place], plan, schema)] += times
        when = ", or ".join(case for case, _ in cases.most_common(MOST_CASES))
        if len(cases) > MOST_CASES:
            when += f", or in {counted(len(cases) - MOST_CASES, 'rarer case')}"
        does = listed([deed for deed, _ in deeds.most_common()], "or", MOST_CASES)
        called = (each.target for each in activity.activations if each.source == group.key)
        calls = listed([title(key) for key in called if key != group.key], most=MOST_NAMED)
        share = activity.moves_by_group[group.key] / activity.moves
        return GroupLine(group, share, len(uses), when, does, calls)

    return list(map(line, groups))


def _case(rule: Rule, group: Group, plan: Plan, schema: Schema) -> str:
    tag, tests, _ = rule_words(rule, plan, schema)
    if tag and not (group.by == "tag" and tests):
        tests.insert(0, f"it hears {tag}")
    if tests:
        return f"when {' and '.join(tests)}"
    return "whenever possible" if may_be_refused(rule, schema, plan.guards) else "by default"


def _deed(rule: Rule, plan: Plan, schema: Schema) -> str:
    """Leave out the message, which shows in whom the group calls."""
    deeds = rule_words(rule if plan.wired else replace(rule, message=None), plan, schema).deeds
    return deeds[-1] if plan.wired and not rule.actions else listed(deeds)
