"""Learning from tables whose true rules are known, and the test on held-out rows."""

import csv
import random
from datetime import date, timedelta
from importlib.resources import files

import pytest
from processes import differences

from saga.engine import FileError, evaluate, export_from, learn, make_world, predict, resume
from saga.engine.history.log import CHAMPION_PLAN

FERRY = files("saga.resources") / "examples" / "ferry.csv"


def points(count, seed=0):
    chance = random.Random(seed)
    return [
        (round(chance.random(), 3), chance.randrange(100), chance.choice("pqrs"))
        for _ in range(count)
    ]


def test_wrong_labels_and_empty_cells_are_not_learned(written):
    def truth(x, n, c):
        return "yes" if (x > 0.6 and c != "p") or n < 20 else "no"

    chance = random.Random(1)
    noisy = [
        ("" if chance.random() < 0.03 else x, n, c, truth(x, n, c))
        if chance.random() < 0.8
        else (x, n, c, chance.choice(["yes", "no"]))
        for x, n, c in points(3000)
    ]
    run = learn(written("x n c y", noisy))
    clean = written("x n c y", [(*row, truth(*row)) for row in points(2000, 5)], "clean.csv")
    assert evaluate(run.path, clean).win_rate > 0.98
    assert len(run.best().rules) <= 4


def test_a_rare_class_is_predicted(written):
    rows = [(x, n, c, "rare" if n > 97 and c == "q" else "ab"[x > 0.5]) for x, n, c in points(2000)]
    assert 5 <= sum(row[-1] == "rare" for row in rows) <= 15
    run = learn(written("x n c y", rows))
    labels = predict(run, "t.csv").labels
    assert [label == "rare" for label in labels] == [row[-1] == "rare" for row in rows]


def test_forty_classes_take_forty_rules(written):
    world = written("x n c y", [(x, n, c, f"{c}{n // 10}") for x, n, c in points(2000)])
    run = learn(world)
    assert (run.held_out.accuracy, len(run.best().rules)) == (1, 40)


def test_one_class_gives_one_rule_and_a_note(written):
    run = learn(written("x n c y", [(*row, "same") for row in points(9)]))
    assert export_from(run).splitlines()[-1] == "IF THEN (y, same)"
    assert "nothing to learn" in run.setup.notes[0]


@pytest.mark.parametrize("learner", ["saga-plus", "saga"])
def test_held_out_rows_have_no_part_in_the_plan_that_is_tested(written, learner):
    rows = [[x, n, c, "ab"[x > 0.5]] for x, n, c in points(400)]
    world = make_world(written("x n c y", rows))
    first = learn(world, learner=learner)
    for row in world.order[-100:]:
        rows[row][0] = round(1 - rows[row][0], 3)
    second = learn(written("x n c y", rows), learner=learner)

    def tested(run):
        return run.plan_at(CHAMPION_PLAN, run.status.refit_at or run.status.episodes).plan.rules

    assert tested(first) == tested(second)
    assert first.score.episodes == 100
    assert bool(first.status.refit_at) == (learner == "saga-plus")
    if first.status.refit_at:
        assert second.score.win_rate < 0.1 < 0.9 < first.score.win_rate


def test_the_matrix_counts_the_answers_before_the_refit(tmp_path):
    world = make_world(f"table:{FERRY}")
    run = learn(world, out=tmp_path / "run.saga")
    labels = predict(run.plan_at(CHAMPION_PLAN, run.status.refit_at).plan, FERRY).labels
    truths = [row["decision"] for row in csv.DictReader(FERRY.read_text().splitlines())]
    pairs = [(truths[row], labels[row]) for row in world.order[180:]]
    classes = ["cancel", "delay", "sail"]
    assert run.held_out.classes == classes
    assert run.held_out.counts == [[pairs.count((a, b)) for b in [*classes, None]] for a in classes]
    assert run.champions[-1].cases == 240


def test_with_no_rows_held_out_a_run_claims_no_score(tmp_path):
    run = learn(f"table:{FERRY}", options={"holdout": 0}, out=tmp_path / "run.saga")
    assert (run.score, run.held_out) == (None, None)


def test_a_resumed_run_equals_an_unbroken_one_unless_the_table_has_changed(written, tmp_path):
    (tmp_path / "t.csv").write_bytes(FERRY.read_bytes())
    (tmp_path / "seed.rules").write_text("IF (sky, hail) THEN (decision, shelter) [locked]")
    how = {"world": "table:t.csv", "seeds": ["seed.rules"]}
    whole = learn(**how, episodes=10**6)
    refit, run = whole.status.refit_at, learn(**how, episodes=50)
    for stop in 400, refit - 1, refit, refit + 1, refit + 30, 10**6:
        run = resume(run.path, episodes=stop)
    assert differences(run, whole) == []
    assert run.held_out == whole.held_out

    stopped = learn(**how, episodes=50)
    (tmp_path / "t.csv").write_bytes(FERRY.read_bytes().replace(b"ebb", b"slack", 1))
    with pytest.raises(FileError, match="has changed"):
        resume(stopped.path, episodes=100)


