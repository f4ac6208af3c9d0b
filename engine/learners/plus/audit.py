"""Measuring the champion on cases that choose nothing: its score, its rules' worth, its parts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from saga.engine.dice import AUDIT
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.editing import identity_of, is_free, tidied
from saga.engine.learners.plus.player import Batch, Played
from saga.engine.learners.plus.state import Sized, State, Turn, extended
from saga.engine.play.tally import margin_95
from saga.engine.records import Array
from saga.engine.rules.plan import Plan

FEWEST_CASES, FIRST_AUDIT, LEAST_AUDIT, MOST_AUDIT = 2, 20, 30, 10_000
TURN_SHARE, LAST_SHARE = 0.01, 0.06  # of the moves so far: one audit, and the last
RULES_A_TURN, MOST_RULES_A_TURN, COMPILED_TURN = 3, 64, 6
MOST_CASES_A_RULE = MOST_CASES_A_SIZE = 200
FEWEST_CASES_A_SIZE = 4
EVERY_SIZE = 12  # beyond this, a size is kept for each doubling


class Audited(NamedTuple):
    """News for the history: a score and strengths have changed."""


class Sizes(NamedTuple):
    """News for the history: the best plan of each size, with its payoff, error and cases."""

    plans: list[tuple[Plan, float, float | None, int]]


def _play(state: State, *batches: Batch) -> Turn[list[Played]]:
    audits = (each._replace(stream=AUDIT, recorded=False) for each in batches)
    return (yield from state.play(*audits)) if batches else []


def _audited(state: State) -> int:
    return len(state.champion.audit.outcomes) if state.champion.audit else 0


def is_wanted(state: State) -> bool:
    is_known = all(
        state.strengths.get(identity_of(r), (0, 0))[1] > 1 for r in state.champion.plan.rules
    )
    most = min(state.task.world.cases or MOST_AUDIT, MOST_AUDIT)
    return _audited(state) < most or not (is_known or state.champion.plan.select == "bid")


def audit(state: State, is_last: bool = False) -> Turn[None]:
    """Play the champion on its next audit cases, and then without some of its rules."""
    champion, done, world = state.champion, _audited(state), state.task.world
    share = LAST_SHARE if is_last else TURN_SHARE * (COMPILED_TURN if world.compiled else 1)
    episodes = int(share * state.moves / champion.episode_length)
    weighed = max(episodes if is_last else episodes // (1 + RULES_A_TURN), FEWEST_CASES)
    count = max(weighed, LEAST_AUDIT - done if is_last else min(episodes, FIRST_AUDIT - done))
    count = min(count, min(world.cases or MOST_AUDIT, MOST_AUDIT) - done)
    if count > 0:
        (played,) = yield from _play(state, Batch(champion.plan, range(done, done + count)))
        champion.audit = extended(champion.audit, played)
        state.news.append(Audited())
    recent = np.arange(_audited(state))[-min(weighed, MOST_CASES_A_RULE) :]
    yield from _weigh_rules(
        state, recent, MOST_RULES_A_TURN if is_last or world.compiled else RULES_A_TURN
    )
    state.news.append(Audited())
    if done or is_last:
        yield from _try_sizes(state, is_last)


def _weigh_rules(state: State, cases: Array, most: int) -> Turn[None]:
    """A rule's strength is the payoff with it, less the payoff of the same cases without it."""
    plan, own = state.champion.plan, state.champion.audit
    assert own
    if plan.select == "bid":  # its strengths are its author's, and decide how it plays
        return
    known = [state.strengths.get(identity_of(rule), (0.0, 0.0)) for rule in plan.rules]
    places = sorted(range(len(known)), key=lambda place: known[place][1])
    acting = {place: cases[own.uses[cases, place] > 0] for place in places}
    tried = [place for place in places if len(acting[place])][:most]
    batches = (
        Batch(replace(plan, rules=plan.rules[:n] + plan.rules[n + 1 :]), acting[n]) for n in tried
    )
    without = dict(zip(tried, (yield from _play(state, *batches)), strict=True))
    for place in places:
        if place in without or not len(acting[place]):
            lost = without[place].payoffs.sum() if place in without else 0.0
            mean, weight = known[place]
            weight = 0.0 if _audited(state) == state.task.world.cases else weight
            total = mean * weight + own.payoffs[acting[place]].sum() - lost
            count = weight + len(cases)
            state.strengths[identity_of(plan.rules[place])] = float(total / count), max(count, 2)


def _parts(state: State) -> list[Plan]:
    """List the champion less its weakest rule, less the next weakest, and so on.

    An author's precaution stays: it would only seem weak, since its loss is too rare to be seen.
    """
    plan, parts, kept = state.champion.plan, [], precautions.written_now(state).precautions
    free = (rule for rule in plan.rules if is_free(rule) and rule not in kept)
    for rule in sorted(
        free, key=lambda r: (state.written.has(r), state.strengths.get(identity_of(r), (0,))[0])
    ):
        plan = replace(plan, rules=tuple(each for each in plan.rules if each is not rule))
        size = len(plan.rules)
        if 0 < size <= EVERY_SIZE or size.bit_count() == 1:
            parts.append(tidied(plan, state.written.lets, state.task.world.schema))
    return parts


def _try_sizes(state: State, is_last: bool) -> Turn[None]:
    """Keep the best plan of each size: of the champion's parts, and of those that raced."""
    champion, count = state.champion, min(_audited(state), MOST_CASES_A_SIZE)
    assert champion.audit
    size = len(champion.plan.rules)
    if state.sized_for != champion.number or is_last:
        state.sized_for, state.untried = (
            champion.number,
            [*state.untried[-EVERY_SIZE:], *_parts(state)],
        )
    state.untried = [plan for plan in state.untried if 0 < len(plan.rules) < size]
    # A size that has no plan yet comes first, and then the newest.
    state.untried.sort(key=lambda plan: len(plan.rules) not in state.sizes)
    tried = [state.untried.pop() for _ in state.untried[: size if is_last else 1]]
    if not tried:
        return
    stale = [
        each
        for n, each in state.sizes.items()
        if is_last and n < size and len(each.payoffs) < count
    ]
    plans = [*(each.plan for each in stale), *tried]
    share = LAST_SHARE / len(plans) if is_last else TURN_SHARE
    fewest = LEAST_AUDIT if is_last else FEWEST_CASES_A_SIZE
    count = min(count, max(fewest, int(share * state.moves / champion.episode_length)))
    results = yield from _play(state, *(Batch(plan, range(count)) for plan in plans))
    for plan, played in zip(plans, results, strict=True):
        held = state.sizes.get(len(plan.rules))
        shared = min(len(held.payoffs), count) if held else 0
        if not held or played.payoffs[:shared].sum() >= held.payoffs[:shared].sum():
            state.sizes[len(plan.rules)] = Sized(plan, played.payoffs)
    state.news.append(
        Sizes(
            [
                _scored(each, champion.audit.payoffs)
                for n, each in sorted(state.sizes.items())
                if n < size
            ]
        )
    )


def _scored(sized: Sized, best: Array) -> tuple[Plan, float, float | None, int]:
    """Score a plan by how far it falls short of the champion, so that shared luck cancels."""
    count = min(len(sized.payoffs), len(best))
    gaps = sized.payoffs[:count] - best[:count]
    error = margin_95(gaps.std(ddof=1), count) if count > 1 else None
    return sized.plan, float(best.mean() + gaps.mean()), error, count
