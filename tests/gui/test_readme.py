"""The README's run, opened in the window. SAGA_PICTURES=docs/images retakes its picture."""

import re
from contextlib import chdir
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from saga.engine import Run, evaluate
from saga_gui.cli import main
from saga_gui.views.frame.style import use_theme
from saga_gui.views.panels.headline import HeadlinePanel
from saga_gui.views.panels.progress import ProgressPanel
from tests.gui.test_tutorial import PICTURES, picture

README = Path(__file__).parents[2] / "README.md"


def test_the_readmes_tactic_comes_back_better_and_opens_on_what_it_gained(user, tmp_path):
    if PICTURES:
        QApplication.setStyle("Fusion")
        use_theme("Light")
    blocks = re.findall(r"^```\w*\n(.*?)^```", README.read_text(encoding="utf-8"), re.M | re.S)
    world, rules = tmp_path / "kiln" / "kiln.py", tmp_path / "kiln" / "kiln.rules"
    world.parent.mkdir()
    for path, mark in ((world, "class Kiln"), (rules, "safety:")):
        path.write_text(next(block for block in blocks if mark in block), encoding="utf-8")
    with chdir(world.parent):
        assert main(["run", "kiln.py", "--from", "kiln.rules", "--moves", "100000"]) == 0
    run = Run(world.with_name("kiln-run1.saga"))
    (seed,), best = run.seeds, run.best_plan()
    assert best.rules[0] == seed.rules[0]  # the safety rule
    assert evaluate(seed, str(world), episodes=200).mean_payoff == pytest.approx(-133, abs=9)
    assert evaluate(best, str(world), episodes=200).mean_payoff > 150

    user.start(run.path, asking=True).wait_until_idle()
    user.decide("consent", "Trust it")
    user.go("Evolve")
    picture(user, "kiln")
    assert "That gains" in user.window.panel(HeadlinePanel).story.text()

    # Its curve is of fresh cases, though nobody watched it learn, and the headline agrees with it.
    user.wait_until_idle()
    measured, last = user.bench.scores.curve(run), int(run.champions["episode"][-1])
    again = evaluate(run.path, episodes=measured[last].episodes, trust=True)
    assert measured[last].mean_payoff == pytest.approx(again.mean_payoff)
    *_, curve = user.window.panel(ProgressPanel).plot.chart.curves
    before = max(at for at in measured if at < last)
    step = measured[last].mean_payoff - measured[before].mean_payoff
    assert before == min(measured) or curve.y[-1] - curve.y[-3] == pytest.approx(step)
