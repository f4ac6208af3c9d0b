import numpy as np
import pytest

from saga.engine import UsageError, groups_of, learn, read_plan, resume
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.runs.editing import edit_run
from saga.engine.runs.groups import groups
from saga.resources import examples

HALF_RIGHT = examples()["clp1-half-right"]
MUX = """world mux-6\nselect first
IF (a0, FALSE) (a1, FALSE) (d0, TRUE) THEN (answer, TRUE) [group=yes]
IF THEN (answer, FALSE) [group=no]
"""


def evolved(tmp_path, text, by, key, learner, episodes=3000, **how):
    seed = read_plan(groups_of(read_plan(text)[0], by).evolving_alone(key))[0]
    out = tmp_path / "run.saga"
    return learn(seed.world, learner=learner, seeds=[seed], episodes=episodes, out=out, **how)


def assert_only_the_group_changed(run, by, key):
    seed = groups_of(run.seeds[0], by)
    others = [rule for rule, own in zip(seed.plan.rules, seed.keys, strict=True) if own != key]
    grouped, made = groups(run, by), np.flatnonzero(run.events["conditions"])[len(seed.keys) :]
    assert len(made), "nothing was learned"
    assert {grouped.keys[each] for each in grouped.of_version[made]} == {key}
    for plan in (*range(run.plans), CHAMPION_PLAN):
        last = groups_of(run.plan_at(plan, run.status.episodes).plan, by)
        kept = [rule for rule, own in zip(last.plan.rules, last.keys, strict=True) if own != key]
        assert kept == others
    assert run.best_plan().evolve == ""


@pytest.mark.parametrize("learner", ["saga", "saga-plus"])
@pytest.mark.parametrize(
    ("text", "by", "key"),
    [
        (HALF_RIGHT, "tag", "####"),
        (HALF_RIGHT, "group", "shooting"),
        (
            HALF_RIGHT.replace("hold: ", "IF (Internal, 0001) THEN (backward, TRUE)\nhold: "),
            "action",
            "backward",
        ),
        (MUX, "action", "answer True"),
    ],
    ids=["tag", "group", "action", "answer"],
)
def test_the_other_rules_stay_and_new_ones_join_the_group(tmp_path, learner, text, by, key):
    # saga-plus records only champions, and overriding a rule takes 500 moves in which it differs.
    episodes = 12_000 if learner == "saga-plus" else 3000
    assert_only_the_group_changed(evolved(tmp_path, text, by, key, learner, episodes), by, key)


def test_the_faulty_group_is_mended_and_the_sound_one_cannot_do_it_without_leaving_its_tag(
    tmp_path,
):
    assert evolved(tmp_path, HALF_RIGHT, "tag", "####", "saga-plus").score.win_rate == 1
    assert evolved(tmp_path, HALF_RIGHT, "tag", "1111", "saga-plus", force=True).score.win_rate < 1


def test_a_group_named_in_an_edit_evolves_alone_and_hands_its_name_down(tmp_path):
    run = learn(
        "clp1",
        learner="saga",
        parameters={"threshold": 1},
        episodes=1000,
        out=tmp_path / "run.saga",
    )
    grouped = groups_of(run, "action")
    named = groups_of(read_plan(grouped.named(grouped.activations()[0].target, "mine"))[0], "group")
    edit_run(run.path, named.evolving_alone("mine"))
    run = resume(run.path, episodes=2000)
    later = np.flatnonzero((run.events["episode"] > 1000) & (run.events["conditions"] > 0))
    assert {run.rule(version).group for version in later} == {"mine"}
    whole = groups(run, "group")
    versions = np.flatnonzero(run.events["conditions"])
    wanted = [run.rule(version).group or "(no group)" for version in versions]
    assert [whole.keys[each] for each in whole.of_version[versions]] == wanted


@pytest.mark.parametrize(
    ("world", "learner", "by"),
    [
        *(("clp1", "scs-ea", by) for by in ("tag", "action", "ancestor")),
        *(("draughts", "tcs", by) for by in ("tag", "ancestor")),
    ],
)
def test_a_classifier_systems_group_evolves_alone(tmp_path, world, learner, by):
    first = learn(world, learner=learner, episodes=200, out=tmp_path / "first.saga")
    grouped = groups_of(first, by)
    seed = read_plan(grouped.evolving_alone(grouped.activations()[0].target))[0]
    run = learn(world, learner=learner, seeds=[seed], episodes=1000, out=tmp_path / "run.saga")
    assert_only_the_group_changed(run, *seed.evolve.split(":"))


def test_a_group_with_no_rule_is_refused(tmp_path):
    seed = read_plan(HALF_RIGHT.replace("first", "first evolve=group:aimng"))[0]
    with pytest.raises(UsageError, match=r'evolve=.*Did you mean "aiming"'):
        learn("clp1", seeds=[seed], out=tmp_path / "run.saga")
