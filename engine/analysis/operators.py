"""Whether learning is working: what each operator did, and whether payoff means winning."""

from dataclasses import dataclass

import numpy as np

from saga.engine.common.numbers import number_text
from saga.engine.history.events import OPERATORS, Operator
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.records import Array
from saga.engine.runs.reader import Run

STRETCH, LEAST_STRETCH = 0.1, 50  # the share of a run, and the episodes, compared at each end
LEAST_RISE, SURELY = 0.1, 3.0  # as a share of the payoff, and in standard errors
SAME_WIN_RATE, SOLVED = 0.02, 0.9


@dataclass(frozen=True)
class OperatorRecord:
    """`ran` is exact; `on_file` counts the events that thinning left, and `helped` is of those.

    An event *helped* if the rule that it made, or a descendant, was in a plan when that became
    the run's best. That shows what survived, not what caused a gain. It is None for an operator
    that makes no rule, and in a run that has played no trial, so has no best plan.
    """

    operator: Operator
    ran: int
    on_file: int
    helped: int | None


@dataclass(frozen=True)
class Exploit:
    """Mean payoffs and win rates in the first and the last tenth of a run."""

    payoffs: tuple[float, float]
    win_rates: tuple[float, float]

    def __str__(self) -> str:
        (early, late), (won_early, won_late) = self.payoffs, self.win_rates
        return (
            f"Mean payoff rose from {number_text(early)} to {number_text(late)}, but wins did not "
            f"({won_early:.0%}, then {won_late:.0%}): the plan may be exploiting its critic. "
            "Try critic=win."
        )


def _led_to_a_best_plan(run: Run) -> Array:
    promoted = (run.snapshots["plan"] == CHAMPION_PLAN)[run.snapshot_of]
    waiting = np.unique(run.strengths["version"][promoted]).tolist()
    before, mate, found = run.events["before"], run.events["mate"], set()
    while waiting:
        if (version := waiting.pop()) >= 0 and version not in found:
            found.add(version)
            waiting += before.item(version), mate.item(version)
    return np.array(list(found), np.int64)


def operator_records(run: Run) -> list[OperatorRecord]:
    """Give a record for each operator that ran, and for repair whether it did or not."""
    operators = run.events["operator"]
    on_file = np.bincount(operators, minlength=len(OPERATORS))
    helped = np.bincount(operators[_led_to_a_best_plan(run)], minlength=len(OPERATORS))
    can_help = ("birth", "change", "repair") if len(run.champions) else ()
    return [
        OperatorRecord(
            operator,
            ran,
            int(on_file[operator]),
            int(helped[operator]) if operator.effect in can_help else None,
        )
        for operator in OPERATORS
        if (ran := run.status.events.get(operator.name, 0)) or operator is Operator.REPAIR
    ]


def exploit(run: Run) -> Exploit | None:
    """Notice a run whose payoff has clearly risen while its wins have not (thesis 6.4.3)."""
    rows = run.progress
    played = np.cumsum(rows["episodes"])
    if not (run.setup.has_wins and len(rows)) or played[-1] * STRETCH < LEAST_STRETCH:
        return None
    # A long run has done its learning well within its first tenth.
    first = max(min(played[-1], run.status.whole_until) * STRETCH, LEAST_STRETCH)
    ends = rows[played - rows["episodes"] < first], rows[played > played[-1] * (1 - STRETCH)]
    early, late = (float(end["payoff"].sum() / end["episodes"].sum()) for end in ends)
    won_early, won_late = (float(end["wins"].sum() / end["episodes"].sum()) for end in ends)
    error = sum((end["payoff"] / end["episodes"]).var() / len(end) for end in ends) ** 0.5
    rose = late - early > max(LEAST_RISE * abs(early), SURELY * error)
    if (
        run.score and run.status.audit
    ):  # most of such a learner's episodes are its failed candidates'
        won_late = max(won_late, run.score.win_rate or 0.0)
    if rose and won_late < min(won_early + SAME_WIN_RATE, SOLVED):
        return Exploit((early, late), (won_early, won_late))
    return None
