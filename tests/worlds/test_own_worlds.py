"""A user's Python file: how it is named, trusted, played and blamed."""

import copy
import os
import re
import shutil
import statistics
from pathlib import Path

import numpy as np
import pytest

from saga.engine import (
    FileError,
    Run,
    UsageError,
    check_world,
    evaluate,
    export_from,
    learn,
    load_plan,
    make_world,
    read_plan,
    replay,
    resume,
)
from saga.engine.catalogue import checker
from saga.engine.rules.loading import check_text
from saga.engine.simulation import (
    Boolean,
    Cyclic,
    Linear,
    List,
    Order,
    Pattern,
    Picture,
    Shape,
    Simulation,
    Tree,
    option,
)
from saga.engine.worlds import probing
from saga.engine.worlds.episode_random import RandomSource
from saga.resources import EXAMPLE_WORLDS, example_world

TRAM, SEED = example_world("tram")
MARK = "\nopen('ran', 'a').write('x')\n"
MANUAL = (Path(__file__).parents[2] / "docs" / "own-worlds.md").read_text("utf-8")
PLAIN, FAST = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
SENSE = '{"distance": self.distance, "speed": self.speed}'
COUNT, ACTIONS, FASTER = "self.moves += 1", "actions = (", 'Order("faster")'


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").mkdir()
    Path("a/tram.py").write_text(TRAM)
    Path("a/tram.rules").write_text(SEED)


def edited(old, new):
    assert old in TRAM
    everything = TRAM.replace("Linear, Order, Random, Simulation, Values", "*")
    Path("a/tram.py").write_text(everything.replace(old, new))


def line_of(text):
    lines = Path("a/tram.py").read_text().splitlines()
    return (
        f"{Path('a/tram.py')}:{next(n for n, line in enumerate(lines, 1) if text in line)}: error:"
    )


def run_of(episodes, out="a/run.saga", world="a/tram.py"):
    return learn(world, learner="saga", seeds=["a/tram.rules"], episodes=episodes, out=out)


@pytest.mark.parametrize("name", EXAMPLE_WORLDS)
def test_an_example_passes_its_check_and_its_seed_plays(name):
    for suffix, text in zip(("py", "rules"), example_world(name), strict=True):
        Path(f"{name}.{suffix}").write_text(text)
    findings = check_world(f"{name}.py")
    assert (findings.errors, findings.warnings) == ([], [])
    wins = evaluate(f"{name}.rules", trust=True).win_rate
    # In nim, against a player who takes one, it always comes to two or three stones on its turn.
    # The patrol is right about all civilians, and about hostiles in two seas of three: 5 of 9.
    assert (
        wins
        == {
            "tram": 1,
            "greenhouse": None,
            "patrol": pytest.approx(5 / 9, abs=0.06),
            "nim": 1,
        }[name]
    )


def test_code_that_a_file_names_runs_only_with_consent():
    Path("a/tram.py").write_text(TRAM + MARK)
    asked = []
    for attempt in (
        lambda: load_plan("a/tram.rules"),
        lambda: evaluate("a/tram.rules"),
        lambda: evaluate("a/tram.rules", options={"critic": "win"}),
        lambda: export_from("a/tram.rules", "english"),
        lambda: load_plan("a/tram.rules", trust=asked.append),
    ):
        with pytest.raises(FileError, match=r"tram.rules:2:7: error: .* add --trust"):
            attempt()
    with pytest.raises(FileError, match="clp1 has no sensor"):
        learn("clp1", seeds=["a/tram.rules"])
    assert (Path("ran").exists(), asked) == (False, [str(Path("a/tram.py").resolve())])
    assert evaluate("a/tram.rules", "a/tram.py", episodes=5).win_rate == 1


def test_a_run_is_read_without_consent_but_not_played():
    run_of(200)
    Path("a/tram.py").write_text(TRAM + MARK)
    for format in "rules", "english", "python", "json", "csv":
        assert "a/tram.py" in export_from("a/run.saga", format)
    for attempt in lambda: resume("a/run.saga", episodes=300), lambda: evaluate("a/run.saga"):
        with pytest.raises(FileError, match="--trust"):
            attempt()
    assert not Path("ran").exists()


