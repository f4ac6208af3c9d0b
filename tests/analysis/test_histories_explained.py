import itertools
import shutil
from dataclasses import replace

import numpy as np
import pytest

from saga.engine import Run, UsageError, Watcher, learn, read_plan, replay, resume
from saga.engine.analysis.family import family_tree, line_strengths, lineage, seed_fates
from saga.engine.analysis.ledger import ledger
from saga.engine.analysis.operators import exploit, operator_records
from saga.engine.analysis.reliving import find_episode, relive
from saga.engine.analysis.why import why
from saga.engine.history.events import Operator
from saga.engine.runs.breakpoints import Breakpoint
from saga.engine.runs.editing import edit_run
from saga.engine.runs.rerun import resimulate
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.runs.tables import table
from saga.resources import examples
from support.worlds import Patrol

ON_CLP1 = ["saga-plus", "saga"]  # those that learn it from a symbolic seed
SEED, CLP1 = read_plan(examples()["clp1-half-right"])
QUICK = {"plans": 2, "threshold": 10, "trial_gap": 5}


def learned(path, learner="saga", **how):
    parameters = QUICK if learner == "saga" else {}
    how = {"seeds": [SEED], "episodes": 1500, "parameters": parameters} | how
    return learn("clp1", learner=learner, out=path, **how)


def story(run):
    return [list(table(run, view)) for view in ("progress", "strengths", "events")]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return learned(tmp_path_factory.mktemp("runs") / "run.saga")


@pytest.fixture(scope="module")
def unseeded(tmp_path_factory):
    return learned(tmp_path_factory.mktemp("runs") / "run.saga", seeds=[], episodes=3000)


