import base64
import io
import json
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from PIL import Image

from saga.engine import Run, evaluate, export_from, learn, read_plan
from saga.engine.catalogue import Untrusted, make_world, named_world
from saga.engine.common.errors import SagaError
from saga.engine.export import export
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.tracing.replay import replay
from support.runs import rewrite

BALANCE = """select first
IF (obs_2, 0.03, inf) THEN (action, 1)
IF (obs_2, -inf, -0.03) THEN (action, 0)
IF (obs_3, 0, inf) THEN (action, 1)
"""
BIT = spaces.Discrete(2)


class Scripted(gymnasium.Env):
    """Always observes the same, and pays 1 a move."""

    def __init__(self, script, pay: float = 1):
        self.observation_space, self.seen = script.get("space", BIT), script.get("seen", 0)
        self.action_space, self.info = script.get("acts", BIT), script.get("info", {})
        self.ends, self.pay, self.taken = script.get("ends", (True, False)), pay, []

    def reset(self, *, seed=None, options=None):
        return self.seen, self.info

    def step(self, action):
        self.taken.append(action)
        return self.seen, self.pay, *self.ends, self.info


@pytest.fixture
def scripted():
    def build(options=None, **script):
        gymnasium.registry.pop("Scripted-v0", None)
        gymnasium.register("Scripted-v0", Scripted, kwargs={"script": script})
        world = make_world("gym:Scripted-v0", options)
        world.env.taken.clear()
        return world

    yield build
    gymnasium.registry.pop("Scripted-v0", None)


def played(world, text="", **how):
    return replay(read_plan(text, world)[0], world, **how)


def test_an_episode_is_the_one_that_gymnasium_itself_plays(monkeypatch):
    world, seeds = make_world("gym:CartPole-v1"), []
    reset = world.env.reset
    monkeypatch.setattr(
        world.env, "reset", lambda seed, **_: seeds.append(seed) or reset(seed=seed)
    )
    episode = played(world, BALANCE, image_bytes=0)

    env, over, angles, total = gymnasium.make("CartPole-v1"), False, [], 0
    seen, _ = env.reset(seed=seeds[-1])
    while not over:
        angles.append(float(seen[2]))
        push = seen[2] > 0 if abs(seen[2]) >= 0.03 else seen[3] >= 0
        seen, reward, fell, timed_out, _ = env.step(int(push))
        over, total = fell or timed_out, total + reward
    assert [move.sensors["pole_angle"] for move in episode.moves] == angles
    assert (episode.payoff, episode.won) == (total, total >= 475)


def test_a_case_is_the_same_every_time_and_cases_differ():
    world = make_world("gym:CartPole-v1")
    starts = [played(world, case=case, image_bytes=0).moves[0].sensors for case in (0, 1, 0)]
    assert starts[0] == starts[2] != starts[1]


def test_nested_observations_become_sensors_in_gymnasiums_order(scripted):
    space = spaces.Dict(
        {
            "b": spaces.Tuple((spaces.Discrete(3, start=-1), spaces.MultiBinary(2))),
            "a": spaces.Box(0, 9, (2, 2)),
            "c": spaces.MultiDiscrete([4, 5], start=[1, 0]),
        }
    )
    seen = {"c": np.array([4, 0]), "b": (-1, np.int8([1, 0])), "a": np.float32([[1, 2], [3, 4.5]])}
    world = scripted(space=space, seen=seen)
    values = [1, 2, 3, 4.5, -1, 1, 0, 4, 0]
    names = ["a_0", "a_1", "a_2", "a_3", "b_0", "b_1_0", "b_1_1", "c_0", "c_1"]
    assert played(world).moves[0].sensors == dict(zip(names, values, strict=True))
    assert [sensor.alias for sensor in world.schema.sensors] == [f"obs_{n}" for n in range(9)]
    ranges = [(s.low, s.high) for s in world.schema.sensors if s.whole]
    assert ranges == [(-1, 1), (0, 1), (0, 1), (1, 4), (0, 4)]
    assert world.schema.sensor["a_2"].meaning == "observation['a'][1, 0], 0 to 9"


