"""A mix is reported on-line, and frozen play of it comes with a warning."""

from saga.engine import Run
from saga.engine.rules.mixes import MIX_NOTE


def test_a_run_gives_its_shares_and_eval_says_that_frozen_play_differs(saga):
    code, out, _ = saga("run hawk-dove --learner hdcs --out mix.saga")
    run = Run("mix.saga")
    hawk, dove = (rule.strength for rule in run.best_plan().rules)
    assert (code, f"hawk {hawk / (hawk + dove):.1%}" in out) == (0, True)
    assert f"mean payoff {run.progress['payoff'].mean():.4g};" in out
    assert "the same mix plays B" in out
    assert "the world plays B" in saga("run hawk-dove --learner hdcs --opponent built-in").out
    assert saga("export mix.saga -o mix.rules").code == 0
    for name in ("mix.saga", "mix.rules"):
        assert MIX_NOTE in " ".join(saga(f"eval {name}").err.split())
    assert "mix" not in saga("eval winner.rules").err


def test_a_world_of_many_moves_is_refused_before_a_file_is_made(saga, folder):
    code, _, err = saga("run ttp1 --learner hdcs --out no.saga")
    assert (code, "cannot learn ttp1" in err, (folder / "no.saga").exists()) == (2, True, False)
