"""A tank game from the side."""

import math

from saga.engine.catalogue.tanks import field
from saga.engine.catalogue.tanks.enemies import DODGES, WAITS
from saga.engine.catalogue.tanks.field import OURS, THEIRS
from saga.engine.records import Array
from saga.engine.worlds.pictures import Picture, Shape


def _figures(state: Array, tank: int) -> str:
    reach, shells, hits = (state[each + tank] for each in (field.RANGE, field.SHELLS, field.HITS))
    stock = f" shells {shells:.0f}," if math.isfinite(shells) else ""
    return f"range {reach:.0f},{stock} hits {hits:.0f}"


def _hazards(home: float, facing: int, river: float) -> list[Shape]:
    return [
        Shape("disc", home - facing, 0, 0.6, 0.6, "danger", "mine"),
        Shape("box", home + facing * (river + 1), -0.2, 3, 1, "water", "river"),
    ]


def picture(state: Array) -> Picture:
    length, river, seats = (float(state[at]) for at in (field.START_GAP, field.RIVER, field.SEATS))
    ours, reach, their_reach = (
        float(state[at]) for at in (field.ADVANCE, field.RANGE + OURS, field.RANGE + THEIRS)
    )
    theirs = length - float(state[field.ADVANCE + THEIRS])
    spots = [0, length, ours, theirs] + [ours + reach, theirs - their_reach] * (not river)
    left, right = min(spots) - 2, max(spots) + 2
    middle = (left + right) / 2

    shapes = [Shape("box", middle, -0.55, right - left, 0.3, "obstacle", "ground")]
    if river:
        shapes += _hazards(0, 1, river) + (_hazards(length, -1, river) if seats == 2 else [])
    shapes += [
        Shape("arrow", ours, 0, role="self", label="our tank", heading=90),
        Shape("arrow", theirs, 0, role="enemy", label="enemy", heading=270),
        Shape("ring", ours + reach, 0, 1.2, 1.2, "goal", "where a shell would land"),
    ]
    if seats == 2 or state[field.ENEMY] not in (WAITS, DODGES):
        landing = "where the enemy's shell would land"
        shapes.append(Shape("ring", theirs - their_reach, 0, 1.2, 1.2, "enemy", landing))
    if seats == 2:
        shapes.append(Shape("text", middle, 2.3, label=f"A: {_figures(state, OURS)}"))
        shapes.append(Shape("text", middle, -1.5, label=f"B: {_figures(state, THEIRS)}"))
    else:
        shapes.append(Shape("text", middle, 2, label=_figures(state, OURS)))
    return Picture((left, -2, right, 3), tuple(shapes), (ours, 0.0))
