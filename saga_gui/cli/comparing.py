"""`saga diff` and `saga edit`."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from saga.engine import Plan, Run, UsageError, load_plan
from saga.engine.analysis.diff import PlanDiff, plan_diff
from saga.engine.analysis.wording import rule_line, rule_name
from saga.engine.api import BEST, Schema, edit_run, is_run_file, plan_for, plan_state, stated_side
from saga_gui.cli.command import Command, add_run_side, add_trust
from saga_gui.cli.terminal import say, typed

_OF_A_RUN = re.compile(r"(.+?)(?::(seed|best|\d+))?(?:@(\d{1,18}))?", re.DOTALL)


def _read(name: str, trust: bool, side: str | None) -> tuple[Plan, Schema, Sequence[int]]:
    """Give a plan and, if it is a run's own, its rules' identities."""
    parts = None if Path(name).exists() else _OF_A_RUN.fullmatch(name)
    path, which, episode = parts.groups() if parts else (name, None, None)
    if not is_run_file(Path(path)):
        plan, world = load_plan(name, trust=trust)
        return plan, world.schema, ()
    run = Run(path, side)
    if which == "seed":
        if not run.seeds:
            raise UsageError(f"{path} had no seed. Name two plans, as in {path}:1@0 {path}.")
        return run.seeds[0], run.schema, ()
    state = plan_state(run, which, int(episode) if episode else None)
    when = int(episode or run.status.episodes)
    if which not in (None, BEST) and when > max(state.episode, run.status.whole_until):
        say(f"{path} is thinned there, so this is plan {which} as of episode {state.episode:,}.")
    return state.plan, run.schema, [rule.identity for rule in state.rules]


def _diff_arguments(parser: ArgumentParser) -> None:
    form = "a rule file, or RUN.saga[:best|:seed|:N][@EPISODE]"
    parser.add_argument("first", metavar="BEFORE", help=form)
    parser.add_argument(
        "second", nargs="?", metavar="AFTER", help="the same; with one run, its seed and its best"
    )
    add_run_side(parser)
    add_trust(parser)


def diff_lines(
    found: PlanDiff,
    before: Plan,
    after: Plan,
    schema: Schema,
    old: Sequence[int] = (),
    new: Sequence[int] = (),
) -> Iterator[str]:
    """Word a diff. `old` and `new` are the identities of the two plans' rules, if they have any."""
    for setting in found.settings:
        yield f"~ {setting}"
    for change in found.rules:
        plan, identities = (before, old) if change.after is None else (after, new)
        place = change.before if change.after is None else change.after
        assert place is not None
        mark = {"same": " ", "changed": "~", "added": "+", "removed": "-"}[change.kind]
        text = rule_line(plan.rules[place], plan, schema)
        yield f"{'~' if change.moved else mark} {rule_name(plan, place, identities)}: {text}"
        if change.moved and change.before is not None:
            yield f"      moved from place {change.before + 1} to {place + 1}"
        for difference in change.differences:
            yield f"      {difference}"


def _diff(given: Namespace) -> int:
    names = [given.first, given.second]
    if given.second is None:
        if not is_run_file(Path(given.first)):
            raise UsageError("Name two plans, or one run.")
        names = [f"{given.first}:seed", given.first]
    (before, one, old), (after, other, new) = (
        _read(name, given.trust, given.side) for name in names
    )
    sensors, actions = one.sensor | other.sensor, one.action | other.action
    schema = Schema(list(sensors.values()), list(actions.values()))
    found = plan_diff(before, after, schema)
    print(
        "\n".join(diff_lines(found, before, after, schema, old, new))
        if found
        else "The plans are the same."
    )
    return 0


def _edit_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN.saga", help="a run that is not running")
    parser.add_argument("plan", type=Path, metavar="PLAN.rules", help="its best plan, as edited")
    add_run_side(parser)


def _edit(given: Namespace) -> int:
    run, (edited, stated) = Run(given.run, given.side), stated_side(given.plan)
    side = stated if given.side is None and stated in run.sides else run.side
    edit = edit_run(run.path, plan_for(edited, run.of_side(side).described_world), side=side)
    whose = f"side {side.upper()}" if run.rival else "the run"
    longer = " --episodes TOTAL" * replace(run.status, ending=None).finished
    say(f"After episode {edit.episode:,}, {whose} goes on from {given.plan}.")
    say(f"Continue it with: saga resume {typed(run.path)}{longer}")
    return 0


DIFF = Command(
    _diff_arguments,
    _diff,
    (
        "saga diff old.rules new.rules",
        "saga diff first.saga",
        "saga diff first.saga@2000 first.saga",
        "saga diff first.saga:3@500 second.saga",
    ),
)

EDIT = Command(
    _edit_arguments,
    _edit,
    ("saga edit first.saga mended.rules",),
)
