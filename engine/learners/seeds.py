"""The rules with which a run begins. The seeds' rules take the first identities, in order."""

from collections.abc import Sequence

from saga.engine.errors import UsageError
from saga.engine.jit import kernel
from saga.engine.operators.nursery import Nursery, christen
from saga.engine.play.game import Game
from saga.engine.records import Record
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.measures import measure
from saga.engine.rules.plan import Plan
from saga.engine.runs.events import Operator
from saga.engine.runs.log import note_version


def write_seeds(game: Game, encoder: Encoder, seeds: Sequence[Plan]) -> None:
    """Write the seeds into the game's first plans."""
    if len({seed.bits for seed in seeds}) > 1:
        raise UsageError("The seeds' select lines must agree on bits, since their rules will mix.")
    encoder.write_seen(seeds)
    for into, seed in zip(game.plans, seeds, strict=False):
        encoder.write_plan(game.rules, into, seed)


@kernel
def found(nursery: Nursery, plan: Record, operator: Operator) -> None:
    """Start the history of every rule of a plan."""
    rules = nursery.game.rules
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        measure(rules, nursery.game.tables, rule)
        christen(nursery.desk, head, operator, 0)
        head.origin.founder, head.expected = head.origin.identity, head.strength
        head.version = head.origin.mate = head.lead = NOTHING
        note_version(nursery.log, rules, rule, operator, head.strength, 0.0)