@pytest.mark.parametrize("ending", ["", "1 / 0"])
def test_typing_runs_the_file_once_for_each_version_of_it(ending):
    for version in range(2):
        Path("a/tram.py").write_text(f"{TRAM}{MARK}{ending}\n# {version}")
        for length in range(len(SEED) - 20, len(SEED)):
            check_text(SEED[:length], folder=Path("a"), trust=True)
    assert Path("ran").read_text() == "xx"


@pytest.mark.parametrize("format", ["rules", "json", "csv"])
def test_an_export_finds_its_world_from_its_own_folder(format):
    Path("b/c").mkdir(parents=True)
    assert "../../a/tram.py" in export_from(
        "a/tram.rules", format, out=f"b/c/p.{format}", trust=True
    )
    os.chdir("b")
    assert evaluate(f"c/p.{format}", episodes=5, trust=True).win_rate == 1


def test_an_export_never_replaces_its_world():
    with pytest.raises(UsageError, match="no output replaces it"):
        export_from("a/tram.rules", "python", out="a/tram.py", trust=True)


def test_a_run_resumes_exactly_after_moving_alone_or_with_its_world():
    whole = run_of(900, "whole.saga")
    run_of(300)
    shutil.move("a/run.saga", "run.saga")
    resume("run.saga", episodes=600, trust=True)
    shutil.move("run.saga", "a/run.saga")
    shutil.move("a", "b")
    assert (
        resume("b/run.saga", episodes=900, trust=True).strengths.tolist()
        == whole.strengths.tolist()
    )


@pytest.mark.parametrize(
    ("file", "old", "new"), [("tram.py", "LIMIT", "LIMIT - 25"), ("timetable.py", "30", "5")]
)
def test_an_edit_to_the_world_or_its_neighbour_refuses_a_resume(file, old, new):
    Path("a/timetable.py").write_text("LIMIT = 30\n")
    edited("self.moves == 30", "self.moves == timetable.LIMIT")
    Path("a/tram.py").write_text(f"import timetable\n{Path('a/tram.py').read_text()}")
    run_of(100)
    Path("a", file).write_text(Path("a", file).read_text().replace(old, new))
    with pytest.raises(FileError, match=r"has changed since this run.*--from"):
        resume("a/run.saga", episodes=200, trust=True)
    assert evaluate("a/tram.rules", episodes=10, trust=True).moves == 50


def test_a_file_with_several_worlds_needs_a_name():
    Path("a/tram.py").write_text(f"{TRAM}\nclass Slow(Tram):\n    top_payoff = 7\n")
    with pytest.raises(UsageError, match=r"tram\.py:Tram or tram\.py:Slow"):
        make_world("a/tram.py")
    assert make_world("a/tram.py:Slow").top_payoff == 7


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("a/tram", "a/tram.py"), ("Taxi-v4", "gym:Taxi-v4"), ("t.tsv", "table:t.tsv")],
)
def test_a_name_that_lacks_its_prefix_or_suffix_gets_it_as_a_hint(typed, meant):
    with pytest.raises(UsageError, match=f'Did you mean "{meant}"'):
        make_world(typed)


class Echo(Simulation):
    """Senses what it was last told."""

    sensors = actions = (
        Linear("n", 0, 9, whole=True),
        Cyclic("angle"),
        Tree("sky", {"any": ["wet", "dry"]}),
        List("sea", ["calm", "rough"]),
        Boolean("flag"),
        Pattern("word", 64),
    )
    groups = ()
    length = option(2, low=1)

    def reset(self, rng):
        self.moves = 0
        self.now = {
            "n": 1,
            "angle": -90,
            "sky": "wet",
            "sea": "calm",
            "flag": True,
            "word": "0" * 64,
        }

    def sense(self):
        return self.now

    def possible(self, name, value):
        return value not in (3, "1" * 64)

    def step(self, actions):
        self.now, self.moves = self.now | actions, self.moves + 1
        return self.moves == self.length

    def payoff(self):
        return self.now["n"] * (type(self.now["n"]) is int)


