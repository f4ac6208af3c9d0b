"""Thesis 3.3.2, 4.4.3, 6.3.1 and 6.4.6. CLP1 has a file of its own."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest

from saga.engine import evaluate, make_world, read_plan, replay
from saga.engine.rules.decoding import plain_value
from saga.resources import examples
from support.stepping import Hand

pytestmark = pytest.mark.usefixtures("plain_python")

CODES = {  # 3.3.3
    "forward": "001",
    "backward": "010",
    "fire": "011",
    "inc_elev": "101",
    "dec_elev": "110",
    "wait": "000",
}
TANK_GAMES = ["ttp1", "ttp2", "sp1", "clp1", "tanks-simple", "tanks-duel"]


def start(name, dice=0, **options):
    return Hand(make_world(name, options), dice)


def layout(hand):
    """Read the gap and our range off the picture, since few of the games sense them."""
    spots = {shape.label: shape.x for shape in hand.world.picture(hand.board.state).shapes}
    ours = spots["our tank"]
    return spots["enemy"] - ours, spots["where a shell would land"] - ours


def with_gap(gap, **options):
    hands = (start("tanks-simple", dice, **options) for dice in itertools.count())
    return next(hand for hand in hands if layout(hand)[0] == gap)


def play_out(hand, moves):
    """Give how many of the moves were made, whether the game was won, and its payoff."""
    for move in moves:
        if not hand.turn.over:
            hand.do(move)
    return int(hand.turn.moves), *hand.result()


def open_game(gap, reach, moves):
    """3.3.2 against an enemy that always fires, written from the text alone."""
    their_reach = reach
    for number, move in enumerate(moves, 1):
        gap += {"forward": -1, "backward": 1}.get(move, 0)
        reach += {"inc_elev": 1, "dec_elev": -1}.get(move, 0)
        if move == "fire" and reach == gap:
            return number, True, 10
        if their_reach == gap:
            return number, False, 0
    return len(moves), False, 5


@pytest.mark.parametrize(("name", "length"), [("ttp1", 60), ("ttp2", 5)])
def test_random_games_end_as_the_text_says(name, length):
    rng, payoffs = random.Random(1), set()
    for dice in range(300):
        hand, moves = start(name, dice), rng.choices(list(CODES), [2, 3, 4, 3, 2, 1], k=length)
        expected = open_game(*layout(hand), moves)
        assert play_out(hand, moves) == expected
        payoffs.add(expected[2])
    assert payoffs == {0, 5, 10}


@pytest.mark.parametrize(("name", "errors"), [("ttp1", [-3, -2, -1, 1, 2, 3]), ("ttp2", [-2])])
def test_every_start_is_equally_likely(name, errors):
    world, draws = make_world(name), 2000
    starts = [layout(Hand(world, dice)) for dice in range(draws)]
    gaps, misses = Counter(g for g, _ in starts), Counter(r - g for g, r in starts)
    assert (sorted(gaps), sorted(misses)) == (list(range(10, 21)), errors)
    for counts in (gaps, misses):
        assert all(n == pytest.approx(draws / len(counts), rel=0.25) for n in counts.values())


def random_win_chance(hand):
    """Play every game there is, for a player who draws evenly among the possible orders."""
    known = {}

    def chance(saved):
        if saved not in known:
            names = [name for name in hand.names if hand.restore(saved).can(name)]
            known[saved] = sum(map(after, [saved] * len(names), names)) / len(names)
        return known[saved]

    def after(saved, name):
        hand.restore(saved).do(name)
        return Fraction(hand.result()[0]) if hand.turn.over else chance(hand.save())

    return chance(hand.save())


def test_the_exact_chances_that_random_play_wins():
    games = list(itertools.product(CODES, repeat=5))
    wins = sum(open_game(15, 13, moves)[1] for moves in games)
    assert random_win_chance(start("ttp2")) == Fraction(wins, len(games))
    assert random_win_chance(start("sp1")) == Fraction(1, 6**3)


def test_the_plan_of_table_3_3_wins_when_the_range_is_long_and_is_never_hit():
    """The thesis has 26 wins and 34 draws in 60."""
    for dice in range(20):
        gap, reach = layout(hand := start("ttp1", dice))
        won = reach > gap
        assert play_out(hand, ["fire", "dec_elev"] * 30)[1:] == (won, 10 if won else 5)


def test_the_options_of_the_open_game():
    assert play_out(start("ttp1", moves=7, draw_pay=2), ["wait"] * 9) == (7, False, 2)
    charge = ["forward", "forward", "fire"]
    assert play_out(start("ttp2"), charge) == (2, False, 0)
    assert play_out(start("ttp2", enemy="wait", win_pay=3), charge) == (3, True, 3)
    assert play_out(start("ttp2", enemy="aim"), ["wait"] * 5) == (3, False, 0)


def test_a_tank_stops_short_of_the_other():
    hand = start("ttp1", enemy="wait")
    hand.do(*["forward"] * int(layout(hand)[0] - 2))
    assert hand.can("forward")
    assert not hand.do("forward").can("forward")


def test_the_sensors_report_what_the_enemy_just_did():
    def lit(hand):
        return [name for name, value in hand.sensed().items() if value]

    assert lit(start("ttp1")) == ["enemy_waited"]
    assert lit(start("ttp1").do("wait")) == ["enemy_fired"]
    assert lit(start("ttp1", enemy="aim").do("wait")) == ["enemy_elevated"]
    assert lit(start("sp1").do("fire")) == ["enemy_waited"]
    seen = Counter()
    for dice in range(300):
        before = layout(hand := start("ttp1", dice, enemy="random"))[0]
        (name,) = lit(hand.do("wait"))
        assert (name == "enemy_moved") == (layout(hand)[0] != before)
        seen[name] += 1
    shares = [seen[f"enemy_{did}"] / 300 for did in ("elevated", "moved", "waited", "fired")]
    assert shares == pytest.approx([2 / 6, 2 / 6, 1 / 6, 1 / 6], abs=0.07)


def test_sp1_pays_for_the_right_first_moves():
    right = ("forward", "inc_elev", "fire")
    for moves in itertools.product(CODES, repeat=3):
        pays = 10 if moves == right else 5 if moves[:2] == right[:2] else 0
        pays = pays or 2.5 * (moves[0] == "forward")
        assert start("sp1").do(*moves).result() == (moves == right, pays)


@pytest.mark.parametrize("gap", [19, 20, 21])
def test_the_simple_game_has_three_notches_and_eighteen_fewer_shells_than_its_gap(gap):
    assert with_gap(gap).sensed() == {"dist_to_target": gap, "range": 15}
    assert with_gap(gap, sighted=False).sensed() == {"range": 15}
    for name, times in (("fire", gap - 18), ("inc_elev", 3)):
        hand = with_gap(gap).do(*[name] * (times - 1))
        assert hand.can(name)
        assert [each for each in hand.do(name).names if not hand.can(each)] == [name]


@pytest.mark.parametrize("gap", [19, 20, 21])
def test_the_simple_games_three_outcomes(gap):
    sweep, charge = ["inc_elev"] * 3 + ["forward", "fire"] * 3, ["forward"] * (gap - 15)
    assert play_out(with_gap(gap), sweep) == (3 + 2 * (gap - 18), True, 10)
    assert play_out(with_gap(gap), charge) == (gap - 15, False, 0)
    assert play_out(with_gap(gap), [None] * 10) == (10, False, 5)
    assert play_out(with_gap(gap, enemy_runs_out=True), [*charge, "fire"])[1:] == (True, 10)


def duel(a, b, **options):
    """Give the moves made, and each side's win and payoff. A side out of orders chooses none."""
    hand = start("tanks-duel", **options)
    orders = [iter(a), iter(b)]
    while not hand.turn.over:
        hand.do(next(orders[hand.turn.seat], None))
    return int(hand.turn.moves), hand.turn.won.tolist(), hand.turn.payoff.tolist()


