"""A user's Simulation as a World."""

import inspect
import math
import reprlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, cast

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.common.sides import A
from saga.engine.records import Array
from saga.engine.rules.schema import Identifier, Schema
from saga.engine.worlds import bridge
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.plain_values import WrongValue, is_finite, plain
from saga.engine.worlds.simulation import Simulation
from saga.engine.worlds.user_code import WorldError, blamed, blaming, place_of
from saga.engine.worlds.world import MOST_SEATS, Board, critic

_METHODS = ("reset", "sense", "step", "payoff", "won", "possible")


class SimulatedWorld(bridge.BridgedWorld):
    """Options become attributes of the simulation before its `__init__` runs."""

    def __init__(
        self, kind: type[Simulation], name: str, options: Mapping[str, Value] | None = None
    ) -> None:
        self.name, self.kind, self.has_wins = name, kind, kind.won is not Simulation.won
        self.summary = inspect.cleandoc(kind.__doc__ or "").partition("\n")[0]
        critics = {"critic": critic("payoff", meaning="payoff is the world's own;")}
        self.option_table = tuple(
            {**(critics if self.has_wins else {}), **kind.option_table}.values()
        )
        if kind.players not in (1, MOST_SEATS):
            raise self.mistake(kind, f"players must be 1 or 2, not {kind.players!r}.")
        self.seats = int(kind.players)
        super().__init__(options)
        if missing := sorted(kind.__abstractmethods__):
            raise self.mistake(kind, f"{kind.__name__} needs a method {' and '.join(missing)}.")
        self.gives_rewards = _has_method(kind, "payoff_so_far")
        self.has_figures, self._watches = _has_method(kind, "figures"), _has_method(kind, "watch")
        with blaming(place_of(kind.__init__ if "__init__" in vars(kind) else kind)):
            self.simulation = simulation = kind.__new__(kind)
            for key in kind.option_table:
                setattr(simulation, key, self.options[key])
            self._initialise()
            self.schema = Schema(self._declared("sensors"), self._actions(), self._groups())
            self.default_move, self.one_move = str(simulation.default_move), simulation.one_move
            self.repeatable = simulation.repeatable is not False
            top = simulation.top_payoff
        if top is not None and not is_finite(top):
            raise self.mistake(kind, f"top_payoff must be a finite number, not {top!r}.")
        self.critic_top = None if top is None else float(top)

    def _initialise(self) -> None:
        """An `__init__` that takes an option, as a dataclass's does, would put its default back."""
        own = {key: self.options[key] for key in self.kind.option_table}
        parameters = inspect.signature(self.kind.__init__).parameters
        taken = {key: value for key, value in own.items() if key in parameters}
        initialise = partial(self.kind.__init__, self.simulation, **taken)
        if taken:  # `reset` may call it again
            vars(self.simulation)["__init__"] = initialise
        initialise()
        for key in own.keys() & self.changed_options.keys():
            if getattr(self.simulation, key) == self.kind.option_table[key].default:
                message = f"__init__ sets the option {key} back to its default. Remove that line."
                raise self.mistake(self.kind.__init__, message)

    def method(self, name: str) -> Callable[[], Any]:
        """Give a method of the class, even if the simulation has an attribute of that name."""
        found = inspect.getattr_static(self.kind, name).__get__(self.simulation, self.kind)
        return cast(Callable[[], Any], found)

    def holders(self) -> dict[str, object]:
        return {"self": self.simulation}

    def twin(self) -> "SimulatedWorld":
        return SimulatedWorld(self.kind, self.name, self.options)

    def place(self, method: str) -> str:
        return place_of(getattr(self.kind, method))

    def mistake(self, code: object, message: str) -> WorldError:
        return WorldError(f"{place_of(code)}: error: {message}")

    def _declared(self, what: str) -> list[Identifier]:
        found = getattr(self.simulation, what, None)
        listed = [found] if isinstance(found, Identifier) else found  # (one) lacks its comma
        if not isinstance(listed, Sequence) or not all(isinstance(i, Identifier) for i in listed):
            example = f'{what} = [Linear("speed", 0, 10), Boolean("lights")]'
            raise self.mistake(self.kind, f"{self.kind.__name__} needs a list such as {example}.")
        return list(listed)

    def _actions(self) -> list[Identifier]:
        """`possible` is asked about the actions that say so or, if none does, about all."""
        actions = self._declared("actions")
        if self.kind.possible is Simulation.possible or any(a.may_be_impossible for a in actions):
            return actions
        return [replace(action, may_be_impossible=True) for action in actions]

    def _groups(self) -> list[list[str]] | None:
        groups = self.simulation.groups
        if groups is None:
            return None
        if not isinstance(groups, Collection) or not all(map(_are_names, groups)):
            example = 'groups is a list of lists of names, such as [["left", "right"]].'
            raise self.mistake(self.kind, example)
        return [list(group) for group in groups]

    def picture(self, state: Array) -> Picture | None:
        with blaming(place_of(self.kind.picture)):
            picture = self.simulation.picture()
        if not isinstance(picture, Picture | None):
            message = f"picture gave {reprlib.repr(picture)}, not a Picture."
            raise self.mistake(self.kind.picture, message)
        return picture

    def figures(self, state: Array) -> dict[str, float]:
        figures = self._named_values("figures") if self.has_figures else {}
        for name, value in figures.items():
            if not isinstance(value, Real | np.bool_ | None) or value in (math.inf, -math.inf):
                message = f'figures gave {reprlib.repr(value)} for "{name}", not a finite number.'
                raise self.mistake(self.method("figures"), message)
        # None or NaN is a figure that this episode lacks, such as a rate of nothing.
        return {name: float(value) for name, value in figures.items() if is_finite(value)}

    def watched(self, state: Array) -> dict[str, Value | None]:
        values = self._named_values("watch") if self._watches else {}
        return {name: plain(value) for name, value in values.items()}

    def _named_values(self, name: str) -> dict[str, Any]:
        method, simulation = self.method(name), self.simulation
        with blaming(place_of(method)):
            if name == "figures" and self.seats == MOST_SEATS:
                last, simulation.player = simulation.player, int(self.side != A)
                values, simulation.player = method(), last
            else:
                values = method()
        if not isinstance(values, Mapping):
            raise self.mistake(method, f"{name} gave {reprlib.repr(values)}, not a dict.")
        return {str(key): value for key, value in values.items()}

    def connect(self, board: Board) -> None:
        _Bridge(self, board)


