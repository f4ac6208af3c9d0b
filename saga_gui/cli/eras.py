"""`saga eras`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import Run, tournament
from saga.engine.analysis.tournament import GAMES, MOST_ERAS
from saga.engine.common.spreadsheets import write_csv
from saga_gui.cli.command import Command, add_seed, add_trust, whole_number
from saga_gui.cli.progress import playing


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", type=Path, metavar="RUN.saga", help="a run in which both sides learn"
    )
    counts = {
        "--games": (GAMES, "how many each pair plays"),
        "--most": (MOST_ERAS, "of more eras than this, take some at even gaps"),
    }
    for flag, (default, meaning) in counts.items():
        text = f"{meaning} (default: {default})"
        parser.add_argument(flag, type=whole_number, default=default, metavar="N", help=text)
    add_seed(parser, "the same random seed gives the same games")
    parser.add_argument("--world", metavar="NAME", help="the run's world, if its file has moved")
    add_trust(parser)
    parser.add_argument("--csv", action="store_true", help="print a row of CSV for each pair")


def _eras(given: Namespace) -> int:
    with playing() as bar:
        played = tournament(
            Run(given.run),
            given.world,
            games=given.games,
            most_eras=given.most,
            seed=given.seed,
            trust=given.trust,
            on_progress=bar.show,
        )
    if given.csv:
        write_csv(played.rows(), sys.stdout)
        return 0
    rows = [["episode", "", *(f"B{era}" for era in played.eras)]]
    for era, episode, results in zip(played.eras, played.episodes, played.results, strict=True):
        rows.append([f"{episode:,}", f"A{era}", *(result.text for result in results)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(played.caption, end="\n\n")
    for row in rows:
        print("  ".join(map(str.rjust, row, widths)))
    return 0


ERAS = Command(
    _arguments,
    _eras,
    ("saga eras duel.saga", "saga eras duel.saga --games 1000 --most 30 --csv"),
)