def test_a_reading_outside_its_box_is_taken_as_it_is(scripted):
    most = np.finfo(np.float32).max
    box = spaces.Box(np.float32([-1.2, -most]), np.float32([0.6, most]))
    world = scripted(space=box, seen=np.float32([7, 0]))
    assert played(world, "IF (obs_0, 6, 8) THEN (action, 1)").moves[0].actions == {"action": "1"}
    stated = [sensor.meaning.partition(", ")[2] for sensor in world.schema.sensors]
    assert stated == ["-1.2 to 0.6", "-inf to inf"]


@pytest.mark.parametrize(
    ("acts", "text", "wanted"),
    [
        (spaces.Discrete(3, start=5), "", 5),
        (spaces.Discrete(3, start=5), "IF THEN (action, 7)", 7),
        (spaces.Box(-1, 1, (2,)), "IF THEN (action_1, 0.5)", [0, 0.5]),
        (spaces.Box(2, 3, (1, 2)), "IF THEN (action_0, obs_0 + 9)", [[3, 2]]),
        (spaces.MultiDiscrete([2, 3]), "IF THEN (action_1, 2)\nIF THEN (action_0, 1)", [1, 2]),
        (spaces.MultiBinary(2), "IF THEN (action_1, 1)", [0, 1]),
    ],
)
def test_actions_arrive_as_members_of_the_space(scripted, acts, text, wanted):
    world = scripted(acts=acts)
    played(world, text)
    (taken,) = world.env.taken
    assert acts.contains(taken)
    assert np.array_equal(taken, wanted)


def test_a_masked_action_is_never_taken(scripted):
    world = scripted(acts=spaces.Discrete(3), info={"action_mask": np.int8([0, 1, 1])})
    played(world, "select first\nIF THEN (action, 0)\nIF THEN (action, 2)")
    played(world, "IF THEN (action, 0)")
    assert world.env.taken == [2, 1]


def test_every_kind_of_ending_ends_an_episode(scripted):
    assert played(scripted(ends=(False, True))).payoff == 1
    assert played(scripted(ends=(False, False))).payoff == 1000
    assert played(scripted({"time_limit": 7, "pay": 0.5}, ends=(False, False))).payoff == 3.5
    assert len(played(make_world("gym:MountainCar-v0"), image_bytes=0).moves) == 200


def test_the_threshold_counts_as_a_solution_only_for_the_environment_as_registered():
    assert make_world("gym:cartpole", {"obs_0": "x"}).good_mean == 475
    assert make_world("gym:CartPole-v1", {"time_limit": 2000}).good_mean is None


def test_an_id_without_its_version_means_the_newest(monkeypatch):
    for id_ in "all-vans-v2", "all-vans-v10":
        spec = EnvSpec(id_, Scripted, kwargs={"script": {}})
        monkeypatch.setitem(gymnasium.registry, id_, spec)
    assert make_world("gym:all-vans").name == "gym:all-vans-v10"


def test_a_named_sensor_answers_to_both_names_and_is_exported_by_the_new():
    world = make_world("gym:CartPole-v1", {"obs_2": "pole_angle"})
    text = export(read_plan(BALANCE, world)[0], world.schema)
    assert "world gym:CartPole-v1 obs_2=pole_angle" in text
    assert "(pole_angle, 0.03, inf)" in text
    named, numbered = read_plan(text)[0], read_plan(BALANCE, make_world("gym:CartPole-v1"))[0]
    assert evaluate(named, episodes=3) == evaluate(numbered, episodes=3)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"space": spaces.Box(0, 255, (96, 96, 3), np.uint8)}, r"an image \(96 by 96 by 3\)"),
        ({"space": spaces.Dict({"eye": spaces.Box(0, 1, (84, 84))})}, "an image"),
        ({"space": spaces.Text(5)}, "observes a Text space"),
        ({"space": spaces.Box(0, 1, (10**6,))}, "1,000,000 numbers, and the most is 1,000"),
        ({"acts": spaces.Tuple((BIT, spaces.Text(3)))}, "acts in a Text space"),
        ({"seen": 2}, r"the observation 2, which is not in Discrete\(2\)"),
        ({"space": spaces.Box(0, 1, (2,)), "seen": np.zeros(3)}, "which is not in Box"),
        ({"space": spaces.Box(0, 1, (1,)), "seen": np.array([np.nan])}, r"observation \[nan\]"),
        ({"info": {"action_mask": [1]}}, "not one number for each action"),
        ({"options": {"pay": "inf"}}, r"a reward of inf. \(on move 1 of case 0\)"),
        ({"options": {"obs_0": "internal"}}, "obs_0 needs a name of its own"),
        ({"options": {"action_names": "a,b,c"}}, "action_names needs 2 names, not 3"),
        ({"options": {"obs_1": "x"}}, 'has no option "obs_1"'),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(scripted, script, message):
    with pytest.raises(SagaError, match=message):
        played(scripted(**script))


