"""`saga reproduce`."""

from argparse import ArgumentParser, Namespace

from saga.engine.common.errors import UsageError
from saga.engine.experiments import AGREES, REPORT, TOPICS, experiments_of, reproduce, tally_text
from saga_gui.cli.command import Command, whole_number
from saga_gui.cli.experimenting import add_folder, add_workers, watching, working
from saga_gui.cli.terminal import print_columns, say


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="an experiment or a topic (default: all)"
    )
    parser.add_argument("--list", action="store_true", help="only list the experiments")
    parser.add_argument(
        "--seeds",
        type=whole_number,
        metavar="N",
        help="random seeds a cell, in place of each one's own",
    )
    add_folder(parser, required=False)
    add_workers(parser)


def _reproduce(given: Namespace) -> int:
    if given.list:
        rows = [(t, e.name, e.source, e.title) for t in TOPICS for e in experiments_of(t)]
        print_columns([("Topic", "Experiment", "Source", ""), *rows])
        return 0
    if given.out is None:
        raise UsageError("Give a folder for the report, with --out DIR.")
    with watching() as watcher:
        found = reproduce(*given.names, **working(given), repeats=given.seeds, watcher=watcher)
    for experiment, _, verdicts, fault in found:
        print(f"{experiment.name}: {experiment.title} ({experiment.source})")
        if fault:
            say(f"  {fault}")
            continue
        claims = zip(experiment.claims, verdicts, strict=True)
        lines = [
            (AGREES[v.agrees], f"{c.what}. Published: {c.published or 'none'}. Ours: {v.ours}.")
            for c, v in claims
        ]
        print_columns(lines, "  ")
    agreed = tally_text([verdict for each in found for verdict in each.verdicts])
    print(f"\nClaims that agree: {agreed}. For plots, and why ours differ: {given.out / REPORT}")
    return watcher.exit_code


REPRODUCE = Command(
    _arguments,
    _reproduce,
    ("saga reproduce --list", "saga reproduce clp1 --out clp1", "saga reproduce --out all"),
)
