import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saga.grammar import Problem, highlight, limits, parse
from saga.grammar.tree import RuleNode, SettingsNode


def nodes(text):
    tree = parse(text)
    assert tree.problems == ()
    return [statement.node for statement in tree.statements if statement.node]


def words(tuples):
    return [[term.whole for term in each.terms] for each in tuples]


def underlined(text):
    (problem,) = parse(text).problems
    line = text.split("\n")[problem.line - 1]
    return line[problem.column - 1 : problem.end_column - 1], problem.message


def test_a_rule_keeps_all_its_parts():
    text = 'Rule 7: if (a b, -1, c+2) and not ("x (cm)", 0#1) then (go, TRUE)(01) [off, group=g]'
    (rule,) = nodes(text)
    assert rule.label.text == "Rule 7"
    assert words(rule.conditions) == [["a b", "-1", "c+2"], ["x (cm)", "0#1"]]
    assert [condition.negated for condition in rule.conditions] == [False, True]
    assert words(rule.actions) == [["go", "TRUE"], ["01"]]
    assert [(k.text, v and v.text) for k, v in rule.annotations] == [("off", None), ("group", "g")]


@pytest.mark.parametrize("label", ["tag team", "world", "if near", "stop and go", "2", "a-b"])
def test_a_label_may_hold_keywords(label):
    assert nodes(f"{label} : IF THEN")[0].label.text == label


@pytest.mark.parametrize("name", ["gym:mod:CartPole-v1", "table:../a/b.csv", r"C:\w.py:Maze"])
def test_a_colon_in_a_world_makes_no_label(name):
    (line,) = nodes(f'world {name} mud = "2,6 3,10"')
    assert isinstance(line, SettingsNode)
    assert (line.name.text, line.settings[0][1].text) == (name, "2,6 3,10")


def test_a_rule_goes_on_over_lines_and_comments():
    text = "a:\n IF (kind, // one\n  tag, if)\n\n# two\n THEN\n [off,\n locked] # last\n# mine\n"
    rule, comment = parse(text).statements
    assert words(rule.node.conditions) == [["kind", "tag", "if"]]
    assert (rule.line, rule.end_line) == (1, 8)
    assert (rule.comments, rule.remark) == (("// one", "# two"), "# last")
    assert (comment.line, comment.node, comment.remark) == (9, None, "# mine")


def test_comment_signs_in_quotes_and_patterns_are_not_comments():
    (statement,) = parse('IF ("a//b # c", ##) THEN # (real').statements
    assert words(statement.node.conditions) == [["a//b # c", "##"]]
    assert statement.remark == "# (real"


@pytest.mark.parametrize(
    ("written", "pattern"),
    [("#0#1", "#0#1"), ("01## # why", "01##"), ("0110# why", "0110"), ("011#// why", "011#")],
)
def test_a_tag_may_hold_hashes(written, pattern):
    assert nodes(f"tag any old = {written}")[0].pattern.text == pattern


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("IF (a, 1 THEN (b, 2)", "(", "never closed"),
        ("IF THEN [off", "[", "never closed"),
        ('IF ("a, 1) THEN', '"a, 1) THEN', "quote is never closed"),
        (r'IF ("a\d", 1) THEN', r'"a\d"', "backslash"),
        (r'"\ud800": IF THEN', r'"\ud800"', "backslash"),
        ("IF (a,, 1) THEN", ",", "missing"),
        ("IF (a; 1) THEN", ";", "commas"),
        ("IF (a, 1) (b, 2)", "IF (a, 1) (b, 2)", "no THEN"),
        ("IF (a, 1) THNE (b, 2)", "THNE", '"THEN"'),
        ("IF (a, 1) NOT THEN", "NOT", "needs a condition"),
        ("IF THEN NOT (b, 2)", "NOT", "Only a condition"),
        ("IF THEN [off] (b, 2)", "(", "come last"),
        ("IF THEN IF THEN", "IF", "line of its own"),
        ("aim IF THEN", "aim", '":"'),
        ("aim: (a, 1) THEN", "(", "IF must follow"),
        ("IF THEN (b, 2)\nselcet first", "selcet", '"select"'),
        ("world a\n(b, 1)", "(", "cannot start"),
        ("tag a =", "=", "tag NAME = PATTERN"),
    ],
)
def test_an_error_says_where_and_what_to_do(text, place, advice):
    found, message = underlined(text)
    assert found == place
    assert advice in message


def test_an_error_never_spreads_to_the_next_statement():
    tree = parse('IF (a, 1\nIF THEN\nb: IF THEN [x\nc: IF THEN\nIF ("\ntag t = 1\nseen (a\nIF THEN')
    assert [problem.line for problem in tree.problems] == [1, 3, 5, 7]
    assert [s.line for s in tree.statements if isinstance(s.node, RuleNode)] == [2, 4, 8]


def test_a_rule_that_only_moved_is_not_parsed_again():
    before = parse("a: IF THEN\nb: IF (x, 1) THEN").statements[-1]
    after = parse("\n\nab: IF THEN\nb: IF (x, 1) THEN").statements[-1]
    assert after.node is before.node
    assert (before.line, after.line) == (2, 4)


def test_a_problem_reads_as_a_compilers():
    assert Problem(7, 12, 7, 15, "error", "No.").describe("a.rules") == "a.rules:7:12: error: No."


@pytest.mark.parametrize(
    ("piece", "count"),
    [
        ("x", limits.MOST_CHARACTERS),
        ("\n", limits.MOST_LINES),
        ("IF THEN\n", limits.MOST_RULES),
        ("(", limits.MOST_RULE_CHARACTERS),
    ],
)
def test_a_text_past_a_limit_is_refused(piece, count):
    (problem,) = parse(piece * (count + 1)).problems
    assert f"{count:,}" in problem.message


def test_a_rule_may_have_so_many_tuples_and_no_more():
    assert nodes("IF " + "(a, 1)" * limits.MOST_TUPLES + " THEN")
    assert "tuples at most" in underlined("IF " + "(a, 1)" * limits.MOST_TUPLES + " THEN (1)")[1]


PIECES = [
    "IF",
    "THEN",
    "NOT",
    "and",
    "tag",
    "world",
    "seen",
    "a",
    "1.5",
    "//",
    *' \n\r()[],:=#"\\-',
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join))
def test_any_text_parses_to_problems_that_lie_inside_it(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for problem in parse(text).problems:
        assert (problem.line, problem.column) < (problem.end_line, problem.end_column)
        assert problem.end_column <= len(lines[problem.end_line - 1]) + 1


def coloured(line, state=0):
    spans, state = highlight(line, state)
    return [(line[start : start + length], kind) for start, length, kind in spans], state


def test_highlighting_names_each_kind():
    assert coloured('aim: IF (gap, 0#1, "x", wet) THEN [off] # why')[0] == [
        ("aim", "label"),
        ("IF", "keyword"),
        ("gap", "name"),
        ("0#1", "number"),
        ('"x"', "string"),
        ("wet", "value"),
        ("THEN", "keyword"),
        ("off", "annotation"),
        ("# why", "comment"),
    ]


def test_highlighting_carries_a_parenthesis_to_the_end_of_its_rule():
    _, inside = coloured("IF (Internal,", -1)
    assert coloured("##01)", inside) == ([("##01", "number")], 0)
    assert coloured("IF THEN #1", inside)[0][-1] == ("#1", "comment")


def test_the_grammar_imports_nothing_heavy():
    code = "import sys, saga.grammar; sys.exit(bool({'numpy', 'PySide6'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
