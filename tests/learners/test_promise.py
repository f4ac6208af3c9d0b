"""A run's result is its seed until fresh episodes show something better."""

import pytest

from saga.engine import compare, evaluate, learn, resume
from saga.engine.analysis.outcome import run_figures, run_rows
from support.ferries import ferry, plan_for

CAREFUL = "safety: IF storm THEN moor\nwork: IF THEN sail"
BY_DEFAULT = "work: IF NOT storm THEN sail"
TIMID = "safety: IF storm THEN moor\nwork: IF waiting >= 8 THEN sail\nidle: ELSE moor"


def true_payoff(plan, storms=0.1):
    """Sinking costs 30 a stormy crossing on average, so charge that for certain."""
    return evaluate(plan, ferry(storms=storms, sinking=1.0), episodes=300).mean_payoff


def run_on(world, seed_plan, path, episodes=3000, seed=1):
    how = {"episodes": episodes, "seed": seed, "traced": False}
    return learn(world, learner="saga", seeds=[seed_plan], out=path / f"{seed}.saga", **how)


@pytest.mark.parametrize(
    ("rules", "select"), [(CAREFUL, "first"), (CAREFUL, "bid"), (BY_DEFAULT, "first")]
)
def test_a_precaution_outlives_a_run_that_never_meets_the_loss(tmp_path, rules, select):
    world = ferry()
    seed = plan_for(world, rules, select)
    assert true_payoff(run_on(world, seed, tmp_path).best_plan()) >= true_payoff(seed)


@pytest.mark.parametrize("storms", [0.1, 1e-7])
def test_a_timid_seed_is_mended_and_keeps_its_precaution(tmp_path, storms):
    world = ferry(storms=storms)
    seed = plan_for(world, TIMID)
    run = run_on(world, seed, tmp_path)
    assert true_payoff(run.best_plan()) > 1.4 * true_payoff(seed)

    (override,) = run.overridden
    gain = compare([seed, run], world, episodes=300).differences[0].payoff.mean
    assert (override.rule, override.changed >= 20) == ("idle", True)
    assert 0 < override.gain - override.error < gain + 1
    assert ("Overrode", str(override)) in run_rows(run)
    assert run_figures(run)["overridden"][0]["cases"] == override.cases


def test_a_run_stopped_in_a_race_goes_on_to_the_same_overrides(tmp_path):
    world = ferry()
    whole = run_on(world, plan_for(world, TIMID), tmp_path, 1500)
    (tmp_path / "parts").mkdir()
    part = run_on(
        world, plan_for(world, TIMID), tmp_path / "parts", whole.overridden[0].episode - 7
    )
    assert part.overridden != whole.overridden
    resumed = resume(part.path, episodes=1500, world=world)
    assert (resumed.overridden, resumed.best_plan()) == (whole.overridden, whole.best_plan())


@pytest.mark.parametrize(("trial_gap", "is_kept"), [(5, True), (0, False)])
def test_strengths_that_bury_a_precaution_are_the_result_only_without_trials(
    tmp_path, trial_gap, is_kept
):
    world = ferry()
    rules = "safety: IF storm THEN moor [strength=90]\nwork: IF waiting >= 8 THEN sail"
    seed = plan_for(world, rules, "bid")
    how = {"episodes": 600, "parameters": {"trial_gap": trial_gap, "auction": "stochastic"}}
    how["parameters"] |= {"conflict": "stochastic", "credit": "pspv"}
    run = learn(world, learner="scs1", seeds=[seed], out=tmp_path / "a.saga", traced=False, **how)
    assert (true_payoff(run.best_plan()) >= true_payoff(seed) > 0) == is_kept
