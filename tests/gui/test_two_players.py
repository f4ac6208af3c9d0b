"""A world of two players, in the window."""

import pytest

from saga.engine import learn
from saga_gui.views.panels.eras import ErasPanel
from saga_gui.views.panels.moves import MovesPanel
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.simplified import SimplifiedPanel
from support.duels import AMBUSH, RUSH, duel_plan
from tests.gui.test_browsing import pixels_of


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    seeds = [duel_plan(RUSH), duel_plan(AMBUSH, "b")]
    frozen = {"no_match": False, "threshold": 10**6}  # so that every era has these two plans
    out = tmp_path_factory.mktemp("duel") / "duel.saga"
    return learn(
        "tanks-duel", learner="saga", seeds=seeds, parameters=frozen, episodes=900, out=out
    ).path


def written(folder, name, text):
    (folder / name).write_text(f"world tanks-duel\n{text}")
    return folder / name


def test_both_sides_learn_each_from_its_own_seed_and_parameters(user):
    user.start()
    assert not user.window.players_bar.isVisible()
    user.start(written(user.folder, "rush.rules", RUSH))
    players = user.window.players_bar
    user.choose(user.bar.learner, "saga")
    user.fill(user.bar.length, "600")
    user.will_name(written(user.folder, "ambush.rules", AMBUSH))
    players.seed.setCurrentText("a file…")
    players.seed.activated.emit(players.seed.currentIndex())
    assert (players.opponent.currentText(), players.seed.currentText()) == (
        "a second learner",
        "ambush.rules",
    )
    parameters = user.look_at(ParametersPanel)
    user.choose(parameters.tuned, "For side B alone")
    user.fill(parameters.form.fields["plans"].input, "3")
    user.press("Run")
    user.wait(lambda: user.run and user.run.status.finished)
    user.wait_until_idle()
    assert (user.run.plans, len(user.run.seed_rules)) == (10, 3)
    user.choose(user.look_at(ProgressPanel).measure, "Wins")
    curves = user.window.panel(ProgressPanel).plot.chart.curves
    assert [curve.name for curve in curves] == ["side A", "side B"]
    assert curves[0].y.sum() < curves[1].y.sum()

    user.choose(user.timeline.side, "Side B")
    assert (user.run.plans, len(user.run.seed_rules)) == (3, 2)
    plan = user.look_at(PlanPanel)
    assert (plan.title(), "drive" in user.cells(plan.table, "Rule")) == ("B's best plan", False)
    user.click(plan.send)
    user.wait_until_idle()
    assert "The editor's plan is side B" in players.caption.text()


def test_a_cell_of_the_matrix_replays_both_plans_from_either_side(user, duel):
    user.start(duel)
    matrix = user.look_at(ErasPanel).matrix
    user.wait(matrix.isVisible)
    last = matrix.item(matrix.rowCount() - 1, 0)
    assert (matrix.rowCount(), last.text()) == (3, "0:100")
    assert pixels_of(matrix, last.background().color()) > 1000
    user.click(matrix.viewport(), matrix.visualItemRect(last).center())
    user.wait_until_idle()
    replay, table = user.window.panel(ReplayPanel), user.look_at(MovesPanel).table
    moves = [user.cells(table, title) for title in ("Side", "Rule", "Action")]
    assert [column[1] for column in moves] == ["B", "raise", "inc_elev"]
    assert replay.outcome.plain.startswith("Side A: lost, payoff 0")
    user.shortcut("Ctrl+B")
    user.wait_until_idle()
    assert replay.outcome.plain.startswith("Side B: won, payoff 200")
    assert [user.cells(table, title) for title in ("Side", "Rule", "Action")] == moves


def test_the_editors_plan_plays_and_learns_against_a_chosen_plan(user, duel):
    user.start(written(user.folder, "rush.rules", RUSH), asking=True)
    user.wait_until_idle()
    assert user.bench.inspected.fresh_score().score.win_rate == 1
    user.will_name(duel)
    opponent = user.window.players_bar.opponent
    opponent.setCurrentText("a file…")
    opponent.activated.emit(opponent.currentIndex())
    user.wait_until_idle()
    assert user.bench.inspected.fresh_score().score.win_rate == 0
    user.choose(user.bar.learner, "saga")
    user.fill(user.bar.length, "50")
    user.press("Run")
    user.wait(lambda: user.run and user.run.status.finished)
    assert (user.run.sides, "shoot" in user.run.setup.opponent) == (("a",), True)
    assert not user.timeline.side.isVisible()


def test_simplifying_a_champion_keeps_what_other_opponents_could_call_on(user, duel):
    user.start(duel)
    user.click(user.look_at(PlanPanel).simplify)
    user.wait_until_idle()
    panel = user.window.panel(SimplifiedPanel)
    assert "against any opponent" in panel.page.toPlainText()
    assert [rule.label for rule in panel.result.plan.rules] == ["raise", "drive", "shoot"]
