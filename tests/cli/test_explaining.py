from pathlib import Path

import pytest

from saga.resources import examples


@pytest.fixture(autouse=True)
def half_right(folder):
    Path("half.rules").write_text(examples()["clp1-half-right"], "utf-8")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("half.rules", "Lost cases: 0, 1, 9"),
        ("half.rules episode --case 1 --force 6:backward", "Won after 7 moves"),
        ("half.rules episode --action fire --at 2,0", "6     strike  fire"),
        ("half.rules why strike --move 7", "(fire, TRUE) cannot be carried out now"),
        ("half.rules why --move 3 --set dist_to_target=13", "1000 (ready), from notch_2 on move 2"),
        ("half.rules find won", "Case 2."),
        ("winner.rules find lost", "None, up to case 9,999."),
        ("half.rules map dist_to_target", "11 to 13"),
        ("winner.rules worth hold", "0       0%"),
        ("winner.rules worth --by group aiming", "+100%"),
        # This run was made by another version, so only what it stores can answer.
        ("kept.saga why close_in", "close_in fired"),
        ("kept.saga family close_in", "Episode 0: SEED, close_in"),
        ("kept.saga seeds", "raise_2    kept"),
        ("kept.saga operators", "REPAIR"),
    ],
)
def test_each_question_is_answered(saga, line, words):
    done = saga(f"explain {line}")
    assert done.code == 0
    assert words in done.out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("explain half.rules wy", 'Did you mean "why"'),
        ("explain half.rules why strik", 'Did you mean "strike"'),
        ("explain half.rules why 6", "no rule 6"),
        ("explain half.rules why --move 99", "9 moves"),
        ("explain half.rules why --set dist_to_target=far", "dist_to_target"),
        ("explain half.rules episode --force 1:fly", 'no action "fly"'),
        ("explain half.rules episode --force fire", "as in 6:fire"),
        ("explain half.rules episode --at here", "as in 8,5"),
        ("explain half.rules episode --case -1", "--case must be"),
        ("explain half.rules map", "map X [Y]"),
        ("explain half.rules worth --episodes 0", "episodes must be"),
        ("explain half.rules seeds", "only a run"),
        ("explain kept.saga seeds --move 2", "no meaning"),
        ("explain kept.saga strength --episode 301", "1 to 300"),
        ("diff half.rules", "two plans"),
        ("diff kept.saga:9 kept.saga", 'no plan "9"'),
    ],
)
def test_a_wrong_call_gets_one_line(saga, line, words):
    done = saga(line)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert words in done.err


def test_a_tables_row_is_explained_with_its_true_class(saga):
    Path("t.csv").write_text("size,open\n1,FALSE\n2,FALSE\n")
    Path("t.rules").write_text("world table:t.csv\nIF THEN (open, TRUE)\n")
    assert saga("explain t.rules episode").out.endswith("payoff 0.\nTrue class: FALSE.\n")


def test_diff_compares_files_and_runs(saga):
    out = saga("diff half.rules winner.rules").out
    assert "11 <= dist_to_target <= 13 -> dist_to_target = 13" in out
    assert "+ retreat: IF" in out
    assert saga("diff kept.saga:1@0 kept.saga:seed").out == "The plans are the same.\n"
    assert saga("diff kept.saga").out == saga("diff kept.saga:seed kept.saga:best@300").out


def test_warnings_do_not_fail_a_check(saga):
    Path("odd.rules").write_text("world clp1\nIF (Internal, 0110) THEN (wait, TRUE)\n")
    done = saga("check odd.rules")
    assert (done.code, done.out.count("warning")) == (0, 1)
    assert done.out.startswith("odd.rules:2:1: warning: This rule can never match")
    assert "No rule matches with dist_to_target=15" in saga("check odd.rules --trial 5").out


def test_a_run_is_searched_edited_and_continued(saga):
    saga("run clp1 --learner saga --from half.rules --episodes 100 --out a.saga")
    assert saga("explain a.saga find first-win").out.startswith("Episode ")
    assert "life tax" in saga("explain a.saga strength strike --episode 50").out
    assert saga("edit a.saga bad.rules").code == 1
    assert saga("edit a.saga winner.rules").code == saga("resume a.saga --episodes 200").code == 0
    assert "Episode 100: EDIT, strike" in saga("explain a.saga family strike").out
    assert saga("diff a.saga winner.rules").out == "The plans are the same.\n"
