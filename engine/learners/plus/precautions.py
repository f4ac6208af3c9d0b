"""Keeping what an author wrote: a rule that seldom acts may be there for a loss that is rarer."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import takewhile
from operator import eq

import numpy as np

from saga.engine.learners.plus.editing import (
    Written,
    first_open_place,
    identity_of,
    in_order,
    lets_used,
    tidied,
)
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.player import Played
from saga.engine.learners.plus.state import Champion, State
from saga.engine.learners.verdict import (
    EVERYDAY_IF_IT_PAYS,
    FEWEST_WRITTEN_CASES,
    Evidence,
    cases_needed,
    scale_of,
)
from saga.engine.records import Array
from saga.engine.rules.formulas import sensors_in
from saga.engine.rules.plan import Plan, Rule
from saga.engine.rules.schema import Linear
from saga.engine.worlds.world import WIN_PAYOFF

FEWEST_OTHERS = 4
INSURED = 30  # payoffs: the loss to fear from overriding a rule that costs a whole payoff
DEFAULT_MOVE = -1  # in place of an identity
UNWRITTEN = 2  # times its share, since a gap between rules is less surely meant than a rule


def shares(champion: Champion) -> dict[int, float]:
    """Give the share of the champion's moves on which each of its rules acts."""
    uses = sum(each.uses.sum(axis=0) for each in champion.results)
    moves = max(sum(each.outcomes["moves"].sum() for each in champion.results), 1)
    counts = np.broadcast_to(uses, len(champion.plan.rules)) / moves
    uncovered = sum(each.outcomes["uncovered"].sum() for each in champion.results) / moves
    own = zip(map(identity_of, champion.plan.rules), counts.tolist(), strict=True)
    return dict(own) | {DEFAULT_MOVE: min(UNWRITTEN * float(uncovered), 1.0)}


def _as_written(state: State) -> list[Rule]:
    ordered = in_order(state.champion.plan, state.task.world.schema).rules
    return [
        r
        for r in ordered
        if state.written.has(r) and not r.off and r.identity not in state.overridden
    ]


def _mostly_followed(state: State, plan: Plan) -> list[Rule]:
    """List the written rules that are dear to override, and that a plan seldom differs from."""
    share, schema = shares(state.champion), state.task.world.schema
    dear = [each for each in _as_written(state) if share[identity_of(each)] < EVERYDAY_IF_IT_PAYS]
    if not (dear and state.experience.rows):
        return []
    moves = state.experience.moves.at(slice(-state.parameters.situations, None))
    champion = in_order(state.champion.plan, schema)
    would = state.situations(champion, moves).decisions(champion.rules)
    does = state.situations(plan, moves).decisions(in_order(plan, schema).rules)
    differs = np.asarray(would.differs(does).any(axis=0))
    acts = {each: (would.rule == champion.rules.index(each)).any(axis=0) for each in dear}
    return [
        each
        for each in dear
        if differs[acts[each]].sum() < state.parameters.followed * acts[each].sum()
    ]


def _precautions(state: State, only_untested: bool = False) -> list[Rule]:
    champion, share, written = state.champion, shares(state.champion), _as_written(state)
    if not only_untested:
        return [each for each in written if share[identity_of(each)] < state.parameters.precaution]
    acted = sum((each.uses > 0).sum(axis=0) for each in champion.results)
    episodes = dict(zip(share, np.broadcast_to(acted, len(champion.plan.rules)), strict=False))
    least = min(FEWEST_WRITTEN_CASES, state.task.world.cases or FEWEST_WRITTEN_CASES)
    return [each for each in written if episodes[identity_of(each)] < least]


def written_now(state: State) -> Written:
    originals = {identity_of(rule): rule for seed in state.task.seeds for rule in seed.rules}
    return state.written._replace(precautions=tuple(_precautions(state)), originals=originals)


def restored(state: State, plan: Plan, only_untested: bool = False, lead: bool = False) -> Plan:
    """Put the champion's precautions back into a plan as they were, ahead of what is learned.

    With `lead` they go first of all, so that whatever is learned later stays behind them.
    """
    kept = _precautions(state, only_untested)
    if not (only_untested or lead):
        wanted = kept + _mostly_followed(state, plan)
        kept = [rule for rule in _as_written(state) if rule in wanted]
    if not kept:
        return plan
    schema = state.task.world.schema
    champion = in_order(state.champion.plan, schema)
    rules = list(plan.rules)
    for rule in kept:
        place = next((n for n, each in enumerate(rules) if each.identity == rule.identity), None)
        if place is None:
            before = {each.identity for each in champion.rules[: champion.rules.index(rule)]}
            place = max(
                (n + 1 for n, each in enumerate(rules) if each.identity in before), default=0
            )
            rules.insert(place, rule)
        rules[place] = rule
    leaders: list[Rule] = []
    for rule in kept:
        leaders += [rule] * _may_lead(state, champion, [*leaders, rule])
    # Written rules that are as they were, and in their order, already lead.
    same = sum(takewhile(bool, map(eq, rules, champion.rules)))
    place = max(0 if lead else same, first_open_place(rules))
    later = rules[place:]
    rules[place:] = [r for r in leaders if r in later] + [r for r in later if r not in leaders]
    lets = {**champion.lets, **plan.lets}
    return tidied(replace(plan, rules=tuple(rules), lets=lets), state.written.lets, schema)


