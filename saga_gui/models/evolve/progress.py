"""How the best plan's score rose, against the seed's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from saga.engine import Run, Score
from saga.engine.analysis.story import is_still_the_seed
from saga.engine.api import CHAMPION_PLAN, Array
from saga.engine.common.numbers import estimate_text, number_text
from saga_gui.models.charts import Chart, Curve, binned, chart, steps
from saga_gui.models.wording import plan_name

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

Measure = Literal["payoff", "wins"]
DWARFING = 4  # times all the later steps together
TITLES = {"payoff": "Mean payoff", "wins": "Episodes won (%)"}


class Level(NamedTuple):
    """A mean, and the half-width of its 95% interval."""

    mean: float
    error: float = 0.0

    @classmethod
    def of(cls, score: Score | None, measure: Measure) -> "Level | None":
        if score is None or (measure == "wins" and score.win_rate is None):
            return None
        is_wins = measure == "wins"
        mean, scale = (score.win_rate or 0.0, 100) if is_wins else (score.mean_payoff, 1)
        low, high = (score.win_interval if is_wins else score.payoff_interval) or (mean, mean)
        return cls(scale * mean, scale * (high - low) / 2)

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.error, self.mean + self.error


def gain_text(bench: "Workbench", run: Run) -> str:
    """Say what the best plan scores over the seed, on the same cases."""
    found = bench.scores.renewal(run) or bench.scores.against_seed(run)
    if not (found and found.seed and (gain := found.gain)) or is_still_the_seed(run):
        return ""
    size = estimate_text(abs(gain.mean), gain.interval)
    return f"That {'gains' if gain.mean >= 0 else 'loses'} {size} on the same cases."


def progress_chart(
    run: Run,
    measure: Measure,
    seed: Score | None,
    with_trials: bool,
    best: Score | None = None,
    measured: Mapping[int, Score] = {},
) -> Chart:
    """Draw the best plan's score as steps. It starts at the seed's, and ends at `best`."""
    scale, ends = 100.0 if measure == "wins" else 1.0, np.array([0, run.status.episodes])
    if len(run.sides) > 1:  # a best plan's score would be against an opponent that keeps changing
        sides = enumerate(map(run.of_side, run.sides))
        curves = [
            Curve(f"side {s.side.upper()}", *_learning(s, measure, scale), n) for n, s in sides
        ]
        return chart(run, TITLES[measure], curves)
    curves, start = [], Level.of(seed, measure)
    x, y, errors = _best_levels(run, measure, scale, start, best or run.score, measured)
    if with_trials or not len(x):
        curves.append(
            Curve("while learning", *_learning(run, measure, scale), None if len(x) else 0)
        )
    if start:
        curves.append(
            Curve(
                f"seed ({number_text(start.mean, start.interval)})",
                ends,
                np.full(2, start.mean),
                1,
                dashed=True,
            )
        )
    top = run.setup.top_payoff if measure == "payoff" else None
    if top is not None:
        curves.append(Curve("most possible", ends, np.full(2, top), None, dashed=True))
    if len(x):
        (held_x, held), (_, half) = (steps(x, each, run.status.episodes) for each in (y, errors))
        band = (held - half, held + half) if half.any() else None
        curves.append(Curve("best plan", held_x, held, 0, band=band, band_name="95% interval"))
    last_gain = int(x[-1]) if len(x) > 1 and not with_trials else None
    drawn = replace(chart(run, TITLES[measure], curves), thinned_after=None)
    # To do nothing may be so bad that, beside the first step, no later one could be seen.
    is_dwarfed = len(x) > 2 and y[1] - y[0] > DWARFING * np.ptp(y[1:]) > 0
    first_gain = x[1] if is_dwarfed and not (start or with_trials) else None
    return replace(drawn, eventful_until=last_gain, eventful_from=first_gain)


def form_chart(run: Run, chosen: int, most_plans: int = 30) -> Chart:
    """Draw each plan's form in grey, and the chosen plan's over them in colour."""
    others = [plan for plan in range(min(run.plans, most_plans)) if plan != chosen]
    curves = []
    for plan in [*others, chosen]:
        rows = run.progress[run.progress["plan"] == plan]
        x, y = binned(rows["episode"], rows["form"], np.ones(len(rows)))
        name = plan_name(plan).lower()
        if plan == chosen:
            curves.append(Curve(name, x, y, 2, plan))
        else:
            curves.append(Curve("other plans" * (plan == others[0]), x, y, None, plan, title=name))
    return chart(run, "Form (recent payoff)", curves)


def _learning(run: Run, field: str, scale: float) -> tuple[Array, Array]:
    rows = run.progress
    return binned(rows["episode"], rows[field] * scale, rows["episodes"])


def _best_levels(
    run: Run,
    measure: Measure,
    scale: float,
    start: Level | None,
    best: Score | None,
    measured: Mapping[int, Score],
) -> tuple[Array, Array, Array]:
    """Give when each best plan was found, its score, and that score's error.

    The trial that chose a plan flatters it, so fresh scores take its place where there are any.
    The others are taken to vary from episode to episode as much as the last does.
    """
    rows, end = run.champions, Level.of(best, measure)
    x, cases = rows["episode"].astype(float), rows["cases"]
    y = np.where(cases > 0, scale * rows[measure] / np.maximum(cases, 1), np.nan)
    spread = end.error * np.sqrt(best.episodes) if end and best else 0.0
    errors = spread / np.sqrt(np.maximum(cases, 1))
    is_fresh = np.zeros(len(x), bool)
    for place, episode in enumerate(rows["episode"].tolist()):
        if level := Level.of(measured.get(episode), measure):
            (y[place], errors[place]), is_fresh[place] = level, True
    if end and is_fresh[-1:].any() and is_fresh[0]:  # all share the luck of the same cases
        y = np.where(is_fresh, y + end.mean - y[-1], np.nan)
        y = y.clip(0, scale) if measure == "wins" else y
    first = run.plan_at(CHAMPION_PLAN, int(x[0])) if len(x) else None
    if (
        start
        and first
        and [each.rule.says for each in first.rules] == [r.says for r in run.seed_rules]
    ):
        x[0], (y[0], errors[0]) = 0, start
    elif start and len(x):
        is_fresh = np.append(True, is_fresh)
        x, y, errors = np.append(0, x), np.append(start.mean, y), np.append(start.error, errors)
    if end and len(x):
        y[-1], errors[-1] = end
    known = np.isfinite(y)
    if end and len(x) > 2:  # a dip or a peak that is only a small trial's luck is levelled
        floor = np.fmax.accumulate(np.append(y[0], np.fmin(y[:-1], end.mean)))
        stray = np.fmax(floor - y, y - end.mean)
        is_luck = ~is_fresh & (stray > 0) & (stray < 2 * errors)
        y[1:-1] = np.where(is_luck, np.fmin(np.fmax(y, floor), end.mean), y)[1:-1]
    return x[known], y[known], errors[known]
