"""Environments in the many ways that people write them. Each is held to a plain loop."""

import gc
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers

from saga.engine import SagaError, export_plan, make_world, read_plan, replay
from saga.engine.rules.schema import Schema
from saga.engine.worlds.vetting import vet

CLIMB = "IF THEN (action, 1)"


class Stairs(gymnasium.Env):
    """Action 1 climbs a stair, and each of five moves pays the height."""

    observation_space, action_space = spaces.Box(0, 9999, (1,)), spaces.Discrete(2)
    moves = 5

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.height, self.time = 0, 0
        return np.float32([0]), self.info()

    def info(self):
        return {}

    def climb(self, action):
        return int(action)

    def pay(self):
        return self.height

    def step(self, action):
        self.height, self.time = self.height + self.climb(action), self.time + 1
        return np.float32([self.height]), self.pay(), False, self.time == self.moves, self.info()


def stairs(**members):
    return type("Stairs", (Stairs,), members)


def played(maker, text=CLIMB, **options):
    world = make_world(maker, options)
    return replay(read_plan(text, world)[0], world, image_bytes=0)


def policy_for(world, text, schema=None):
    module = {}
    exec(export_plan(read_plan(text, world)[0], schema or world.schema, "python"), module)
    return module["Policy"]()


def in_a_loop(env, policy):
    (seen, info), over, total = env.reset(seed=0), False, 0
    while not over:
        mask = env.action_masks() if hasattr(env, "action_masks") else None
        action = policy.action_for(seen, info, mask)
        assert env.action_space.contains(action)
        seen, reward, ended, timed_out, info = env.step(action)
        over, total = ended or timed_out, total + reward
    return total


def _never(*_):
    raise AssertionError


@pytest.mark.parametrize(
    "maker",
    [
        Stairs,
        Stairs(),
        lambda: Stairs(),
        partial(Stairs),
        lambda: wrappers.RecordEpisodeStatistics(wrappers.FrameStackObservation(Stairs(), 2)),
        lambda: wrappers.RenderCollection(stairs(render_mode="rgb_array", render=_never)()),
        stairs(metadata={"render_modes": None}),
        stairs(metadata={"render_modes": ["rgb_array"]}),
        stairs(climb=lambda self, action: action.item()),
        stairs(pay=lambda self: np.array([self.height])),
        stairs(reset=lambda self, seed, options: Stairs.reset(self, seed=seed)),
        stairs(reset=lambda self, seed=None: Stairs.reset(self, seed=seed)),
        stairs(render_mode="human", pay=lambda s: _never() if s.render_mode else s.height),
    ],
)
def test_what_runs_in_a_plain_loop_plays(maker):
    assert played(maker).payoff == 1 + 2 + 3 + 4 + 5


@pytest.mark.parametrize(
    ("maker", "moves"),
    [
        (stairs(moves=1200), 1200),
        (lambda: wrappers.TimeLimit(stairs(moves=0)(), 1100), 1100),
    ],
)
def test_an_environments_own_time_limit_stays(maker, moves):
    assert len(played(maker).moves) == moves


def test_a_registered_wrapper_finds_the_time_limit():
    extra = (wrappers.TimeAwareObservation.wrapper_spec(),)
    spec = gymnasium.envs.registration.EnvSpec(
        "T-v0", Stairs, None, False, 3, additional_wrappers=extra
    )
    assert [move.sensors["obs_1"] for move in played(spec).moves] == [0, 1, 2]


class Fussy(Stairs):
    def __init__(self, goal, noise=0, size=None, time_limit=7, **more):
        self.given = goal, noise, size, time_limit, more


def test_any_argument_can_be_set():
    options = {"goal": "door", "noise": "0.1", "size": "(3, 4)", "time_limit": "2", "x": "true"}
    world = make_world(Fussy, options)
    assert world.env.given == ("door", 0.1, (3, 4), 2, {"x": True})
    assert make_world(Fussy, world.changed_options).env.given == world.env.given
    assert len(played(Fussy, goal=1, max_episode_steps=3).moves) == 3
    with pytest.raises(SagaError, match="needs a value for goal"):
        make_world(Fussy)
    lake = make_world("gym:FrozenLake-v1", {"desc": '["SF", "HG"]', "map_name": "None"})
    assert lake.schema.sensors[0].high == 3


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"step": lambda self, action: (np.float32([0]), 0, True, {})}, "step returned four"),
        ({"reset": lambda self: np.float32([0])}, "reset takes no seed"),
        ({"reset": lambda self, **_: np.float32([0])}, "reset must return"),
    ],
)
def test_the_old_api_is_named_at_the_users_line(members, words):
    with pytest.raises(SagaError, match=rf"test_gym_kinds.py:\d+: error: {words}.*old gym API"):
        played(stairs(**members))


