"""A plan as a spreadsheet with a row for each rule, and back."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from saga.engine.common.errors import FileError
from saga.engine.common.names import fold, nearest
from saga.engine.common.spreadsheets import unguarded, write_csv
from saga.engine.export.rules import actions_text, conditions_text, definition_lines, settings_lines
from saga.engine.export.tidying import with_unique_labels
from saga.engine.export.translation import Translation
from saga.engine.rules.derived import with_derived
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.grammar.spelling import plain, quote, shown, spell_value
from saga.grammar.tree import FLAGS

COLUMNS = ("label", "if", "then", "strength", "flags", "group", "comment", "settings")
_DELIMITERS, _MOST_TITLE_LINES = ",;\t|", 50
_IN_QUOTES = re.compile(r'"(?:[^"\\]|\\.)*"')


def csv_text(plan: Plan, schema: Schema) -> str:
    """The lines that are not rules have a row of their own, so that none goes with a rule."""
    schema = with_derived(schema, plan)
    lines = [*plan.header, *settings_lines(plan), *definition_lines(plan, schema), *plan.footer]
    rows: list[list[object]] = [
        [
            _name_cell(rule.label),
            conditions := conditions_text(rule, schema, plan.tags),
            # A row with neither could be a spreadsheet's total.
            actions_text(rule, schema, plan.tags) or ("" if conditions else f"({'0' * plan.bits})"),
            int(rule.strength) if rule.strength % 1 == 0 else rule.strength,
            " ".join(flag for flag in FLAGS if getattr(rule, flag)),
            _name_cell(rule.group),
            "\n".join(filter(None, [*rule.comments, rule.remark])),
            "",
        ]
        for rule in with_unique_labels(plan.rules)
    ]
    settings = ["\n".join(lines) * (column == "settings") for column in COLUMNS]
    write_csv([COLUMNS, settings, *rows], out := io.StringIO())
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # or Excel would not take it for UTF-8


def _name_cell(name: str | None) -> str:
    """A name stands bare, unless reading the cell would change it."""
    if name is None:
        return ""
    is_kept = name and name == plain(name).strip() and name.isprintable() and name[0] != '"'
    return name if is_kept else quote(name)


def _quoted(cell: str) -> str:
    return cell if _IN_QUOTES.fullmatch(cell) else quote(plain(cell))


def read_csv(text: str, name: str) -> Translation:
    translation, rows = Translation(), list(_rows(text, name))
    for line, cells in rows:
        for offset, each in enumerate(cells["settings"].split("\n") if cells["settings"] else ()):
            translation.add(each, line + offset)
    translation.add("")
    for line, cells in rows:
        if cells["if"] or cells["then"]:
            translation.add_comment(cells["comment"])
            translation.add(_rule(cells), line)
        elif any(cells[column] for column in ("label", "strength", "flags", "group")):
            advice = "Remove it or, for a rule that says nothing, write (0000) under then."
            raise FileError(f"{name}:{line}:1: error: This row has no if and no then. {advice}")
    return translation


def _rule(cells: Mapping[str, str]) -> str:
    notes = cells["flags"].replace(",", " ").split()
    if cells["strength"]:
        # 1,250 could be either, so it stays and is reported.
        whole, _, decimals = cells["strength"].partition(",")
        is_decimal = decimals.isdigit() and (len(decimals) != 3 or whole == "0")
        strength = f"{whole}.{decimals}" if is_decimal else cells["strength"]
        notes.append(f"strength={spell_value(strength)}")
    if cells["group"]:
        notes.append(f"group={_quoted(cells['group'])}")
    label = f"{_quoted(cells['label'])}: " if cells["label"] else ""
    # Each part has a line of its own, so that a comment in one cell cannot swallow the next.
    return f"{label}IF {cells['if']}\nTHEN {cells['then']}\n[{', '.join(notes)}]"


def _rows(text: str, name: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row under the header, with the line where it starts."""
    lines = io.StringIO(text).readlines()
    above, delimiter, header = _header(lines, name)
    reader, line = csv.reader(lines[above:], delimiter=delimiter, strict=True), above + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise csv.Error("it has more cells than the header. Put quotes round a cell's text")
            cells = dict(zip(header, (unguarded(cell.strip()) for cell in row), strict=False))
            yield line, {column: cells.get(column, "") for column in COLUMNS}
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise FileError(f"{name}:{line}:1: error: Cannot read this row: {error}.") from None


def _header(lines: list[str], name: str) -> tuple[int, str, list[str]]:
    """Find the header's line, and the delimiter that cuts it into our columns."""
    for number, line in enumerate(lines[:_MOST_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            header = [fold(cell).strip('"') for cell in line.split(delimiter)]
            if "if" in header and "then" in header:
                _check_header(header, f"{name}:{number}:1: error:")
                return number, delimiter, header
    raise FileError(f'{name}:1:1: error: This is no plan: no row has the headings "if" and "then".')


def _check_header(header: list[str], start: str) -> None:
    """Other columns are the user's own notes, unless one looks like a slip."""
    absent = [column for column in COLUMNS if column not in header]
    for column in header:
        if column in COLUMNS and header.count(column) > 1:
            raise FileError(f'{start} There are two columns "{column}". Keep only one.')
        if column not in COLUMNS and (meant := nearest(column[:80], absent)):
            raise FileError(
                f'{start} A plan has no column {shown(column)}. Did you mean "{meant}"?'
            )
