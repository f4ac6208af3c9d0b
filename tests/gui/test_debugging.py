"""Replays, what-ifs, maps, worth, breakpoints and edits to a run."""

import csv
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from saga.engine import evaluate, read_plan, replay
from saga.engine.analysis.reliving import relive
from saga.engine.history.events import Operator
from saga.resources import examples
from saga_gui.models.work.runner import Activity
from saga_gui.views.panels.compare import ComparePanel
from saga_gui.views.panels.decision import DecisionPanel
from saga_gui.views.panels.events import EventsPanel
from saga_gui.views.panels.moves import MovesPanel
from saga_gui.views.panels.operators import OperatorsPanel
from saga_gui.views.panels.picture import PicturePanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.policy import PolicyPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.seeds import SeedsPanel
from saga_gui.views.panels.worth import WorthPanel


def shown(user, kind):
    panel = user.look_at(kind)
    user.wait_until_idle()
    return panel


def test_the_editors_rules_play_without_a_run_and_answer_what_ifs(user):
    user.start().bench.opener.example("collision-3-broken")
    panel, moves = shown(user, ReplayPanel), user.window.panel(MovesPanel)
    decision, picture = user.window.panel(DecisionPanel), user.window.panel(PicturePanel).view
    assert panel.outcome.plain == "Lost, payoff 0.8, after 10 moves."  # (10 / 2 + 3) / 10
    assert not decision.messages.isVisible()  # no rule tests them

    for action in "turn_right", "forward":  # both at the forest's edge
        user.click(picture, picture.to_screen().map(QPointF(8, 5)).toPoint())
        assert decision.caption.text().endswith(action)
    user.click(panel.lanes, QPointF(panel.lanes.x_of(2), 40).toPoint())
    user.choose(user.look_at(MovesPanel).filter, "Doing turn_left")
    assert user.cells(moves.table, "Move") == ["9"]

    user.click(panel.step)
    user.click(panel.back)
    user.qtbot.keyClick(panel.lanes, Qt.Key.Key_Left)
    assert user.selection.move == 1
    user.click(decision.sensing)
    decision.sensors.edit(decision.sensors.rows.index(1, 1))
    user.fill(decision.sensors.indexWidget(decision.sensors.rows.index(1, 1)), "1\r")
    assert user.cells(decision.rules, "Rule")[0] == "avoid_forest"
    assert user.cells(decision.rules, "On this move")[0] == "fired."
    decision.sensors.rows.setData(decision.sensors.rows.index(1, 1), "near")
    assert user.complaint.startswith('dist_to_forest cannot be "near"')
    user.click(panel.undo)
    assert user.cells(decision.rules, "Rule")[0] == "drive"

    user.look_at(PicturePanel)
    user.click(panel.play)
    user.wait(lambda: user.selection.move == 10)
    assert picture.picture.position == (13, 6)


def test_a_message_links_to_its_rule_and_the_next_lost_case_is_found(user):
    panel = shown(user.start(), ReplayPanel)
    user.click_row(user.look_at(MovesPanel).table, 2)
    decision = user.window.panel(DecisionPanel)
    assert ">notch_2 on move 2</a>" in decision.messages.text()
    decision.messages.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByKeyboard)
    decision.messages.setFocus()
    user.qtbot.keyClick(decision.messages, Qt.Key.Key_Tab)
    user.qtbot.keyClick(decision.messages, Qt.Key.Key_Return)
    assert (user.selection.move, user.selection.line) == (1, 10)

    plan, world = read_plan(examples()["clp1-half-right"])
    user.shortcut("Ctrl+J")
    user.wait_until_idle()
    assert user.selection.case == next(n for n in range(1, 99) if not replay(plan, world, n).won)
    assert panel.outcome.plain.startswith("Lost")


def test_the_map_and_the_worth_select_rules_and_every_plot_saves(user, tmp_path):
    user.start().bench.opener.example("collision-3-broken")
    view = shown(user, PolicyPanel).view
    assert (view.map.x.sensor, view.map.y.sensor) == ("direction", "dist_to_mine")
    assert view.map.x.values == (0, 90, 180, 270)
    user.click(view, view.cell(0, view.map.x.values.index(90)).center().toPoint())
    assert user.bench.document.rule_at(user.selection.line).label == "head_north"

    for suffix in ("png", "svg", "csv"):
        user.will_name(tmp_path / f"map.{suffix}")
        user.pick_entry(user.window.files.plots_menu, "Policy map…")
    assert QImage(str(tmp_path / "map.png")).width() == 2 * view.width()
    assert "dist_to_mine" in "".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    rows = list(csv.reader((tmp_path / "map.csv").read_text().splitlines()))
    assert sum(int(row[-1]) for row in rows[1:]) == 10

    user.look_at(MovesPanel)
    user.click_link(user.look_at(RulePanel).page, "What is it worth?")
    user.wait_until_idle()
    table = user.window.panel(WorthPanel).table
    text = examples()["collision-3-broken"]
    on, off = (
        evaluate(read_plan(each)[0]).mean_payoff
        for each in (text, text.replace("THEN turn_right", "THEN turn_right [off]"))
    )
    assert float(user.cells(table, "Payoff that it adds")[0]) == pytest.approx(on - off)
    assert user.cells(table, "Verdict")[2] == "never fires"
    assert table.marked == [1]


