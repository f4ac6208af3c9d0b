"""`saga worlds` and `saga learners`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence

from saga.engine import UsageError, make_world
from saga.engine.analysis.samples import action_samples, condition_samples
from saga.engine.api import (
    DEFAULT_LEARNER,
    FAMILIES,
    LEARNERS,
    WORLDS,
    Identifier,
    Schema,
    find_learner,
)
from saga.engine.common.settings import Setting, Value, as_text
from saga_gui.cli.command import Command, add_world_options
from saga_gui.cli.terminal import print_columns, typed

_WIDEST_DOMAIN = 30


def _print_identifiers(title: str, identifiers: Sequence[Identifier]) -> None:
    print(f"\n{title}")
    rows = []
    for each in identifiers:
        if len(each.domain) <= _WIDEST_DOMAIN:
            rows.append((each.name, f"{each.kind} ({each.domain})", each.meaning))
        else:  # only the last column wraps
            rows.append((each.name, each.kind, f"({each.domain}) {each.meaning}"))
    print_columns(rows, "  ")


def _print_spellings(schema: Schema) -> None:
    """Show each spelling once, on the first sensor and the first action of each kind."""
    rows = []
    for word, samples, named in (
        ("IF", condition_samples, schema.sensors),
        ("THEN", action_samples, schema.actions),
    ):
        for kind in dict.fromkeys(each.kind for each in named):
            first = next(each for each in named if each.kind == kind)
            rows += [
                (f"{word} {s.plain}", s.tuples and f"{word} {s.tuples}") for s in samples(first)
            ]
    print("\nIn a rule, plainly or as tuples")
    print_columns(rows, "  ")


def print_settings(title: str, table: Sequence[Setting], values: Mapping[str, Value]) -> None:
    rows = [
        (f"{s.name}={typed(as_text(values[s.name]))}", f"{s.meaning} ({s.allowed})") for s in table
    ]
    if rows:
        print(f"\n{title}")
        print_columns(rows, "  ")


def _worlds_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the world to describe")
    add_world_options(parser)


def _worlds(given: Namespace) -> int:
    if given.name is None:
        if given.options:
            raise UsageError("-w needs the name of a world.")
        others = [(family.usage, family.summary) for family in FAMILIES.values()]
        others.append(("FILE.py[:NAME]", "Your own world. `saga new-world` writes one."))
        print_columns([(name, world.summary) for name, world in WORLDS.items()] + others)
        return 0
    world = make_world(given.name, dict(given.options))
    print_columns([(world.title, " ".join([world.summary, *world.notes]))])
    _print_identifiers("Sensors", world.schema.sensors)
    _print_identifiers("Actions", world.schema.actions)
    _print_spellings(world.schema)
    print_settings("Options (-w KEY=VALUE)", world.option_table, world.options)
    print(f"\nWith no action chosen: {world.default_move}")
    if world.top_payoff is not None:
        print(f"Top payoff: {as_text(world.top_payoff)}")
    return 0


def _learners_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the learner to describe")


def _learners(given: Namespace) -> int:
    if given.name is None:
        mark = {DEFAULT_LEARNER: " (default)"}
        print_columns([(name + mark.get(name, ""), it.summary) for name, it in LEARNERS.items()])
        return 0
    learner = find_learner(given.name)
    print_columns([(learner.name, learner.summary)])
    defaults = {setting.name: setting.default for setting in learner.parameters}
    for title, fine in ("Parameters (-p KEY=VALUE)", False), ("Fine ones, for experiments", True):
        print_settings(title, [each for each in learner.parameters if each.fine == fine], defaults)
    length = learner.default_episodes
    end = f"after {length:,} episodes" if length else "by itself"
    print(f"\nWithout --episodes or --seconds, it stops {end}.")
    return 0


WORLDS_COMMAND = Command(
    _worlds_arguments,
    _worlds,
    ("saga worlds", "saga worlds clp1 -w sense_range=true"),
)

LEARNERS_COMMAND = Command(
    _learners_arguments,
    _learners,
    ("saga learners", "saga learners saga"),
)
