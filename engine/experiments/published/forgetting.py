"""Whether a group of rules outlives a spell of disuse: the claim for which TCS was made."""

from dataclasses import replace

import numpy as np

from saga.engine.api.evaluation import evaluate
from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import exceeds, shown
from saga.engine.experiments.experiment import Claim, Experiment
from saga.engine.experiments.jobs import Call, Figures
from saga.engine.jit import kernel
from saga.engine.learners.classifier.parameters import GROUP_SWITCHES
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.loading import read_plan
from saga.engine.rules.schema import Pattern, Schema
from saga.engine.runs.sessions import describe_run, learn_in_memory
from saga.engine.worlds.world import Calls, Turn, World, always_possible

EPISODES, PAY = 5000, 100.0

# Each task has a rule that passes its input on, and a group of two that answers it.
SEED = """select bid bits=8 cycles=2 interface=messages
IF (Internal, 11110###) THEN (0001####) [strength=1000]
IF (Internal, 0001###0) THEN (00000101) [strength=1000]
IF (Internal, 0001###1) THEN (00000110) [strength=1000]
IF (Internal, 1##11###) THEN (0010####) [strength=1000, group=resting]
IF (Internal, 0010###0) THEN (00001001) [strength=1000, group=resting]
IF (Internal, 0010###1) THEN (00001010) [strength=1000, group=resting]
"""


@kernel
def _start(state: Array, turn: Turn) -> None:
    """The case's number is all that differs."""


@kernel
def _sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    readings[0].bits = int(state[0]) << 3 | turn.case & 7


@kernel
def _step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    is_right = turn.chosen > 0 and chosen[0].bits == (4 << int(state[0]) | 1 << (turn.case & 1))
    turn.over, turn.won[0], turn.payoff[0] = True, is_right, PAY * is_right


class OneOfTwoTasks(World):
    """The input's first bit names the task, and the right answer depends on that and its last."""

    name, one_move = "two-tasks", True
    schema = Schema([Pattern("input", 4)], [Pattern("answer", 4)])

    def __init__(self, task: int) -> None:
        super().__init__()
        self._task = task

    def calls(self) -> Calls:
        return Calls(_start, _sense, always_possible, _step)

    def new_state(self) -> Array:
        return np.array([self._task], float)


def after_a_rest(learner: str, *, seed: int, **parameters: Value) -> Figures:
    """Learn on the first task alone, and see what is left of the rules for the second."""
    plan, world = read_plan(SEED, OneOfTwoTasks(0))
    values = {"trial_gap": 0, "cycles": 2} | parameters
    setup, goal, _ = describe_run(
        world, learner=learner, parameters=values, seeds=[plan], seed=seed, episodes=EPISODES
    )
    run = learn_in_memory(setup, goal, world)
    left, resting = run.best_plan(), [n for n, rule in enumerate(plan.rules) if rule.group]
    offspring = {rule.tag for rule in left.rules if rule.group}
    return {
        "groups_left": len({plan.rules[n].tag for n in resting} & offspring),
        "life": float(np.mean([run.strength_history(n)[0][-1] for n in resting])),
        "still_right": evaluate(replace(left, world=None), OneOfTwoTasks(1), episodes=8).win_rate,
    }


_NO_SWITCHES: dict[str, Value] = {"group_share": 0, **{s.name: False for s in GROUP_SWITCHES}}

EXPERIMENTS = (
    Experiment(
        "tags-forgetting",
        "An unused group in CS and in TCS",
        "Sanchis 1, 3",
        "A seed solves two tasks, the second with three rules in two groups. Only the first task "
        f"comes up for {EPISODES:,} episodes, with default settings. A group is "
        "left if a rule that descends from the three still has its tag.",
        {
            "cs": Call(after_a_rest, "cs"),
            "tcs": Call(after_a_rest, "tcs"),
            "tcs without group_deletion": Call(after_a_rest, "tcs", group_deletion=False),
            "group_deletion alone": Call(
                after_a_rest, "tcs", **_NO_SWITCHES | {"group_deletion": True}
            ),
        },
        [
            Claim("Groups left, of 2", "more in TCS", exceeds("tcs", "cs", "groups_left")),
            Claim("Episodes that the three last", "more in TCS", exceeds("tcs", "cs", "life")),
            Claim("Right on the second task", "more in TCS", exceeds("tcs", "cs", "still_right")),
            *(
                Claim(f"Groups left: {cell}", "", shown(cell, "groups_left"))
                for cell in ("tcs without group_deletion", "group_deletion alone")
            ),
        ],
        note="The groups do survive, and that is the work of group_deletion. What they knew does "
        "not: a newcomer makes a small group crowded, and then its weakest rule goes, which is "
        "one that has rested.",
    ),
)
