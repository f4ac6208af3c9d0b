import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saga.grammar import FormatError, format_text, parse
from saga.grammar.tree import Span

UNTIDY = """

  WORLD clp1   critic = win#cheap
tag\tgo=0#01



  // first
a :if(gap,range-1,- 2)and not(kind,half-track)
     then(Fire,true)( go )[ off,strength = 2 ]
longer one: IF (gap, 1, 2) # near
# then
then
if then"""

TIDY = """\
world clp1 critic=win  #cheap
tag go = 0#01

// first
a:          IF (gap, range - 1, -2) AND NOT (kind, half-track) THEN (Fire, true) (go) [off, strength=2]
longer one: IF (gap, 1, 2)  # near
              # then
              THEN
IF THEN
"""  # noqa: E501


def test_layout_is_tidied_and_words_are_kept():
    assert format_text(UNTIDY) == TIDY


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_the_byte_order_mark_stay(line_end):
    untidy, tidy = ("\ufeff" + text.replace("\n", line_end) for text in (UNTIDY, TIDY))
    assert format_text(untidy) == tidy


def test_a_text_with_errors_is_refused():
    with pytest.raises(FormatError) as refusal:
        format_text("IF THEN\nIF (a, 1 THEN\nIF")
    assert [problem.line for problem in refusal.value.problems] == [2, 3]


def without_places(node):
    if isinstance(node, tuple):
        return [without_places(part) for part in node if not isinstance(part, Span)]
    return node


def content(text):
    return [(without_places(s.node), s.comments, s.remark) for s in parse(text).statements]


RULE = 'if|(|a b|,|-|1|,|c|+|2|)|AND|not|(|"x  y"|,|0#|)|then|(|1|)|[|off|,|group|=|g|]'
PARTS = RULE.split("|")
GAPS = st.sampled_from(["", "", " ", "\t", "\u00a0", "\n", "\n\n", " // note\n", "\n// line\n"])


@st.composite
def scattered_rules(draw):
    gaps = draw(st.lists(GAPS, min_size=len(PARTS), max_size=len(PARTS)))
    label = draw(st.sampled_from(["", "a:", "tag  b :\n", '"#": # why\n']))
    spaced = (part + (gap or " " * part.isalpha()) for part, gap in zip(PARTS, gaps, strict=True))
    return label + "".join(spaced)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(scattered_rules(), max_size=3).map("\n".join))
def test_formatting_keeps_the_content_and_settles_at_once(text):
    tidy = format_text(text)
    assert content(tidy) == content(text)
    assert format_text(tidy) == tidy