def test_all_six_types_go_out_and_come_back():
    word = "1" + "0" * 62 + "1"
    plan, world = read_plan(
        f"""select first
        IF THEN (n, 3)
        IF THEN (word, {"1" * 64})
        IF THEN (n, 4) (angle, angle + 0.5) (sky, dry) (sea, rough) (flag, FALSE) (word, {word})""",
        make_world(Echo, {"length": "3"}),
    )
    told = {"n": 4, "angle": 270.5, "sky": "dry", "sea": "rough", "flag": False, "word": word}
    assert replay(plan, world).moves[1].sensors == told
    score = evaluate(plan, world, episodes=2)
    assert (score.moves, score.mean_payoff, score.win_rate) == (6, 4, None)
    assert world.simulation.now == told | {"angle": 271.5}


class Guess(Simulation):
    sensors, actions, one_move = (Boolean("heads"),), (Order("call"),), True

    def reset(self, rng):
        self.heads = rng.random() < 0.25

    def sense(self):
        return {"heads": self.heads}

    def step(self, actions):
        self.right = self.heads == ("call" in actions)
        return True

    def payoff(self):
        return float(self.right)


def test_a_script_can_give_its_class():
    plan, world = read_plan("IF THEN (call, TRUE)", make_world(Guess))
    assert world.one_move
    assert evaluate(plan, Guess, episodes=10_000).mean_payoff == pytest.approx(0.25, abs=0.02)


MISTAKES = [
    (SENSE, SENSE.replace("self.speed", "self.speed + 1"), "def sense", 'gave 4 for "speed"'),
    (SENSE, SENSE.replace("self.speed", "self.speed / 2"), "def sense", 'gave 0.5 for "speed"'),
    (SENSE, SENSE.replace("self.speed", "str(self.speed)"), "def sense", "gave '0' for"),
    (SENSE, SENSE.replace("self.speed", "None"), "def sense", "may_be_missing"),
    (SENSE, SENSE.replace('"speed"', '"sped"'), "def sense", 'Did you mean "speed"'),
    (SENSE, '{"distance": 1}', "def sense", 'no value for "speed"'),
    (SENSE, "[1, 2]", "def sense", "not a dict"),
    ("return self.won() or", "return 0, self.won() or", "def step", "not True or False"),
    ("return 100 - self.moves if", "return float('nan') if 1 else 0 if", "def payoff", "finite"),
    (COUNT, f"{COUNT}; 1 / (3 - self.moves)", COUNT, "ZeroDivisionError.*on move 3"),
    (COUNT, f"{COUNT}; Random().choice([])", COUNT, "IndexError"),
    (COUNT, f"{COUNT}; raise SystemExit", COUNT, "SystemExit"),
    (COUNT, f"{COUNT} +", COUNT, "SyntaxError"),
    ("self, actions: Values", "self", "def step", "TypeError"),
    ("0, 30, whole", "30, 0, whole", "sensors =", "low <= high"),
    ("def payoff", "def pay_off", "class Tram", "needs a method payoff"),
    ("actions = (", "orders = (", "class Tram", "needs a list such as actions"),
    ("0, 30, whole", "0, None, whole", "sensors =", "numbers for low and high"),
    ("0, 30, whole=True", "0, 30, 'to go'", "sensors =", "Words go in meaning"),
    (FASTER, "List('gear', {'low', 'high'})", "actions =", "a list of names"),
    (FASTER, "Tree('gear', {'any': 'low'})", "actions =", "under each inner node"),
    (FASTER, "Tree('gear', {'any': {'low': ['a'], 'b': []}})", "actions =", "each inner node"),
    (ACTIONS, f"groups = [['fast']]; {ACTIONS}", "class Tram", "not an action"),
    (ACTIONS, f"groups = [sensors]; {ACTIONS}", "class Tram", "lists of names"),
    (ACTIONS, f"x = option(1, choices=[1, 2]); {ACTIONS}", "x = option", "of text has choices"),
    ('("slower" in actions)', 'actions["slower"]', "change =", "use actions.get"),
    (COUNT, f"{COUNT}; self.won = False", "class Tram", "won must be a method, but it is False"),
    ("    def payoff", "    @property\n    def payoff", "class Tram", "it is a property"),
]


