"""One selection, which every panel moves and follows."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTextEdit,
)

from saga.engine import learn
from saga.engine.history.events import Operator
from saga_gui.models.changes import Change
from saga_gui.models.evolve import background
from saga_gui.models.tables import Column, Table, numbers
from saga_gui.views import panels, theme
from saga_gui.views.frame.style import use_theme
from saga_gui.views.panels import PANELS
from saga_gui.views.panels.events import EventsPanel
from saga_gui.views.panels.groups import GroupsPanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.strengths import StrengthsPanel


@pytest.fixture
def browsing(user, stored_run):
    return user.start(stored_run)


def go_to(user, plan, episode):
    user.choose(user.timeline.plan, plan)
    user.fill(user.timeline.episode, f"{episode}\r")


def pixels_of(widget, colour):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int)
    return int((np.abs(pixels - colour.getRgb()).max(axis=1) < 30).sum())


def test_the_table_shows_any_plan_at_any_episode_and_sorts_by_number(browsing):
    go_to(browsing, "Plan 3", 5000)
    table, state = browsing.look_at(PlanPanel).table, browsing.run.plan_at(2, 5000)
    assert browsing.cells(table, "Rule") == [browsing.run.name(r.identity) for r in state.rules]

    browsing.click_row(table, 0)
    browsing.sort_by(table, "Strength")
    strengths = [float(each.replace(",", "")) for each in browsing.cells(table, "Strength")]
    assert strengths == sorted(strengths)
    [marked] = table.selectionModel().selectedRows()
    assert marked.data() == "1"

    browsing.click_row(table, 0)
    browsing.click_row(table, 2, Qt.KeyboardModifier.ShiftModifier)
    assert len(browsing.look_at(StrengthsPanel).plot.chart.curves) == 3


def test_a_long_plan_is_read_in_the_background_and_only_the_last_one_asked_for_shows(
    browsing, monkeypatch
):
    monkeypatch.setattr(background, "LONG", 1)
    browser, run = browsing.bench.browser, browsing.run
    for plan in (1, 2):
        browser.select(plan=plan, episode=5000)
        assert (browser.shown, browser.busy) == (None, True)
    browsing.wait_until_idle()
    assert browser.shown == run.plan_at(2, 5000)
    names = [run.name(each.identity) for each in browser.shown.rules]
    assert browsing.cells(browsing.window.panel(PlanPanel).table, "Rule") == names


def test_a_click_on_a_repair_mark_selects_it_everywhere(browsing):
    events = browsing.run.events
    repair = int(np.flatnonzero(events["operator"] == Operator.REPAIR)[0])
    row = events[repair]
    browsing.bench.browser.select(plan=int(row.plan), rules=(int(row.identity),))
    plot = browsing.look_at(StrengthsPanel).plot
    marks = next(each for each in plot.chart.marks if each.effect == "repair")
    browsing.click_plot(plot, marks.x[0], marks.y[0])

    picked = events[browsing.selection.event]
    assert picked.identity == row.identity
    assert browsing.timeline.episode.value() == picked.episode
    panel = browsing.look_at(EventsPanel)
    [marked] = panel.table.selectionModel().selectedRows()
    assert marked.data() == f"{picked.episode:,}"
    assert panel.table.viewport().rect().contains(panel.table.visualRect(marked).center())
    name = browsing.run.name(row.identity)
    assert browsing.window.panel(RulePanel).page.toPlainText().startswith(name)


def test_a_click_on_a_form_curve_selects_its_plan_and_episode(browsing):
    plot = browsing.look_at(ProgressPanel).plot
    browsing.choose(browsing.window.panel(ProgressPanel).measure, "Each plan's form")
    top = max(plot.chart.curves, key=lambda curve: curve.y[20:-20].max())
    at = 20 + top.y[20:-20].argmax()
    browsing.click_plot(plot, top.x[at], top.y[at])
    assert browsing.selection.plan >= 0
    assert browsing.selection.episode == pytest.approx(top.x[at], abs=150)


def test_events_filter_by_plan_and_rule(browsing):
    panel, events = browsing.look_at(EventsPanel), browsing.run.events
    assert panel.table.rows.rowCount() == len(events)
    browsing.choose(panel.kind, "Changes")
    browsing.click_row(panel.table, 3)
    rule, plan = browsing.selection.rule, browsing.selection.plan
    browsing.tick(panel.these_rules)
    browsing.tick(panel.this_plan)
    browsing.choose(panel.kind, "All events")
    expected = [n for n, e in enumerate(events) if (e.identity, e.plan) == (rule, plan)]
    assert panel.table.rows.keys.tolist() == expected


def test_a_group_selects_its_members(browsing):
    go_to(browsing, "Best plan", 100)  # still the seed
    panel = browsing.look_at(GroupsPanel)
    browsing.choose(panel.by, "[group=]")
    browsing.click_row(panel.groups, browsing.cells(panel.groups, "Group").index("shooting"))
    assert browsing.cells(panel.members, "Member") == ["strike", "hold"]
    assert [browsing.run.name(each) for each in browsing.selection.rules] == ["strike", "hold"]
    browsing.click_row(panel.members, 0)
    browsing.click_row(panel.groups, browsing.cells(panel.groups, "Group").index("shooting"))
    assert len(browsing.selection.rules) == 2


def test_thinned_history_is_said_and_can_be_simulated_again(browsing, tmp_path):
    assert "thinned" in browsing.look_at(StrengthsPanel).plot.legend.text()
    assert "thinned after 10,000" in browsing.timeline.total.text()
    assert "Thinned after episode 10,000" in browsing.look_at(EventsPanel).tally.text()
    noted = browsing.run.plan_at(0, 15_000).episode
    go_to(browsing, "Plan 1", noted + 100)
    panel = browsing.look_at(PlanPanel)
    assert "thinned" in panel.summary.text()
    before = browsing.cells(panel.table, "Strength")
    browsing.click(panel.exactly)
    browsing.wait_until_idle()
    assert f"after episode {noted + 100:,}" in panel.summary.text()
    assert browsing.cells(panel.table, "Strength") != before
    browsing.click_row(panel.table, 0)
    for kind in PANELS:
        browsing.look_at(kind)


def test_a_rule_has_the_same_colour_in_the_plan_and_in_its_curve(browsing):
    go_to(browsing, "Plan 1", 5000)
    table = browsing.look_at(PlanPanel).table
    browsing.click_row(table, last := table.rows.rowCount() - 1)
    curve = browsing.look_at(StrengthsPanel).plot.chart.curves[-1]
    swatch = table.rows.index(last, 1).data(Qt.ItemDataRole.DecorationRole)
    assert (last > 0, swatch) == (True, theme.series(curve.colour))


def test_a_column_makes_room_for_a_long_number(browsing):
    table, text = browsing.look_at(PlanPanel).table, "167,600 ± 2,800"
    table.show_table(Table([Column("Score", lambda key: text, 3, numeric=True)], np.arange(2)))
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance(text)


def test_a_plan_goes_to_the_editor_as_the_next_seed(browsing):
    browsing.click(browsing.look_at(PlanPanel).send)
    assert browsing.editor.isVisible()
    plan, run = browsing.bench.document.checked.plan, browsing.run
    names = [run.name(each.identity).replace("#", "rule ") for each in run.best().rules]
    assert all(r.label.startswith(name) for r, name in zip(plan.rules, names, strict=True))
    assert [r.actions for r in plan.rules] == [r.actions for r in browsing.run.best_plan().rules]


@pytest.mark.parametrize("episodes", [1, 30])
def test_every_panel_copes_with_a_very_short_run(user, tmp_path, episodes):
    user.start(
        learn("collision-1", learner="saga", episodes=episodes, out=tmp_path / "short.saga").path
    )
    for key in (Qt.Key.Key_End, Qt.Key.Key_Home):
        user.qtbot.keyClick(user.timeline.slider, key)
        for kind in PANELS:
            user.look_at(kind)
    assert user.selection.episode == 0
    assert not user.complaint


def test_curves_still_appear_after_hundreds_of_redraws(browsing):
    plot = browsing.look_at(ProgressPanel).plot
    whole = plot.chart
    plot.show_chart(replace(whole, curves=[]))
    assert pixels_of(plot.canvas, theme.series(0)) == 0
    for _ in range(300):
        plot.show_chart(whole)
        plot.canvas.viewport().repaint()
    assert pixels_of(plot.canvas, theme.series(0)) > 200


def test_plots_follow_the_desktop_into_the_dark(browsing, qapp):
    plot, light = browsing.look_at(ProgressPanel).plot, qapp.palette()
    try:
        use_theme("Dark")
        browsing.settle()
        assert theme.is_dark()
        assert pixels_of(plot.canvas, QColor("#181b21")) > 10_000
        assert pixels_of(plot.canvas, theme.series(0)) > 200
    finally:
        qapp.setPalette(light)


def test_a_panel_out_of_sight_is_not_drawn(browsing):
    plot = browsing.look_at(StrengthsPanel).plot
    drawn = plot.chart
    browsing.look_at(ProgressPanel)
    browsing.bench.changed.emit(Change.HISTORY)
    browsing.settle()
    assert plot.chart is drawn
    assert browsing.look_at(StrengthsPanel).plot.chart is not drawn


def test_a_long_table_words_only_the_rows_in_sight(browsing):
    table, worded = browsing.look_at(PlanPanel).table, set()
    keys = np.arange(100_000)
    columns = [numbers("Number", -keys, 8), Column("Text", lambda key: str(worded.add(key)), 9)]
    table.show_table(Table(columns, keys))
    browsing.sort_by(table, "Number")
    table.viewport().repaint()
    assert table.rows.keys[0] == 99_999
    assert 0 < len(worded) < 100


def test_the_timeline_groups_digits_in_one_way_in_any_country(user, stored_run, request):
    request.addfinalizer(partial(QLocale.setDefault, QLocale()))
    QLocale.setDefault(QLocale("de_DE"))
    timeline = user.start(stored_run).timeline
    assert timeline.total.text().startswith(f"of {timeline.episode.text()}")


def test_a_rule_of_the_run_is_let_go_when_another_text_opens(browsing):
    browsing.click_row(browsing.look_at(PlanPanel).table, 0)
    browsing.pick_entry(browsing.window.files.examples_menu, "collision-1")
    assert browsing.selection.rules == ()


def test_every_panel_fits_a_laptop_at_double_scale_and_names_its_controls(browsing):
    window = browsing.window
    window.resize(960, 540)
    browsing.click_row(browsing.look_at(PlanPanel).table, 0)
    for kind in PANELS:
        browsing.look_at(kind)
        browsing.wait_until_idle()
        assert window.size().toTuple() == (960, 540), kind.name
    kinds = QAbstractItemView, QComboBox, QLineEdit, QAbstractSlider, QTextEdit, QPlainTextEdit
    controls = [each for kind in kinds for each in window.findChildren(kind)]
    inner = QComboBox | QAbstractSpinBox
    own = [c for c in controls if not isinstance(c, QScrollBar | QHeaderView)]
    own = [c for c in own if not (isinstance(c.parent(), inner) and c.parent().accessibleName())]
    own = [c for c in own if c.window().windowType() != Qt.WindowType.Popup]
    assert [(c, c.parent()) for c in own if not c.accessibleName()] == []
    buttons = [b for b in window.findChildren(QAbstractButton) if b.isVisible()]
    assert all(each.text() or each.accessibleName() for each in buttons)


def test_the_manuals_panel_works_once_it_is_in_the_table(user, stored_run, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "window.md").read_text("utf-8")
    exec(manual.partition("```python")[2].partition("```")[0], module := {})
    monkeypatch.setattr(panels, "PANELS", [*PANELS, module["PayoffPanel"]])
    user.start(stored_run).menu("View", "Payoff")
    assert pixels_of(user.window.panel(module["PayoffPanel"]).plot.canvas, theme.series(0)) > 200
