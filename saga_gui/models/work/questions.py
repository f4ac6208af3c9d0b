"""What a worker can be asked. Each function runs in its worker, and takes a Line last."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from saga.engine import Run, Score, UsageError, groups_of, make_world, predict, replay
from saga.engine.analysis.activations import Activation, count_activations
from saga.engine.analysis.policy import PolicyMap, policy_map
from saga.engine.analysis.reliving import find_episode, relive
from saga.engine.analysis.review import MOST_GAPS, trial_warnings
from saga.engine.analysis.situation import Situation
from saga.engine.analysis.survey import SURVEY_EPISODES, Gap, Survey, next_lost, survey
from saga.engine.analysis.tournament import GAMES, Tournament, tournament
from saga.engine.analysis.worth import Worth, worth
from saga.engine.api.exporting import check_target, firing_in_play
from saga.engine.api.simplifying import Simplified, simplify
from saga.engine.common.files import write_text
from saga.engine.common.plurals import counted
from saga.engine.export import export
from saga.engine.export.english import Firing
from saga.engine.jit import announcing
from saga.engine.play.frozen import DEFAULT_EPISODES
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.runs.breakpoints import Breakpoint
from saga.engine.runs.sources import facing
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.tracing.traces import Episode, Forced
from saga.engine.worlds.world import World
from saga.grammar import Problem
from saga_gui.models.debug.subject import Subject, named
from saga_gui.models.work.worker import Line

MOST_MOVES = 2000
SLOW_SHARE = 10  # a world in plain Python may be slow, so it plays a tenth of the episodes


class LiveScore(NamedTuple):
    score: Score
    warnings: list[Problem]
    gaps: dict[Problem, Gap]  # those of them that name a state which no rule covers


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


class Activations(NamedTuple):
    found: list[Activation]
    by: str
    where: str  # they were counted


class Outgoing(NamedTuple):
    """A plan to export. If its world may not be run, `fires` are those that its run noted."""

    plan: Plan
    schema: Schema
    source: Path | None
    fires: list[int] | None = None
    opponent: Plan | None = None


def _compiling(line: Line) -> AbstractContextManager[None]:
    return announcing(line.compiling)


def _episodes(world: World, usual: int) -> int:
    return usual if world.compiled else usual // SLOW_SHARE


def _survey(subject: Subject, line: Line) -> Survey:
    world = subject.world()
    episodes = _episodes(world, SURVEY_EPISODES)
    return survey(subject.plan, world, episodes, on_progress=line.progressed)


def live_score(subject: Subject, text: str, line: Line) -> LiveScore:
    with _compiling(line):
        found = _survey(subject, line)
    # The gaps come last. The warning that counts the rarer ones stands for the first of those.
    warnings, gaps = trial_warnings(text, found), found.gaps[: MOST_GAPS + 1]
    return LiveScore(found.score, warnings, dict(zip(warnings[::-1], gaps[::-1], strict=False)))


def mapped(
    subject: Subject, x: str, y: str | None, held: Situation | None, line: Line
) -> PolicyMap:
    with _compiling(line):
        return policy_map(_survey(subject, line), x, y, held)


def weighed(subject: Subject, sets: Mapping[str, list[int]], line: Line) -> list[Worth]:
    world = subject.world()
    episodes = _episodes(world, DEFAULT_EPISODES)
    with _compiling(line):
        return worth(
            subject.plan, world, list(sets.values()), episodes, on_progress=line.progressed
        )


def activations(subject: Subject, by: str, keys: Sequence[str], line: Line) -> Activations:
    world = subject.world()
    episodes = min(_episodes(world, SURVEY_EPISODES), world.cases or SURVEY_EPISODES)
    with _compiling(line):
        found = count_activations(subject.plan, world, keys, episodes, on_progress=line.progressed)
    return Activations(found, by, f"{counted(episodes, 'episode')} of frozen play")


def stored_activations(path: Path, side: str, saved_at: int, by: str, line: Line) -> Activations:
    run = Run(path, side)
    traces = [trace.episode for trace in stored_traces(run)]
    where = f"the run's {counted(len(traces), 'stored trace')}"
    return Activations(groups_of(run, by).activations_in(traces), by, where)


def eras(path: Path, saved_at: int, line: Line) -> Tournament:
    """Play a run's champions. `saved_at` only makes it a new question once the run has grown."""
    run = Run(path)
    world = world_of(run)
    with _compiling(line):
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


def exported(outgoing: Outgoing, format: str, out: Path, line: Line) -> None:
    plan, schema, source, fires, opponent = outgoing

    def count() -> Firing | None:
        if fires is not None:
            return Firing(fires) if any(fires) else None
        with _compiling(line):
            world = make_world(plan.world or "", plan.options)
            return firing_in_play(plan, facing(world, opponent))

    check_target(out, source or plan, plan)
    write_text(out, export(plan, schema, format, folder=out.parent, count=count))


def labelled(plan: Plan, table: Path, out: Path, line: Line) -> str:
    """Label a table's rows into a new file, and give the news."""
    prediction = predict(plan, table, out=out, on_compile=line.compiling)
    news = f"Labelled {counted(len(prediction.labels), 'row')} in {out}. {prediction.warning}"
    return news.strip()


def next_lost_case(subject: Subject, after: int, line: Line) -> int | None:
    with _compiling(line):
        return next_lost(subject.plan, subject.world(), after, on_progress=line.progressed)


def next_episode(
    path: Path, side: str, breakpoints: Sequence[Breakpoint], after: int, line: Line
) -> int | None:
    run = Run(path, side)
    with _compiling(line):
        return find_episode(run, breakpoints, after, world_of(run), line.progressed)


def opened(path: Path, line: Line) -> Run:
    return Run(path.absolute())


def world_of(run: Run) -> World:
    return make_world(run.setup.world, run.setup.options)


def played(subject: Subject, case: int, forced: Forced, line: Line) -> Replay:
    world = subject.world()
    case = min(case, world.cases - 1) if world.cases else case
    episode = replay(subject.plan, world, case, forced=forced, most_moves=MOST_MOVES)
    moves = (m if m.seat else replace(m, identities=subject.identities) for m in episode.moves)
    unforced = replay(subject.plan, world, case, most_moves=MOST_MOVES) if forced else None
    episode = replace(episode, moves=tuple(moves))
    side = world.side * (world.seats > 1)
    return Replay(episode, world.schema, world.has_wins, world.cases, _ending(unforced), side=side)


def relived(path: Path, side: str, number: int, forced: Forced, line: Line) -> Replay:
    run = Run(path, side)
    world = world_of(run)
    with _compiling(line):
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
