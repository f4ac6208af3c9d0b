"""Finding the same rule in two versions of a plan."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from saga.engine.rules.plan import Plan, Rule

LEAST_LIKENESS = 0.5
MOST_COMPARISONS = 500_000  # beyond this, unlabelled rules that differ are not paired


def _traits(rule: Rule) -> set[Hashable]:
    sensors = (condition.sensor for condition in rule.conditions)
    return {*rule.conditions, *sensors, *rule.actions, *filter(None, [rule.message])}


def paired(before: Plan, after: Plan) -> dict[int, int]:
    """Give, for places in `after`, the same rule's place in `before`.

    Rules pair by label, then by saying the same, then by sharing half of what they say.
    """
    pairs: dict[int, int] = {}

    def unpaired() -> tuple[list[int], list[int]]:
        taken = set(pairs.values())
        old = [place for place in range(len(before.rules)) if place not in taken]
        return old, [place for place in range(len(after.rules)) if place not in pairs]

    keys: list[Callable[[Rule], Hashable]] = [lambda rule: rule.label, lambda rule: rule.says]
    for key in keys:
        old, new = unpaired()
        waiting = defaultdict(list)
        for place in reversed(old):
            waiting[key(before.rules[place])].append(place)
        for place in new:
            if (own := key(after.rules[place])) is not None and waiting[own]:
                pairs[place] = waiting[own].pop()

    old, new = unpaired()
    if len(old) * len(new) <= MOST_COMPARISONS:
        olds = {place: _traits(before.rules[place]) for place in old}
        news = {place: _traits(after.rules[place]) for place in new}
        likeness = (
            (-2 * len(a & b) / max(len(a) + len(b), 1), later, earlier)
            for later, a in news.items()
            for earlier, b in olds.items()
        )
        for _, later, earlier in sorted(each for each in likeness if -each[0] >= LEAST_LIKENESS):
            if later not in pairs and olds.pop(earlier, None) is not None:
                pairs[later] = earlier
    return pairs
