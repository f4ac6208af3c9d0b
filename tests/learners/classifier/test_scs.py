"""scs1 and scs-ea, compiled, as a user runs them."""

from dataclasses import replace
from itertools import count

import pytest

from saga.engine import UsageError, evaluate, learn, make_world, read_plan, resume
from saga.engine.analysis.ledger import ledger
from saga.engine.analysis.reliving import relive
from saga.engine.history.events import OPERATORS, Operator
from saga.engine.history.log import drain
from saga.engine.jit import interpreted
from saga.engine.learners.classifier.parameters import CONFIGURED, configuration
from saga.engine.learners.settings_file import load_settings, settings_text
from saga.engine.rules.schema import Boolean, Linear, Order, Pattern, Schema
from saga.engine.runs.sessions import describe_run, set_up
from saga.engine.runs.tables import table
from saga.resources import examples
from support.runs import assert_champions_play_as_recorded
from support.worlds import Scripted

BUSY = {"config": "1111111101", "threshold": 5, "p_mutation": 0.02, "p_trigger": 0.1}
BUSY |= {"p_replication": 0.2, "repair": True, "trial_cases": 8, "trial_gap": 5}


def example(name):
    return read_plan(examples()[name])[0]


@pytest.fixture
def run(tmp_path):
    paths = (tmp_path / f"{number}.saga" for number in count())

    def start(world, *seeds, learner="scs-ea", episodes=None, options=None, **parameters):
        how = {"seeds": seeds, "episodes": episodes, "options": options, "parameters": parameters}
        return learn(world, learner=learner, out=next(paths), traced=False, **how)

    return start


def strengths(finished):
    return {rule.label: rule.strength for rule in finished.best_plan().rules}


def test_three_copies_each_end_with_a_third_of_a_lone_rules_strength(run):
    # A draw pays 5 after 60 moves, on each of which a rule bids a thirtieth and is taxed 1%.
    alone = 5 / (1 - (29 / 30 * 0.99) ** 60)
    finished = run("ttp1", example("ttp1-duplicates"), learner="scs1", trial_gap=0)
    assert list(strengths(finished).values()) == pytest.approx([alone / 3] * 3)
    assert not any(finished.status.events.values())


@pytest.mark.parametrize(
    ("credit", "dead"),
    [("bba", []), ("abba1", ["first_shot"]), ("abba2", ["first_shot", "later_shot"])],
)
def test_the_amended_brigades_starve_subsumed_rules_as_in_tables_3_10_to_3_12(run, credit, dead):
    finished = run("ttp1", example("ttp1-subsuming"), learner="scs1", credit=credit, trial_gap=0)
    assert [label for label, strength in strengths(finished).items() if strength < 0.005] == dead


def test_scs1_takes_symbolic_rules_too(run):
    finished = run("sp1", example("sp1"), learner="scs1", trial_gap=0)
    assert (finished.status.wins, finished.setup.options) == (60, {})


@pytest.mark.parametrize("max_rules", [20, 80])
def test_the_ledger_explains_every_strength_of_a_relived_episode(run, max_rules):
    how = {"episodes": 20, "max_rules": max_rules, "credit": "ba-abba1", "no_match": False}
    finished = run("sp1", **how)
    before, after = (finished.plan_at(0, episode).rules for episode in (9, 10))
    accounts = {account.identity: account for account in ledger(relive(finished, 10))}
    for old, new in zip(before, after, strict=True):
        account = accounts[new.identity]
        assert (account.before, account.after) == pytest.approx(
            (old.rule.strength, new.rule.strength)
        )
        assert "operators" not in account.totals


def test_scs_ea_learns_cp1_in_bits_and_explains_all_that_it_does(run):
    finished = run("cp1", max_rules=100)
    assert finished.setup.options == {"coding": "bits"}
    assert evaluate(finished.best_plan()).win_rate > 0.6  # chance is 1 in 8

    busy = run("cp1", episodes=1500, **BUSY | {"repair_fall": 0.95})
    expected = {each.name for each in CONFIGURED} | {"NO_MATCH", "CROSS_MUTATION", "REPAIR"}
    assert {name for name, times in busy.status.events.items() if times} - {"REMOVE"} == expected
    for number, operator in enumerate(busy.events["operator"]):
        assert busy.why(number).endswith("."), OPERATORS[operator]


