"""Whether the working list replaces the champion. Every payoff is known, so nothing is played."""

from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.fitting import lists
from saga.engine.learners.plus.induction.fitting.clauses import test_at
from saga.engine.learners.plus.induction.fitting.experience import lowest_case, payoff_of
from saga.engine.learners.plus.induction.fitting.state import ASIDE, PROMOTED, WORKING, Fit
from saga.engine.learners.plus.induction.fitting.tuning import TIE
from saga.engine.learners.plus.induction.state import Induction
from saga.engine.learners.verdict import ACCEPT, add_case, clear_evidence, verdict
from saga.engine.records import Array
from saga.engine.rules.arrays import WORD_BITS


@kernel
def note_deciders(fit: Fit, first: int, deciders: Array) -> None:
    """Note which rule of the working list answers each case from `first` on."""
    for word in range(first // WORD_BITS, fit.experience.extent.words):
        left = fit.experience.known[word]
        for place in range(fit.lengths[WORKING]):
            taken = left & fit.scratch.covers[place, word]
            left ^= taken
            while taken:
                deciders[lowest_case(word, taken)] = place
                taken &= taken - 1


@kernel
def _take_stock_of_both(induction: Induction, first: int) -> tuple[float, float]:
    """Note both lists' deciders from a case on, and give the champion's errors and cost."""
    fit = induction.fit
    lists.copy_list(fit, ASIDE, WORKING)
    lists.copy_list(fit, WORKING, PROMOTED)
    lists.take_stock(fit)
    note_deciders(fit, first, induction.outcomes.deciders[0])
    errors, cost = fit.state.errors, fit.state.cost
    lists.copy_list(fit, WORKING, ASIDE)
    lists.take_stock(fit)
    note_deciders(fit, first, induction.outcomes.deciders[1])
    return errors, cost


@kernel
def _least_share_overridden(induction: Induction, first: int) -> float:
    """Give the share of the champion's moves that the rarest overridden rule makes, or 0."""
    fit, deciders = induction.fit, induction.outcomes.deciders
    moves, cases, least = fit.scratch.sums, fit.experience.extent.cases, 0.0
    for place in range(fit.lengths[PROMOTED]):
        moves[place] = 0.0
    for case in range(first, cases):
        moves[deciders[0, case]] += 1
    for case in range(first, cases):
        old, new = fit.lists[PROMOTED, deciders[0, case]], fit.lists[WORKING, deciders[1, case]]
        # To do nothing where no rule matches may be the author's choice too.
        is_written = old.written or (fit.state.written > 0 and old.answer == fit.state.answers)
        if is_written and old.answer < induction.state.tries and old.answer != new.answer:
            share = moves[deciders[0, case]] / (cases - first)
            least = min(least, share) if least else share
    return least


@kernel
def wins_on_fresh_cases(induction: Induction, first: int) -> bool:
    """Race the two on the cases from `first` on, which had no part in making either."""
    fit, evidence, deciders = induction.fit, induction.evidence, induction.outcomes.deciders
    experience, extent = fit.experience, fit.experience.extent
    errors, cost = _take_stock_of_both(induction, first)
    saving = (cost - errors) - (fit.state.cost - fit.state.errors)
    clear_evidence(evidence)
    evidence.limit, evidence.share = extent.cases - first, _least_share_overridden(induction, first)
    evidence.written = evidence.share > 0
    # Only where every error costs the same is the worst known.
    evidence.most_loss = 0.0 if experience.regrets.shape[1] else extent.unit
    for case in range(first, extent.cases):
        old = fit.lists[PROMOTED, deciders[0, case]].answer
        new = fit.lists[WORKING, deciders[1, case]].answer
        payoffs = payoff_of(experience, old, case), payoff_of(experience, new, case)
        add_case(evidence, payoffs[0], payoffs[1], old != new, 1)
    # Against a learned champion, the list is that one refitted to more cases. So less will do.
    evidence.lenient = induction.state.promotions > 0 or not induction.champion_state.seeds
    evidence.simpler = evidence.lenient and not evidence.written
    evidence.margin = -max(saving, 0.0) * extent.unit / extent.cases * evidence.simpler
    return verdict(evidence) == ACCEPT


@kernel
def _take_stock_of_seed(induction: Induction, first: int) -> float:
    """Note the seed's deciders from a case on, in place of the champion's. Give its errors."""
    fit = induction.fit
    lists.copy_list(fit, ASIDE, WORKING)
    lists.remove_learned(fit)
    fit.lists[WORKING, fit.state.written].answer = fit.state.answers
    lists.take_stock(fit)
    note_deciders(fit, first, induction.outcomes.deciders[0])
    errors = fit.state.errors
    lists.copy_list(fit, WORKING, ASIDE)
    return errors


@kernel
def note_overrides(induction: Induction, first: int) -> None:
    """Add up what the working list gains where it answers otherwise than each written rule."""
    fit, deciders = induction.fit, induction.outcomes.deciders
    experience, answers = fit.experience, fit.scratch.sums
    if not fit.state.written:
        return
    _take_stock_of_seed(induction, first)
    note_deciders(fit, first, deciders[1])
    for rule in fit.lists[WORKING, : fit.lengths[WORKING]]:
        if rule.written:
            answers[test_at(rule.clause, 0).feature] = rule.answer
    for sums in induction.overrides:
        sums.cases, sums.is_fresh = experience.extent.cases - first, first > 0
        sums.count, sums.payoff, sums.squares = 0, 0.0, 0.0
    for case in range(first, experience.extent.cases):
        place, new = deciders[0, case], fit.lists[WORKING, deciders[1, case]].answer
        if place < fit.state.written and new != answers[place]:
            old, sums = int(answers[place]), induction.overrides[place]
            gain = payoff_of(experience, new, case) - payoff_of(experience, old, case)
            sums.count += 1
            sums.payoff += gain
            sums.squares += gain * gain
    induction.state.are_overrides_due = True


@kernel
def wins_on_all_cases(induction: Induction) -> bool:
    """Where there are no others, the cases that it was fitted to tell exactly what a list earns."""
    fit = induction.fit
    seed_errors = _take_stock_of_seed(induction, fit.experience.extent.cases)
    _, cost = _take_stock_of_both(induction, fit.experience.extent.cases)
    return fit.state.cost < cost - TIE and fit.state.errors < seed_errors
