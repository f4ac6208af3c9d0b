"""Playing plans on the same cases, in a worker, and the tables of what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine import Plan, Run, Score, make_world
from saga.engine.analysis.survey import survey
from saga.engine.analysis.worth import Gain, _gain
from saga.engine.common.numbers import estimate_text, percent_text
from saga.engine.common.plurals import counted
from saga.engine.common.settings import Value
from saga.engine.export import translated
from saga.engine.records import Array
from saga.engine.rules.loading import PlanFile
from saga.engine.rules.schema import Schema
from saga.engine.runs.sources import facing, plan_for, read_plans
from saga.engine.worlds.world import World
from saga_gui.models.project.folders import Stamp
from saga_gui.models.tables import Column, Table, figures, numbers
from saga_gui.models.work import questions
from saga_gui.models.work.questions import Replay
from saga_gui.models.work.worker import Line

MOST_CASES = 100


class Entrant(NamedTuple):
    """The `text` of a rule file, or else a `plan` of a run, or else that run's best."""

    title: str
    path: Path
    text: str | None
    plan: Plan | None = None
    side: str | None = None
    stamp: Stamp = Stamp()  # so that a run that has grown is played again


class Contest(NamedTuple):
    entrants: Sequence[Entrant]
    world: str
    options: Mapping[str, Value]
    may_play: bool
    opponent: Plan | None
    world_revision: int
    times: int  # the usual number of cases


class Standing(NamedTuple):
    score: Score
    payoffs: Array
    difference: Gain


@dataclass(frozen=True)
class Outcome:
    """It has no standings if the world may not be run."""

    titles: Sequence[str]
    plans: Sequence[Plan]
    schema: Schema
    standings: Sequence[Standing] = ()

    def verdict(self, place: int) -> str:
        if not self.standings:
            return "To play them, trust their world, which is a program: Run > Trust world."
        own, first, standing = self.titles[place], self.titles[0], self.standings[place]
        gain, cases = standing.difference, counted(standing.score.episodes, "case")
        low, high = gain.interval or (-np.inf, np.inf)
        size = estimate_text(abs(gain.mean), gain.interval)
        if not (standing.payoffs != self.standings[0].payoffs).any():
            return f"{own} and {first} score the same on each of {cases}."
        if low <= 0 <= high:
            return f"{own} and {first} cannot be told apart on {cases}: they differ by {size}."
        how = "better" if low > 0 else "worse"
        return f"{own} is {how} than {first} by {size}, on the same {cases}."


class Pair(NamedTuple):
    titles: tuple[str, str]
    replays: tuple[Replay, Replay]
    parting: int | None  # the first move on which they act otherwise


def held(contest: Contest, line: Line) -> Outcome:
    plans, world = _read(contest)
    titles = [each.title for each in contest.entrants]
    if not contest.may_play:
        return Outcome(titles, plans, world.schema)
    with questions.compiling(line):
        episodes = questions.affordable(plans[0], world) * contest.times
        played = [survey(plan, world, episodes, on_progress=line.progressed) for plan in plans]
    first = played[0].results["payoff"]
    standings = [
        Standing(
            p.score,
            p.results["payoff"],
            _gain(p.results["payoff"] - first, len(first) == world.cases),
        )
        for p in played
    ]
    return Outcome(titles, plans, world.schema, standings)


def paired(contest: Contest, place: int, case: int, line: Line) -> Pair:
    plans, world = _read(contest)
    place = min(place, len(plans) - 1)
    first, second = (questions.traced(plans[n], world, case) for n in (0, place))
    both = enumerate(zip(first.episode.moves, second.episode.moves, strict=False))
    parting = next((n for n, (one, other) in both if one.actions != other.actions), None)
    return Pair(
        (contest.entrants[0].title, contest.entrants[place].title), (first, second), parting
    )


def _read(contest: Contest) -> tuple[list[Plan], World]:
    sources = [_source(each) for each in contest.entrants]
    if not contest.may_play:
        described = Run(contest.entrants[0].path).described_world
        return [plan_for(each, described) for each in sources], described
    plans, world = read_plans(sources, make_world(contest.world, contest.options), None)
    return plans, facing(world, contest.opponent)


def _source(entrant: Entrant) -> Plan | PlanFile:
    if entrant.text is None:
        return entrant.plan or Run(entrant.path, entrant.side).best_plan()
    translation = translated(entrant.text, str(entrant.path))
    return PlanFile(
        entrant.title, translation.text if translation else entrant.text, entrant.path.parent
    )


def plans_table(outcome: Outcome) -> Table:
    standings = outcome.standings
    scores = [each.score for each in standings]

    def payoff(key: int) -> str:
        return estimate_text(scores[key].mean_payoff, scores[key].payoff_interval)

    def difference(key: int) -> str:
        gain = standings[key].difference
        return "+" * (gain.mean > 0) + estimate_text(gain.mean, gain.interval) if key else ""

    def wins(key: int) -> str:
        return percent_text(scores[key].win_rate or 0, scores[key].win_interval)

    means = np.array([each.mean_payoff for each in scores])
    columns = [
        Column("Plan", outcome.titles.__getitem__, 16, grows=True),
        numbers("Rules", np.array([len(plan.rules) for plan in outcome.plans]), 6),
        Column("Mean payoff", payoff, 15, means.__getitem__, numeric=True),
        Column("Difference", difference, 15, means.__getitem__, numeric=True),
        *[Column("Wins", wins, 7, numeric=True)] * (scores[0].win_rate is not None),
        figures("Worst case", np.array([each.payoffs.min() for each in standings])),
    ]
    for name in dict.fromkeys(name for score in scores for name in getattr(score, "figures", ())):
        columns.append(
            figures(name, np.array([getattr(s, "figures", {}).get(name, np.nan) for s in scores]))
        )
    return Table(columns, np.arange(len(scores)))


def cases_table(outcome: Outcome, place: int) -> Table:
    first, own = outcome.standings[0].payoffs, outcome.standings[place].payoffs
    order = np.argsort(-np.abs(own - first), kind="stable")[:MOST_CASES]
    columns = [
        numbers("Case", np.arange(len(own)), 5),
        figures(outcome.titles[0], first),
        figures(outcome.titles[place] + " " * (outcome.titles[place] == outcome.titles[0]), own),
        figures("Difference", own - first),
    ]
    return Table(columns, order[own[order] != first[order]])
