"""xcsf 1.5.0 on one thread, as the yardstick. It comes with the `benchmark` extra.

Only its learning is timed. In `batch` mode it is told the right answers and loops in C; in `rl`
mode it sees only rewards, a step at a time.
"""

import sys
import time
from itertools import accumulate

import numpy as np

try:
    import xcsf
except ImportError:
    sys.exit('This benchmark needs xcsf: pip install ".[benchmark]"')

# By inputs: address bits, population, the chance of a #, and the rows between two checks.
MULTIPLEXERS = {20: (4, 2000, 0.6, 1000), 37: (5, 5000, 0.75, 5000)}


def new_xcs(seed, rows, **settings):
    """Make a learner that takes `rows` rows in each call of `fit`."""
    usual = {"pop_init": False, "prediction": {"type": "constant"}}
    once = {"omp_num_threads": 1, "random_state": seed, "max_trials": rows, "perf_trials": rows}
    return xcsf.XCS(**once, **usual | settings)


def fit(model, inputs, targets):
    model.fit(inputs, targets, shuffle=False, warm_start=True, verbose=False)


def steps_a_second(rules=20, seconds=2.0, seed=1, bits=0):
    """Time batch learning of which quadrant the first two inputs are in, in CPU seconds.

    The inputs are eight real numbers or, with `bits`, that many bits under ternary conditions.
    """
    rng, rows, steps, width = np.random.default_rng(seed), 500, 0, bits or 8
    shape = {"x_dim": width, "y_dim": 4, "n_actions": 1, "pop_size": rules, "pop_init": True}
    kind = {"type": "ternary", "args": {"bits": 1}} if bits else {"type": "hyperrectangle_csr"}
    model = new_xcs(seed, rows, condition=kind, **shape)
    began = time.process_time()
    while (took := time.process_time() - began) < seconds:
        inputs = rng.random((rows, width))
        inputs = inputs.round() if bits else inputs
        fit(model, inputs, np.eye(4)[(inputs[:, :2] > 0.5) @ (2, 1)])
        steps += rows
    return steps / took


def multiplexer_seconds(inputs, mode, seed=1, cap=120.0):
    """Time learning until 10,000 random rows are all answered rightly. Give None past the cap."""
    address, population, hashes, rows = MULTIPLEXERS[inputs]
    rng, took = np.random.default_rng(seed), 0.0
    acting = {"n_actions": 2, "action": {"type": "integer"}, "p_explore": 1}
    model = new_xcs(
        seed,
        rows,
        x_dim=inputs,
        y_dim=1,
        pop_size=population,
        beta=0.2,
        theta_sub=20,
        ea={"select_type": "tournament", "theta_ea": 25, "subsumption": True},
        condition={"type": "ternary", "args": {"bits": 1, "p_dontcare": hashes}},
        **(acting if mode == "rl" else {"n_actions": 1}),
    )

    def examples(count):
        bits = rng.integers(2, size=(count, inputs))
        named = bits[:, :address] @ (1 << np.arange(address)[::-1])
        return bits.astype(float), bits[np.arange(count), address + named].astype(float)

    def is_right(count):
        bits, answers = examples(count)
        worth = model.predict(bits)
        return np.all((worth[:, -1] > (worth[:, 0] if mode == "rl" else 0.5)) == answers)

    while took < cap:
        began = time.perf_counter()
        bits, answers = examples(rows)
        if mode == "batch":
            fit(model, bits, answers)
        for row, answer in zip(bits, answers.tolist(), strict=True) if mode == "rl" else ():
            model.init_trial()
            model.init_step()
            model.update(float(model.decision(row, True) == answer), True)
            model.end_step()
            model.end_trial()
        took += time.perf_counter() - began
        if all(is_right(200) for _ in range(50)):
            return took
    return None


def cartpole(seed=1, cap=60.0):
    """Q-learn CartPole-v1 with replay, until 100 episodes average 475. Give seconds and steps."""
    import gymnasium

    env, rows, (rng, test_rng) = (
        gymnasium.make("CartPole-v1"),
        250,
        np.random.default_rng(seed).spawn(2),
    )
    model = new_xcs(
        seed,
        rows,
        x_dim=4,
        y_dim=2,
        n_actions=1,
        pop_size=20,
        e0=0.001,
        alpha=1,
        beta=0.05,
        theta_del=100,
        ea={"theta_ea": 100},
        condition={"type": "hyperrectangle_csr", "args": {"min": -1}},
        prediction={"type": "rls_quadratic"},
    )

    def episode(dice, exploring):
        seen, over = env.reset(seed=int(dice.integers(2**31)))[0], False
        while not over:
            explores = dice.random() < exploring
            push = dice.integers(2) if explores else model.predict(np.float64([seen])).argmax()
            following, _, fell, out_of_time, _ = env.step(int(push))
            yield seen, push, following, fell
            seen, over = following, fell or out_of_time

    def replay(moves):
        seen, pushes, following, fell = map(np.float64, zip(*moves, strict=True))
        ahead, targets = model.predict(following).max(axis=1), model.predict(seen)
        targets[range(rows), pushes.astype(int)] = 1 + 0.9 * (1 - fell) * ahead
        fit(model, seen, targets)

    def is_solved():
        shortfalls = accumulate(500 - len(list(episode(test_rng, 0))) for _ in range(100))
        return all(shortfall <= 100 * 25 for shortfall in shortfalls)

    memory, took, exploring = [], 0.0, 1.0
    while took < cap and not (memory and is_solved()):
        began = time.perf_counter()
        memory += episode(rng, exploring)
        exploring = max(0.95 * exploring, 0.1)
        for _ in range(min(1 + len(memory) // rows, 8)):
            replay([memory[drawn] for drawn in rng.integers(len(memory), size=rows)])
        took += time.perf_counter() - began
    return took, len(memory)
