"""A run's best plan of each size."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from saga.engine.common.errors import UsageError
from saga.engine.common.plurals import counted
from saga.engine.history.description import SIZES
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.rules.derived import terms
from saga.engine.rules.loading import read_plan
from saga.engine.rules.plan import Plan

if TYPE_CHECKING:
    from saga.engine.runs.reader import Run


class Sized(NamedTuple):
    rules: int
    terms: int
    plan: Plan
    payoff: float
    error: float | None  # half of the payoff's 95% interval
    episodes: int


def best_by_size(run: "Run") -> list[Sized]:
    """Choose among the plans that the learner kept, its former champions, and its best."""
    best, found = run.best_plan(), dict[int, Sized]()

    def add(plan: Plan, payoff: float, error: float | None, episodes: int) -> None:
        plan = replace(plan, world=run.setup.world, options=run.setup.options)
        if 0 < len(plan.rules) <= len(best.rules):
            found[len(plan.rules)] = Sized(
                len(plan.rules), terms(plan), plan, payoff, error, episodes
            )

    sizes = run.snapshots["count"][run.snapshots["plan"] == CHAMPION_PLAN].tolist()
    for row in dict(zip(sizes, run.champions, strict=False)).values():  # the last of each size
        if row.cases and (state := run.plan_at(CHAMPION_PLAN, row.episode)):
            add(state.plan, float(row.payoff / row.cases), None, int(row.cases))
    kept = run.latest(SIZES) or ()
    for each in kept:
        plan = read_plan(each["text"], run.described_world, f"{run.path} (a shorter plan)")[0]
        add(plan, each["payoff"], each["error"], each["episodes"])
    if score := run.score:
        ends = score.payoff_interval
        add(best, score.mean_payoff, ends and (ends[1] - ends[0]) / 2, score.episodes)
    elif len(best.rules) in found:
        found[len(best.rules)] = found[len(best.rules)]._replace(plan=best, terms=terms(best))
    return [found[size] for size in sorted(found)]


def best_within(run: "Run", most_rules: int) -> Plan:
    """Give the best plan that has at most so many rules."""
    if len(run.best_plan().rules) <= most_rules:
        return run.best_plan()
    sized = best_by_size(run)
    fitting = [each for each in sized if each.rules <= most_rules]
    if not fitting:
        least = counted(sized[0].rules if sized else len(run.best_plan().rules), "rule")
        raise UsageError(f"The shortest plan that {run.path} has kept has {least}.")
    return max(fitting, key=lambda each: each.payoff).plan
