"""`saga run` and `saga resume`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from saga.engine import Run, UsageError, learn, resume
from saga.engine.analysis.outcome import run_figures, run_rows
from saga.engine.api import DEFAULT_LEARNER, find_learner, load_settings
from saga_gui.cli.command import (
    Command,
    add_episodes,
    add_json,
    add_opponent,
    add_run_file,
    add_seed,
    add_settings,
    add_trust,
    add_world_options,
    whole_number,
)
from saga_gui.cli.predicting import print_confusion
from saga_gui.cli.progress import following
from saga_gui.cli.terminal import INTERRUPTED, print_columns, print_json, say, typed


def _add_goals(parser: ArgumentParser) -> None:
    add_episodes(parser, "stop at this many episodes in all, trials included")
    parser.add_argument(
        "--seconds", type=float, metavar="S", help="stop at this many seconds of learning in all"
    )
    parser.add_argument(
        "--moves",
        type=whole_number,
        metavar="N",
        help="stop at this many steps of the world in all, checks included",
    )
    parser.add_argument(
        "--teacher", type=Path, metavar="FILE.py", help="first turn this policy into rules"
    )


def _add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=whole_number,
        metavar="N",
        help="play a Python world's episodes in this many processes, with the same result",
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="or on this Dask cluster, such as tcp://HOST:8786"
    )


def add_run_settings(parser: ArgumentParser, seed_meaning: str) -> None:
    """Add the flags that decide a run. Sweeps take them too."""
    parser.add_argument("world", metavar="WORLD", help="where to learn (`saga worlds` lists them)")
    add_world_options(parser)
    parser.add_argument("--trust", action="store_true", help=SUPPRESS)  # to name it is to trust it
    parser.add_argument(
        "--learner",
        metavar="NAME",
        help=f"how to learn (default: {DEFAULT_LEARNER}; `saga learners` lists them)",
    )
    parser.add_argument(
        "--settings",
        type=Path,
        metavar="FILE.toml",
        help="take the learner and its parameters from a file of `saga tune`; -p overrides them",
    )
    add_settings(parser, "-p", "parameters", "a parameter (`saga learners NAME` lists them)")
    parser.add_argument(
        "--from",
        dest="seeds",
        type=Path,
        action="append",
        default=[],
        metavar="PLAN.rules",
        help="start from this plan, or from a run's best, not from nothing; repeatable",
    )
    parser.add_argument(
        "--from-b",
        dest="seeds_b",
        type=Path,
        action="append",
        default=[],
        metavar="PLAN.rules",
        help="the same for side B, in a world of two players",
    )
    parser.add_argument(
        "--only-params", action="store_true", help="tune the seed's params, and change nothing else"
    )
    add_opponent(parser, "learner, so that both sides learn")
    add_seed(parser, seed_meaning)
    _add_goals(parser)


def run_settings(given: Namespace) -> dict[str, Any]:
    """Turn those flags, but for the random seed, into arguments of `learn`."""
    if given.world.lower().endswith((".rules", ".saga")):
        raise UsageError(f"Name a world first. To start from this plan, add --from {given.world}.")
    stored = load_settings(given.settings) if given.settings else {}
    learner = find_learner(given.learner or stored.get("learner", DEFAULT_LEARNER)).name
    if stored and learner != stored["learner"]:
        raise UsageError(f"{given.settings} is for {stored['learner']}, not for {learner}.")
    return {
        "world": given.world,
        "options": dict(given.options),
        "learner": learner,
        "parameters": stored.get("parameters", {}) | dict(given.parameters),
        "seeds": given.seeds,
        "seeds_b": given.seeds_b,
        "opponent": given.opponent,
        "episodes": given.episodes,
        "seconds": given.seconds,
        "moves": given.moves,
        "teacher": given.teacher,
        "only_params": given.only_params,
    }


def _run_arguments(parser: ArgumentParser) -> None:
    add_run_settings(parser, "the same random seed gives the same run")
    _add_jobs(parser)
    add_run_file(parser)
    add_json(parser)


def _run(given: Namespace) -> int:
    with following() as watcher:
        run = learn(
            **run_settings(given),
            seed=given.seed,
            jobs=given.jobs,
            scheduler=given.scheduler,
            out=given.out,
            force=given.force,
            watcher=watcher,
        )
    report_run(run, given.json)
    return INTERRUPTED if watcher.stopped else 0


def _resume_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN.saga", help="the run to continue")
    parser.add_argument("--world", metavar="NAME", help="the run's world, if its file has moved")
    add_trust(parser)
    _add_goals(parser)
    _add_jobs(parser)
    add_json(parser)


def _resume(given: Namespace) -> int:
    with following() as watcher:
        run = resume(
            given.run,
            episodes=given.episodes,
            seconds=given.seconds,
            moves=given.moves,
            jobs=given.jobs,
            scheduler=given.scheduler,
            teacher=given.teacher,
            world=given.world,
            trust=given.trust,
            watcher=watcher,
        )
    was_at_end = not (watcher.path or watcher.stopped)
    if was_at_end and run.status.ending:
        say(f"{run.path} stopped by itself. To go on, seed a new run with it, by --from.")
    elif was_at_end:
        say(f"{run.path} is at its end. To go on, give more --episodes, --seconds or --moves.")
    report_run(run, given.json)
    return INTERRUPTED if watcher.stopped else 0


def report_run(run: Run, as_json: bool) -> None:
    if as_json:
        print_json(run_figures(run))
        return
    print_columns(run_rows(run))
    if run.held_out:
        print_confusion(run.held_out)
    path = typed(run.path)
    print(f"\nRead the plan:   saga export {path}")
    if run.rival:
        print(f"Read B's:        saga export {path} --side b\nCompare eras:    saga eras {path}")
    print(f"Browse the run:  saga {path}")


RUN = Command(
    _run_arguments,
    _run,
    (
        "saga run collision-3 --out first.saga",
        "saga run clp1 --from plan.rules -w critic=win --seconds 2 --json",
        "saga run collision-3 --learner saga -p plans=20 -p repair=false --seed 7",
        "saga run tanks-duel --learner saga -p b.plans=5 --from-b ambush.rules",
        "saga run tanks-duel --opponent rush.rules",
    ),
)

RESUME = Command(
    _resume_arguments,
    _resume,
    ("saga resume first.saga", "saga resume first.saga --episodes 200000"),
)
