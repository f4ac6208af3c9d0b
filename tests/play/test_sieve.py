import math
import random

from saga.engine import make_world, read_plan
from saga.engine.jit import interpreted
from saga.engine.play import matching
from saga.engine.play.competition import match_and_rank
from saga.engine.play.frozen import score
from saga.engine.rules.schema import Linear, Schema
from support import reference
from support.bench import Bench
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted


def test_large_plans_play_as_the_reference_does_when_readings_come_again():
    for seed in range(80):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = random_plan(rng, schema, most_rules=100)
        met = [random_observation(rng, schema) for _ in range(rng.choice([3, 40]))]
        # Old readings in new company, which is what the sieve has to get right.
        shown = [{name: rng.choice(met)[name] for name in met[0]} for _ in range(50)]
        world = Scripted(schema, shown)
        uncovered = score(plan, world, episodes=1).uncovered_moves
        assert (world.played, uncovered) == reference.play(plan, schema, shown), seed


def test_bands_match_as_the_reference_does_at_and_beside_the_ends_of_intervals():
    for seed in range(40):
        rng = random.Random(seed)
        sensors = [
            Linear(f"s{n}", -50, 50 + 30 * n, whole=n in (1, 3), may_be_missing=n == 2)
            for n in range(rng.choice([2, 8, 10]))  # only eight have bands
        ]
        schema = Schema(sensors, [Linear("say", 0, 99, whole=True)])
        ends = [-50, -49.9, -20, -19.9, 0, 0.1, 30, 49.9, 50]

        def condition(sensor, rng=rng, ends=ends):
            low, high = sorted(round(end) if sensor.whole else end for end in rng.sample(ends, 2))
            high = rng.choice([high, sensor.high])
            return f"{'NOT ' * (rng.random() < 0.1)}({sensor.name}, {low}, {high})"

        def reading(sensor, rng=rng, ends=ends):
            end = rng.choice(ends)
            near = [end, math.nextafter(end, 1), math.nextafter(end, -1), rng.uniform(-50, 50)]
            value = round(end) if sensor.whole else rng.choice(near)
            return None if sensor.may_be_missing and rng.random() < 0.2 else value

        rules = (
            f"IF {' '.join(map(condition, rng.choices(sensors, k=rng.randint(2, 5))))} "
            f"THEN (say, {number})"
            for number in range(30)
        )
        shown = [{sensor.name: reading(sensor) for sensor in sensors} for _ in range(60)]
        world = Scripted(schema, shown)
        plan = read_plan("\n".join(rules), world)[0]
        uncovered = score(plan, world, episodes=1).uncovered_moves
        assert (world.played, uncovered) == reference.play(plan, schema, shown), seed
        assert len({str(move) for move in world.played}) > 5


def test_learning_is_the_same_with_the_sieve_and_without(monkeypatch):
    def history(sieved_from):
        monkeypatch.setattr(matching, "SIEVED_FROM", sieved_from)
        with interpreted():
            bench = Bench(
                world=make_world("clp1"), plans=3, max_rules=15, threshold=0, plan_period=2
            )
            logged = bench.run(40)
        return logged["events"], logged["strengths"], bool(bench.heads["failed_at"].any())

    (*sieved, was_used), (*plain, was_used_too) = history(1), history(1000)
    assert (sieved, was_used, was_used_too) == (plain, True, False)


def test_a_frozen_plan_plays_by_its_present_bids_though_it_was_ranked_by_others():
    rng = random.Random(1)
    rules = (f"IF (speed, 0, {top}) THEN (new_speed, {top % 4})" for top in range(1, 41))
    with interpreted():
        bench = Bench("\n".join(rules))
        for _ in range(20):
            strengths = [rng.randint(1, 9) for _ in range(40)]
            bench.heads["strength"][:40] = strengths
            for speed in (rng.randrange(40), rng.randrange(20)):
                match_and_rank(bench.sense(speed=speed).game, bench.plan)
                listed = bench.game.candidates["rule"][: bench.game.play_state.candidates].tolist()
                bids = (bench.heads["specificity"][:40] * strengths).tolist()
                assert listed == sorted(range(max(speed - 1, 0), 40), key=lambda rule: -bids[rule])
