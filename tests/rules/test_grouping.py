from itertools import product

import pytest

from saga.engine import FileError, UsageError, export_plan, groups_of, read_plan
from saga.engine.rules.grouping import holds

TEXT = """\
world clp1
select first  # in order
tag Wide = 1##1

# Mine.
a: IF (Internal, wide) THEN (fire, TRUE) (Wide)
b: IF (Internal, 1#11) THEN (fire, TRUE) [group=old, off]  # why
c: IF (Internal, 1#11)
   THEN (wait, TRUE) [strength=30]
d: IF (Internal, 1011) THEN (forward, TRUE)
e: IF NOT (Internal, 0000) THEN (wait, TRUE) [group=old]
f: IF (Internal, 0011) THEN
"""


@pytest.fixture
def grouped(tmp_path):
    def of(by="tag", text=TEXT):
        (tmp_path / "plan.rules").write_text(text)
        return groups_of(tmp_path / "plan.rules", by)

    return of


def test_a_tag_holds_another_if_it_fits_every_message_that_the_other_does():
    tags = ["".join(each) for each in product("01#", repeat=4)]
    fitting = {tag: set(product(*(c.replace("#", "01") for c in tag))) for tag in tags}
    assert all(holds(a, b) == (fitting[a] >= fitting[b]) for a, b in product(tags, tags))


def test_tags_form_a_tree_under_the_narrowest_holder(grouped):
    assert [(g.title, g.depth, g.places, g.held, g.strength) for g in grouped().groups] == [
        ("####", 0, (4,), 5, 10),
        ("1##1 (Wide)", 1, (0,), 3, 10),
        ("1#11", 2, (1, 2), 1, 40),
        ("1011", 3, (3,), 0, 10),
        ("0011", 1, (5,), 0, 10),
    ]


@pytest.mark.parametrize(
    ("by", "keys"),
    [
        ("action", "fire,fire,wait,forward,wait,(no action)"),
        ("group", "(no group),old,(no group),(no group),old,(no group)"),
        ("ancestor", "a,b,c,d,e,f"),
    ],
)
def test_the_other_groupings(grouped, by, keys):
    assert ",".join(grouped(by).keys) == keys


def test_flags_touch_only_the_group_and_come_off_again(grouped):
    locked = grouped().locked("1#11")
    assert locked == TEXT.replace("old, off]", "old, off, locked]").replace("30]", "30, locked]")
    assert grouped(text=locked).locked("1#11", False) == TEXT
    assert grouped().switched_off("1#11") == TEXT.replace("30]", "30, off]")


def test_naming_a_tag_adds_a_line_and_renaming_it_follows_its_uses(grouped):
    assert grouped().named("1#11", "late  on") == TEXT.replace(
        "1##1\n", "1##1\ntag late on = 1#11\n"
    )
    renamed = grouped().named("wide", "if <b>")
    assert renamed == TEXT.replace("Wide", '"if <b>"').replace("wide", '"if <b>"')
    assert read_plan(renamed)[0].rules == read_plan(TEXT)[0].rules


@pytest.mark.parametrize("name", [" ", "WIDE", "0101", "x" * 201])
def test_a_name_that_would_spoil_the_text_is_refused(grouped, name):
    with pytest.raises(UsageError):
        grouped().named("1#11", name)


def test_naming_another_group_annotates_its_rules(grouped):
    rules = read_plan(grouped("action").named("fire", "big guns"))[0].rules
    assert [rule.group for rule in rules] == ["big guns", "big guns", None, None, "old", None]


def test_evolving_alone_is_one_setting_that_follows_a_new_name(grouped):
    alone = grouped("group").evolving_alone("old")
    assert alone == TEXT.replace("first", "first evolve=group:old")
    assert read_plan(grouped("group", alone).named("old", "new"))[0].evolve == "group:new"
    assert read_plan(grouped(text=alone).evolving_alone("wide"))[0].evolve == "tag:1##1"
    assert grouped("group", alone).evolving_alone("old", False) == TEXT
    bare = read_plan(grouped("ancestor", "world clp1\nx: IF THEN").evolving_alone("x"))[0]
    assert (bare.select, bare.evolve, bare.rules[0].group) == (
        "bid",
        "group:line of x",
        "line of x",
    )


def test_evolve_is_checked_and_survives_every_format_that_reads_back(grouped, tmp_path):
    with pytest.raises(FileError, match=r":2:14: error: Name one group"):
        read_plan(TEXT.replace("first", "first evolve=old"))
    plan, world = read_plan(grouped().evolving_alone("1#11"))
    for format in "rules", "json", "csv":
        (path := tmp_path / f"out.{format}").write_text(export_plan(plan, world.schema, format))
        assert groups_of(path).plan.evolve == "tag:1#11"


def test_one_group_is_a_plan_with_the_same_settings(grouped):
    part = grouped().only("1#11")
    assert ([rule.label for rule in part.rules], part.select) == (["b", "c"], "first")
    with pytest.raises(UsageError, match='Did you mean "Wide"'):
        grouped().only("wid")
