import csv
import json
from pathlib import Path

import pytest

from support.duels import AMBUSH, RUSH


@pytest.fixture
def duel(saga):
    Path("rush.rules").write_text(f"world tanks-duel\n{RUSH}")
    Path("ambush.rules").write_text(f"world tanks-duel\n{AMBUSH}")
    seeds = "--from rush.rules --from-b ambush.rules -p no_match=false -p threshold=1e6"
    done = saga(
        f"run tanks-duel --learner saga {seeds} -p b.plans=2 --episodes 500 --out d.saga --json"
    )
    return json.loads(done.out)


def test_each_side_is_reported_exported_and_inspected(saga, duel):
    assert (duel["trial"]["win_rate"], duel["b"]["trial"]["win_rate"]) == (0, 1)
    for side, wins, plans in (("a", duel["wins"], 10), ("b", duel["b"]["wins"], 2)):
        rows = list(csv.DictReader(saga(f"inspect d.saga progress --side {side}").out.splitlines()))
        assert sum(int(row["wins"]) for row in rows) == wins
        assert len({row["plan"] for row in rows}) == plans
    assert "drive:" in saga("export d.saga").out
    assert saga("export d.saga --side b -o b.rules").code == 0
    assert Path("b.rules").read_text().startswith("world tanks-duel side=b\n")
    assert "Only side A learns" in saga("export kept.saga --side b").err


@pytest.mark.parametrize(
    ("line", "rate"),
    [
        ("d.saga", 0),
        ("d.saga --side b", 1),
        ("d.saga --opponent built-in", 1),
        ("rush.rules --opponent d.saga", 0),
        ("rush.rules --side b --opponent rush.rules", 0),
        ("ambush.rules --opponent aim", 1),
    ],
)
def test_a_plan_meets_the_opponent_that_is_meant(saga, duel, line, rate):
    assert json.loads(saga(f"eval {line} --episodes 2 --json").out)["win_rate"] == rate


def test_explaining_and_editing_take_a_side(saga, duel):
    assert saga("explain d.saga episode --episode 1").out.splitlines()[-1].startswith("Lost")
    assert (
        saga("explain d.saga episode --episode 1 --side b").out.splitlines()[-1].startswith("Won")
    )
    assert "drive" not in saga("explain d.saga seeds --side b").out
    assert ["opponent" in saga(f"explain d.saga why --move {n}").out for n in (1, 2)] == [0, 1]
    assert "side B goes on" in saga("edit d.saga rush.rules --side b").err
    assert "B: best plan  3 rules" in saga("resume d.saga --episodes 530").out


def test_eras_are_printed_as_a_matrix_or_as_csv(saga, duel):
    assert saga("eras d.saga").out.splitlines()[3].split() == ["20", "A1", "0:100", "0:100"]
    first, *others = csv.DictReader(saga("eras d.saga --csv").out.splitlines())
    assert (float(first["b_payoff"]), len(others)) == (200, 3)
    assert "Only one side learns" in saga("eras kept.saga").err


def test_a_world_of_two_in_python_is_checked_and_learned(saga):
    assert saga("new-world --example nim").code == saga("check nim.py").code == 0
    assert saga("run nim.py -p eras=2 --seconds 60 --out nim.saga").code == 0
    Path("perfect.rules").write_text("select first\nIF (spare, 1, 3) THEN (take, spare)")
    line = "eval nim.saga --trust --opponent perfect.rules --episodes 200 --json"
    # A wins from the three heaps in four that are no multiple of four.
    assert json.loads(saga(line).out)["win_rate"] == pytest.approx(0.75, abs=0.08)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= 1 - self.player", "= self.player", "warning: Only one of the two players ever moved"),
        ("= 1 - self.player", "= self.player + 1", "error: step left player as 2, not 0 or 1"),
        ("players = 2", "players = 3", "error: players must be 1 or 2"),
        ("return 1 if", "return 1 + self.player if", "paid 2, over the top payoff of 1"),
    ],
)
def test_the_checker_finds_the_mistakes_of_two_players(saga, old, new, message):
    saga("new-world --example nim")
    Path("nim.py").write_text(Path("nim.py").read_text().replace(old, new))
    assert message in "".join(saga("check nim.py")[1:])


@pytest.mark.parametrize("plan", ["ambush.rules", "d.saga --side b"])
def test_simplifying_keeps_a_written_defence_that_one_opponent_never_calls_on(saga, duel, plan):
    done = saga(f"simplify {plan} --episodes 5")
    assert ("shoot" in done.out, "against any opponent" in done.err) == (True, True)
    done = saga(f"simplify {plan} --episodes 5 --opponent wait")
    assert ("shoot" in done.out, "and shoot. For each" in done.err) == (True, True)


def test_a_draw_is_not_a_loss(saga, duel):
    drawn = saga("explain ambush.rules --opponent ambush.rules --episodes 2").out
    assert ("Cases won by neither: 0, 1" in drawn, "Lost" in drawn) == (True, False)
    assert saga("explain ambush.rules find lost --opponent ambush.rules").out.startswith("None")
    assert saga("explain rush.rules find lost --opponent ambush.rules").out == "Case 0.\n"
    assert saga("explain d.saga find lost").out == "Episode 1.\n"
    line = "run tanks-duel --learner saga --from ambush.rules --opponent wait --episodes 3"
    saga(f"{line} --out e.saga")
    assert "by neither" in saga("explain e.saga episode --episode 1").out
    assert saga("explain e.saga find lost").out.startswith("None")


def test_an_opponent_in_the_other_coding_is_one_message(saga):
    Path("rush.rules").write_text(f"world tanks-duel\n{RUSH}")
    code, _, err = saga("run tanks-duel --learner scs-ea --opponent rush.rules")
    assert (code, err.count("\n"), "written for coding=symbols" in err) == (2, 1, True)
