"""Between rules and their genes, and what is done to genes. See genome.py for their order."""

import math

import numpy as np

from saga.engine.bits import all_bits, random_bits
from saga.engine.dice import Dice, below
from saga.engine.jit import inlined, kernel
from saga.engine.learners.classifier.genome import MISSING, PLACES, WILD, Genome
from saga.engine.play.game import Game
from saga.engine.records import Array, assign
from saga.engine.rules.arrays import BOOLEAN, MESSAGE, NOTHING, PATTERN, TAG_SLOT
from saga.engine.rules.measures import blank_condition


@inlined
def _spread(genes: Array, bits: int, wild: int) -> None:
    for place in range(len(genes)):
        shift = len(genes) - 1 - place
        genes[place] = WILD if wild >> shift & 1 else bits >> shift & 1


@inlined
def _gather(genes: Array, symbol: int) -> np.int64:
    """Give the places that hold a symbol, as the bits of a word."""
    word = np.int64(0)
    for gene in genes:
        word = word << 1 | np.int64(gene == symbol)
    return word


@inlined
def _action_code(genome: Genome, game: Game, rule: int) -> int:
    """Give the code of a rule's first action, or NOTHING if it has none on the menu."""
    action = game.rules.actions[rule, 0]
    if not game.rules.heads[rule].actions:
        return NOTHING
    for code in range(max(int(action.bits), 0), len(genome.menu)):  # a pattern's comes no sooner
        listed = genome.menu[code].action
        if (listed.name, listed.value, listed.bits) == (action.name, action.value, action.bits):
            return code
    return NOTHING if len(genome.menu) else int(action.bits)


@kernel
def unpack(genome: Genome, game: Game, rule: int, genes: Array) -> None:
    """Read a rule's genes. A negated pattern has none, nor has a second test of the same thing."""
    head, shape, starts = game.rules.heads[rule], genome.shape, genome.starts
    for gene in range(shape.tests):
        genes[gene] = WILD
    for slot in range(head.conditions - 1, -1, -1):
        test = game.rules.conditions[rule, slot]
        own = genes[starts[test.sensor] : starts[test.sensor + 1]]
        if test.kind == BOOLEAN:
            _spread(own, int((test.low > 0) != test.negated), 0)
        elif test.kind in (PATTERN, MESSAGE) and not test.negated:
            _spread(own, int(test.bits), ~int(test.care))
    free, code = genes[shape.tests : shape.tests + shape.free_bits], int(shape.code_bits)
    _spread(free, int(head.message_bits) >> code, int(head.message_keep) >> code)
    if not shape.wired:
        genes[-1] = _action_code(genome, game, rule)


@kernel
def _pack_conditions(genome: Genome, game: Game, rule: int, genes: Array) -> None:
    rules, tables, starts = game.rules, game.tables, genome.starts
    rules.heads[rule].conditions = 0
    blank_condition(rules, tables, rule, len(tables.sensors) - 1)
    for sensor in range(len(tables.sensors)):
        own, kind = genes[starts[sensor] : starts[sensor + 1]], tables.sensors[sensor].kind
        ones, zeros = _gather(own, 1), _gather(own, 0)
        if ones | zeros:
            slot = TAG_SLOT if kind == MESSAGE else blank_condition(rules, tables, rule, sensor)
            test = rules.conditions[rule, slot]
            if kind == BOOLEAN:
                test.low = test.high = float(ones)
            else:
                test.care, test.bits = int(ones | zeros), int(ones)


@kernel
def pack(genome: Genome, game: Game, rule: int, genes: Array) -> None:
    """Rewrite a rule from genes. While its action stays the same, so does the message's end."""
    head, shape, code = game.rules.heads[rule], genome.shape, int(genome.shape.code_bits)
    _pack_conditions(genome, game, rule, genes)
    ending, kept = int(head.message_bits), int(head.message_keep)
    if not shape.wired and genes[-1] not in (NOTHING, _action_code(genome, game, rule)):
        action = game.rules.actions[rule, 0]
        head.actions, ending, kept = 1, int(genes[-1]), 0
        if len(genome.menu):
            assign(action, genome.menu[ending].action)
        else:
            action.name, action.sensor, action.value, action.bits = 0, NOTHING, 0.0, ending
    free = genes[shape.tests : shape.tests + shape.free_bits]
    head.message_bits = int(_gather(free, 1) << code | ending & all_bits(code))
    head.message_keep = int(_gather(free, WILD) << code | kept & all_bits(code))


@kernel
def unpack_situation(genome: Genome, game: Game, situation: Array, genes: Array) -> None:
    """Write the sensors' readings, and a message after them, as the genes that match just those."""
    for sensor in range(len(situation)):
        reading, own = situation[sensor], genes[genome.starts[sensor] : genome.starts[sensor + 1]]
        if math.isnan(reading.value):
            for place in range(len(own)):
                own[place] = MISSING
        elif game.tables.sensors[sensor].kind == BOOLEAN:
            _spread(own, int(reading.value > 0), 0)
        else:
            _spread(own, int(reading.bits), int(reading.wild))


@kernel
def draw_action(genome: Genome, game: Game, dice: Dice) -> int:
    """Draw the code of a legal action. While none is known, any will do."""
    menu = genome.menu
    if not len(menu):
        return random_bits(dice, game.tables.actions[0].count)
    code = below(dice, len(menu))
    while not menu[code].legal and genome.shape.unproven < len(menu):
        code = below(dice, len(menu))
    return code


@kernel
def mutate(genome: Genome, game: Game, genes: Array, gene: int, dice: Dice) -> None:
    """Give a gene another value. A message has # only where that passes the input on."""
    shape = genome.shape
    if gene < shape.tests + shape.free_bits:
        symbols = 3 if gene < shape.tests or shape.wired else 2
        genes[gene] = (genes[gene] + 1 + below(dice, symbols - 1)) % symbols
        return
    before = genes[gene]
    while genes[gene] == before and len(genome.menu) - shape.unproven != 1:
        genes[gene] = draw_action(genome, game, dice)


@inlined
def string_of_change(genome: Genome, one: Array, other: Array) -> int:
    """List in PLACES the genes at which two rules differ, and give their number."""
    count = 0
    for gene in range(len(one)):
        genome.genes[PLACES, count] = gene
        count += one[gene] != other[gene]
    return count
