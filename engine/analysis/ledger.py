"""Why strengths moved in an episode that `reliving.relive` traced."""

from collections import defaultdict
from dataclasses import dataclass

from saga.engine.tracing.traces import Episode, Transfer

OPERATORS = "operators"  # what no transfer explains: a rule was remade between two moves


@dataclass(frozen=True)
class Account:
    """One rule's episode. `before` and all of `totals` add up to `after`."""

    identity: int
    before: float
    after: float
    totals: dict[str, float]  # by cause, in the order in which each first came
    transfers: tuple[Transfer, ...]


def ledger(episode: Episode) -> list[Account]:
    """Give an account for each rule whose strength moved, the largest change first."""
    by_rule: dict[tuple[int, int], list[Transfer]] = defaultdict(list)
    for transfer in episode.transfers:
        by_rule[transfer.identity, transfer.rule].append(transfer)
    accounts = [_account(identity, transfers) for (identity, _), transfers in by_rule.items()]
    return sorted(accounts, key=lambda account: -abs(account.after - account.before))


def _account(identity: int, transfers: list[Transfer]) -> Account:
    totals: dict[str, float] = defaultdict(float)
    for transfer in transfers:
        totals[transfer.cause] += transfer.amount
    before, after = transfers[0].strength - transfers[0].amount, transfers[-1].strength
    unexplained = after - before - sum(totals.values())
    if abs(unexplained) > 1e-9 * max(before, after, 1.0):
        totals[OPERATORS] = unexplained
    return Account(identity, before, after, dict(totals), tuple(transfers))
