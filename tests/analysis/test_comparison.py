"""Plans on the same cases, against a tally made by hand from each case's replay."""

import json

import numpy as np
import pytest

from saga.engine import UsageError, compare, evaluate, read_plan, replay
from saga.engine.analysis.episodes import play_cases
from saga.engine.analysis.mistakes import costly_moves
from saga.engine.analysis.sensitivity import score_by_param
from saga_gui.cli import main
from support.ferries import ferry, plan_for

WORLD, CASES = ferry(storms=0.0), 40
ALWAYS = plan_for(WORLD, "IF THEN sail")
CHOOSY = plan_for(WORLD, "param least = 2 [0, 10]\nIF waiting >= least THEN sail")


@pytest.fixture(scope="module")
def waiting():
    episodes = (replay(ALWAYS, WORLD, case) for case in range(CASES))
    return np.array([[move.sensors["waiting"] for move in each.moves] for each in episodes])


def test_episodes_are_those_of_the_score_with_their_figures_and_worst_first(waiting):
    played, payoffs = play_cases(CHOOSY, WORLD, CASES), np.maximum(waiting - 2, 0).sum(axis=1)
    assert played.payoffs.tolist() == payoffs.tolist()
    assert played.figures["crossings"].tolist() == (waiting >= 2).sum(axis=1).tolist()
    assert payoffs[played.worst_first].tolist() == sorted(payoffs)
    score = evaluate(CHOOSY, WORLD, episodes=CASES)
    assert played.score.payoff_interval == pytest.approx(score.payoff_interval)


def test_a_difference_is_paired_and_names_the_widest_cases_and_where_they_part(waiting):
    result = compare([ALWAYS, CHOOSY, ALWAYS], WORLD, episodes=CASES)
    (found, none), gains = result.differences, np.maximum(2 - waiting, 0).sum(axis=1)
    half = 2.0227 * gains.std(ddof=1) / CASES**0.5  # Student's t for 39 degrees of freedom
    assert found.payoff.interval == pytest.approx((gains.mean() - half, gains.mean() + half), 1e-3)
    assert found.figures["crossings"].mean == pytest.approx(-(waiting < 2).sum() / CASES)
    assert [gap.other - gap.first for gap in found.cases] == sorted(gains)[::-1][:10]
    assert all(gap.parts_at == np.argmax(waiting[gap.case] < 2) for gap in found.cases)
    assert (found.better, found.worse, none.cases) == ((gains > 0).sum(), 0, ())
    assert "plan 2 is better by" in str(result)


def test_one_plan_is_no_comparison():
    with pytest.raises(UsageError, match="two or more"):
        compare([ALWAYS], WORLD)


def test_the_costly_moves_are_the_crossings_that_lost_money(waiting):
    case = int(np.argmax((waiting < 2).sum(axis=1)))
    found, losses = costly_moves(ALWAYS, WORLD, case), 2 - waiting[case]
    assert {each.move: each.gain for each in found} == {n: v for n, v in enumerate(losses) if v > 0}
    assert found[0].gain == losses.max()
    forced = replay(ALWAYS, WORLD, case, forced={found[0].move: found[0].better})
    assert forced.payoff == -losses.sum() + found[0].gain


def test_an_impossible_action_is_never_offered():
    plan, world = read_plan("world collision-1\nIF THEN (forward, TRUE)")
    for each in costly_moves(plan, world):
        forced = replay(plan, world, forced={each.move: each.better})
        assert forced.payoff == pytest.approx(replay(plan, world).payoff + each.gain)


def test_the_score_against_a_param(waiting):
    scores = score_by_param(CHOOSY, WORLD, "least", episodes=CASES)
    right = [((waiting - 2) * (waiting >= least)).sum() / CASES for least in range(11)]
    assert [each.score.mean_payoff for each in scores] == pytest.approx(right)
    assert [each.gain.mean for each in scores] == pytest.approx(np.array(right) - right[2])
    with pytest.raises(UsageError, match='Did you mean "least"'):
        score_by_param(CHOOSY, WORLD, "leest")


def test_the_command_gives_the_figures_of_the_api(tmp_path, capfd):
    paths = [tmp_path / "away.rules", tmp_path / "aside.rules"]
    for path, turn in zip(paths, (180, 60), strict=True):
        path.write_text(f"world hide-and-seek\nIF THEN (head_from_searcher, {turn})")
    assert main(["compare", *map(str, paths), "--episodes", "50", "--json"]) == 0
    first, second = json.loads(capfd.readouterr().out)["plans"]
    means = [evaluate(path, episodes=50).mean_payoff for path in paths]
    assert [first["mean_payoff"], second["mean_payoff"]] == means
    assert second["difference"] == pytest.approx(means[1] - means[0])
    assert second["interval"][0] < second["difference"] < second["interval"][1]
    assert ("difference" in first, len(second["cases"])) == (False, 10)


def test_explain_asks_for_the_worst_cases_the_mistakes_and_a_param(tmp_path, capfd):
    path = tmp_path / "plan.rules"
    path.write_text("world hide-and-seek\nparam a = 90 [0, 180]\nIF THEN head_from_searcher = a")
    plan, world = read_plan(path.read_text())

    def first_row(*words):
        assert main(["explain", str(path), *words]) == 0
        return capfd.readouterr().out.splitlines()[1].split()

    case, payoff, _ = first_row("worst", "--episodes", "30")
    assert float(payoff) == min(replay(plan, world, n).payoff for n in range(30))
    assert float(payoff) == replay(plan, world, int(case)).payoff
    case = next(n for n in range(30) if costly_moves(plan, world, n))
    assert float(first_row("mistakes", "--case", str(case))[1]) > 0
    at_zero = evaluate(plan.with_params({"a": 0}), episodes=1).mean_payoff
    assert first_row("param", "a", "--episodes", "1")[:2] == ["0", f"{at_zero:g}"]
