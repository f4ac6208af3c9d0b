"""What a plot shows, as arrays, and the charts of a run's progress and strengths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from saga.engine import Run
from saga.engine.analysis.family import line_strengths, lineage
from saga.engine.api import Array, Row, effects
from saga_gui.models.wording import thinned_after

BINS = 200
MOST_POINTS = 1200  # of a curve: about one for each pixel
MOST_CURVES = 7  # as many as there are colours
MARKED = ("birth", "change", "repair", "deletion")
_POINT = ("x", "y", "events")


@dataclass(frozen=True)
class Curve:
    """A line over episodes, broken where `y` is NaN. A click on it gives `key`."""

    name: str  # empty to stay out of the legend
    x: Array
    y: Array
    colour: int | None  # a place in the palette, or None for grey
    key: int | None = None
    dashed: bool = False
    faint: bool = False
    title: str = ""  # in a saved table, if `name` will not do
    band: tuple[Array, Array] | None = None  # its lower and upper edges
    band_name: str = "quartile"
    dotted: bool = False  # each point is marked, and a click on one gives its place


@dataclass(frozen=True)
class Marks:
    """Events of one effect, drawn on curves."""

    effect: str
    x: Array
    y: Array
    events: Array


@dataclass(frozen=True)
class Chart:
    y_label: str
    curves: Sequence[Curve]
    last_episode: int
    thinned_after: int | None
    marks: Sequence[Marks] = ()
    y_range: tuple[float, float] | None = None
    x_label: str = "Episode"
    eventful_until: int | None = None  # if little happened later, the plot opens on this part
    eventful_from: float | None = None  # it opens on the heights that come after this
    x_range: tuple[float, float] | None = None  # if not from 0 to `last_episode`

    def rows(self) -> Iterator[Row]:
        """Give every point, however few of them the screen shows."""
        yield "series", self.x_label, self.y_label
        series = [(c.title or c.name, c.x, c.y) for c in self.curves]
        for curve in self.curves:
            for side, y in zip(("lower", "upper"), curve.band or (), strict=False):
                series.append((f"{curve.name}, {side} {curve.band_name}", curve.x, y))
        for name, x, y in series + [(m.effect, m.x, m.y) for m in self.marks]:
            known = np.isfinite(y)
            yield from (
                (name, *at) for at in zip(x[known].tolist(), y[known].tolist(), strict=True)
            )


def chart(
    run: Run,
    y_label: str,
    curves: Sequence[Curve],
    marks: Sequence[Marks] = (),
    y_range: tuple[float, float] | None = None,
) -> Chart:
    return Chart(y_label, curves, run.status.episodes, thinned_after(run), marks, y_range)


def until_quiet(drawn: Chart, run: Run) -> Chart:
    """Have a chart open on the part of a run that has events."""
    return replace(drawn, eventful_until=int(run.events["episode"].max(initial=0)) or None)


def outline(x: Array, y: Array, most: int = MOST_POINTS) -> tuple[Array, Array]:
    """Cut a long curve down to the lowest and highest value of each stretch of episodes."""
    if len(x) <= max(most, 4):
        return x, y
    firsts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], max(most // 2, 2))))
    ends = np.column_stack([np.fmin.reduceat(y, firsts), np.fmax.reduceat(y, firsts)])
    return np.repeat(x[firsts], 2), ends.ravel()


def steps(x: Array, y: Array, last: int) -> tuple[Array, Array]:
    """Hold each value until the next, and the last until the run's end."""
    return np.repeat(np.append(x, last), 2)[1:-1], np.repeat(y, 2)