AIMED = ["inc_elev", "inc_elev", "forward"]
ATTACK = [*AIMED, "forward", "fire"]


@pytest.mark.parametrize(
    ("a", "b", "options", "outcome"),
    [
        ([], [], {}, (18, [0, 0], [20, 20])),
        (ATTACK, [], {}, (9, [1, 0], [200, 0])),
        ([], ATTACK, {}, (10, [0, 1], [0, 200])),
        ([*AIMED, "fire"], [*AIMED, "fire"], {}, (7, [1, 0], [200, 0])),
        (ATTACK, [*AIMED, "fire"], {}, (18, [0, 0], [20, 20])),  # both overshoot a gap of 12
        (ATTACK, ["inc_elev", "inc_elev", "wait", "fire"], {}, (8, [0, 1], [0, 200])),
        (["backward"], [], {}, (1, [0, 0], [0, 20])),
        ([], ["backward"], {}, (2, [0, 0], [20, 0])),
        (["forward"] * 3, [], {}, (5, [0, 0], [0, 20])),
        ([], ["forward"] * 3, {}, (6, [0, 0], [20, 0])),
        ([], ATTACK, {"win_pay_b": 400}, (10, [0, 1], [0, 400])),
        (ATTACK, [], {"win_pay_a": 400}, (9, [1, 0], [400, 0])),
        ([], [], {"draw_pay_b": 40, "moves": 4}, (8, [0, 0], [20, 40])),
        (ATTACK, [], {"hits": 2}, (18, [0, 0], [20, 20])),
        ([*ATTACK, "fire"], [], {"hits": 2}, (11, [1, 0], [200, 0])),
        ([], [], {"enemy": "aim"}, (10, [0, 1], [0, 200])),
        ([], [], {"enemy": "aim", "side": "b"}, (9, [1, 0], [200, 0])),
    ],
)
def test_duels(a, b, options, outcome):
    assert duel(a, b, **options) == outcome


