"""The manual's tutorial, click by click.

To take its pictures again, name their folder: SAGA_PICTURES=docs/images pytest this file.
"""

import os
from pathlib import Path

from PySide6.QtCore import QPointF

from saga.engine import evaluate, learn, load_plan
from saga_gui.cli.demo import WORLD
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.simplified import SimplifiedPanel
from saga_gui.views.panels.source import SourcePanel
from saga_gui.views.panels.strengths import StrengthsPanel
from saga_gui.views.panels.worth import WorthPanel


def picture(user, name):
    user.wait_until_idle()
    if folder := os.environ.get("SAGA_PICTURES"):
        assert user.window.grab().save(str(Path(folder, f"{name}.png")))


def test_the_demos_run_opens_on_its_plan_and_a_replay_that_wins(user, tmp_path):
    user.start(learn(WORLD, out=tmp_path / "demo.saga").path, asking=True).wait_until_idle()
    plan, replay = user.window.panel(PlanPanel), user.window.panel(ReplayPanel)
    assert replay.outcome.text().startswith("Won")
    user.click_row(replay.moves, len(replay.film.episode.moves) * 2 // 3)
    user.click_row(replay.decision.rules, 0)
    assert len(plan.table.marked) == 1
    picture(user, "window")


def test_a_broken_seed_is_debugged_mended_evolved_and_exported(user, tmp_path):
    user.start(asking=True).pick_entry(user.window.files.examples_menu, "collision-3-broken")
    user.wait_until_idle()
    replay, score = user.window.panel(ReplayPanel), user.window.panel(SourcePanel).score
    decision, about = replay.decision, user.window.panel(RulePanel).page
    assert replay.outcome.text() == "Lost, payoff 0.8, after 10 moves."

    user.click(replay.picture, replay.picture.to_screen().map(QPointF(12, 5)).toPoint())
    user.click_named(decision.rules, "Rule", "head_north")
    reason = "On move 8 head_north did not match: (dist_to_mine, 1, 2) fails, as dist_to_mine is 3."
    assert reason in about.toPlainText()
    picture(user, "why-not")

    user.choose(replay.filter, "All moves")
    user.choose(decision.chooser.name, "turn_left")
    user.click(decision.force)
    picture(user, "forced")
    # It now goes between the patches, and on to the mud at 12,10: (13 / 2 + 7) / 10.
    assert replay.outcome.text().startswith("Lost, payoff 1.35, after 13 moves. Unforced: lost")

    user.retype("90) (dist_to_mine, 1, 2", "90) (dist_to_mine, 1, 3")
    user.wait_until_idle()
    assert "mean payoff 1.35" in score.text()
    assert not user.bench.replayer.forced

    user.press("Run")
    user.wait_until_idle()
    plan = user.window.panel(PlanPanel)
    assert user.run.setup.learner == "saga-plus"
    assert user.window.activity.text().startswith("Stopped by itself")
    assert "wins 100" in plan.summary.text()
    assert user.window.panel(ProgressPanel).payoff.isVisible()
    user.look_at(ReplayPanel)
    user.wait_until_idle()
    assert replay.outcome.text().startswith("Won, payoff 100")
    assert not user.window.commands.actions["Continue"].isEnabled()
    assert plan.again.isVisible()
    assert not plan.table.horizontalScrollBar().isVisible()

    learned = next(n for n, name in enumerate(user.cells(plan.table, "Rule")) if name[0] == "#")
    user.click_row(plan.table, learned)
    user.choose(replay.filter, "By the selected rule")
    user.click_row(replay.moves, 0)
    user.choose(replay.filter, "All moves")
    assert " fired." in about.toPlainText()
    assert "Family tree" in about.toPlainText()
    assert decision.rules.rows.table.titles == ["Rule", "No.", "On this move"]  # no bids
    picture(user, "learned")
    curve = user.look_at(StrengthsPanel).plot.chart.curves[-1]
    assert (curve.x[-1], curve.y[-1] > 0) == (user.run.status.episodes, True)

    user.click_link(about, "What is it worth?")
    picture(user, "worth")
    assert user.cells(user.window.panel(WorthPanel).table, "Verdict")[learned] == "helps"

    user.will_name(tmp_path / "mine")
    user.click(plan.export)
    user.wait_until_idle()
    assert evaluate(tmp_path / "mine.rules").win_rate == 1
    assert "drive" in [rule.label for rule in load_plan(tmp_path / "mine.rules")[0].rules]


def test_a_simpler_plan_enters_the_editor_as_one_undoable_edit(user, tmp_path):
    text = (
        "world collision-1\nselect first\n"
        "idle: IF (mud_front, TRUE) THEN (backward, TRUE)\n"
        "go: IF (mud_left, FALSE) THEN (forward, TRUE)\n"
    )
    (path := tmp_path / "mine.rules").write_text(text)
    user.start(path).click(user.window.panel(SourcePanel).simplify)
    user.wait_until_idle()
    panel = user.window.panel(SimplifiedPanel)
    assert panel.page.toPlainText().startswith("Before: 2 rules")
    user.click(panel.take)
    user.wait_until_idle()
    simpler = user.bench.document.checked.plan
    assert sum(len(rule.conditions) for rule in simpler.rules) < 2
    assert evaluate(simpler).mean_payoff >= evaluate(path).mean_payoff
    user.menu("Edit", "Undo")
    assert user.editor.text() == text
