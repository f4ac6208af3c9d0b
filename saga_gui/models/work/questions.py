"""What a worker can be asked. Each function runs in its worker, and takes a Line last."""

import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine import (
    Grouped,
    Plan,
    Run,
    Score,
    UsageError,
    make_world,
    replay,
    simplify,
    tournament,
)
from saga.engine.analysis.comparison import compare_plans
from saga.engine.analysis.episodes import in_steps, play_cases
from saga.engine.analysis.policy import PolicyMap, policy_map, visited_range
from saga.engine.analysis.reliving import find_episode, relive
from saga.engine.analysis.review import gap_warnings, trial_warnings
from saga.engine.analysis.situation import Situation
from saga.engine.analysis.survey import SURVEY_EPISODES, Gap, Survey, Surveyor, next_lost, survey
from saga.engine.analysis.tournament import GAMES, Tournament
from saga.engine.analysis.worth import Gain, Worth, guard_worth, worth
from saga.engine.api import (
    CHAMPION_PLAN,
    DEFAULT_EPISODES,
    Breakpoint,
    Episode,
    Fault,
    Forced,
    GroupReport,
    Schema,
    Simplified,
    World,
    WorldError,
    announcing,
    facing,
    read_plans,
    stored_traces,
    trace_fault,
)
from saga.engine.common.numbers import percent_text
from saga.engine.common.settings import Value
from saga.grammar import Problem
from saga_gui.models.debug.subject import Subject
from saga_gui.models.naming import named
from saga_gui.models.work.worker import Line

MOST_MOVES, MOST_STEPS = 2000, 12  # of a replay, and of a measured curve
TIMED_EPISODES, MANY_RULES = 4, 100
ROUND_COUNTS = 1000, 500, 200, 100, 50, 20, 10
SLOW_SHARE = 10  # a world in plain Python may be slow, so it plays a tenth of the episodes
Ranges = Mapping[str, tuple[float, float] | None]


class LiveScore(NamedTuple):
    score: Score
    warnings: list[Problem]
    gaps: dict[Problem, Gap]  # those of them that name a state which no rule covers
    remark: str = ""


@dataclass(frozen=True)
class Replay:
    """An episode to watch. If moves were forced, `unforced` is how it would have ended."""

    episode: Episode
    schema: Schema
    has_wins: bool
    cases: int | None
    unforced: Episode | None = None
    remark: str = ""
    side: str = ""  # the one that is examined, if there are two
    fault: str = ""  # of the world, on the last of its moves


class Failure(NamedTuple):
    """A world's fault that came while learning or checking, so in no plan's own episode."""

    world: str
    options: Mapping[str, Value]
    fault: Fault
    text: str


class Renewal(NamedTuple):
    """A run's best plan and its seed, on the same cases of today's world."""

    found_at: int
    best: Score
    seed: Score | None = None
    gain: Gain | None = None


def compiling(line: Line) -> AbstractContextManager[None]:
    return announcing(line.compiling)


_seconds_an_episode: dict[tuple[str, str], float] = {}


def affordable(
    plan: Plan, world: World, usual: int = DEFAULT_EPISODES, seconds: float = 0.8
) -> int:
    """Give the usual number of episodes or, in a slow world, a round number that takes less long.

    A world is timed only once, so that one plan's score can be held against the last's.
    """
    if world.compiled:
        return usual if len(plan.rules) <= MANY_RULES else min(usual, SURVEY_EPISODES)
    if (key := (world.name, repr(world.options))) not in _seconds_an_episode:
        surveyor = Surveyor(plan, world)
        surveyor.survey(1)  # which may compile
        began = time.process_time()
        timed = surveyor.survey(TIMED_EPISODES).score.episodes
        _seconds_an_episode[key] = (time.process_time() - began) / timed
    counts = (count for count in ROUND_COUNTS if count * _seconds_an_episode[key] <= seconds)
    return min(next(counts, ROUND_COUNTS[-1]), usual)


def _episodes(world: World, usual: int) -> int:
    return usual if world.compiled else usual // SLOW_SHARE


def _survey(subject: Subject, line: Line) -> Survey:
    world = subject.world()
    episodes = affordable(subject.plan, world)
    return survey(subject.plan, world, episodes, on_progress=line.progressed)


