"""Sharing the moves between proposers, by what each has lately gained for its own; and stopping."""

from dataclasses import dataclass

from saga.engine.history.log import CONFIRMED, STALLED
from saga.engine.learners.plus import audit
from saga.engine.learners.plus.proposers.actor_critic import ActorCritic
from saga.engine.learners.plus.proposers.aimed import AimedChanges
from saga.engine.learners.plus.proposers.mending import Mending
from saga.engine.learners.plus.proposers.proposer import Proposer
from saga.engine.learners.plus.proposers.pruning import Pruning
from saga.engine.learners.plus.proposers.splits import Splits
from saga.engine.learners.plus.proposers.sums import Sums
from saga.engine.learners.plus.proposers.teaching import Teaching
from saga.engine.learners.plus.proposers.tuning import Tuning
from saga.engine.learners.plus.proposers.values import Values
from saga.engine.learners.plus.race import Challenger, challenge
from saga.engine.learners.plus.state import State, Turn

PROPOSERS: tuple[type[Proposer], ...] = (
    Teaching,
    ActorCritic,
    Values,
    Mending,
    Splits,
    Sums,
    Tuning,
    AimedChanges,
    Pruning,
)

# Work is counted in moves of a small Python world, never in seconds, so that no run depends on
# the machine. A compiled world's move is this many times cheaper.
COMPILED_SPEED = 30
WORK_SHARE = 0.25  # of the proposers' own work, that which wears patience as moves do
OTHER_SEED = "Another of the seeds played better."


@dataclass
class Account:
    proposer: Proposer
    served: float = 0.0  # its moves, each divided by its share at the time. The least goes next
    gained: float = 0.0  # lately
    spent: float = 0.0


class Budget:
    def __init__(self, state: State) -> None:
        task, kinds = state.task, PROPOSERS
        if task.only_params:
            kinds = (Tuning,)
        elif task.evolve:
            kinds = (AimedChanges,)  # it alone keeps to one group
        self.accounts = [Account(kind()) for kind in kinds]
        self._played = self._gained_at = self._audit_moves = self._now = 0.0
        self._episodes_at_gain, self._small_gains = 0, 0.0
        self.searches = AimedChanges in kinds and task.parameters.aimed_changes > 0

    @property
    def _work(self) -> float:
        return self._played + WORK_SHARE * sum(each.proposer.work for each in self.accounts)

    def turn(self, state: State) -> Turn[int]:
        """Give somebody a turn. Give the run's ending, if that was the last."""
        if self._audit_is_due(state):
            began = state.moves
            yield from audit.audit(state)
            self._audit_moves += state.moves - began
        elif state.other_seeds:
            yield from challenge(
                state, Challenger(state.other_seeds.pop(0), OTHER_SEED, is_seed=True)
            )
        elif ending := self._ending(state):
            yield from audit.audit(state, is_last=True)
            return ending
        else:
            yield from self._propose(state)
        return 0

    def _audit_is_due(self, state: State) -> bool:
        # A new champion may overdraw, so that a run stopped at any time has a score.
        share = state.parameters.audit_share * (1 if state.champion.audit else 1.5)
        is_first = not state.champion.results
        return is_first or (self._audit_moves < share * state.moves and audit.is_wanted(state))

    def _shares(self, state: State) -> list[float]:
        rates = [each.gained / each.spent if each.spent else 0.0 for each in self.accounts]
        reward, weights = state.parameters.reward_for_gains / (max(rates) or 1), []
        for account, rate in zip(self.accounts, rates, strict=True):
            proposer = account.proposer
            weight = getattr(state.parameters, proposer.parameter)
            is_idle = state.is_flawless and not isinstance(proposer, AimedChanges | Pruning)
            weights.append(
                weight and not is_idle and weight * proposer.weight(state) * (1 + reward * rate)
            )
        return [weight / (sum(weights) or 1) for weight in weights]

    def _ending(self, state: State) -> int:
        aimed = [each.proposer for each in self.accounts if isinstance(each.proposer, AimedChanges)]
        ended = aimed[0].has_ended(state) if aimed else 0
        if ended == CONFIRMED and state.is_flawless:
            return CONFIRMED
        parameters = state.parameters
        moves = parameters.params_stall_moves if state.task.only_params else parameters.stall_moves
        patience = parameters.patience * moves
        if state.task.suits_search or state.is_flawless:
            has_stalled = bool(ended) or (
                not self.searches and self._work - self._gained_at > patience
            )
        else:
            has_stalled = self._work - self._gained_at > max(patience, self._gained_at / 3)
            episodes = state.episodes - self._episodes_at_gain
            has_stalled &= episodes > parameters.stall_episodes * parameters.patience
        return STALLED if has_stalled or not any(self._shares(state)) else 0

    def _propose(self, state: State) -> Turn[None]:
        speed = COMPILED_SPEED if state.task.world.compiled else 1

        # A user's simulator may be slow, so at first a move is all that counts there.
        late = min(state.lateness, state.parameters.late_work)
        worth = COMPILED_SPEED if state.task.world.compiled else late

        def price(proposer: Proposer) -> float:
            return 1 + worth * (
                proposer.work / proposer.moves if proposer.moves else proposer.price
            )

        def due(each: tuple[Account, float]) -> float:
            account, share = each
            return (
                account.served
                + account.proposer.turn_moves(state) * price(account.proposer) / share
            )

        shares = [each for each in zip(self.accounts, self._shares(state), strict=True) if each[1]]
        for account, _ in shares:
            account.served = max(account.served, self._now)  # idle time is not saved up
        account, share = min(shares, key=due)
        self._now = min(each.served for each, _ in shares)
        proposer, began, champion = account.proposer, state.moves, state.champion
        yield from proposer.turn(state)
        moves = max(state.moves - began, 1)
        proposer.moves += moves
        account.served += moves * price(proposer) / share
        self._played += moves / speed
        gain = max(state.champion.gained - champion.gained, 0.0)
        for each in self.accounts:
            kept = (max(began, 1) / max(state.moves, 1)) ** (1 / state.parameters.gain_memory)
            each.gained, each.spent = each.gained * kept, each.spent * kept
        account.gained, account.spent = account.gained + gain, account.spent + moves
        proposer.failures += 1
        self._small_gains += gain
        if gain and self._small_gains > state.parameters.real_gain * state.champion.payoffs.std():
            self._gained_at, self._episodes_at_gain = self._work, state.episodes
            proposer.failures, self._small_gains = 0, 0.0
