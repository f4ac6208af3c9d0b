"""What the engine adds to each move of a plain Python world.

Each example is played by a bare loop, with the actions that its plan chose, and then by the engine.
Times are CPU time, and the best of several tries. A learner's is its `learn_seconds`.

    python tests/benchmarks/python_world.py [LEARNER ...]
"""

import random
import sys
import tempfile
import time
from functools import partial
from importlib.resources import files
from pathlib import Path

from saga.engine import export_plan, learn, load_plan
from saga.engine.play.frozen import score
from saga.resources import EXAMPLE_WORLDS

MOVES, TRIES = 200_000, 3


def microseconds_a_move(play):
    return min(seconds / moves * 1e6 for seconds, moves in (play() for _ in range(TRIES)))


def timed(play):
    began = time.process_time()
    moves = play()
    return time.process_time() - began, moves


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

    def bare():
        rng = random.Random(1)
        for episode in episodes:
            simulation.reset(rng)
            for actions in episode:
                simulation.sense()
                simulation.step(actions)
            simulation.payoff(), simulation.won()
        return moves

    def learning(learner):
        how = {"seeds": [plan], "episodes": len(episodes), "out": folder / "run.saga"}
        status = learn(world, learner=learner, force=True, traced=False, **how).status
        return status.learn_seconds, status.moves

    alone = microseconds_a_move(partial(timed, bare))
    plays = {"frozen": partial(timed, lambda: score(plan, world, len(episodes)).moves)}
    plays |= {learner: partial(learning, learner) for learner in learners}
    added = [f"{how} +{microseconds_a_move(play) - alone:.2f}" for how, play in plays.items()]
    print(f"{name:11} {moves / len(episodes):4.1f} moves an episode: bare {alone:.2f} µs,", *added)


if __name__ == "__main__":
    time.perf_counter = time.process_time  # so that it saves as often as on an idle machine
    with tempfile.TemporaryDirectory() as scratch:
        for example in EXAMPLE_WORLDS:
            measure(example, Path(scratch), sys.argv[1:] or ["saga-plus", "saga"])
