"""The manual's tutorial, click by click, with the texts that it prints.

To take its pictures again, name their folder: SAGA_PICTURES=docs/images pytest this file.
"""

import os
import re
import runpy
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from saga.engine import evaluate, learn
from saga_gui.cli.demo import WORLD
from saga_gui.views import theme
from saga_gui.views.frame.style import use_theme
from saga_gui.views.panels.compare import ComparePanel
from saga_gui.views.panels.decision import DecisionPanel
from saga_gui.views.panels.episodes import EpisodesPanel
from saga_gui.views.panels.headline import HeadlinePanel
from saga_gui.views.panels.mistakes import MistakesPanel
from saga_gui.views.panels.output import OutputPanel
from saga_gui.views.panels.picture import PicturePanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.side_by_side import SideBySidePanel
from saga_gui.views.panels.source import SourcePanel
from tests.gui.test_browsing import pixels_of

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")
SIMULATOR, RULES = re.findall(r"```\w*\n(.*?)```", PAGE, re.DOTALL)
PICTURES = os.environ.get("SAGA_PICTURES")


def picture(user, name):
    user.wait_until_idle()
    if PICTURES:
        user.window.statusBar().clearMessage()
        assert user.window.grab().save(str(Path(PICTURES, f"{name}.png")))


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.editor.setFocus()
    user.shortcut("Ctrl+A")
    user.shortcut("Ctrl+V")


def create(user, folder):
    def fill(dialog):
        user.fill(dialog.name, "battery")
        user.fill(dialog.folder, str(folder))
        user.click(dialog.create_button)

    user.launch()
    picture(user, "start")
    user.will_fill(fill)
    user.click(user.window.start_page.own)
    source = user.window.panel(SourcePanel)
    paste(user, SIMULATOR)
    user.click(source.check)
    user.wait_until_idle()
    assert "No errors, in " in user.window.panel(OutputPanel).page.toPlainText()

    user.open_tab("battery.rules")
    paste(user, f"world battery.py\nselect first\n{RULES}")
    picture(user, "write")
    assert not user.bench.inspected.problems()  # its stated default is no fault
    return user.bench.scores.of_editor().mean


def mend(user):
    def fill(form):
        for name in "price", "charge":
            user.tick(form.tests[name][0])
        user.fill(form.label, "prepare")
        user.choose(form.place, "above stock_up")
        user.click(form.add)

    user.click(user.window.panel(SourcePanel).debug)
    user.wait_until_idle()
    episodes, timeline = user.window.panel(EpisodesPanel), user.window.panel(ReplayPanel)
    worst = timeline.replay.episode
    assert worst.payoff == episodes.found.payoffs.min()
    assert user.cells(episodes.table, "dark_hours")[:3] == ["3"] * 3

    mistakes = user.look_at(MistakesPanel)
    user.wait_until_idle()
    user.click(mistakes.force)
    user.wait_until_idle()
    assert timeline.replay.episode.payoff == worst.payoff + mistakes.found[0].gain
    user.click(timeline.undo)
    user.wait_until_idle()

    storm = next(n for n, move in enumerate(worst.moves) if move.sensors["storm"])
    user.click(timeline.lanes, QPointF(timeline.lanes.x_of(storm), 60).toPoint())
    picture(user, "debug")
    why = user.look_at(DecisionPanel)
    user.choose(why.chooser.name, "buy")
    user.click(why.force)
    user.wait_until_idle()
    assert timeline.replay.episode.payoff > worst.payoff
    user.will_fill(fill)
    user.click(why.write)
    user.wait_until_idle()
    assert re.search(r"^prepare: IF storm THEN buy\nstock_up", user.bench.document.text, re.M)
    assert (timeline.isVisible(), timeline.replay.episode.case) == (True, worst.case)
    user.shortcut("Ctrl+S")


def evolve(user):
    user.choose(user.bar.unit, "moves")
    user.fill(user.bar.length, "300,000" if PICTURES or not user.run else "20,000")
    user.press("Run")
    user.wait_until_idle()
    assert not user.complaint
    return user.run


