import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from saga.engine.common.spreadsheets import unguarded, write_csv

TEXTS = st.text("a1=',;\" \t\r\n()", max_size=6)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=5))
def test_any_text_reads_back_through_the_standard_reader(rows):
    write_csv(rows, out := io.StringIO())
    read = csv.reader(io.StringIO(out.getvalue(), newline=""), strict=True)
    assert [tuple(map(unguarded, row)) for row in read] == rows


def test_equal_cells_of_different_types_keep_their_own_spelling():
    write_csv([[1, 1.0, True, "1", None, -0.25]] * 2500, out := io.StringIO())
    assert out.getvalue() == "1,1.0,True,'1,,-0.25\n" * 2500
