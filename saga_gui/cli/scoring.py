"""`saga eval`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from saga.engine import Confusion, Score, evaluate
from saga.engine.analysis.accuracy import accuracy_rows
from saga.engine.analysis.wording import payoff_text, wins_text
from saga.engine.api import (
    DEFAULT_EPISODES,
    MIX_NOTE,
    Table,
    confusion_in,
    default_episodes,
    is_mix,
    read_plans,
)
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga_gui.cli.command import (
    Command,
    add_episodes,
    add_json,
    add_opponent,
    add_plan,
    add_seed,
    add_world_override,
)
from saga_gui.cli.predicting import print_confusion
from saga_gui.cli.progress import playing
from saga_gui.cli.terminal import print_columns, print_json, say


def print_score(score: Score, cases: int | None = None, confusion: Confusion | None = None) -> None:
    cause = "the world has one case" if cases == 1 else "they count as one case"
    alike = f", all alike: {cause}" * score.alike
    rows = [("Episodes", f"{score.episodes:,} of frozen play{alike}")]
    if score.win_rate is not None:
        wins = round(score.win_rate * score.episodes)
        rows.append(("Wins", f"{wins:,}: {wins_text(score)}"))
    rows += accuracy_rows(confusion) if confusion else []
    rows.append(("Mean payoff", payoff_text(score)))
    rows += [(f"Mean {name}", number_text(mean)) for name, mean in score.figures.items()]
    rows.append(("Moves", f"{score.moves:,}, of which no rule matched {score.uncovered_moves:,}"))
    print_columns(rows)


def _arguments(parser: ArgumentParser) -> None:
    add_plan(parser)
    add_world_override(parser)
    add_episodes(
        parser, f"how many to play (default: {DEFAULT_EPISODES}, or each row of a table once)"
    )
    add_seed(parser, "the same seed gives the same episodes")
    add_opponent(parser, "a run's own, or else built-in")
    add_json(parser)


def _eval(given: Namespace) -> int:
    with playing() as bar:
        (plan,), world = read_plans([given.plan], given.world, dict(given.options), given.trust)
        episodes = default_episodes(world) if given.episodes is None else given.episodes
        score = evaluate(
            plan,
            world,
            episodes=episodes,
            seed=given.seed,
            opponent=given.opponent,
            on_progress=lambda done: bar.show(done / episodes, counted(done, "episode")),
        )
        confusion = confusion_in(plan, world, range(episodes)) if isinstance(world, Table) else None
    for note in (*world.notes, *[MIX_NOTE] * is_mix(plan)):
        say(note)
    if given.json:
        more = {"confusion": asdict(confusion), **confusion.figures} if confusion else {}
        print_json(asdict(score) | more)
    else:
        print_score(score, world.cases, confusion)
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
