"""A plan's groups, as callers ask for them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from saga.engine.analysis import steering
from saga.engine.analysis.activations import (
    Activation,
    Activity,
    count_activity,
    traced_activations,
    traced_activity,
)
from saga.engine.analysis.group_lines import GroupLine, group_lines
from saga.engine.analysis.roles import roles_from
from saga.engine.analysis.survey import SURVEY_EPISODES, Progress
from saga.engine.analysis.worth import worth
from saga.engine.catalogue import Trust
from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.plurals import counted
from saga.engine.export import export
from saga.engine.rules.grouping import (
    GROUPINGS,
    Group,
    Roles,
    find_group,
    group_rules,
    key_of,
    natural_grouping,
    title_of,
)
from saga.engine.rules.loading import PlanFile
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.runs.groups import NO_ANCESTOR, ancestor_names
from saga.engine.runs.header import is_run_file
from saga.engine.runs.reader import PlanState, Run
from saga.engine.runs.sources import Options, Source, Where, read_plans, side_in
from saga.engine.runs.tables import plan_state
from saga.engine.tracing.traces import Episode, Move
from saga.engine.worlds.world import World

MOST_WEIGHED = 20  # groups, the busiest first, since each costs all the episodes again


@dataclass(frozen=True, eq=False)
class Grouped:
    """A plan in groups. The methods that steer one give the plan's new text, and change nothing.

    They take a Group, its key or its tag's name.
    """

    plan: Plan
    schema: Schema
    by: str = "tag"
    identities: tuple[int, ...] = ()  # of its rules, if it is a run's
    ancestors: Mapping[int, str] = field(default_factory=dict, repr=False)  # by identity
    written: str | None = field(default=None, repr=False)  # its text, if it came from one
    world: World | None = field(default=None, repr=False)  # if it has been built
    opponent: Plan | None = field(default=None, repr=False)  # a run's
    learned: Plan | None = field(default=None, repr=False)  # the plan with a run's own strengths
    roles: Roles = field(default_factory=dict)  # a report's. Until then each deed is its own

    @cached_property
    def groups(self) -> list[Group]:
        """The largest first, with each tag followed by those that it holds."""
        ancestors = [self.ancestors.get(each, NO_ANCESTOR) for each in self.identities]
        return group_rules(self.learned or self.plan, self.schema, self.by, ancestors, self.roles)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The group of each rule."""
        by_place = {place: group.key for group in self.groups for place in group.places}
        return tuple(by_place[place] for place in range(len(by_place)))

    @cached_property
    def text(self) -> str:
        return export(self.plan, self.schema) if self.written is None else self.written

    def title(self, key: str | None) -> str:
        """Name a group or, for None, where the first message comes from."""
        if key is None:
            return "the world" if self.plan.wired else "episode start"
        return title_of(key, self.by, self.plan.tags)

    def find(self, group: Group | str) -> Group:
        return group if isinstance(group, Group) else find_group(self.groups, group, self.plan.tags)

    def activations(
        self,
        episodes: int = SURVEY_EPISODES,
        seed: int = 1,
        trust: Trust = False,
        on_progress: Progress = lambda share: None,
    ) -> list[Activation]:
        """Count how often each group activates each other in frozen play. `trust` is a run's."""
        world = self._world(trust)
        return count_activity(self.plan, world, self.keys, episodes, seed, on_progress).activations

    def _world(self, trust: Trust) -> World:
        return self.world or read_plans([self.plan], None, None, trust)[1].against(self.opponent)

    def report(
        self,
        episodes: int = SURVEY_EPISODES,
        seed: int = 1,
        trust: Trust = False,
        on_progress: Progress = lambda share: None,
    ) -> "GroupReport":
        """Play the plan, to find its roles and to describe and weigh each group."""
        plan, world = self.plan, self._world(trust)

        def count(keys: Sequence[str]) -> Activity:
            return count_activity(plan, world, keys, episodes, seed, lambda _: on_progress(0.0))

        found = self._report(count, f"{counted(episodes, 'episode')} of frozen play")
        busiest = sorted(found.active, key=lambda line: -line.share)[:MOST_WEIGHED]
        sets = [line.group.places for line in busiest]
        worths = {w.rules: w for w in worth(plan, world, sets, episodes, seed, None, on_progress)}
        lines = [replace(line, worth=worths.get(line.group.places)) for line in found.lines]
        return replace(found, lines=lines)

    def report_from(self, episodes: Sequence[Episode]) -> "GroupReport":
        """Do the same, but for the weighing, from those of some traces that are this plan's."""
        says = [rule.says for rule in self.plan.rules]

        def is_own(episode: Episode) -> bool:
            played = next((move.plan.rules for move in episode.moves if not move.seat), ())
            return [rule.says for rule in played] == says

        own = list(filter(is_own, episodes))
        where = counted(len(own), "stored trace")
        return self._report(lambda keys: traced_activity(own, keys), where)

    def _report(self, count: Callable[[Sequence[str]], Activity], where: str) -> "GroupReport":
        grouped = replace(self, world=None, roles={})  # so that it can leave a worker process
        activity, named = count(grouped.keys), {rule.group or "" for rule in self.plan.rules}
        if self.by == "role" and (roles := roles_from(activity.activations, named)):
            grouped = replace(grouped, roles=roles)
            activity = count(grouped.keys)
        lines = group_lines(grouped.groups, activity, self.plan, self.schema, grouped.title)
        return GroupReport(grouped, lines, activity.activations, where)

    def activations_in(
        self, episodes: Sequence[Episode], move: int | None = None
    ) -> list[Activation]:
        """Count them in traced episodes, of this plan or of its run, or in one move of each."""
        return traced_activations(episodes, self._key_in, move)

    def _key_in(self, move: Move, place: int) -> str:
        if self.by != "ancestor":
            return key_of(move.plan.rules[place], self.by, self.plan, self.schema, self.roles)
        if move.identities:
            return self.ancestors.get(move.identities[place], NO_ANCESTOR)
        return self.keys[place]

    def named(self, group: Group | str, name: str) -> str:
        return steering.with_name(self.text, self.find(group), name, self.plan, self.schema)

    def locked(self, group: Group | str, on: bool = True) -> str:
        return steering.with_flag(self.text, self.find(group), self.schema, "locked", on)

    def switched_off(self, group: Group | str, on: bool = True) -> str:
        return steering.with_flag(self.text, self.find(group), self.schema, "off", on)

    def evolving_alone(self, group: Group | str, on: bool = True) -> str:
        return steering.evolving_alone(self.text, self.find(group), self.schema, on)

    def only(self, group: Group | str) -> Plan:
        """Give a plan of just one group, to export or to use as a seed."""
        return steering.only(self.plan, self.find(group))


