"""The one race: a challenger meets the champion on the same cases, and may take its place."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from saga.engine.learners import verdict
from saga.engine.learners.plus import precautions
from saga.engine.learners.plus.disasters import expected_loss
from saga.engine.learners.plus.editing import identity_of
from saga.engine.learners.plus.neatening import neatened
from saga.engine.learners.plus.player import Batch, Played
from saga.engine.learners.plus.state import (
    Champion,
    Gain,
    Override,
    Promotion,
    State,
    Turn,
    extended,
)
from saga.engine.play.tally import margin_95
from saga.engine.records import Array
from saga.engine.rules.derived import terms
from saga.engine.rules.pairing import paired
from saga.engine.rules.plan import Plan

FIRST_CASES = 4
LONGEST_RACE = 1 << 17
MOST_KEPT_CASES, MOST_FORMER = 16, 4
FLATTERED_RACES = 2
CHEAP_SAMPLE, FIRST_SHARE = 0.01, 0.05  # of the moves so far; of a long race, its first batch
TERMS_A_RULE = 3
MOVES_COMPARED = 10_000


class Challenger(NamedTuple):
    plan: Plan
    cause: str  # a sentence on what was wrong, for the history
    screened: bool = False  # its proposer has evidence of its own, so it need only be no worse
    is_seed: bool = False
    length: float = 1.0  # of its race, as a share of the usual
    cases: int = 0  # the least that its race may take


def size_of(plan: Plan) -> float:
    return len(plan.rules) + terms(plan) / TERMS_A_RULE


def plays_as(plan: Plan, other: Plan) -> bool:
    def said(each: Plan) -> object:
        return [rule.says for rule in each.rules], each.select, each.lets, each.params

    return said(plan) == said(other)


def _differs_only_in_params(plan: Plan, other: Plan) -> bool:
    """Their author allows any value within a range, so that overrides nothing."""
    return plays_as(replace(plan, params=other.params), other)


def challenge(state: State, challenger: Challenger) -> Turn[Gain | None]:
    """Race a plan with the author's precautions put back and then, if that differs, without.

    So an override never rides in on another change's gain. Give the last race's result.
    """
    plan, task = challenger.plan, state.task
    if not (challenger.is_seed or task.suits_search or task.only_params or state.is_flawless):
        plan = neatened(state, plan)
    safe = plan if challenger.is_seed else precautions.restored(state, plan)
    gain = yield from race(state, challenger._replace(plan=safe))
    if not plays_as(safe, plan):
        tested = precautions.restored(state, plan, only_untested=True)
        if not plays_as(safe, tested):
            gain = yield from race(state, challenger._replace(plan=tested, screened=False))
    return gain


def race(state: State, challenger: Challenger) -> Turn[Gain | None]:
    champion, plan, world = state.champion, challenger.plan, state.task.world
    if plays_as(plan, champion.plan):
        return None
    if not (challenger.screened or challenger.is_seed or _is_worth_a_race(state, plan)):
        return None
    # Its luck in one sample must not decide every race, so a sample that costs little is new.
    is_cheap = len(champion.cases) * champion.episode_length < CHEAP_SAMPLE * state.moves
    if (champion.flattered == 1 or is_cheap) and champion.sample and not _is_exact(state):
        champion.forget_sample()
    champion.flattered -= 1
    share = state.parameters.race_share * state.moves / champion.episode_length
    usual = int(max(share, state.parameters.shortest_race) * challenger.length)
    usual = max(usual, challenger.cases)
    watch = precautions.Watch(
        state, plan, challenger.is_seed or _differs_only_in_params(plan, champion.plan)
    )
    # An override takes more evidence, so its race may last longer. Early in a run it is given up
    # sooner, since a much better challenger will come for fewer moves.
    fewest = max(usual, int(verdict.FEWEST_WRITTEN_MOVES / champion.episode_length))
    overtime = int(state.parameters.overtime * share * challenger.length)
    overtime = max(overtime, state.parameters.early_overtime * fewest)
    limit, longest, last = (
        min(n, LONGEST_RACE, world.cases or n) for n in (usual, overtime, 2 * overtime)
    )
    # A lucky start of the champion's must not end every race, so they start at different places.
    known = len(champion.cases)
    order = np.r_[np.roll(np.arange(known), state.rng.integers(max(known, 1))), known:last]
    evidence = verdict.new_evidence(limit, all_cases=world.cases or 0)
    rare_loss = expected_loss(state, plan) - expected_loss(state, champion.plan)
    played: Played | None = None
    began = state.moves
    while (result := verdict.verdict(evidence)) == verdict.PLAY_ON:
        grown = 2 * int(state.parameters.race_growth * evidence.cases / 2)
        count = max(FIRST_CASES, grown, int(FIRST_SHARE * limit))
        places = order[evidence.cases : evidence.limit][:count]
        new = yield from _meet(state, plan, places, watch.is_needed)
        assert champion.sample
        theirs, played = champion.sample.outcomes[places], extended(played, new)
        changed = new.outcomes["digest"] != theirs["digest"]
        watch.add(new, new.payoffs - theirs["payoff"])
        verdict.add_cases(evidence, theirs["payoff"], new.payoffs, changed, new.outcomes["moves"])
        # A loss is bad for how low it ends, and not for how lucky the champion was.
        evidence.worst = champion.sample.payoffs.mean() - played.payoffs.min()
        _set_terms(state, challenger, evidence, rare_loss)
        if watch.acted:
            evidence.simpler = evidence.lenient = False
            watch.set_terms(evidence)
            # To give up just short of the evidence would waste all that it has cost.
            is_ahead = evidence.gain > verdict.HOPE * math.sqrt(evidence.squares)
            evidence.limit = last if is_ahead else max(longest, evidence.cases)
        elif evidence.lenient and not (challenger.cases or state.is_flawless):
            # A mistake costs little here, so long episodes may cut it below the shortest race.
            affordable = int(state.parameters.race_share * began / played.outcomes["moves"].mean())
            evidence.limit = min(limit, max(affordable, evidence.cases))
    assert played
    assert champion.sample
    order = order[: evidence.cases]
    gains = played.payoffs - champion.sample.payoffs[order]
    if result == verdict.ACCEPT and state.kept_cases and not _is_exact(state):
        yield from _face_kept_cases(state, plan, evidence)
        result = verdict.verdict(evidence)
    if verdict.is_bad_loss(evidence, evidence.worst):
        case = int(champion.cases[order[played.payoffs.argmin()]])
        state.kept_cases = list(dict.fromkeys([*state.kept_cases, case]))[-MOST_KEPT_CASES:]
    error = margin_95(gains.std(ddof=1), len(gains)) if len(gains) > 1 else math.inf
    gain = Gain(float(gains.mean()), 0.0 if len(gains) == world.cases else float(error), len(gains))
    if result == verdict.ACCEPT:
        listed = [Override(*each) for each in sorted(watch.acted.items())]
        state.overridden = set() if challenger.is_seed else state.overridden | watch.acted.keys()
        _promote(state, Promotion(plan, challenger.cause, gain, played, listed), order)
        state.champion.is_seed, state.champion.screened = challenger.is_seed, challenger.screened
    elif len(plan.rules) < len(champion.plan.rules):
        state.untried = [*state.untried[-MOST_KEPT_CASES:], plan]
    return gain


def _is_worth_a_race(state: State, plan: Plan) -> bool:
    """A plan that is no shorter must at least make other moves."""
    champion = state.champion.plan
    is_shorter = size_of(plan) < size_of(champion) and not state.champion.is_seed
    if is_shorter or not state.experience.rows or champion.select == "bid":
        return True
    moves = state.experience.moves.at(slice(-MOVES_COMPARED, None))
    ours, theirs = (
        state.situations(each, moves).decisions(each.rules) for each in (plan, champion)
    )
    return bool(ours.differs(theirs).any()) or expected_loss(state, plan) < expected_loss(
        state, champion
    )


def _is_exact(state: State) -> bool:
    return len(state.champion.cases) == state.task.world.cases


def _meet(state: State, plan: Plan, places: Array, recorded: bool) -> Turn[Played]:
    """Play some places of the champion's sample, which grows to hold them."""
    champion, lacking = state.champion, places.max() + 1 - len(state.champion.cases)
    own = [state.batch(champion.plan, _unmet_cases(state, lacking))] if lacking > 0 else []
    cases = np.concatenate([champion.cases, *(each.cases for each in own)])
    batch = state.batch(plan, cases[places])
    *sampled, played = yield from state.play(*own, Batch(plan, batch.cases) if recorded else batch)
    if sampled:
        champion.cases, champion.sample = cases, extended(champion.sample, sampled[0])
    return played


