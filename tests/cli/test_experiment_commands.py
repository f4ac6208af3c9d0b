import json
from pathlib import Path

import pytest

from saga.engine import Run
from support.experiments import table_in

SHORT = "--learner saga --episodes 300 --jobs 1"


def test_a_sweeps_row_is_what_run_and_rerun_report(saga):
    vary = "--vary from=none --vary from=winner.rules --vary critic=win"
    code, out, err = saga(f"sweep clp1 {SHORT} {vary} --seeds 6 --compare wins --out s")
    assert (code, err.splitlines()[0]) == (0, "12 runs.")
    assert '"from=winner.rules critic=win" is really better' in out
    row = table_in("s")[-1]
    for line in (
        "run clp1 --learner saga --episodes 300 --from winner.rules -w critic=win --seed 6",
        "rerun s 2 --seed 6",
    ):
        said = json.loads(saga(f"{line} --json").out)
        figures = {name: said[name] for name in ("seed", "moves", "wins", "rules")} | said["events"]
        assert figures == {name: int(row[name]) for name in figures}
    assert saga("rerun s 3").code == 2


def test_run_takes_the_settings_that_tune_wrote_under_its_own_flags(saga):
    small = "--vary plans=2 --vary plans=3 --population 2 --evaluations 4 --seeds 2"
    code, out, _ = saga(f"tune clp1 {SHORT} -p p_na=0.3 -p p_ep=0 {small} --out t --json")
    tuned = json.loads(out)
    done = saga(f"run clp1 --settings {tuned['settings']} -p p_ep=1 --episodes 9 --out r.saga")
    setup = Run("r.saga").setup
    values = [setup.parameters[name] for name in ("plans", "p_na", "p_ep")]
    assert (code, done.code, setup.learner) == (0, 0, "saga")
    assert values == [int(tuned["winner"]["plans"]), 0.3, 1]
    assert "is for saga, not" in saga("run clp1 --settings t/settings.toml --learner saga-plus").err


def test_tune_says_how_to_run_the_very_task_that_it_tuned_for(saga):
    task = "clp1 -w critic=win --from winner.rules --episodes 30"
    small = "--vary plans=2 --vary plans=3 --population 2 --evaluations 2 --seeds 1 --jobs 1"
    out = saga(f"tune {task} --learner saga {small} --out t").out
    assert f"saga run {task} --settings t" in out


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("tune hawk-dove --learner hdcs --goal frozen_payoff", "judged on-line"),
        ("tune cp1 --learner scs-ea --vary config=0000000000 --vary config=1", "ten bits"),
        ("sweep clp1 --learner saga --vary p_na=0.1,0.5", "a --vary of its own"),
        ("knapsack --vary mate=lek,random", "a --vary of its own"),
    ],
)
def test_an_experiment_that_could_not_work_is_refused_before_it_starts(saga, line, said):
    code, _, err = saga(f"{line} --out t")
    assert (code, said in err, Path("t").exists()) == (2, True, False)


def test_a_wrong_value_stops_a_sweep_before_it_makes_its_folder(saga):
    code, _, err = saga(f"sweep clp1 {SHORT} --vary p_na=0.1 --vary p_na=2 --out s")
    assert (code, err.count("\n"), Path("s").exists()) == (2, 1, False)