def binned(episodes: Array, totals: Array, counts: Array) -> tuple[Array, Array]:
    """Give the last episode of each of up to BINS stretches, and the mean over it."""
    if not len(episodes):
        return episodes, totals
    width = -(-max(int(episodes[-1]), 1) // BINS)
    _, firsts = np.unique((episodes - 1) // width, return_index=True)
    lasts = np.append(firsts[1:], len(episodes)) - 1
    return episodes[lasts], np.add.reduceat(totals, firsts) / np.add.reduceat(counts, firsts)


def strength_curve(run: Run, identity: int, plan: int) -> tuple[Array, Array]:
    """Give a rule's strength each time that a plan was noted: NaN while it was not in it."""
    noted = np.unique(run.snapshots["episode"][run.snapshots["plan"] == plan])
    episodes, strengths = run.strength_history(identity, plan)
    y = np.full(len(noted), np.nan)
    y[np.searchsorted(noted, episodes)] = strengths
    return noted, y


def rule_colour(place: int) -> int:
    """A rule's colour goes by its place in its plan, in every view. The last colour is text's."""
    return place % (MOST_CURVES - 1)


def dropped_rules(run: Run) -> list[int]:
    """List the rules that were deleted, by the strength that they then had, highest first."""
    gone = run.events[effects(run.events) == "deletion"]
    return list(dict.fromkeys(gone["identity"][np.argsort(-gone["strength"])].tolist()))


def _colours(identities: Sequence[int], held: Sequence[int]) -> dict[int, int]:
    """Give each rule its own colour or, if another has that or it has no place, a spare one."""
    owners = {rule_colour(held.index(each)): each for each in identities[::-1] if each in held}
    spare = (colour for colour in range(MOST_CURVES) if colour not in owners)
    own = {identity: colour for colour, identity in owners.items()}
    return {each: own[each] if each in own else next(spare) for each in identities}


def strengths_chart(
    run: Run, identities: Sequence[int], plan: int, held: Sequence[int] = ()
) -> Chart:
    """Draw up to MOST_CURVES rules. Of a plan's `held` rules, in order, any other is faint."""
    curves, marked, heights = [], [np.zeros(0, int)], [np.zeros(0)]
    in_plan = run.events["plan"] == plan
    for identity, colour in _colours(identities, held).items():
        x, y = strength_curve(run, identity, plan)
        if len(x) and x[-1] < run.status.episodes:  # or a rule that lives on would seem to end
            x, y = np.append(x, run.status.episodes), np.append(y, y[-1])
        is_gone = bool(held) and identity not in held and len(identities) > 1
        curves.append(Curve(run.name(identity), x, y, colour, identity, faint=is_gone))
        own = np.flatnonzero(in_plan & (run.events["identity"] == identity))
        alive = ~np.isnan(y)
        marked.append(own)
        if alive.any():
            heights.append(np.interp(run.events["episode"][own], x[alive], y[alive]))
        else:
            heights.append(run.events["strength"][own])
    drawn = chart(run, "Strength", curves, _marks(run, *map(np.concatenate, (marked, heights))))
    return until_quiet(drawn, run)


def with_ancestry(drawn: Chart, run: Run, version: int) -> Chart:
    """Add the strength of a rule's line before it was born, marked with each step of its tree."""
    line = np.array(lineage(run, version))
    older = line[run.events["identity"][line] != run.events[version].identity]
    x, y, versions = line_strengths(run, version)
    x, y = x[np.isin(versions, older)], y[np.isin(versions, older)]
    if not len(x):
        return drawn
    steps = _marks(run, older, np.interp(run.events["episode"][older], x, y))
    marks = [
        Marks(own.effect, *(np.append(getattr(own, f), getattr(more, f)) for f in _POINT))
        for own, more in zip(drawn.marks, steps, strict=True)
    ]
    return replace(drawn, curves=[Curve("its ancestors", x, y, None), *drawn.curves], marks=marks)


def _marks(run: Run, events: Array, y: Array) -> list[Marks]:
    done, marks = effects(run.events[events]), []
    for effect in MARKED:
        own = np.flatnonzero(done == effect)
        marks.append(Marks(effect, run.events["episode"][events[own]], y[own], events[own]))
    return marks
