"""Exporting a run, a plan's file or a plan, as callers ask for it."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from saga.engine.analysis.marks import dead_rules
from saga.engine.analysis.outcome import against_text
from saga.engine.analysis.survey import SURVEY_EPISODES, Survey, Surveyor, survey
from saga.engine.analysis.wording import held_out_text, score_text
from saga.engine.catalogue import WORLDS, Trust, named_world, parts
from saga.engine.common.errors import SagaError, UsageError
from saga.engine.common.files import read_text, refuse_overwriting, write_text
from saga.engine.export import export
from saga.engine.export.english import Firing
from saga.engine.jit import announcing, interpreted
from saga.engine.play.frozen import DEFAULT_EPISODES
from saga.engine.play.tally import Score
from saga.engine.rules.plan import Plan
from saga.engine.runs.header import is_run_file
from saga.engine.runs.reader import Run
from saga.engine.runs.sizes import best_within
from saga.engine.runs.sources import (
    Options,
    Source,
    Where,
    files_in,
    read_plans,
    run_in,
    side_in,
    world_named_in,
)
from saga.engine.worlds.world import World

# Plain Python tries this many rules in about 0.15 s, far less than numba takes to load.
PLAIN_TRIES, MOST_PLAIN_RULES, FEWEST_PLAIN_EPISODES = 5000, 150, 10
MOST_COUNTED_RULES = 1000
_EXPORTED = re.compile(r'"""A plan from SAGA Workbench\.|\s*\Z')


def export_from(
    source: Source,
    format: str = "rules",
    *,
    style: str | None = None,
    max_rules: int | None = None,
    out: str | Path | None = None,
    world: Where | None = None,
    options: Options = None,
    trust: Trust = False,
    on_compile: Callable[[], None] = lambda: None,
) -> str:
    """Give the text of a plan or of a run's best, and write it to `out` if that is given.

    `style` is "tuples" or "plain". Without it, written rules keep their spelling.
    `max_rules` takes the best plan of a run that has at most so many.
    A run needs neither its world nor `trust`, except to count how often rules fire in play.
    """
    side = side_in(options)
    is_own_world = world is None and len(options or ()) == bool(side)  # a side changes no world
    run = run_in(source) if is_own_world else None
    if run:
        run = run.of_side(side or run.side)
        plan = run.best_plan() if max_rules is None else best_within(run, max_rules)
        schema, built = run.schema, None
    elif max_rules is not None:
        raise UsageError("Only a run, in its own world, keeps plans of several sizes.")
    else:
        (plan,), built = read_plans([source], world, options, trust)
        schema = built.schema

    def count() -> Firing:
        with announcing(on_compile):
            found = (
                _quick_firing(plan, built) if built else run and _firing_in_run(run, plan, trust)
            )
        found = found or Firing()
        if run and run.score and plan == run.best_plan() and (run.held_out or not found.result):
            found = found._replace(result=_result_of(run, run.score))
        return found._replace(dead=dead_rules(plan, schema))

    if out is not None:
        check_target(Path(out), source, plan, world=built)
    text = export(plan, schema, format, style=style, folder=Path(out or ".").parent, count=count)
    if out is not None:
        write_text(out, text)
    return text


def check_target(out: Path, *sources: Source | None, world: World | None = None) -> None:
    """Refuse an output that would replace a run, a program, or what a plan or its world reads."""
    if is_run_file(out):
        raise UsageError(f"{out} names a run file. Write to another name, such as plan.rules.")
    if not out.is_file():
        return
    inputs = [*files_in(sources), *(world.files() if world else ())]
    for source in filter(None, sources):
        if run := run_in(source):  # its world need not be trusted, so it keeps the files' names
            world_file = Path(parts(run.setup.world).path or run.path)
            inputs += [up / n for up in (world_file.parent, Path()) for n in run.setup.world_files]
        inputs.append(Path(parts(world_named_in(run or source)).path))
    refuse_overwriting(out, inputs)
    if out.resolve().suffix.lower() == ".py" and not _EXPORTED.match(read_text(out, "program")):
        raise UsageError(f"{out} is a program, and no export of ours. Write to another name.")


def _firing(played: Survey, world: World) -> Firing:
    score = played.score
    moves = score.moves if world.seats == 1 else 0
    counts = Firing(played.fires.tolist(), score.episodes, moves, score.uncovered_moves)
    stated = world.default_move * (world.default_move != World.default_move)
    return counts._replace(result=f"Its score: {score_text(score)}.", default_move=stated)


def _result_of(run: Run, score: Score) -> str:
    if run.held_out:
        return f"On held-out rows: {held_out_text(score, bool(run.status.refit_at))}"
    return f"Its score in its run: {score_text(score)}{against_text(run)}."


def firing_in_play(plan: Plan, world: World) -> Firing:
    """Count each rule's moves in frozen play."""
    episodes = (world.cases or DEFAULT_EPISODES) if world.compiled else SURVEY_EPISODES
    episodes = episodes if world.one_move else min(episodes, DEFAULT_EPISODES)
    return _firing(survey(plan, world, episodes), world)


def _quick_firing(plan: Plan, world: World) -> Firing | None:
    """In a built-in world, count without numba, if enough episodes fit in a moment."""
    if world.name not in WORLDS:
        return firing_in_play(plan, world)
    rules = len(plan.rules) + len((world.opponent or Plan()).rules)
    if rules > MOST_PLAIN_RULES:
        return None
    with interpreted():
        surveyor = Surveyor(plan, world, plain=True)
        first = surveyor.survey(1)
        if world.cases == 1:
            return _firing(first, world)
        tries = first.score.moves * (rules + len(world.schema.sensors))
        episodes = min(PLAIN_TRIES // max(tries, 1), DEFAULT_EPISODES)
        is_enough = episodes >= min(FEWEST_PLAIN_EPISODES, world.cases or DEFAULT_EPISODES)
        return _firing(surveyor.survey(episodes), world) if is_enough else None


def _firing_in_run(run: Run, plan: Plan, trust: Trust) -> Firing | None:
    """Count the best plan's moves in play if that can be done, else as the run noted them."""
    with suppress(SagaError):
        world = named_world(run.setup.world, run.setup.options, Path(), trust)
        # A built-in world's source changes with any release, and its play does not.
        is_same = world.name in WORLDS and world.schema == run.schema
        if is_same or world.version == run.setup.world_version:
            world = read_plans([plan], world, None)[1].against(run.opponent())
            if played := _quick_firing(plan, world):
                return played
            if len(plan.rules) <= MOST_COUNTED_RULES:  # learning's counts are of other plans
                return firing_in_play(plan, world)
    fires = (
        [state.fires for state in best.rules] if (best := run.best()) and best.plan == plan else []
    )
    return Firing(fires) if any(fires) else None
