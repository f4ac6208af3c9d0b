"""What the engine adds to each move of a plain Python world.

Each example is played by a bare loop, with the actions that its plan chose, and then by the engine.
Times are CPU time, and the best of several tries. A learner's is its `learn_seconds`. Its episodes
are not as long as the plan's, so the bare loop's cost is split into that of an episode and a move.

    python tests/benchmarks/python_world.py [LEARNER ...]
"""

import argparse
import random
import tempfile
import time
import timeit
from functools import partial
from importlib.resources import files
from itertools import chain
from pathlib import Path

from saga.engine import export_plan, learn, load_plan
from saga.engine.play.frozen import score
from saga.resources import EXAMPLE_WORLDS

MOVES, TRIES = 200_000, 3


def seconds_of(play):
    return min(timeit.repeat(play, timer=time.process_time, number=1, repeat=TRIES))


def script(simulation, plan, schema):
    """Note each episode's actions, so that the bare loop has nothing to decide."""
    module, rng, episodes, moves = {}, random.Random(1), [], 0
    exec(export_plan(plan, schema, "python"), module)
    policy = module["Policy"]()
    while moves < MOVES:
        simulation.reset(rng)
        policy.reset()
        episodes.append([policy.act(simulation.sense(), simulation.possible)])
        while not simulation.step(episodes[-1][-1]):
            episodes[-1].append(policy.act(simulation.sense(), simulation.possible))
        moves += len(episodes[-1])
    return episodes, moves


def measure(name, folder, learners):
    plan, world = load_plan(files("saga.resources") / "worlds" / f"{name}.rules", trust=True)
    simulation = world.simulation
    episodes, moves = script(simulation, plan, world.schema)

    def bare(played):
        rng = random.Random(1)
        for episode in played:
            simulation.reset(rng)
            for actions in episode:
                simulation.sense()
                simulation.step(actions)
            simulation.payoff(), simulation.won()

    whole, unplayed = (seconds_of(partial(bare, each)) for each in (episodes, [[]] * len(episodes)))

    def added(seconds, their_episodes, their_moves):
        own = unplayed * their_episodes / len(episodes) + (whole - unplayed) * their_moves / moves
        return f"+{(seconds - own) / their_moves * 1e6:.2f} ({their_moves / their_episodes:.1f})"

    def learning(learner):
        how = {"seeds": [plan], "episodes": len(episodes), "out": folder / "run.saga"}
        status = learn(world, learner=learner, force=True, traced=False, **how).status
        return status.learn_seconds, status.episodes, status.moves

    frozen = partial(score, plan, world, len(episodes))
    costs = {"frozen": added(seconds_of(frozen), len(episodes), frozen().moves)}
    costs |= {each: added(*min(learning(each) for _ in range(TRIES))) for each in learners}
    print(f"{name:11} bare {whole / moves * 1e6:.2f}", *chain(*costs.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learners", nargs="*", default=["saga-plus", "saga"])
    learners = parser.parse_args().learners
    time.perf_counter = time.process_time  # so that it saves as often as on an idle machine
    print("Microseconds a move, and in brackets the moves of an episode.")
    with tempfile.TemporaryDirectory() as scratch:
        for example in EXAMPLE_WORLDS:
            measure(example, Path(scratch), learners)
