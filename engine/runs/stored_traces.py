"""Traces kept in a run file, so that its best plans can be watched without the world's code.

They are played when learning stops, on the cases of `saga eval`, and have no part in learning.
"""

import json
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any, NamedTuple

from saga.engine.common.errors import FileError
from saga.engine.common.sides import A
from saga.engine.export import export
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.rules.loading import read_plan
from saga.engine.rules.plan import Action, Plan
from saga.engine.runs.reader import Run
from saga.engine.runs.whereabouts import bare_name
from saga.engine.tracing.replay import replay
from saga.engine.tracing.traces import Bid, Block, Episode, Move, Poster
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.world import World

BEST_CASES, MOST_MOVES, MOST_RULES = 3, 500, 1000
IMAGE_BYTES = 200_000
# Tracing is plain Python. Its work is counted in rules tried, and a move costs ten besides.
BUDGET, MOVE_COST = 1500, 10
_UNSTORED = "plan", "true_class"  # the one is kept once, and format 2 has no place for the other


class StoredTrace(NamedTuple):
    """An episode of the plan that became the run's best after `since` episodes."""

    since: int
    episode: Episode


def store_traces(run: Run, world: World) -> None:
    if run.setup.held_out is not None:  # a trace of a table would hold a row
        return
    sides = [run.of_side(side) for side in run.sides]
    run.file.save_traces([t for own in sides for t in _texts(own, world.for_side(own.side))])


def _texts(run: Run, world: World) -> Iterator[str]:
    """Trace the best plan and then earlier ones, newest first, while the budget lasts.

    A world written in Python may be slow, or count its episodes, so it plays just one.
    """
    promoted = sorted(set(run.champions["episode"].tolist()), reverse=True)
    cases = range(min(BEST_CASES, world.cases or BEST_CASES))
    wanted = [(since, case) for since in promoted[:1] for case in cases]
    wanted += [(since, 0) for since in promoted[1:]]
    budget = BUDGET
    for since, case in wanted if world.compiled else wanted[:1]:
        state = run.plan_at(CHAMPION_PLAN, since)
        if budget <= 0 or state is None or len(state.rules) > MOST_RULES:
            break
        opponent = run.opponent(None if since == promoted[0] else since)
        faced = world.against(opponent)
        episode = replay(state.plan, faced, case, most_moves=MOST_MOVES, image_bytes=IMAGE_BYTES)
        cycles = sum(len(move.cycles) for move in episode.moves)
        budget -= (cycles + MOVE_COST) * (len(state.rules) + MOVE_COST)
        trace = {
            "since": since,
            "plan": _text(state.plan, run),
            "identities": [rule.identity for rule in state.rules],
            "episode": episode,
            "side": run.side,
            "opponent": _text(opponent, run) if opponent else "",
        }
        yield json.dumps(trace, default=_as_json)


def _text(plan: Plan, run: Run) -> str:
    return export(replace(plan, world=bare_name(run.setup.world)), run.schema)


def _as_json(value: Any) -> object:
    if not hasattr(value, "__dataclass_fields__"):
        return value.item()  # a world may draw with numpy's numbers
    return {
        each.name: getattr(value, each.name) for each in fields(value) if each.name not in _UNSTORED
    }


def stored_traces(run: Run) -> list[StoredTrace]:
    """Read a run's traces, those of its best plan first. A live run has its last stop's."""
    try:
        stored = map(json.loads, run.file.traces())
        return [_trace(run, **each) for each in stored if each.pop("side", A) == run.side]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise run.file.damaged(error) from None


def _trace(
    run: Run, since: int, plan: str, identities: list[int], episode: Any, opponent: str = ""
) -> StoredTrace:
    try:
        played = [read_plan(text, run.described_world)[0] for text in (plan, opponent)]
    except FileError as error:
        raise ValueError(error) from None
    moves = tuple(_move(move, played[move["seat"]], tuple(identities)) for move in episode["moves"])
    picture = episode["picture"] and Picture.from_json(episode["picture"])
    return StoredTrace(
        since, replace(Episode(**episode), moves=moves, picture=picture, transfers=())
    )


def _move(stored: dict[str, Any], plan: Plan, identities: tuple[int, ...]) -> Move:
    move = Move(**stored, plan=plan)
    return replace(
        move,
        messages=tuple(move.messages),
        posters=tuple(poster and Poster(*poster) for poster in move.posters),
        matching=tuple(Bid(*bid) for bid in move.matching),
        outdrawn=(),
        blocked=tuple(Block(*block) for block in move.blocked),
        acting=tuple(move.acting),
        impossible=tuple(Action(**action) for action in stored["impossible"]),
        identities=() if move.seat else identities,
        picture=stored["picture"] and Picture.from_json(stored["picture"]),
        later=tuple(_move(cycle, plan, identities) for cycle in stored.get("later", ())),
    )