@pytest.mark.parametrize(("old", "new", "line", "words"), MISTAKES, ids=[m[3] for m in MISTAKES])
def test_a_mistake_names_the_users_line_in_checking_and_in_learning(old, new, line, words):
    edited(old, new)
    expected = f"{re.escape(line_of(line))} .*{words}"
    assert re.match(expected, check_world("a/tram.py").errors[0])
    with pytest.raises(FileError, match=expected):
        learn("a/tram.py", learner="saga", episodes=2000)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (" or self.moves == 30", "", "def step", "had not ended"),
        ("rng.randint", "Random().randint", "def reset", "two different episodes"),
        (COUNT, f"{COUNT}; self.speed = Random().randint(0, 1)", "def step", "two different"),
        ("0, 0\n", "getattr(self, 'speed', 0), 0\n", "def reset", "two different"),
        ("    actions =", "    top_payoff = 20\n    actions =", "def payoff", "over the top"),
    ],
)
def test_the_check_finds_what_play_alone_would_not(old, new, line, words, monkeypatch):
    monkeypatch.setattr(probing, "MOST_MOVES", 1000)
    monkeypatch.setattr(checker, "LONG_EPISODE", 100)
    edited(old, new)
    errors = check_world("a/tram.py").errors
    assert any(each.startswith(line_of(line)) and words in each for each in errors), errors


@pytest.mark.parametrize("slip", ['("slow" in actions)', 'actions.get("slow", 0)'])
def test_the_check_warns_of_a_misspelt_action(slip):
    edited('("slower" in actions)', slip)
    place = line_of("change =").replace("error", "warning")
    warning = f'{place} There is no action "slow". Did you mean "slower"?'
    assert check_world("a/tram.py").warnings[0] == warning


def test_a_world_that_is_only_slow_passes_its_check_with_a_warning(monkeypatch):
    monkeypatch.setattr(probing, "MOST_SECONDS", 0.01)
    edited(COUNT, f"{COUNT}; __import__('time').sleep(0.02)")
    findings = check_world("a/tram.py")
    assert (findings.errors, "time ran out" in findings.warnings[0]) == ([], True)


@pytest.mark.parametrize(
    ("drawn", "words"),
    [
        ("Picture((9, 9), [])", "bounds are four numbers"),
        ("Picture((0, 0, 9, 9), Shape('box', 0, 0))", "shapes are a list"),
        ("Picture((0, 0, 9, 9), [], 5)", "position is two numbers"),
        ("Picture((0, 0, 9, 9), [Shape('text', 0, 0, 'hello')])", "Words go in label"),
    ],
)
def test_the_check_finds_a_picture_that_the_window_could_not_draw(drawn, words):
    edited("    def won", f"    def picture(self): return {drawn}\n    def won")
    assert re.match(f"{line_of('def picture')} .*{words}", check_world("a/tram.py").errors[0])


class Loose(Simulation):
    """Declared as a NumPy user would, and with the comma of a tuple of one forgotten."""

    sensors = (Linear("n", *np.array([0, 9])), List("sea", np.array(["calm", "rough"])))
    actions = Order("go")

    def reset(self, rng):
        pass

    def sense(self):
        return {"n": np.int64(3), "sea": np.str_("calm")}

    def step(self, actions):
        self.went = "go" in actions
        return np.True_

    def payoff(self):
        return np.bool_(self.went)

    def picture(self):
        return Picture((0, 0, 1, 1), [Shape("text", np.int64(0), 0, label=7)])


def test_numpy_values_serve_wherever_plain_ones_do():
    plan = learn(Loose, learner="saga", episodes=200).best_plan()
    episode = replay(plan, make_world(Loose))
    assert (episode.payoff, episode.picture.shapes[0].label) == (1, "7")