@pytest.mark.parametrize("learner", ON_CLP1)
def test_relived_episodes_are_those_that_the_run_recorded(tmp_path, learner):
    run = learned(tmp_path / "run.saga", learner, seeds=[], episodes=400)
    rows = run.progress[run.progress["episodes"] == 1]
    assert len(rows) > 20
    for row in rows[:: len(rows) // 8]:
        played = relive(run, int(row.episode))
        assert (played.payoff, played.won, len(played.moves)) == (row.payoff, row.wins, row.moves)
        for move in played.moves:
            fired = [
                r
                for r in range(len(move.plan.rules))
                if why(move, r, run.schema).outcome == "fired"
            ]
            assert fired == sorted(move.acting)


def test_a_learners_own_probe_is_not_taken_for_a_seed_rule(tmp_path):
    seed, _ = read_plan("world mux-6\nidle: IF (a0, TRUE) (a0, FALSE) THEN (answer, TRUE)")
    run = learn("mux-6", learner="saga-plus", seeds=[seed], episodes=50, out=tmp_path / "a.saga")
    assert find_episode(run, [Breakpoint("fires", 0)]) is None
    (move,) = relive(run, 2).moves
    assert why(move, move.acting[0], run.schema).text.startswith("candidate 1 fired")


def test_the_ledger_leads_from_one_recorded_strength_to_the_next(run):
    episode = 23  # plan 1's second, after the seed's trial and before any operator
    before, after = (
        {rule.identity: rule.rule.strength for rule in run.plan_at(0, when).rules}
        for when in (episode - 1, episode)
    )
    played = relive(run, episode)
    accounts = {account.identity: account for account in ledger(played)}
    assert {n: a.before for n, a in accounts.items()} == pytest.approx(before)
    assert {n: a.after for n, a in accounts.items()} == after
    # notch_1 has a tag of four fixed bits, so a specificity of 1, and it acts on the first move.
    assert accounts[0].totals["bid"] == pytest.approx(-0.1 * before[0])
    assert accounts[0].totals["bid tax"] == pytest.approx(-0.01 * before[0])
    assert sum(a.totals.get("payoff", 0) for a in accounts.values()) == pytest.approx(played.payoff)
    assert not any("operators" in account.totals for account in accounts.values())


def test_forcing_an_action_leaves_the_run_alone(run):
    before = run.path.read_bytes()
    assert len(relive(run, 700, forced={0: {"backward": True}}).moves) == 1  # onto the mine
    assert run.path.read_bytes() == before


def test_searches_find_what_the_history_holds(run):
    repairs = run.events["episode"][run.events["operator"] == Operator.REPAIR]
    repair = [Breakpoint("operator", Operator.REPAIR)]
    assert find_episode(run, repair) == repairs[0]
    assert find_episode(run, repair, 900) == repairs[repairs > 900][0]
    assert find_episode(run, repair, int(repairs[-1])) is None
    first_win = run.progress["episode"][run.progress["wins"] > 0][0]
    assert find_episode(run, [Breakpoint("first-win")]) == first_win
    lost = find_episode(run, [Breakpoint("loss")], 500)
    assert [relive(run, n).won for n in range(501, lost + 1)] == [True] * (lost - 501) + [False]


def test_a_rule_is_found_on_the_first_episode_in_which_it_fires(unseeded):
    born = unseeded.events[unseeded.events["operator"] == Operator.NO_MATCH][0]
    assert find_episode(unseeded, [Breakpoint("fires", int(born.identity))]) == born.episode
    assert find_episode(unseeded, [Breakpoint("no-match")]) <= born.episode
    move = relive(unseeded, int(born.episode)).moves[born.move - 1]
    assert [move.identities[rule] for rule in move.acting] == [born.identity]


def test_a_live_run_halts_on_the_very_episode_and_goes_on_unchanged(run, tmp_path):
    class Halting(Watcher):
        at = None

        def breakpoints(self):
            return [Breakpoint("fires", 10**6), Breakpoint("operator", Operator.REPAIR)]

        def reached(self, breakpoint, episode):
            self.at = episode

        def wants_stop(self):
            return self.at is not None

    halted = learned(tmp_path / "run.saga", watcher=(watcher := Halting()))
    first_repair = run.events["episode"][run.events["operator"] == Operator.REPAIR][0]
    assert halted.status.episodes == watcher.at == first_repair
    resumed = resume(halted.path)
    assert story(resumed) == story(run)
    assert resumed.file.checkpoint(1500) == run.file.checkpoint(1500)
    assert stored_traces(resumed) == stored_traces(run)


MENDED = examples()["clp1-half-right"].replace(
    "strike: IF (dist_to_target, 11, 13) THEN (fire, TRUE) [group=shooting]",
    "strike: IF (dist_to_target, 13, 13) THEN (fire, TRUE) [locked]\n"
    "give_way: IF (dist_to_target, 11, 12) THEN (backward, TRUE) [locked]",
)


@pytest.mark.parametrize("learner", ON_CLP1)
def test_an_edited_run_goes_on_from_the_edit_exactly(tmp_path, learner):
    path, broken = tmp_path / "run.saga", tmp_path / "broken.saga"
    before = learned(path, learner, episodes=25)
    edit_run(path, "IF THEN (wait, TRUE)")
    edit_run(path, MENDED)  # it replaces the first
    shutil.copy(path, broken)
    run = resume(path, episodes=600)
    for total in (26, 200, 600):
        resume(broken, episodes=total)
    assert story(Run(broken)) == story(run)
    assert [edit.episode for edit in run.edits] == [25]
    assert run.plan_at(0, 24) == before.plan_at(0, 24)

    best = {rule.rule.label: rule for rule in run.best().rules}
    assert (best["strike"].identity, best["strike"].rule.locked) == (3, True)
    steps = family_tree(run, best["strike"].version)
    assert (steps[0].operator, steps[-1].operator) == (Operator.SEED, Operator.EDIT)
    assert steps[-1].rule.conditions[0].arguments == (13, 13)
    assert run.name(best["give_way"].identity) == "give_way"
    assert all(replay(run.best_plan(), CLP1, case).won for case in range(10))

    last = run.progress[run.progress["episodes"] == 1][-2]
    assert relive(run, int(last.episode)).payoff == last.payoff
    stored = run.plan_at(0, int(last.episode))
    assert resimulate(run, 0, stored.episode).plan == stored.plan


def test_a_run_that_ended_by_itself_goes_on_after_an_edit(tmp_path):
    solved = learn("collision-3", learner="saga-plus", out=tmp_path / "run.saga")
    assert (solved.status.ending, exploit(solved)) == ("confirmed", None)
    best = solved.best_plan()
    locked = replace(best, rules=tuple(replace(rule, locked=True) for rule in best.rules))
    edit_run(solved.path, locked)
    run = resume(solved.path, episodes=200_000)
    assert run.best_plan() == locked
    assert run.status.episodes > solved.status.episodes
    assert (run.status.ending, run.score.win_rate) == ("confirmed", 1)


def test_an_edit_that_does_not_fit_changes_nothing(run, tmp_path):
    path = shutil.copy(run.path, tmp_path / "run.saga")
    with pytest.raises(UsageError, match="bits=4"):
        edit_run(path, "select first bits=8")
    assert path.read_bytes() == run.path.read_bytes()


def test_stored_traces_are_replays_that_need_no_world(unseeded, tmp_path):
    traces = stored_traces(unseeded)
    assert len({trace.since for trace in traces}) > 1 or len(traces) > 1
    for since, stored in traces:
        again = replay(unseeded.plan_at(-1, since).plan, CLP1, stored.case)
        bare = [replace(m, identities=(), plan=None) for m in (*stored.moves, *again.moves)]
        assert bare[: len(stored.moves)] == bare[len(stored.moves) :]
        assert stored.picture == again.picture

    class Counting(Patrol):
        played = 0

        def reset(self, case, rng):
            self.played += 1
            super().reset(case, rng)

    played = []
    for traced in (False, True):
        world, path = Counting(), tmp_path / f"{traced}.saga"
        learn(world, learner="saga", parameters=QUICK, episodes=150, out=path, traced=traced)
        played.append(world.played)
    assert played[1] == played[0] + 1 > 150  # a few more vet the world
    ((_, stored),) = stored_traces(Run(path))
    move = stored.moves[0]
    assert why(move, move.acting[0], Run(path).schema).outcome == "fired"


def test_a_family_tree_runs_unbroken_from_a_starting_rule(unseeded):
    version = max(
        (r.version for r in unseeded.best().rules), key=lambda v: len(lineage(unseeded, v))
    )
    steps = family_tree(unseeded, version)
    assert (steps[0].operator, steps[0].episode, steps[-1].version) == (Operator.RANDOM, 0, version)
    assert len(steps) > 3
    for earlier, later in itertools.pairwise(steps):
        assert earlier.episode <= later.episode
        assert bool(later.differences) == (earlier.rule.says != later.rule.says)
    episodes, strengths, versions = line_strengths(unseeded, version)
    assert (episodes[0], strengths[0], versions[0]) == (0, 10, steps[0].version)
    assert versions[-1] == version


def test_each_seed_rule_has_the_fate_that_the_plan_shows(run):
    state = run.plan_at(0, 1500)
    for fate in seed_fates(run, state):
        held = [rule.rule.says for rule in state.rules if rule.identity == fate.identity]
        assert (fate.outcome == "kept") == (fate.seed.says in held)
        assert (fate.outcome in ("kept", "changed")) == bool(held)
    assert {fate.outcome for fate in seed_fates(run, run.plan_at(0, 0))} == {"kept"}


def test_an_operator_helped_if_its_rule_led_to_a_best_plan(unseeded):
    run, led = unseeded, np.zeros(len(unseeded.events) + 1, bool)  # the last stands for none
    for since in run.champions["episode"]:
        led[[rule.version for rule in run.plan_at(-1, since).rules]] = True
    for version in reversed(range(len(run.events))):
        if led[version]:
            led[[run.events["before"][version], run.events["mate"][version]]] = True
    records = operator_records(run)
    assert sum(record.helped or 0 for record in records) > 0
    for record in records:
        own = run.events["operator"] == record.operator
        assert record.ran == record.on_file == own.sum()
        assert record.helped in (None, (own & led[:-1]).sum())


def test_payoff_without_wins_is_pointed_out(tmp_path):
    # Thesis 6.5.5: the learner settles for driving north and lasting.
    stuck = learn("collision-3", learner="saga", out=tmp_path / "a.saga")
    assert stuck.status.wins == 0
    notice = exploit(stuck)
    assert notice.payoffs[1] > notice.payoffs[0]
    assert "exploiting its critic" in str(notice)
    stuck.progress["wins"][5000:] = 1
    assert exploit(stuck) is None
