"""`run`, `resume`, `eval`, `demo` and the way to the window."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from processes import differences

from saga.engine import Run, learn
from saga.resources import examples
from saga_gui.cli import demo, window


def test_run_passes_every_flag_on_and_prints_one_json_object(saga):
    flags = "--learner saga --seed 7 --episodes 3e2 -p plans=3 -p repair=off -w critic=win"
    code, out, _ = saga(f"run clp1 {flags} --from winner.rules --from kept.saga --json")
    result = json.loads(out)
    same = learn(
        "clp1",
        learner="saga",
        seed=7,
        episodes=300,
        parameters={"plans": 3, "repair": False},
        options={"critic": "win"},
        seeds=["winner.rules", "kept.saga"],
    )
    assert (code, result["run"], same.path.name) == (0, "clp1-run1.saga", "clp1-run2.saga")
    assert differences(Run(result["run"]), same) == []
    assert same.setup.options == {"critic": "win", "sense_range": True}
    assert (result["episodes"], result["trial_episodes"], result["finished"]) == (300, 40, True)
    assert (result["moves"], result["wins"]) == (same.status.moves, same.status.wins)
    assert result["rules"] == len(same.best_plan().rules)
    assert result["trial"] == {"found_at": 20, "episodes": 20, "win_rate": 1, "mean_payoff": 100}
    assert result["learn_seconds"] > 0
    assert {"REPAIR", "NO_MATCH", "ELITE_PLAN"} <= set(result["events"])


def test_resume_goes_to_a_new_total_and_inspect_says_where_history_is_thinned(saga):
    code, out, _ = saga("run clp1 --learner saga --out first.saga")
    assert (code, Run("first.saga").status.episodes) == (0, 10_000)
    assert "saga export first.saga" in out
    assert saga("inspect first.saga progress --plan best").err == ""
    assert "is at its end" in saga("resume first.saga").err
    assert json.loads(saga("resume first.saga --episodes 11000 --json").out)["episodes"] == 11_000
    assert "thinned after episode 10,000 of 11,000" in saga("inspect first.saga groups").err


def test_a_seed_that_is_the_best_without_a_trial_has_no_mean_payoff(saga):
    saga("run clp1 --from winner.rules --episodes 300 --out seeded.saga")
    assert saga("inspect seeded.saga progress --plan best").out.splitlines()[1] == "0,best,0,0,,,"


def test_eval_scores_the_route_of_collision_1_and_its_failure_in_mud(saga):
    Path("route.rules").write_text(examples()["collision-1"], "utf-8")
    assert json.loads(saga("eval route.rules --episodes 3 --json").out) == {
        "episodes": 3,
        "win_rate": 1,
        "mean_payoff": 100,
        "moves": 3 * 19,
        "uncovered_moves": 0,
        "win_interval": [1, 1],  # the world has one episode, so there is no doubt
        "payoff_interval": [100, 100],
        "alike": True,
        "figures": {},
    }
    assert json.loads(saga("eval route.rules --world collision-2 --json").out)["win_rate"] == 0
    assert "1,000: 100% (95% interval 99.62% to 100%)" in saga("eval winner.rules").out


def test_a_world_of_one_case_is_played_once_and_said_to_be(saga):
    Path("route.rules").write_text(examples()["collision-1"], "utf-8")
    endless = json.loads(saga("eval route.rules --episodes 1e15 --json").out)
    assert (endless["episodes"], endless["moves"]) == (10**15, 19 * 10**15)
    assert "1,000 of frozen play, all alike" in saga("eval route.rules").out
    counted = json.loads(saga("groups route.rules --episodes 7 --json").out)["activations"]
    assert sum(each["times"] for each in counted) == 7 * 19
    assert "fresh" not in saga("run collision-1").out


def test_eval_of_a_run_is_eval_of_its_export(saga):
    saga("export kept.saga -o best.rules")
    assert saga("eval kept.saga --seed 3").out == saga("eval best.rules --seed 3").out != ""


@pytest.fixture
def opened(monkeypatch):
    """Stand in for a display and the window, and list what it is opened on."""
    paths = []
    app = SimpleNamespace(open_window=lambda path: paths.append(path) or 0)
    monkeypatch.setitem(sys.modules, "saga_gui.app", app)
    for module in demo, window:
        monkeypatch.setattr(module, "why_no_window", lambda: None)
    return paths


def test_without_a_display_the_demo_wins_and_says_where_its_run_is(saga, folder, monkeypatch):
    for module in demo, window:
        monkeypatch.setattr(module, "why_no_window", lambda: "There is no display.")
    code, out, err = saga("demo --out demo.saga")
    assert code == 0
    assert out.startswith(saga("export demo.saga").out)
    assert " 1: 100%\n" in out
    assert str(folder.resolve() / "demo.saga") in out
    assert "There is no display." in err
    assert saga("winner.rules") == (1, "", "There is no display.\n")


def test_the_window_opens_on_the_demo_on_a_file_or_on_nothing(saga, folder, opened, monkeypatch):
    for line in "demo --out demo.saga", "demo --no-window", "kept.saga", "bad.rules", "":
        assert saga(line).code == 0
    assert opened == [folder.resolve() / "demo.saga", Path("kept.saga"), Path("bad.rules"), None]


def test_simplify_prints_the_plan_and_says_what_went(saga, folder):
    text = (folder / "winner.rules").read_text(encoding="utf-8")
    (folder / "wordy.rules").write_text(
        f"{text}idle: IF (dist_to_target, 16, 16) THEN (wait, TRUE)\n"
    )
    code, out, err = saga("simplify wordy.rules")
    assert code == 0
    assert "idle" not in out
    assert "- idle: IF (dist_to_target, 16, 16) THEN (wait, TRUE)" in err.replace('"', "")
    assert err.count("wins 100%") == 2
    result = json.loads(saga("simplify wordy.rules -o short.rules --json").out)
    assert result["plan"] == out == (folder / "short.rules").read_text(encoding="utf-8")
    assert result["after"]["rules"] < result["before"]["rules"]
    assert saga("simplify wordy.rules -o wordy.rules").code == 2
