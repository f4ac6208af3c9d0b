"""The credit step that every classifier system takes, whatever its scheme.

An episode is `open_books`, then `settle` after each cycle of matching, then `close_books`.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Value
from saga.engine.credit.bucket_brigade import bid_of, levy_life_tax, pay, set_strength
from saga.engine.credit.groups import TagGroup, pay_groups, pool
from saga.engine.credit.scheme import Revaluation, Sharing
from saga.engine.credit.schemes import NAMES, RATES, SCHEMES
from saga.engine.jit import by_reference, inlined, kernel, observable
from saga.engine.play.game import Game
from saga.engine.play.matching import place_bid
from saga.engine.play.sum_tree import reweigh
from saga.engine.records import Array, Record, Records, assign, new_record, new_records
from saga.engine.rules.arrays import MESSAGE, TAG_SLOT, PlanHead, Reading, RuleHead
from saga.engine.rules.conditions.pattern import misfits
from saga.engine.rules.measures import GROUPS

LEAST_DISCOUNT = 1e-100


class Terms(Record):
    bid_coefficient: float
    bid_tax: float
    life_tax: float
    psp_rate: float
    trace_rate: float
    group_share: float
    bids: bool  # there is a bucket brigade
    explicit: bool
    equally: bool
    adaptive: bool
    power: float
    revaluation: int  # its place in REVALUATIONS, from 1; 0 for none
    traced: bool
    draws_auction: bool  # by roulette, rather than from the highest bid down
    draws_conflict: bool
    group_bids: bool
    defers: bool  # a rule pays its life tax only when its strength is needed
    discount: float  # what the deferred life tax has left of a strength of 1
    steps: int
    earners: int  # how many rules acted last
    posted: int  # how many of those posted a message


class Trace(Record):
    level: float  # as it was when its rule last acted
    step: int  # as it was when its rule last acted  # as it was when its rule last acted


REVALUATIONS = tuple(dict.fromkeys(each.revaluation for each in SCHEMES if each.revaluation))


@by_reference
class Bank(NamedTuple):
    terms: Terms
    earners: Array  # the rules that acted last
    posted: Records[Reading]  # their messages
    suppliers: Array  # scratch space for some of the earners
    traces: Records[Trace]  # by place in the plan
    groups: Records[TagGroup]  # by tag
    discounts: Array  # by place in the plan: the discount at which each rule last paid life tax


def new_bank(values: Mapping[str, Value], room: int) -> Bank:
    """Make a bank for plans of up to `room` rules, from the values of CREDIT_PARAMETERS."""
    terms, scheme = new_record(Terms), SCHEMES[NAMES.index(str(values["credit"]))]
    for setting in RATES:
        terms[setting.name] = values[setting.name]
    terms.bids, terms.explicit = scheme.sharing is not None, values["brigade"] == "explicit"
    terms.power, terms.adaptive, terms.equally = scheme.sharing or Sharing()
    terms.revaluation, terms.traced = (None, *REVALUATIONS).index(scheme.revaluation), scheme.traced
    if terms.group_share and not terms.bids:
        raise UsageError(f"credit={scheme.name} makes no payments for group_share to spread.")
    by_place = (np.zeros(room, row) for row in (np.int64, Reading.dtype, np.int64, Trace.dtype))
    terms.discount, terms.draws_auction = 1.0, True
    return Bank._make((terms, *by_place, new_records(TagGroup, GROUPS), np.ones(room)))


@inlined
def open_books(bank: Bank, heads: Array, plan: PlanHead, adaptation: float) -> None:
    terms = bank.terms
    terms.steps = terms.earners = terms.posted = 0
    if terms.adaptive:
        terms.power = adaptation
    for rule in range(plan.first, plan.first + plan.count):
        heads[rule].uses = 0


@observable
@inlined
def pay_arrears(bank: Bank, head: RuleHead, place: int) -> None:
    set_strength(head, head.strength * (bank.terms.discount / bank.discounts[place]))
    bank.discounts[place] = bank.terms.discount


@kernel
def collect_arrears(bank: Bank, heads: Array, plan: PlanHead) -> None:
    """Bring all strengths up to date. A bank that defers needs this before a plan is looked at."""
    if bank.terms.discount < 1.0:
        for place in range(plan.count):
            pay_arrears(bank, heads[plan.first + place], place)
            bank.discounts[place] = 1.0
        bank.terms.discount = 1.0


@observable
@inlined
def update_bids(bank: Bank, game: Game, plan: PlanHead) -> None:
    """Let the rules that match pay their arrears, before they compete."""
    for place in range(game.play_state.candidates if bank.terms.discount < 1.0 else 0):
        candidate = game.candidates[place]
        head = game.rules.heads[candidate.rule]
        pay_arrears(bank, head, candidate.rule - plan.first)
        place_bid(candidate, candidate.rule, head)


@kernel
def _defer_life_tax(bank: Bank, game: Game, plan: PlanHead) -> None:
    """Tax only the rules that may be paid: those that act, and those that acted before them."""
    heads = game.rules.heads
    bank.terms.discount *= 1.0 - bank.terms.life_tax
    if bank.terms.discount < LEAST_DISCOUNT:
        collect_arrears(bank, heads, plan)
    for rule in bank.earners[: bank.terms.earners]:
        pay_arrears(bank, heads[rule], rule - plan.first)
    for candidate in game.candidates[: game.play_state.candidates]:
        pay_arrears(bank, heads[candidate.rule], candidate.rule - plan.first)


@inlined
def _pay(bank: Bank, heads: Array, earners: Array, count: int, amount: float) -> None:
    if bank.terms.group_share:
        pool(
            bank.groups, heads, earners, count, amount * bank.terms.group_share, bank.terms.equally
        )
        amount *= 1.0 - bank.terms.group_share
    pay(heads, earners, count, amount, bank.terms.equally)


@kernel
def _pay_suppliers(bank: Bank, game: Game, rule: int, bid: float) -> None:
    """Pay those whose messages a rule matched. With none, the environment takes the bid."""
    conditions, count = game.rules.conditions, 0
    listens = conditions[rule, TAG_SLOT].care != 0
    for slot in range(TAG_SLOT + 1, game.rules.heads[rule].conditions):
        listens |= conditions[rule, slot].kind == MESSAGE
    for place in range(bank.terms.posted if listens else 0):
        bank.suppliers[count] = bank.earners[place]
        count += not misfits(conditions[rule, TAG_SLOT], bank.posted[place])
    _pay(bank, game.rules.heads, bank.suppliers, count, bid)


@inlined
def _trace_now(bank: Bank, place: int) -> float:
    trace, terms = bank.traces[place], bank.terms
    return float(trace.level * (1.0 - terms.trace_rate) ** (terms.steps - trace.step))


@inlined
def _note_earners(bank: Bank, game: Game, plan: PlanHead) -> None:
    terms = bank.terms
    terms.earners = game.play_state.candidates
    for place in range(terms.earners):
        rule = bank.earners[place] = game.candidates[place].rule
        head = game.rules.heads[rule]
        if not head.uses and not terms.equally:
            head.share = head.specificity if terms.power == 1 else head.specificity**terms.power
        if terms.traced:
            earlier = _trace_now(bank, rule - plan.first) if head.uses else 0.0
            trace = bank.traces[rule - plan.first]
            trace.level, trace.step = earlier + terms.trace_rate, terms.steps
        head.uses += 1
        head.fires += 1
    if terms.explicit:
        terms.posted = game.seats[0].messages
        for place in range(terms.posted):
            assign(bank.posted[place], game.messages[0, place])


@inlined
def settle(bank: Bank, game: Game, plan: PlanHead) -> None:
    """The rules that have just acted pay their bids to those before them; all pay taxes."""
    terms, heads, candidates = bank.terms, game.rules.heads, game.candidates
    bidders, bids = game.play_state.candidates if terms.bids else 0, 0.0
    terms.steps += 1
    if plan.wired and not game.play_state.cycle:
        terms.posted = 0  # the environment's message has replaced theirs
    for place in range(bidders):
        head = heads[candidates[place].rule]
        bid = candidates[place].bid = bid_of(head, terms.bid_coefficient)
        set_strength(head, head.strength - bid * (1.0 + terms.bid_tax))
        bids += bid
    if terms.defers:
        _defer_life_tax(bank, game, plan)
    else:
        levy_life_tax(heads, plan, terms.life_tax)
    if terms.explicit:
        for place in range(bidders):
            _pay_suppliers(bank, game, candidates[place].rule, candidates[place].bid)
    elif bidders:
        _pay(bank, heads, bank.earners, terms.earners, bids)
    reweigh(game, plan, bank.earners[: terms.earners])
    if game.play_state.candidates:
        _note_earners(bank, game, plan)


@observable
@inlined
def reward(bank: Bank, heads: Array, payoff: float) -> None:
    """Hand a payoff to the end of the bucket brigade, if there is one."""
    if bank.terms.bids:
        _pay(bank, heads, bank.earners, bank.terms.earners, payoff)


def _or_else(
    others: Callable[..., float], numbered: tuple[int, Revaluation]
) -> Callable[..., float]:
    """Make a kernel that calls one revaluation by its number, and leaves the rest to `others`."""
    own_number, own = numbered

    def revalued(number: int, head: RuleHead, payoff: float, rate: float, trace: float) -> float:
        if number == own_number:
            return own(head, payoff, rate, trace)
        return others(number, head, payoff, rate, trace)

    revalued.__qualname__ += str(own_number)  # numba names the compiled symbol after it
    return inlined(revalued)


@inlined
def _unchanged(number: int, head: RuleHead, payoff: float, rate: float, trace: float) -> float:
    return float(head.strength)


_revalued: Callable[..., float] = reduce(_or_else, enumerate(REVALUATIONS, 1), _unchanged)


@observable
@kernel
def close_books(bank: Bank, heads: Array, plan: PlanHead, payoff: float) -> None:
    """Pay the groups, and revalue the rules that the episode used, if the scheme does."""
    terms = bank.terms
    if terms.group_share:
        pay_groups(bank.groups, heads, plan)
    for place in range(plan.count if terms.revaluation else 0):
        head = heads[plan.first + place]
        if head.uses:
            trace = _trace_now(bank, place) if terms.traced else 1.0
            set_strength(head, _revalued(terms.revaluation, head, payoff, terms.psp_rate, trace))
