"""An episode as a timeline: one lane, with a scale of its own, for each thing that changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from saga.engine.analysis.move_words import actors
from saga.engine.analysis.wording import chosen_text, value_text
from saga.engine.api import Argument, Array, Episode, Identifier, Move, Numeric, Schema
from saga.engine.common.numbers import number_text

Kind = Literal["rule", "action", "payoff", "sensor", "watched"]


class Lane(NamedTuple):
    """A line of `heights` or, if it `is_band`, stretches of colour. NaN is a gap in either."""

    name: str
    kind: Kind
    heights: Array  # one a move. In a band, places in the palette
    texts: Sequence[str]
    is_band: bool = False
    span: tuple[float, float] = 0.0, 0.0  # of a line's scale


def lanes_of(episode: Episode, schema: Schema) -> list[Lane]:
    """Give the lanes of the examined side. On the other side's moves, each holds its value."""
    moves = _own(episode.moves)
    if not moves:
        return []
    paid = np.cumsum([move.reward for move in episode.moves])
    paid += 0 if episode.cut else episode.payoff - paid[-1]  # a world may start above 0
    lanes = [_rule_lane(moves), *_action_lanes(moves, schema)]
    lanes.append(lane("payoff so far", "payoff", paid.tolist()))
    lanes += _lanes_of_values("sensor", [move.sensors for move in moves])
    return lanes + _lanes_of_values("watched", [move.watched for move in moves])


def _lanes_of_values(kind: Kind, moves: Sequence[Mapping[str, Argument | None]]) -> list[Lane]:
    names = dict.fromkeys(name for values in moves for name in values)
    return [lane(name, kind, [values.get(name) for values in moves]) for name in names]


def sensor_lanes(moves: Sequence[Move], sensors: Iterable[Identifier]) -> list[Lane]:
    return [lane(s.name, "sensor", [move.sensors[s.name] for move in moves]) for s in sensors]


def lane(name: str, kind: Kind, values: Sequence[Argument | None]) -> Lane:
    """Draw numbers and truths as a line, and names as a band."""
    texts = [number_text(v) if isinstance(v, float) else value_text(v) for v in values]
    if all(isinstance(value, float | int | None) for value in values):
        heights = np.array([np.nan if value is None else value for value in values], float)
        known = heights[np.isfinite(heights)].tolist() or [0.0]
        is_truth = isinstance(values[0], bool)
        return Lane(
            name, kind, heights, texts, span=(0, 1) if is_truth else (min(known), max(known))
        )
    return _band(name, kind, texts, value_text(None))


def share_scales(first: list[Lane], second: list[Lane]) -> None:
    """Give the lanes of two episodes the same scales, so that the eye can compare them."""
    for lanes, others in (first, second), (second, first):
        spans = {each[:2]: each.span for each in others}
        for place, own in enumerate(lanes):
            ends = *own.span, *spans.get(own[:2], ())
            lanes[place] = own._replace(span=(min(ends), max(ends)))


def lane_rows(lanes: Sequence[Lane]) -> Iterator[tuple[str | int, ...]]:
    yield "move", *(each.name for each in lanes)
    for number, texts in enumerate(zip(*(each.texts for each in lanes), strict=True), 1):
        yield number, *texts


def _own(moves: Sequence[Move]) -> list[Move]:
    held, own = next((move for move in moves if not move.seat), None), []
    for move in moves if held else ():
        own.append(held := move if not move.seat or held is None else held)
    return own


def _band(name: str, kind: Kind, texts: Sequence[str], gap: str) -> Lane:
    places = {text: place for place, text in enumerate(sorted(set(texts) - {gap}))}
    return Lane(name, kind, np.array([places.get(t, np.nan) for t in texts], float), texts, True)


def _rule_lane(moves: Sequence[Move]) -> Lane:
    """A rule's colour goes by its place in the plan, so it is the same in every episode."""
    places = [m.deciding.acting[0] if m.deciding.acting and not m.forced else np.nan for m in moves]
    return Lane("rule", "rule", np.array(places, float), [actors(move) for move in moves], True)


def _action_lanes(moves: Sequence[Move], schema: Schema) -> Iterator[Lane]:
    numbers = [each.name for each in schema.actions if isinstance(each, Numeric)]
    for name in numbers:
        own = lane(name, "action", [move.actions.get(name) for move in moves])
        texts = [
            text if name in m.actions else "none" for text, m in zip(own.texts, moves, strict=True)
        ]
        yield own._replace(texts=texts, span=(min(own.span[0], 0), max(own.span[1], 0)))
    if len(numbers) < len(schema.actions):
        named = ({k: v for k, v in move.actions.items() if k not in numbers} for move in moves)
        texts = [chosen_text(actions, schema) for actions in named]
        yield _band("action", "action", texts, chosen_text({}, schema))
