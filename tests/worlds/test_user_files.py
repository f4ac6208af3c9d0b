"""A world is known by the files that it loaded, and can be built again elsewhere."""

import importlib
import os
import pickle
import shutil
import sys
from pathlib import Path

import pytest

from saga.engine import FileError, learn, make_world, read_plan, replay, resume
from saga.engine.catalogue.recipes import FilesWanted, WorldRecipe
from saga.engine.runs.staleness import world_has_changed
from saga.engine.simulation import Linear, Order, Simulation, option

WORLD = """from saga.engine.simulation import *
{start}
class Sale(Simulation):
    sensors, actions = (Linear("x"),), (Order("sell"),)
    def __init__(self): {init}
    def reset(self, rng): self.x = rng.random()
    def sense(self): return dict(x=self.x)
    def step(self, actions): return True
    def payoff(self): {payoff}
"""
TILL = """import gymnasium
from shop.prices import PRICE
class Till(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)
    def reset(self, *, seed=None, options=None): return 0, {}
    def step(self, action): return 0, PRICE, True, False, {}
"""
PRICES, LIST = "shop/prices.py", "shop/price.txt"
WAYS = {
    "a folder without __init__": ("from shop.prices import PRICE", "pass", "return PRICE", PRICES),
    "a module of a folder": ("from shop import prices", "pass", "return prices.PRICE", PRICES),
    "by a name that is worked out": (
        "import importlib",
        "self.m = importlib.import_module('shop.' + 'prices')",
        "return self.m.PRICE",
        PRICES,
    ),
    "late": ("", "pass", "from shop.prices import PRICE; return PRICE", PRICES),
    "data": (f"PRICE = int(open('{LIST}').read())", "pass", "return PRICE", LIST),
    "data in __init__": ("", f"self.p = int(open('{LIST}').read())", "return self.p", LIST),
}


@pytest.fixture(autouse=True)
def _shop(tmp_path, monkeypatch):
    (tmp_path / "home" / "shop").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "home")
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    Path(PRICES).write_text("PRICE = 1\n")
    Path(LIST).write_text("1")
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "shop"]:
        del sys.modules[name]


def write_world(start, init, payoff):
    Path("sale.py").write_text(WORLD.format(start=start, init=init, payoff=payoff))


def write_package():
    Path("shop/till.py").write_text(TILL)
    register = "import gymnasium; gymnasium.register('Till-v0', 'shop.till:Till')"
    Path("shop/__init__.py").write_text(register)


def raise_price(file=PRICES):
    """Neither its size nor its time gives the edit away."""
    before = Path(file).stat()
    Path(file).write_text(Path(file).read_text().replace("1", "7"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def payoff_in(world):
    return replay(read_plan("", world)[0], world).payoff


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_is_noticed_and_loaded_however_the_file_was_reached(way):
    *parts, file = WAYS[way]
    write_world(*parts)
    old = make_world("sale.py")
    assert (payoff_in(old), old.has_changed()) == (1, False)
    assert set(old.files()) == {Path("sale.py").resolve(), Path(file).resolve()}
    raise_price(file)
    new = make_world("sale.py")
    assert (old.has_changed(), new.has_changed(), payoff_in(new)) == (True, False, 7)
    assert old.version != new.version


def test_another_worlds_module_never_stands_in_for_a_missing_one():
    write_world(*WAYS["a module of a folder"][:3])
    make_world("sale.py")
    Path("../away").mkdir()
    with pytest.raises(FileError, match="No module named 'shop'"):
        make_world(str(shutil.copy("sale.py", "../away")))


def test_files_that_are_only_mentioned_or_written_do_not_count():
    write_world(
        "if False: import shop.prices", "open('log', 'a').write('x'); open('log')", "return 1"
    )
    assert make_world("sale.py").files() == [Path("sale.py").resolve()]


@pytest.mark.parametrize("imported_first", [False, True])
def test_an_edit_deep_in_a_gymnasium_package_is_loaded(imported_first, monkeypatch):
    write_package()
    if imported_first:
        monkeypatch.syspath_prepend(Path.cwd())
        importlib.import_module("shop.till")
    old = make_world("gym:shop:Till-v0")
    assert payoff_in(old) == 1
    raise_price()
    new = make_world("gym:shop:Till-v0")
    assert (payoff_in(new), new.version == old.version) == (7, False)


def test_a_run_knows_of_an_edit_to_a_file_that_only_play_reads():
    write_world("", "pass", f"return int(open('{LIST}').read())")
    run = learn("sale.py", learner="saga", episodes=5, out="run.saga")
    resume("run.saga", episodes=10, trust=True)
    assert not world_has_changed(run.setup, Path())
    raise_price(LIST)
    assert world_has_changed(run.setup, Path())
    with pytest.raises(FileError, match="has changed since this run"):
        resume("run.saga", episodes=20, trust=True)


@pytest.mark.parametrize("name", ["sale.py", "gym:shop:Till-v0"])
def test_a_recipe_builds_its_world_where_the_files_are_not(name):
    write_world(*WAYS["a folder without __init__"][:3])
    write_package()
    world = make_world(name)
    recipe = pickle.loads(pickle.dumps(WorldRecipe.of(world)))
    assert recipe.without_files().build().version == world.version
    os.chdir("..")
    shutil.rmtree("home")
    with pytest.raises(FilesWanted):
        recipe.without_files().build()
    assert (payoff_in(recipe.build()), recipe.build().version) == (1, world.version)


def test_a_recipe_holds_a_class_that_has_no_file():
    class Typed(Simulation):
        sensors, actions, price = (Linear("x"),), (Order("sell"),), option(1)
        reset, sense, step = lambda *_: None, lambda _: {"x": 0}, lambda *_: True

        def payoff(self):
            return self.price

    recipe = pickle.loads(pickle.dumps(WorldRecipe.of(make_world(Typed, {"price": 3}))))
    assert payoff_in(recipe.build()) == 3


def test_a_recipe_keeps_the_side_and_the_opponent():
    opponent, world = read_plan("world tanks-duel side=b\nIF THEN (fire, TRUE)")
    built = pickle.loads(pickle.dumps(WorldRecipe.of(world.against(opponent)))).build()
    assert (built.side, built.opponent) == ("b", opponent)
