"""A plan's rules in groups: by tag, by `group=`, by action, by ancestor or by role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.rules.schema import Identifier, Numeric, Order, Pattern, Schema

GROUPINGS = "tag", "group", "action", "ancestor", "role"
TEXT_GROUPINGS = GROUPINGS[:3]  # those that a rule's own text decides, which `evolve=` can name
NO_GROUP, NO_ACTION = "(no group)", "(no action)"
MOST_NAMED_BITS = 8  # a longer pattern has too many values to make a group of each

Roles = Mapping[str, str]  # the role in which play has put each deed, if not in one of its own
NO_ROLES: Roles = MappingProxyType({})


@dataclass(frozen=True)
class Group:
    """`key` is what its rules have in common, and `places` are theirs in the plan."""

    by: str
    key: str
    title: str
    places: tuple[int, ...] = ()
    strength: float = 0.0  # the sum
    held: int = 0  # how many more rules have tags that its tag holds
    depth: int = 0  # in the tree of tags


def has_named_values(action: Identifier) -> bool:
    """Say whether two values of an action count as two different things to do."""
    is_long = isinstance(action, Pattern) and action.bits > MOST_NAMED_BITS
    return not (is_long or isinstance(action, Order | Numeric))


def key_of(rule: Rule, by: str, plan: Plan, schema: Schema, roles: Roles = NO_ROLES) -> str:
    """Give a rule's group, by role or by one of TEXT_GROUPINGS."""
    if by == "tag":
        return rule.tag[: plan.bits]
    if by == "group" or (by == "role" and rule.group):
        return rule.group or NO_GROUP
    names = (_deed(action, schema.action[action.name], by == "role") for action in rule.actions)
    key = " + ".join(sorted(names)) or NO_ACTION
    return roles.get(key, key) if by == "role" else key


def _deed(action: Action, owner: Identifier, by_sign: bool) -> str:
    """To order nothing is another thing than to order some, and so is to steer left or right."""
    value = action.value
    if by_sign and isinstance(owner, Numeric):
        if not isinstance(value, float | int):
            return f"{action.name} by formula"
        return f"{action.name} {'>' if value > 0 else '<' if value else '='} 0"
    return f"{action.name} {value}" if has_named_values(owner) else action.name


def natural_grouping(plan: Plan) -> str:
    """Choose the grouping to open on: the author's own groups or tags, or else roles."""
    if any(rule.group for rule in plan.rules):
        return "group" if all(rule.group for rule in plan.rules) else "role"
    tags = {rule.tag for rule in plan.rules}
    is_named = len(tags) > 1 and not tags.isdisjoint(plan.tags.values())
    return "tag" if plan.wired or is_named else "role"


def tag_name(tag: str, tags: Mapping[str, str]) -> str | None:
    return next((name for name, pattern in tags.items() if pattern == tag), None)


def title_of(key: str, by: str, tags: Mapping[str, str]) -> str:
    name = tag_name(key, tags) if by == "tag" else None
    return f"{key} ({name})" if name else key


def holds(tag: str, other: str) -> bool:
    """Say whether every message that fits `other` fits `tag` too, as 1##1 holds 1#11."""
    return all(own in ("#", theirs) for own, theirs in zip(tag, other, strict=True))


def group_rules(
    plan: Plan,
    schema: Schema,
    by: str = "tag",
    ancestors: Sequence[str] = (),
    roles: Roles = NO_ROLES,
) -> list[Group]:
    """Give the groups, largest first, with each tag followed by those that it holds.

    `ancestors` names each rule's, if the plan is a run's. Otherwise each rule is its own.
    """
    places: dict[str, list[int]] = {}
    for place, rule in enumerate(plan.rules):
        if by == "ancestor":
            key = ancestors[place] if ancestors else rule.label or f"#{place + 1}"
        else:
            key = key_of(rule, by, plan, schema, roles)
        places.setdefault(key, []).append(place)
    groups = [
        Group(by, key, title_of(key, by, plan.tags), tuple(own), _strength(plan, own))
        for key, own in sorted(places.items(), key=lambda each: -len(each[1]))
    ]
    if by == "role":  # the author's own come first
        groups.sort(key=lambda group: plan.rules[group.places[0]].group != group.key)
    return _as_tree(groups) if by == "tag" else groups


def _strength(plan: Plan, places: Sequence[int]) -> float:
    return sum(plan.rules[place].strength for place in places)


def _as_tree(groups: Sequence[Group]) -> list[Group]:
    """A tag that several hold goes under the narrowest of them, and then the largest."""
    under: dict[str | None, list[Group]] = {}
    for group in groups:
        holders = [each.key for each in groups if each != group and holds(each.key, group.key)]
        held = sum(len(each.places) for each in groups if holds(group.key, each.key))
        parent = min(holders, key=lambda tag: tag.count("#"), default=None)
        under.setdefault(parent, []).append(replace(group, held=held - len(group.places)))

    def branches(parent: str | None, depth: int) -> list[Group]:
        return [
            each
            for group in under.get(parent, ())
            for each in (replace(group, depth=depth), *branches(group.key, depth + 1))
        ]

    return branches(None, 0)


def find_group(groups: Sequence[Group], typed: str, tags: Mapping[str, str]) -> Group:
    """Find a group by its key, or by the name of its tag."""
    by_key = {group.key: group for group in groups}
    known = {n: by_key[tag] for n, tag in tags.items() if tag in by_key and by_key[tag].by == "tag"}
    known |= by_key
    if found := spellings(typed, known):
        return known[found[0]]
    raise UsageError(f'No rule is in the group "{typed}". {suggestion(typed, known)}')


def constraint_in(evolve: str) -> tuple[str, str] | None:
    """Split a value of `evolve=` into a way of grouping and a group, if it has that form."""
    by, _, key = evolve.partition(":")
    return (
        (found[0], key.strip())
        if (found := spellings(by, TEXT_GROUPINGS)) and key.strip()
        else None
    )


def evolving(plans: Sequence[Plan], schema: Schema) -> Group | None:
    """Give the one group that may learn, if any plan names one. Its places count through all."""
    named = {plan.evolve for plan in plans} - {""}
    if len(named) > 1:
        raise UsageError("The seeds' select lines must agree on evolve, since their rules mix.")
    if not (constraint := constraint_in(next(iter(named), ""))):
        return None
    rules = tuple(rule for plan in plans for rule in plan.rules)
    tags = {name: tag for plan in plans for name, tag in plan.tags.items()}
    try:
        return find_group(
            group_rules(replace(plans[0], rules=rules), schema, constraint[0]), constraint[1], tags
        )
    except UsageError as error:
        raise UsageError(f"Mend or remove evolve= on the select line. {error}") from None


def with_others_locked(plans: Sequence[Plan], schema: Schema) -> list[Plan]:
    """Give seeds as a learner must take them, if only one group of them may evolve."""
    group = evolving(plans, schema)

    def taken(rule: Rule, plan: Plan) -> Rule:
        is_free = group is None or key_of(rule, group.by, plan, schema) == group.key
        return rule if is_free else replace(rule, locked=True)

    return [replace(plan, rules=tuple(taken(rule, plan) for rule in plan.rules)) for plan in plans]
