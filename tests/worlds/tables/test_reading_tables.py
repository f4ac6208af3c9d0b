"""However a table was saved, it reads as the clean one does, or a message names the cause."""

import bz2
import gzip
import io
import lzma
import math
import random
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest
import zstandard

from saga.engine import FileError, UsageError, make_world, read_plan
from saga.engine.catalogue.tables.kernels import FIRST

CLEAN = "size,town,open,kind\n1.5,Köln,TRUE,a\n-2,Oslo,FALSE,b\n,Köln,,a\n1234.25,,TRUE,b\n"
ROWS = [
    (1.5, "Köln", 1, "a"),
    (-2, "Oslo", 0, "b"),
    (None, "Köln", None, "a"),
    (1234.25, None, 1, "b"),
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def table(tmp_path):
    def made(content, suffix=".csv", **options):
        path = tmp_path / f"t{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return make_world(f"table:{path}", options)

    return made


def rows_of(world):
    """Read the state that kernels play on, in the file's order."""
    named = [*world.schema.sensors, *world.schema.actions]
    played = world.new_state()[FIRST:].reshape(-1, len(named))[world.order.argsort()]
    return [
        tuple(
            None if math.isnan(value) else each.values[int(value)] if each.kind == "list" else value
            for each, value in zip(named, row, strict=True)
        )
        for row in played
    ]


def numbered(header, row, count=30):
    return "\n".join([header, *map(row, range(count))])


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "grouped digits": EUROPEAN.replace("1234", "1.234"),
    "grouped digits in quotes": CLEAN.replace("1234.25", '"1,234.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "title": "Shops, 2024\n\n" + EUROPEAN,
    "padded title": "Shops,,,\n,,,\n" + CLEAN,
    "title with commas": "Shops, Kent, May\n" + CLEAN,
    "comments": "# Shops, Kent, May, 2024, all\n# second draft\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "blank rows": CLEAN.replace("b\n", "b\n\n,,,\n  \n"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "spaces": CLEAN.replace(",", " , "),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n,K", "\nsize,town,open,kind\n,K"),
    "words for missing": CLEAN.replace(",Köln,,", "NA,Köln,?,"),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_variant_reads_as_the_clean_file(table, variant):
    world = table(SAME[variant])
    kinds = [(each.name, each.kind) for each in world.schema.sensors]
    assert kinds == [("size", "linear"), ("town", "list"), ("open", "boolean")]
    assert rows_of(world) == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_once_it_is_named(table, encoding):
    with pytest.raises(FileError, match=encoding):
        table(CLEAN.encode(encoding))
    assert rows_of(table(CLEAN.encode(encoding), encoding=encoding)) == ROWS


def test_an_encoding_that_cannot_read_the_file_is_refused(table):
    with pytest.raises(FileError, match="not utf-16 text"):
        table(CLEAN.encode("utf-16-le"), encoding="utf-16")
    with pytest.raises(UsageError, match='no encoding "undefined"'):
        table(CLEAN, encoding="undefined")


def test_rows_too_long_to_look_at_whole_still_give_their_delimiter(table):
    header = ";".join(f"c{n}" for n in range(3000))
    world = table(numbered(header, lambda n: "12345,678;" * 2999 + "ab"[n % 2], 4))
    assert rows_of(world)[1] == (*[12345.678] * 2999, "b")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "column names"),
        ("a,b\n", "rows below"),
        ("a\n1\n2\n", "one column"),
        ("a,a,b\n1,2,x\n", ':1: .*"a" is taken'),
        (CLEAN.partition("\n")[2] * 2 + "3,Oslo,TRUE,a\n1.5,Köln,TRUE,b", ":1: .*looks like data"),
        (CLEAN + "Total,4\n", ':6: .*"Total", has 2'),
        (CLEAN + "1,5,Oslo,TRUE,a\n", ":6: .*has 5"),
        (CLEAN + '1,"Oslo,TRUE,a\n2,Oslo,TRUE,a\n', ":6: .*quote"),
        (CLEAN + "1.O,Oslo,TRUE,a\n", ':6: .*"1.O" in column "size" .* -w text=size'),
        (CLEAN + "5%,Oslo,TRUE,a\n", ':2: .*"1.5" .* one unit'),
        ("a,y\n$1.5,p\n€2.5,q\n", ':3: .*"€2.5" .* one unit'),
        ("a,y\n01/01/2024,p\n01/02/2024,q\n", ':3: .*"01/02/2024" .* dates=dmy or -w dates=mdy'),
        (numbered("a,y", lambda n: f"2024-02-{n + 1},p"), ':31: .*"2024-02-30" .* not a date'),
        (numbered("a,y", lambda n: f"{n + 1}/1/24,p") + "\n1/13/24,q", ":32: .*other way round"),
        ('"a","y"\n"1",0.5,"p"\n"2",0.7,"q"\n', ":1: .*2 names, .* 3 cells.* R writes none"),
        ('"a" "y"\n"1" 0.5 "p"\n', ":1: .*and not spaces"),
        ("Pets, Kent, May\nsex,y\nm,cat\nf,dog\n", ":1: .*3 names, .* 2 cells. If it is a title"),
        ("Shops,Kent,May,2024\n" + CLEAN, ':2: .*"size" .* remove the title above it'),
        ("a,y\n1,p\n" + "1," * 5000 + "q\n", ":3: .*5,000 columns"),
        (EUROPEAN + "2.5;Oslo;TRUE;a\n", ':6: .*"2.5" .*one decimal mark'),
        ("a;b\n5;x\n1.234;y\n", ':3: .*"1.234" .* 1.234 or 1234. Give -w decimal='),
        (numbered("a,price", lambda n: f"{n % 3},{n * 1.5}", 3000), "3,000 different .*target="),
    ],
)
def test_a_faulty_file_gets_its_line_value_and_fix(table, content, message):
    with pytest.raises(FileError, match=message):
        table(content)


