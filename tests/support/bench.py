"""A learner laid open, so that one kernel at a time can be run on rules given as text."""

from functools import cache

from saga.engine import read_plan
from saga.engine.common.settings import settle
from saga.engine.dice import PRACTICE
from saga.engine.history.log import drain
from saga.engine.learners.saga.ccs import learn_from_episode, take_seat
from saga.engine.learners.saga.meeting import meet
from saga.engine.learners.saga.populations import SAGA, Populations
from saga.engine.learners.saga.state import new_saga
from saga.engine.operators.workspace import term
from saga.engine.play.matching import match
from saga.engine.records import new_record
from saga.engine.rules.arrays import Reading
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.encoding import pattern_words
from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Order, Pattern, Schema, Tree
from support.runs import events_in
from support.worlds import TANKS, WEATHER, Scripted

# The identifiers of the thesis's examples. The first two groups are its Table 5.2.
THESIS = Schema(
    [
        Linear("speed", 0, 400, whole=True),
        Linear("fuel", 0, 100, whole=True),
        Linear("depth", 0, 50),
        Linear("range", 15, 20, whole=True),
        Linear("dist_to_target", 15, 20, whole=True),
        Cyclic("bearing", whole=True),
        Cyclic("wind"),
        Tree("weather", WEATHER),
        List("tank_type", TANKS),
        Boolean("engine"),
        Pattern("radio", 4),
        Linear("echo", 0, 9, whole=True, may_be_missing=True),
    ],
    [
        Order("forward"),
        Order("fire", may_be_impossible=True),
        Order("wait"),
        Linear("new_speed", 0, 3, whole=True),
        Cyclic("set_bearing"),
        Tree("expect", WEATHER),
        List("call", TANKS),
        Boolean("alarm"),
        Pattern("signal", 2),
    ],
    groups=[["forward", "wait"], ["fire", "wait"]],
)
CALM = {
    **dict.fromkeys(["speed", "fuel", "depth", "bearing", "wind"], 0),
    **{"range": 15, "dist_to_target": 20, "weather": "rain", "tank_type": "MkI"},
    **{"engine": True, "radio": "0000", "echo": None},
}
_NO_GAME = Scripted(THESIS)


@cache
def plan_of(text, world=_NO_GAME):
    return read_plan(text, world)[0]


def says(rule):
    return frozenset(rule.conditions), frozenset(rule.actions), rule.message


def rules_of(*lines):
    """What some rules say, in the form of `Bench.rules`."""
    return tuple(map(says, plan_of("\n".join(lines)).rules))


def message(pattern):
    heard = new_record(Reading)
    heard.bits, heard.wild = pattern_words(pattern)
    return heard


class Bench:
    """A `saga` learner that has begun, with each text as one plan."""

    def __init__(self, *texts, world=_NO_GAME, seed=1, **parameters):
        seeds = [plan_of(text, world) for text in texts]
        values = settle(SAGA.parameters, {"plans": len(texts) or 10} | parameters, "saga", "")
        self.world, self.saga = world, new_saga(world, seeds, values, seed)
        self.learning = Populations(self.saga)
        self.learning.advance(0)
        self.workspace, self.game = self.saga.workspace, self.saga.workspace.game
        self.plan, self.dice = self.game.plans[0], self.workspace.operator_state.dice
        self.heads = self.game.rules.heads
        self.decoder = Decoder(world.schema, seeds[0].bits if seeds else 4)

    def sense(self, heard="1111", **values):
        """Set up a move of the THESIS world."""
        self.world.observations, self.world.played = [CALM | values], []
        board = self.game.board
        board.calls.start(board.state, board.turn)
        self.game.seats[0].messages, self.game.messages[0, 0] = 1, message(heard)
        return self

    def matching(self):
        match(self.game, self.plan, False)
        return self.game.candidates["rule"][: self.game.play_state.candidates].tolist()

    def term(self, rule, slot=-1):
        return term(self.workspace, rule, slot % self.heads[rule].conditions)

    def slots(self, plan=0):
        return range(self.game.plans[plan].first, sum(self.game.plans[["first", "count"]][plan]))

    def rules(self, plan=0):
        return tuple(says(self.decoder.rule_at(self.game.rules, slot)) for slot in self.slots(plan))

    def strengths(self, plan=0):
        return self.heads["strength"][self.slots(plan)].tolist()

    def events(self):
        return events_in(self.workspace)

    def run(self, episodes):
        """Learn up to a total, and give all that was logged, as bytes."""
        logged = {}
        while self.learning.episodes < episodes:
            self.learning.advance(episodes)
            for name, rows in drain(self.workspace.log).items():
                logged[name] = logged.get(name, b"") + rows.tobytes()
        return logged


def draws(*texts, count=40, sensed=None, **parameters):
    """Yield the same bench again and again, with other dice each time."""
    bench = Bench(*texts, **parameters)
    saved = bench.learning.save()
    for number in range(count):
        bench.learning.restore(saved)
        bench.dice.state = number
        yield bench if sensed is None else bench.sense(**sensed)


def outcomes(text, operate, count=40, **sensed):
    """Give every plan that `operate(bench)` makes of one."""
    plans = set()
    for bench in draws(text, count=count, sensed=sensed):
        operate(bench)
        plans.add(bench.rules())
    return plans


def practise(saga, number):
    """Let one plan play an episode, and learn from it."""
    take_seat(saga, number)
    meet((saga, saga), PRACTICE, saga.state.practised)
    learn_from_episode(saga, number)
