"""Any episode of a run, exactly as it was played. Episodes count from 1.

This needs the engine and the world that made the run. `world` and `trust` are as for `resume`.
"""

from collections.abc import Sequence
from dataclasses import replace

from saga.engine.errors import UsageError
from saga.engine.learners.plus.court import PROVISIONAL
from saga.engine.play.game import Game
from saga.engine.play.traces import Episode, Forced
from saga.engine.play.tracing import Tracer
from saga.engine.play.transfers import Accountant
from saga.engine.records import Record
from saga.engine.rules.plan import Plan
from saga.engine.runs.breakpoints import Breakpoint, check_meaning
from saga.engine.runs.reader import Run
from saga.engine.runs.rerun import Progress, Rerun, held_plan
from saga.engine.sources import Where
from saga.engine.worlds import Trust


def relive(
    run: Run,
    episode: int,
    world: Where | None = None,
    forced: Forced | None = None,
    on_progress: Progress = lambda share: None,
    trust: Trust = False,
) -> Episode:
    """Trace an episode, with the learner at work and each change of strength noted.

    On each move that `forced` names, its actions are taken instead. The run is not changed.
    """
    if not 1 <= episode <= run.status.episodes:
        raise UsageError(f"{run.path} has episodes 1 to {run.status.episodes:,}, not {episode:,}.")
    rerun = Rerun(run, episode - 1, world, on_progress, trust)
    rerun.advance(episode - 1)
    rerun.prepare()

    def read_plan(game: Game, seated: Record) -> tuple[Plan, tuple[int, ...]]:
        state = held_plan(run, game, seated, episode)
        spans = zip(run.schema.sensors, game.tables.sensors, strict=False)
        seen = {s.name: (float(d.span_low), float(d.span_high)) for s, d in spans if s.unbounded}
        seen = {name: ends for name, ends in seen.items() if ends[0] <= ends[1]}
        rules = tuple(
            held.rule
            if 0 <= held.identity < PROVISIONAL
            else replace(held.rule, label=f"candidate {n}")
            for n, held in enumerate(state.rules, 1)
        )
        plan = replace(state.plan, rules=rules, seen=seen)
        return plan, tuple(rule.identity for rule in state.rules)

    tracer = Tracer(rerun.world, run.decoder.bits, read_plan, forced)
    accountant = Accountant(rerun.plain.nursery.game)
    with tracer.watching(), accountant.watching():
        rerun.plain.advance(episode)
    assert tracer.episode
    return replace(tracer.episode, transfers=tuple(accountant.transfers))


def find_episode(
    run: Run,
    breakpoints: Sequence[Breakpoint],
    after: int = 0,
    world: Where | None = None,
    on_progress: Progress = lambda share: None,
    trust: Trust = False,
) -> int | None:
    """Give the first episode after `after` that meets one of some breakpoints, if any does.

    The next lost episode is that of `Breakpoint("loss")`.
    """
    check_meaning(breakpoints, run.setup.has_wins, run.described_world.title)
    if after >= run.status.episodes:
        return None
    rerun = Rerun(run, after, world, on_progress, trust)
    rerun.advance(after)
    return rerun.learning.episodes if rerun.advance(run.status.episodes, breakpoints) else None