@pytest.mark.parametrize("first", [None, 0, np.zeros(2), (0, 1), (0, {}, {})])
def test_a_reset_in_the_old_style_is_told_the_new(scripted, monkeypatch, first):
    monkeypatch.setattr(Scripted, "reset", lambda self, **_: first)
    with pytest.raises(SagaError, match="reset must return an observation and a dict"):
        scripted()


def test_an_unknown_id_and_a_missing_extra_say_what_to_do(monkeypatch):
    with pytest.raises(SagaError, match='Did you mean "Acrobot-v1"'):
        make_world("gym:Acrobat-v1")
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(SagaError, match=r'pip install "saga-workbench\[gym\]"'):
        make_world("gym:Acrobot-v1")


OWN = """import gymnasium

class Leaky(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)
    def reset(self, *, seed=None, options=None):
        return 0, {}
    def step(self, action):
        return 0, 1 / int(action), True, False, {}

gymnasium.register("Leaky-v0", Leaky)
"""


def test_a_users_module_needs_consent_and_is_blamed_by_its_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leaky.py").write_text(OWN)
    with pytest.raises(Untrusted):
        named_world("gym:leaky:Leaky-v0", {}, tmp_path, False)
    assert "leaky" not in sys.modules
    world = named_world("gym:leaky:Leaky-v0", {}, tmp_path, True)
    assert played(world, "IF THEN (action, 1)").payoff == 1
    with pytest.raises(SagaError, match=r"leaky\.py:8: error: ZeroDivisionError"):
        played(world)


def test_a_replay_has_the_rendering_and_prints_nothing(capfd):
    episode = played(make_world("gym:CartPole-v1"))
    pictures = [episode.moves[0].picture, episode.picture]
    first, last = (Image.open(io.BytesIO(base64.b64decode(p.shapes[0].png))) for p in pictures)
    assert first.size == (300, 200)
    assert first.convert("RGB").tobytes() != last.convert("RGB").tobytes()
    assert capfd.readouterr() == ("", "")


def test_without_pygame_a_replay_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    episode = played(make_world("gym:CartPole-v1"))
    assert episode.picture is None
    assert "needs pygame" in episode.picture_note


def test_a_run_from_before_names_keeps_its_numbers_in_its_world_too(tmp_path):
    numbered = make_world("gym:CartPole-v1", {"numbered": True})
    seeds = [read_plan(BALANCE, numbered)[0]]
    path = learn(numbered, learner="saga", seeds=seeds, episodes=1, out=tmp_path / "a.saga").path

    def as_it_was(rows):
        setup = json.loads(rows[0][0]) | {"options": {}}
        del setup["schema"]["spaces"]
        return [[json.dumps(setup)]]

    rewrite(path, "setup", as_it_was)
    run = Run(path)
    worlds = [make_world(run.setup.world, options) for options in (run.setup.options, {})]
    own, named = (replay(run.best_plan(), world, image_bytes=0) for world in worlds)
    assert own.moves[-1].sensors["obs_2"] == named.moves[-1].sensors["pole_angle"]
    assert export_from(run).startswith("world gym:CartPole-v1\n")
    assert "(obs_2, 0.03, inf) THEN (action, 1)" in export_from(run)


def test_an_action_can_be_forced_by_its_number():
    episode = played(make_world("gym:CartPole-v1"), forced={0: {"action": "1"}}, image_bytes=0)
    assert episode.moves[1].sensors["cart_velocity"] > episode.moves[0].sensors["cart_velocity"]


def test_a_run_keeps_only_so_many_pictures(tmp_path):
    seed = read_plan(BALANCE, make_world("gym:CartPole-v1"))[0]
    run = learn("gym:CartPole-v1", seeds=[seed], episodes=2, out=tmp_path / "run.saga")
    episode = stored_traces(run)[0].episode
    sizes = [len(move.picture.shapes[0].png) for move in episode.moves if move.picture]
    assert 100 < len(sizes) < len(episode.moves)
    assert sum(sizes) < 210_000
    assert "first moves" in episode.picture_note