def test_the_check_names_the_line_on_which_a_world_hangs(monkeypatch):
    monkeypatch.setattr(checker, "HANG_SECONDS", 0.3)
    edited(COUNT, f"{COUNT}; __import__('threading').Event().wait()")
    assert check_world("a/tram.py").errors[0].startswith(f"{line_of(COUNT)} This has not returned")


def test_a_run_outlives_a_failure_and_resumes_as_if_unbroken():
    fault = "Tram.calls = getattr(Tram, 'calls', 0) + 1; assert Tram.calls != 20_000"
    edited(COUNT, f"{COUNT}; {fault}")
    with pytest.raises(FileError, match="AssertionError"):
        run_of(3000)
    assert Run("a/run.saga").status.episodes > 8
    assert "stop" in export_from("a/run.saga")
    resumed = resume("a/run.saga", trust=True)
    assert resumed.strengths.tolist() == run_of(3000, "whole.saga").strengths.tolist()


def test_the_manuals_two_trams_play_alike_and_an_edit_is_compiled():
    Path("plain.py").write_text(PLAIN)
    Path("fast.py").write_text(FAST)
    assert check_world("fast.py").errors == []
    one, other = (evaluate("a/tram.rules", name, episodes=4000) for name in ("plain.py", "fast.py"))
    assert one.mean_payoff == pytest.approx(other.mean_payoff, abs=0.5)
    before = Path("fast.py").stat()
    Path("fast.py").write_text(FAST.replace("state[SPEED] == 0", "state[SPEED] == 9"))
    os.utime("fast.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert evaluate("a/tram.rules", "fast.py").win_rate == 0

    Path("fast.py").write_text(FAST.replace("10 + below", "20 + below"))
    assert 'for "distance"' in check_world("fast.py").errors[0]
    Path("fast.py").write_text(FAST.replace("@kernel", ""))
    (error,) = check_world("fast.py").errors
    assert re.match(r"fast.py:\d+: error: numba cannot compile this.*has_arrived", error)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("always_possible, step", "step", r":\d+: error: TypeError: Calls"),
        ("def start", "@__import__('numba').njit\ndef start", ": error: .*without numba.njit"),
        ("    def calls", "    def __init__(self, _): pass\n    def calls", r": .*super\(\)"),
        ("    moves, won", "    np.zeros(3)\n    moves, won", r":\d+: error: numba cannot"),
    ],
)
def test_a_mistake_in_a_compiled_world_names_its_file(old, new, words):
    Path("fast.py").write_text(FAST.replace(old, new))
    assert re.match(f"fast.py{words}", check_world("fast.py").errors[0])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("21), 0", "21), state[SPEED]; state[DISTANCE] -= state[SPEED] > 0", r"values of state\["),
        ("10 + below", "40 + below", 'for "distance"'),
        ("state[DISTANCE] -= state[SPEED]", "state[DISTANCE] -= state[2]", "IndexError"),
    ],
)
def test_a_compiled_world_is_vetted_before_it_learns(old, new, words):
    Path("fast.py").write_text(FAST.replace(old, new))
    with pytest.raises(FileError, match=words):
        learn("fast.py", episodes=1)


def test_a_compiled_worlds_state_may_be_any_list_of_numbers():
    Path("fast.py").write_text(FAST.replace("np.zeros(2)", "[0, 0]"))
    assert evaluate("a/tram.rules", "fast.py", episodes=4000).win_rate == 1


def test_an_episodes_generator_is_uniform_and_can_be_saved():
    cells, kernel, firsts = np.zeros(3), np.random.default_rng(1), []
    source = RandomSource(cells)
    for _ in range(3000):
        cells[:], rng = kernel.random(3), source.restart()
        firsts.append((rng.randrange(10), rng.getrandbits(70) / 2**70, rng.random()))
    means = map(statistics.fmean, zip(*firsts, strict=True))
    assert list(means) == pytest.approx([4.5, 0.5, 0.5], rel=0.04)
    twin = copy.deepcopy(source.restart())
    assert [rng.random() for _ in range(5)] == [twin.random() for _ in range(5)]