def test_a_whole_job_on_a_new_simulator(user, tmp_path):
    if PICTURES:
        QApplication.setStyle("Fusion")
        use_theme("Light")
    folder = tmp_path / "battery"
    first_score = create(user, folder)
    mend(user)
    seed_score = evaluate(folder / "battery.rules", trust=True).mean_payoff
    assert seed_score > first_score + 20

    first, headline = evolve(user), user.window.panel(HeadlinePanel)
    picture(user, "evolve")
    best_score = user.bench.scores.of_subject().mean
    *_, seed, best = user.window.panel(ProgressPanel).plot.chart.curves
    assert (best.x[0], best.y[0], best.y[-1]) == (0, seed.y[0], best_score)
    assert seed.y[0] == pytest.approx(user.bench.scores.of_editor().mean)
    assert float(headline.figure.text()) == pytest.approx(best.y[-1], abs=0.5)
    assert re.match(r"From the seed, it .* That gains \d", headline.story.text())

    assert "Found at episode" in user.window.panel(PlanPanel).summary.text()

    user.click_in_tree("battery.py")
    user.retype("self.cash + self.price", "self.cash + self.price - 6")
    user.shortcut("Ctrl+S")
    user.go("Evolve")
    user.wait(headline.renew.isVisible)
    assert "older world" in user.window.top_bar.score.text()
    assert pixels_of(headline.figure, theme.ink("warning")) > 20
    user.click(headline.renew)
    user.wait_until_idle()
    today = evaluate(
        first.path, episodes=user.bench.scores.renewal(first).best.episodes, trust=True
    )
    assert user.bench.scores.of_subject().mean == pytest.approx(today.mean_payoff)
    assert today.mean_payoff < best_score - 20

    second, compare = evolve(user), user.look_at(ComparePanel)
    for picker, run in zip(compare.pickers, (first, second), strict=False):
        user.choose(picker, run.path.stem)
    picture(user, "compare")
    assert compare.verdict.plain.startswith("Against battery-run1, on the same ")
    user.click_row(compare.cases, 0)
    user.wait_until_idle()
    both = user.window.panel(SideBySidePanel)
    one, other = (each.episode.moves for each in both.pair.replays)
    assert [m.actions for m in one[: both.number]] == [m.actions for m in other[: both.number]]
    assert one[both.number].actions != other[both.number].actions

    user.click_in_tree("battery-run2")
    user.export(folder / "policy.py", "Python")
    policy = runpy.run_path(str(folder / "policy.py"))["Policy"]()
    assert [policy.act(move.sensors) for move in other] == [move.actions for move in other]

    length = user.bar.length.text()
    user.launch()
    assert [file.name for file in user.bench.documents.open] == ["battery.rules", "battery.py"]
    assert not user.bench.notices.open
    user.wait_until_idle()
    first_row = user.window.tree.items[first.path].row
    assert (first_row.standing.mean, first_row.standing.is_old) == (best_score, True)
    assert (user.run.path, user.bench.workspace) == (second.path, "Evolve")
    assert (user.bar.length.text(), user.bench.inspected.is_editor) == (length, False)


def test_the_demos_run_opens_on_its_plan_and_a_replay_that_wins(user, tmp_path):
    (tmp_path / "demo").mkdir()
    run = learn(WORLD, out=tmp_path / "demo" / "demo.saga")
    user.start(run.path, asking=True).wait_until_idle()
    assert user.window.panel(HeadlinePanel).figure.text() == "100"
    assert len(user.cells(user.window.panel(PlanPanel).table, "Rule")) == len(run.best_plan().rules)
    user.go("Debug")
    user.wait_until_idle()
    timeline = user.window.panel(ReplayPanel)
    assert timeline.outcome.plain.startswith("Won")
    assert user.window.panel(PicturePanel).isVisible()
    user.click(timeline.lanes, QPointF(timeline.lanes.x_of(16), 60).toPoint())
    picture(user, "window")
