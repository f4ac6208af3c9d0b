"""What the engine adds to each move of a plain Python world.

Each example is played by a bare loop, with the actions that its plan chose, and then by the engine.
Times are CPU time, and the best of several tries.

    python tests/benchmarks/python_world.py
"""

import random
import tempfile
import time
from importlib.resources import files
from pathlib import Path

from saga.engine import export_plan, learn, load_plan
from saga.engine.learners import LEARNERS
from saga.engine.play.frozen import score
from saga.resources import EXAMPLE_WORLDS

MOVES, TRIES = 200_000, 5


def microseconds_a_move(play):
    def once():
        began = time.process_time()
        moves = play()
        return (time.process_time() - began) / moves * 1e6

    return min(once() for _ in range(TRIES))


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


def measure(name, folder):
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
        return lambda: learn(world, learner=learner, force=True, **how).status.moves

    alone = microseconds_a_move(bare)
    plays = {"frozen": lambda: score(plan, world, len(episodes)).moves}
    plays |= {
        learner: learning(learner) for learner in ("saga", "saga-plus") if learner in LEARNERS
    }
    added = [f"{how} +{microseconds_a_move(play) - alone:.2f}" for how, play in plays.items()]
    print(f"{name:11} {moves / len(episodes):4.1f} moves an episode: bare {alone:.2f} µs,", *added)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for example in EXAMPLE_WORLDS:
            measure(example, Path(scratch))
