"""A plan from SAGA Workbench. It needs only Python's standard library.

Make a `Policy()`. Call its `reset()` before each episode, and its `act(observation)` on each move.
"""

import math
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

Values = Mapping[str, Any]


class Rule(NamedTuple):
    """`when` and `do` take the sensors' values. A rule that reads a missing one does not match."""

    name: str
    when: Callable[[Values], object] = lambda s: True
    do: Callable[[Values], dict[str, Any]] = lambda s: {}
    hears: tuple[str, ...] = ()  # patterns that each must fit a message of the last move
    unless: tuple[str, ...] = ()  # patterns that none may fit
    posts: str = ""  # all 0 if empty; a # keeps that bit of the message heard
    bid: float = 0.0  # given only if rules that want the same actions add up their bids
    wants: int = 0  # equal for those rules; 0 for one with no action


class Guard(NamedTuple):
    """Bans an action while `when` holds of the sensors' values and the value asked for."""

    action: str
    when: Callable[[Values, Any], object] = lambda s, value: True
    hears: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


def known(value: float) -> float:
    """Let a formula that comes to NaN count as a missing sensor does."""
    if value != value:
        raise KeyError("a formula")
    return value


def worked_out(formula: Callable[..., Any], *arguments: Any) -> Any:
    """Give None if a part is missing, or divides by zero."""
    try:
        return formula(*arguments)
    except (KeyError, ZeroDivisionError):
        return None


def between(value: float, low: float, high: float) -> bool:
    return low <= value <= high


def on_circle(value: float, start: float, end: float) -> float:
    """Bring a number onto a circle that runs from `start` to `end`."""
    if start <= value < end:
        return value
    value = start + (value - start) % (end - start)
    return start if value >= end else value


def on_arc(value: float, low: float, high: float, circle: tuple[float, float]) -> bool:
    """Say whether a value lies on the way round from `low` up to `high`."""
    if high - low >= circle[1] - circle[0]:
        return True
    low, high = on_circle(low, *circle), on_circle(high, *circle)
    return low <= value <= high if low <= high else value >= low or value <= high


def rounded(value: float) -> float:
    return math.floor(value + 0.5) if math.isfinite(value) else value


def clipped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def fits(pattern: str, bits: str) -> bool:
    return all(want == got or "#" in (want, got) for want, got in zip(pattern, bits, strict=True))


def most_wanted(rules: list[Rule]) -> int:
    """Give the place of the first rule for the actions that have the highest total of bids."""
    totals = dict.fromkeys((rule.wants for rule in rules), 0.0)
    for rule in rules:
        totals[rule.wants] += rule.bid if rule.wants else 0.0
    return max(range(len(rules)), key=lambda place: totals[rules[place].wants])


def as_name(value: object, *names: str) -> str:
    """Let the number 3 stand for the name "3". If `names` are given, it must be one of them."""
    name = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if names and name not in names:
        raise ValueError(f"{value!r} is not one of {names}")
    return name


def as_days(value: Any) -> float:
    """Count the days from 1970 to a date, or to text such as 2024-06-30. A number is that count."""
    if isinstance(value, int | float):
        return float(value)
    moment = datetime.fromisoformat(str(value))
    since = moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - datetime(1970, 1, 1)
    return since / timedelta(days=1)


def as_truth(value: object) -> bool:
    """Text is read, since `bool("false")` would be True."""
    if isinstance(value, str):
        return as_name(value.lower(), "true", "false", "1", "0") in ("true", "1")
    return bool(value)


# PLAN
DERIVED: dict[str, Callable[[Values, Values], float]] = {}
GUARDS: list[Guard] = []
RULES: list[Rule] = []
SENSORS: dict[str, Callable[[Any], Any]] = {}
MAY_BE_MISSING: list[str] = []
MAY_BE_IMPOSSIBLE: list[str] = []
GROUPS: list[list[str]] = []
FIRST_MESSAGE, MOST_MESSAGES, CYCLES = "1111", 1, 1
INPUTS: dict[str, int] = {}
OUTPUTS: dict[str, Callable[[str], Any]] = {}


