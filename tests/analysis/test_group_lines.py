import pytest

from saga.engine import UsageError, groups_of, learn, read_plan, replay
from saga.engine.analysis.activations import Activation
from saga.engine.analysis.reliving import relive
from saga.engine.analysis.roles import roles_from
from saga.engine.analysis.why import why
from saga.engine.rules.grouping import key_of, natural_grouping
from saga.engine.runs.groups import groups
from saga.engine.runs.stored_traces import stored_traces
from support.bench import THESIS, plan_of

UNNAMED = """world clp1
select first
IF (Internal, 1111) THEN (inc_elev, TRUE) (0001)
IF (Internal, 0001) THEN (inc_elev, TRUE)
IF (dist_to_target, 15, 15) THEN (forward, TRUE)
IF (dist_to_target, 14, 14) NOT (Internal, 0010) THEN (forward, TRUE)
IF (dist_to_target, 13, 13) THEN (fire, TRUE) (0010)
IF (dist_to_target, 12, 12) THEN (backward, TRUE)
IF (dist_to_target, 14, 14) THEN (wait, TRUE)
IF (dist_to_target, 11, 11) THEN (dec_elev, TRUE)
"""


@pytest.fixture(scope="module")
def report():
    plan, world = read_plan(UNNAMED)
    return groups_of(plan, world=world).report(40)


def test_unnamed_rules_that_take_turns_make_one_role(report):
    places = {line.group.places: line for line in report.lines}
    assert set(places) == {(0, 1), (2, 3), (4, 5, 6), (7,)}
    assert places[4, 5, 6].group.key.startswith("fire, ")
    assert report.idle_text == "1 group (1 rule) never acted in 40 episodes of frozen play."


def test_a_line_says_when_a_group_acts_what_it_does_whom_it_calls_and_its_worth(report):
    raising = next(line for line in report.lines if line.group.key == "inc_elev")
    assert raising.share == pytest.approx(2 / 7)  # a perfect game has seven moves
    assert raising.text == (
        "On 28.6% of moves, when it hears 1111, or when it hears 0001: do inc_elev. "
        "It hands over to forward."
    )
    plan, world = read_plan(UNNAMED.replace("IF (Internal", "# IF (Internal"))
    without = sum(replay(plan, world, case).payoff for case in range(40)) / 40
    assert raising.worth.payoff.mean == pytest.approx(365 - without)


def test_traces_give_the_same_lines_without_a_world_and_pass_over_other_plans(report):
    plan, world = read_plan(UNNAMED)
    other = replay(*read_plan("world clp1\nIF THEN (wait, TRUE)"))
    traced = groups_of(plan, world=world).report_from(
        [other, *(replay(plan, world, n) for n in range(40))]
    )
    assert [line.text for line in traced.lines] == [line.text for line in report.lines]


def test_roles_are_never_all_one_and_leave_the_authors_groups_alone():
    turns = [Activation("left", "right", 50, 0), Activation("right", "left", 49, 0)]
    rest = [Activation("rest", "rest", 80, 0), Activation("rest", "left", 1, 0)]
    assert roles_from(turns) == {}
    assert set(roles_from(turns + rest)) == {"left", "right"}
    assert roles_from(turns + rest, named={"left"}) == {}


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("IF THEN (wait, TRUE) [group=a]", "group"),
        ("IF THEN (wait, TRUE) [group=a]\nIF THEN", "role"),
        ("tag go = 0001\nIF (Internal, go) THEN\nIF THEN", "tag"),
        ("IF (Internal, 0001) THEN\nIF THEN", "role"),
    ],
)
def test_groups_open_on_the_authors_own(text, way):
    assert natural_grouping(plan_of(text)) == way


def test_a_number_counts_by_its_sign_in_a_role_and_a_named_rule_keeps_its_group():
    rules = [f"IF THEN (new_speed, {value})" for value in (0, 3, "fuel")]
    plan = plan_of("\n".join([*rules, "IF THEN [group=a]"]))
    keys = [key_of(rule, "role", plan, THESIS) for rule in plan.rules]
    assert keys == ["new_speed = 0", "new_speed > 0", "new_speed by formula", "a"]


def test_steering_finds_the_rules_that_an_or_makes_and_a_states_uses(tmp_path):
    text = "world clp1\ntag up\nIF state is up OR dist_to_target = 11 THEN wait\n"
    (path := tmp_path / "plan.rules").write_text(f"{text}ELSE fire AND state = up\n")
    assert groups_of(path, "action").locked("fire") == f"{text}ELSE fire AND state = up [locked]\n"
    assert groups_of(path, "tag").named("up", "high") == path.read_text().replace("up", "high")
    with pytest.raises(UsageError, match="alternatives of the rule on line 3"):
        groups_of(path, "tag").locked("up")


def test_a_runs_history_puts_each_version_in_the_role_that_its_text_has(tmp_path):
    seed, world = read_plan("world hide-and-seek\nIF THEN turn = 0 [group=own]\nIF THEN head = 90")
    run = learn(world, learner="saga", seeds=[seed], episodes=600, out=tmp_path / "run.saga")
    found = groups(run, "role", {"head > 0": "away"})
    for version in map(int, run.events["conditions"].nonzero()[0]):
        key = key_of(run.rule(version), "role", seed, world.schema, {"head > 0": "away"})
        assert found.keys[found.of_version[version]] == key
    assert {"own", "away"} < set(found.keys)


def test_an_episode_of_learning_shows_its_lets_and_the_rules_that_a_guard_blocked(tmp_path):
    text = "world clp1\nlet gap = dist_to_target - 13\nnever fire IF gap > 0\n"
    text += "shoot: IF THEN fire [locked]"
    run = learn(
        "clp1", learner="saga", seeds=[read_plan(text)[0]], episodes=30, out=tmp_path / "r.saga"
    )
    for episode in relive(run, 1), stored_traces(run)[0].episode:
        move = episode.moves[0]
        assert move.sensors == {"dist_to_target": 15, "gap": 2}
        assert why(move, move.blocked[0].rule, run.schema).text.endswith("bans fire, as gap is 2.")
