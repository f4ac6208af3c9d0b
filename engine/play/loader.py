"""Putting one plan after another into a game that was set up once, and reading them back."""

from dataclasses import replace

from saga.engine.common.errors import UsageError
from saga.engine.jit import prepared
from saga.engine.play.game import Game
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema


class PlanLoader:
    """Loads plans with lets, params and guards of their own, if the game was given the Room.

    A seat has one set of those at a time, which all the plans that it plays share.
    """

    def __init__(self, game: Game, schema: Schema) -> None:
        self._game, self._schema = game, schema
        self._bits = int(game.tables.sensors[-1].count)
        self._encoder = Encoder(schema, self._bits).writing_into(game.tables, game.program)
        self._measure = prepared(measure_plan, game.rules, game.tables, game.plans[0])
        self.definitions = Definitions()  # those that were loaded last

    def load(self, plan: Plan, slot: int = 0, definitions: Definitions | None = None) -> None:
        """Make a plan that of `game.plans[slot]`, and its definitions those of the first seat.

        `definitions` may hold more than its own: those of all the plans that the seat will play.
        """
        game, encoder, into = self._game, self._encoder, self._game.plans[slot]
        if not self.fits(plan, slot):
            raise UsageError("This plan is larger than the room that was made for it.")
        self.definitions = Definitions.of(plan) if definitions is None else definitions
        encoder.define(self.definitions)
        if plan.select == "bid":
            encoder.write_seen([plan])
        encoder.write_plan(game.rules, into, plan)
        self._measure(game.rules, game.tables, into)

    def fits(self, plan: Plan, slot: int = 0) -> bool:
        """Say whether there is room for a plan's rules and messages."""
        game, rules = self._game, self._game.rules
        return (
            len(plan.rules) <= game.plans[slot].room
            and plan.bits == self._bits
            and (plan.select == "first" or plan.messages <= game.messages.shape[1])
            and all(len(rule.conditions) < rules.conditions.shape[1] for rule in plan.rules)
            and all(len(rule.actions) <= rules.actions.shape[1] for rule in plan.rules)
        )

    def read(self, slot: int = 0) -> Plan:
        """Give what the rules of a plan now say, and their strengths, but no other annotation."""
        rules, held = self._game.rules, self._game.plans[slot]
        decoder = Decoder(self._schema, self._bits, self.definitions)
        read = tuple(
            replace(decoder.rule_at(rules, rule), strength=float(rules.heads[rule].strength))
            for rule in range(held.first, held.first + held.count)
        )
        select = "first" if held.ordered else "bid"
        plan = Plan(read, select=select, messages=int(held.messages), bits=self._bits)
        return self.definitions.given_to(plan)


def define_opponents(game: Game, schema: Schema, definitions: Definitions) -> None:
    """Give the second seat the definitions of rules that were measured in another game."""
    bits, own = int(game.tables.sensors[-1].count), game.tables.sensors.copy()
    Encoder(schema, bits).writing_into(game.tables, game.program).define(definitions, seat=1)
    game.tables.sensors[:] = own