def test_all_that_is_made_is_closed_and_what_is_lent_is_left_as_it_was():
    log = []
    kind = stairs(__init__=lambda _: log.append(1), close=lambda _: log.append(-1))
    world = make_world(kind)
    vet(world)
    lent = kind()
    lent.render_mode = "human"
    played(lent)
    del world
    gc.collect()
    assert (sum(log), lent.render_mode) == (1, "human")


class Shelf(Stairs):
    """Each of three moves takes an item, worth 1, 2, 4 or 8. It trusts the mask."""

    action_space, moves = spaces.Discrete(4), 3

    def reset(self, *, seed=None, options=None):
        self.left = np.ones(4, np.int8)
        return super().reset(seed=seed)

    def climb(self, action):
        self.taken = int(np.ravel(action["item"] if isinstance(action, dict) else action)[0])
        self.left[self.taken] = 0
        return 0

    def pay(self):
        return 2**self.taken


TWO = {"action_space": spaces.MultiDiscrete([4, 2])}
NAMED = {"action_space": spaces.Dict(item=spaces.Discrete(4), speed=spaces.Box(0, 1))}


@pytest.mark.parametrize(
    "members",
    [
        {"info": lambda self: {"action_mask": self.left}},
        {"info": lambda self: {"action_mask": self.left} if self.time else {}},
        {"action_masks": lambda self: self.left.astype(bool)},
        TWO | {"info": lambda self: {"action_mask": (self.left, np.int8([1, 1]))}},
        TWO | {"action_masks": lambda self: [*self.left, True, False]},
        NAMED | {"info": lambda self: {"action_mask": {"item": self.left, "speed": None}}},
    ],
)
def test_a_mask_holds_wherever_it_is_in_play_and_in_an_export(members):
    kind = type("Masked", (Shelf,), members)
    world = make_world(kind)
    text = "select first\nIF THEN (action, 3)\nIF THEN (action, 1)"
    text = text.replace("action", world.schema.actions[0].name)
    assert played(kind, text).payoff == 8 + 2 + 1
    assert in_a_loop(kind(), policy_for(world, text)) == 8 + 2 + 1
    with pytest.raises(ValueError, match="mask"):
        policy_for(world, text).action_for(np.float32([0]))


@pytest.mark.parametrize(
    ("acts", "text", "climb"),
    [
        (spaces.Discrete(3, start=-1), "", lambda self, a: -a),
        (spaces.Box(-1, 1, (1, 2)), "IF THEN (action_1, 1)", lambda self, a: a.astype(int)[0, 1]),
        (spaces.MultiBinary(2), "IF THEN (action_1, 1)", lambda self, a: int(a[1] - a[0])),
        (spaces.Tuple([spaces.Discrete(2)] * 2), "IF THEN (action_0, 1)", lambda self, a: a[0]),
    ],
)
def test_an_export_acts_in_the_space(acts, text, climb):
    kind = stairs(action_space=acts, climb=climb)
    assert played(kind, text).payoff == in_a_loop(kind(), policy_for(make_world(kind), text)) == 15


LEAN = "select first\nIF (pole_spin, 0, inf) THEN (action, push_right)\nIF THEN (action, push_left)"


def test_numbered_names_load_and_an_export_takes_and_gives_them(tmp_path):
    world = make_world("gym:CartPole-v1")
    numbered = LEAN.replace("pole_spin", "obs_3").replace("push_right", "1")
    assert read_plan(numbered, world)[0].rules == read_plan(LEAN, world)[0].rules
    policy = policy_for(world, LEAN)
    assert policy.act({"obs_3": 1}) == policy.act({"pole_spin": 1}) == {"action": "1"}

    (tmp_path / "policy.py").write_text(
        export_plan(read_plan(LEAN, world)[0], world.schema, "python")
    )
    alone = "from policy import Policy; assert Policy().action_for([0, 0, 0, 1]) == 1"
    subprocess.run([sys.executable, "-S", "-c", alone], cwd=tmp_path, check=True)


