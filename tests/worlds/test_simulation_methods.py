"""A Simulation's optional methods, and its options however the class is written."""

from dataclasses import dataclass, field

import pytest

from saga.engine import FileError, check_world, evaluate, make_world, read_plan, replay
from saga.engine.jit import interpreted
from saga.engine.simulation import Linear, Order, Simulation, option
from saga.engine.worlds.probing import Probe, habits


class Savings(Simulation):
    """Starts with 7, gains 1, 2 and 3, and is paid 100 more at the end."""

    sensors, actions = (Linear("day"),), (Order("save"),)

    def reset(self, rng):
        self.day, self.total = 0, 7

    def sense(self):
        return {"day": self.day}

    def step(self, actions):
        self.day += 1
        self.total += self.day
        return self.day == 3

    def payoff(self):
        return self.total + 100


class Told(Savings):
    def payoff_so_far(self):
        return self.total

    def figures(self):
        return {"days": self.day, "rate": None}

    def watch(self):
        return {"total": self.total, "purse": [1, 2]}


def rewards_in(kind):
    return [move.reward for move in replay(*read_plan("IF THEN", make_world(kind))).moves]


def test_a_moves_reward_is_the_change_in_the_payoff_so_far_and_the_last_makes_up_the_rest():
    assert (make_world(Told).pays_along_the_way, rewards_in(Told)) == (True, [1, 2, 103])
    assert (make_world(Savings).pays_along_the_way, rewards_in(Savings)) == (False, [0, 0, 113])


def test_figures_and_watched_values_are_read_from_a_state():
    world = make_world(Told)
    probe = Probe(world, lambda probe: None)
    with interpreted():
        probe.play(next(habits(world)), 0)
    assert world.figures(probe.board.state) == {"days": 3}
    assert world.watched(probe.board.state) == {"total": 13, "purse": "[1, 2]"}


def test_only_a_method_of_the_class_counts():
    class Older(Savings):
        figures = (1, 2)

        def __init__(self):
            self.payoff_so_far = lambda: 1 / 0

        def watch(self, tower):
            raise AssertionError

    assert check_world(Older).errors == []
    assert rewards_in(Older) == [0, 0, 113]


@pytest.mark.parametrize(
    ("name", "value"),
    [("payoff_so_far", None), ("payoff_so_far", 1e999), ("figures", {"a": "b"}), ("watch", 3)],
)
def test_the_check_names_a_method_that_gives_the_wrong_thing(name, value):
    kind = type("Wrong", (Savings,), {name: lambda self: value})
    assert f"error: {name} gave" in check_world(kind).errors[0]


def test_the_check_suggests_payoff_so_far_where_it_is_missing():
    assert "payoff_so_far" in check_world(Savings).hints[-1]
    assert ["one case" in hint for hint in check_world(Told).hints] == [True]


def test_a_fault_names_its_case_and_move():
    class Faulty(Savings):
        def step(self, actions):
            return super().step(actions) or 1 / (2 - self.day) < 0

    with pytest.raises(FileError, match="on move 2 of case 0") as fault:
        evaluate(*read_plan("IF THEN", make_world(Faulty)))
    assert (fault.value.case, fault.value.move) == (0, 2)


class Windy(Savings):
    def payoff(self):
        return self.wind


@dataclass
class Plain(Windy):
    wind: float = option(0.5)


@dataclass(slots=True)
class Slotted(Windy):
    wind: float = field(default=option(0.5), repr=False)


@dataclass
class Restarting(Plain):
    wind: float = 0.7

    def reset(self, rng):
        self.__init__()
        super().reset(rng)


@pytest.mark.parametrize(("kind", "default"), [(Plain, 0.5), (Slotted, 0.5), (Restarting, 0.7)])
def test_a_dataclass_takes_its_options(kind, default):
    for options, payoff in ({}, default), ({"wind": 100}, 100):
        plan, world = read_plan("IF THEN", make_world(kind, options))
        assert replay(plan, world).payoff == payoff


def test_an_option_that_init_would_undo_is_refused():
    class Undoing(Windy):
        wind = option(0.5)

        def __init__(self):
            self.wind = 0.5

    with pytest.raises(FileError, match="sets the option wind back"):
        make_world(Undoing, {"wind": 2})
