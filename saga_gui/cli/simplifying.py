"""`saga simplify`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path

from saga.engine import export_plan, make_world, simplify
from saga.engine.analysis.wording import score_text
from saga.engine.api import DEFAULT_EPISODES, check_target
from saga.engine.common.files import write_text
from saga.engine.common.plurals import counted
from saga_gui.cli.command import (
    Command,
    add_episodes,
    add_json,
    add_opponent,
    add_out,
    add_plan,
    add_seed,
    add_world_override,
)
from saga_gui.cli.comparing import diff_lines
from saga_gui.cli.progress import playing
from saga_gui.cli.terminal import print_json, say


def _arguments(parser: ArgumentParser) -> None:
    add_plan(parser)
    add_out(parser)
    add_world_override(parser)
    add_opponent(parser, "any, so that only what can change no move goes")
    add_episodes(
        parser, f"fresh episodes for the scores before and after (default: {DEFAULT_EPISODES})"
    )
    add_seed(parser, "the same random seed gives the same result")
    add_json(parser)


def _simplify(given: Namespace) -> int:
    with playing() as bar:
        result = simplify(
            given.plan,
            given.world,
            options=dict(given.options),
            opponent=given.opponent,
            episodes=given.episodes,
            seed=given.seed,
            trust=given.trust,
            on_progress=lambda done: bar.show(None, counted(done, "episode")),
        )
    text = export_plan(result.plan, result.schema, folder=Path(given.out or ".").parent)
    altered = [rule for rule in result.changes.rules if rule.kind != "same" or rule.moved]
    diff = replace(result.changes, rules=tuple(altered))
    changes = list(diff_lines(diff, result.original, result.plan, result.schema))
    if given.out:
        world = make_world(result.plan.world or "", result.plan.options)  # the one just played
        opponent = given.opponent if given.opponent and Path(given.opponent).is_file() else None
        check_target(given.out, given.plan, opponent, world=world)
        write_text(given.out, text)
    sides = {"before": (result.original, result.before), "after": (result.plan, result.after)}
    if result.note:
        say(result.note)
    if given.json:
        scores = {side: {"rules": len(p.rules), **asdict(s)} for side, (p, s) in sides.items()}
        print_json({"plan": text, "changes": changes, "untested": result.untested, **scores})
        return 0
    say("\n".join(changes) or "Nothing can be left out.")
    for side, (plan, score) in sides.items():
        say(f"{side.capitalize() + ':':8}{counted(len(plan.rules), 'rule')}; {score_text(score)}")
    if not given.out:
        sys.stdout.write(text)
    return 0


SIMPLIFY = Command(
    _arguments,
    _simplify,
    ("saga simplify plan.rules", "saga simplify first.saga -o short.rules"),
)