def _has_method(kind: type, name: str) -> bool:
    """An older world may use the name for something else: a value, or a method with arguments."""
    found = inspect.getattr_static(kind, name, None)
    if not inspect.isfunction(found):
        return False
    try:
        inspect.signature(found).bind(None)
    except TypeError:
        return False
    return True


def _are_names(group: object) -> bool:
    is_list = isinstance(group, Collection) and not isinstance(group, str)
    return is_list and all(isinstance(name, str) for name in cast(Collection[object], group))


class _Bridge(bridge.Bridge):
    def __init__(self, world: SimulatedWorld, board: Board) -> None:
        super().__init__(world, board)
        self._world, self._simulation = world, world.simulation
        self._one_move, self._two_play = world.one_move, world.seats == MOST_SEATS
        self._so_far = world.method("payoff_so_far") if world.gives_rewards else None

    def start(self, case: int) -> None:
        simulation = self._simulation
        try:
            if self._two_play:
                simulation.player = 0
            simulation.reset(self.new_random())
            if self._two_play:
                self._pass_turn("reset")
            if self._so_far:
                self._for_each_player(self._pay_so_far)
            self.writer.write(simulation.sense())
        except (Exception, SystemExit) as error:
            raise self._failure(error, "reset") from error

    def step(self, count: int) -> bool:
        simulation = self._simulation
        try:
            over = simulation.step(self.chosen(count))
            if over is not False and (over is True or self._truth("step", over)):
                if self._two_play:
                    self._for_each_player(self._pay)
                else:
                    self._pay(0)
                return True
            if self._one_move:
                raise self._wrong("step", "False, but one_move says that it ends every episode.")
            if self._two_play:
                self._pass_turn("step")
                if self._so_far:
                    self._for_each_player(self._pay_so_far)
            elif self._so_far:
                payoff = self._so_far()
                if type(payoff) in (float, int) and not payoff * 0.0:  # finite, without a call
                    self.payoffs[0] = payoff
                else:
                    self._note_so_far(0, payoff)
            self.writer.write(simulation.sense())
        except (Exception, SystemExit) as error:
            raise self._failure(error, "step") from error
        return False

    def possible(self, action: int) -> bool:
        try:
            name, value = self.asked(action)
            answer = self._simulation.possible(name, value)
            return answer is True or (answer is not False and self._truth("possible", answer))
        except (Exception, SystemExit) as error:
            raise self._failure(error, "possible") from error

    def _pass_turn(self, method: str) -> None:
        if (player := self._simulation.player) not in (0, 1):
            message = f"{method} left player as {reprlib.repr(player)}, not 0 or 1."
            raise self._world.mistake(getattr(self._world.kind, method), message)
        self.seat[0] = 1 if player else 0

    def _for_each_player(self, pay: Callable[[int], None]) -> None:
        if not self._two_play:
            pay(0)
            return
        last = self._simulation.player
        for player in (0, 1):
            self._simulation.player = player
            pay(player)
        self._simulation.player = last

    def _pay_so_far(self, seat: int) -> None:
        assert self._so_far
        self._note_so_far(seat, self._so_far())

    def _note_so_far(self, seat: int, payoff: Any) -> None:
        if not is_finite(payoff):
            raise self._wrong("payoff_so_far", f"{reprlib.repr(payoff)}, not a finite number.")
        self.payoffs[seat] = payoff

    def _pay(self, seat: int) -> None:
        payoff, won = self._simulation.payoff(), self._simulation.won()
        if not is_finite(payoff):
            raise self._wrong("payoff", f"{reprlib.repr(payoff)}, not a finite number.")
        self.payoffs[seat] = payoff
        self.wins[seat] = won is True or (won is not False and self._truth("won", won))

    def _truth(self, method: str, value: Any) -> bool:
        if not isinstance(value, np.bool_):
            asks = " It must say whether the episode is over." * (method == "step")
            raise self._wrong(method, f"{reprlib.repr(value)}, not True or False.{asks}")
        return bool(value)

    def _wrong(self, method: str, what: str) -> WorldError:
        return self._world.mistake(getattr(self._world.kind, method), f"{method} gave {what}")

    def _failure(self, error: BaseException, method: str) -> WorldError:
        if isinstance(error, WrongValue):
            error = self._wrong("sense", str(error))
        if isinstance(error, TypeError) and "not callable" in str(error):
            error = self._hidden_method() or error
        advice = ""
        if isinstance(error, KeyError) and str(error) in map(repr, self._world.schema.action):
            advice = f". A move may lack an action: use actions.get({error})."
        if not isinstance(error, WorldError):
            error = blamed(error, place_of(getattr(self._world.kind, method)))
        return self.located(error, method == "reset", advice)

    def _hidden_method(self) -> WorldError | None:
        """Recognise `self.won = False` and the like."""
        for name in _METHODS:
            found = inspect.getattr_static(self._simulation, name)
            if not (callable(found) or isinstance(found, classmethod)):
                what = "a property" if isinstance(found, property) else reprlib.repr(found)
                message = f"{name} must be a method, but it is {what}. Give that another name."
                return self._world.mistake(self._world.kind, message)
        return None