def inherited(state: State, plan: Plan) -> Plan:
    """Let a learned rule be the dropped written rule that it stands for, label and all.

    It must do the same actions, and test all the sensors that the written rule tested.
    """
    old, rules = state.champion.plan, list(plan.rules)
    held = {rule.identity for rule in rules}
    for gone in (r for r in old.rules if state.written.has(r) and r.identity not in held):
        does, tests = _outline(gone, old)
        for place, rule in enumerate(rules):
            its_actions, its_sensors = _outline(rule, plan)
            if (
                not state.written.has(rule)
                and tests
                and does == its_actions
                and tests <= its_sensors
            ):
                rules[place] = replace(
                    gone, conditions=rule.conditions, actions=rule.actions, message=rule.message
                )
                if rule.identity in state.strengths:
                    state.strengths[identity_of(gone)] = state.strengths[identity_of(rule)]
                break
    return replace(plan, rules=tuple(rules))


def _outline(rule: Rule, plan: Plan) -> tuple[set[object], set[str]]:
    """Give what a rule does, whatever the amounts, and the sensors that it tests."""
    lets = lets_used([Rule(rule.conditions)], dict(plan.lets))
    names = {each.sensor for each in rule.conditions}
    names |= {name for let in lets for name in sensors_in(plan.lets[let])}
    does = {(a.name, a.value if isinstance(a.value, str | bool) else None) for a in rule.actions}
    return set(does), names - lets


def _may_lead(state: State, champion: Plan, rules: list[Rule]) -> bool:
    """Say no if the last of some rules seldom acts only because others come first, as ELSE does."""
    if not rules[-1].conditions or not state.experience.rows:
        return bool(rules[-1].conditions)
    seen = state.recent(champion)
    alone, among = seen.decisions(rules), seen.decisions(champion.rules)
    return not (alone.differs(among) & ~np.isnan(alone.done)).any()


def defer(state: State, moves: Moves, regrets: Array) -> None:
    """Change advice so that it agrees with the champion wherever one of its precautions acts."""
    if not state.task.seeds:
        return
    champion, share = in_order(state.champion.plan, state.task.world.schema), shares(state.champion)
    identities = [*map(identity_of, champion.rules), DEFAULT_MOVE]
    is_kept = np.array(
        [
            each < state.written.identities
            and each not in state.overridden
            and share[each] < state.parameters.precaution
            for each in identities
        ]
    )
    would = state.situations(champion, moves).decisions(champion.rules)
    chosen, fine = (
        state.task.choices.positions(would.done.T).round().astype(int),
        3 * regrets.mean(),
    )
    for group, span in enumerate(state.task.choices.spans):
        rows = np.flatnonzero(is_kept[would.rule[group]])
        regrets[rows, span] = fine
        regrets[rows, chosen[rows, group]] = 0


class Watch:
    """Counts, in a challenger's episodes, where it did otherwise than a written rule would have.

    Where no rule acts, the author has chosen the DEFAULT_MOVE.
    """

    def __init__(self, state: State, plan: Plan, is_excused: bool) -> None:
        self._state, self._plan = state, plan
        self.is_needed = bool(state.task.seeds) and not is_excused
        self.acted = Counter[int]()  # episodes, by the rule's identity
        self._gains: defaultdict[int, float] = defaultdict(float)  # in those episodes
        # Moves on which another action was taken, and not just another amount, less those on
        # which an amount was given all the same.
        self._replaced = Counter[int]()

    def add(self, played: Played, gains: Array) -> None:
        if not (self.is_needed and (moves := played.moves) and moves.rows):
            return
        state, schema = self._state, self._state.task.world.schema
        champion = in_order(state.champion.plan, schema)
        would = state.situations(champion, moves).decisions(champion.rules)
        does = state.situations(self._plan, moves).decisions(in_order(self._plan, schema).rules)
        identities = np.array([*map(identity_of, champion.rules), DEFAULT_MOVE])
        differs, episodes = would.differs(does), np.cumsum(moves.number == 0) - 1
        found: set[tuple[int, int]] = set()
        for offer in state.task.choices.offers.values():
            owners = identities[would.rule[offer.group]]
            rows = differs[offer.number] & (owners < state.written.identities)
            found |= set(zip(owners[rows].tolist(), episodes[rows].tolist(), strict=True))
            if isinstance(offer.identifier, Linear):
                acts = ~np.isnan(would.done[offer.number]), ~np.isnan(does.done[offer.number])
                rows &= acts[0] != acts[1]
                self._replaced.subtract(owners[acts[0] & acts[1]].tolist())
            self._replaced.update(owners[rows].tolist())
        for identity, episode in sorted(found):
            self.acted[identity] += 1
            self._gains[identity] += gains[episode]

    def set_terms(self, evidence: Evidence) -> None:
        """Ask for the evidence that the most doubtful override needs."""
        state, evidence.written = self._state, True
        used, terms = shares(state.champion), []
        for identity, acted in self.acted.items():
            # A bettered rule is no precaution, nor is the amount of one that often acts.
            is_tuned = (
                self._replaced[identity] <= 0 and used[identity] > state.parameters.precaution / 3
            )
            evidence.share = 1.0 if is_tuned or identity in state.overridden else used[identity]
            evidence.most_loss = self._most_loss(evidence, acted, self._gains[identity])
            terms.append((cases_needed(evidence), evidence.share, evidence.most_loss))
        _, evidence.share, evidence.most_loss = max(terms)

    def _most_loss(self, evidence: Evidence, acted: int, gain: float) -> float:
        """A precaution costs little. A rule that loses much of its episodes is a mistake.

        That loss must be the rule's own, so it is what those episodes gained beyond the others.
        """
        if self._state.task.world.pays_only_wins:
            return WIN_PAYOFF
        others = evidence.cases - acted
        own = gain / acted - (evidence.gain - gain) / others if others >= FEWEST_OTHERS else 0.0
        if own <= 0:
            return 0.0
        return float(INSURED * scale_of(evidence) ** 2 / own * evidence.changed / acted)