def test_each_duellist_has_its_own_gun_and_five_shells():
    hand = start("tanks-duel", sense_range=True).do("inc_elev")
    assert hand.sensed() == {"dist_to_target": 15, "range": 11}
    assert hand.do("forward").sensed() == {"dist_to_target": 14, "range": 12}
    assert hand.do(*["fire", "wait"] * 4).can("fire")
    assert hand.do("fire").can("fire")
    assert not hand.do("wait").can("fire")


def in_bits(hand):
    hand.sensed()
    pairs = zip(hand.world.schema.sensors, hand.board.readings, strict=True)
    return [plain_value(sensor, *reading) for sensor, reading in pairs]


@pytest.mark.parametrize("name", TANK_GAMES)
def test_the_bit_strings_spell_the_same_game(name):
    rng = random.Random(2)
    for dice in range(40):
        symbols, bits = start(name, dice), start(name, dice, coding="bits")
        while not symbols.turn.over:
            values = [int(value) for value in symbols.sensed().values()]
            if "enemy" in bits.world.schema.sensor:
                assert in_bits(bits) == ["".join(map(str, values))]
            else:
                assert [int(text, 2) for text in in_bits(bits)] == values
            names = [each for each in symbols.names if symbols.can(each)]
            codes = [code for code in (f"{n:03b}" for n in range(8)) if bits.can(code)]
            assert codes == sorted(map(CODES.get, names))
            symbols.do(order := rng.choice(names))
            bits.do(CODES[order])
        assert bits.result() == symbols.result()


def test_the_thesis_messages():
    hand = start("ttp1", coding="bits")
    assert [in_bits(hand), in_bits(hand.do("011"))] == [["0010"], ["0001"]]
    hand = start("clp1", 0, coding="bits").do("001", "001", "101", "101", "011")
    assert in_bits(hand) == ["1110"]


@pytest.mark.parametrize(
    "name", ["ttp1", "ttp2", "sp1", "tanks-simple-blind", "tanks-simple-sighted", "tanks-duel"]
)
def test_the_winning_examples_win_every_game(name):
    assert evaluate(read_plan(examples()[name])[0], episodes=200).win_rate == 1


def test_three_of_the_six_starting_rules_match_on_the_first_move_and_three_on_all_others():
    plan, world = read_plan(examples()["tanks-simple"])
    for rule, tag in zip(plan.rules, ["1111"] * 3 + ["0###"] * 3, strict=True):
        assert (len(rule.conditions), rule.tag, rule.message[0]) == (1, tag, "0")
    assert [rule.actions[0].name for rule in plan.rules] == list(world.schema.action) * 2
    assert not replay(plan, world).won
