"""Any episode of a run, exactly as it was played. Episodes count from 1.

This needs the engine and the world that made the run. `world` and `trust` are as for `resume`.
"""

from collections.abc import Sequence
from dataclasses import replace

from saga.engine.catalogue import Trust
from saga.engine.common.errors import UsageError
from saga.engine.common.sides import SIDES
from saga.engine.learners.plus.champion import UNRECORDED
from saga.engine.play.game import Game
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.plan import Plan
from saga.engine.runs.breakpoints import Breakpoint, check_meaning
from saga.engine.runs.reader import Run
from saga.engine.runs.rerun import Progress, Rerun, held_plan
from saga.engine.runs.sources import Where
from saga.engine.tracing.replay import Tracer
from saga.engine.tracing.traces import Episode, Forced
from saga.engine.tracing.transfers import Accountant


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

    def read_plan(game: Game, seated: PlanHead) -> tuple[Plan, tuple[int, ...]]:
        seat = int(game.board.turn.seat)
        side = SIDES[seat ^ game.play_state.side]
        if side not in run.sides and (fixed := run.opponent()):
            return fixed, ()
        owner = run.of_side(side) if side in run.sides else run
        state = held_plan(owner, game, seated, episode, rerun.plain.seated_definitions)
        spans = zip(run.schema.sensors, game.tables.sensors, strict=False)
        seen = {s.name: (float(d.span_low), float(d.span_high)) for s, d in spans if s.unbounded}
        seen = {name: ends for name, ends in seen.items() if ends[0] <= ends[1]}
        rules = tuple(
            replace(held.rule, label=held.rule.label if owner is run else owner.name(held.identity))
            if 0 <= held.identity < UNRECORDED
            else replace(held.rule, label=f"candidate {n}")
            for n, held in enumerate(state.rules, 1)
        )
        plan = replace(state.plan, rules=rules, seen=seen)
        return plan, tuple(rule.identity for rule in state.rules if owner is run)

    tracer = Tracer(rerun.world, run.decoder.bits, read_plan, forced)
    accountant = Accountant(rerun.game)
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
    breakpoints = [replace(each, side=run.side) for each in breakpoints]
    return rerun.learning.episodes if rerun.advance(run.status.episodes, breakpoints) else None
