"""Answers about whole plans and runs, as tables."""

from collections.abc import Sequence

import numpy as np

from saga.engine import Confusion, Run
from saga.engine.analysis.family import Fate, fate_text
from saga.engine.analysis.operators import OperatorRecord
from saga.engine.analysis.worth import Gain, Worth
from saga.engine.common.numbers import estimate_text, percent_text
from saga_gui.models.tables import Column, Table, numbers


def _gain_column(title: str, gains: Sequence[Gain], scale: float) -> Column:
    means = np.array([gain.mean for gain in gains]) * scale

    def text(key: int) -> str:
        interval = gains[key].interval
        scaled = interval and (scale * interval[0], scale * interval[1])
        return "+" * bool(means[key] > 0) + estimate_text(float(means[key]), scaled)

    return Column(title, text, 17, means.__getitem__, numeric=True)


def _verdict(worth: Worth) -> str:
    if not worth.changed:
        return "makes no difference" if worth.fires else "never fires"
    low, high = worth.payoff.interval or (0, 0)
    harm = "does harm" if worth.rules else "has a cost"
    return "helps" if low > 0 else harm if high < 0 else "unclear"


def worth_table(names: Sequence[str], worths: Sequence[Worth]) -> Table:
    columns = [
        Column("Rule, group or guard", names.__getitem__, 16, grows=True),
        numbers("Fires", np.array([each.fires for each in worths]), 9),
        numbers("Episodes changed", np.array([each.changed for each in worths]), 16),
        _gain_column("Payoff that it adds", [each.payoff for each in worths], 1),
    ]
    if wins := [each.win_rate for each in worths if each.win_rate]:
        columns.append(_gain_column("Wins that it adds (%)", wins, 100))
    columns.append(Column("Verdict", lambda key: _verdict(worths[key]), 16))
    return Table(columns, np.arange(len(worths)))


def fates_table(run: Run, fates: Sequence[Fate]) -> Table:
    """List the seed rules by their identities."""

    columns = [
        Column("Seed rule", run.name, 13),
        Column("Fate", lambda identity: fates[identity].outcome, 10),
        Column("How", lambda identity: fate_text(run, fates[identity]), 20, grows=True),
    ]
    return Table(columns, np.arange(len(fates)))


def confusion_table(confusion: Confusion) -> Table:
    """List the true classes, with a column for each answer."""
    counts = np.array(confusion.counts)
    rows, right = counts.sum(axis=1), counts.diagonal()
    shares = 100 * right / np.maximum(rows, 1)

    def share(key: int) -> str:
        return percent_text(shares[key] / 100) if rows[key] else ""

    columns = [
        Column("True class", confusion.classes.__getitem__, 16),
        numbers("Rows", rows, 7),
        Column("Right", share, 8, shares.__getitem__, numeric=True),
    ]
    titles = [f"Answered {name}" for name in confusion.classes] + ["No answer"]
    for title, answered in zip(titles, counts.T, strict=True):
        columns.append(numbers(title, answered, min(len(title) + 2, 30)))
    return Table(columns, np.arange(len(counts)))


def operators_table(records: Sequence[OperatorRecord]) -> Table:
    helped = np.array([-1 if each.helped is None else each.helped for each in records])

    def help_text(key: int) -> str:
        return f"{helped[key]:,}" if helped[key] >= 0 else ""

    columns = [
        Column("Operator", lambda key: records[key].operator.name, 28),
        Column("Effect", lambda key: " or ".join(records[key].operator.effects), 9),
        numbers("Ran", np.array([each.ran for each in records]), 12),
        numbers("On file", np.array([each.on_file for each in records]), 12),
    ]
    if (helped >= 0).any():
        columns.append(Column("Helped", help_text, 12, helped.__getitem__, numeric=True))
    return Table(columns, np.arange(len(records)))
