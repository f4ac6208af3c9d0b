"""The world of a table: its columns as a schema, and its rows as cases."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np

from saga.engine.catalogue.tables import categories, columns
from saga.engine.catalogue.tables.categories import FEW, MOST_NAMES, NO_CLASS
from saga.engine.catalogue.tables.cells import MARKS, is_missing
from saga.engine.catalogue.tables.columns import Column, Kind, Style, option
from saga.engine.catalogue.tables.expectations import expectations
from saga.engine.catalogue.tables.kernels import CALLS, state_of, true_answer
from saga.engine.catalogue.tables.options import AUTO, OPTIONS
from saga.engine.catalogue.tables.payoffs import class_weights, parted, payoff_table
from saga.engine.catalogue.tables.reading import read_sheet
from saga.engine.catalogue.tables.typed import FRAME, Frame, from_frame
from saga.engine.common.errors import FileError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import SettingError, Value
from saga.engine.play.answers import classes_of
from saga.engine.records import Array
from saga.engine.rules.mentions import Mention
from saga.engine.rules.plan import Argument
from saga.engine.rules.schema import INTERNAL, Boolean, List, Schema
from saga.engine.worlds.naming import Family
from saga.engine.worlds.world import Calls, World
from saga.grammar.spelling import shown

PREFIX = "table:"
_LEAST_ROWS_A_CLASS = 5  # for numbers to be taken as classes


def is_table(name: str) -> bool:
    return name == FRAME or name.lower().startswith(PREFIX)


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
    """Case n is row `order[n]` of a file or data frame. `mentions` are those of its plans."""

    default_move = "no answer, which is wrong"
    one_move = True
    option_table = OPTIONS
    payoffs: Array | None = None  # [true, answered], if classes have weights or mistakes costs
    _keeps_wanted = False

    def __init__(
        self,
        source: str | Frame,
        options: Mapping[str, Value] | None,
        mentions: Iterable[Mention] = (),
    ) -> None:
        self.name = PREFIX + source if isinstance(source, str) else FRAME
        super().__init__(options)
        if isinstance(source, str):
            how = str(self.options["encoding"]), bool(self.options["header"])
            self.sheet = read_sheet(source, *how, str(self.options["sheet"]))
            self._stamp = self._stamps()
        else:
            self.sheet, self.maker, self._stamp = from_frame(source), source, []
        self.source_version = self.sheet.digest
        self._read(tuple(mentions))

    def files(self) -> list[Path]:
        return [] if self.name == FRAME else [Path(self.sheet.path)]

    def _stamps(self) -> list[tuple[int, int]]:
        found = [path.stat() for path in self.files() if path.is_file()]
        return [(each.st_size, each.st_mtime_ns) for each in found]

    def has_changed(self) -> bool:
        return self._stamps() != self._stamp

    @property
    def pays_only_wins(self) -> bool:
        return self.payoffs is None

    def suited_to(self, mentions: Iterable[Mention]) -> Self:
        suited = copy(self)
        suited._read((*self._mentions, *mentions))
        return suited

    def without_held_out(self) -> Self:
        rest = copy(self)
        rest.cases = len(self.order) - (self.held_out or 0)
        rest.order, rest.held_out = self.order[: rest.cases], 0
        return rest

    @property
    def _style(self) -> Style:
        return Style(*(str(self.options[key]) for key in Style._fields))

    def _read(self, mentions: tuple[Mention, ...]) -> None:
        self._mentions, self._expected = mentions, expectations(self.sheet, mentions)
        self._kinds: dict[str, Kind] = dict(self._expected.kinds)
        self._kinds |= dict.fromkeys(self._listed("text"), "text")
        self._kinds |= dict.fromkeys(self._listed("numbers"), "numbers")
        self.left_out: list[str] = []
        self._doubts: list[str] = []
        self._read_rows()
        self.schema = Schema([each.identifier for each in self.sensors], [self.target.identifier])
        self.cases = len(self.order)

    def _read_rows(self) -> None:
        self.target = self._target()
        name, answers = self.target.identifier.name, self.target.values
        ignored = {name, *self._listed("ignore")}
        self.sensors = self._useful([each for each in self.sheet.columns if each not in ignored])
        self.order = _shuffled(answers, int(self.options["split"]))
        rows, classes = len(self.order), len(np.unique(answers[self.order]))
        if not rows:
            raise FileError(f"{self.sheet.path}: error: No row has a value for {shown(name)}.")
        self.held_out = min(round(rows * float(self.options["holdout"])), rows - classes)
        self.summary = f"Predict {shown(name)} in {rows:,} rows."
        self.notes = (*self._notes(name, classes), *self._doubts)
        self._keep_style()
        if self.options["weights"] or self.options["costs"]:
            self.payoffs = payoff_table(self.weights, str(self.options["costs"]), self.classes)

    @property
    def classes(self) -> list[str]:
        return classes_of(Schema([], [self.target.identifier]))

    @property
    def weights(self) -> Array:
        """How much a row of each class counts."""
        true = self.target.values[~np.isnan(self.target.values)].astype(np.int64)
        counts = np.bincount(true, minlength=len(self.classes))
        return class_weights(str(self.options["weights"]), self.classes, counts)

    def _notes(self, name: str, classes: int) -> Iterator[str]:
        if self.left_out:
            yield f"Left out: {', '.join(self.left_out)}."
        if skipped := len(self.sheet.lines) - len(self.order) - self.sheet.blank_rows:
            texts, places = self.sheet.columns[name].distinct
            words = {texts[place] for place in np.unique(places[np.isnan(self.target.values)])}
            if (words := words - {""}) and not self.sheet.columns[name].numbers:
                yield (
                    f"Rows skipped for a missing {shown(name)}: {skipped:,}. If "
                    f"{shown(min(words))} is a class, give {option('text', name)}."
                )
            else:
                yield f"Rows skipped for an empty {shown(name)}: {skipped:,}."
        if classes == 1:
            yield f"Every row has the same {shown(name)}, so there is nothing to learn."
        for column in (*self.sensors, self.target):
            yield from categories.lookalikes(self.sheet, column)

    def _keep_style(self) -> None:
        """Put in the options what the cells have settled, since another file's might not."""
        sheet, found = self.sheet, dict[str, Value]()
        read = [column.identifier for column in (*self.sensors, self.target)]
        if any(isinstance(each, List) and categories.has_twins(sheet, each.name) for each in read):
            found["spelling"] = "exact"
        if order := columns.file_order(sheet, [each.name for each in read]):
            found["dates"] = order
        mark = columns.file_mark(sheet)
        if any(sheet.columns[each.name].groups_digits(mark) for each in read):
            found["decimal"] = next(key for key, each in MARKS.items() if each == mark)
        settled = {key: value for key, value in found.items() if self.options[key] == AUTO}
        self.options = self.options | settled

    def _find(self, key: str, typed: str) -> str:
        if found := spellings(typed.strip(), self.sheet.columns):
            return found[0]
        hint = suggestion(typed, self.sheet.columns)
        raise SettingError(
            key, f"{Path(self.sheet.path).name} has no column {shown(typed)}. {hint}"
        )

    def _listed(self, key: str) -> list[str]:
        """Options that came with a plan may name columns that only its own table has."""
        typed, here = str(self.options[key]), self.sheet.columns
        names = spellings(typed, here) or parted(typed)
        is_borrowed = self.options["spelling"] != AUTO and self._mentions
        return [self._find(key, n) for n in names if not is_borrowed or spellings(n.strip(), here)]

    def _column(self, name: str, kind: Kind, missing: Sequence[str] = ()) -> Column:
        if kind == "numbers":
            return columns.as_numbers(self.sheet, name, self._style, name in self._expected.dated)
        if kind == "truths":
            return columns.as_truths(self.sheet, name)
        wanted = self._expected.values.get(name, ())
        return categories.as_names(
            self.sheet, name, self._style, wanted, missing, self._keeps_wanted
        )

    def _useful(self, names: Sequence[str]) -> list[Column]:
        kept = []
        for name in names:
            kind = self._kinds.get(name) or columns.guess_kind(self.sheet, name)
            if name not in self._kinds and name not in self._expected.tested:
                if kind == "text":
                    self._doubts += categories.with_units(self.sheet, name)
                if reason := categories.why_useless(self.sheet, name, kind, self._style):
                    self.left_out.append(f"{shown(name)} ({reason})")
                    continue
            kept.append(self._column(name, kind))
        return kept

    def _target_name(self) -> str:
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
        return self._find("target", str(self.options["target"] or last))

    def _target(self) -> Column:
        name = self._target_name()
        cells = self.sheet.columns[name]
        are_numbers = bool(cells.numbers)
        is_truth = not are_numbers and columns.holds_truths(self.sheet, name)
        kind = self._kinds.get(name, "truths" if is_truth else "text")
        missing: Sequence[str] = () if cells.is_text or name in self._listed("text") else NO_CLASS
        if are_numbers and not cells.is_text:
            missing = list(filter(is_missing, cells.distinct[0]))
        target = self._column(name, "truths" if kind == "truths" else "text", missing)
        count, rows = len(getattr(target.identifier, "values", ())), len(target.values)
        measured = are_numbers and name not in self._kinds
        if count > MOST_NAMES or (measured and count > max(FEW, rows / _LEAST_ROWS_A_CLASS)):
            otherwise = f" If they are classes, give {option('text', name)}."
            raise FileError(
                f"{self.sheet.path}: error: The column to predict, {shown(name)}, has {count:,} "
                f"different values in {rows:,} rows, and rules predict classes. Group its values "
                "into a few, or choose another with -w target=COLUMN."
                + otherwise
                * (count <= MOST_NAMES)
            )
        return target

    def true_class(self, state: Array) -> Argument | None:
        target, code = self.target.identifier, true_answer(state)
        if np.isnan(code):
            return None
        return target.values[int(code)] if isinstance(target, List) else bool(code)

    def calls(self) -> Calls:
        return CALLS

    def new_state(self) -> Array:
        played = [column.values for column in (*self.sensors, self.target)]
        return state_of(played, self.order, self.payoffs)


class Unlabelled(Table):
    """A table that a plan is to label: every row in the file's order, and the columns it tests."""

    _keeps_wanted = True  # so that no row's label depends on what the others hold

    def named_values(self, column: str) -> Collection[str]:
        return self._expected.values.get(column, ())

    def _read_rows(self) -> None:
        name, rows = self._expected.target, len(self.sheet.lines)
        if name is None:
            raise FileError("error: This plan has no action, so it labels nothing.")
        values = tuple(self._expected.values[name])
        action = Boolean(name) if self._expected.kinds[name] == "truths" else List(name, values)
        self.target, self.order = Column(action, np.full(rows, np.nan)), np.arange(rows)
        for wanted in self._expected.tested:
            if wanted not in self.sheet.columns and not spellings(wanted, (name, INTERNAL)):
                raise FileError(
                    f"{self.sheet.path}: error: The plan tests a column {shown(wanted)}, which is "
                    f"not here. {suggestion(wanted, self.sheet.columns)}"
                )
        tested = [each for each in self.sheet.columns if each in self._expected.tested]
        self.sensors = self._useful([each for each in tested if each != name])


TABLES = Family(
    Table, "table:FILE.csv", "Predict one column of a table from the others.", is_path=True
)
