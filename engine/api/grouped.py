"""A plan's groups, as callers ask for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from saga.engine.analysis import steering
from saga.engine.analysis.activations import Activation, count_activations, traced_activations
from saga.engine.analysis.survey import SURVEY_EPISODES, Progress
from saga.engine.catalogue import Trust
from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.export import export
from saga.engine.rules.grouping import GROUPINGS, Group, find_group, group_rules, key_of, title_of
from saga.engine.rules.loading import PlanFile
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.runs.file import is_run_file
from saga.engine.runs.groups import NO_ANCESTOR, ancestor_names
from saga.engine.runs.reader import PlanState, Run
from saga.engine.runs.sources import Options, Source, Where, read_plans, side_in
from saga.engine.runs.tables import plan_state
from saga.engine.tracing.traces import Episode, Move
from saga.engine.worlds.world import World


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

    @cached_property
    def groups(self) -> list[Group]:
        """The largest first, with each tag followed by those that it holds."""
        ancestors = [self.ancestors.get(each, NO_ANCESTOR) for each in self.identities]
        return group_rules(self.learned or self.plan, self.schema, self.by, ancestors)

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
        world = self.world or read_plans([self.plan], None, None, trust)[1].against(self.opponent)
        return count_activations(self.plan, world, self.keys, episodes, seed, on_progress)

    def activations_in(
        self, episodes: Sequence[Episode], move: int | None = None
    ) -> list[Activation]:
        """Count them in traced episodes, of this plan or of its run, or in one move of each."""
        return traced_activations(episodes, self._key_in, move)

    def _key_in(self, move: Move, place: int) -> str:
        if self.by != "ancestor":
            return key_of(move.plan.rules[place], self.by, self.plan, self.schema)
        if move.identities:
            return self.ancestors.get(move.identities[place], NO_ANCESTOR)
        return self.keys[place]

    def named(self, group: Group | str, name: str) -> str:
        return steering.with_name(self.text, self.find(group), name, self.plan, self.schema)

    def locked(self, group: Group | str, on: bool = True) -> str:
        return steering.with_flag(self.text, self.find(group), "locked", on)

    def switched_off(self, group: Group | str, on: bool = True) -> str:
        return steering.with_flag(self.text, self.find(group), "off", on)

    def evolving_alone(self, group: Group | str, on: bool = True) -> str:
        return steering.evolving_alone(self.text, self.find(group), on)

    def only(self, group: Group | str) -> Plan:
        """Give a plan of just one group, to export or to use as a seed."""
        return steering.only(self.plan, self.find(group))


def grouped_state(run: Run, state: PlanState, by: str) -> Grouped:
    identities = tuple(each.identity for each in state.rules)
    ancestors = ancestor_names(run, state) if by == "ancestor" else {}
    learned = replace(state.plan, rules=tuple(each.rule for each in state.rules))
    return Grouped(state.plan, run.schema, by, identities, ancestors, learned=learned)


def groups_of(
    source: Source | Run,
    by: str = "tag",
    *,
    plan: int | str | None = None,
    episode: int | None = None,
    world: Where | None = None,
    options: Options = None,
    trust: Trust = False,
) -> Grouped:
    """Group a plan, a rule file, or a run's best plan. That of a run needs no world.

    `plan` is another of the run's, counted from 1, and `episode` an earlier time.
    """
    if not (ways := spellings(by, GROUPINGS)):
        raise UsageError(f'There is no grouping "{by}". {suggestion(by, GROUPINGS)}')
    if isinstance(source, str | Path) and is_run_file(Path(source)):
        source = Run(source, side_in(options))
    if isinstance(source, Run):
        if world or len(options or ()) > bool(side_in(options)):
            raise UsageError("A run's plan is grouped in its own world. Export it to try another.")
        grouped = grouped_state(source, plan_state(source, plan, episode), ways[0])
        return replace(grouped, opponent=source.opponent(episode))
    if plan is not None or episode is not None:
        raise UsageError("Only a run has several plans and episodes to choose from.")
    (read,), built = read_plans([source], world, options, trust)
    is_as_written = (
        not (isinstance(source, Plan) or world or options) and Path(str(source)).is_file()
    )
    text = PlanFile.open(str(source)).text if is_as_written else None
    return Grouped(read, built.schema, ways[0], written=text, world=built)
