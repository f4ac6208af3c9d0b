"""What rules are worth: how the score falls with them off, on the same episodes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from saga.engine.analysis.survey import Progress, Survey, Surveyor, survey
from saga.engine.common.numbers import number_text, percent_text
from saga.engine.play.frozen import DEFAULT_EPISODES
from saga.engine.play.tally import margin_95
from saga.engine.records import Array
from saga.engine.rules.grouping import group_rules
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.worlds.world import World

# Some places in a plan, how often they acted, and how to play without them.
_Part = tuple[tuple[int, ...], int, Callable[[Progress], Survey]]


@dataclass(frozen=True)
class Gain:
    """The mean of paired differences, with its 95% interval if one can be given."""

    mean: float
    interval: tuple[float, float] | None

    def text(self, is_share: bool = False) -> str:
        def signed(value: float) -> str:
            size = (percent_text if is_share else number_text)(abs(value), self.interval)
            return f"{'-' if value < 0 else '+' * (value > 0)}{size}"

        low, high = self.interval or (self.mean, self.mean)
        return signed(self.mean) + f" ({signed(low)} to {signed(high)})" * (low < high)


@dataclass(frozen=True)
class Worth:
    """The score with some rules on, less the score with them off. Below 0, they do harm."""

    rules: tuple[int, ...]
    episodes: int
    fires: int
    changed: int  # episodes that end otherwise without them
    payoff: Gain
    win_rate: Gain | None  # None in a world that cannot be won


def gain_of(differences: Array, exact: bool) -> Gain:
    mean, count = float(differences.mean()), len(differences)
    if not exact and count < 2:
        return Gain(mean, None)
    half = 0.0 if exact else margin_95(float(differences.std(ddof=1)), count)
    return Gain(mean, (mean - half, mean + half))


def _weighed(places: tuple[int, ...], fires: int, on: Array, off: Array, world: World) -> Worth:
    exact = len(on) == world.cases
    payoff = gain_of(on["payoff"] - off["payoff"], exact)
    wins = gain_of(on["won"].astype(float) - off["won"], exact) if world.has_wins else None
    changed = int(((on["payoff"] != off["payoff"]) | (on["won"] != off["won"])).sum())
    return Worth(places, len(on), fires, changed, payoff, wins)


def _each_weighed(
    whole: Survey, parts: Sequence[_Part], world: World, on_progress: Progress
) -> list[Worth]:
    worths = list[Worth]()
    for places, fires, play_without in parts:
        without = play_without(lambda share: on_progress((len(worths) + share) / len(parts)))
        worths.append(_weighed(places, fires, whole.results, without.results, world))
    return worths


def worth(
    plan: Plan,
    world: World,
    sets: Sequence[Sequence[int]] | None = None,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 1,
    opponent: Plan | None = None,
    on_progress: Progress = lambda share: None,
) -> list[Worth]:
    """Weigh each set of places in the plan or, by default, each rule alone."""
    sets = [[place] for place in range(len(plan.rules))] if sets is None else sets
    surveyor = Surveyor(plan, world, seed, opponent)
    whole = surveyor.survey(episodes, lambda share: on_progress(0.0))

    def part(rules: tuple[int, ...]) -> _Part:
        fires = int(whole.fires[list(rules)].sum())
        return (
            rules,
            fires,
            lambda step: surveyor.survey(episodes, step, off=rules) if fires else whole,
        )

    return _each_weighed(whole, [part(tuple(each)) for each in sets], world, on_progress)


def guard_worth(
    plan: Plan,
    world: World,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 1,
    opponent: Plan | None = None,
    on_progress: Progress = lambda share: None,
) -> list[Worth]:
    """Weigh each guard. Below 0, that is its cost. `fires` counts moves on which it blocked."""
    if not plan.guards:
        return []
    surveyor = Surveyor(plan, world, seed, opponent)
    whole = surveyor.survey(episodes, lambda share: on_progress(0.0), counts_blocks=True)

    def part(place: int, blocks: int) -> _Part:
        bare = replace(plan, guards=(*plan.guards[:place], *plan.guards[place + 1 :]))
        return (place,), blocks, partial(survey, bare, world, episodes, seed, opponent)

    parts = [part(*each) for each in enumerate(whole.blocks.tolist())]
    return _each_weighed(whole, parts, world, on_progress)


def rule_groups(plan: Plan, schema: Schema, by: str = "group") -> Mapping[str, list[int]]:
    """Give the places of a plan's rules by "group", "tag" or "action"."""
    return {group.key: list(group.places) for group in group_rules(plan, schema, by)}