def _unmet_cases(state: State, count: int) -> Array:
    if not state.task.world.cases:
        return state.fresh_cases(count)
    met = state.champion.cases
    cases = state.cases(state.next_case, min(count + len(met), state.task.world.cases))
    state.next_case += count
    return np.asarray(cases[~np.isin(cases, met)][:count])


def _set_terms(
    state: State,
    challenger: Challenger,
    evidence: verdict.Evidence,
    rare_loss: float,
) -> None:
    champion = state.champion
    shorter = size_of(champion.plan) - size_of(challenger.plan)
    spread = math.sqrt(evidence.squares / evidence.cases)
    # What the race is too short to show, the value model supplies.
    evidence.margin = rare_loss
    if not (champion.is_seed or state.is_flawless):
        price = _rule_price(state, challenger.plan)
        evidence.margin -= min(max(shorter, challenger.screened), 3) * price * spread
    if state.is_flawless or champion.is_seed:
        evidence.simpler = shorter > 0 and not champion.is_seed
    else:
        evidence.simpler = shorter > 0 or challenger.screened or rare_loss < 0
        # Many short races of ties would let through many rare losses.
        is_long = evidence.cases >= state.parameters.race_ties * evidence.limit
        evidence.simpler &= is_long or state.task.suits_search
    evidence.simpler &= rare_loss <= 0
    evidence.lenient = not champion.is_seed