class Policy:
    """Plays the plan. Between moves it remembers only the last messages and sensors' values."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Start an episode."""
        self.messages = [FIRST_MESSAGE]
        self.previous: Values = {}
        self.fired: list[str] = []  # the names of the rules that acted on the last move

    def act(
        self, observation: Values, possible: Callable[[str, Any], bool] | None = None
    ) -> dict[str, Any]:
        """Choose actions, perhaps none, for the sensors' values. None and NaN are missing values.

        `possible(name, value)` says whether one of MAY_BE_IMPOSSIBLE can be carried out now.
        """
        sensed = self.previous = self._sense(observation)

        def can(actions: Values) -> bool:
            if any(self._bans(guard, actions, sensed) for guard in GUARDS):
                return False
            asked = [each for each in actions.items() if each[0] in MAY_BE_IMPOSSIBLE]
            return possible is None or all(possible(name, value) for name, value in asked)

        if OUTPUTS:
            parts = (f"{sensed.get(name, '#' * bits)}" for name, bits in INPUTS.items())
            text = "".join(parts).replace("True", "1").replace("False", "0")
            self.messages = [text.rjust(len(FIRST_MESSAGE), "1")]
        self.fired, chosen = [], {}
        for _ in range(CYCLES):
            if (actions := self._cycle(sensed, can)) is None:
                break
            chosen = actions
        if self.fired and not chosen:
            top = self.messages[0].replace("#", "0")
            chosen = {name: read(top) for name, read in OUTPUTS.items()}
            return chosen if can(chosen) else {}
        return chosen

    def _sense(self, observation: Values) -> Values:
        """Give the values of the sensors and then of the formulas, but for the missing ones."""
        sensed = {}
        for name, read in SENSORS.items():
            value = observation.get(name) if name in MAY_BE_MISSING else observation[name]
            if value is not None and value == value:
                sensed[name] = read(value)
        for name, formula in DERIVED.items():
            value = worked_out(formula, sensed, self.previous)
            if value is not None and value == value:
                sensed[name] = value
        return sensed

    def _bans(self, guard: Guard, actions: Values, sensed: Values) -> bool:
        applies = guard.action in actions and self._heard(guard) is not None
        return applies and bool(worked_out(guard.when, sensed, actions[guard.action]))

    def _cycle(self, sensed: Values, can: Callable[[Values], bool]) -> dict[str, Any] | None:
        """Go through the rules once. Give their actions, or None if no rule matches."""
        matching = []
        for rule in RULES:
            actions, message = self._proposal(rule, sensed), self._message(rule)
            if actions is not None and message is not None and can(actions):
                matching.append((rule, actions, message))
        if matching and matching[0][0].bid:
            matching = matching[:MOST_MESSAGES]
            matching.insert(0, matching.pop(most_wanted([rule for rule, _, _ in matching])))
        chosen: dict[str, Any] = {}
        posted = []
        for rule, actions, message in matching:
            if not self._conflict(actions, chosen):
                chosen.update(actions)
                posted.append(message)
                self.fired.append(rule.name)
        self.messages = posted[:MOST_MESSAGES] or self.messages
        return chosen if posted else None

    def _proposal(self, rule: Rule, sensed: Values) -> dict[str, Any] | None:
        """Give a rule's actions, if its conditions on the sensors hold."""
        actions = worked_out(rule.do, sensed) if worked_out(rule.when, sensed) else None
        return None if actions and any(value != value for value in actions.values()) else actions

    def _heard(self, rule: Rule | Guard) -> str | None:
        """Give the message that a rule fits, if its conditions on the messages hold."""
        heard = [[each for each in self.messages if fits(p, each)] for p in rule.hears]
        if not all(heard) or any(fits(p, each) for p in rule.unless for each in self.messages):
            return None
        return (heard[0] if heard else self.messages)[0]

    def _message(self, rule: Rule) -> str | None:
        """Give what a rule would post, if it hears what it needs."""
        if (first := self._heard(rule)) is None:
            return None
        pairs = zip(rule.posts or "0" * len(first), first, strict=True)
        return "".join(kept if bit == "#" else bit for bit, kept in pairs)

    def _conflict(self, actions: Values, chosen: Values) -> bool:
        return any(
            value != chosen[name]
            if name == other
            else any(name in g and other in g for g in GROUPS)
            for name, value in actions.items()
            for other in chosen
        )
