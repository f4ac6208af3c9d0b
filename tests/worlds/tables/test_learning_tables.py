"""Learning from tables whose true rules are known, and the test on held-out rows."""

import csv
import random
from importlib.resources import files

import pytest
from processes import differences

from saga.engine import FileError, evaluate, export_from, learn, make_world, predict, resume
from saga.engine.history.log import CHAMPION_PLAN

FERRY = files("saga.resources") / "examples" / "ferry.csv"


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(header, rows, name="t.csv"):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])
        return f"table:{name}"

    return write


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