def live_score(subject: Subject, text: str, line: Line) -> LiveScore:
    with compiling(line):
        found = _survey(subject, line)
    warnings, gaps = trial_warnings(text, found), gap_warnings(text, found)
    if (default := subject.world().default_move) == World.default_move:
        return LiveScore(found.score, warnings, gaps)
    # To leave a move to a default that the world states is a way of writing, and no fault.
    meant = {problem for problem, gap in gaps.items() if gap.refused is None}
    share = percent_text(found.score.uncovered_moves / max(found.score.moves, 1))
    remark = f"No rule matches on {share} of moves, which means: {default}." * bool(meant)
    return LiveScore(found.score, [each for each in warnings if each not in meant], gaps, remark)


def mapped(
    subject: Subject, x: str, y: str | None, held: Situation | None, ranges: Ranges, line: Line
) -> PolicyMap:
    """An axis that `ranges` do not name spans what was visited. A range of None is the whole."""
    with compiling(line):
        played = _survey(subject, line)
        visited = {name: visited_range(played, name) for name in (x, y) if name}
        return policy_map(played, x, y, held, ranges=visited | dict(ranges))


def weighed(subject: Subject, sets: Mapping[str, list[int]], line: Line) -> list[Worth]:
    """Weigh some sets of rules, and then each guard."""
    plan, world = subject.plan, subject.world()
    with compiling(line):
        episodes = affordable(plan, world, seconds=5.0 / max(len(sets) + len(plan.guards), 1))
        rules = worth(plan, world, list(sets.values()), episodes, on_progress=line.progressed)
        return rules + guard_worth(plan, world, episodes, on_progress=line.progressed)


def group_report(grouped: Grouped, source: Subject | tuple[Path, str], line: Line) -> GroupReport:
    """Play a plan's groups or, given a run and a side, read them from its stored traces."""
    if not isinstance(source, Subject):
        return grouped.report_from([trace.episode for trace in stored_traces(Run(*source))])
    world = source.world()
    with compiling(line):
        episodes = affordable(grouped.plan, world, SURVEY_EPISODES, seconds=0.3)
        episodes = min(episodes, world.cases or episodes)
        return replace(grouped, world=world).report(episodes, on_progress=line.progressed)


def eras(path: Path, saved_at: int, line: Line) -> Tournament:
    """Play a run's champions. `saved_at` only makes it a new question once the run has grown."""
    run = Run(path)
    world = world_of(run)
    with compiling(line):
        return tournament(run, world, games=_episodes(world, GAMES), on_progress=line.progressed)


def simplified(plan: Plan, opponent: Plan | None, is_fixed: bool, line: Line) -> Simplified:
    """Only a fixed opponent is fitted to. A learning one might have played otherwise."""
    world = facing(make_world(plan.world or "", plan.options), opponent)
    return simplify(
        plan,
        world,
        opponent=opponent if is_fixed else None,
        episodes=_episodes(world, DEFAULT_EPISODES),
        on_compile=line.compiling,
        on_progress=lambda _: line.progressed(0.0),  # it cannot tell how far it has to go
    )


def seed_score(path: Path, seeds: Sequence[str], line: Line) -> Score:
    """Score a run's seed as the editor would. `seeds` only tell two runs of one name apart."""
    run = Run(path)
    world = facing(world_of(run), run.opponent())
    with compiling(line):
        episodes = affordable(run.seeds[0], world)
        return play_cases(run.seeds[0], world, episodes, on_progress=line.progressed).score


def found_at(run: Run) -> int:
    """Give the episode that tells a run's best plan from those before it."""
    return int(run.champions[-1].episode) if len(run.champions) else run.status.episodes


def renewed(path: Path, side: str, saved_at: int, line: Line) -> Renewal:
    """Play the editor's cases, so that the seed scores here as it does there."""
    run = Run(path, side)
    sources = [*run.seeds[: bool(run.seed_rules)], run.best_plan()]
    plans, world = read_plans(sources, world_of(run), None)
    world = facing(world, run.opponent())
    with compiling(line):
        episodes = affordable(plans[-1], world)
        found = compare_plans(plans, world, episodes, on_progress=line.progressed)
    *seed, best = (each.score for each in found.played)
    gain = found.differences[0].payoff if seed else None
    return Renewal(found_at(run), best, seed[0] if seed else None, gain)


