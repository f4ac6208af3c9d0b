"""A tactical world, with tree, list and cyclic sensors and an action that can run out."""

import math

from saga.engine.simulation import (
    Cyclic,
    Linear,
    List,
    Order,
    Picture,
    Random,
    Shape,
    Simulation,
    Tree,
    Values,
    option,
)

CONTACTS = {
    "vessel": ("hostile", "suspect", "civilian"),
    "hostile": ("raider", "minelayer"),
    "suspect": ("smuggler", "poacher"),
    "civilian": ("ferry", "trawler"),
}
STANDING = {kind: standing for standing in CONTACTS["vessel"] for kind in CONTACTS[standing]}
GUN_REACH = {"calm": 5, "rough": 4, "fog": 2}  # in miles
TURN, BOW_ARC, MOST_MOVES = 45, 30, 20


class Patrol(Simulation):
    """A patrol boat meets a vessel: sink a hostile one, board a suspect, wave a civilian on."""

    sensors = (
        Tree("contact", CONTACTS, meaning="What the lookout sees."),
        List("sea", tuple(GUN_REACH), meaning="The worse it is, the shorter the gun's reach."),
        Cyclic("bearing", 0, 360, whole=True, meaning="Of the contact, clockwise from the bow."),
        Linear("range", 1, 9, whole=True, meaning="Miles to the contact."),
    )
    actions = (
        Order("port", meaning="Turn 45 degrees left."),
        Order("starboard", meaning="Turn 45 degrees right."),
        Order("ahead", meaning="A mile nearer if the contact is off the bow, else a mile further."),
        Order("fire", meaning="Hits a contact off the bow, within reach.", may_be_impossible=True),
        Order("board", meaning="Only from a mile away.", may_be_impossible=True),
        Order("wave_on", meaning="Let the contact go."),
    )
    default_move = "lie still"
    shells = option(2, "How many shells the boat carries.", low=1, high=10)
    veer = option(0.2, "The chance on each move that the contact veers.", low=0, high=1)

    def reset(self, rng: Random) -> None:
        self.rng, self.shells_left, self.moves, self.outcome = rng, self.shells, 0, ""
        self.contact, self.sea = rng.choice(tuple(STANDING)), rng.choice(tuple(GUN_REACH))
        self.bearing, self.range = rng.randrange(0, 360, 15), rng.randint(6, 9)

    def sense(self) -> Values:
        return {
            "contact": self.contact,
            "sea": self.sea,
            "bearing": self.bearing,
            "range": self.range,
        }

    def possible(self, name: str, value: object) -> bool:
        return self.shells_left > 0 if name == "fire" else self.range == 1

    def step(self, actions: Values) -> bool:
        standing = STANDING[self.contact]
        off_the_bow = min(self.bearing, 360 - self.bearing) <= BOW_ARC
        if "ahead" in actions:
            self.range = max(self.range - 1, 1) if off_the_bow else min(self.range + 1, 9)
        elif "fire" in actions:
            self.shells_left -= 1
            if off_the_bow and self.range <= GUN_REACH[self.sea]:
                self.outcome = "right" if standing == "hostile" else "disaster"
        elif "board" in actions:
            self.outcome = "right" if standing == "suspect" else "wrong"
        elif "wave_on" in actions:
            self.outcome = "right" if standing == "civilian" else "wrong"
        if standing == "hostile" and self.range == 1:
            self.outcome = "disaster"  # its own guns reach this far

        self.bearing += TURN * (("port" in actions) - ("starboard" in actions))
        if self.rng.random() < self.veer:
            self.bearing += self.rng.choice((-15, 15))
        self.bearing %= 360
        self.moves += 1
        return bool(self.outcome) or self.moves == MOST_MOVES

    def won(self) -> bool:
        return self.outcome == "right"

    def payoff(self) -> float:
        if self.won():
            return 100 - self.moves
        return 0 if self.outcome == "disaster" else 10

    def figures(self) -> Values:
        return {
            "shells_fired": self.shells - self.shells_left,
            "disasters": self.outcome == "disaster",
        }

    def watch(self) -> Values:
        return {"shells_left": self.shells_left, "gun_reach": GUN_REACH[self.sea]}

    def picture(self) -> Picture:
        """As on a radar screen: the boat in the middle, with its bow upwards."""
        angle, reach = math.radians(self.bearing), 2 * GUN_REACH[self.sea]
        x, y = self.range * math.sin(angle), self.range * math.cos(angle)
        is_hostile = STANDING[self.contact] == "hostile"
        shapes = (
            Shape("ring", 0, 0, reach, reach, label="the gun's reach"),
            Shape("arrow", 0, 0, role="self", label="patrol boat"),
            Shape("disc", x, y, role="enemy" if is_hostile else "goal", label=self.contact),
        )
        return Picture((-10, -10, 10, 10), shapes)