def own_world():
    sensors = [Boolean("alarm"), Pattern("radio", 3, may_be_missing=True)]
    actions = [Order("hide"), Order("fire", may_be_impossible=True), Linear("dive", 0, 1)]
    seen = [
        {"alarm": True, "radio": "01#"},
        {"alarm": False, "radio": None, "impossible": ["fire"]},
    ]
    return Scripted(Schema(sensors, actions), seen, payoff=3.0, won=True)


WORLDS = {
    "clp1": lambda: make_world("clp1", {"coding": "bits"}),
    "mux-6": lambda: make_world("mux-6"),
    "draughts": lambda: make_world("draughts"),
    "own": own_world,
}


@pytest.mark.parametrize("name", WORLDS)
def test_each_best_plan_plays_as_recorded_once_exported_and_loaded(run, name):
    world = WORLDS[name]()
    assert_champions_play_as_recorded(run(world, episodes=400, **BUSY), world)


@pytest.mark.parametrize("name", WORLDS)
def test_compiled_learning_equals_plain_python(name):
    setup, _, world = describe_run(WORLDS[name](), learner="scs-ea", parameters=BUSY)
    plain, fast = set_up(setup, world), set_up(setup, world)
    with interpreted():
        plain.advance(12)
    fast.compile()
    fast.advance(12)
    ours, theirs = drain(plain.workspace.log), drain(fast.workspace.log)
    assert ours["events"]["operator"].tolist() == theirs["events"]["operator"].tolist()
    assert ours["strengths"]["strength"] == pytest.approx(theirs["strengths"]["strength"])


def test_a_resumed_run_equals_an_unbroken_one(run):
    whole, broken = (run("clp1", episodes=total, **BUSY) for total in (300, 44))
    for total in (45, 131, 300):
        broken = resume(broken.path, episodes=total, traced=False)
    for view in ("progress", "strengths", "events"):
        assert list(table(broken, view)) == list(table(whole, view))


def test_a_locked_rule_stays_and_a_seed_that_is_never_beaten_comes_back(run):
    winner = example("clp1-bits")
    seed = replace(winner, rules=(replace(winner.rules[0], locked=True), *winner.rules[1:]))
    finished = run("clp1", seed, episodes=1000, **BUSY)
    assert finished.best_plan().rules == seed.rules
    assert finished.plan_at(0, 1000).plan.rules[0] == seed.rules[0]


def test_the_ten_bits_are_those_of_tables_4_1_and_4_2():
    values = configuration("1110000111")
    assert [name for name, value in values.items() if value is True] == [
        *("tight_coupling", "loose_coupling", "new_rule", "crowding")
    ]
    credits = [configuration(f"00000000{end}")["credit"] for end in ("00", "01", "10", "11")]
    assert credits == ["abba1", "adaptive", "pspv", "ba-pspv-abba1"]


@pytest.mark.parametrize("named", [{}, {"end_of_episode_crossover": True}, {"credit": "bba"}])
def test_what_is_given_by_name_wins_over_the_ten_bits_even_at_its_default(run, tmp_path, named):
    finished = run("sp1", episodes=300, config="1110000111", **named)
    values = finished.setup.parameters
    assert values.items() >= (configuration("1110000111") | named).items()
    crossed = Operator.END_OF_EPISODE_CROSSOVER in finished.events["operator"]
    assert crossed == ("end_of_episode_crossover" in named)
    (tmp_path / "saved.toml").write_text(settings_text("scs-ea", values))
    assert describe_run("sp1", **load_settings(tmp_path / "saved.toml"))[0].parameters == values


@pytest.mark.parametrize(
    ("world", "seeds", "how", "message"),
    [
        ("collision-1", [], {}, "its sensor direction is of the cyclic type. Choose another"),
        ("clp1", [], {"options": {"coding": "symbols"}}, "Set the world's option coding=bits"),
        ("sp1", [], {"learner": "scs1"}, "Give it a seed"),
        ("clp1", ["clp1-bits", "clp1-bits"], {}, "takes one seed"),
        ("sp1", [], {"config": "111"}, "config must be ten bits"),
        ("sp1", ["sp1"], {"learner": "scs1", "period": 3}, 'no parameter "period"'),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(run, world, seeds, how, message):
    with pytest.raises(UsageError, match=message):
        run(world, *map(example, seeds), **how)