def test_an_older_runs_export_finds_its_sensors_from_their_meanings():
    world = make_world("gym:Blackjack-v1")
    older = Schema(world.schema.sensors, world.schema.actions)
    policy = policy_for(world, "IF (dealer_card, 7, 10) THEN (action, hit)", older)
    assert [policy.action_for((12, card, 0)) for card in (6, 7)] == [0, 1]


@pytest.mark.parametrize(
    "name",
    [
        "CartPole-v1",
        "MountainCar-v0",
        "MountainCarContinuous-v0",
        "Pendulum-v1",
        "Acrobot-v1",
        "Blackjack-v1",
        "CliffWalking",
        "FrozenLake8x8-v1",
        "Taxi",
    ],
)
def test_the_well_known_environments_have_names(name):
    schema = make_world(f"gym:{name}").schema
    assert all(sensor.alias for sensor in schema.sensors)
    assert all(action.alias or action.aliases for action in schema.actions)


def test_names_come_from_options_before_metadata_before_our_own():
    kind = stairs(metadata={"sensor_names": ["height"], "action_names": "rest, climb"})
    assert played(kind, "IF (height, 0, 1) THEN (action, climb)").payoff == 1 + 2 + 2 + 2 + 2
    assert played(kind, "IF THEN (action, up)", action_names="stay,up").payoff == 15
    sensors = make_world("gym:MountainCar-v0", {"obs_1": "position"}).schema.sensor
    assert list(sensors) == ["obs_0", "position"]


def test_an_environment_as_made_is_named_by_its_id_unless_it_has_been_altered():
    env = gymnasium.make("Pendulum-v1", g=3.0, max_episode_steps=50)
    world = make_world(env)
    assert (world.name, world.changed_options) == ("gym:Pendulum-v1", {"g": 3, "time_limit": 50})
    env.unwrapped.max_speed = 2
    assert (make_world(env).name, make_world(env).env) == ("Pendulum-v1", env)


def test_a_file_may_hold_an_environment_that_is_not_registered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = Path(__file__).read_text("utf-8")
    source = source[source.index("class Stairs") : source.index("def stairs")]
    maker = "def short(): return gymnasium.wrappers.TimeLimit(Stairs(), 2)"
    imports = "import gymnasium, numpy as np\nfrom gymnasium import spaces"
    Path("climb.py").write_text(f"{imports}\n{source}\n{maker}")
    assert (played("climb.py").payoff, played("climb.py:short").payoff) == (15, 3)


@pytest.mark.parametrize(
    "draw",
    [
        lambda self: random.randrange(10**6),
        lambda self: np.random.randint(10**6),
        lambda self: self.own.integers(10**6),
        lambda self: self.np_random.integers(10**6),
        lambda self: self.observation_space.sample()[0],
    ],
)
def test_an_environment_that_ignores_its_seed_is_made_to_repeat(draw):
    kind = stairs(
        __init__=lambda self: setattr(self, "own", np.random.default_rng()),
        reset=lambda self, seed=None, options=None: Stairs.reset(self),
        pay=draw,
    )
    world = make_world(kind)
    vet(world)
    plan = read_plan("", world)[0]
    first, other, again = (replay(plan, world, case).payoff for case in (0, 1, 0))
    assert first == again == played(kind, "").payoff != other


def test_an_environment_that_keeps_state_can_be_made_anew_for_each_episode():
    kind = stairs(wear=0, pay=lambda self: setattr(self, "wear", self.wear + 1) or self.wear)
    with pytest.raises(SagaError, match="remake=true"):
        vet(make_world(kind))
    world = make_world(kind, {"remake": True})
    vet(world)
    assert replay(read_plan("", world)[0], world).payoff == 1 + 2 + 3 + 4 + 5


def test_a_map_that_is_new_each_time_is_refused_though_the_first_episode_is_alike(monkeypatch):
    maps = iter([["SFFF", "FHFH", "FFFH", "HFFG"], ["SFFF", "FHFH", "HFFH", "HFFG"]])
    monkeypatch.setattr(
        "gymnasium.envs.toy_text.frozen_lake.generate_random_map", lambda: next(maps)
    )
    with pytest.raises(SagaError, match=r"self\.desc.*each time that it is built"):
        vet(make_world("gym:FrozenLake-v1", {"map_name": "None"}))


def test_a_wrapper_that_learns_from_earlier_episodes_is_refused_by_name():
    with pytest.raises(SagaError, match=r"two different episodes.*NormalizeObservation\.obs_rms"):
        vet(make_world(lambda: wrappers.NormalizeObservation(Stairs())))
