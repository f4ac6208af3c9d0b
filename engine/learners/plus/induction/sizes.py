"""The best list of each size: found by shrinking the best of all, and scored on fresh cases."""

from saga.engine.jit import kernel
from saga.engine.learners.plus.induction.fitting import lists
from saga.engine.learners.plus.induction.fitting.experience import payoff_of
from saga.engine.learners.plus.induction.fitting.state import ASIDE, WORKING, Fit
from saga.engine.learners.plus.induction.racing import note_deciders
from saga.engine.learners.plus.induction.state import Induction
from saga.engine.records import assign

SHRINKING = 0.85  # from one size to the next, which is at least one rule less


@kernel
def keep_size(induction: Induction) -> None:
    fit, state = induction.fit, induction.state
    count = fit.lengths[WORKING]
    if count <= induction.shorter.shape[1] and state.sizes < len(induction.sizes):
        for place in range(count):
            assign(induction.shorter[state.sizes, place], fit.lists[WORKING, place])
        induction.sizes[state.sizes].count = count
        state.sizes += 1


@kernel
def next_size(fit: Fit, longest: int) -> int:
    """Give the most rules of the next list to seek, or 0 after the shortest."""
    learned = int(fit.lengths[WORKING]) - fit.state.written
    fewer = min(int(SHRINKING * learned + 0.5), learned - 1)
    return min(fewer + fit.state.written, longest) if fewer else 0


@kernel
def score_sizes(induction: Induction, first: int) -> None:
    """Score each on the cases from `first` on."""
    fit, deciders = induction.fit, induction.outcomes.deciders[0]
    lists.copy_list(fit, ASIDE, WORKING)
    for number in range(induction.state.sizes):
        size = induction.sizes[number]
        fit.lengths[WORKING] = size.count
        for place in range(size.count):
            assign(fit.lists[WORKING, place], induction.shorter[number, place])
        lists.copy_list(fit, WORKING, WORKING)
        note_deciders(fit, first, deciders)
        size.cases, size.is_fresh = fit.experience.extent.cases - first, first > 0
        for case in range(first, fit.experience.extent.cases):
            payoff = payoff_of(fit.experience, fit.lists[WORKING, deciders[case]].answer, case)
            size.payoff += payoff
            size.squares += payoff * payoff
    lists.copy_list(fit, WORKING, ASIDE)
    induction.state.are_sizes_due = True
