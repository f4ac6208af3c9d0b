"""Watching credit go astray, and evolving bit strings, in the window."""

from pathlib import Path

from saga.engine.experiments.published import example
from saga_gui.views.panels.events import EventsPanel
from saga_gui.views.panels.strengths import StrengthsPanel


def run_with(user, learner):
    user.choose(user.bar.learner, learner)
    user.press("Run")
    user.wait_until_idle()
    assert not user.complaint


def test_an_example_shows_its_strengths_under_scs1_and_evolves_under_scs_ea(user):
    user.start(Path(example("ttp1-subsuming")))
    run_with(user, "scs1")
    curves = user.look_at(StrengthsPanel).plot.chart.curves
    assert {curve.name for curve in curves} == {"first_shot", "lower_gun", "later_shot", "any_shot"}

    user.fill(user.bar.length, "500")
    run_with(user, "scs-ea")
    events = user.look_at(EventsPanel)
    user.click_row(events.table, events.table.rows.rowCount() - 1)
    assert user.run.status.events["END_OF_EPISODE_CROSSOVER"] > 0
    assert user.run.why(len(user.run.events) - 1) in events.detail.toPlainText()
