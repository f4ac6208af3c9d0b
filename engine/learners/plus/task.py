"""What saga-plus has been asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from saga.engine.common.errors import UsageError
from saga.engine.learners.plus.choices import MOST_CHOICES, Choices
from saga.engine.learners.plus.parameters import Parameters
from saga.engine.learners.plus.search.tabular.model import has_few_states
from saga.engine.learners.plus.teacher import Teacher
from saga.engine.rules.definitions import harmonised
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Linear
from saga.engine.worlds.world import World


@dataclass(frozen=True)
class Task:
    """What never changes in a run, and so is in no checkpoint."""

    world: World
    seeds: Sequence[Plan]
    parameters: Parameters
    choices: Choices
    teacher: Teacher | None = None

    @property
    def only_params(self) -> bool:
        return self.parameters.only_params

    @property
    def written_lets(self) -> tuple[str, ...]:
        return tuple(self.seeds[0].lets) if self.seeds else ()

    @cached_property
    def suits_search(self) -> bool:
        """Whether moves are so cheap, or states so few, that aimed changes do most of the work."""
        return bool(self.world.compiled or self.evolve or has_few_states(self.world))

    @cached_property
    def smoothness(self) -> float:
        """The share of the sensors that read real numbers on a line."""
        sensors = self.world.schema.sensors
        return sum(isinstance(s, Linear) and not s.whole for s in sensors) / max(len(sensors), 1)

    @property
    def evolve(self) -> str:
        """The one group that may change, if a seed names one."""
        return next((each.evolve for each in self.seeds if each.evolve), "")


def new_task(world: World, seeds: Sequence[Plan], parameters: Parameters) -> Task:
    if any(each.cycles > 1 or each.wired for each in seeds):
        raise UsageError(
            "saga-plus works on plans with cycles=1 and interface=tuples. The learners saga, "
            "scs1, scs-ea, cs and tcs can start from this one."
        )
    tunable = len(seeds) == 1 and any(each.range for each in seeds[0].params.values())
    if parameters.only_params and not tunable:
        raise UsageError(
            "To tune only params, start from one plan that has some, each with a range, as in "
            "`param low = 20 [0, 100]`."
        )
    choices = Choices(world)
    if world.teacher and (parameters.only_params or not choices.complete):
        raise UsageError(
            f"A teacher needs a world with at most {MOST_CHOICES} choices of action, none of them "
            "a bit string, and a run that may change rules."
        )
    teacher = Teacher(world.teacher, world.schema, choices) if world.teacher else None
    return Task(world, harmonised(seeds), parameters, choices, teacher)


def with_locked_of_all(seeds: Sequence[Plan]) -> list[Plan]:
    """Give each seed the locked rules of the others, the pinned ones first."""
    locked = {
        r.says: r for each in reversed(seeds) for r in each.rules if r.locked or r.pinned or r.off
    }
    plans = []
    for seed in seeds:
        own = {rule.says for rule in seed.rules}
        lacking = [rule for says, rule in locked.items() if says not in own]
        pinned, others = ([r for r in lacking if r.pinned == wanted] for wanted in (True, False))
        plans.append(replace(seed, rules=(*pinned, *seed.rules, *others)))
    return plans
