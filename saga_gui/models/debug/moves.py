"""An episode's moves, and one move's sensors and rules, as tables and charts."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from saga.engine.analysis.move_words import action_text, actors, by_rank, sensor_rows
from saga.engine.analysis.why import why
from saga.engine.analysis.wording import rule_name, true_class_text
from saga.engine.api import Episode, Move, Schema
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga.engine.common.sides import SIDES, other_side
from saga_gui.models.charts import rule_colour
from saga_gui.models.tables import FIGURE_WIDTH, Column, Table, figures, numbers
from saga_gui.models.work.questions import Replay


def outcome_text(replay: Replay) -> str:
    def ending(episode: Episode) -> str:
        if episode.cut:
            return "unfinished"
        verdict = f"{episode.verdict}, " * replay.has_wins
        return f"{verdict}payoff {number_text(episode.payoff)}"

    length = counted(len(replay.episode.moves), "move")
    text = f"{ending(replay.episode).capitalize()}, after {length}."
    text = f"Side {replay.side.upper()}: {text[0].lower()}{text[1:]}" if replay.side else text
    if replay.unforced:
        text += f" Unforced: {ending(replay.unforced)}."
    own = ", ".join(f"{k} = {number_text(v)}" for k, v in replay.episode.figures.items())
    notes = (
        own and f"({own})",
        true_class_text(replay.episode),
        replay.remark,
        replay.episode.picture_note,
    )
    return " ".join(filter(None, [text, *notes]))


def moves_table(replay: Replay, listed: Sequence[int]) -> Table:
    moves = replay.episode.moves
    columns = [
        numbers("Move", np.arange(len(moves)), 5, base=1),
        Column("Rule", lambda number: actors(moves[number]), 10),
        Column("Action", lambda n: action_text(moves[n], replay.schema), 8, grows=True),
    ]
    if any(move.reward for move in moves[:-1]):
        columns.append(figures("Reward", np.array([move.reward for move in moves])))
    if replay.side:
        sides = replay.side, other_side(replay.side)

        def side_of(number: int) -> str:
            return sides[moves[number].seat]

        swatch = Column(
            "Side", lambda n: side_of(n).upper(), 4, colour=lambda n: SIDES.index(side_of(n))
        )
        columns.insert(1, swatch)
    return Table(columns, np.array(listed, int))


def sensors_table(
    move: Move, schema: Schema, supposed: Sequence[str], edit: Callable[[str, str], object]
) -> Table:
    names, values = zip(*sensor_rows(move, schema) or [("", "")], strict=True)
    columns = [
        Column("Sensor", names.__getitem__, min(max(map(len, ["Sensor", *names])), 18)),
        Column(
            "Value (double-click)",
            values.__getitem__,
            8,
            grows=True,
            edit=lambda key, typed: edit(names[key], typed),
        ),
    ]
    return Table(columns, np.arange(len(names)), [names.index(name) for name in supposed])


def verdicts_table(move: Move, schema: Schema) -> Table:
    """List a plan's rules by their places: first those that matched, as they were ranked."""
    bids, plan = {rule: bid for cycle in move.cycles for rule, bid in cycle.matching}, move.plan

    @cache
    def verdict(place: int) -> str:
        text = why(move, place, schema).text.removeprefix(f"{rule_name(plan, place)} ")
        return text.removeprefix("did not match: ")

    def bid(place: int) -> str:
        return number_text(bids[place]) if place in bids else ""

    by_order = plan.select == "first"  # then bids decide nothing
    columns = [
        Column("Rule", lambda place: rule_name(plan, place), 12, colour=rule_colour),
        *[Column("Bid", bid, FIGURE_WIDTH, numeric=True)] * (not by_order),
        Column("On this move", verdict, 12, np.asarray, grows=True),
    ]
    return Table(columns, np.array(by_rank(move), int), set(move.fired))
