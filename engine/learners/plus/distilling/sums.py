"""Weighted sums of a few numbers, with round weights, and names for them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from saga.engine.records import Array

MOST_CONSIDERED = 12  # sensors, of which a sum takes a few
RIDGE = 0.1
ODD_WEIGHT = 0.5  # in terms: what each digit costs of a weight other than 1 or -1

Weights = dict[str, float]


def significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def cost_of(weights: Mapping[str, float]) -> float:
    """Count a sum's terms, and a little for each weight that must be read."""
    digits = ((abs(w) != 1) + (significant(w, 1) != w) for w in weights.values())
    return len(weights) + ODD_WEIGHT * sum(digits)


def roundings(weights: Mapping[str, float]) -> Iterator[Weights]:
    """Yield a sum with weights of 1 and -1 where they are near that, then with a digit or two."""
    near = {
        n: float(np.sign(w)) if 0.4 < abs(w) < 2.5 else significant(w, 1)
        for n, w in weights.items()
    }
    rounded = [near, *({n: significant(w, d) for n, w in weights.items()} for d in (1, 2))]
    return (each for place, each in enumerate(rounded) if each not in rounded[:place])


def fits(
    columns: Mapping[str, Array], targets: Array, stakes: Array, most: int, logistic: bool
) -> Iterator[Weights]:
    """Yield regressions on fewer and fewer columns, each with its most telling column first."""
    stakes = stakes / stakes.mean()
    values = np.array(list(columns.values()))
    values = values - np.nan_to_num(values) @ stakes[:, None] / len(stakes)
    values[~np.isfinite(values)] = 0
    spread = np.sqrt(np.square(values) @ stakes / len(stakes))
    varies = np.flatnonzero(spread > 1e-9 * (1 + np.abs(values).max(axis=1)))
    inputs = np.vstack([values / np.where(spread, spread, 1)[:, None], np.ones(len(stakes))])
    likeness = np.abs(inputs[varies] @ (stakes * (targets - np.average(targets, weights=stakes))))
    kept = [*sorted(varies[np.argsort(-likeness, kind="stable")][:MOST_CONSIDERED]), -1]
    names, fit, steps = list(columns), np.zeros(len(kept)), 5
    while len(kept) > 1:
        own = inputs[kept]
        for _ in range(steps if logistic else 1):
            guess = 1 / (1 + np.exp(-(fit @ own).clip(-30, 30))) if logistic else fit @ own
            bend = stakes * guess * (1 - guess) if logistic else stakes
            inverse = np.linalg.inv((own * bend) @ own.T + RIDGE * np.eye(len(kept)))
            step = inverse @ (own @ (stakes * (guess - targets)) + RIDGE * fit)
            fit = fit - step / (max(1, np.abs(step).max() / 3) if logistic else 1)
        if len(kept) - 1 <= most and fit[:-1].all():
            order = np.argsort(-np.abs(fit[:-1]), kind="stable")
            yield {names[kept[n]]: float(fit[n] / spread[kept[n]]) for n in order}
        weakest = int(np.argmin(fit[:-1] ** 2 / np.diag(inverse)[:-1]))
        fit = np.delete(fit - inverse[weakest] * fit[weakest] / inverse[weakest, weakest], weakest)
        del kept[weakest]
        steps = 2


def name_for(sensors: Sequence[str], taken: Collection[str]) -> str:
    """Join the sensors' words, each once: `on_hand` and `due_in_1` give `on_hand_due_in`."""
    words = [word for name in sensors for word in re.findall(r"[^\W\d_]+", name.lower())]
    stem = "_".join(list(dict.fromkeys(words))[:5])
    if len(set(words)) < 2:
        stem = f"{stem}_sum".lstrip("_")
    folded = {re.sub(r"[\s_]", "", name.lower()) for name in taken}
    names = (stem, f"{stem}_sum", *(f"{stem}_{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name.replace("_", "") not in folded)
