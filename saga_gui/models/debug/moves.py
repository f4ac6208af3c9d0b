"""An episode's moves, and one move's sensors and rules, as tables and charts."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from saga.engine.analysis.why import why
from saga.engine.analysis.wording import chosen_text, rule_name, true_class_text, value_text
from saga.engine.common.plurals import counted
from saga.engine.common.sides import SIDES, other_side
from saga.engine.rules.plan import Argument
from saga.engine.rules.schema import Identifier, List, Pattern, Schema, Tree
from saga.engine.tracing.traces import Episode, Move
from saga_gui.models.charts import Chart, Curve
from saga_gui.models.tables import FIGURE_WIDTH, Column, Table, numbers
from saga_gui.models.work.questions import Replay

MOST_NAMED = 5


def actors(move: Move) -> str:
    if move.forced:
        return "(forced)"
    if move.seat and not move.plan.rules:
        return "(built in)"
    return " → ".join(_names(cycle) for cycle in move.cycles if cycle.acting) or "(no match)"


def _names(cycle: Move) -> str:
    names = ", ".join(rule_name(cycle.plan, place) for place in cycle.acting[:MOST_NAMED])
    return names + "…" * (len(cycle.acting) > MOST_NAMED)


def outcome_text(replay: Replay) -> str:
    def ending(episode: Episode) -> str:
        if episode.cut:
            return "unfinished"
        verdict = f"{episode.verdict}, " * replay.has_wins
        return f"{verdict}payoff {episode.payoff:.4g}"

    length = counted(len(replay.episode.moves), "move")
    text = f"{ending(replay.episode).capitalize()}, after {length}."
    text = f"Side {replay.side.upper()}: {text[0].lower()}{text[1:]}" if replay.side else text
    if replay.unforced:
        text += f" Unforced: {ending(replay.unforced)}."
    notes = true_class_text(replay.episode), replay.remark, replay.episode.picture_note
    return " ".join(filter(None, [text, *notes]))


def moves_table(replay: Replay, listed: Sequence[int]) -> Table:
    moves = replay.episode.moves
    columns = [
        numbers("Move", np.arange(len(moves)), 4, base=1),
        Column("Rule", lambda number: actors(moves[number]), 11),
        Column("Action", lambda n: chosen_text(moves[n].actions, replay.schema), 8, grows=True),
    ]
    if replay.side:
        sides = replay.side, other_side(replay.side)

        def side_of(number: int) -> str:
            return sides[moves[number].seat]

        swatch = Column(
            "Side", lambda n: side_of(n).upper(), 4, colour=lambda n: SIDES.index(side_of(n))
        )
        columns.insert(1, swatch)
    return Table(columns, np.array(listed, int))


def sensors_table(move: Move, supposed: Sequence[str], edit: Callable[[str, str], object]) -> Table:
    names = list(move.sensors)
    columns = [
        Column("Sensor", names.__getitem__, min(max(map(len, ["Sensor", *names])), 15)),
        Column(
            "Value",
            lambda key: value_text(move.sensors[names[key]]),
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
        return f"{bids[place]:.4g}" if place in bids else ""

    by_order = plan.select == "first"  # then bids decide nothing
    columns = [
        Column("Rule", lambda place: rule_name(plan, place), 11),
        numbers("No.", np.arange(len(plan.rules)), 4, base=1)
        if by_order
        else Column("Bid", bid, FIGURE_WIDTH, numeric=True),
        Column("On this move", verdict, 12, np.asarray, grows=True),
    ]
    places = [*bids, *(place for place in range(len(plan.rules)) if place not in bids)]
    return Table(columns, np.array(places, int), set(move.fired))


def _height(sensor: Identifier, value: Argument | None) -> float:
    if isinstance(sensor, Tree | List) and value is not None:
        return list(sensor.values).index(str(value))
    if isinstance(sensor, Pattern) and value is not None:
        return int(str(value).replace("#", "0"), 2)
    return float(value) if isinstance(value, float | int) else np.nan


def sensors_chart(replay: Replay, sensors: Sequence[Identifier]) -> Chart:
    """Plot sensors over an episode. A named value is drawn at its place in its list."""
    own = [(number, move) for number, move in enumerate(replay.episode.moves, 1) if not move.seat]
    x = np.array([number for number, _ in own])
    curves = [
        Curve(s.name, x, np.array([_height(s, move.sensors[s.name]) for _, move in own], float), n)
        for n, s in enumerate(sensors)
    ]
    return Chart("Value", curves, len(replay.episode.moves), None, x_label="Move")
