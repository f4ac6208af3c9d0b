"""A plan's answers to the rows of a table, as callers ask for them."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from saga.engine.analysis.accuracy import some_of
from saga.engine.catalogue import parts
from saga.engine.catalogue.tables.options import carried_over
from saga.engine.catalogue.tables.reading import PACKED
from saga.engine.catalogue.tables.sheet import Sheet
from saga.engine.catalogue.tables.typed import FRAME, Frame
from saga.engine.catalogue.tables.world import Table, Unlabelled, is_table
from saga.engine.common.errors import FileError, SagaError, UsageError
from saga.engine.common.files import refuse_overwriting, write_text
from saga.engine.common.names import fold, spellings
from saga.engine.common.plurals import counted
from saga.engine.common.spreadsheets import write_csv
from saga.engine.play.answers import answers
from saga.engine.records import Array
from saga.engine.rules.loading import PlanFile
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import List
from saga.engine.runs.header import is_run_file
from saga.engine.runs.holding_out import CLASS_SHARES, class_shares
from saga.engine.runs.sources import (
    Options,
    Source,
    files_in,
    mentions_in,
    opened,
    plan_for,
    run_in,
    stated_in,
)
from saga.grammar.spelling import shown

# What a spreadsheet keeps as it is: no leading zero, no more digits than a float holds, or a date.
_PLAIN_NUMBER = re.compile(
    r"-?(0|[1-9]\d{0,14})([.,]\d+)*([eE][-+]?\d+)?%?|\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?"
)


@dataclass(frozen=True)
class Prediction:
    """`labels[row]` is the plan's value for `target`, or None where no rule answers.

    `rules` has the label, or else the number, of the rule that answered. `probabilities` are the
    shares that it gets right of its rows in the plan's own table. Both are there only if asked for.
    """

    target: str
    labels: list[str | None]
    sheet: Sheet
    notes: tuple[str, ...] = ()  # on values that the plan has never seen
    rules: list[str | None] | None = None
    probabilities: list[float | None] | None = None

    @property
    def warning(self) -> str:
        """Say what should not pass in silence, a line each."""
        rows = self.labels.count(None)
        unanswered = f"No rule answered {counted(rows, 'row')}, which got an empty label."
        return "\n".join([*self.notes, *[unanswered] * bool(rows)])

    @property
    def columns(self) -> dict[str, list[Any]]:
        """The new columns, under names that the table does not have."""
        found: dict[str, list[Any]] = {}
        added = {"rule": self.rules, "probability": self.probabilities}
        for name, values in ((self.target, self.labels), *added.items()):
            names = chain([name, f"predicted {name}"], (f"predicted {name} {n}" for n in count(2)))
            free = next(each for each in names if each not in (*self.sheet.columns, *found))
            found |= {} if values is None else {free: values}
        return found

    def as_frame(self) -> Any:
        """Give the new columns as a data frame of pandas."""
        import pandas

        return pandas.DataFrame(self.columns)

    def as_csv(self) -> str:
        """Give the table with the new columns last."""
        header = ["" if each.is_unnamed else name for name, each in self.sheet.columns.items()]
        given = [column.as_meant() for column in self.sheet.columns.values()]
        rows = zip(*given, *self.columns.values(), strict=True)
        out = io.StringIO()
        write_csv([[*header, *self.columns]], out, _PLAIN_NUMBER)
        write_csv(rows, out, _PLAIN_NUMBER)
        return out.getvalue()


class _Origin:
    """The table from which a plan was learned, which is read only if it is needed."""

    def __init__(self, source: Plan | PlanFile) -> None:
        self._source, (name, options) = source, stated_in(source)
        self.options = options if name and is_table(name) else {}
        self.path = parts(name).path if name and is_table(name) and name != FRAME else ""

    @cached_property
    def table(self) -> Table | None:
        with suppress(SagaError):
            return Table(self.path, self.options, mentions_in(self._source)) if self.path else None
        return None


def _unnamed_values(world: Unlabelled) -> Iterator[tuple[List, Array]]:
    """Yield each column of categories with its rows, where they hold a value that no rule names."""
    for sensor, values in world.sensors:
        if isinstance(sensor, List) and (named := world.named_values(sensor.name)):
            places = [place for place, value in enumerate(sensor.values) if value not in named]
            if places:
                yield sensor, values[np.isin(values, places)].astype(np.int64)


def _unseen(world: Unlabelled, origin: _Origin) -> Iterator[str]:
    spelled = str if world.options["spelling"] == "exact" else fold
    for sensor, rows in _unnamed_values(world):
        known, name = set[str](), shown(sensor.name)
        if origin.table:
            own = (
                each for each in origin.table.schema.sensors if fold(each.name) == fold(sensor.name)
            )
            known = {spelled(value) for each in own for value in getattr(each, "values", ())}
        places = [n for n in np.unique(rows).tolist() if spelled(sensor.values[n]) not in known]
        values = some_of([sensor.values[place] for place in places])
        count = counted(int(np.isin(rows, places).sum()), "row")
        if places and origin.table:
            yield f"The plan's own table has no {values} in {name}, as here in {count}."
        elif places:
            yield (
                f"No rule names {values}, which {name} has in {count}. Without the plan's own "
                "table, there is no telling whether it has seen those."
            )


def _shares(source: Source, origin: _Origin, plan: Plan | PlanFile) -> Mapping[str, Any]:
    run = run_in(source)
    if run and (stored := run.attached(CLASS_SHARES)) and stored[-1].episode == run.status.episodes:
        shares: Mapping[str, Any] = stored[-1].value
        return shares
    if origin.table is None:
        raise FileError(
            "error: Probabilities come from the table that the plan was learned from, which cannot "
            "be read. Name it on the plan's world line, or give the run in place of the plan."
        )
    table = origin.table
    return {"classes": table.classes, "shares": class_shares(plan_for(plan, table), table)}


def _check_out(out: str | Path, inputs: Iterable[Path]) -> None:
    refuse_overwriting(out, inputs)
    if is_run_file(Path(out)):
        raise UsageError(f"Writing to {out} would replace a run. Choose a new name.")
    if Path(out).suffix.lower() in PACKED:
        raise UsageError(
            f"The labels are written as CSV, which {out} would not be. End it in .csv."
        )


def predict(
    plan: Source,
    table: str | Path | Frame,
    *,
    options: Options = None,
    out: str | Path | None = None,
    explain: bool = False,
    on_compile: Callable[[], None] = lambda: None,
) -> Prediction:
    """Label each row of a file or data frame, which needs only the columns that the plan tests.

    It is read as the plan's own table was, but for `options`. To `explain` is to add each row's
    rule and probability. With `out`, the table is written there with what was added.
    """
    source, given = opened(plan), str(table) if isinstance(table, Path) else table
    origin = _Origin(source)
    if out is not None:
        paths = [Path(each) for each in (origin.path, given) if isinstance(each, str) and each]
        _check_out(out, [*files_in([plan]), *paths])
    how = carried_over(origin.options) | {fold(key): v for key, v in (options or {}).items()}
    world = Unlabelled(given, how, mentions_in(source))
    own = plan_for(source, world)
    places, rules = answers(own, world, range(len(world.order)), on_compile)
    labels = np.array([*world.classes, None], object)[places].tolist()
    names = probabilities = None
    if explain:
        numbered = [rule.label or str(place) for place, rule in enumerate(own.rules, 1)]
        names = np.array([*numbered, None], object)[rules].tolist()
        found, pairs = _shares(plan, origin, source), list(zip(rules.tolist(), labels, strict=True))
        classes = found["classes"]
        chance = {
            (rule, label): round(float(found["shares"][rule][classes.index(name)]), 3)
            for rule, label in set(pairs)
            if label is not None
            for name in spellings(label, classes)[:1]
        }
        probabilities = list(map(chance.get, pairs))
    target, notes = world.target.identifier.name, tuple(_unseen(world, origin))
    prediction = Prediction(target, labels, world.sheet, notes, names, probabilities)
    if out is not None:
        write_text(out, prediction.as_csv())
    return prediction
