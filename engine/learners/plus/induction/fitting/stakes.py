"""What a rule at some place of the list stands to gain, case by case and bin by bin."""

from saga.engine.bits import count_bits, random_bit
from saga.engine.dice import below
from saga.engine.jit import inlined, kernel
from saga.engine.learners.plus.induction.fitting.clauses import all_cases
from saga.engine.learners.plus.induction.fitting.experience import NO_BIN, lowest_case
from saga.engine.learners.plus.induction.fitting.state import UNWANTED, WANTED, WORKING, Fit
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING

STRICT_WEIGHT = 2.0
SAMPLED_STAKES, SAMPLED_CASES = 512, 1500
ALL = 1 << 62
_MOST_MERGED = 6  # so many of a word's stakes are searched for an equal weight


@inlined
def _add_stake(fit: Fit, side: int, word: int, cases: int, weight: float) -> None:
    totals = fit.scratch.sides[side]
    stake = fit.scratch.stakes[side, totals.stakes]
    stake.word, stake.cases, stake.weight = word, cases, weight
    totals.stakes += 1


@inlined
def _add_case(fit: Fit, word: int, case: int, gain: float) -> None:
    side = WANTED if gain > 0 else UNWANTED
    count = fit.scratch.sides[side].stakes
    for number in range(count - 1, max(count - _MOST_MERGED, 0) - 1, -1):
        stake = fit.scratch.stakes[side, number]
        if stake.word != word:
            break
        if stake.weight == abs(gain):
            stake.cases |= case
            return
    _add_stake(fit, side, word, case, abs(gain))


@kernel
def _weigh_cases(fit: Fit, place: int, answer: int, skipped: int) -> None:
    experience, rules, covers = fit.experience, fit.lists[WORKING], fit.scratch.covers
    regrets, scale = experience.regrets, 1 / experience.extent.unit
    for word in range(experience.extent.words):
        left = fit.scratch.left[word]
        fit.state.work += 6 * count_bits(left) + fit.lengths[WORKING]
        for rule in range(place, fit.lengths[WORKING]):
            taken, other = left & covers[rule, word] * (rule != skipped), rules[rule].answer
            left ^= taken
            while taken and other != answer:
                case = lowest_case(word, taken)
                gain = float(regrets[other, case]) - float(regrets[answer, case])
                if gain:
                    _add_case(fit, word, taken & ~(taken - 1), gain * scale)
                taken &= taken - 1


@kernel
def pose(fit: Fit, place: int, answer: int, skipped: int) -> None:
    """List the stakes of a rule put ahead of the one at `place`, with one or NOTHING left out."""
    experience, scratch = fit.experience, fit.scratch
    left, won, words = scratch.left, scratch.cover, experience.extent.words
    scratch.sides[WANTED].stakes = scratch.sides[UNWANTED].stakes = 0
    all_cases(fit, left)
    for rule in range(place):
        cover = scratch.covers[rule]
        for word in range(words):
            left[word] &= ~cover[word]
    fit.state.work += (words + 5) * (fit.lengths[WORKING] + 6) * 2 // 3
    if experience.extent.graded:
        _weigh_cases(fit, place, answer, skipped)
        return
    for rule in range(fit.lengths[WORKING] - 1, place - 1, -1):
        cover, right = scratch.covers[rule], experience.right[fit.lists[WORKING, rule].answer]
        for word in range(words * (rule != skipped)):
            won[word] ^= (won[word] ^ right[word]) & cover[word]
    right, weight = experience.right[answer], STRICT_WEIGHT if fit.state.strict else 1.0
    for word in range(words):
        differing = left[word] & (right[word] ^ won[word])
        if differing & right[word]:
            _add_stake(fit, WANTED, word, differing & right[word], 1.0)
        if differing & won[word]:
            _add_stake(fit, UNWANTED, word, differing & won[word], weight)


@kernel
def focus(fit: Fit, cover: Array, most: int) -> float:
    """List up to `most` stakes of each side that lie within some cases. Give the gain of all."""
    scratch = fit.scratch
    for side in range(2):
        totals, stakes, listed = scratch.sides[side], scratch.stakes[side], scratch.listed[side]
        start = 0 if most == ALL else below(fit.state.dice, totals.stakes)
        count, cases, total = 0, 0, 0.0
        totals.few, totals.few_weight, totals.listed_weight = 0, 0.0, 0.0
        for step in range(totals.stakes):
            stake = stakes[start + step - totals.stakes * (start + step >= totals.stakes)]
            within = stake.cases & cover[stake.word]
            total += stake.weight * count_bits(within)
            if within and count < most:
                entry = listed[count]
                entry.word, entry.cases, entry.weight = stake.word, within, stake.weight
                count, totals.listed_weight = count + 1, total
                if cases < SAMPLED_CASES or most == ALL:
                    totals.few, totals.few_weight = count, total
                cases += count_bits(within)
        totals.listed, totals.cases, totals.total = count, cases, total
        fit.state.work += 3 * totals.stakes + 10
    return scratch.sides[WANTED].total - scratch.sides[UNWANTED].total


@kernel
def draw_wanted(fit: Fit) -> int:
    """Draw one of the wanted cases in focus, or NOTHING."""
    listed = fit.scratch.sides[WANTED].listed
    if not listed:
        return NOTHING
    stake = fit.scratch.listed[WANTED, below(fit.state.dice, listed)]
    return lowest_case(stake.word, random_bit(fit.state.dice, stake.cases))


@inlined
def group_of(code: int, shift: int) -> int:
    """Merge bins. The lowest stays alone, since it often means "none"."""
    return (code + (1 << shift) - 1) >> shift


@inlined
def _count_by_sets(fit: Fit, number: int, side: int) -> None:
    feature, totals = fit.experience.features[number], fit.scratch.sides[side]
    listed, lower = fit.scratch.listed[side], 0.0
    for code in range(feature.bins):
        upper = totals.total
        if totals.listed and (feature.has_gaps or code < feature.bins - 1):
            cases, upper = fit.experience.below[feature.first + code + 1], 0.0
            for entry in range(totals.listed):
                stake = listed[entry]
                upper += stake.weight * count_bits(stake.cases & cases[stake.word])
            upper *= totals.total / totals.listed_weight
            fit.state.work += totals.listed + 10
        fit.scratch.histogram[side, code], lower = max(upper - lower, 0.0), upper


@inlined
def _count_by_cases(fit: Fit, number: int, side: int, shift: int, groups: int) -> None:
    totals, counts = fit.scratch.sides[side], fit.scratch.histogram[side]
    codes = fit.experience.codes[number]
    for group in range(groups):
        counts[group] = 0.0
    for entry in range(totals.few):
        stake = fit.scratch.listed[side, entry]
        cases, weight = stake.cases, stake.weight * (totals.total / totals.few_weight)
        while cases:
            code = int(codes[lowest_case(stake.word, cases)])
            if code != NO_BIN:
                counts[group_of(code, shift)] += weight
            cases &= cases - 1
    fit.state.work += 2 * groups + totals.few * (6 + 2 * totals.cases // max(totals.listed, 1))


@kernel
def count_bins(fit: Fit, number: int, shift: int) -> int:
    """Weigh the cases in focus by a feature's merged bins, and say how many of those there are."""
    bins = fit.experience.features[number].bins
    groups = group_of(bins - 1, shift) + 1
    for side in range(2):
        totals = fit.scratch.sides[side]
        if not shift and (bins - 4) * totals.listed <= totals.cases:
            _count_by_sets(fit, number, side)
        else:
            _count_by_cases(fit, number, side, shift, groups)
    return groups
