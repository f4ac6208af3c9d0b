import pytest

from saga.grammar.edits import apply_edits, insert_line, toggle_comment, toggle_flag


@pytest.mark.parametrize(
    ("plain", "flagged"),
    [
        ("a:  if then (fire,TRUE)   # [off]", "a:  if then (fire,TRUE) [off]   # [off]"),
        ("IF THEN [group=off]", "IF THEN [group=off, off]"),
        ("IF // why\r\n THEN [ locked ]\r\n", "IF // why\r\n THEN [ locked, off ]\r\n"),
    ],
)
def test_a_flag_goes_on_and_off_and_nothing_else_changes(plain, flagged):
    assert apply_edits(plain, toggle_flag(plain, 1, 1, "off")) == flagged
    assert apply_edits(flagged, toggle_flag(flagged, 1, 1, "off")) == plain


@pytest.mark.parametrize(
    ("flagged", "plain"),
    [
        ("IF THEN [OFF, locked]", "IF THEN [locked]"),
        ("IF THEN [locked off pinned]", "IF THEN [locked pinned]"),
        ("IF THEN [locked, off, pinned]", "IF THEN [locked, pinned]"),
        ("IF THEN [off, # for now\n locked]", "IF THEN [ # for now\n locked]"),
    ],
)
def test_a_flag_is_taken_from_anywhere_in_its_list(flagged, plain):
    assert apply_edits(flagged, toggle_flag(flagged, 1, 2, "off")) == plain


def test_a_mixed_selection_gets_the_flag_where_it_lacks_it():
    text = "select first\nIF THEN [locked]\n# note\nIF THEN\nIF THEN\n"
    expected = "select first\nIF THEN [locked]\n# note\nIF THEN [locked]\nIF THEN\n"
    assert apply_edits(text, toggle_flag(text, 1, 4, "locked")) == expected


def test_commenting_twice_gives_the_text_back():
    text = "# why\r\nIF\r\n\r\n  THEN\r\nIF THEN"
    commented = apply_edits(text, toggle_comment(text, 1, 4))
    assert commented == "# # why\r\n# IF\r\n\r\n#   THEN\r\nIF THEN"
    assert apply_edits(commented, toggle_comment(commented, 1, 4)) == text


def test_a_new_line_ends_as_the_others_do():
    text = "world clp1\r\nselect bid"
    assert apply_edits(text, [insert_line(text, None, "IF THEN")]) == f"{text}\r\nIF THEN\r\n"
