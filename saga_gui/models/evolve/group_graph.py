"""What the graph of groups shows: few enough boxes and arrows to read, in the order of play."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from saga.engine import Grouped
from saga.engine.analysis.activations import Activation
from saga.engine.api import Group
from saga.engine.common.plurals import counted

MOST_BOXES, MOST_ARROWS = 12, 24
MOST_WITH_IDLE = 7  # groups. Among more, one that never acts gets no box
_REST = "\0"  # no group's key


class Box(NamedTuple):
    key: str | None  # None if it is no one group
    title: str
    detail: str


class Arrow(NamedTuple):
    source: int  # a place among the boxes
    target: int
    times: int
    by_message: bool  # most of those times, the rule tested the message
    lit: bool


@dataclass(frozen=True)
class Diagram:
    boxes: Sequence[Box] = ()
    arrows: Sequence[Arrow] = ()  # commonest first
    chosen: int | None = None
    left_out: int = 0  # rarer arrows


def diagram(
    grouped: Grouped, found: Sequence[Activation], lit: Sequence[Activation], chosen: Group
) -> Diagram:
    """Draw the busiest groups, and all others as one. What is `lit` never moves a box."""
    traffic = Counter[str | None]()
    for each in found:
        traffic[each.source] += each.times
        traffic[each.target] += each.times
    sizes = {group.key: len(group.places) for group in grouped.groups}
    ranked = sorted(sizes, key=lambda key: -traffic[key])
    kept = [key for key in ranked if traffic[key] or len(ranked) <= MOST_WITH_IDLE]
    kept = kept[: MOST_BOXES - 1] if len(ranked) > MOST_BOXES else kept
    if chosen.places and chosen.key not in kept:
        kept[MOST_BOXES - 2 :] = [chosen.key]

    def ends(each: Activation) -> tuple[str | None, str]:
        source = each.source if each.source is None or each.source in kept else _REST
        return source, each.target if each.target in kept else _REST

    times, awaited = Counter[tuple[str | None, str]](), Counter[tuple[str | None, str]]()
    for each in found:
        times[ends(each)] += each.times
        awaited[ends(each)] += each.awaited
    now = {ends(each): each.awaited > 0 for each in lit}
    pairs = [pair for pair, _ in times.most_common()]
    order = _in_order_of_play(kept, pairs)
    boxes = [Box(None, grouped.title(None), "")]
    boxes += [Box(key, grouped.title(key), counted(sizes[key], "rule")) for key in order]
    if len(kept) < len(ranked) or any(_REST in pair for pair in (*now, *pairs)):
        others = len(ranked) - len(kept)
        boxes.append(Box(None, counted(others, "other") if others else "others", ""))
    place = {key: number for number, key in enumerate([None, *order, _REST])}
    own = [pair for pair in pairs if chosen.key in pair][: MOST_ARROWS // 2]
    drawn = {*pairs[:MOST_ARROWS], *own, *now}
    arrows = [
        Arrow(
            place[pair[0]],
            place[pair[1]],
            times[pair],
            2 * awaited[pair] > times[pair] if times[pair] else now[pair],
            pair in now,
        )
        for pair in dict.fromkeys([*pairs, *now])
        if pair in drawn
    ]
    return Diagram(boxes, arrows, place.get(chosen.key), len(set(pairs) - drawn))


def _in_order_of_play(keys: Sequence[str], pairs: Iterable[tuple[str | None, str]]) -> list[str]:
    """Follow the commonest arrows from the start, so that a chain's groups come side by side."""
    onwards: dict[str | None, list[str]] = {}
    for source, target in pairs:
        onwards.setdefault(source, []).append(target)
    order: list[str] = []

    def visit(targets: Iterable[str]) -> None:
        for key in targets:
            if key in keys and key not in order:
                order.append(key)
                visit(onwards.get(key, ()))

    visit([*onwards.get(None, ()), *keys])
    return order