@pytest.mark.parametrize(("decimal", "value"), [("point", 1.234), ("comma", 1234)])
def test_the_decimal_option_settles_a_doubt(table, decimal, value):
    assert rows_of(table("a;b\n5;x\n1.234;y\n", decimal=decimal))[1] == (value, "y")


def test_options_choose_the_target_and_the_columns(table):
    world = table(CLEAN, target="Town", ignore="open, kind", text="size")
    assert rows_of(world) == [("1.5", "Köln"), ("-2", "Oslo"), (None, "Köln")]
    assert world.notes == ('Rows skipped for an empty "town": 1.',)
    with pytest.raises(UsageError, match='Did you mean "town"'):
        table(CLEAN, target="twon")


def test_a_column_that_is_ignored_is_not_the_one_to_predict(table):
    world = table(CLEAN, ignore="kind")
    assert list(world.schema.action) == ["open"]
    assert list(read_plan("IF THEN (kind, a)", world)[1].schema.action) == ["kind"]


def test_sizes_with_units_are_categories_with_a_note(table):
    content = "pack,y\n0.5 l,p\n1.5 l,q\n"
    (note,) = table(content).notes
    assert table(content).schema.sensor["pack"].values == ("0.5 l", "1.5 l")
    assert note.startswith('"pack" is read as text')
    assert table(content, text="pack").notes == ()


def test_identifiers_are_left_out_unless_they_are_asked_for(table):
    content = numbered("n,name,userId,age,y", lambda n: f"{n},p{n},{n * 7},{n * 3},{n % 2}")
    assert list(table(content).schema.sensor) == ["age"]
    assert '"name" (30 different texts)' in table(content).notes[0]
    assert list(table(content, numbers="n", text="name").schema.sensor) == ["n", "name", "age"]


def test_every_class_is_held_out_in_proportion_and_none_wholly(table):
    kinds = ["common"] * 91 + ["rare"] * 8 + ["lone"]
    world = table(numbered("a,y", lambda n: f"{n % 5},{kinds[n]}", 100))
    held = [kinds[row] for row in world.order[-world.held_out :]]
    assert [held.count(kind) for kind in ("common", "rare", "lone")] == [23, 2, 0]
    assert sorted(world.order) == list(range(100))


def test_a_plan_decides_types_and_may_name_values_that_the_file_lacks(table):
    world = table("size,member,y\n1,yes,a\n2,no,a\n3,no,a\n")
    text = 'IF (size, "1", "many") (member, TRUE) THEN (y, b)'
    suited = read_plan(text, world)[1]
    assert suited.schema.sensor["size"].values == ("1", "2", "3", "many")
    assert rows_of(suited) == [("1", 1, "a"), ("2", 0, "a"), ("3", 0, "a")]
    assert world.schema.sensor["size"].kind == "linear"
    with pytest.raises(FileError, match=r't.csv:2: "yes" in column "member" is not a number'):
        read_plan("IF (member, 1, 2) THEN (y, a)", world)


@pytest.mark.parametrize("slip", ["A", "a.", "\uff41"])
def test_a_class_that_looks_like_another_is_pointed_out(table, slip):
    (note,) = table(f"{CLEAN}1,Oslo,TRUE,{slip}\n").notes
    assert '"kind" is spelled almost alike on line 2 and line 6' in note