def test_max_rules_gives_the_best_so_many_and_each_size_is_kept(written):
    sizes = {"p": 400, "q": 300, "r": 200, "s": 60, "t": 40}
    world = written("c y", [(c, c.upper()) for c, count in sizes.items() for _ in range(count)])
    for rules, right in (1, 0.4), (2, 0.7), (3, 0.9):
        run = learn(world, parameters={"max_rules": rules})
        assert (len(run.best().rules), evaluate(run).win_rate) == (rules, right)
    kept = learn(world).best_by_size()
    assert {each.rules: round(each.payoff) for each in kept} == {1: 40, 2: 70, 3: 90, 4: 96, 5: 100}


def test_a_higher_price_gives_fewer_rules(written):
    world = written("x n c y", [(x, n, c, "ab"[x + n / 100 > 1]) for x, n, c in points(1500)])
    how = [{"rule_price": price, "patience": 0.1} for price in (0.04, 0.4, 10)]
    many, few, one = (len(learn(world, parameters=each).best().rules) for each in how)
    assert many > few > one


@pytest.mark.parametrize(
    ("options", "flagged", "payoff"),
    [
        ({}, "", 85),
        ({"weights": "balanced"}, "r", 100 * (190 / 255 + 35 / 45) / 2),
        ({"weights": "bad:3"}, "r", (190 + 3 * 35) / 3),
        ({"costs": "bad as good:3"}, "r", (190 - 2 * 10 + 35) / 3),
    ],
)
def test_weights_and_costs_decide_which_rows_are_flagged(written, options, flagged, payoff):
    bad = {"p": 0, "q": 10, "r": 35}
    rows = [(c, "bad" if n < bad[c] else "good") for c in bad for n in range(100)] * 4
    run = learn(written("c y", rows), options=options)
    assert predict(run, {"c": list(bad)}).labels == [["good", "bad"][c in flagged] for c in bad]
    assert evaluate(run).mean_payoff == pytest.approx(payoff)
    assert run.held_out.never_predicted == ["bad"] * (not flagged)
    assert run.held_out.commonest_accuracy == pytest.approx(0.85)


def test_a_range_of_dates_is_one_condition_written_in_dates(written):
    days = [date(2023, 1, 1) + timedelta(n) for n in range(365)] * 2
    rows = [(day.strftime("%d %b %Y"), "ab"[day.month in (7, 8)]) for day in days]
    text = export_from(learn(written("day y", rows)))
    assert text.endswith("IF (day, 2023-07-01, 2023-08-31) THEN (y, b)\nIF THEN (y, a)\n")


def test_no_seed_comes_back_worse_on_its_table(written, tmp_path):
    chance = random.Random(4)
    rows = [(x, n, c, "ab"[(x > 0.5) != (chance.random() < 0.3)]) for x, n, c in points(300)]
    (tmp_path / "seed.rules").write_text("select first\nIF (x, 0.5, 1) THEN (y, b)\nIF THEN (y, a)")
    world = written("x n c y", rows)
    run = learn(world, seeds=["seed.rules"])
    assert evaluate(run).win_rate >= evaluate("seed.rules", world).win_rate


def test_nothing_is_learned_from_noise(written):
    chance = random.Random(3)
    rows = [
        [*(chance.randrange(999) for _ in range(9)), chance.random() < 0.1] for _ in range(1500)
    ]
    run = learn(written("a b c d e f g h i y", rows), parameters={"patience": 0.3})
    assert len(run.best().rules) == 1


def test_one_row_of_a_class_does_not_outweigh_all_learning(written):
    rows = [(x, n, c, "ab"[x > 0.5] + "cd"[n > 49]) for x, n, c in points(800)]
    world = written("x n c y", [*rows, (2, 2, "p", "lone")])
    run = learn(world, options={"weights": "balanced"}, parameters={"patience": 0.1})
    assert run.held_out.accuracy > 0.98


@pytest.mark.parametrize("episodes", [850, 1500])
def test_a_capped_run_has_the_best_list_so_far(tmp_path, episodes):
    run = learn(f"table:{FERRY}", episodes=episodes, out=tmp_path / "run.saga")
    assert run.held_out.accuracy > 0.85