def earlier_scores(path: Path, side: str, saved_at: int, line: Line) -> dict[int, Score]:
    """Play a run's best plans, or an even choice that has the first and last, on shared cases."""
    run = Run(path, side)
    found = run.champions["episode"]
    chosen = np.unique(found[np.linspace(0, len(found) - 1, MOST_STEPS).round().astype(int)])
    states = {at: state for at in chosen.tolist() if (state := run.plan_at(CHAMPION_PLAN, at))}
    plans, world = read_plans([each.plan for each in states.values()], world_of(run), None)
    world = facing(world, run.opponent())
    with compiling(line):
        episodes = affordable(plans[-1], world, seconds=2.0 / len(plans))
        return {
            at: play_cases(plan, world, episodes, 1, in_steps(line.progressed, n, len(plans))).score
            for n, (at, plan) in enumerate(zip(states, plans, strict=True))
        }


def next_lost_case(subject: Subject, after: int, line: Line) -> int | None:
    with compiling(line):
        return next_lost(subject.plan, subject.world(), after, on_progress=line.progressed)


def next_episode(
    path: Path, side: str, breakpoints: Sequence[Breakpoint], after: int, line: Line
) -> int | None:
    run = Run(path, side)
    with compiling(line):
        return find_episode(run, breakpoints, after, world_of(run), line.progressed)


def opened(path: Path, line: Line) -> Run:
    return Run(path.absolute())


def world_of(run: Run) -> World:
    return make_world(run.setup.world, run.setup.options)


def traced(plan: Plan, world: World, case: int, forced: Forced | None = None) -> Replay:
    """Trace a case or, if the world fails in it, the moves up to its fault."""
    side, fault = world.side * (world.seats > 1), ""
    try:
        episode = replay(plan, world, case, forced=forced, most_moves=MOST_MOVES)
    except WorldError as error:
        if not (error.fault and error.fault.move):
            raise
        episode, fault = trace_fault(world, error.fault, plan, forced), str(error)
    return Replay(episode, world.schema, world.has_wins, world.cases, side=side, fault=fault)


def faulted(failure: Failure, line: Line) -> Replay:
    world = make_world(failure.world, failure.options)
    episode = trace_fault(world, failure.fault)
    return Replay(episode, world.schema, world.has_wins, world.cases, fault=failure.text)


def played(subject: Subject, case: int, forced: Forced, line: Line) -> Replay:
    world = subject.world()
    case = min(case, world.cases - 1) if world.cases else case
    found = traced(subject.plan, world, case, forced)
    moves = (
        m if m.seat else replace(m, identities=subject.identities) for m in found.episode.moves
    )
    unforced = traced(subject.plan, world, case).episode if forced else None
    return replace(
        found, episode=replace(found.episode, moves=tuple(moves)), unforced=_ending(unforced)
    )


def relived(path: Path, side: str, number: int, forced: Forced, line: Line) -> Replay:
    run = Run(path, side)
    world = world_of(run)
    with compiling(line):
        episode = relive(run, number, world, forced, line.progressed)
        unforced = relive(run, number, world, None, line.progressed) if forced else None
    return replace(_replay_of(run, episode), unforced=_ending(unforced))


def stored(path: Path, side: str, saved_at: int, number: int, line: Line) -> Replay:
    """Read a stored trace. `saved_at` only makes it a new question once the run has grown."""
    run = Run(path, side)
    if not (traces := stored_traces(run)):
        raise UsageError("This run holds no traces yet. They are stored when it stops.")
    since, episode = traces[min(number, len(traces) - 1)]
    remark = f"The best plan as of episode {since:,}."
    return replace(_replay_of(run, episode), cases=len(traces), remark=remark)


def _replay_of(run: Run, episode: Episode) -> Replay:
    side = run.side * (run.setup.seats > 1)
    return Replay(_with_names(episode, run), run.schema, run.setup.has_wins, None, side=side)


def _ending(episode: Episode | None) -> Episode | None:
    return episode and replace(episode, moves=(), picture=None, transfers=())


def _with_names(episode: Episode, run: Run) -> Episode:
    plans: dict[int, Plan] = {}  # most moves share theirs
    for move in episode.moves:
        if id(move.plan) not in plans:
            own = named(move.plan, move.identities, run) if move.identities else move.plan
            plans[id(move.plan)] = own
    moves = (replace(move, plan=plans[id(move.plan)]) for move in episode.moves)
    return replace(episode, moves=tuple(moves))
