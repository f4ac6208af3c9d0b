"""`saga groups`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from saga.engine import Grouped, Run, UsageError, export_plan, groups_of, read_plan
from saga.engine.analysis.group_lines import GroupLine
from saga.engine.analysis.survey import SURVEY_EPISODES
from saga.engine.analysis.wording import rule_line, rule_name
from saga.engine.api import (
    FORMATS,
    GROUPINGS,
    DescribedWorld,
    Group,
    GroupReport,
    Untrusted,
    check_target,
    parts,
    side_in,
    stored_traces,
)
from saga.engine.common.files import read_styled, write_text
from saga.engine.common.numbers import number_text
from saga_gui.cli.command import (
    Command,
    add_episodes,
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
        "--by",
        metavar="|".join(GROUPINGS),
        help="what makes a group (default: the plan's own groups or tags, or else role)",
    )
    parser.add_argument("--all", action="store_true", help="list the idle groups too")
    parser.add_argument("--raw", action="store_true", help="show a group's bit rules as bits")
    parser.add_argument("--plan", metavar="N", help="this plan of a run, not its best")
    parser.add_argument("--episode", type=whole_number, metavar="N", help="as it was then")
    add_episodes(parser, "how many to play (default: %(default)s)", SURVEY_EPISODES)
    add_seed(parser, "the same random seed gives the same episodes")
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
    if steers:
        _write(*_find(grouped, given), given)
    else:
        _show(grouped, given)
    return 0


def _find(grouped: Grouped, given: Namespace) -> tuple[Grouped, Group]:
    """With no --by, a tag is found too. Roles are known only once the plan has played."""
    for each in grouped, *[replace(grouped, by="tag")] * (given.by is None):
        with suppress(UsageError):
            return each, each.find(given.group)
    if grouped.by == "role":
        grouped = replace(grouped, roles=_report(grouped, given).grouped.roles)
    return grouped, grouped.find(given.group)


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


def _report(grouped: Grouped, given: Namespace) -> GroupReport:
    """Play the plan or, in a run whose world may not be run, read its stored traces."""
    with playing() as bar:
        try:
            return grouped.report(given.episodes, given.seed, given.trust, bar.show)
        except Untrusted:
            run = Run(given.file, side_in(dict(given.options)))
            found = grouped.report_from([trace.episode for trace in stored_traces(run)])
            return replace(found, where=f"{found.where}, since there is no --trust")


def _show(grouped: Grouped, given: Namespace) -> None:
    grouped, chosen = (grouped, None) if given.group is None else _find(grouped, given)
    report = _report(grouped, given)
    grouped, lines, found = report.grouped, report.lines, report.activations
    if chosen:
        key = grouped.keys[chosen.places[0]]  # a deed may have joined a role
        lines = [line for line in lines if line.group.key == key]
        found = [each for each in found if key in (each.source, each.target)]
    if given.json:
        activations = [each._asdict() for each in found]
        print_json({"groups": list(map(_as_json, lines)), "activations": activations})
        return
    is_whole = chosen or given.all or not report.active
    _print_groups(lines if is_whole else report.active, as_tree=not chosen and given.all)
    if chosen:
        print()
        for place in lines[0].group.places:
            text = rule_line(grouped.plan.rules[place], grouped.plan, grouped.schema, given.raw)
            print(f"{rule_name(grouped.plan, place, grouped.identities)}: {text}")
    elif not is_whole and report.idle_text:
        print(f"{report.idle_text} --all lists them.")
    print(f"\nActivations in {report.where}:")
    rows = [["From", "To", "Times", "By a message that it tests"]]
    for source, target, times, awaited in found[:MOST_LISTED]:
        rows.append([grouped.title(source), grouped.title(target), f"{times:,}", f"{awaited:,}"])
    print_columns(rows)
    if len(found) > MOST_LISTED:
        print(f"And {len(found) - MOST_LISTED:,} rarer ones, which --json lists.")


def _as_json(line: GroupLine) -> dict[str, object]:
    words = {key: getattr(line, key) for key in ("share", "when", "does", "calls")}
    places, worth = [place + 1 for place in line.group.places], line.worth
    return asdict(line.group) | words | {"places": places, "worth": worth and worth.payoff.mean}


def _print_groups(lines: list[GroupLine], as_tree: bool) -> None:
    rows = [["Group", "Rules", "Mean strength", "Worth", ""]]
    for line in lines:
        group, size = line.group, len(line.group.places)
        title, strength = "  " * group.depth * as_tree + group.title, group.strength / size
        rows.append([title, f"{size:,}", number_text(strength), line.worth_text, line.text])
    print_columns(rows)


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
