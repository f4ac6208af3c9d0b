"""The credit step that every classifier system takes, whatever its scheme.

An episode is `start_credit`, then `settle` after each cycle of matching, then `finish_credit`.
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
    step: int


REVALUATIONS = tuple(dict.fromkeys(each.revaluation for each in SCHEMES if each.revaluation))


@by_reference
class Credit(NamedTuple):
    terms: Terms
    earners: Array  # the rules that acted last
    posted: Records[Reading]  # their messages
    suppliers: Array  # scratch space for some of the earners
    traces: Records[Trace]  # by place in the plan
    groups: Records[TagGroup]  # by tag
    discounts: Array  # by place in the plan: the discount at which each rule last paid life tax


def new_credit(values: Mapping[str, Value], room: int) -> Credit:
    """Make a credit for plans of up to `room` rules, from the values of CREDIT_PARAMETERS."""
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
    return Credit._make((terms, *by_place, new_records(TagGroup, GROUPS), np.ones(room)))


@inlined
def start_credit(
    credit: Credit, heads: Records[RuleHead], plan: PlanHead, adaptation: float
) -> None:
    terms = credit.terms
    terms.steps = terms.earners = terms.posted = 0
    if terms.adaptive:
        terms.power = adaptation
    for rule in range(plan.first, plan.first + plan.count):
        heads[rule].uses = 0


@observable
@inlined
def pay_deferred_tax(credit: Credit, head: RuleHead, place: int) -> None:
    set_strength(head, head.strength * (credit.terms.discount / credit.discounts[place]))
    credit.discounts[place] = credit.terms.discount


@kernel
def collect_deferred_taxes(credit: Credit, heads: Records[RuleHead], plan: PlanHead) -> None:
    """Bring all strengths up to date. Deferred taxes must be paid before a plan is read."""
    if credit.terms.discount < 1.0:
        for place in range(plan.count):
            pay_deferred_tax(credit, heads[plan.first + place], place)
            credit.discounts[place] = 1.0
        credit.terms.discount = 1.0


@observable
@inlined
def update_bids(credit: Credit, game: Game, plan: PlanHead) -> None:
    """Let the rules that match pay their deferred taxes, before they compete."""
    for place in range(game.play_state.candidates if credit.terms.discount < 1.0 else 0):
        candidate = game.candidates[place]
        head = game.rules.heads[candidate.rule]
        pay_deferred_tax(credit, head, candidate.rule - plan.first)
        place_bid(candidate, candidate.rule, head)


@kernel
def _defer_life_tax(credit: Credit, game: Game, plan: PlanHead) -> None:
    """Tax only the rules that may be paid: those that act, and those that acted before them."""
    heads = game.rules.heads
    credit.terms.discount *= 1.0 - credit.terms.life_tax
    if credit.terms.discount < LEAST_DISCOUNT:
        collect_deferred_taxes(credit, heads, plan)
    for rule in credit.earners[: credit.terms.earners]:
        pay_deferred_tax(credit, heads[rule], rule - plan.first)
    for candidate in game.candidates[: game.play_state.candidates]:
        pay_deferred_tax(credit, heads[candidate.rule], candidate.rule - plan.first)


@inlined
def _pay(
    credit: Credit, heads: Records[RuleHead], earners: Array, count: int, amount: float
) -> None:
    if credit.terms.group_share:
        pool(
            credit.groups,
            heads,
            earners,
            count,
            amount * credit.terms.group_share,
            credit.terms.equally,
        )
        amount *= 1.0 - credit.terms.group_share
    pay(heads, earners, count, amount, credit.terms.equally)


@kernel
def _pay_suppliers(credit: Credit, game: Game, rule: int, bid: float) -> None:
    """Pay those whose messages a rule matched. With none, the environment takes the bid."""
    conditions, count = game.rules.conditions, 0
    listens = conditions[rule, TAG_SLOT].care != 0
    for slot in range(TAG_SLOT + 1, game.rules.heads[rule].conditions):
        listens |= conditions[rule, slot].kind == MESSAGE
    for place in range(credit.terms.posted if listens else 0):
        credit.suppliers[count] = credit.earners[place]
        count += not misfits(conditions[rule, TAG_SLOT], credit.posted[place])
    _pay(credit, game.rules.heads, credit.suppliers, count, bid)


@inlined
def _trace_now(credit: Credit, place: int) -> float:
    trace, terms = credit.traces[place], credit.terms
    return float(trace.level * (1.0 - terms.trace_rate) ** (terms.steps - trace.step))


@inlined
def _note_earners(credit: Credit, game: Game, plan: PlanHead) -> None:
    terms = credit.terms
    terms.earners = game.play_state.candidates
    for place in range(terms.earners):
        rule = credit.earners[place] = game.candidates[place].rule
        head = game.rules.heads[rule]
        if not head.uses and not terms.equally:
            head.share = head.specificity if terms.power == 1 else head.specificity**terms.power
        if terms.traced:
            earlier = _trace_now(credit, rule - plan.first) if head.uses else 0.0
            trace = credit.traces[rule - plan.first]
            trace.level, trace.step = earlier + terms.trace_rate, terms.steps
        head.uses += 1
        head.fires += 1
    if terms.explicit:
        terms.posted = game.seats[0].messages
        for place in range(terms.posted):
            assign(credit.posted[place], game.messages[0, place])


@inlined
def settle(credit: Credit, game: Game, plan: PlanHead) -> None:
    """The rules that have just acted pay their bids to those before them; all pay taxes."""
    terms, heads, candidates = credit.terms, game.rules.heads, game.candidates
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
        _defer_life_tax(credit, game, plan)
    else:
        levy_life_tax(heads, plan, terms.life_tax)
    if terms.explicit:
        for place in range(bidders):
            _pay_suppliers(credit, game, candidates[place].rule, candidates[place].bid)
    elif bidders:
        _pay(credit, heads, credit.earners, terms.earners, bids)
    reweigh(game, plan, credit.earners[: terms.earners])
    if game.play_state.candidates:
        _note_earners(credit, game, plan)


@observable
@inlined
def reward(credit: Credit, heads: Records[RuleHead], payoff: float) -> None:
    """Hand a payoff to the end of the bucket brigade, if there is one."""
    if credit.terms.bids:
        _pay(credit, heads, credit.earners, credit.terms.earners, payoff)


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
def finish_credit(credit: Credit, heads: Records[RuleHead], plan: PlanHead, payoff: float) -> None:
    """Pay the groups, and revalue the rules that the episode used, if the scheme does."""
    terms = credit.terms
    if terms.group_share:
        pay_groups(credit.groups, heads, plan)
    for place in range(plan.count if terms.revaluation else 0):
        head = heads[plan.first + place]
        if head.uses:
            trace = _trace_now(credit, place) if terms.traced else 1.0
            set_strength(head, _revalued(terms.revaluation, head, payoff, terms.psp_rate, trace))
