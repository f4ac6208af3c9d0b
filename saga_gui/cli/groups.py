"""`saga groups`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from saga.engine import Grouped, Run, UsageError, export_plan, groups_of, read_plan
from saga.engine.analysis.activations import Activation
from saga.engine.analysis.survey import SURVEY_EPISODES
from saga.engine.api.exporting import check_target
from saga.engine.catalogue import Untrusted, parts
from saga.engine.common.files import read_styled, write_text
from saga.engine.common.plurals import counted
from saga.engine.export import FORMATS
from saga.engine.export.rules import rule_text
from saga.engine.rules.grouping import GROUPINGS, Group
from saga.engine.runs.sources import side_in
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.worlds.world import DescribedWorld
from saga_gui.cli.command import (
    Command,
    add_json,
    add_out,
    add_seed,
    add_world_override,
    whole_number,
)
from saga_gui.cli.progress import playing
from saga_gui.cli.terminal import print_columns, print_json

MOST_LISTED = 30  # activations

# A flag -> its help, the method that it calls, and that method's last argument.
_SWITCHES = {
    "lock": ("keep learning from changing the group", Grouped.locked, True),
    "unlock": ("let learning change it again", Grouped.locked, False),
    "off": ("switch the group off", Grouped.switched_off, True),
    "on": ("switch it on again", Grouped.switched_off, False),
    "alone": ("let only this group evolve, in runs from this plan", Grouped.evolving_alone, True),
}


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a rule file, or a run")
    parser.add_argument("group", nargs="?", metavar="GROUP", help="one group, to show or to steer")
    parser.add_argument(
        "--by", default="tag", metavar="|".join(GROUPINGS), help="what makes a group (default: tag)"
    )
    parser.add_argument("--plan", metavar="N", help="this plan of a run, not its best")
    parser.add_argument("--episode", type=whole_number, metavar="N", help="as it was then")
    parser.add_argument(
        "--episodes",
        type=whole_number,
        default=SURVEY_EPISODES,
        metavar="N",
        help="how many to play for the activations (default: %(default)s)",
    )
    add_seed(parser, "the same seed gives the same episodes")
    steering = parser.add_mutually_exclusive_group()
    steering.add_argument("--name", metavar="NAME", help="name the group")
    for flag, (meaning, *_) in _SWITCHES.items():
        steering.add_argument(
            f"--{flag}", dest="switch", action="store_const", const=flag, help=meaning
        )
    steering.add_argument(
        "--export", metavar="FORMAT", help=f"write just the group, as {', '.join(FORMATS)}"
    )
    add_out(parser)
    add_world_override(parser)
    add_json(parser)


def _groups(given: Namespace) -> int:
    steers = given.switch or given.name is not None or given.export is not None
    if steers and (given.group is None or given.json):
        raise UsageError("Give the group to steer after the file, and leave out --json.")
    if given.out and not steers:
        raise UsageError("-o writes a plan. Say what to do with the group, as in --lock.")
    with playing():
        where = {"world": given.world, "options": dict(given.options), "trust": given.trust}
        grouped = groups_of(given.file, given.by, plan=given.plan, episode=given.episode, **where)
    group = None if given.group is None else grouped.find(given.group)
    if group and steers:
        _write(grouped, group, given)
    else:
        _show(grouped, group, given)
    return 0


def _write(grouped: Grouped, group: Group, given: Namespace) -> None:
    out, plan, style = given.out, grouped.plan, None
    folder = (out or given.file).parent
    if given.export is not None:
        text = export_plan(grouped.only(group), grouped.schema, given.export, folder=folder)
    elif given.switch:
        _, steer, on = _SWITCHES[given.switch]
        text = steer(grouped, group, on)
    else:
        text = grouped.named(group, given.name)
    is_moved = grouped.written is None or folder.resolve() != given.file.parent.resolve()
    if given.export is None and out and is_moved and parts(plan.world or "").path:
        world = DescribedWorld(plan.world or "", plan.options, grouped.schema)
        text = export_plan(read_plan(text, world)[0], grouped.schema, folder=folder)
    if out is None:
        sys.stdout.write(text)
        return
    is_own = given.export is None and out.suffix == ".rules" and out.exists()
    if is_own and out.samefile(given.file):
        style = read_styled(out)[1]
    else:
        check_target(out, given.file, plan)
    write_text(out, text, style)


def _activations(grouped: Grouped, given: Namespace) -> tuple[list[Activation], str]:
    """Count them in play or, in a run whose world may not be run, in its stored traces."""
    with playing() as bar:
        try:
            found = grouped.activations(given.episodes, given.seed, given.trust, bar.show)
        except Untrusted:
            run = Run(given.file, side_in(dict(given.options)))
            traces = [trace.episode for trace in stored_traces(run)]
            where = f"the {counted(len(traces), 'stored trace')}, since there is no --trust"
            return grouped.activations_in(traces), where
    return found, f"{counted(given.episodes, 'episode')} of frozen play"


def _show(grouped: Grouped, chosen: Group | None, given: Namespace) -> None:
    found, where = _activations(grouped, given)
    found = [each for each in found if not chosen or chosen.key in (each.source, each.target)]
    groups = [chosen] if chosen else grouped.groups
    if given.json:
        listed = [asdict(each) | {"places": [n + 1 for n in each.places]} for each in groups]
        print_json({"groups": listed, "activations": [each._asdict() for each in found]})
        return
    rows = [["Group", "Rules", "Mean strength", "In tags under it" * (grouped.by == "tag")]]
    for each in groups:
        title, size = "  " * each.depth * (not chosen) + each.title, len(each.places)
        rows.append([title, f"{size:,}", f"{each.strength / size:.4g}", f"{each.held or ''}"])
    print_columns(rows)
    if chosen:
        rules = grouped.only(chosen).rules
        print("", *(rule_text(rule, grouped.schema, grouped.plan.tags) for rule in rules), sep="\n")
    print(f"\nActivations in {where}:")
    rows = [["From", "To", "Times", "By a message that it tests"]]
    for source, target, times, awaited in found[:MOST_LISTED]:
        rows.append([grouped.title(source), grouped.title(target), f"{times:,}", f"{awaited:,}"])
    print_columns(rows)
    if len(found) > MOST_LISTED:
        print(f"And {len(found) - MOST_LISTED:,} rarer ones, which --json lists.")


GROUPS = Command(
    _arguments,
    _groups,
    (
        "saga groups first.saga",
        "saga groups plan.rules 1#11 --name opening -o plan.rules",
        "saga groups plan.rules aiming --by group --alone -o alone.rules",
        "saga groups first.saga fire --by action --export rules -o firing.rules",
    ),
)
