"""Playing plans on the same cases, in a worker, and the tables of what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine import Comparison, Plan, Run, make_world
from saga.engine.analysis.comparison import compare_plans, comparison_rows
from saga.engine.api import PlanFile, Schema, World, facing, plan_for, read_plans, translated
from saga.engine.common.plurals import counted
from saga.engine.common.settings import Value
from saga_gui.models.naming import as_shown
from saga_gui.models.project.folders import Stamp
from saga_gui.models.tables import Column, Table, figures, numbers
from saga_gui.models.work import questions
from saga_gui.models.work.questions import Replay
from saga_gui.models.work.worker import Line

MOST_CASES = 1000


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


@dataclass(frozen=True)
class Outcome:
    titles: Sequence[str]
    plans: Sequence[Plan]
    schema: Schema
    played: Comparison | None = None  # None if the world may not be run

    def verdict(self, place: int) -> str:
        if self.played is None:
            return "To play them, trust their world, which is a program: Run > Trust world."
        cases = counted(len(self.played.played[0].payoffs), "case")
        sentence = self.played.differences[place - 1].sentence
        return f"Against {self.titles[0]}, on the same {cases}, {self.titles[place]} {sentence}."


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
        played = compare_plans(plans, world, episodes, on_progress=line.progressed, names=titles)
    return Outcome(titles, plans, world.schema, played)


def paired(contest: Contest, place: int, case: int, line: Line) -> Pair:
    plans, world = _read(contest)
    place = min(place, len(plans) - 1)
    first, second = (questions.traced(plans[n], world, case) for n in (0, place))
    both = enumerate(zip(first.episode.moves, second.episode.moves, strict=False))
    parting = next((n for n, (one, other) in both if one.actions != other.actions), None)
    titles = contest.entrants[0].title, contest.entrants[place].title
    return Pair(titles, (first, second), parting)


def _read(contest: Contest) -> tuple[list[Plan], World]:
    sources = [_source(each) for each in contest.entrants]
    if not contest.may_play:
        described = Run(contest.entrants[0].path).described_world
        return [plan_for(each, described) for each in sources], described
    plans, world = read_plans(sources, make_world(contest.world, contest.options), None)
    return plans, facing(world, contest.opponent)


def _source(entrant: Entrant) -> Plan | PlanFile:
    if entrant.plan:
        return entrant.plan
    if entrant.text is None:
        run = Run(entrant.path, entrant.side)
        return as_shown(run, best) if (best := run.best()) else run.best_plan()
    translation = translated(entrant.text, str(entrant.path))
    text = translation.text if translation else entrant.text
    return PlanFile(entrant.title, text, entrant.path.parent)


def plans_table(played: Comparison) -> Table:
    """Give the rows of `saga compare`."""
    titles, *rows = comparison_rows(played)

    def column(place: int) -> Column:
        texts = [titles[place], *(row[place] for row in rows)]
        width = min(len(texts[0]) if place else max(map(len, texts)), 24)
        return Column(texts[0], texts[1:].__getitem__, width, np.asarray, place > 0, not place)

    return Table([column(place) for place in range(len(titles))], np.arange(len(rows)))


def cases_table(played: Comparison, place: int, way: int) -> Table:
    """List the cases in which a plan is better (`way` is 1), worse (-1), or either (0)."""
    first, own = played.played[0].payoffs, played.played[place].payoffs
    sizes = (own - first) * way if way else np.abs(own - first)
    order = np.argsort(-sizes, kind="stable")[:MOST_CASES]
    columns = [
        numbers("Case", np.arange(len(own)), 5),
        figures("Difference", own - first),
        figures(played.names[0], first),
        figures(played.names[place], own),
    ]
    return Table(columns, order[sizes[order] > 0])
