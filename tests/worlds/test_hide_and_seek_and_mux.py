import math
import random

import pytest

from saga.engine import evaluate, make_world, read_plan, replay


def _evasions(steer, rng):
    """One game of hide and seek, from its description alone. Positions are north + east j."""
    at, speeds = [0.25 + 0.25j, 0.75 + 0.75j], (0.02, 0.03)
    ways, evasions, seen = [rng.uniform(0, math.tau) for _ in at], 0, False
    for _ in range(2000):
        for who in range(2):
            while True:
                to = at[who] + speeds[who] * complex(math.cos(ways[who]), math.sin(ways[who]))
                if 0 <= to.real <= 1 and 0 <= to.imag <= 1:
                    break
                ways[who] = rng.uniform(0, math.tau)
            at[who] = to
        gap = at[1] - at[0]
        if abs(gap) <= 0.25:
            break
        if abs(gap) <= 0.5 and not seen:
            ways[0] = steer(ways[0], math.atan2(gap.imag, gap.real))
        evasions += seen and abs(gap) > 0.5
        seen = abs(gap) <= 0.5
    return evasions


@pytest.mark.parametrize(
    ("rule", "steer"),
    [
        ("", lambda course, bearing: course),
        ("IF THEN (head_from_searcher, 180)", lambda course, bearing: bearing + math.pi),
        ("IF THEN (turn, 90)", lambda course, bearing: course + math.pi / 2),
        ("IF THEN (head, 45)", lambda course, bearing: math.pi / 4),
    ],
)
def test_hide_and_seek_pays_what_an_independent_simulation_does(rule, steer):
    rng = random.Random(1)
    theirs = sum(_evasions(steer, rng) for _ in range(4000)) / 4000
    score = evaluate(read_plan(f"world hide-and-seek\n{rule}")[0], episodes=4000)
    low, high = score.payoff_interval
    assert abs(score.mean_payoff - theirs) < high - low  # under three standard errors
    assert score.win_rate is None


def test_one_wall_is_ahead_and_the_searcher_is_first_seen_to_the_north_east():
    plan, world = read_plan("world hide-and-seek\nIF THEN (head, 0)")
    firsts = [replay(plan, world, case).moves[0].sensors for case in range(40)]
    assert all(sum(v for name, v in seen.items() if "hits" in name) == 1 for seen in firsts)
    assert sum(seen["searcher_bearing"] < 90 for seen in firsts) > 20


@pytest.mark.parametrize(("name", "address"), [("mux-6", 2), ("mux-37", 5), ("mux-135", 7)])
def test_the_answer_is_the_input_that_the_address_names_high_bit_first(name, address):
    plan, world = read_plan(f"world {name}\nIF THEN (answer, TRUE)")
    assert len(world.schema.sensors) == int(name.removeprefix("mux-"))
    for case in range(12):
        episode = replay(plan, world, case)
        seen = episode.moves[0].sensors
        named = int("".join(str(int(seen[f"a{bit}"])) for bit in range(address)), 2)
        assert (episode.won, episode.payoff) == (seen[f"d{named}"], 100 * seen[f"d{named}"])


def test_no_answer_is_wrong():
    assert evaluate(read_plan("world mux-6")[0], make_world("mux-6")).win_rate == 0
