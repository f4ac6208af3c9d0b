"""The world of a table: its columns as a schema, and its rows as cases."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np

from saga.engine.catalogue.tables import columns
from saga.engine.catalogue.tables.columns import FEW, MOST_NAMES, Column, Kind, option
from saga.engine.catalogue.tables.expectations import expectations
from saga.engine.catalogue.tables.sheet import read_sheet
from saga.engine.common.errors import FileError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import Setting, SettingError, Value
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.mentions import Mention
from saga.engine.rules.plan import Argument
from saga.engine.rules.schema import INTERNAL, Boolean, List, Schema
from saga.engine.worlds.naming import Family
from saga.engine.worlds.world import WIN_PAYOFF, Calls, Turn, World, always_possible, critic
from saga.grammar.spelling import shown

# The state: how many rows there are, a row's width, where the present one starts, and the rows.
# Each is its sensors and then its answer.
ROWS, WIDTH, PRESENT, FIRST = range(4)
_LEAST_ROWS_A_CLASS = 5  # for numbers to be taken as classes


@kernel
def start(state: Array, turn: Turn) -> None:
    state[PRESENT] = FIRST + turn.case % int(state[ROWS]) * state[WIDTH]


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    for sensor in range(len(readings)):
        readings[sensor].value = state[int(state[PRESENT]) + sensor]


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    answer = state[int(state[PRESENT] + state[WIDTH]) - 1]
    turn.won[0] = turn.chosen > 0 and chosen[0].value == answer
    turn.payoff[0], turn.over = WIN_PAYOFF * turn.won[0], True


def _shuffled(answers: Array, seed: int) -> Array:
    """Order the rows that have an answer so that any stretch has its share of every class.

    One row of each class comes first, so that none is only held out.
    """
    rows = np.random.RandomState(seed).permutation(np.flatnonzero(~np.isnan(answers)))
    classes = answers[rows].astype(np.int64)
    sizes, by_class = np.bincount(classes), np.argsort(classes, kind="stable")
    ranks = np.empty(len(rows))
    ranks[by_class] = np.arange(len(rows)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    order: Array = rows[np.argsort((ranks + 0.5 * (ranks > 0)) / sizes[classes], kind="stable")]
    return order


class Table(World):
    """Case n is row `order[n]` of the file. `mentions` are the tuples of the plans to be played."""

    default_move = "no answer, which is wrong"
    one_move = True
    option_table = (
        Setting("target", "", "The column to predict; by default the last that is not ignored."),
        Setting("ignore", "", "Columns to leave out, with commas between them."),
        Setting("text", "", "Columns to read as categories, whatever they look like."),
        Setting("numbers", "", "Columns to read as numbers, even if they look like identifiers."),
        Setting("holdout", 0.25, "The share of rows kept back to test a learned plan.", 0, 0.9),
        Setting("split", 1, "Chooses which rows those are.", 0, 2**32 - 1),
        Setting("decimal", "auto", "The decimal mark.", choices=("auto", "point", "comma")),
        Setting("encoding", "utf-8", "The file's encoding, such as cp1252 or utf-16."),
        critic(),
    )

    def __init__(
        self, path: str, options: Mapping[str, Value] | None, mentions: Iterable[Mention] = ()
    ) -> None:
        self.name = f"table:{path}"
        super().__init__(options)
        self.sheet = read_sheet(Path(path), str(self.options["encoding"]))
        self.source_version, self._decimal = self.sheet.digest, str(self.options["decimal"])
        self._read(tuple(mentions))

    def suited_to(self, mentions: Iterable[Mention]) -> Self:
        suited = copy(self)
        suited._read((*self._mentions, *mentions))
        return suited

    def without_held_out(self) -> Self:
        rest = copy(self)
        rest.cases = len(self.order) - (self.held_out or 0)
        rest.order, rest.held_out = self.order[: rest.cases], 0
        return rest

    def _read(self, mentions: tuple[Mention, ...]) -> None:
        self._mentions, self._expected = mentions, expectations(self.sheet, mentions)
        self._kinds: dict[str, Kind] = dict(self._expected.kinds)
        self._kinds |= dict.fromkeys(self._listed("text"), "text")
        self._kinds |= dict.fromkeys(self._listed("numbers"), "numbers")
        self._left_out: list[str] = []
        self._doubts: list[str] = []
        self._read_rows()
        self.schema = Schema([each.identifier for each in self._sensors], [self.target.identifier])
        self.cases = len(self.order)

    def _read_rows(self) -> None:
        self.target = self._target()
        name, answers = self.target.identifier.name, self.target.values
        ignored = {name, *self._listed("ignore")}
        self._sensors = self._useful([each for each in self.sheet.columns if each not in ignored])
        self.order = _shuffled(answers, int(self.options["split"]))
        rows, classes = len(self.order), len(np.unique(answers[self.order]))
        if not rows:
            raise FileError(f"{self.sheet.path}: error: No row has a value for {shown(name)}.")
        self.held_out = min(round(rows * float(self.options["holdout"])), rows - classes)
        self.summary = f"Predict {shown(name)} in {rows:,} rows."
        notes = [f"Left out: {', '.join(self._left_out)}."] * bool(self._left_out)
        if rows < len(answers):
            notes.append(f"Rows skipped for an empty {shown(name)}: {len(answers) - rows:,}.")
        if classes == 1:
            notes.append(f"Every row has the same {shown(name)}, so there is nothing to learn.")
        for column in (*self._sensors, self.target):
            notes += columns.lookalikes(self.sheet, column)
        self.notes = (*notes, *self._doubts)

    def _find(self, key: str, typed: str) -> str:
        if found := spellings(typed.strip(), self.sheet.columns):
            return found[0]
        hint = suggestion(typed, self.sheet.columns)
        raise SettingError(key, f"{self.sheet.path.name} has no column {shown(typed)}. {hint}")

    def _listed(self, key: str) -> list[str]:
        typed = str(self.options[key])
        is_one = spellings(typed, self.sheet.columns)
        names = is_one or next(csv.reader([" ".join(typed.split())], skipinitialspace=True))
        return [self._find(key, name) for name in names]

    def _column(self, name: str, kind: Kind) -> Column:
        if kind == "numbers":
            return columns.as_numbers(self.sheet, name, self._decimal)
        if kind == "truths":
            return columns.as_truths(self.sheet, name)
        return columns.as_names(
            self.sheet, name, self._decimal, self._expected.values.get(name, ())
        )

    def _useful(self, names: Sequence[str]) -> list[Column]:
        kept = []
        for name in names:
            kind = self._kinds.get(name) or columns.guess_kind(self.sheet, name)
            if kind == "text" and name not in self._kinds:
                self._doubts += columns.with_units(self.sheet, name)
            if name not in self._kinds and (
                reason := columns.why_useless(self.sheet, name, kind, self._decimal)
            ):
                self._left_out.append(f"{shown(name)} ({reason})")
            else:
                kept.append(self._column(name, kind))
        return kept

    def _target(self) -> Column:
        names = list(self.sheet.columns)
        if len(names) < 2:
            raise FileError(
                f"{self.sheet.path}: error: This has one column, and a table needs two. Put "
                "commas, semicolons or tabs between its cells."
            )
        ignored, planned = set(self._listed("ignore")), self._expected.target
        last = next((name for name in reversed(names) if name not in ignored), names[-1])
        if not self.options["target"] and planned in names and planned != last:
            self.options = self.options | {"target": str(planned)}
        name = self._find("target", str(self.options["target"] or last))
        are_numbers = bool(self.sheet.columns[name].numbers)
        is_truth = not are_numbers and columns.holds_truths(self.sheet, name)
        kind = self._kinds.get(name, "truths" if is_truth else "text")
        target = self._column(name, "truths" if kind == "truths" else "text")
        count, rows = len(getattr(target.identifier, "values", ())), len(target.values)
        measured = are_numbers and name not in self._kinds
        if count > MOST_NAMES or (measured and count > max(FEW, rows / _LEAST_ROWS_A_CLASS)):
            otherwise = f" If they are classes, give {option('text', name)}." * (
                count <= MOST_NAMES
            )
            raise FileError(
                f"{self.sheet.path}: error: The column to predict, {shown(name)}, has {count:,} "
                f"different values in {rows:,} rows, and rules predict classes. Group its values "
                f"into a few, or choose another with -w target=COLUMN.{otherwise}"
            )
        return target

    def true_class(self, state: Array) -> Argument | None:
        target, code = self.target.identifier, state[int(state[PRESENT] + state[WIDTH]) - 1]
        if np.isnan(code):
            return None
        return target.values[int(code)] if isinstance(target, List) else bool(code)

    def calls(self) -> Calls:
        return Calls(start, sense, always_possible, step)

    def new_state(self) -> Array:
        played = [*self._sensors, self.target]
        state = np.zeros(FIRST + len(self.order) * len(played))
        state[ROWS], state[WIDTH] = len(self.order), len(played)
        for place, column in enumerate(played):
            state[FIRST + place :: len(played)] = column.values[self.order]
        return state


class Unlabelled(Table):
    """A table that a plan is to label: every row in the file's order, and the columns it tests."""

    def _read_rows(self) -> None:
        name, rows = self._expected.target, len(self.sheet.lines)
        if name is None:
            raise FileError("error: This plan has no action, so it labels nothing.")
        values = tuple(self._expected.values[name])
        action = Boolean(name) if self._kinds[name] == "truths" else List(name, values)
        self.target, self.order = Column(action, np.full(rows, np.nan)), np.arange(rows)
        for wanted in self._kinds:
            if wanted not in self.sheet.columns and not spellings(wanted, (name, INTERNAL)):
                raise FileError(
                    f"{self.sheet.path}: error: The plan tests a column {shown(wanted)}, which is "
                    f"not here. {suggestion(wanted, self.sheet.columns)}"
                )
        tested = [each for each in self.sheet.columns if each in self._kinds and each != name]
        self._sensors = self._useful(tested)


TABLES = Family(
    Table, "table:FILE.csv", "Predict one column of a table from the others.", is_path=True
)