def _rule_price(state: State, plan: Plan) -> float:
    """On a card, it falls as races grow long enough to tell small gains from luck."""
    parameters = state.parameters
    fits = all(
        len(each.rules) <= parameters.card_rules and terms(each) <= parameters.card_terms
        for each in (plan, state.champion.plan)
    )
    if state.task.suits_search or not fits:
        return parameters.rule_price
    return parameters.rule_price / min(1 + state.age, parameters.price_discount)


def _face_kept_cases(state: State, plan: Plan, evidence: verdict.Evidence) -> Turn[None]:
    champion, cases = state.champion, state.kept_cases
    if unmet := [case for case in cases if case not in champion.kept]:
        (played,) = yield from state.play(Batch(champion.plan, unmet, recorded=False))
        champion.kept |= dict(zip(unmet, played.payoffs.tolist(), strict=True))
    (played,) = yield from state.play(Batch(plan, cases, recorded=False))
    for case, payoff in zip(cases, played.payoffs.tolist(), strict=True):
        verdict.add_kept_case(evidence, champion.kept[case], payoff)


def identified(state: State, plan: Plan) -> Plan:
    """Give each new rule the identity of a learned one that it replaces, or else its own."""
    old, held = state.champion.plan, {rule.identity for rule in plan.rules}
    gone = [r for r in old.rules if r.identity not in held and not state.written.has(r)]
    new = [place for place, rule in enumerate(plan.rules) if rule.identity is None]
    pairs = paired(Plan(tuple(gone)), Plan(tuple(plan.rules[place] for place in new)))
    rules = list(plan.rules)
    for number, place in enumerate(new):
        identity = identity_of(gone[pairs[number]]) if number in pairs else state.identities
        state.identities += number not in pairs
        rules[place] = replace(rules[place], identity=identity)
    return replace(plan, rules=tuple(rules))


def _promote(state: State, promotion: Promotion, order: Array) -> None:
    old, plan = state.champion, identified(state, precautions.inherited(state, promotion.plan))
    new = Champion(plan, old.number + 1, old.cases[order], promotion.played, FLATTERED_RACES + 1)
    assert promotion.gain
    new.gained = old.gained + promotion.gain.mean
    born = [each for each in map(identity_of, plan.rules) if each not in state.strengths]
    born = [each for each in born if each >= state.written.identities]
    state.strengths |= {
        each: (promotion.gain.mean / len(born), 0.0) for each in born
    }  # until measured
    state.untried.append(old.plan)
    seed = [each for each in state.former if each.is_seed and not old.is_seed]
    state.former = seed + [*(each for each in state.former if not each.is_seed), old][-MOST_FORMER:]
    state.champion = new
    state.strengths = {each: (mean, min(n, 1.0)) for each, (mean, n) in state.strengths.items()}
    state.news.append(promotion._replace(plan=new.plan))