@dataclass(frozen=True)
class GroupReport:
    """`lines` follow `grouped.groups`, whose roles are now known. `where` says what was played."""

    grouped: Grouped
    lines: list[GroupLine]
    activations: list[Activation]
    where: str

    @property
    def active(self) -> list[GroupLine]:
        return [line for line in self.lines if not line.is_idle]

    @property
    def idle_text(self) -> str:
        """Stand for all the idle groups, if there are any."""
        sizes = [len(line.group.places) for line in self.lines if line.is_idle]
        groups, rules = counted(len(sizes), "group"), counted(sum(sizes), "rule")
        return f"{groups} ({rules}) never acted in {self.where}." * bool(sizes)


def grouped_state(run: Run, state: PlanState, by: str | None = None) -> Grouped:
    by = by or natural_grouping(state.plan)
    identities = tuple(each.identity for each in state.rules)
    ancestors = ancestor_names(run, state) if by == "ancestor" else {}
    learned = replace(state.plan, rules=tuple(each.rule for each in state.rules))
    return Grouped(state.plan, run.schema, by, identities, ancestors, learned=learned)


def groups_of(
    source: Source | Run,
    by: str | None = None,
    *,
    plan: int | str | None = None,
    episode: int | None = None,
    world: Where | None = None,
    options: Options = None,
    trust: Trust = False,
) -> Grouped:
    """Group a plan, a rule file, or a run's best plan. That of a run needs no world.

    With no `by`, the plan's own groups or tags are used, or else roles, which `report` joins.
    `plan` is another of the run's, counted from 1, and `episode` an earlier time.
    """
    if by is not None:
        if not (ways := spellings(by, GROUPINGS)):
            raise UsageError(f'There is no grouping "{by}". {suggestion(by, GROUPINGS)}')
        by = ways[0]
    if isinstance(source, str | Path) and is_run_file(Path(source)):
        source = Run(source, side_in(options))
    if isinstance(source, Run):
        if world or len(options or ()) > bool(side_in(options)):
            raise UsageError("A run's plan is grouped in its own world. Export it to try another.")
        grouped = grouped_state(source, plan_state(source, plan, episode), by)
        return replace(grouped, opponent=source.opponent(episode))
    if plan is not None or episode is not None:
        raise UsageError("Only a run has several plans and episodes to choose from.")
    (read,), built = read_plans([source], world, options, trust)
    is_as_written = (
        not (isinstance(source, Plan) or world or options) and Path(str(source)).is_file()
    )
    text = PlanFile.open(str(source)).text if is_as_written else None
    return Grouped(read, built.schema, by or natural_grouping(read), written=text, world=built)
