"""A plan's answers to the rows of a table, as callers ask for them."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from saga.engine.catalogue.tables.sheet import Sheet
from saga.engine.catalogue.tables.world import Unlabelled
from saga.engine.common.errors import UsageError
from saga.engine.common.files import write_text
from saga.engine.common.plurals import counted
from saga.engine.common.spreadsheets import Numeral, unguarded, write_csv
from saga.engine.play.answers import answers, classes_of
from saga.engine.runs.file import is_run_file
from saga.engine.runs.reader import Run
from saga.engine.runs.sources import Options, Source, mentions_in, opened, plan_for

# What a spreadsheet keeps as it is: no leading zero, and no more digits than a float holds.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)*([eE][-+]?\d+)?")


def _cell(text: str) -> str:
    return Numeral(text) if _PLAIN_NUMBER.fullmatch(text) else text


@dataclass(frozen=True)
class Prediction:
    """`labels[row]` is the plan's value for `target`, or None where no rule answers."""

    target: str
    labels: list[str | None]
    sheet: Sheet

    @property
    def warning(self) -> str:
        """Say how many rows got no label, if any."""
        rows = self.labels.count(None)
        return f"No rule answered {counted(rows, 'row')}, which got an empty label." * bool(rows)

    def as_csv(self) -> str:
        """Give the table with the labels as a last column."""
        spare = (f"predicted {self.target} {number}" for number in count(2))
        names = chain([self.target, f"predicted {self.target}"], spare)
        name = next(name for name in names if name not in self.sheet.columns)
        given = [map(unguarded, column.each()) for column in self.sheet.columns.values()]
        rows = zip(*given, (label or "" for label in self.labels), strict=True)
        out = io.StringIO()
        write_csv(chain([[*self.sheet.columns, name]], (list(map(_cell, r)) for r in rows)), out)
        return out.getvalue()


def predict(
    plan: Source,
    table: str | Path,
    *,
    options: Options = None,
    out: str | Path | None = None,
    on_compile: Callable[[], None] = lambda: None,
) -> Prediction:
    """Label each row of a CSV file, which needs only the columns that the plan tests.

    With `out`, the table is written there with its labels.
    """
    given = plan.path if isinstance(plan, Run) else plan, table
    read = [Path(each) for each in given if isinstance(each, str | Path)]
    if out is not None and (
        is_run_file(Path(out)) or Path(out).resolve() in map(Path.resolve, read)
    ):
        raise UsageError(f"Writing to {out} would replace a plan, run or table. Choose a new name.")
    source = opened(plan)
    world = Unlabelled(str(table), options, mentions_in(source))
    places = answers(plan_for(source, world), world, range(len(world.order)), on_compile)
    labels = [*classes_of(world.schema), None]
    name = world.target.identifier.name
    prediction = Prediction(name, [labels[place] for place in places.tolist()], world.sheet)
    if out is not None:
        write_text(out, prediction.as_csv())
    return prediction
