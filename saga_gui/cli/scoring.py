"""`saga eval`."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from saga.engine import Score, evaluate
from saga.engine.analysis.wording import payoff_text, wins_text
from saga.engine.counting import counted
from saga.engine.play.frozen import DEFAULT_EPISODES, default_episodes
from saga.engine.predicting import confusion_in
from saga.engine.rules.mixes import MIX_NOTE, is_mix
from saga.engine.sources import Source, read_plans
from saga.engine.worlds.tables.world import Table
from saga_gui.cli.command import (
    Command,
    add_json,
    add_opponent,
    add_seed,
    add_world_override,
    whole_number,
)
from saga_gui.cli.interrupts import leave, on_interrupt
from saga_gui.cli.predicting import print_confusion
from saga_gui.cli.progress import Bar
from saga_gui.cli.terminal import print_columns, print_json, prints_aside, say, say_compiling


def play(plan: Source, episodes: int = DEFAULT_EPISODES, **how: Any) -> Score:
    """Call `evaluate` behind a progress bar."""
    with on_interrupt(leave), prints_aside(), closing(Bar()) as bar:
        return evaluate(
            plan,
            episodes=episodes,
            on_compile=say_compiling,
            on_progress=lambda done: bar.show(done / episodes, counted(done, "episode")),
            **how,
        )


def print_score(score: Score) -> None:
    rows = [("Episodes", f"{score.episodes:,} of frozen play")]
    if score.win_rate is not None:
        wins = round(score.win_rate * score.episodes)
        rows.append(("Wins", f"{wins:,}: {wins_text(score)}"))
    rows.append(("Mean payoff", payoff_text(score)))
    rows.append(("Moves", f"{score.moves:,}, of which no rule matched {score.uncovered_moves:,}"))
    print_columns(rows)


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "plan", type=Path, metavar="PLAN.rules", help="a rule file, or a run for its best plan"
    )
    add_world_override(parser)
    parser.add_argument(
        "--episodes",
        type=whole_number,
        metavar="N",
        help=f"how many to play (default: {DEFAULT_EPISODES}, or each row of a table once)",
    )
    add_seed(parser, "the same seed gives the same episodes")
    add_opponent(parser, "a run's own, or else built-in")
    add_json(parser)


def _eval(given: Namespace) -> int:
    with on_interrupt(leave), prints_aside():
        (plan,), world = read_plans([given.plan], given.world, dict(given.options), given.trust)
    episodes = default_episodes(world) if given.episodes is None else given.episodes
    score = play(plan, episodes, world=world, seed=given.seed, opponent=given.opponent)
    confusion = confusion_in(plan, world, range(episodes)) if isinstance(world, Table) else None
    for note in (*world.notes, *[MIX_NOTE] * is_mix(plan)):
        say(note)
    if given.json:
        print_json(asdict(score) | ({"confusion": asdict(confusion)} if confusion else {}))
    else:
        print_score(score)
        if confusion:
            print_confusion(confusion)
    return 0


EVAL = Command(
    _arguments,
    _eval,
    (
        "saga eval plan.rules",
        "saga eval first.saga --world collision-2 --episodes 1 --json",
    ),
)
