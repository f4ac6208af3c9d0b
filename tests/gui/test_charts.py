"""The figures behind the plots."""

import numpy as np
import pytest

from saga.engine import Run
from saga_gui.models import charts
from saga_gui.models.evolve.progress import progress_chart
from saga_gui.models.wording import differences


def test_thinning_a_curve_keeps_its_spikes_and_its_gaps():
    x, y = np.arange(100_000), np.ones(100_000)
    y[777], y[55_555], y[70_000:80_000] = 9, -9, np.nan
    short_x, short_y = charts.outline(x, y)
    assert len(short_x) <= charts.MOST_POINTS
    assert (np.nanmax(short_y), np.nanmin(short_y)) == (9, -9)
    assert np.isnan(short_y[(short_x > 71_000) & (short_x < 79_000)]).all()


def test_bins_weigh_rows_by_their_episodes():
    x, y = charts.binned(np.array([1, 4, 800]), np.array([10.0, 90.0, 8.0]), np.array([1, 3, 2]))
    assert (x.tolist(), y.tolist()) == ([4, 800], [25.0, 4.0])


def test_the_wins_curve_agrees_with_the_exact_total(stored_run):
    run = Run(stored_run)
    curve = progress_chart(run, "wins", None, with_trials=True).curves[0]
    played = np.bincount(
        np.searchsorted(curve.x, run.progress["episode"]), run.progress["episodes"]
    )
    assert (curve.y * played).sum() / 100 == pytest.approx(run.status.wins)


def test_a_strength_curve_is_broken_while_its_rule_is_out_of_the_plan(stored_run):
    run = Run(stored_run)
    rule = max(run.plan_at(0, 5000).rules, key=lambda each: each.identity)
    x, y = charts.strength_curve(run, rule.identity, 0)
    assert np.isnan(y[x < run.events[rule.version].born]).all()
    assert y[x <= 5000][-1] == rule.rule.strength


def test_a_diff_keeps_tuples_whole():
    pairs = differences("IF (gap, 1, 2) THEN (fire, TRUE)", "IF (gap, 1, 3) THEN (fire, TRUE)")
    assert [pair for pair in pairs if pair[0] != pair[1]] == [("(gap, 1, 2)", "(gap, 1, 3)")]
