"""Trying simplifications in play, each against the plan as it stands, by the race's verdict."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace

import numpy as np

from saga.engine.analysis.episodes import Ending, Player
from saga.engine.analysis.pruning import in_bid_order, pruned
from saga.engine.analysis.smells import unused_names
from saga.engine.dice import TRIALS
from saga.engine.learners.simplifications import is_free, simpler_lets, simpler_rules, without
from saga.engine.learners.verdict import (
    ACCEPT,
    ENOUGH_TIES,
    FEWEST_WRITTEN_CASES,
    REJECT,
    add_cases,
    new_evidence,
    verdict,
)
from saga.engine.records import Records
from saga.engine.rules.plan import Plan, Rule
from saga.engine.worlds.world import WIN_PAYOFF, World

FIRST_CASES = 8  # a test's batches grow fourfold from this
MOST_CASES = 10_000
TEST_MOVES, COMPILED_TEST_MOVES = 50_000, 200_000  # what one test should take
MANY_RULES = 20
MOST_TESTS = 400  # the whole may take the moves of so many full tests
MOVES_A_RULE = 300  # in a compiled world, what setting out one rule costs as much as
TOLERANCE = 0.1  # the loss that a noisy edit must be shown to stay under, in standard deviations


class Shortener:
    """Each rule is known by its `identity`, and `written` holds those of a person's rules.

    `stages` are the plans that it has held, of which the first is proved to play as the original.
    """

    def __init__(
        self,
        plan: Plan,
        written: Collection[int | None],
        world: World,
        seed: int,
        on_progress: Callable[[int], None],
    ) -> None:
        self._written, self._world, self._seed = written, world, seed
        self._on_progress, self._episodes, self._effort = on_progress, 0, 0
        self.stages = [pruned(plan, world.schema)]
        self.harmless = 0  # the last stage that lost no case
        self._mattered: set[int | None] = set()

        self._test_moves = COMPILED_TEST_MOVES if world.compiled else TEST_MOVES
        sample = self._play(self._player(self.plan), range(FIRST_CASES))
        moves = max(float(sample["moves"].mean()), 1.0)
        self._cases = int(np.clip(self._test_moves / moves, ENOUGH_TIES, MOST_CASES))
        if world.cases and world.cases <= MOST_CASES:
            self._cases = world.cases
        self._test_moves = max(self._test_moves, int(self._cases * moves))
        # A table's rows are only a sample of those that the plan will meet.
        self._is_exact = self._cases == world.cases and world.held_out is None
        player = self._player(self.plan)
        self._hold(player, self._play(player, range(self._cases)))
        self._original = self._endings["payoff"]
        self._may_lose = False
        self._refused: set[Hashable] = set()  # edits of a rule, which seldom pass on a second try

    @property
    def plan(self) -> Plan:
        return self.stages[-1]

    @property
    def is_spent(self) -> bool:
        return self._effort > MOST_TESTS * self._test_moves

    def untested(self, plan: Plan) -> list[int]:
        """List the places of the written rules that stay, though play never showed their worth."""
        places = (n for n, rule in enumerate(plan.rules) if self._is_written(rule))
        kept = (n for n in places if plan.rules[n].identity not in self._mattered)
        return [n for n in kept if is_free(plan.rules[n])]

    def shorten(self) -> None:
        """Take every edit that loses no case, and then those that lose none on the whole."""
        for self._may_lose in (False, True):
            before, self._refused = 0, set()
            while before < len(self.stages) and not self.is_spent:
                before = len(self.stages)
                self._pass()
            self.harmless = self.harmless if self._may_lose else len(self.stages) - 1

    def _pass(self) -> None:
        learned = [r for r in self.plan.rules if is_free(r) and not self._is_written(r)]
        self._drop([rule for rule in learned if not self._fires[rule.identity]])
        self._drop(sorted(learned, key=lambda rule: self._fires.get(rule.identity, 0)))
        for rule in [r for r in self.plan.rules if is_free(r) and self._is_written(r)]:
            if self._is_exact or self._fires[rule.identity] >= FEWEST_WRITTEN_CASES:
                self._drop([rule])
        if self.plan.select == "bid":
            self._try(in_bid_order(self.plan, self._world.schema), self.plan.rules)
        if len(self.plan.rules) > MANY_RULES and not self._may_lose:
            return  # most may yet be dropped, so editing each can wait
        place = 0
        while place < len(self.plan.rules) and not self.is_spent:
            place += not self._simplify_rule(place)
        fixed = [r for r in self.plan.rules if not is_free(r) or self._is_guarded(r)]
        for name in unused_names(replace(self.plan, rules=tuple(fixed))):
            while name in self.plan.lets and name not in unused_names(self.plan):
                if not any(self._try(p, self.plan.rules) for p in simpler_lets(self.plan, name)):
                    break

    def _is_written(self, rule: Rule) -> bool:
        return rule.identity in self._written

    def _is_guarded(self, rule: Rule) -> bool:
        """A written condition may be there for a state that no test has met."""
        return self._is_written(rule) and not self._is_exact

    def _drop(self, rules: list[Rule]) -> None:
        """Try without all these rules and, failing that, without each half."""
        identities = {rule.identity for rule in rules}
        places = {n for n, rule in enumerate(self.plan.rules) if rule.identity in identities}
        if not places or self.is_spent:
            return
        if not self._try(without(self.plan, places), rules, places) and len(rules) > 1:
            self._drop(rules[: len(rules) // 2])
            self._drop(rules[len(rules) // 2 :])

    def _simplify_rule(self, place: int) -> bool:
        plan, rule = self.plan, self.plan.rules[place]
        rivals = plan.rules[place:] if plan.select == "first" else plan.rules
        for simpler, rescopes in simpler_rules(plan, place, self._world.schema):
            is_merger = len(simpler.rules) < len(plan.rules)
            at_stake = rivals if rescopes else [] if is_merger else [rule]
            changed = plan.rules[place : place + 1 + is_merger]
            is_allowed = not (rescopes and any(map(self._is_guarded, changed)))
            edit = rule.identity, simpler.rules[place].says
            if is_allowed and edit not in self._refused:
                if self._try(simpler, at_stake):
                    return True
                self._refused.add(edit)
        return False

    def _try(self, plan: Plan, at_stake: Iterable[Rule], dropped: Collection[int] = ()) -> bool:
        """Race a simpler plan, and hold it if it is no worse."""
        if self.is_spent:
            return False
        world, held = self._world, self._endings
        fires = [self._fires[r.identity] for r in at_stake if self._is_written(r) and not r.off]
        evidence = new_evidence(
            self._cases,
            simpler=True,
            all_cases=self._cases * (self._is_exact or (self._cases == world.cases and not fires)),
            margin=0 if self._cases == world.cases else -TOLERANCE * self._original.std(),
            written=bool(fires),
            share=min(fires, default=0) * world.seats / max(held["moves"].sum(), 1),
            most_loss=WIN_PAYOFF * world.pays_only_wins,
        )
        player = self._held_player if dropped else self._player(plan)
        if dropped:  # that spares setting out a large plan again
            kept = {rule.identity for rule in plan.rules}
            player.switch_off({n for n, i in enumerate(self._seated) if i not in kept})
        player.fires[:], endings = 0, held.copy()
        while (start := int(evidence.cases)) < self._cases:
            cases = slice(start, min(max(4 * start, FIRST_CASES), self._cases))
            old = held[cases]
            new = endings[cases] = self._play(player, range(cases.start, cases.stop))
            changed = new["digest"] != old["digest"]
            add_cases(evidence, old["payoff"], new["payoff"], changed, old["moves"])
            if (evidence.worse and not self._may_lose) or verdict(evidence) == REJECT:
                break
        else:
            if verdict(evidence) == ACCEPT and (endings["payoff"] - self._original).sum() >= 0:
                self.stages.append(plan)
                self._hold(player, endings, is_new=not dropped)
                return True
        if len(dropped) == 1 and evidence.gain < 0:
            self._mattered.add(self.plan.rules[min(dropped)].identity)
        return False

    def _hold(self, player: Player, endings: Records[Ending], is_new: bool = True) -> None:
        if is_new:
            self._held_player, self._seated = player, [rule.identity for rule in self.plan.rules]
        self._endings = endings
        self._fires = dict(zip(self._seated, player.fires.tolist(), strict=True))

    def _player(self, plan: Plan) -> Player:
        self._effort += MOVES_A_RULE * len(plan.rules) * self._world.compiled
        return Player(plan, self._world, self._seed, TRIALS)

    def _play(self, player: Player, cases: range) -> Records[Ending]:
        endings = player.play(cases, lambda played: self._on_progress(self._episodes + played))
        self._episodes += len(cases)
        self._effort += int(endings["moves"].sum())
        return endings
