"""Wording why each event of a run happened."""

from collections.abc import Iterator
from functools import cache

from saga.engine.common.numbers import number_text
from saga.engine.history.events import IN_PLACE_WHY, OPERATORS, is_in_place
from saga.engine.history.reasons import REASONS
from saga.engine.history.rows import columns
from saga.engine.records import Array
from saga.engine.runs.stored import StoredRun


def reasons_for(run: StoredRun, rows: Array) -> Iterator[str]:
    own = REASONS.get(run.setup.learner, {})
    short = {"move": "{0}", "strength": "{1}", "yardstick": "{2}"}
    wordings = [own.get(each, each.why).format_map(short).format for each in OPERATORS]
    fields, spelled = ["operator", "changes", *short], cache(number_text)
    events, changed = run.events[rows], IN_PLACE_WHY.format_map(short).format
    described = zip(rows.tolist(), is_in_place(events), columns(events, *fields), strict=True)
    for row, in_place, (operator, changes, move, strength, yardstick) in described:
        wording = changed if in_place else wordings[operator]
        why = run.sentences.get(row) or wording(move, spelled(strength), spelled(yardstick))
        if changes > 1:
            why += f" Of the {changes:,} changes here, only this last one was kept on file."
        yield why
