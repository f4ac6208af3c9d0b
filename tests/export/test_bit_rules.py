import json
import random
import re

import pytest

from saga.engine import UsageError, export_plan, make_world, read_plan, replay
from saga.engine.analysis.diff import plan_diff
from saga.engine.analysis.wording import chosen_text, says
from saga.engine.export.bit_fields import field_tests, field_values
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Field, Pattern, Schema

HEARD = "1#11" + "1" + "####" * 2 + "001#" + "####" + "01######" + "#" * 32
POSTED = "0101" + "#" * 41 + "00000011" + "0010" + "1##1"
WIRED = f"world draughts\nselect bid bits=61 cycles=3 interface=messages\nIF (Internal, {HEARD}) "


def said(text, raw=False):
    plan, world = read_plan(text)
    return says(plan.rules[0], plan, world.schema, raw)


def test_a_tagged_rule_reads_as_its_tag_its_tests_and_what_it_does():
    text = f"{WIRED}THEN ({POSTED})"
    assert said(text) == (
        "tag 1#11: IF can_take is 1 AND own_kings is 1 AND piece_1.x is from 4 to 7 "
        "THEN post the tag 0101, ask for move (piece 3, direction 2, distance 1##1)"
    )
    assert said(text, raw=True) == f"IF (Internal, {HEARD}) THEN ({POSTED})"
    plan, world = read_plan(text)
    english = " ".join(export_plan(plan, world.schema, "english").split())
    assert "If a message has the tag 1#11 and can_take is 1 and own_kings is 1 and" in english
    assert HEARD not in english


def test_a_test_of_a_piece_that_may_not_be_there_says_so():
    text = "world draughts\nIF (piece_5, 00011###) THEN"
    assert said(text).startswith("IF piece_5.x is 1 or absent and piece_5.y is absent THEN")


def test_a_rule_that_cannot_hear_the_sensors_claims_nothing_of_them():
    assert "own_kings fits 001#" in said(WIRED.replace("1#11", "0#11") + "THEN")


def test_the_thesis_codes_read_as_orders_and_distances():
    rule = "IF (dist_to_target, 11##) (Internal, #011) THEN (action, 011) (0011)"
    assert said(f"world clp1 coding=bits\n{rule}") == (
        "tag #011: IF dist_to_target is from 12 to 15 "
        "THEN set action to fire, post the message 0011"
    )
    assert "IF enemy.moved is not 1 THEN" in said(
        "world ttp1 coding=bits\nIF NOT (enemy, #1##) THEN"
    )
    assert chosen_text({"action": "101"}, make_world("clp1", {"coding": "bits"}).schema) == (
        "action=inc_elev"
    )


def test_the_words_for_a_field_name_just_the_numbers_that_fit():
    rng, sensor = random.Random(1), Pattern("n", 4, fields=[Field("", 4, range(2, 13))])
    for _ in range(200):
        pattern = "".join(rng.choices("01##", k=4))
        fitting = [n for n in range(2, 13) if re.fullmatch(pattern.replace("#", "."), f"{n:04b}")]
        for words in field_tests(sensor, pattern):
            named = list(map(int, re.findall(r"\d+", words)))
            if "fits" not in words:
                assert fitting == (
                    list(range(named[0], named[1] + 1)) if "from" in words else named
                )
            assert ("no value" in words) == (not fitting)


@pytest.mark.parametrize("name", ["draughts", "clp1", "tanks-simple", "tanks-duel"])
def test_a_world_reads_only_the_values_that_its_fields_list(name):
    world = make_world(name, {} if name == "draughts" else {"coding": "bits"})
    for move in (move for case in range(3) for move in replay(Plan(), world, case).moves):
        for sensor, bits in move.sensors.items():
            words = field_tests(world.schema.sensor[sensor], bits)
            assert not any("no value" in each for each in words), (sensor, bits)


def test_fields_survive_a_run_file_and_do_not_make_another_schema():
    pattern = Pattern("p", 5, fields=[Field("a", 2, {1: "left"}), Field("b", 3)])
    schema = Schema([pattern], [pattern])
    again = Schema.from_json(json.loads(json.dumps(schema.to_json())))
    assert field_values(again.sensors[0], "01110") == "a left, b 6"
    assert again == Schema([Pattern("p", 5)], [Pattern("p", 5)])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Pattern("p", 5, fields=[Field("a", 2)]), "add up to 5"),
        (lambda: Pattern("p", 5, fields={"a": 5}), "a list of fields"),
        (lambda: Field("a", 2, range(5)), "cannot hold"),
        (lambda: Field(2, "a"), "Write a field as in"),
    ],
)
def test_fields_that_do_not_fit_are_refused(make, message):
    with pytest.raises(UsageError, match=message):
        make()


def test_a_diff_of_bit_rules_is_in_words_unless_only_the_bits_show_it():
    text = f"{WIRED}THEN ({POSTED})"
    before, world = read_plan(text)

    def differences(old, new):
        after = read_plan(text.replace(old, new))[0]
        found = plan_diff(before, after, world.schema, {0: 0})
        return list(map(str, found.rules[0].differences))

    assert differences("001#", "010#") == ["own_kings is 1 -> own_kings is 2"]
    assert "(0101#" in differences("(0101#", "(01011")[0]
