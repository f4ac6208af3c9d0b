"""What is done to a challenger before it races: neatening, and putting precautions back."""

from dataclasses import replace

import pytest

from saga.engine import make_world, read_plan
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.editing import Written
from saga.engine.learners.plus.neatening import neatened
from saga.engine.learners.plus.parameters import PARAMETERS, parameters_of
from saga.engine.learners.plus.player import Batch, Player
from saga.engine.learners.plus.state import State
from saga.engine.learners.plus.task import new_task
from support.simulators import Auction

WORLD = make_world(Auction)


def plan_of(*lines):
    return read_plan("\n".join(["select first", *lines]), WORLD)[0]


def state_after_playing(plan, is_written):
    """Give a state whose champion has played 200 episodes."""
    if is_written:
        plan = replace(plan, rules=tuple(replace(r, identity=n) for n, r in enumerate(plan.rules)))
    seeds = [plan] * is_written
    task = new_task(WORLD, seeds, parameters_of({each.name: each.default for each in PARAMETERS}))
    state, player = (
        State(task, Written(len(plan.rules) * is_written), 1),
        Player(WORLD, seeds, 9, 1),
    )
    player.compile()
    state.champion.audit = played = player.play(Batch(plan, range(200)), 10**6)
    state.experience.add(played.moves)
    return state


@pytest.mark.parametrize(
    ("ragged", "neat"),
    [
        ("gold >= 4.9999999999", "gold >= 5"),
        ("gold >= 5.4871", "gold >= 5.5"),
        ("gold >= 5 AND silver >= 0.013", "gold >= 5"),
        ("5 <= gold <= 9.98", "gold >= 5"),
        ("gold >= 5 AND silver <= 9", "gold >= 5 AND silver <= 9"),  # a tenth of its moves
    ],
)
def test_neatening_changes_only_what_hardly_matters(ragged, neat):
    plan, expected = (plan_of(f"IF {each} THEN buy") for each in (ragged, neat))
    (rule,) = neatened(state_after_playing(plan, False), plan).rules
    assert rule.says == expected.rules[0].says


def test_a_written_rule_keeps_its_digits():
    state = state_after_playing(plan_of("IF gold >= 5.4871 AND silver >= 0.013 THEN buy"), True)
    assert neatened(state, state.champion.plan) == state.champion.plan


def test_every_precaution_goes_back_ahead_of_what_was_learned():
    seed = plan_of("IF gold > 9 THEN buy", "IF silver > 9 THEN buy", "IF rainy THEN buy")
    state = state_after_playing(seed, True)
    learned = plan_of("IF gold > 3 THEN buy")
    restored = precautions.restored(state, learned)
    assert restored.rules == (*state.champion.plan.rules[:2], *learned.rules)


def test_a_new_rule_that_stands_for_a_dropped_written_one_takes_its_label():
    state = state_after_playing(plan_of("rich: IF gold > 6 THEN buy"), True)
    learned = plan_of("let lot = gold + silver", "IF rainy THEN buy", "IF lot > 10 THEN buy")
    rules = precautions.inherited(state, learned).rules
    assert [(rule.label, rule.identity) for rule in rules] == [(None, None), ("rich", 0)]
    assert [rule.says for rule in rules] == [rule.says for rule in learned.rules]
