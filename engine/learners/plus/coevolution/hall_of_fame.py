"""A hall of fame: frozen plans that take turns as a search's opponent, in its game's last slots."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.history.log import new_log
from saga.engine.learners.plus.champion import CHAMPION
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Game, with_room_for
from saga.engine.records import Array, new_records
from saga.engine.rules.arrays import PlanHead, Reading, Rules
from saga.engine.rules.plan import MOST_MESSAGES

MOST_MEMBERS, MOST_RULES, MOST_WIDTH = 64, 1024, 24


class Member(NamedTuple):
    """A plan copied out of a game."""

    plan: Array  # one PLAN
    rules: Rules

    @property
    def size(self) -> int:
        return len(self.rules.heads)

    @property
    def play(self) -> tuple[bytes, bytes]:
        """What is equal for two members that surely play alike."""
        bids = b"" if self.plan["ordered"] else self.rules.heads["strength"].tobytes()
        return self.rules.heads["digest"].tobytes(), bids


def with_hall(workspace: Workspace) -> Workspace:
    """Add the slots, and give rules a width that depends on the world alone, so that any fits."""
    game, room = workspace.game, int(workspace.game.plans[CHAMPION].room)
    rules, tables = game.rules, game.tables
    conditions = min(2 * len(tables.sensors) + 2, MOST_WIDTH)
    actions = 2 if game.play_state.one_action else 2 * len(tables.actions)
    if room > MOST_RULES:
        raise UsageError(f"saga-plus co-evolves plans of up to {MOST_RULES:,} rules, not {room:,}.")
    if rules.heads["conditions"].max() > conditions + 1:
        raise UsageError(f"Here saga-plus co-evolves rules of up to {conditions} conditions.")
    slots = len(rules.heads) + MOST_RULES
    rules = Rules(
        _resized(rules.heads, slots),
        _resized(rules.conditions, slots, conditions + 1),
        _resized(rules.actions, slots, actions),
        _resized(rules.members, slots, conditions + 1),
    )
    game = with_room_for(game, MOST_RULES)._replace(
        rules=rules,
        opponents=new_records(PlanHead, MOST_MEMBERS),
        messages=new_records(Reading, (len(game.seats), MOST_MESSAGES)),
    )
    log = workspace.log._replace(streams=new_log(rules, 1, room).streams)
    return workspace._replace(game=game, log=log)


def _resized(array: Array, *lengths: int) -> Any:
    resized = np.zeros((*lengths, *array.shape[len(lengths) :]), array.dtype)
    shared = tuple(slice(min(both)) for both in zip(lengths, array.shape, strict=False))
    resized[shared] = array[shared]
    return resized


def _copied(game: Game, plans: Array, number: int) -> Member:
    slots = slice(plans[number].first, plans[number].first + plans[number].count)
    return Member(plans[[number]], Rules._make(part[slots].copy() for part in game.rules))


def champion_of(game: Game) -> Member:
    return _copied(game, game.plans, CHAMPION)


def members_of(game: Game) -> list[Member]:
    return [_copied(game, game.opponents, number) for number in range(game.play_state.opponents)]


def seat(game: Game, members: Sequence[Member]) -> None:
    """Make these the game's opponents. Of two alike the later stays, and the oldest make room."""
    kept: dict[object, Member] = {}
    first, lowest = len(game.rules.heads), len(game.rules.heads) - MOST_RULES
    for member in reversed(members):
        fits = len(kept) < MOST_MEMBERS and first - member.size >= lowest
        if fits and member.play not in kept:
            first -= member.size
            kept[member.play] = member
            game.opponents[-len(kept)] = member.plan[0]
            game.opponents[-len(kept)].first = first
            for into, rows in zip(map(np.asarray, game.rules), member.rules, strict=True):
                into[first : first + member.size] = rows
    game.opponents[: len(kept)] = game.opponents[-len(kept) :].copy()
    game.play_state.opponents = len(kept)
    game.rules.heads[["failed_at", "held_at"]][lowest:] = 0  # those were another game's marks