def test_a_chart_saves_all_its_points_and_its_curves(user, stored_run, tmp_path):
    plot = user.start(stored_run).look_at(ProgressPanel).plot
    user.tick(user.window.panel(ProgressPanel).trials)
    user.wait_until_idle()
    for suffix in ("svg", "csv"):
        user.will_name(tmp_path / f"payoff.{suffix}")
        user.pick_entry(user.window.files.plots_menu, "Mean payoff…")
    rows = list(csv.reader((tmp_path / "payoff.csv").read_text().splitlines()))
    assert len(rows) == 1 + sum(
        len(curve.x) * (3 if curve.band else 1) for curve in plot.chart.curves
    )
    assert (tmp_path / "payoff.svg").read_text().count("<polyline") > 100


def test_an_event_leads_to_its_episode_and_to_the_rules_accounts(user, stored_run):
    events = user.start(stored_run).look_at(EventsPanel)
    user.choose(events.operator, "EXTEND_BOUNDS")
    user.click_row(events.table, 0)
    event = user.run.events[user.selection.event]
    user.click_link(events.detail, "Replay that episode")
    user.wait_until_idle()
    episode = relive(user.run, int(event.episode))
    assert f"payoff {episode.payoff:.4g}" in user.window.panel(ReplayPanel).outcome.plain
    page = user.look_at(RulePanel).page.toPlainText()
    assert f"On move {event.move} {user.run.name(event.identity)} fired" in page
    assert all(cause in page for cause in ("bid tax", "life tax"))

    user.shortcut("Ctrl+J")
    user.wait_until_idle()
    assert user.selection.episode > event.episode
    assert not relive(user.run, user.selection.episode).won


def test_seeds_operators_and_differences_are_a_menu_entry_away(user, stored_run):
    seeds = user.start(stored_run).look_at(SeedsPanel).table
    assert user.cells(seeds, "Seed rule") == [rule.label for rule in user.run.seed_rules]
    user.click_row(seeds, 3)
    assert user.selection.rules == (3,)

    table = user.look_at(OperatorsPanel).table
    ran = dict(zip(user.cells(table, "Operator"), user.cells(table, "Ran"), strict=True))
    assert ran["REPAIR"] == f"{user.run.status.events['REPAIR']:,}"

    compare = user.look_at(ComparePanel)
    user.wait_until_idle()
    user.choose(compare.pickers[1], "seed.rules")
    user.wait_until_idle()
    assert compare.page.toPlainText() == "The two plans are the same."
    user.retype("11, 13", "13, 13")
    user.wait_until_idle()
    text = shown(user, ComparePanel).page.toPlainText()
    assert "(dist_to_target, 11, 13) (dist_to_target, 13, 13)" in text


def test_a_breakpoint_pauses_on_its_episode_and_an_edit_goes_on_from_there(user):
    user.start()
    user.choose(user.bar.learner, "saga")
    user.fill(user.bar.length, "5000")
    user.pick_entry(user.window.run_menu.breaks.menu, "REPAIR happens")
    user.press("Run")
    user.wait(lambda: user.bench.runner.activity is Activity.PAUSED and user.selection.event)
    repairs = user.run.events[user.run.events["operator"] == Operator.REPAIR]
    paused = user.run.status.episodes
    assert set(repairs["episode"]) == {paused}
    assert user.run.events[user.selection.event].operator == Operator.REPAIR
    assert user.window.panel(ReplayPanel).isVisible()

    user.menu("Run", "Clear breakpoints")
    user.click(user.look_at(PlanPanel).send)
    user.editor.go_to(user.bench.document.checked.plan.rules[0].line, 1)
    user.shortcut("Ctrl+Shift+L")
    user.shortcut("Shift+F7")
    user.wait_until_idle()
    [edit] = user.run.edits
    assert (edit.episode, user.run.status.episodes, user.complaint) == (paused, 5000, "")
    assert edit.text.count("[locked") == 1


def test_a_breakpoint_on_a_rule_is_found_in_a_finished_run(user, stored_run):
    user.start(stored_run).bench.browser.select(rules=(3,), episode=40)
    user.shortcut("F9")
    user.shortcut("Shift+F9")
    user.wait_until_idle()
    assert user.selection.episode > 40
    assert "strike fired" in user.look_at(RulePanel).page.toPlainText()


def test_two_files_of_one_name_are_compared_with_each_other(user):
    compare = user.start().look_at(ComparePanel)
    for side, action in zip(compare.pickers, ("wait", "fire"), strict=False):
        (folder := user.folder / action).mkdir()
        (folder / "plan.rules").write_text(f"world clp1\nonly: IF THEN ({action}, TRUE)\n")
        user.will_name(folder / "plan.rules")
        side.textActivated.emit("A file…")
        user.wait_until_idle()
    assert "(wait, TRUE) (fire, TRUE)" in compare.page.toPlainText()