def _zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("shops.csv", data)
        archive.writestr("__MACOSX/._shops.csv", "")
    return packed.getvalue()


def _workbook(rows, number_format="General"):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["A"][1:] if number_format != "General" else ():
        cell.number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


TYPED = [(size, town, None if on is None else bool(on), kind) for size, town, on, kind in ROWS]
FRAME = pd.DataFrame(TYPED, [7, 3, 9, 1], ["size", "town", "open", "kind"])
FORMATS = {
    ".csv.gz": lambda: gzip.compress(CLEAN.encode()),
    ".csv.bz2": lambda: bz2.compress(EUROPEAN.encode()),
    ".CSV.XZ": lambda: lzma.compress(CLEAN.encode()),
    ".csv.zst": lambda: zstandard.compress(CLEAN.encode()),
    ".zip": lambda: _zipped(CLEAN),
    ".parquet": FRAME.to_parquet,
    ".xlsx": lambda: _workbook([["Shops"], [], list(FRAME), *TYPED]),
}


@pytest.mark.parametrize("suffix", FORMATS)
def test_another_format_reads_as_the_clean_file_unless_it_is_damaged(table, suffix):
    assert rows_of(table(FORMATS[suffix](), suffix)) == ROWS
    with pytest.raises(FileError, match="Cannot read this file"):
        table(b"?" + FORMATS[suffix]()[:-30], suffix)


@pytest.mark.parametrize("frame", [FRAME, FRAME.convert_dtypes(), FRAME.to_dict("list")])
def test_a_data_frame_reads_as_the_clean_file(frame):
    assert rows_of(make_world(frame)) == ROWS


def test_a_workbooks_percentages_read_as_they_are_shown(table):
    content = _workbook([["rate", "y"], [0.0805, "a"], [0.07, "b"]], "0.00%")
    assert rows_of(table(content, ".xlsx")) == [(8.05, "a"), (7, "b")]
    with pytest.raises(UsageError, match='no sheet "May"'):
        table(content, ".xlsx", sheet="May")


def test_a_file_with_no_header_has_numbered_columns(table):
    world = table(CLEAN.partition("\n")[2], header=False)
    assert (rows_of(world), list(world.schema.action)) == (ROWS, ["column 4"])


MARCH_5 = (date(2024, 3, 5) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["8.05%", "-2 %", "0", ""], [8.05, -2, 0, None]),
        (["$1,200", "($35)", "-$4", "7"], [1200, -35, -4, 7]),
        (["1.200,50 €", "3 €"], [1200.5, 3]),
        (["2024-03-05", "2024/3/6", "NA"], [MARCH_5, MARCH_5 + 1, None]),
        (["5 Mar 2024", "March 5, 2024", "05-Mar-24"], [MARCH_5] * 3),
        (["05.03.2024", "25.03.2024"], [MARCH_5, MARCH_5 + 20]),
        (["3/5/24 6:00 PM", "3/25/24 12:00 AM"], [MARCH_5 + 0.75, MARCH_5 + 20]),
        (["2024-03-05T08:00:00+02:00", "2024-03-05 06:00Z"], [MARCH_5 + 0.25] * 2),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_percentages_money_and_dates_are_numbers(table, cells, values):
    world = table("a,y\n" + "".join(f'"{cell}",p\n' for cell in cells))
    assert [value for value, _ in rows_of(world)] == values


KEPT = sorted(random.Random(0).sample(range(400), 60))


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("", KEPT),
        ("", [*range(30)] * 2),
        ("Unnamed: 0", random.Random(0).sample(range(9000), 60)),
        ("entry", KEPT),
        ("entry", random.Random(0).sample(range(100), 60)),
    ],
)
def test_a_row_number_is_left_out_even_after_rows_were_dropped_or_shuffled(table, name, numbers):
    world = table(numbered(f"{name},age,y", lambda n: f"{numbers[n]},{n // 2},{n % 2}", 60))
    assert list(world.schema.sensor) == ["age"]


def test_the_index_of_a_single_series_is_no_title(table):
    assert table(",y\n0,a\n1,b\n2,a\n").cases == 3


def test_na_is_no_class_unless_it_is_said_to_be(table):
    content = CLEAN + "1,Oslo,TRUE,NA\n"
    assert rows_of(table(content)) == ROWS
    assert 'If "NA" is a class, give -w text=kind.' in table(content).notes[0]
    assert table(content, text="kind").classes == ["NA", "a", "b"]
