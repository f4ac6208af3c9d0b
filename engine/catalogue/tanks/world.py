"""What the tank games have in common: a schema and a state, both made from a game's settings."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from saga.engine.catalogue.tanks import field, play
from saga.engine.catalogue.tanks.picture import picture
from saga.engine.common.settings import Value
from saga.engine.common.sides import A
from saga.engine.records import Array
from saga.engine.rules.schema import Boolean, Field, Identifier, Linear, Order, Pattern, Schema
from saga.engine.worlds.pictures import Picture
from saga.engine.worlds.world import Calls, World

ORDER_NAMES = {
    field.FORWARD: "forward",
    field.BACKWARD: "backward",
    field.FIRE: "fire",
    field.INC_ELEV: "inc_elev",
    field.DEC_ELEV: "dec_elev",
    field.WAIT: "wait",
}
_REPORTS = {
    play.ELEVATED: Boolean("enemy_elevated", meaning="The enemy just raised or lowered its gun."),
    play.MOVED: Boolean("enemy_moved", meaning="It just drove, either way."),
    play.WAITED: Boolean("enemy_waited", meaning="It just did nothing, or has yet to move."),
    play.FIRED: Boolean("enemy_fired", meaning="It just fired."),
}
_REPORT = Pattern(
    "enemy",
    4,
    meaning="What the enemy just did: elevated, moved, nothing, fired.",
    fields=[Field(each.name.removeprefix("enemy_"), 1) for each in _REPORTS.values()],
)

# The open game of 3.3.2. Every other setting is 0.
_OPEN_FIELD = {
    field.LEAST_RANGE: -math.inf,
    field.MOST_RANGE: math.inf,
    field.START_SHELLS: math.inf,
    field.HITS_TO_WIN: 1,
}


class TankGame(World):
    """A subclass gives its settings and gauges, and the orders that it has if not all six."""

    default_move = "wait"
    orders: ClassVar[tuple[int, ...]] = tuple(ORDER_NAMES)

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        self._in_bits = self.options["coding"] == "bits"
        self._settings: dict[int, float] = dict.fromkeys(range(field.GAUGES), 0.0) | _OPEN_FIELD
        self._settings |= {place: float(value) for place, value in self.settings().items()}
        self._sensors = self._make_sensors()
        self.schema = Schema(list(self._sensors.values()), self._make_actions())
        self.critic_top = self.best_pay(field.OURS)

    @abstractmethod
    def settings(self) -> Mapping[int, Value]:
        """Give the settings in which this game differs from the open one, by their places."""

    def gauges(self) -> Mapping[int, tuple[int, int]]:
        """Give the numbers that a tank senses, and their ends. With none it watches the enemy."""
        return {}

    def best_pay(self, seat: int) -> float:
        return max(self._settings[field.WIN_PAY + seat], self._settings[field.DRAW_PAY + seat])

    def _make_sensors(self) -> Mapping[int, Identifier]:
        words = {
            play.GAP: ("dist_to_target", "Squares to the enemy"),
            play.OWN_RANGE: ("range", "Where a shell lands"),
        }
        sensors: dict[int, Identifier] = {}
        for shown, (low, high) in self.gauges().items():
            name, meaning = words[shown]
            if self._in_bits:
                # No move starts at the top of clp1's gap, so it takes the thesis's four bits.
                most = min(high, int(self._settings[field.MOST_GAP]))
                whole = Field("", most.bit_length(), range(low, most + 1))
                meaning += ", in binary."
                sensors[shown] = Pattern(name, whole.bits, meaning=meaning, fields=[whole])
            else:
                sensors[shown] = Linear(name, low, high, whole=True, meaning=f"{meaning}.")
        return sensors or ({play.REPORT: _REPORT} if self._in_bits else _REPORTS)

    def _make_actions(self) -> list[Identifier]:
        if self._in_bits:
            codes = ", ".join(f"{order:03b} {ORDER_NAMES[order]}" for order in sorted(self.orders))
            named = [Field("", 3, {order: ORDER_NAMES[order] for order in self.orders})]
            return [Pattern("action", 3, meaning=f"{codes}.", may_be_impossible=True, fields=named)]
        least, most = self._settings[field.LEAST_RANGE], self._settings[field.MOST_RANGE]
        is_limited, has_river = math.isfinite(most), bool(self._settings[field.RIVER])
        ahead = "A third ends in the river." if has_river else "Never onto the enemy's."
        up, down = (f", to at {end} {at:.0f}" for end, at in (("most", most), ("least", least)))
        facts = {  # what each order does, and whether it can be impossible
            field.FORWARD: (f"One square nearer. {ahead}", not has_river),
            field.BACKWARD: ("One square back." + " A mine lies behind the start." * has_river, 0),
            field.FIRE: ("Hits if the range equals the gap.", is_limited),
            field.INC_ELEV: (f"Range up by one{up * is_limited}.", is_limited),
            field.DEC_ELEV: (f"Range down by one{down * is_limited}.", is_limited),
            field.WAIT: ("Do nothing.", False),
        }
        return [
            Order(ORDER_NAMES[at], meaning=facts[at][0], may_be_impossible=bool(facts[at][1]))
            for at in self.orders
        ]

    def calls(self) -> Calls:
        return Calls(play.start, play.sense, play.possible, play.step)

    def new_state(self) -> Array:
        state = np.array([*self._settings.values(), *self._sensors], float)
        state[field.SEATS], state[field.BITS] = self.seats, self._in_bits
        state[field.ENEMY_TANK] = field.THEIRS if self.side == A else field.OURS
        state[field.OFFERED] = sum(1 << order for order in self.orders)
        state[field.ORDERS : field.ORDERS + len(self.orders)] = self.orders
        return state

    def picture(self, state: Array) -> Picture:
        return picture(state)
